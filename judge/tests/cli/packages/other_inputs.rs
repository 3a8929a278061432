//! Inputs that are not among a package's cases are judged as its secret cases are.

use super::*;

const SEARCHES: [&str; 2] = ["prove pack", "stress pack --runs 40 --seed 1"];
const INPUTS: &str = "--input 'n = int(1, 9)' --reference reference.sh";

fn search(folder: &Folder, command: &str) -> Outcome {
    folder
        .script("reference.sh", "cat")
        .judge(&format!("{command} {INPUTS}"))
}

#[test]
fn validator_programs_get_their_flags() {
    let folder = echo_package("validation: custom\nvalidator_flags: first");
    folder
        .write(
            "pack/data/secret/testdata.yaml",
            "output_validator_flags: second\ninput_validator_flags: 4",
        )
        .write(
            "pack/input_validators/least.sh",
            r#"read n; [ $n -ge "$1" ] && exit 42; exit 43"#,
        )
        .write(
            "pack/output_validators/same.sh",
            r#"[ "$4 $5" = "first second" ] || exit 1; cmp - "$1" && exit 42; exit 43"#,
        );
    for command in SEARCHES {
        search(&folder, command).exits(0);
    }

    // Shrinking stops at the least input that the validator allows.
    submit(&folder, &[("accepted/echo.sh", "echo 0")]);
    for command in SEARCHES {
        let report = search(&folder, &format!("{command} --json -"))
            .exits(1)
            .json();
        let found = &report["solutions"][0]["counterexample"];
        assert_eq!(
            (&found["input"], &found["verdict"]),
            (&"4\n".into(), &"WA".into())
        );
    }

    folder.write("seven", "7\n").write("two", "2\n");
    folder.judge("check pack seven seven").exits(0);
    folder.judge("check pack seven two").exits(1);
    folder
        .judge("check pack two two")
        .exits(2)
        .says("least.sh refuses it");
}

#[test]
fn the_default_validator_gets_its_flags_unless_the_command_line_replaces_it() {
    let folder = echo_package("");
    folder.write(
        "pack/data/secret/testdata.yaml",
        "output_validator_flags: float_tolerance 0.1",
    );
    submit(&folder, &[("accepted/echo.sh", "read n; echo $n.01")]);
    for command in SEARCHES {
        search(&folder, command).exits(0);
        search(&folder, &format!("{command} --float 1e-6")).exits(1);
    }
    folder
        .write("exact", "7")
        .write("near", "7.01")
        .judge("check pack exact near exact")
        .exits(0);
}

#[test]
fn a_search_needs_no_stored_cases() {
    let folder = echo_package("");
    search(folder.remove("pack/data"), "prove pack")
        .exits(0)
        .says("no secret cases");
}
