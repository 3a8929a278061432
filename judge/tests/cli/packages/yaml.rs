//! The forms of YAML that packages use, and its limits.

use super::*;

#[test]
fn the_last_of_a_repeated_key_counts() {
    let folder = echo_package("limits: {memory: 50}\nlimits: {memory: 99}");
    folder
        .judge("pack")
        .exits(0)
        .says("99 MiB")
        .says("line 2, column 1: `limits` is repeated");
}

#[test]
fn merged_keys_apply_unless_the_map_has_its_own() {
    let folder = echo_package(CURRENT);
    submit(
        &folder,
        &[("rejected/a.sh", "echo 2"), ("rejected/b.sh", "exit 1")],
    );
    let rules = "rejected/a.sh: &wrong\n  required: [WA]\nrejected/b.sh:\n  <<: *wrong\n";
    submit(&folder, &[("submissions.yaml", rules)]);
    folder.judge("pack").exits(1).says("should get WA");
    submit(
        &folder,
        &[("submissions.yaml", &format!("{rules}  required: [RTE]"))],
    );
    folder.judge("pack").exits(0).omits("warning");
}

#[test]
fn flags_may_be_a_map_with_the_name_of_a_validator() {
    let folder = echo_package("validation: custom");
    let needs_flag = r#"case "$*" in *flag) exit 42; esac; exit 43"#;
    folder
        .write("pack/output_validators/out.sh", needs_flag)
        .write("pack/input_validators/in.sh", needs_flag)
        .write("pack/input_validators/plain.sh", "[ $# = 0 ] && exit 42")
        .write(
            "pack/data/testdata.yaml",
            "output_validator_flags: {name: out, flags: a flag}\n\
             input_validator_flags: {name: in.sh, flags: flag}",
        );
    folder.judge("pack").exits(0).omits("warning");
    folder.write("pack/output_validators/other.sh", "exit 42");
    folder.judge("pack").exits(2).says("cannot pick one");
}

#[test]
fn yaml_past_a_limit_is_refused_with_its_file_and_place() {
    let mut aliases = String::from("a0: &a0 [x, x]\n");
    for level in 1..40 {
        aliases += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    for (text, limit) in [
        (format!("a:\n{}x", "- ".repeat(100_000)), "limit of 64"),
        (format!("a: {}", "[".repeat(100_000)), "limit of 64"),
        (aliases, "limit of 4 MiB"),
        ("a: &a [*a]".into(), "within the value that it names"),
    ] {
        for file in [
            "problem.yaml",
            "data/secret/1.yaml",
            "submissions/submissions.yaml",
        ] {
            let folder = echo_package(CURRENT);
            let outcome = folder
                .write(&format!("pack/{file}"), &text)
                .judge("list pack");
            outcome.exits(2).says(&format!("{file}: line ")).says(limit);
        }
    }
    echo_package(&"#\n".repeat(600_000))
        .judge("list pack")
        .exits(2)
        .says("limit of 1 MiB");
}

#[test]
fn constants_cannot_grow_without_bound() {
    let folder = echo_package("constants: {a: '{{b}}{{b}}', b: x}");
    folder
        .judge("list pack")
        .exits(2)
        .says("a constant cannot use a constant");
    for file in ["data/testdata.yaml", "submissions/accepted/big.sh"] {
        let folder = echo_package(&format!("constants: {{a: {}}}", "x".repeat(100_000)));
        let outcome = folder
            .write(&format!("pack/{file}"), "{{a}}\n".repeat(99))
            .judge("list pack");
        outcome
            .exits(2)
            .says(&format!("{file}: line 11"))
            .says("limit of 1 MiB");
    }
}

#[test]
fn a_glob_with_many_choices_is_matched_at_once() {
    let folder = echo_package(CURRENT);
    let rule = |choices: usize| format!("? 'accepted/{}x'\n: {{}}", "{e,c,}".repeat(choices));
    submit(&folder, &[("submissions.yaml", &rule(100))]);
    folder
        .judge("list pack")
        .exits(0)
        .says("matches no submission");
    submit(&folder, &[("submissions.yaml", &rule(1000))]);
    folder
        .judge("list pack")
        .exits(2)
        .says("limit of 1000 bytes");
}
