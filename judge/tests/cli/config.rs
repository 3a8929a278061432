//! Reading `judge.toml`.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

/// A problem's settings, and the place and the cause that their error must name.
const MISTAKES: &[(&str, &str, &str)] = &[
    (
        "time_limt = '1s'",
        "line 2, column 1",
        "did you mean `time_limit`?",
    ),
    ("time_limit = 2", "line 2, column 14", "ambiguous"),
    ("memory_limit = '1 parsec'", "line 2", "unknown unit"),
    ("checker = 'token'", "line 2", "did you mean `tokens`?"),
    (
        "checker = { flaot = 1e-6 }",
        "line 2, column 13",
        "did you mean `float`?",
    ),
    (
        "validator = { program = 'judge.toml', protocol = 'icpx' }",
        "line 2",
        "did you mean `icpc`?",
    ),
    ("\nreference = 'gone.py'", "line 3", "gone.py"),
    (
        "input = '''\nn = int(1, 5)\nints(m, 1, 5)\n'''",
        "line 4, column 6",
        "unknown name `m`",
    ),
    (
        "input = \"grid(1, 1, \\\"ab\\\")\\nint(5, 1)\"",
        "line 2, column 34",
        "empty",
    ),
    (
        "checker = 'flip-game'\ninput = 'int(1, 2)'",
        "line 2",
        "needs the input grid(4, 4",
    ),
    ("[problem.q]", "line 2", "did you mean `problems`?"),
    ("[problems.'../q']", "line 2", "cannot be a problem's ID"),
    (
        "[languages.cpp]\nrun = ['{binray}']",
        "line 3",
        "did you mean `{binary}`?",
    ),
    ("title = ", "line 2", ""),
];

#[test]
fn a_mistake_is_reported_with_its_place_and_the_nearest_spelling() {
    for (settings, place, cause) in MISTAKES {
        Folder::problem(settings, &[])
            .judge("")
            .exits(2)
            .says(&format!("judge.toml: {place}"))
            .says(cause);
    }
}

#[test]
fn any_usual_encoding_is_read_and_kept_when_a_problem_is_added() {
    let text = "\u{feff}# née\r\n[defaults]\r\ntime_limit = '7s'";
    for bytes in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        let folder = Folder::new();
        folder
            .write("judge.toml", &bytes)
            .write("cases/p/1.in", "")
            .judge("list")
            .exits(0)
            .says("7 s");
        folder.judge("new a.b --lang py").exits(0);
        assert!(
            std::fs::read(folder.path("judge.toml"))
                .unwrap()
                .starts_with(&bytes)
        );
        folder.judge("list").exits(0).says("solutions/a.b/main.py");
    }
}

#[test]
fn an_encoding_with_no_mark_is_refused_with_the_fix() {
    let text = "[defaults]\ntime_limit = '7s'\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Folder::new()
        .write("judge.toml", utf16)
        .judge("list")
        .exits(2)
        .says("judge.toml: it looks like UTF-16 with no byte-order mark; save it again as UTF-8")
        .omits("raw_input");
    Folder::new()
        .write("judge.toml", b"# n\xe9e\n")
        .judge("list")
        .exits(2)
        .says("judge.toml: line 1, column 4: this is not UTF-8; save the file as UTF-8");
}

#[test]
fn a_huge_file_is_refused() {
    Folder::problem(&"#".repeat(1 << 20), &[])
        .judge("")
        .exits(2)
        .says("larger than the limit of 1 MiB");
}

const VALID_SETTINGS: &str = r#"[defaults]
time_limit = "1.5s"
[problems.p]
checker = { float = 1e-6 }
input = """
n = int(1, 9)\
 \u00e9 = string(n, \"a-z\")"""
"#;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_settings_never_panic(
        place in 0..VALID_SETTINGS.len(),
        wrong_byte in select(&b"\"'\\\n[]{}=9 \0\xc3"[..]),
    ) {
        let mut bytes = VALID_SETTINGS.as_bytes().to_vec();
        bytes[place] = wrong_byte;
        let outcome = Folder::new().write("judge.toml", bytes).judge("list");
        let names_the_place = outcome.text.contains("judge.toml: line");
        prop_assert!(outcome.code == 0 || names_the_place, "{}", outcome.text);
    }
}
