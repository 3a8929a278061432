//! The built-in comparisons, through a solution that echoes its input.

use crate::support::*;

/// Each row is an output, an answer, the verdict and part of the message.
#[track_caller]
fn assert_compares(checker: &str, table: &[(&str, &str, &str, &str)]) {
    let folder = Folder::problem(&format!("checker = {checker}"), &[]);
    folder.script("solutions/p/a", "printf '%b' \"$(cat)\"");
    for (number, (output, answer, ..)) in table.iter().enumerate() {
        let escaped: String = output
            .bytes()
            .map(|byte| format!("\\0{:03o}", if byte == b'?' { 0xff } else { byte }))
            .collect();
        folder
            .write(&format!("cases/p/{number}.in"), escaped)
            .write(&format!("cases/p/{number}.out"), answer);
    }
    assert_cases(
        &folder.report("", 1)["solutions"][0],
        &table.iter().map(|row| (row.2, row.3)).collect::<Vec<_>>(),
    );
}

#[test]
fn tokens() {
    assert_compares(
        "'tokens'",
        &[
            ("\u{feff}1 \r\n2", "\u{feff}1\r\n2\r\n\r\n", "AC", ""),
            ("1\n2", "1 2", "AC", ""),
            ("", "", "AC", ""),
            ("1", "", "WA", "extra output `1`"),
            ("", "1", "WA", "no output"),
            ("1 2 3", "1 2", "WA", "line 1, token 3: extra output `3`"),
            (
                "1\n",
                "1\n2 3",
                "WA",
                "ends early: expected `2` at line 2, token 1",
            ),
            (
                "1\n2 34",
                "1\n2 3",
                "WA",
                "line 2, token 2: expected `3`, got `34`",
            ),
            (
                "1234567890123456789",
                "1234567890123456788",
                "WA",
                "expected `1234567890123456788`",
            ),
            ("1.0", "1", "WA", ""),
            ("yes", "YES", "WA", ""),
            ("a?\0\x1b", "a", "WA", r"got `a\xff\x00\x1b`"),
        ],
    );
    assert_compares(
        "'tokens-ignore-case'",
        &[("yes No", "YES\nno", "AC", ""), ("yes", "no", "WA", "")],
    );
}

#[test]
fn lines_and_exact() {
    assert_compares(
        "'lines'",
        &[
            ("\u{feff}1 2 \r\n3\n\n", "1 2\n3", "AC", ""),
            ("1\n2", "1 2", "WA", "line 1"),
            (" *", "*", "WA", "white space"),
            ("1", "1\n2", "WA", "ends early"),
        ],
    );
    assert_compares(
        "'exact'",
        &[
            ("1\n2\n", "\u{feff}1\r\n2\r\n", "AC", ""),
            ("1", "1", "AC", ""),
            (
                "1",
                "1\n",
                "WA",
                "expected the end of the line, got the end of the output",
            ),
            ("1 \n", "1\n", "WA", "got a space"),
            ("1\r\n", "1\n", "WA", "carriage return"),
        ],
    );
}

#[test]
fn float() {
    assert_compares(
        "{ float = 1e-6 }",
        &[
            ("0.0 -0.0 0.100001", "0.0 0.0 0.1", "AC", ""),
            ("1000000500 YES 1e3", "1000000000 YES 1000", "AC", ""),
            ("nan inf", "nan inf", "AC", ""),
            ("0.10001", "0.1", "WA", "off by 1.0e-5"),
            ("nan", "1", "WA", ""),
            ("1", "nan", "WA", ""),
            ("inf", "1e308", "WA", ""),
            ("1e308", "inf", "WA", ""),
            ("1e999", "1e998", "WA", ""),
        ],
    );
    for tolerance in ["1e6", "0", "-1e-6", "nan"] {
        Folder::problem(&format!("checker = {{ float = {tolerance} }}"), &[])
            .judge("")
            .exits(2)
            .says("line 2")
            .says("tolerance");
        Folder::problem("", &[])
            .judge(&format!("--float {tolerance}"))
            .exits(2)
            .says("tolerance");
    }
}

#[test]
fn a_huge_wrong_output_gets_a_short_excerpt() {
    let folder = Folder::problem(
        "",
        &[
            (&"1\n".repeat(1_000_000), &"2\n".repeat(1_000_000)),
            (
                &("7".repeat(5_000_000) + "1"),
                &("7".repeat(5_000_000) + "2"),
            ),
        ],
    );
    folder.script("solutions/p/a", "cat");
    let outcome = folder
        .judge("--case 1")
        .exits(1)
        .says("| - 2")
        .says("| + 1")
        .says("left out");
    assert!(outcome.text.len() < 2000);
    assert!(
        folder
            .judge("--case 2")
            .exits(1)
            .says("772`, got `…777")
            .text
            .len()
            < 2000
    );
}
