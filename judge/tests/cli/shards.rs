//! `--shard` and `judge merge`.

use serde_json::Value;

use crate::support::*;

fn verdicts(report: &Value) -> Vec<String> {
    let describe = |one: &Value| {
        format!(
            "{} {} {} {} {}",
            one["solution"],
            one["verdict"],
            one["ok"],
            column(one, "case"),
            column(one, "verdict")
        )
    };
    report["solutions"].as_array().unwrap().iter().map(describe).collect()
}

fn two_problems() -> Folder {
    let folder = Folder::problem("", &[("1", "1"), ("2", "2"), ("3", "3"), ("4", "4"), ("5", "5")]);
    folder.shell("cp -r cases/p cases/q").exits(0);
    // It crashes only after its first failure, which a whole run never sees.
    folder
        .script("solutions/p/a", "cat")
        .script("solutions/q/wrong_answer/b", "read n; [ $n -lt 3 ] && echo $n; [ $n -lt 4 ]");
    folder
}

#[test]
fn merged_shards_equal_one_whole_run() {
    needs!("parallel");
    let folder = two_problems();
    for (code, parts) in [(0, 3), (1, 12)] {
        folder.shell(&format!("rm -f part-*; seq {parts} | parallel --will-cite judge -q --shard {{}}/{parts} --json part-{{}}.json || true"));
        let merged = folder.shell("judge merge part-*.json --json -").exits(code).json();
        assert_eq!(verdicts(&merged), verdicts(&folder.report("", code)));
        folder.script("solutions/p/wrong_answer/too_right", "cat");
    }
    assert_eq!(column(solution(&folder.report("--shard 2/3", 0), "a"), "case"), "2 5");
}

#[test]
fn missing_repeated_and_foreign_shards_are_refused() {
    let folder = two_problems();
    folder.shell("judge --json whole; judge --shard 1/2 --json 1 || true; judge --shard 2/2 --json 2 || true; judge --shard 1/3 --json third || true");
    folder.write("cases/p/1.in", "1 ").judge("--shard 2/2 --json changed");
    for (shards, cause) in [
        ("1", "missing: 2/2"),
        ("1 2 1", "repeated"),
        ("1 changed", "different cases"),
        ("1 third", "one of 3"),
        ("whole", "not a shard"),
    ] {
        folder.judge(&format!("merge {shards}")).exits(2).says(cause);
    }
    folder.judge("--shard 3/2").exits(2);
}

#[test]
fn a_sharded_proof_counts_every_input_and_keeps_the_smallest_failure() {
    let folder = Folder::problem("input = 'int(1, 20)'\nreference = 'brute'", &[]);
    folder
        .script("brute", "cat")
        .script("solutions/p/right", "cat")
        .script("solutions/p/wrong", "read n; echo $((n < 8 ? n : 0))");
    let merged = folder.shell("for k in 1 2 3; do judge prove p --shard $k/3 --json $k >/dev/null || true; done; judge merge 3 1 2 --json -").exits(1).json();
    assert_eq!(solution(&merged, "right")["inputs_run"], 20);
    assert_eq!(solution(&merged, "wrong")["counterexample"]["input"], "8\n");
}
