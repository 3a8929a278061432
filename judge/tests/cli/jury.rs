//! Checker programs, validators, references and interactors.

use crate::support::*;

#[test]
fn a_testlib_checker_decides_and_its_own_faults_are_je() {
    needs!("python3");
    let folder = Folder::problem("checker = { program = 'check.py', protocol = 'testlib' }", &[]);
    let checker = "import os, sys\ncase, output, answer = (open(path).read() for path in sys.argv[1:])\nassert (output, answer) == (case, '')
print('because', file=sys.stderr)\nif case == 'kill\\n': os.abort()\nsys.exit(int(case))";
    folder.write("check.py", checker).script("solutions/p/a", "cat");
    for (number, case) in ["0", "1", "2", "3", "7", "crash", "kill"].iter().enumerate() {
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
    folder.judge("").exits(1).says("expected `4`, got `6`").omits("brute");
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
            ("crashes_after_rejection", "echo 0; read reply || exit 9", "WA", "no good guess"),
            ("crashes_when_told", "echo 777; read reply; exit 9", "WA", ""),
            ("spins_after_rejection", "echo 0; sleep 30", "WA", "no good guess"),
            ("leaves_early", "echo 888", "WA", ""),
            ("crashes_first", "exit 9", "RE", "exit status 9"),
            ("crashes_after_success", "echo 37; read reply; exit 9", "RE", "exit status 9"),
            ("waits", "echo 50; read reply; read more", "TLE", "flush"),
            ("breaks_the_host", "echo 666; read reply", "JE", "the interactor failed"),
        ];
        for (name, body, ..) in scripts {
            folder.script(&format!("solutions/p/{name}"), body);
        }
        let outcome = folder.judge("--json -").exits(2).says("| solution:   50\n  | interactor: <");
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
    folder.c("host.c", "", host).script("solutions/p/a", "read word; echo 5");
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
    folder.script("solutions/p/quits", "echo 1; read reply").script("solutions/p/mute", "");
    let report = folder.report("", 1);
    for name in ["quits", "mute"] {
        assert_cases(solution(&report, name), &[("WA", "ended before the interaction was over")]);
    }
    folder.write("ask.py", "input()\nprint(1 / 0)").judge("solutions/p/quits").exits(2).says("JE");
}

#[test]
fn a_shell_checker_that_does_not_parse_is_je() {
    let folder = Folder::problem("", &[("", "")]);
    folder.script("solutions/p/a", "").script("check", "if then fi");
    folder.judge("--checker check").exits(2).says("JE").omits("WA");
    folder.script("check", "echo 'output: syntax error' >&2; exit 2");
    folder.judge("--checker check").exits(1).says("WA");
}
