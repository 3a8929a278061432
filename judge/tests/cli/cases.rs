//! Finding and reading cases, and what is expected of solutions.

use std::os::unix::fs::symlink;

use crate::support::*;

fn echoing(cases: &[(&str, &str)]) -> Folder {
    let folder = Folder::problem("", cases);
    folder.script("solutions/p/echo", "cat");
    folder
}

const INPUTS_AND_ANSWERS: [(&str, &str); 10] = [
    ("2.in", "2.out"),
    ("10.in", "10.ans"),
    ("in/x.txt", "out/x.txt"),
    ("input1.txt", "output1.txt"),
    ("input/input00.txt", "output/output00.txt"),
    ("01", "01.a"),
    ("UP.IN", "UP.OUT"),
    ("t.in.txt", "t.out.txt"),
    ("group/in/r.in", "group/out/r.out"),
    ("it's \"ü\" [1].in", "it's \"ü\" [1].out"),
];

#[test]
fn every_common_naming_is_found_in_natural_order() {
    let folder = echoing(&[]);
    for (input, answer) in INPUTS_AND_ANSWERS {
        folder
            .write(&format!("cases/p/{input}"), input)
            .write(&format!("cases/p/{answer}"), input);
    }
    for ignored in [
        ".DS_Store",
        "._2.in",
        "2.in~",
        ".2.in.swp",
        "README",
        "README.md",
        ".hidden/3.in",
    ] {
        folder.write(&format!("cases/p/{ignored}"), "junk");
    }
    folder
        .write("elsewhere/l.in", "l")
        .write("elsewhere/l.out", "l");
    symlink(folder.path("elsewhere"), folder.path("cases/p/linked")).unwrap();
    let report = folder.report("", 0);
    assert_eq!(
        column(&report["solutions"][0], "case"),
        "01 2 10 UP group/in/r in/x input/input00 input1 it's \"ü\" [1] linked/l t"
    );
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn the_printed_command_runs_just_the_failing_case() {
    let folder = echoing(&[("1", "1")]);
    folder
        .write("cases/p/-it's [*].in", "1")
        .write("cases/p/-it's [*].out", "2");
    let outcome = folder.shell("cd cases; judge --time-limit 1500ms").exits(1);
    let command = outcome
        .text
        .lines()
        .find_map(|line| line.strip_prefix("  run it again: "))
        .unwrap();
    folder
        .shell(&format!("cd cases; {command}"))
        .exits(1)
        .says("0/1")
        .says("1.5 s");
}

#[test]
fn strays_are_warned_of_and_bad_cases_reported_once() {
    let folder = echoing(&[("1", "1")]);
    folder
        .script("solutions/p/other", "cat")
        .script("solutions/typo/a", "cat")
        .write("cases/p/lonely.out", "")
        .write("cases/p/picture.png", "");
    folder
        .write("cases/p/1.ans", "1\r\n")
        .judge("")
        .exits(0)
        .says("lonely.out")
        .says("picture.png")
        .says("solutions/typo");

    folder
        .write("cases/p/open.in", "")
        .write("cases/p/two.in", "")
        .write("cases/p/two.out", "1")
        .write("cases/p/two.ans", "2");
    symlink(".", folder.path("cases/p/loop")).unwrap();
    let report = folder.report("", 2);
    let errors: Vec<&str> = report["errors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|error| error["path"].as_str().unwrap())
        .collect();
    assert_eq!(
        errors,
        ["cases/p/loop", "cases/p/open.in", "cases/p/two.ans"]
    );
    assert_eq!(column(solution(&report, "other"), "verdict"), "AC SKIP");
}

#[test]
fn nothing_to_judge_is_never_a_pass() {
    echoing(&[]).judge("").exits(2).says("no cases");
    Folder::problem("", &[("", "")])
        .judge("")
        .exits(2)
        .says("no solutions");
    echoing(&[("", "")])
        .judge("--case nope")
        .exits(2)
        .says("matches no case");
    echoing(&[("", "")]).judge("q").exits(2).says("no problem");
    Folder::new().judge("").exits(2).says("judge init");
}

#[test]
fn a_solution_gets_clean_text_unless_input_is_raw() {
    let folder = Folder::problem("checker = 'exact'", &[]);
    folder.script("solutions/p/hex", "od -An -v -tx1 | tr -d ' \\n'");
    let saved: [(&[u8], &str); 5] = [
        (b"\xef\xbb\xbfa \r\nb", "61200a620a"),
        (b"a\rb\r", "610a620a"),
        (b"\xff\xfe\xe9\0\r\0\n\0", "c3a90a"),
        (b"\xfe\xff\0a", "610a"),
        (b"\xe9\0\n", "e9000a"),
    ];
    for (number, (bytes, seen)) in saved.iter().enumerate() {
        folder
            .write(&format!("cases/p/{number}.in"), bytes)
            .write(&format!("cases/p/{number}.out"), seen);
    }
    folder.judge("").exits(0);
    folder
        .write("judge.toml", "[defaults]\nraw_input = true")
        .write("cases/p/1.out", "610d620d")
        .judge("--case 1")
        .exits(0);
}

#[test]
fn text_that_cannot_be_decoded_is_a_bad_case_and_no_verdict() {
    let unmarked = "it looks like UTF-16 with no byte-order mark; save it again as UTF-8";
    let files: [(&str, &[u8], &str); 5] = [
        ("1.in", b"7\0\r\0\n\0", unmarked),
        ("1.in", b"\x007", unmarked),
        ("1.out", b"\x007\0\n", unmarked),
        (
            "1.in",
            b"\xff\xfe7\0\n",
            "it starts as UTF-16 but is damaged",
        ),
        ("1.in", b"\xff\xfe\0\x007\0\0\0", "it starts as UTF-32"),
    ];
    for (name, bytes, cause) in files {
        echoing(&[("7", "7")])
            .write(&format!("cases/p/{name}"), bytes)
            .judge("")
            .exits(2)
            .says(&format!("cases/p/{name}: {cause}"))
            .omits("WA");
    }
}

#[test]
fn binary_data_that_looks_like_utf16_needs_raw_input() {
    let folder = echoing(&[("A\0B\0\r\0", "A\0B\0\r\0")]);
    folder.judge("").exits(2).says("set `raw_input = true`");
    folder
        .write(
            "judge.toml",
            "[defaults]\nraw_input = true\nchecker = 'exact'",
        )
        .judge("")
        .exits(0);
}

#[test]
fn a_case_that_breaks_the_shape_is_named_with_its_place() {
    let folder = Folder::problem(
        "input = '''\nn = int(1, 3)\na = ints(n, 0, 9)\n'''",
        &[("  2 1\n\n2", "2 1 2"), ("2\n1 10\n", "")],
    );
    let outcome = folder.script("solutions/p/echo", "cat").judge("").exits(2);
    outcome
        .says("cases/p/2.in: line 2, column 3: element 2 of `a` is 10, above its maximum of 9")
        .says("1/2");
}

#[test]
fn an_expected_failure_must_fail_and_in_its_own_way() {
    let folder = echoing(&[("1", "1"), ("2", "2"), ("3", "3")]);
    let late = "read n; [ $n = 1 ] && echo 1; [ $n != 3 ]";
    folder
        .script("solutions/p/wrong_answer/late", late)
        .script("solutions/p/rejected/crash", "exit 1")
        .script("solutions/p/accepted/same", "cat");
    let report = folder.report("-j 3", 0);
    assert_eq!(column(solution(&report, "late"), "verdict"), "AC WA SKIP");
    assert_eq!(solution(&report, "late")["expected"], "WA");
    assert_eq!(solution(&report, "crash")["expected"], "rejected");
    assert_eq!(
        column(solution(&folder.report("--all", 0), "late"), "verdict"),
        "AC WA RE"
    );

    folder
        .script("solutions/p/time_limit_exceeded/late", late)
        .judge("")
        .exits(1)
        .says("WA on 2, expected TLE");
    folder
        .script("solutions/p/time_limit_exceeded/late", "cat")
        .judge("")
        .exits(1)
        .says("the cases are too weak");
    folder.judge("--case 1").exits(0);
}
