//! Each limit, each way to crash, and the figures.

use std::io::Write;

use crate::support::*;

/// One program whose input chooses how it behaves, so that one build serves a whole table.
fn behaviours(settings: &str, declarations: &str, mains: &[&str]) -> Folder {
    let inputs: Vec<String> = (0..mains.len()).map(|index| index.to_string()).collect();
    let folder = Folder::problem(
        settings,
        &inputs
            .iter()
            .map(|input| (&**input, "ok"))
            .collect::<Vec<_>>(),
    );
    let arms: String = mains
        .iter()
        .enumerate()
        .map(|(index, main)| format!("if (choice == {index}) {{ {main}; }}\n"))
        .collect();
    folder.c(
        "solutions/p/a.c",
        declarations,
        &format!("int choice; scanf(\"%d\", &choice); {arms} puts(\"ok\")"),
    );
    folder
}

#[track_caller]
fn assert_behaviours(
    folder: impl FnOnce(&[&str]) -> Folder,
    table: &[(&str, &str, &str)],
) -> serde_json::Value {
    let folder = folder(&table.iter().map(|row| row.0).collect::<Vec<_>>());
    let report = folder.report("--all", i32::from(table.iter().any(|row| row.1 != "AC")));
    assert_cases(
        &report["solutions"][0],
        &table.iter().map(|row| (row.1, row.2)).collect::<Vec<_>>(),
    );
    report["solutions"][0]["cases"].clone()
}

const TIGHT: &str = "time_limit = '400ms'\nmemory_limit = '64MiB'\noutput_limit = '1MiB'";
const FLOOD: &str = "static char text[1 << 16]; memset(text, 'x', sizeof text); for (int i = 0; i < 30000; i++) write(1, text, sizeof text)";

/// What holds on every system and for every user.
const ORDINARY: [(&str, &str, &str); 11] = [
    ("", "AC", ""),
    ("burn(20)", "TLE", "over the limit of 400 ms"),
    (
        "sleep(30)",
        "TLE",
        "wall-clock limit of 1.8 s ended it; it used only",
    ),
    ("touch(100)", "MLE", "over the limit of 64 MiB"),
    (FLOOD, "OLE", "output limit of 1 MiB"),
    ("puts(\"ok\"); exit(3)", "RE", "exit status 3"),
    (
        "puts(\"ok\"); fflush(stdout); *(volatile int *)0 = 1",
        "RE",
        "segmentation fault",
    ),
    ("raise(SIGKILL)", "RE", "SIGKILL"),
    ("assert(choice < 0)", "RE", "choice < 0"),
    (
        "puts(\"wrong\"); fflush(stdout); usleep(50000); abort()",
        "RE",
        "aborted",
    ),
    ("if (fork() == 0) { sleep(30); exit(0); }", "AC", ""),
];

#[test]
fn ordinary_misbehaviour_gets_its_verdict() {
    needs!("gcc");
    assert_behaviours(|mains| behaviours(TIGHT, "", mains), &ORDINARY);
}

#[test]
fn verdicts_are_the_same_without_root() {
    needs!("gcc");
    assert_behaviours(
        |mains| behaviours(TIGHT, "", mains).without_root(),
        &ORDINARY,
    );
}

#[test]
fn verdicts_are_the_same_on_the_plain_posix_path() {
    needs!("gcc", "ps");
    let portable = |mains: &[&str]| behaviours(TIGHT, "", mains).with("JUDGE_PORTABLE", "1");
    assert_behaviours(portable, &ORDINARY);
    portable(&[""]).judge("").exits(0).says("not confined");
    portable(&[""])
        .judge("--sandbox require")
        .exits(2)
        .says("cannot be met");
}

