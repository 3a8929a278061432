//! Packages in a `.zip` or a `.kpp`.

use std::fs;

use rustix::process::Signal;

use crate::case_archives::zip;
use crate::support::*;

const PACKAGE: [(&str, &str); 10] = [
    ("problem.yaml", "colour: red"),
    (".timelimit", "5"),
    ("data/secret/a/1.in", "->../b/1.in"),
    ("data/secret/a/1.ans", "->../b/1.ans"),
    ("data/secret/b/1.in", "->../../sample/1.in"),
    ("data/secret/b/1.ans", "->../../sample/1.ans"),
    ("data/sample/1.in", "1\n"),
    ("data/sample/1.ans", "1\n"),
    ("submissions/accepted/echo.sh", "cat"),
    ("submissions/wrong_answer/two.sh", "echo 2"),
];

/// The package under each of these folders, with further files.
fn archive(tops: &[&str], more: &[(&str, &str)]) -> Vec<u8> {
    let mut files: Vec<(String, &str)> = Vec::new();
    for top in tops {
        let all = PACKAGE.iter().chain(more);
        files.extend(all.map(|(name, text)| (format!("{top}{name}"), *text)));
    }
    let files: Vec<(&str, &str)> = files.iter().map(|(name, text)| (&**name, *text)).collect();
    zip(&files)
}

#[track_caller]
fn assert_nothing_left(folder: &Folder) {
    for place in ["temp", "cache/unpacked"] {
        assert_eq!(fs::read_dir(folder.outside(place)).unwrap().count(), 0);
    }
}

#[test]
fn an_archive_is_judged_like_its_folder() {
    let folder = Folder::new();
    folder
        .write("a-7$linux.zip", archive(&[""], &[]))
        .write("b.KPP", archive(&["top/"], &[]))
        .write("contest.zip", archive(&["c/x/", "c/y/"], &[]));
    let report = folder.report("a-7$linux.zip", 0);
    let echo = solution(&report, "echo.sh");
    assert_eq!(echo["problem"], "a-7$linux");
    assert_eq!(echo["solution"], "submissions/accepted/echo.sh");
    assert_eq!(column(echo, "case"), "sample/1 secret/a/1 secret/b/1");

    let report = folder.report("b.KPP contest.zip", 0);
    assert_eq!(
        solution(&report, "b.KPP/top/submissions/accepted/echo.sh")["problem"],
        "top"
    );
    assert_eq!(
        solution(&report, "contest.zip/c/y/submissions/accepted/echo.sh")["problem"],
        "y"
    );
    assert!(!report.to_string().contains("judge-tmp"), "{report:#}");
    folder.judge("contest.zip/c/x").exits(0).says("echo.sh");
    assert_nothing_left(&folder);
}

#[test]
fn every_command_takes_an_archive_and_names_no_copy() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .write("p.zip", archive(&[""], &[("attachments/echo.py", "print(input())")]))
        .script("mine", "cat")
        .write("in", "1\n")
        .shell(
            "judge list p.zip
            judge mine --problem p.zip -v
            judge check p.zip in in in
            judge prove p.zip --input 'int(1, 3)' --reference mine
            judge stress p.zip p.zip/submissions/wrong_answer/two.sh --input 'int(1, 3)' --reference p.zip/attachments/echo.py || test $? = 1
            for k in 1 2; do judge p.zip --shard $k/2 --json $k.json; done
            judge merge 1.json 2.json --json all.json --html all.html --junit all.xml
            judge p.zip --baseline all.json
            cat all.*",
        )
        .exits(0)
        .says("colour")
        .omits("judge-tmp");
    assert_nothing_left(&folder);
}

#[test]
fn a_failure_names_the_archive_and_its_command_works() {
    let files = [
        &PACKAGE[..8],
        &[("submissions/accepted/echo.sh", "echo 3"), PACKAGE[9]],
    ]
    .concat();
    let folder = Folder::new();
    let again = "judge run 'a$b.zip/submissions/accepted/echo.sh'";
    folder
        .write("a$b.zip", zip(&files))
        .judge("a$b.zip")
        .exits(1)
        .says(again)
        .omits("judge-tmp");
    folder.shell(again).exits(1).says("WA").omits("two.sh");
    folder
        .write("top.zip", archive(&["top/"], &[]))
        .script("mine", "echo 3")
        .judge("mine --problem top.zip")
        .exits(1)
        .says("judge run mine --problem top.zip --case");
}

#[test]
fn an_archive_without_a_package_is_refused() {
    let folder = Folder::new();
    folder
        .write("cases.zip", zip(&[("1.in", "")]))
        .write("loop.zip", zip(&[("a", "->b"), ("b", "->a")]))
        .write("cut.kpp", "PK")
        .write("bad.zip", zip(&[("problem.yaml", "a: [")]));
    for (line, message) in [
        ("cases.zip", "cases.zip: this holds no package"),
        ("loop.zip", "leads to no file"),
        ("cut.kpp", "cut.kpp: this cannot be read as a zip"),
        ("bad.zip", "problem.yaml: line"),
        ("bad.zip/x", "bad.zip/x: No such file"),
        (".", "to judge the archives in it, name them"),
    ] {
        folder.judge(line).exits(2).says(message).omits("judge-tmp");
    }
    assert_nothing_left(&folder);
}

#[test]
fn builds_are_reused_until_the_archive_changes_them() {
    needs!("Linux");
    let folder = Folder::new();
    let builds = || folder.shell("ls ../cache/builds").stdout;
    let with = |text| archive(&[""], &[("submissions/accepted/new.sh", text)]);
    folder.write("p.zip", with("cat")).judge("p.zip").exits(0);
    let first = builds();
    folder.judge("p.zip").exits(0);
    assert_eq!(builds(), first);
    folder.write("p.zip", with("pwd")).judge("p.zip").exits(1);
}

#[test]
fn a_solution_can_read_neither_the_archive_nor_its_answers() {
    needs!("Landlock");
    let folder = Folder::new();
    let script = format!(
        "head -c 2 {}; cat {}/*/p/data/sample/1.ans; cat",
        folder.path("p.zip").display(),
        folder.outside("cache/unpacked").display()
    );
    folder
        .write("p.zip", archive(&[""], &[]))
        .script("a", &script);
    folder.judge("a --problem p.zip --sandbox require").exits(0);
    folder.judge("a --problem p.zip --sandbox off").exits(1);
}

#[test]
fn a_watched_archive_is_judged_again_when_it_changes() {
    let folder = Folder::new();
    let with = |text| archive(&[""], &[("submissions/accepted/new.sh", text)]);
    folder.write("p.zip", with("cat"));
    let mut watcher = folder.start("p.zip/submissions/accepted/new.sh --watch");
    watcher.until("PASSED");
    folder.judge("p.zip").exits(0);
    folder.write("p.zip", with("echo 3"));
    assert!(!watcher.until("FAILED").contains("judge-tmp"));

    watcher.signal(Signal::KILL);
    wait_until("the killed judge's copy is removed", || {
        folder.judge("list p.zip").exits(0);
        folder.shell("ls ../cache/unpacked").stdout.is_empty()
    });
}
