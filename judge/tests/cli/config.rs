//! Reading `judge.toml`.

use crate::support::*;

#[test]
fn a_slip_is_reported_with_its_place_and_the_nearest_spelling() {
    for (settings, place, cause) in [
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
    ] {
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
fn a_huge_file_is_refused() {
    Folder::problem(&"#".repeat(1 << 20), &[])
        .judge("")
        .exits(2)
        .says("larger than the limit of 1 MiB");
}

#[test]
fn damaged_settings_never_panic() {
    let original = "[defaults]\ntime_limit = \"1.5s\"\n[problems.p]\nchecker = { float = 1e-6 }\ninput = \"\"\"\nn = int(1, 9)\\\n \\u00e9 = string(n, \\\"a-z\\\")\"\"\"\n";
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(9));
    for _ in 0..150 {
        let mut bytes = original.as_bytes().to_vec();
        bytes[random.usize(..original.len())] = b"\"'\\\n[]{}=9 \0\xc3"[random.usize(..13)];
        let outcome = folder.write("judge.toml", bytes).judge("list");
        assert!(
            outcome.code == 0 || outcome.text.contains("judge.toml: line"),
            "{}",
            outcome.text
        );
    }
}
