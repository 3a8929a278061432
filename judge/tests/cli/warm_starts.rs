//! Searches load a program once and fork it for each input. No verdict may show it.

use std::collections::{BTreeMap, HashSet};

use crate::support::*;

const DISAGREEMENT: &str = "after a warm start";

/// The answer is the input.
fn echo_problem(inputs: u32) -> Folder {
    let settings = format!(
        "input = 'int(1, {inputs})'\nreference = 'echo.c'\n\
        time_limit = '400ms'\nmemory_limit = '64MiB'\noutput_limit = '1MiB'"
    );
    let folder = Folder::problem(&settings, &[]);
    folder.c("echo.c", "", r#"int n; scanf("%d", &n); printf("%d\n", n)"#);
    folder
}

/// For each solution's file name, its verdict and how many inputs it got.
fn verdicts(folder: &Folder, line: &str) -> BTreeMap<String, (String, u64)> {
    let report = folder.judge(line).omits(DISAGREEMENT).json();
    let solutions = report["solutions"].as_array().unwrap().iter();
    solutions
        .map(|solution| {
            let name = solution["solution"]
                .as_str()
                .unwrap()
                .rsplit('/')
                .next()
                .unwrap();
            let verdict = solution["verdict"].as_str().unwrap();
            let inputs = solution["inputs_run"].as_u64().unwrap();
            (name.into(), (verdict.into(), inputs))
        })
        .collect()
}

/// Each solution's name starts with its verdict. Those that fail do so on 7, which no sample holds.
fn assert_warm_and_cold_agree(folder: &Folder, flags: &str) {
    let warm = verdicts(folder, &format!("prove p --json - {flags}"));
    for (name, (verdict, inputs)) in &warm {
        assert!(
            name.starts_with(&verdict.to_lowercase()),
            "{name}: {verdict}"
        );
        assert_eq!(*inputs, if verdict == "AC" { 12 } else { 7 }, "{name}");
    }
    let cold = verdicts(folder, &format!("prove p --json - --cold {flags}"));
    assert_eq!(warm, cold);
}

#[test]
fn c_programs_that_could_tell_get_the_same_verdicts() {
    needs!("gcc", "Linux");
    let folder = echo_problem(12);
    let read = r#"scanf("%d", &n)"#;
    let print = r#"printf("%d\n", n)"#;
    let deep = "int deep(int left) { volatile char pad[100]; pad[0] = 0; \
        return left ? deep(left - 1) + pad[0] : 0; }";
    let on_seven = |what: &str| format!("{read}; if (n == 7) {{ {what}; }} {print}");
    let programs = [
        (
            "ac_globals",
            "int runs;".into(),
            format!("{read}; n += runs++; {print}"),
        ),
        (
            "ac_constructor",
            format!("__attribute__((constructor)) void early(void) {{ {read}; }}"),
            print.into(),
        ),
        (
            "ac_atexit",
            format!("void late(void) {{ {print}; }}"),
            format!("{read}; atexit(late)"),
        ),
        (
            "ac_thread",
            format!("void *work(void *none) {{ {read}; {print}; return none; }}"),
            "pthread_t other; pthread_create(&other, 0, work, 0); pthread_join(other, 0)".into(),
        ),
        (
            "ac_deep",
            deep.into(),
            format!("{read}; n += deep(100000); {print}"),
        ),
        (
            "ac_closes",
            String::new(),
            format!("{read}; {print}; fclose(stdout); close(0)"),
        ),
        (
            "ac_leaves_file",
            String::new(),
            format!(r#"{read}; n += !access("left", F_OK); creat("left", 0600); {print}"#),
        ),
        (
            "wa_unflushed",
            String::new(),
            on_seven(&format!("{print}; _exit(0)")),
        ),
        ("re_signal", String::new(), on_seven("raise(SIGSEGV)")),
        ("re_abort", String::new(), on_seven("assert(n != 7)")),
        ("re_status", String::new(), on_seven("exit(3)")),
        ("tle_busy", String::new(), on_seven("burn(5)")),
        ("tle_asleep", String::new(), on_seven("sleep(20)")),
        ("mle", String::new(), on_seven("touch(100)")),
        (
            "ole",
            String::new(),
            on_seven(r#"for (int i = 0; i < 1e6; i++) puts("flood")"#),
        ),
    ];
    for (name, declarations, main) in programs {
        folder.c(
            &format!("solutions/p/{name}.c"),
            &format!("int n; {declarations}"),
            &main,
        );
    }
    assert_warm_and_cold_agree(&folder, "");
}

#[test]
fn cpp_and_rust_programs_that_could_tell_get_the_same_verdicts() {
    needs!("g++", "Linux");
    let folder = echo_problem(12);
    let cpp = "#include <iostream>\n\
        struct Echo {\n\
            int n;\n\
            Echo() { std::ios::sync_with_stdio(false); std::cin >> n; }\n\
            ~Echo() { std::cout << n << '\\n'; }\n\
        } echo;\n";
    let rust = |check: &str| {
        format!(
            "use std::sync::atomic::{{AtomicU32, Ordering::Relaxed}};\n\
            static RUNS: AtomicU32 = AtomicU32::new(0);\n\
            fn main() {{\n\
                let read = || std::io::read_to_string(std::io::stdin()).unwrap();\n\
                let n: u32 = std::thread::spawn(read).join().unwrap().trim().parse().unwrap();\n\
                {check}\n\
                print!(\"{{}}\", n + RUNS.fetch_add(1, Relaxed));\n\
            }}\n"
        )
    };
    folder
        .write(
            "solutions/p/ac_static.cpp",
            format!("{cpp}int main() {{}}\n"),
        )
        .write(
            "solutions/p/re_throws.cpp",
            format!("{cpp}int main() {{ if (echo.n == 7) throw 7; }}\n"),
        )
        .write("solutions/p/ac_thread.rs", rust(""))
        .write("solutions/p/re_panic.rs", rust("assert!(n != 7);"));
    assert_warm_and_cold_agree(&folder, "");
}

#[test]
fn the_checks_of_debug_work_after_a_warm_start() {
    needs!("gcc", "Linux");
    let folder = echo_problem(12);
    let echo = |index: &str| {
        format!(
            r#"int n; scanf("%d", &n); volatile int *a = malloc(8); a[{index}] = n; printf("%d\n", a[{index}])"#
        )
    };
    folder.c("solutions/p/ac.c", "", &echo("1")).c(
        "solutions/p/re_overrun.c",
        "",
        &echo("n == 7 ? 2 : 1"),
    );
    assert_warm_and_cold_agree(&folder, "--debug");
}

#[test]
fn python_programs_that_could_tell_get_the_same_verdicts() {
    needs!("python3", "gcc", "Linux");
    let folder = echo_problem(12);
    let programs = [
        (
            "ac_globals",
            "import math\nmath.runs = getattr(math, 'runs', -1) + 1\nprint(n + math.runs)",
        ),
        (
            "ac_main",
            "if __name__ == '__main__' and __file__ == sys.argv[0]: print(n)",
        ),
        ("ac_atexit", "import atexit\natexit.register(print, n)"),
        (
            "ac_thread",
            "import threading\nthreading.Timer(0.01, print, [n]).start()",
        ),
        ("ac_open_file", "out = open(1, 'w')\nout.write(str(n))"),
        (
            "wa_file_in_a_module",
            "print(n)\nsys.log = open(1, 'w', closefd=False)\nsys.log.write('extra' * (n == 7))",
        ),
        (
            "wa_finaliser_in_a_module",
            "class Late:\n  def __del__(self, write=os.write): write(1, b'extra')\n\
            print(n)\nif n == 7: sys.late = Late()",
        ),
        ("ac_exit", "print(n)\nsys.exit(0)"),
        (
            "ac_deep",
            "sys.setrecursionlimit(9000)\nf = lambda k: f(k - 1) if k else n\nprint(f(8000))",
        ),
        ("wa_unflushed", "print(n)\nif n == 7: os._exit(0)"),
        ("re_raises", "print(n + 0 // (n - 7))"),
        ("re_status", "print(n)\nsys.exit(n == 7)"),
        (
            "re_recursion",
            "f = lambda k: f(k - 1) if k else n\nprint(f(5000 * (n == 7)))",
        ),
        ("tle", "for _ in range(10**9 * (n == 7)): pass\nprint(n)"),
        (
            "mle",
            "block = b'x' * (100 << 20 if n == 7 else 1)\nprint(n)",
        ),
    ];
    for (name, body) in programs {
        let source = format!("import os, sys\nn = int(input())\n{body}\n");
        folder.write(&format!("solutions/p/{name}.py"), source);
    }
    assert_warm_and_cold_agree(&folder, "");
}

#[test]
fn a_search_loads_a_program_once_for_many_inputs_unless_it_is_cold() {
    needs!("gcc", "Linux");
    let folder = echo_problem(60);
    // The kernel gives new random bytes to each program that it loads.
    let main = format!(
        r#"fprintf(fopen("{}", "a"), "%lx\n", *(long *)getauxval(AT_RANDOM)); int n; scanf("%d", &n); printf("%d\n", n)"#,
        folder.outside("loads").display()
    );
    folder.c("solutions/p/a.c", "#include <sys/auxv.h>", &main);
    let loads = |flags: &str| {
        folder.write("../loads", "");
        folder
            .judge(&format!("prove p --sandbox off -j 1 {flags}"))
            .exits(0);
        folder
            .read("../loads")
            .lines()
            .collect::<HashSet<_>>()
            .len()
    };
    assert_eq!(loads("--cold"), 60);
    // Five to fork from, and the fifteen of the sample.
    assert_eq!(loads(""), 20);
}

#[test]
fn a_forked_program_is_confined_too() {
    needs!("gcc", "Landlock");
    let folder = echo_problem(12);
    folder
        .write("cases/p/1.in", "1\n")
        .write("cases/p/1.out", "1\n");
    let main = format!(
        r#"int n; scanf("%d", &n); printf("%d\n", fopen("{}", "r") ? -1 : n)"#,
        folder.path("cases/p/1.out").display()
    );
    folder.c("solutions/p/ac.c", "", &main);
    assert_warm_and_cold_agree(&folder, "--sandbox require");
}

#[test]
fn where_the_two_disagree_the_ordinary_start_decides() {
    needs!("python3", "gcc", "Linux");
    let is_warm = "import sys\nis_warm = sys._getframe().f_back is not None\nn = int(input())\n";
    let folder = echo_problem(12);
    folder
        .write(
            "fails_warm.py",
            format!("{is_warm}print(n + (is_warm and n > 6))\n"),
        )
        .write(
            "passes_warm.py",
            format!("{is_warm}print(n + (not is_warm))\n"),
        )
        .write(
            "crashes_warm.py",
            format!("{is_warm}print(n // (not is_warm))\n"),
        );
    folder
        .judge("prove p fails_warm.py")
        .exits(0)
        .says("gave WA after a warm start and AC after an ordinary one");
    folder
        .judge("prove p passes_warm.py")
        .exits(1)
        .says("gave AC after a warm start and WA after an ordinary one");
    for reference in ["fails_warm.py", "crashes_warm.py"] {
        folder
            .judge(&format!("prove p echo.c --reference {reference}"))
            .exits(0)
            .says(DISAGREEMENT);
    }
    folder
        .judge("prove p passes_warm.py --cold")
        .exits(1)
        .omits(DISAGREEMENT)
        .says("judge prove p passes_warm.py --cold");
}

#[test]
fn a_program_that_leaves_a_process_behind_goes_on_cold() {
    needs!("gcc", "Linux");
    let folder = echo_problem(12);
    let main = r#"int n; scanf("%d", &n); if (!fork()) { sleep(5); _exit(0); } printf("%d\n", n)"#;
    folder.c("solutions/p/a.c", "", main);
    folder.judge("prove p").exits(0).says(DISAGREEMENT);
    assert_eq!(folder.running_programs(), 0);
}

#[test]
fn runs_on_either_side_of_a_limit_are_no_disagreement() {
    needs!("python3", "gcc", "Linux");
    let folder = echo_problem(12);
    let source = "import sys\nis_warm = sys._getframe().f_back is not None\n\
        block = b'x' * ((30 if is_warm else 70) << 20)\nprint(input())\n";
    folder
        .write("solutions/p/a.py", source)
        .judge("prove p")
        .exits(1)
        .says("MLE")
        .omits(DISAGREEMENT);
}
