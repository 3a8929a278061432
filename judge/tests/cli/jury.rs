//! Checker programs, validators, references and interactors.

use crate::support::*;

#[test]
fn a_testlib_checker_decides_and_its_own_faults_are_je() {
    needs!("python3");
    let folder = Folder::problem(
        "checker = { program = 'check.py', protocol = 'testlib' }",
        &[],
    );
    let checker = "import os, sys\ncase, output, answer = (open(path).read() for path in sys.argv[1:])\nassert (output, answer) == (case, '')
print('because', file=sys.stderr)\nif case == 'kill\\n': os.abort()\nsys.exit(int(case))";
    folder
        .write("check.py", checker)
        .script("solutions/p/a", "cat");
    for (number, case) in ["0", "1", "2", "3", "7", "crash", "kill"]
        .iter()
        .enumerate()
    {
        folder.write(&format!("cases/p/{number}.in"), case);
    }
    let expected = [
        ("AC", ""),
        ("WA", "because"),
        ("WA", "because"),
        ("JE", "fault of the jury"),
        ("JE", "points"),
        ("JE", "ValueError"),
        ("JE", "SIGABRT"),
    ];
    assert_cases(&folder.report("", 2)["solutions"][0], &expected);
}

#[test]
fn an_icpc_checker_decides_by_42_and_43() {
    let folder = Folder::problem(
        "checker = { program = 'check', protocol = 'icpc' }",
        &[("a", "42"), ("b", "43"), ("c", "0")],
    );
    folder.script("check", r#"cmp - "$1" || exit 1; [ -e "$3"judgemessage.txt ] && exit 1; echo "saw $(cat "$1")" >"$3"judgemessage.txt; exit $(cat "$2")"#);
    folder.script("solutions/p/a", "cat");
    assert_cases(
        &folder.report("-j 1", 2)["solutions"][0],
        &[("AC", "saw a"), ("WA", "saw b"), ("JE", "42 or 43")],
    );
}

#[test]
fn validators_of_both_protocols_make_a_bad_case() {
    for (protocol, valid, invalid) in [("testlib", 0, 3), ("icpc", 42, 43)] {
        let folder = Folder::problem(
            &format!("validator = {{ program = 'validate', protocol = '{protocol}' }}"),
            &[("1", "1"), ("2", "2")],
        );
        folder
            .script(
                "validate",
                &format!("read n; [ $n = 1 ] && exit {valid}; echo too large >&2; exit {invalid}"),
            )
            .script("solutions/p/a", "cat");
        folder
            .judge("")
            .exits(2)
            .says("cases/p/2.in: the validator validate refuses it: too large")
            .says("1/2");
    }
}

#[test]
fn a_reference_answers_and_is_graded_only_when_named() {
    let folder = Folder::problem("reference = 'solutions/p/brute'", &[]);
    folder
        .script("solutions/p/brute", "read n; echo $((12 / n))")
        .script("solutions/p/a", "echo 6")
        .write("cases/p/1.in", "2")
        .write("cases/p/2.in", "3");
    folder
        .judge("")
        .exits(1)
        .says("expected `4`, got `6`")
        .omits("brute");
    folder.judge("solutions/p/brute").exits(0);
    folder.judge_with_input("add p", "12").exits(0);
    assert_eq!(folder.read("cases/p/case-1.out"), "1\n");
    folder
        .write("cases/p/0.in", "0")
        .judge("")
        .exits(2)
        .says("JE on 0")
        .says("the reference solution failed");
}

const GUESSER: &str = r#"int low = 1, high = 100; char reply[9];
    for (;;) { int guess = (low + high) / 2; printf("%d\n", guess); fflush(stdout); assert(scanf("%8s", reply) == 1);
        if (*reply == '=') break; else if (*reply == '<') high = guess - 1; else low = guess + 1; }"#;

#[test]
fn the_first_fault_of_an_interaction_counts() {
    needs!("gcc");
    for (protocol, accept, reject) in [("testlib", 0, 1), ("icpc", 42, 43)] {
        let settings = format!(
            "time_limit = '300ms'\ninteractor = {{ program = 'host.c', protocol = '{protocol}' }}"
        );
        let folder = Folder::problem(&settings, &[]);
        let host = format!(
            r#"int secret, guess; fscanf(fopen(argv[1], "r"), "%d", &secret);
            for (;;) {{ if (scanf("%d", &guess) != 1 || guess < 1) {{ fputs("no good guess", stderr); exit({reject}); }}
                assert(guess != 666); if (guess == 777) {{ puts("-1"); fflush(stdout); usleep(20000); exit({reject}); }}
                if (guess == 888) for (int i = 0; i < 100000; i++) puts("still talking");
                puts(guess == secret ? "=" : secret < guess ? "<" : ">"); fflush(stdout); if (guess == secret) exit({accept}); }}"#
        );
        folder.c("host.c", "", &host).write("cases/p/1.in", "37").c(
            "solutions/p/right.c",
            "",
            GUESSER,
        );
        let scripts = [
            (
                "crashes_after_rejection",
                "echo 0; read reply || exit 9",
                "WA",
                "no good guess",
            ),
            (
                "crashes_when_told",
                "echo 777; read reply; exit 9",
                "WA",
                "",
            ),
            (
                "spins_after_rejection",
                "echo 0; sleep 30",
                "WA",
                "no good guess",
            ),
            ("leaves_early", "echo 888", "WA", ""),
            ("crashes_first", "exit 9", "RE", "exit status 9"),
            (
                "crashes_after_success",
                "echo 37; read reply; exit 9",
                "RE",
                "exit status 9",
            ),
            ("waits", "echo 50; read reply; read more", "TLE", "flush"),
            (
                "breaks_the_host",
                "echo 666; read reply",
                "JE",
                "the interactor failed",
            ),
        ];
        for (name, body, ..) in scripts {
            folder.script(&format!("solutions/p/{name}"), body);
        }
        let outcome = folder
            .judge("--json -")
            .exits(2)
            .says("| solution:   50\n  | interactor: <");
        assert_eq!(solution(&outcome.json(), "right.c")["verdict"], "AC");
        for (name, _, verdict, message) in scripts {
            assert_cases(solution(&outcome.json(), name), &[(verdict, message)]);
        }
    }
}

#[test]
fn a_slow_interactor_is_not_the_solutions_fault_and_its_notes_are_checked() {
    needs!("gcc", "Linux");
    let folder = Folder::problem(
        "time_limit = '50ms'\ninteractor = { program = 'host.c' }",
        &[("1", "5"), ("0", "6")],
    );
    let host = r#"int n; if (fgetc(fopen(argv[1], "r")) == '1') burn(1.3); puts("go"); fflush(stdout); scanf("%d", &n); fprintf(fopen(argv[2], "w"), "%d", n)"#;
    folder
        .c("host.c", "", host)
        .script("solutions/p/a", "read word; echo 5");
    assert_cases(
        &folder.report("", 1)["solutions"][0],
        &[("AC", ""), ("WA", "expected `6`, got `5`")],
    );
}

#[test]
fn an_interactor_that_reads_past_the_solutions_end_means_wa() {
    needs!("python3");
    let folder = Folder::problem("interactor = { program = 'ask.py' }", &[("", "")]);
    folder.write("ask.py", "input()\nprint('again', flush=True)\ninput()");
    folder
        .script("solutions/p/quits", "echo 1; read reply")
        .script("solutions/p/mute", "");
    let report = folder.report("", 1);
    for name in ["quits", "mute"] {
        assert_cases(
            solution(&report, name),
            &[("WA", "ended before the interaction was over")],
        );
    }
    folder
        .write("ask.py", "input()\nprint(1 / 0)")
        .judge("solutions/p/quits")
        .exits(2)
        .says("JE");
}

#[test]
fn a_shell_checker_that_does_not_parse_is_je() {
    let folder = Folder::problem("", &[("", "")]);
    folder
        .script("solutions/p/a", "")
        .script("check", "if then fi");
    folder
        .judge("--checker check")
        .exits(2)
        .says("JE")
        .omits("WA");
    folder.script("check", "echo 'output: syntax error' >&2; exit 2");
    folder.judge("--checker check").exits(1).says("WA");
}

/// Passes the input on, accepts any reply, and leaves that as its notes.
const NOTE_TAKER: &str = r#"cat "$1"; read reply; printf %s "$reply" >"$2""#;

#[test]
fn the_references_notes_are_the_answer() {
    let settings = "interactor = { program = 'ask' }\nreference = 'double'\ninput = 'int(1, 4)'";
    let folder = Folder::problem(settings, &[("3", "")]);
    folder
        .script("ask", NOTE_TAKER)
        .script("double", "read n; echo $((2 * n))");
    folder
        .write("cases/p/2.in", "2")
        .script("solutions/p/right", "read n; echo $((n + n))")
        .script("solutions/p/square", "read n; echo $((n * n))")
        .script("solutions/p/blank", "read n; echo");
    let report = folder.report("", 1);
    assert_cases(solution(&report, "right"), &[("AC", ""), ("AC", "")]);
    assert_cases(
        solution(&report, "square"),
        &[("WA", "expected `6`, got `9`"), ("AC", "")],
    );
    assert_cases(solution(&report, "blank"), &[("WA", "notes are empty"); 2]);

    folder.judge_with_input("add p", "4").exits(0);
    assert_eq!(folder.read("cases/p/case-1.out"), "8");
    folder.judge("prove p right").exits(0);
    folder
        .judge("prove p square --save")
        .exits(1)
        .says("expected `2`, got `1`");
    assert_eq!(folder.read("cases/p/counterexample-1.out"), "2");
    folder
        .judge("stress p square --runs 50 --seed 1")
        .exits(1)
        .says("WA");

    folder.script("check", r#"cmp "$2" "$3""#);
    folder.judge("solutions/p/right --checker check").exits(0);
    folder
        .script("ask", "exit 1")
        .judge("")
        .exits(2)
        .says("the reference solution failed with WA");
}

#[test]
fn notes_that_are_not_compared_earn_a_warning() {
    let folder = Folder::problem("interactor = { program = 'ask' }", &[("1\n", "")]);
    folder.script("solutions/p/a", "read n; echo $n");
    folder
        .script("ask", NOTE_TAKER)
        .judge("")
        .exits(0)
        .says("nothing checks this interactor's notes");
    folder
        .script("ask", r#": >"$2"; cat "$1"; read reply"#)
        .judge("")
        .exits(0)
        .omits("warning");

    folder
        .write("cases/p/1.out", "1\n")
        .judge("")
        .exits(1)
        .says("notes are empty");
    for decides_alone in [
        r#"cat "$1"; read reply"#,
        r#": >"$2"; cat "$1"; read reply; [ "$reply" = "$(cat "$3")" ]"#,
    ] {
        folder
            .script("ask", decides_alone)
            .judge("")
            .exits(0)
            .says("it alone decided");
    }
}

#[test]
fn partial_credit_is_neither_ac_nor_wa() {
    for role in ["checker", "interactor"] {
        let cases = [("0", ""), ("1", ""), ("2", ""), ("3", ""), ("50", "")];
        let folder = Folder::problem(&format!("{role} = {{ program = 'score' }}"), &cases);
        folder.script(
            "score",
            r#"n=$(cat "$1"); echo "partially correct ($n) so-so" >&2; exit $n"#,
        );
        folder
            .script("solutions/p/a", "")
            .script("solutions/p/sly", "echo 'partially correct (0) so-so'");
        for solution in folder.report("", 2)["solutions"].as_array().unwrap() {
            assert_cases(solution, &[("JE", " gave p"); 5]);
        }
    }
}

#[test]
fn an_interactors_fault_is_je_whatever_the_solution_did() {
    let folder = Folder::problem(
        "time_limit = '200ms'\ninteractor = { program = 'ask' }",
        &[("", "")],
    );
    folder.script(
        "ask",
        "read word; echo reply; read more; sleep 0.4; echo FAIL better >&2; exit 3",
    );
    for (name, body) in [
        ("leaves", "echo 1"),
        ("crashes", "exit 9"),
        ("crashes_when_answered", "echo 1; read reply; exit 9"),
        ("waits", "sleep 20"),
    ] {
        folder.script(&format!("solutions/p/{name}"), body);
    }
    for solution in folder.report("-j 4", 2)["solutions"].as_array().unwrap() {
        assert_cases(solution, &[("JE", "fault of the jury: FAIL better")]);
    }
    folder.script("ask", "read word; echo reply; exit 7");
    folder
        .judge("solutions/p/leaves")
        .exits(2)
        .says("gave partial credit");
    folder
        .script("ask", "sleep 60")
        .judge("solutions/p/crashes")
        .exits(1)
        .says("RE");
}

const CRASH_REPORTS: [&str; 9] = [
    "panic: oh",
    "panic: oh\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:4 +0x25",
    "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nEOFError: no more",
    "Exception in thread \"main\" java.lang.Error\n\tat Main.main(Main.java:3)",
    "Error: no\n    at main (/a.js:1:7)\n\nNode.js v20.1.0",
    "thread 'main' panicked at a.rs:2:5:\nno",
    "a.c:3:9: runtime error: division by zero",
    "a.sh: 2: Syntax error: no",
    "partially correct (1) no",
];

#[test]
fn a_quoted_crash_is_not_the_jurys_own() {
    let cases = CRASH_REPORTS.map(|text| (text, ""));
    for quote in [r#"echo "$text""#, r#"printf "got:\n%s' instead\n" "$text""#] {
        let folder = Folder::problem("checker = { program = 'check' }", &cases);
        folder.script(
            "check",
            &format!(r#"text=$(cat "$2"); {quote} >&2; exit 1"#),
        );
        folder.script("solutions/p/a", "cat");
        assert_cases(&folder.report("", 1)["solutions"][0], &[("WA", ""); 9]);

        folder.write(
            "judge.toml",
            "[problems.p]\ninteractor = { program = 'ask' }",
        );
        folder.script(
            "ask",
            &format!(r#"cat "$1"; echo .; text=$(cat); {quote} >&2; exit 1"#),
        );
        folder.script(
            "solutions/p/a",
            r#"while IFS= read -r line && [ "$line" != . ]; do echo "$line"; done"#,
        );
        assert_cases(&folder.report("", 1)["solutions"][0], &[("WA", ""); 9]);

        folder.write(
            "judge.toml",
            "[problems.p]\nvalidator = { program = 'validate' }",
        );
        folder.script("validate", &format!("text=$(cat); {quote} >&2; exit 1"));
        folder
            .judge("")
            .exits(2)
            .says("refuses it")
            .omits("validate failed");
    }
}

#[test]
fn a_checkers_own_crash_is_je_whatever_the_solution_printed() {
    let java = "public class Check { public static void main(String[] a) { throw new Error(); } }";
    for (tool, name, source) in [
        (
            "gcc",
            "check.c",
            "#include <stdlib.h>\nint main() { abort(); }",
        ),
        ("g++", "check.cpp", "int main() { throw 1; }"),
        ("rustc", "check.rs", "fn main() { panic!() }"),
        (
            "python3",
            "check.py",
            "import sys\nint(open(sys.argv[2]).read())",
        ),
        ("javac", "Check.java", java),
        (
            "go",
            "check.go",
            "package main\nfunc main() { panic(\"oh\") }",
        ),
        ("node", "check.js", "throw 'no'"),
    ] {
        if available(tool, has(tool)) {
            let folder = Folder::problem("", &CRASH_REPORTS.map(|text| (text, "")));
            folder.write(name, source).script("solutions/p/a", "cat");
            let report = folder.report(&format!("--checker {name}"), 2);
            assert_cases(&report["solutions"][0], &[("JE", "the checker failed"); 9]);
        }
    }
}

#[test]
fn words_in_an_exceptions_message_change_no_verdict() {
    needs!("python3");
    let folder = Folder::problem(
        "",
        &[("ValueError('out of memory')", ""), ("MemoryError", "")],
    );
    folder.write("solutions/p/a.py", "raise eval(input())");
    assert_cases(
        &folder.report("", 1)["solutions"][0],
        &[("RE", ""), ("MLE", "")],
    );

    let folder = Folder::problem("interactor = { program = 'ask.py' }", &[("", "")]);
    folder.write("ask.py", "import sys\nint(sys.stdin.read())");
    folder
        .script("solutions/p/a", "echo EOFError")
        .judge("")
        .exits(2)
        .says("JE");
}

#[test]
fn a_checker_that_asks_for_another_pass_has_not_accepted() {
    let folder = Folder::problem(
        "checker = { program = 'check', protocol = 'icpc' }",
        &[("1", "1")],
    );
    folder
        .script("check", "echo 2 > \"$3/nextpass.in\"; exit 42")
        .script("solutions/p/a", "cat");
    folder.judge("").exits(2).says("JE");
}
