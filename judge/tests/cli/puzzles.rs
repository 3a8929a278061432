//! The shipped problems.

use crate::support::*;

#[test]
fn the_shipped_project_passes_from_any_folder_under_its_root() {
    let outcome = Folder::puzzles(&[""])
        .shell("cd cases/poj1753; judge")
        .exits(0)
        .says("PASSED: 7 solutions")
        .omits("\x1b");
    assert!(outcome.text.lines().count() <= 24);
}

#[test]
fn the_cases_catch_each_usual_mistake() {
    let folder = Folder::puzzles(&["poj1753/first_row.rs", "poj2965/parity.rs"]);
    for (problem, right, name, correct, slip) in [
        (
            "poj1753",
            "first_row",
            "wraps",
            "(bit << 1 & 0xEEEE)",
            "bit << 1",
        ),
        (
            "poj1753",
            "first_row",
            "no_zero",
            "plays.min()",
            "plays.filter(|&moves| moves > 0).min()",
        ),
        (
            "poj2965",
            "parity",
            "crossing_twice",
            "4) | 0x1111",
            "4) ^ 0x1111",
        ),
        (
            "poj2965",
            "parity",
            "swapped",
            "cell / 4 + 1, cell % 4 + 1",
            "cell % 4 + 1, cell / 4 + 1",
        ),
        (
            "poj2965",
            "parity",
            "from_zero",
            "cell / 4 + 1, cell % 4 + 1",
            "cell / 4, cell % 4",
        ),
    ] {
        let source = folder.read(&format!("solutions/{problem}/{right}.rs"));
        folder.write(
            &format!("solutions/{problem}/wrong_answer/{name}.rs"),
            source.replace(correct, slip),
        );
    }
    folder.judge("").exits(0).says("7 solutions");
}

#[test]
fn a_solution_reads_stray_white_space_and_refuses_a_bad_board() {
    let folder = Folder::puzzles(&["poj2965/parity.rs"]);
    let exec = |input: &str| folder.judge_with_input("exec solutions/poj2965/parity.rs", input);
    assert!(
        exec(" -+--\r\n----\r\n\r\n- - - -\r\n-+--")
            .exits(0)
            .stdout
            .starts_with("6\n")
    );
    exec("-+--\n")
        .exits(1)
        .says("bad board: expected 16 cells")
        .says("exit status 1");
}

#[test]
fn boards_are_read_as_people_type_them() {
    let folder = Folder::puzzles(&[]);
    folder.remove("cases").script(
        "solutions/poj1753/a",
        "[ \"$(cat)\" = \"$(printf 'bwwb\\nbbwb\\nbwwb\\nbwww')\" ] && echo 4",
    );
    folder.script(
        "solutions/poj2965/a",
        "[ \"$(cat)\" = \"$(printf '++++\\n+---\\n+---\\n+---')\" ] && echo 1 1 1",
    );
    let boards = [
        "BWWB\rBBWB\rBWWB\rBWWW",
        "Board 1:\n\n  b w w b\n\tb,b,w,b\n\nb\tw\tw\tb\nb\u{a0}www  \n\n",
        "4 4\nbwwb\nbbwb\nbwwb\nbwww\n",
    ];
    for (number, board) in boards.iter().enumerate() {
        folder.write(&format!("cases/poj1753/{number}.in"), board);
    }
    folder
        .write(
            "cases/poj2965/web.in",
            "--- door ---\n++++\n+–––\n+−−−\n+—‑‐\n",
        )
        .judge("")
        .exits(0)
        .says("3/3")
        .says("1/1");

    for (board, cause) in [
        (
            "bwxb\nbbwb\nbwwb\nbwww",
            "line 1, column 3: `x` is not a cell",
        ),
        ("bwxb\nbwwb\nbbwb\nbwwb\nbwww", "line 1, column 3"),
        (
            "bwwb\nbbw\nbwwb\nbwww",
            "line 2, column 4: the row has 3 cells",
        ),
        (
            "bwwb\nbbwb\nbwwb\nbwww\n\nbbbb\nbbbb\nbbbb\nbbbb",
            "line 6, column 1",
        ),
        ("", "the board has 0 rows"),
    ] {
        folder
            .write("cases/poj1753/typo.in", board)
            .judge("")
            .exits(2)
            .says("typo.in: ")
            .says(cause)
            .says("3/4");
    }
    folder
        .write("cases/poj2965/web.in", b"++++\n+\x96--\n+---\n+---\n")
        .judge("poj2965")
        .exits(2)
        .says("web.in: line 2, column 2: the byte \\x96 is not UTF-8");
}

#[test]
fn an_answer_that_disagrees_with_the_optimum_is_a_bad_case() {
    let folder = Folder::puzzles(&[]);
    folder
        .script("solutions/poj1753/a", "echo 4")
        .write("cases/poj1753/sample.out", "5");
    folder
        .judge("poj1753 --case sample")
        .exits(2)
        .says("sample.out: this answer disagrees with the optimum")
        .omits("WA");
}

#[test]
fn check_explain_and_add_work_on_one_board() {
    let folder = Folder::puzzles(&[]);
    let check =
        |output: &str| folder.judge_with_input("check poj2965 cases/poj2965/sample.in -", output);
    check("6\n4 4\n4 3\n4 1\n1 4\n1 3\n1 1\n")
        .exits(0)
        .says("AC");
    check("1\n1 1\n")
        .exits(1)
        .says("still closed")
        .says("start   (1,1)");
    folder
        .judge("check poj2965 cases/poj1753/sample.in judge.toml")
        .exits(2)
        .says("not a cell");
    folder
        .judge_with_input("check poj1753 cases/poj1753/sample.in -", "Impossible")
        .exits(1)
        .says("a shortest play");

    folder
        .judge("explain poj1753")
        .exits(0)
        .says("The least is 4 moves");
    folder
        .judge("explain poj1753 sample-impossible")
        .exits(0)
        .says("Impossible");
    folder
        .judge_with_input("explain poj2965 -", "+---\n----\n----\n----")
        .exits(0)
        .says("7 moves");

    folder
        .judge_with_input("add poj2965 open", "- - - -\n----\n----\n----")
        .exits(0)
        .says("open already");
    assert_eq!(
        [
            folder.read("cases/poj2965/open.in"),
            folder.read("cases/poj2965/open.out")
        ],
        ["----\n".repeat(4), "0\n".into()]
    );
    folder
        .script("solutions/poj2965/a", "echo 0")
        .judge("poj2965 --case open")
        .exits(0)
        .says("open already");
    folder
        .judge_with_input("add poj2965 open", &"++++\n".repeat(4))
        .exits(2)
        .says("never overwritten");
    folder
        .judge_with_input("add poj2965 ../out", &"++++\n".repeat(4))
        .exits(2)
        .says("cannot name a case");
    folder
        .judge_with_input("add poj2965 bad", "+")
        .exits(2)
        .says("line 1");
    assert!(!folder.path("cases/poj2965/bad.in").exists());
}
