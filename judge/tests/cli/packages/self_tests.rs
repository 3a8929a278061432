//! The tests that a package has for its validators, and validators in Checktestdata.

use super::*;

/// Accepts a number, unless its first argument is a smaller one.
const VALIDATOR: &str = "read n; [[ $n =~ ^[0-9]+$ ]] && ((n <= ${1:-99})) && exit 42; exit 43";

fn add_output(folder: &Folder, name: &str, [input, answer, output]: [&str; 3]) {
    for (ending, text) in [("in", input), ("ans", answer), ("out", output)] {
        folder.write(&format!("pack/data/{name}.{ending}"), text);
    }
}

#[test]
fn sound_validators_pass_with_their_flags_under_any_spelling() {
    let folder = echo_package(CURRENT);
    folder
        .write("pack/input_validators/v.sh", VALIDATOR)
        .write("pack/data/invalid_input/word.in", "banana\n")
        .write("pack/data/invalid_inputs/small/7.in", "7\n")
        .write(
            "pack/data/invalid_inputs/small/test_group.yaml",
            "input_validator_args: ['5']",
        )
        .write("pack/data/bad/large.in", "100\n")
        .write(
            "pack/data/invalid_output/case.yaml",
            "output_validator_args: [case_sensitive]",
        );
    add_output(&folder, "invalid_output/case", ["1\n", "yes", "YES"]);
    add_output(&folder, "valid_output/case", ["1\n", "yes", "YES"]);
    folder.judge("pack").exits(0).omits("warning");
}

#[test]
fn a_failed_self_test_is_an_error_when_the_package_is_judged_whole() {
    let folder = echo_package(CURRENT);
    folder
        .write("pack/input_validators/v.sh", VALIDATOR)
        .write("pack/data/invalid_input/1.in", "1\n")
        .write("pack/data/valid_output/lone.in", "1\n");
    add_output(&folder, "invalid_output/1", ["1\n", "2", "2"]);
    add_output(&folder, "valid_output/1", ["x\n", "2", "3"]);
    folder
        .judge("pack")
        .exits(2)
        .says("invalid_input/1.in: this input should be invalid, but no validator refuses it")
        .says("invalid_output/1.out: this output should get WA, but the checker gives it AC")
        .says("valid_output/1.out: this output should get AC, but the checker gives it WA")
        .says("valid_output/1.in: this input should be valid, but the validator v.sh refuses it")
        .says("lone.in: this self-test has no .ans file");
    folder.judge("pack/submissions/accepted/echo.sh").exits(0);
}

#[test]
fn a_validator_that_crashes_on_an_invalid_input_has_stopped_it() {
    needs!("python3");
    let folder = echo_package(CURRENT);
    folder
        .write("pack/input_validators/v.py", "int(input())\nexit(42)")
        .write("pack/data/invalid_input/1.in", "banana\n");
    folder.judge("pack").exits(0).omits("warning");
}

#[test]
fn what_cannot_be_decided_here_says_so() {
    let folder = echo_package(CURRENT);
    folder
        .write("pack/data/invalid_answer/1.in", "1\n")
        .write("pack/data/invalid_answer/1.ans", "x\n");
    folder
        .judge("pack")
        .exits(0)
        .says("answer validators are not run");
    folder.write(
        "pack/output_validator/v.sh",
        "grep -q x && exit 43; exit 42",
    );
    folder.judge("pack").exits(0).omits("warning");
    folder
        .write("pack/input_validators/rules.viva", "")
        .write("pack/data/invalid_input/1.in", "x\n");
    folder
        .judge("pack")
        .exits(0)
        .says("this self-test and 1 more cannot be decided here: a validator is skipped");
}

#[test]
fn checktestdata_scripts_validate_inputs() {
    needs!("pyctd");
    let folder = echo_package(CURRENT);
    folder
        .write("pack/input_validators/rules.ctd", "INT(1, 9) NEWLINE\n")
        .write(
            "pack/data/secret/test_group.yaml",
            "input_validator_args: [--small]",
        )
        .write("pack/data/invalid_input/1.in", "10\n");
    folder.judge("pack").exits(0).omits("skipped");
    folder.write("pack/data/secret/1.in", "0\n");
    folder
        .judge("pack")
        .exits(2)
        .says("secret/1.in: the validator rules.ctd refuses it");
}
