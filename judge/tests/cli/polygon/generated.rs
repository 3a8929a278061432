//! Standard packages, whose inputs and answers are made here.

use super::*;

/// Its generator runs `code`, and counts its runs in the file `runs` beside the package.
fn standard(commands: &[&str], code: &str) -> Polygon {
    let package = Polygon::new();
    for attributes in commands {
        package.add("tests", &format!("<test method='generated' {attributes}/>"));
    }
    let log = package.folder.path("runs");
    let code = format!("echo run >> '{}'; {code}", log.display());
    package.program("executables", "executable", "gen.sh", &code);
    package
}

fn verdicts(package: &Polygon, code: &str, status: i32) -> String {
    package.folder.script("mine.sh", code);
    let report = package
        .folder
        .report("mine.sh --problem pack --all", status);
    column(solution(&report, "mine.sh"), "verdict")
}

fn runs(package: &Polygon) -> usize {
    package.folder.read("runs").lines().count()
}

#[test]
fn tests_are_made_once_and_again_after_a_change() {
    let package = standard(&["cmd='gen 1'", r##"cmd='gen  "a #b"'"##], "echo ${#1}");
    let before = package.folder.shell("ls -lR pack").stdout;
    assert_eq!(verdicts(&package, "echo 8", 1), "WA AC");
    package.judge("pack").exits(0);
    assert_eq!(runs(&package), 2);
    assert_eq!(package.folder.shell("ls -lR pack").stdout, before);

    package.replace("gen 1", "gen 1234");
    assert_eq!(verdicts(&package, "echo 8", 0), "AC AC");
    assert_eq!(runs(&package), 3);
    package.write("files/gen.sh", "echo 5");
    assert_eq!(verdicts(&package, "echo 10", 0), "AC AC");
    package.write("solutions/main.sh", "cat");
    assert_eq!(verdicts(&package, "echo 5", 0), "AC AC");
}

#[test]
fn one_run_of_a_generator_can_write_several_tests() {
    let commands = ["cmd='gen'", "cmd='gen'", "cmd='gen' from-file='big'"];
    let package = standard(
        &commands,
        "echo 1 > 1; echo 2 > 02; echo 3 > big; echo done",
    );
    let code = "read n; [ $n = 2 ] && echo 0 || echo $((2 * n))";
    assert_eq!(verdicts(&package, code, 1), "AC WA AC");
    assert_eq!(runs(&package), 1);
}

#[test]
fn a_failing_generator_or_main_solution_is_named_and_leaves_nothing() {
    let package = standard(&["cmd='gen 7'"], "echo 1; echo too large >&2; exit 3");
    for _ in 0..2 {
        package
            .judge("pack")
            .exits(2)
            .says("gen.sh: `gen 7` failed: exit status 3")
            .says("too large");
    }
    package.write("files/gen.sh", "true");
    package
        .judge("pack")
        .exits(2)
        .says("`gen 7` printed nothing");
    package
        .write("files/gen.sh", "echo 1")
        .write("solutions/main.sh", "echo 2; exit 1");
    assert_eq!(verdicts(&package, "echo 2", 2), "JE");
}

#[test]
fn shards_with_caches_of_their_own_merge_unless_a_command_differs() {
    let package = standard(&["cmd='gen 1'", "cmd='gen 2'"], "echo $1");
    let shard = |part: u32| {
        let line =
            format!("JUDGE_CACHE=$PWD/cache{part} judge pack --shard {part}/2 --json {part}.json");
        package.folder.shell(&line).exits(0);
    };
    shard(1);
    shard(2);
    assert_eq!(runs(&package), 2);
    package.judge("merge 1.json 2.json").exits(0);
    package.replace("gen 1", "gen 3");
    shard(2);
    package.judge("merge 1.json 2.json").exits(2);
}

#[test]
fn judges_side_by_side_share_the_cache() {
    let package = standard(&["cmd='gen 1'", "cmd='gen 2'"], "echo $RANDOM");
    package.judge("pack --case 01").exits(0);
    let both = "judge pack & judge pack && wait $!";
    package.folder.shell(both).exits(0);
}

#[test]
fn no_solution_can_read_what_was_made() {
    needs!("Landlock");
    let package = standard(&["cmd='gen 21'"], "echo $1");
    package.judge("pack").exits(0);
    let cache = package.folder.outside("cache");
    let find = format!("grep -lx 42 '{}'/builds/made-*/*", cache.display());
    let answer = package.folder.shell(&find).exits(0).stdout;
    assert_ne!(
        verdicts(&package, &format!("cat '{}'", answer.trim()), 1),
        "AC"
    );
}
