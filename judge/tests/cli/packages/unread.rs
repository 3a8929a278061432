//! Every part that decides verdicts is honoured, or named in a warning or a refusal.

use super::*;

const GROUP: &str = "data/secret/test_group.yaml";
const INI: &str = "domjudge-problem.ini";
const RULES: &str = "submissions/submissions.yaml";

/// Adds each file to a sound package in turn, and checks the exit code and the message.
#[track_caller]
fn assert_named(metadata: &str, code: i32, files: &[(&str, &str, &str)]) {
    for (name, text, message) in files {
        let folder = echo_package(metadata);
        folder
            .write(&format!("pack/{name}"), text)
            .judge("list pack")
            .exits(code)
            .says(message);
    }
}

#[test]
fn an_ordinary_package_earns_no_warning() {
    let folder = echo_package(&format!(
        "{CURRENT}name: {{en: Echo}}\nuuid: x\ncredits: A\nlicense: cc0\nlanguages: [bash, cpp]\n\
         limits: {{code: 1, time_multipliers: {{time_limit_to_tle: 2}}}}"
    ));
    for name in [
        "statement/problem.en.tex",
        "solution/solution.en.tex",
        "answer_validators/a.py",
        "output_visualizer/draw.py",
        "attachments/testing_tool.py",
        "include/kotlin/Extra.kt",
        "problem.pdf",
        "data/sample/1.interaction",
        "data/secret/1.png",
        "data/secret/1.desc",
        "data/invalid_input/.gitkeep",
        "submissions/README.md",
    ] {
        folder.write(&format!("pack/{name}"), "");
    }
    folder
        .write("pack/data/secret/1.yaml", "hint: none")
        .write(&format!("pack/{GROUP}"), "full_feedback: true")
        .write(&format!("pack/{RULES}"), "accepted/*: {authors: {name: A}}")
        .write(
            &format!("pack/{INI}"),
            "; a = b\ncolor = '#fff'\nspecial_compare = ''",
        );
    folder
        .judge("pack")
        .exits(0)
        .omits("warning")
        .omits("skipped");
}

#[test]
fn misspelt_and_misplaced_files_are_named() {
    assert_named(
        CURRENT,
        0,
        &[
            (
                "submissions/wrong-answer/a.sh",
                "cat",
                "did you mean `wrong_answer`?",
            ),
            (
                "submissions/slow/a.sh",
                "cat",
                "slow/a.sh: any verdict passes",
            ),
            (
                "submissions/loose.sh",
                "cat",
                "skipped: submissions/loose.sh",
            ),
            (
                "submissions/submissions.yml",
                "",
                "did you mean `submissions.yaml`?",
            ),
            (
                "submission/accepted/a.sh",
                "",
                "did you mean `submissions`?",
            ),
            ("data/secrets/2.in", "", "did you mean `secret`?"),
            ("data/extra/2.in", "", "data/extra: this is not judged"),
            ("data/2.in", "", "data/2.in: this is not judged"),
            ("data/secret/2.in.gz", "", "2.in.gz: this is not read"),
            (
                "data/secret/hard/.gitkeep",
                "",
                "hard: this group has no cases",
            ),
            ("data/secret/2.files/a", "", "2.files: this is not read"),
            (
                "data/secret/testgroup.yaml",
                "",
                "did you mean `test_group.yaml`?",
            ),
            ("data/testdata.yml", "", "did you mean `testdata.yaml`?"),
            (
                "data/invalid_output/1.out",
                "",
                "1.out: this is not read: it has no .in file",
            ),
            (
                "input_validator/v.sh",
                "",
                "did you mean `input_validators`?",
            ),
            (
                "Output-Validator/v.sh",
                "",
                "did you mean `output_validator`?",
            ),
            (
                "output_validator.py",
                "",
                "output_validator.py: this is not run",
            ),
            ("checker/check.cpp", "", "checker: this is not run"),
            ("static_validator/v.py", "", "a static validator is not run"),
            (
                "include/c++/a.h",
                "",
                "include/c++: no submission gets this",
            ),
        ],
    );
    assert_named(
        "",
        0,
        &[
            (
                "output_validators/v.sh",
                "exit 43",
                "lacks `validation: custom`",
            ),
            ("data/secret/1.yaml", "args: [x]", "1.yaml: this is ignored"),
        ],
    );
}

