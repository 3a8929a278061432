//! Contest packages, written for these tests.

mod interpreters;
mod missing_cases;
mod other_inputs;
mod scoring;
mod self_tests;
mod unread;
mod yaml;

use crate::support::*;

const CURRENT: &str = "problem_format_version: 2025-09\n";

/// A package, `pack`, with these cases and a time limit of 300 ms.
fn package(metadata: &str, cases: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::new();
    folder
        .write("pack/problem.yaml", metadata)
        .write("pack/.timelimit", "0.3");
    for (name, input, answer) in cases {
        folder
            .write(&format!("pack/data/{name}.in"), input)
            .write(&format!("pack/data/{name}.ans"), answer);
    }
    folder
}

fn submit(folder: &Folder, submissions: &[(&str, &str)]) {
    for (name, source) in submissions {
        folder.write(&format!("pack/submissions/{name}"), source);
    }
}

/// A package that passes without a warning: one secret case, and a submission that echoes it.
fn echo_package(metadata: &str) -> Folder {
    let folder = package(metadata, &[("secret/1", "1\n", "1\n")]);
    submit(&folder, &[("accepted/echo.sh", "cat")]);
    folder
}

#[test]
fn groups_pass_their_flags_to_the_default_validator() {
    let cases = [
        ("sample/1", "yes 1.5", "YES\n1.50001\n"),
        ("secret/10", "a\r\n", "a\r\n"),
        ("secret/2/inner/case", "yes", "YES"),
        ("secret/3/spaces", "1 2", "1  2"),
        ("secret/4/absolute", "100.5", "100"),
        ("invalid_input/never", "", "x"),
    ];
    let folder = package(
        "name: Echo\nvalidator_flags: float_relative_tolerance 1e-3",
        &cases,
    );
    folder.write(
        "pack/data/secret/2/testdata.yaml",
        "output_validator_flags: case_sensitive",
    );
    folder.write(
        "pack/data/secret/3/testdata.yaml",
        "output_validator_flags: space_change_sensitive",
    );
    folder.write(
        "pack/data/secret/4/testdata.yaml",
        "output_validator_flags: float_absolute_tolerance 1",
    );
    submit(
        &folder,
        &[("wrong_answer/echo.sh", "cat"), ("accepted/other.hs", "")],
    );
    folder.write("pack/input_validators/rules.viva", "");
    let before = folder.shell("ls -lR pack").stdout;
    let outcome = folder
        .judge("pack --json -")
        .exits(0)
        .says("other.hs: the judge cannot run Haskell")
        .says("rules.viva")
        .says("2 skipped")
        .says("from .timelimit");
    let report = outcome.json();
    assert_eq!(
        column(&report["solutions"][0], "case"),
        "sample/1 secret/10 secret/2/inner/case secret/3/spaces secret/4/absolute"
    );
    assert_eq!(column(&report["solutions"][0], "verdict"), "AC AC WA WA AC");
    assert_eq!(folder.shell("ls -lR pack").stdout, before);
}

#[test]
fn each_version_has_its_own_rules_for_a_folder() {
    let cases = [("secret/1", "1", "1"), ("secret/2", "2", "2")];
    let submissions = [
        ("run_time_error/both.sh", "read n; [ $n = 1 ]"),
        (
            "other/tagged.sh",
            "# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER",
        ),
        ("other/free.sh", "exit 1"),
    ];
    for (metadata, code) in [("", 0), (CURRENT, 1)] {
        let folder = package(metadata, &cases);
        submit(&folder, &submissions);
        folder.judge("pack").exits(code);
        folder
            .judge("pack/submissions/other")
            .exits(0)
            .says("2 solutions");
    }
}

#[test]
fn a_required_verdict_that_never_comes_is_explained_by_the_one_that_did() {
    let folder = package("", &[("secret/1", "1", "1")]);
    submit(&folder, &[("time_limit_exceeded/quick.sh", "echo 2")]);
    folder
        .judge("pack")
        .exits(1)
        .says("should get TLE")
        .says("it got WA on secret/1: line 1");
}

#[test]
fn submissions_yaml_narrows_and_overrides_the_rules() {
    let folder = package(
        CURRENT,
        &[("secret/easy-1", "1", "1"), ("secret/hard-1", "2", "2")],
    );
    submit(
        &folder,
        &[("rejected/a.sh", "echo 1"), ("accepted/odd.txt", "cat")],
    );
    let with_rules = |rules: &str| {
        folder
            .write(
                "pack/submissions/submissions.yaml",
                format!("accepted/odd.txt:\n  language: sh\n{rules}"),
            )
            .judge("pack")
    };
    with_rules(
        "'rejected/{a,b}.*':\n  secret/easy-*:\n    permitted: [AC]\n  message: expected `2`",
    )
    .exits(0)
    .says("2 solutions");
    with_rules("rejected/*:\n  secret/hard-*:\n    permitted: [AC, TLE]")
        .exits(1)
        .says("WA on secret/hard-1");
    with_rules("rejected:\n  required: [RTE]")
        .exits(1)
        .says("should get RE");
    with_rules("rejected:\n  message: absent")
        .exits(1)
        .says("never said `absent`");
    with_rules("rejected:\n  required: [OOPS]")
        .exits(2)
        .says("submissions.yaml");
}