#[test]
fn limits_cover_the_whole_process_tree_and_stop_it_promptly() {
    needs!("gcc", "Linux");
    let declarations = "void *spin(void *_) { burn(20); return 0; }
        int endless(int depth) { volatile char pad[512]; pad[0] = depth; return depth > 1e8 ? 0 : endless(depth + 1) + pad[0]; }";
    let table = [
        ("burn(20)", "TLE", "CPU time"),
        ("touch(1024)", "MLE", ""),
        (
            "pthread_t t; pthread_create(&t, 0, spin, 0); pthread_join(t, 0)",
            "TLE",
            "CPU time",
        ),
        (
            "if (fork() == 0) { setsid(); if (fork() == 0) burn(20); exit(0); } sleep(30)",
            "TLE",
            "CPU time",
        ),
        (
            "for (int i = 0; i < 3; i++) { if (fork() == 0) { burn(0.2); exit(0); } wait(0); }",
            "TLE",
            "CPU time",
        ),
        (
            "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 9; i++) { if (fork() == 0) { burn(0.2); exit(0); } wait(0); }",
            "TLE",
            "CPU time",
        ),
        (
            "for (int i = 0; i < 3; i++) if (fork() == 0) { touch(30); break; } sleep(30)",
            "MLE",
            "",
        ),
        (
            "touch(40); for (int i = 0; i < 3; i++) if (fork() == 0) { usleep(100000); _exit(0); } while (wait(0) > 0)",
            "AC",
            "",
        ),
        ("endless(0)", "MLE", "stack overflow"),
        (
            "FILE *f = fopen(\"big\", \"w\"); fseek(f, 100 << 20, SEEK_SET); fputc(1, f); fclose(f)",
            "OLE",
            "to files",
        ),
        (
            "for (int i = 0; i < 9; i++) { char name[2] = {'a' + i}; ftruncate(creat(name, 0600), 30 << 20); } sleep(30)",
            "OLE",
            "to files",
        ),
    ];
    let cases = assert_behaviours(|mains| behaviours(TIGHT, declarations, mains), &table);
    assert!(cases[0]["cpu_ms"].as_f64().unwrap() < 600.0, "{}", cases[0]);
    assert!(
        cases[1]["memory_kib"].as_u64().unwrap() < 400 << 10,
        "{}",
        cases[1]
    );
}

#[test]
fn roomy_limits_let_demanding_programs_pass() {
    needs!("gcc", "Linux");
    let declarations = "int deep(int depth) { volatile char pad[1000]; pad[0] = 0; return depth == 0 ? 0 : deep(depth - 1) + pad[0]; }";
    let noise = FLOOD.replace("write(1", "write(2").replace("30000", "1600");
    let table = [
        ("deep(200000)", "AC", ""),
        (&noise, "AC", ""),
        (
            "for (int i = 0; i < 300; i++) if (fork() == 0) break; sleep(30)",
            "RE",
            "more than 256 processes",
        ),
        (
            &format!("{noise}; fputs(\"\\nlast words\\033[2J\\n\", stderr); exit(1)"),
            "RE",
            "",
        ),
    ];
    let cases = assert_behaviours(
        |mains| {
            behaviours(
                "memory_limit = '512MiB'\ntime_limit = '10s'",
                declarations,
                mains,
            )
        },
        &table,
    );
    let stderr = cases[3]["detail"]["stderr"].as_str().unwrap();
    assert!(
        stderr.len() < 4000 && stderr.ends_with("last words\\x1b[2J\n"),
        "{stderr}"
    );
}

#[test]
fn figures_are_the_programs_own() {
    needs!("gcc", "Linux");
    let table = [
        ("", "AC", ""),
        ("", "AC", ""),
        ("touch(100)", "AC", ""),
        ("", "AC", ""),
        ("burn(0.3)", "AC", ""),
        ("", "AC", ""),
    ];
    let cases = assert_behaviours(|mains| behaviours("", "", mains), &table);
    let mib = |case: usize| cases[case]["memory_kib"].as_f64().unwrap() / 1024.0;
    assert!(
        [0, 1, 3, 4, 5].map(mib).iter().all(|&mib| mib < 3.5),
        "{cases:#}"
    );
    assert!((100.0..105.0).contains(&mib(2)), "{cases:#}");
    assert!(
        (299.0..330.0).contains(&cases[4]["cpu_ms"].as_f64().unwrap()),
        "{cases:#}"
    );
}

#[test]
fn the_kernels_limit_on_time_leaves_room_for_its_rough_count() {
    let folder = Folder::new();
    folder
        .script("a", "ulimit -t")
        .judge("exec a --time-limit 60s")
        .exits(0)
        .says("122\n");
}

