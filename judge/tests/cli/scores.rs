//! Groups in one's own problems, and scores in reports, shards and baselines.

use serde_json::{Value, json};

use crate::support::*;

const GROUPS: &str = "input = 'n = int(1, 99)'
[problems.p.groups.small]
points = 30
requires = ['sample']
set = ['n=1..9']
[problems.p.groups.large]
points = 60
scoring = 'each'
[problems.p.groups.huge]
points = 10
requires = ['small']";

/// A solution must print its input.
fn grouped(settings: &str) -> Folder {
    let folder = Folder::problem(&format!("{settings}\n{GROUPS}"), &[]);
    for name in [
        "sample/1", "small/2", "small/3", "small/4", "large/11", "large/12", "large/13", "huge/99",
    ] {
        let text = format!("{}\n", name.split_once('/').unwrap().1);
        folder
            .write(&format!("cases/p/{name}.in"), &text)
            .write(&format!("cases/p/{name}.out"), &text);
    }
    folder
}

fn wrong_on(inputs: &str) -> String {
    format!("read n; case $n in {inputs}) echo 0;; *) echo $n;; esac")
}

/// Each group's name, verdict and score.
pub fn groups(solution: &Value) -> String {
    let group = |group: &Value| {
        format!("{} {} {}", group["group"], group["verdict"], group["score"]).replace('"', "")
    };
    let all = solution["groups"].as_array().unwrap();
    all.iter().map(group).collect::<Vec<_>>().join(", ")
}

#[test]
fn groups_give_points_and_a_lost_one_is_not_run_to_its_end() {
    let folder = grouped("");
    folder
        .script("solutions/p/right", "cat")
        .script("solutions/p/score_40/some", &wrong_on("3|12"))
        .script("solutions/p/score_60/sample", &wrong_on("1"))
        .script("solutions/p/wrong_answer/last", &wrong_on("11|99"));
    for jobs in [1, 3] {
        let report = folder.report(&format!("-j {jobs}"), 0);
        let right = solution(&report, "right");
        assert_eq!([&right["score"], &right["max_score"]], [100, 100]);
        let some = solution(&report, "some");
        assert_eq!(
            groups(some),
            "sample AC 0, small WA 0, large WA 40, huge SKIP 0"
        );
        assert_eq!(column(some, "verdict"), "AC AC WA SKIP AC WA AC SKIP");
        assert_eq!(some["expected"], "score 40");
        assert_eq!(
            solution(&report, "sample")["groups"][3]["unmet_requirement"],
            "small"
        );
        assert_eq!(solution(&report, "last")["score"], 70);
    }
    let report = folder.report("--all", 0);
    let some = solution(&report, "some");
    assert_eq!(column(some, "verdict"), "AC AC WA AC AC WA AC AC");
    assert_eq!(some["score"], 40);
}