#[test]
fn programs_are_built_from_folders_scripts_includes_and_constants() {
    needs!("gcc", "python3");
    let folder = package(
        &format!("{CURRENT}constants:\n  step: 2\n  most: {{ value: 9, tex: nine }}"),
        &[("secret/1", "1\n", "13\n")],
    );
    folder
        .write("pack/data/secret/1.yaml", "args: ['10']")
        .write("pack/data/secret/1.files/extra", "here");
    folder.write(
        "pack/data/secret/test_group.yaml",
        "output_validator_args: [flag]\ninput_validator_args:\n  bound: ['{{most}}']",
    );
    folder
        .write("pack/output_validator/build", "cp check.sh run")
        .script(
            "pack/output_validator/check.sh",
            r#"[ "$4" = flag ] && cmp - "$2" && exit 42; exit 43"#,
        );
    folder.write(
        "pack/input_validators/bound.py",
        "import sys\nassert int(input()) <= int(sys.argv[1])\nsys.exit(42)",
    );
    folder.c("pack/include/c/main.c", "int solve(int);", r#"int n; scanf("%d", &n); assert(fopen("extra", "r")); printf("%d\n", solve(n) + atoi(argv[1]))"#);
    submit(
        &folder,
        &[
            (
                "accepted/function.c",
                "int solve(int n) { return n + {{step}}; }",
            ),
            (
                "accepted/several/a_module.py",
                "STEP = int(open('step.txt').read())",
            ),
            (
                "accepted/several/start.py",
                "import sys, a_module\nprint(int(input()) + a_module.STEP + int(sys.argv[1]))",
            ),
            ("accepted/several/step.txt", "{{step.value}}"),
            ("wrong_answer/zero.sh", "echo 0"),
        ],
    );
    folder.write("pack/.timelimit", "5");
    assert_eq!(
        solution(&folder.report("pack", 0), "accepted/several")["verdict"],
        "AC"
    );
    folder
        .write("mine.c", "int solve(int n) { return 3; }")
        .judge("mine.c --problem pack")
        .exits(0)
        .says("1 solution ");
    folder
        .write("pack/data/secret/1.in", "10\n")
        .judge("pack")
        .exits(2)
        .says("data/secret/1.in: the validator bound.py refuses it");
}

#[test]
fn interactive_and_multi_pass_problems() {
    let folder = package("validation: custom interactive", &[("secret/1", "7\n", "")]);
    folder.script(
        "pack/output_validators/host/run",
        r#"cat "$1"; read reply; [ "$reply" = 8 ] && exit 42; exit 43"#,
    );
    submit(
        &folder,
        &[
            ("accepted/a.sh", "read n; echo $((n + 1))"),
            ("wrong_answer/b.sh", "echo 0; read n; read more"),
            ("run_time_error/c.sh", "exit 1"),
        ],
    );
    folder.judge("pack").exits(0).says("3 solutions");

    let folder = package(
        &format!("{CURRENT}type: [pass-fail, multi-pass]\nlimits:\n  validation_passes: 3"),
        &[("secret/1", "1\n", "4\n")],
    );
    let validator = r#"read n; [ $n = $(($(cat "$1") + 1)) ] || exit 43; [ $n = $(cat "$2") ] || echo $n >"$3"nextpass.in; exit 42"#;
    folder.script("pack/output_validator/run", validator);
    submit(
        &folder,
        &[
            ("accepted/a.sh", "read n; echo $((n + 1))"),
            ("wrong_answer/b.sh", "echo 2"),
        ],
    );
    assert_cases(
        solution(&folder.report("pack", 0), "b.sh"),
        &[("WA", "pass 2")],
    );
    folder
        .write("pack/data/secret/1.ans", "5\n")
        .judge("pack")
        .exits(2)
        .says("more than 3 passes");
}

#[test]
fn the_time_limit_is_read_or_derived_and_its_source_is_given() {
    needs!("gcc");
    let folder = package("limits:\n  time_multiplier: 10", &[("secret/1", "", "")]);
    folder
        .c("pack/submissions/accepted/a.c", "", "burn(0.12)")
        .remove("pack/.timelimit")
        .script("mine", "true");
    folder
        .judge("pack")
        .exits(0)
        .says("(2 s, ")
        .says("time limit from the accepted submissions (10 ×")
        .says("the slowest accepted solution in this run took");
    folder.judge("mine --problem pack").exits(0).says("(2 s, ");
    folder
        .write("pack/domjudge-problem.ini", "timelimit = '2.5'")
        .judge("pack")
        .exits(0)
        .says("(2.5 s, ")
        .says("from domjudge-problem.ini");
    folder
        .write(
            "pack/problem.yaml",
            format!("{CURRENT}limits:\n  time_limit: 3\n  memory: 99"),
        )
        .judge("pack")
        .exits(0)
        .says("(3 s, 99 MiB)");
}

#[test]
fn a_checker_that_hangs_is_a_jury_error() {
    let folder = package(
        "validation: custom\nlimits:\n  validation_time: 0.1",
        &[("secret/1", "", "")],
    );
    folder
        .script("pack/output_validators/v/run", "sleep 30")
        .write("pack/submissions/accepted/a.sh", "");
    assert_cases(
        &folder.report("pack", 2)["solutions"][0],
        &[("JE", "wall-clock")],
    );
}

#[test]
fn what_cannot_be_judged_is_refused_and_other_packages_still_are() {
    for (metadata, cause) in [
        (&*format!("{CURRENT}type: submit-answer"), "submit-answer"),
        ("validation: custom", "an output validator is declared"),
        ("validator_flags: sloppy", "no flag `sloppy`"),
        ("problem_format_version: 2099-01", "is not known"),
        ("limits: [", "problem.yaml: line"),
    ] {
        let folder = package("", &[("secret/1", "", "")]);
        folder
            .write("pack/submissions/accepted/a.sh", "")
            .shell("cp -r pack refused");
        let report = folder
            .write("refused/problem.yaml", metadata)
            .judge(". --json -")
            .exits(2)
            .says(cause)
            .json();
        assert_eq!(report["solutions"].as_array().unwrap().len(), 1);
        assert_eq!(
            report["solutions"][0]["solution"],
            "pack/submissions/accepted/a.sh"
        );
    }
}

#[test]
fn a_misspelt_key_is_warned_of_and_a_harmless_one_is_not() {
    let metadata = "validator_flag: case_sensitive\nuuid: x\nlimits:\n  timelimit: 3\n  code: 1";
    let folder = package(metadata, &[("secret/1", "1", "1")]);
    submit(&folder, &[("accepted/a.sh", "cat")]);
    let outcome = folder
        .judge("pack")
        .exits(0)
        .says("`validator_flags`?")
        .says("`time_limit`?");
    assert_eq!(outcome.text.matches("unknown key").count(), 2);
}

#[test]
fn a_byte_order_mark_counts_in_a_package_whatever_the_checker() {
    let folder = package("", &[("secret/1", "\u{feff}1\n", "\u{feff}1\n")]);
    submit(&folder, &[("accepted/echo.sh", "cat")]);
    folder.judge("pack --checker tokens").exits(0);
    folder.write("pack/data/secret/1.ans", "1\n");
    folder.judge("pack --float 1e-6").exits(1);
}

#[test]
fn a_language_from_the_settings_runs_a_submission_that_would_be_skipped() {
    let folder = echo_package("");
    submit(&folder, &[("accepted/wrong.pl", "echo 2")]);
    folder
        .judge("pack")
        .exits(0)
        .says("cannot run Prolog or Perl");
    folder.write(
        "judge.toml",
        "[languages.perl]\nextensions = ['pl']\nrun = ['sh', '{source}']",
    );
    folder.judge("pack").exits(1).says("got `2`");
}

#[test]
fn an_expected_message_is_found_beside_a_hint() {
    let folder = echo_package(CURRENT);
    let rules = "wrong_answer/mute.sh:\n  message: no output\n";
    submit(
        &folder,
        &[
            ("wrong_answer/mute.sh", "# freopen"),
            ("submissions.yaml", rules),
        ],
    );
    folder.judge("pack").exits(0);
}

#[test]
fn every_bad_case_is_named_when_no_time_limit_can_be_derived() {
    let folder = package(
        "",
        &[("secret/1", "x\n", "x\n"), ("secret/2", "y\n", "y\n")],
    );
    submit(&folder, &[("accepted/echo.sh", "cat")]);
    folder
        .remove("pack/.timelimit")
        .write("pack/input_validators/refuse.sh", "exit 43");
    folder
        .judge("pack")
        .exits(2)
        .says("error: data/secret/1.in")
        .says("error: data/secret/2.in")
        .says("give --time-limit");
}