#[test]
fn waiting_for_a_core_is_not_the_solutions_fault() {
    needs!("gcc", "Linux", "taskset");
    // On one core the last run ends after 2.9 s, far past the wall-clock limit of 1.6 s.
    let folder = behaviours("time_limit = '300ms'", "", &["burn(0.18)"; 16]);
    folder
        .shell("core=$(taskset -cp $$ | sed 's/.*[ ,-]//'); taskset -c $core judge -j 16")
        .exits(0)
        .says("16/16");
}

#[test]
fn a_panic_is_quoted() {
    let folder = Folder::problem("", &[("", "ok")]);
    folder.write("solutions/p/a.rs", "fn main() {\n println!(\"ok\");\n let none: Vec<u8> = vec![];\n none[std::env::args().count()];\n}");
    folder
        .judge("")
        .exits(1)
        .says("RE on 1")
        .says("a.rs:4")
        .says("index out of bounds");
}

#[test]
fn large_data_streams_and_unread_input_is_no_fault() {
    needs!("Linux");
    let folder = Folder::problem("time_limit = '20s'\noutput_limit = '1GiB'", &[]);
    folder
        .write("cases/p/1.in", "")
        .script("solutions/p/echo", "exec cat")
        .script("solutions/p/wrong_answer/deaf", "echo 0");
    let mut input = std::fs::File::create(folder.path("cases/p/1.in")).unwrap();
    let block = "123456789\n".repeat(100_000);
    (0..100).for_each(|_| input.write_all(block.as_bytes()).unwrap());
    std::fs::hard_link(folder.path("cases/p/1.in"), folder.path("cases/p/1.out")).unwrap();

    // In watch mode the judge stays alive, so its peak can be read afterwards.
    let judge = folder.start("--watch");
    assert!(judge.until("watching").contains("PASSED"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", judge.child.id())).unwrap();
    let peak: u64 = status
        .split("VmHWM:")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(peak < 32 << 10, "{peak} KiB");
}

#[test]
fn a_slow_solution_is_dropped_after_five_time_outs() {
    needs!("gcc");
    let folder = behaviours("time_limit = '30ms'", "", &["burn(20)"; 7]);
    let report = folder.report("", 1);
    assert_eq!(
        column(&report["solutions"][0], "verdict"),
        "TLE TLE TLE TLE TLE SKIP SKIP"
    );
    assert!(report["solutions"][0]["cases"][6]["cpu_ms"].is_null());
    assert_eq!(
        column(&folder.report("--all", 1)["solutions"][0], "verdict"),
        ["TLE"; 7].join(" ")
    );
    assert_eq!(
        column(&folder.report("--fail-fast", 1)["solutions"][0], "verdict"),
        format!("TLE{}", " SKIP".repeat(6))
    );
}

#[test]
fn quick_runs_that_follow_at_once_keep_their_own_folders_and_verdicts() {
    needs!("gcc");
    let folder = Folder::problem("time_limit = '100ms'", &[]);
    for number in 1..=120 {
        // The last ones share an input, and only some of them its answer.
        let input = number.min(110).to_string();
        folder.write(&format!("cases/p/{number}.in"), &input).write(
            &format!("cases/p/{number}.out"),
            if number == 115 { "0" } else { &input },
        );
    }
    let main = "int n; scanf(\"%d\", &n); if (access(\"mark\", F_OK) == 0) return 1; creat(\"mark\", 0600);
        if (n == 40) abort(); if (n == 80) burn(5); printf(\"%d\", n)";
    folder
        .c("solutions/p/a.c", "", main)
        .c("solutions/p/run_time_error/b.c", "", main);
    let verdict = |number| match number {
        40 => "RE",
        80 => "TLE",
        115 => "WA",
        _ => "AC",
    };
    let expected: Vec<&str> = (1..=120).map(verdict).collect();
    for jobs in [1, 3] {
        let report = folder.report(&format!("-j {jobs}"), 1);
        assert_eq!(
            column(solution(&report, "a.c"), "verdict"),
            expected.join(" ")
        );
        assert_eq!(solution(&report, "b.c")["ok"], true);
    }
}
