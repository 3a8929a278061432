//! `judge prove`

use crate::support::*;

const LIST: &str = "input = '''\nn = int(1, 1e5)\na = ints(n, -1e9, 1e9)\n'''\nreference = 'brute'";

#[test]
fn a_solution_that_is_wrong_on_one_board_is_caught_and_the_board_can_be_saved() {
    let folder = Folder::puzzles(&["poj2965/parity.rs"]);
    let source = folder.read("solutions/poj2965/parity.rs").replace(
        "answer(board))",
        "answer(if board == 0x8140 { 1 } else { board }))",
    );
    folder
        .write("solutions/poj2965/parity.rs", source)
        .judge("poj2965")
        .exits(0);
    let report = folder.report("prove poj2965 --save", 1);
    let board = "----\n--+-\n+---\n---+\n";
    assert_eq!(report["solutions"][0]["counterexample"]["input"], board);
    // The open board is left out.
    assert_eq!(report["solutions"][0]["inputs_run"], 0b0010_1000_0001);
    assert_eq!(folder.read("cases/poj2965/counterexample-1.in"), board);
    folder
        .judge("poj2965")
        .exits(1)
        .says("WA on counterexample-1");
}

#[test]
fn a_small_scope_is_covered_exactly_less_what_the_validator_rules_out() {
    let folder = Folder::problem(
        &format!("{LIST}\nvalidator = {{ program = 'validate' }}"),
        &[],
    );
    folder
        .script("brute", "cat")
        .script("solutions/p/a", "cat")
        .script("solutions/p/wrong_answer/b", "true")
        .script("validate", "read n; read a; [ \"$a\" != 0 ]");
    let outcome = folder
        .judge("prove p --set n=1..2 --set a=-1..1 --json -")
        .exits(0);
    let report = outcome
        .says("all 12 inputs of the shape with n=1..2, a=-1..1, less 1 that")
        .says("slowest input")
        .json();
    assert_eq!(report["solutions"].as_array().unwrap().len(), 1);
    assert_eq!(
        (
            &report["solutions"][0]["inputs_run"],
            report["solutions"][0].get("counterexample")
        ),
        (&11.into(), Some(&().into()))
    );
    assert!(report["solutions"][0].get("cases").is_none());
}

#[test]
fn too_many_inputs_are_refused_with_a_scope_that_fits() {
    let folder = Folder::problem(LIST, &[]);
    folder
        .script("brute", "cat")
        .script("solutions/p/a", "echo");
    let refusal = folder.judge("prove p").exits(2).says("at least").text;
    let scope = refusal
        .split("would fit: ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    assert_eq!(
        folder.report(&format!("prove p {scope}"), 1)["solutions"][0]["counterexample"]["input"],
        "1\n0\n"
    );
    folder
        .judge("prove p --set m=1..2")
        .exits(2)
        .says("no numbers named `m`");
    folder
        .judge("prove p --set n=-5..0")
        .exits(2)
        .says("leaves nothing");
}

#[test]
fn flags_alone_are_enough() {
    let folder = Folder::new();
    folder
        .script("a", "read n; echo $((n == 7 ? 0 : n))")
        .script("brute", "cat")
        .script("broken", "exit 1");
    assert_eq!(
        folder.report("prove a --reference brute --input 'int(1, 99)'", 1)["solutions"][0]["counterexample"]
            ["input"],
        "7\n"
    );
    assert_eq!(
        folder.report("prove a --reference broken --input 'int(1, 99)'", 2)["solutions"][0]["verdict"],
        "JE"
    );
    folder
        .judge("prove a --input 'int(1, 99)'")
        .exits(2)
        .says("--reference");
    folder
        .judge("prove a --reference brute --input 'int(1, x)'")
        .exits(2)
        .says("column 8: unknown name `x`");
}

#[test]
fn a_semicolon_ends_a_line_of_a_shape() {
    let folder = Folder::new();
    folder.script("a", "head -n 1").script("b", "cat");
    let report = folder.report(
        "prove a --reference b --input 'n = int(2, 2); ints(n, 0, 1)'",
        1,
    );
    assert_eq!(
        report["solutions"][0]["counterexample"]["input"],
        "2\n0 0\n"
    );
}