#[test]
fn another_score_than_the_expected_one_is_explained_in_every_report() {
    let folder = grouped("");
    folder.script("solutions/p/score_30/a", &wrong_on("3"));
    folder
        .judge("--junit r.xml --html r.html")
        .exits(1)
        .says("WA, expected score 30")
        .says("it scores 60, but it should score 30")
        .says("small: 0 of 30; WA on small/3: line 1")
        .says("huge: 0 of 10; it requires `small`")
        .says("score 60 of 100");
    assert!(
        folder
            .read("r.xml")
            .contains(r#"<property name="score.large" value="60"/>"#)
    );
    assert!(
        folder
            .read("r.html")
            .contains(r#""maxima":["100","0","30","60","10"]"#)
    );

    let outcome = folder.judge("--case small --json -").exits(0);
    assert_eq!(outcome.json()["solutions"][0]["score"], Value::Null);
    outcome
        .says("scores were not checked")
        .omits("as expected\n");
}

#[test]
fn a_folder_named_like_a_score_means_nothing_without_groups() {
    let folder = Folder::problem("", &[("1\n", "1\n")]);
    folder.script("solutions/p/score_30/a", "cat");
    assert!(folder.report("", 0)["solutions"][0].get("score").is_none());
    folder.judge("").says("has no groups");
    let folder = grouped("");
    folder.script("solutions/p/Score-30/a", "cat");
    folder
        .judge("--json old.json")
        .exits(0)
        .says("did you mean `score_30`?");
    folder.write("judge.toml", "");
    folder
        .judge("--baseline old.json")
        .exits(1)
        .says("gone: the score of");
}

#[test]
fn time_outs_in_one_group_do_not_cost_the_others() {
    let folder = grouped("time_limit = '50ms'");
    for number in 20..26 {
        folder
            .write(&format!("cases/p/large/{number}.in"), format!("{number}\n"))
            .write(&format!("cases/p/large/{number}.out"), "");
    }
    let slow = "read n; case $n in 2?) timeout 5 sh -c 'while :; do :; done';; esac; echo $n";
    folder.script("solutions/p/score_60/slow", slow);
    assert_eq!(
        folder.report("", 0)["solutions"][0]["groups"][3]["score"],
        10
    );
}

#[test]
fn a_case_that_groups_share_runs_once() {
    let folder = grouped("");
    folder
        .shell("cd cases/p; ln -s ../small/2.in ../small/2.out large/; cp small/3.* huge/")
        .exits(0);
    let log = folder.outside("log");
    folder.script("solutions/p/a", &format!("tee -a {}", log.display()));
    folder
        .judge("--sandbox off -j 3")
        .exits(0)
        .says("10/10")
        .says("in 8 runs");
    assert_eq!(std::fs::read_to_string(log).unwrap().lines().count(), 8);
}

#[test]
fn a_groups_bounds_validate_its_cases_and_steer_searches() {
    let folder = grouped("reference = 'right'");
    folder
        .script("right", "cat")
        .script("solutions/p/a", &wrong_on("7|50"));
    folder
        .judge("gen p --group small --set n=9..99")
        .says("9\n");
    folder
        .judge("prove p --group small --set n=8..60")
        .exits(0)
        .says("all 2 inputs");
    folder
        .judge("stress p --group small --runs 200 --seed 1 --save")
        .exits(1)
        .says("saved as cases/p/small/counterexample-1.in")
        .says("--group small");
    folder
        .judge("prove p --group smal")
        .exits(2)
        .says("did you mean `small`?");

    let refusal = "the group `small` sets n=1..9";
    folder
        .judge_with_input("add p small", "10\n")
        .exits(2)
        .says(refusal);
    folder.write("cases/p/small/big.in", "10\n");
    folder
        .judge("")
        .exits(2)
        .says("small/big.in: line 1")
        .says(refusal);
}

#[test]
fn a_mistake_in_a_group_is_named_with_its_place() {
    for (settings, cause) in [
        ("points = -1", "points are a number from 0"),
        ("point = 1", "did you mean `points`?"),
        ("scoring = 'min'", "unknown value `min`"),
        ("requires = ['a']", "would require itself"),
        ("requires = ['b']", "the group `b` has no cases"),
        ("set = ['m=1..2']", "no numbers named `m`"),
        ("set = ['n']", "expected NAME=LO..HI"),
        ("[problems.p.groups.'a/b']", "lies in the other"),
    ] {
        let text = format!("input = 'n = int(1, 9)'\n[problems.p.groups.a]\n{settings}");
        let folder = Folder::problem(&text, &[]);
        folder
            .write("cases/p/a/1.in", "1\n")
            .write("cases/p/a/1.out", "1\n")
            .script("solutions/p/a", "cat");
        folder
            .judge("")
            .exits(2)
            .says("judge.toml: line 4")
            .says(cause);
    }
}

#[test]
fn a_testlib_checker_gives_points() {
    let folder = grouped("checker = { program = 'check' }");
    let points = |list: &str| format!("read n; case $n in {list} *) echo ok;; esac");
    folder
        .script(
            "check",
            "read x < $2; [ $x = ok ] || { echo points $x >&2; exit 7; }",
        )
        .script(
            "solutions/p/score_52.5/a",
            &points("1) echo 0;; 2) echo 20;; 3) echo 10;; 11) echo 2.5;;"),
        )
        .script("solutions/p/score_80/zero", &points("11) echo 0;;"))
        .script("solutions/p/rejected/part", &points("11) echo 19;;"))
        .script("part", &points("11) echo 19;;"))
        .script("more", &points("11) echo 21;;"));
    let report = folder.report("", 0);
    assert_eq!(
        groups(solution(&report, "a")),
        "sample AC 0, small AC 10, large AC 42.5, huge SKIP 0"
    );
    assert_eq!(solution(&report, "zero")["verdict"], "WA");
    folder
        .judge("part --problem p")
        .exits(1)
        .says("it scores 99, where full marks are 100")
        .says("19 points on large/11");
    folder
        .judge("more --problem p")
        .exits(2)
        .says("gives 21 points, but the case is worth from 0 to 20");
}

#[test]
fn shards_merge_to_the_same_scores_and_notice_one_that_drops() {
    let folder = grouped("");
    folder
        .script("solutions/p/rejected/a", &wrong_on("12"))
        .script("solutions/p/score_60/b", &wrong_on("2"));
    folder.judge("--json before.json").exits(0);
    folder.script("solutions/p/rejected/a", &wrong_on("3|12"));
    let whole = folder.report("--baseline before.json", 1);
    let change = json!(["solutions/p/rejected/a scores 40; it scored 80"]);
    assert_eq!(whole["baseline"]["worse"], change);

    for part in 1..=3 {
        let line = format!("--shard {part}/3 --baseline before.json --json {part}.json");
        folder.judge(&line);
    }
    let merged = folder.report("merge 1.json 2.json 3.json", 1);
    assert_eq!(merged["baseline"]["worse"], change);
    for name in ["a", "b"] {
        let [merged, whole] = [&merged, &whole].map(|report| solution(report, name));
        assert_eq!(groups(merged), groups(whole));
        assert_eq!(column(merged, "verdict"), column(whole, "verdict"));
        assert_eq!(merged["score"], whole["score"]);
    }
}