#[test]
fn keys_and_rules_without_effect_are_named() {
    assert_named(
        CURRENT,
        0,
        &[
            (
                "problem.yaml",
                "memory: 5",
                "line 1, column 1: unknown key `memory`",
            ),
            (
                "problem.yaml",
                "limits: {validation_output: 1}",
                "is not enforced",
            ),
            (
                "problem.yaml",
                "limits: {time_multipliers: {ac: 3}}",
                "unknown key `ac`",
            ),
            (
                "problem.yaml",
                "limits: {code: 0.001}",
                "echo.sh: this is larger than",
            ),
            (
                "problem.yaml",
                "languages: [cpp]",
                "echo.sh: this is in none of the `languages`",
            ),
            (
                GROUP,
                "output_validator_arg: [x]",
                "did you mean `output_validator_args`?",
            ),
            (
                GROUP,
                "input_validator_args: {nobody: [x]}",
                "no input validator `nobody`",
            ),
            ("data/secret/1.yaml", "arg: [x]", "did you mean `args`?"),
            (
                RULES,
                "acepted/*: {required: [AC]}",
                "`acepted/*` matches no submission",
            ),
            (
                RULES,
                "accepted: {requierd: [WA]}",
                "did you mean `required`?",
            ),
            (
                RULES,
                "accepted: {secret/2: {permitted: [WA]}}",
                "`secret/2` matches no case",
            ),
            (
                RULES,
                "accepted: {secret: {permited: [WA]}}",
                "did you mean `permitted`?",
            ),
            (
                "submissions/rejected/a.sh",
                "# @EXPECTED_RESULTS@: WRONG",
                "is not understood",
            ),
            (INI, "validation = custom", "unknown key `validation`"),
            (INI, "time_limit = 2", "did you mean `timelimit`?"),
        ],
    );
}

#[test]
fn what_would_decide_verdicts_but_cannot_be_run_is_refused() {
    assert_named(
        CURRENT,
        2,
        &[
            (
                GROUP,
                "static_validation_score: pass-fail",
                "static validator",
            ),
            (
                GROUP,
                "output_validator_args: {name: v, flags: x}",
                "no output validator `v`",
            ),
            (
                INI,
                "special_compare = 'float'",
                "`special_compare` names `float`",
            ),
            (INI, "special_run = talk", "`special_run` names `talk`"),
            (
                "output_validators/check.zig",
                "",
                "check.zig: the output validator cannot be built",
            ),
            (
                RULES,
                "accepted: {use_for_time_limit: low}",
                "lower or upper",
            ),
        ],
    );
}

#[test]
fn what_lies_beside_a_working_validator_is_named_unless_it_is_a_header() {
    let folder = echo_package("validation: custom");
    folder
        .write("pack/output_validators/v.sh", "exit 42")
        .write("pack/output_validators/v.h", "");
    folder.judge("pack").exits(0).omits("warning");
    folder.write("pack/output_validators/strict", "exit 43");
    folder
        .judge("pack")
        .exits(0)
        .says("strict: this is not run");
    folder.write(&format!("pack/{INI}"), "special_compare = own");
    folder.judge("pack").exits(0).says("is used in its place");
    folder.write("pack/output_validator/v.sh", "exit 42");
    folder
        .judge("pack")
        .exits(0)
        .says("output_validators: this is not used");
}

#[test]
fn one_slip_in_many_files_earns_one_warning() {
    let folder = echo_package("");
    for number in 2..30 {
        folder.write(&format!("pack/data/secret/{number}.inp"), "");
    }
    let outcome = folder
        .judge("list pack")
        .exits(0)
        .says("likewise 27 others");
    assert_eq!(outcome.text.matches("warning").count(), 1);
}
