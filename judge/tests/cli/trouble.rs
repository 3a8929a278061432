//! Trouble of the judge's or the machine's is never a solution's verdict.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// A shell command that says it has begun, and waits for up to a minute until the test lets it go on.
fn pause(folder: &Folder) -> String {
    let top = folder.outside("");
    format!(
        "cd {}; touch begun; for i in $(seq 3000); do [ -e go ] && break; sleep 0.02; done",
        top.display()
    )
}

/// Starts the judge, does `meanwhile` during the pause, and waits for the end.
fn interfere(folder: &Folder, line: &str, meanwhile: impl FnOnce(Pid)) -> Outcome {
    let judge = folder.judge_command(line).spawn().unwrap();
    wait_until("the pause has begun", || folder.outside("begun").exists());
    meanwhile(Pid::from_child(&judge));
    std::fs::write(folder.outside("go"), "").unwrap();
    Outcome::of(judge)
}

const TWO_CASES: [(&str, &str); 2] = [("1", "1"), ("2", "2")];

#[test]
fn a_build_that_is_deleted_during_the_run_is_an_error() {
    needs!("javac", "java");
    let folder = Folder::problem("time_limit = '10s'\nvalidator.program = 'slow'", &TWO_CASES);
    folder.script("slow", &pause(&folder));
    folder.write(
        "solutions/p/Main.java",
        "public class Main { public static void main(String[] words) {} }",
    );
    let delete = |_| std::fs::remove_dir_all(folder.outside("cache")).unwrap();
    interfere(&folder, "-j 1", delete)
        .exits(2)
        .says("deleted from the cache")
        .omits("RE ");
}

#[test]
fn a_cache_that_is_deleted_during_the_build_is_an_error() {
    needs!("gcc");
    let folder = Folder::problem(
        "[languages.c]\ncompile = ['./slow', '-o', '{binary}', '{source}']",
        &TWO_CASES,
    );
    folder
        .script("slow", &format!("{}; gcc \"$@\"", pause(&folder)))
        .c("solutions/p/a.c", "", "");
    let delete = |_| std::fs::remove_dir_all(folder.outside("cache")).unwrap();
    interfere(&folder, "", delete)
        .exits(2)
        .says("the cache was deleted")
        .omits("CE");
}

#[test]
fn a_script_that_is_edited_between_cases_does_not_pass() {
    let folder = Folder::problem("time_limit = '60s'\nvalidator.program = 'slow'", &TWO_CASES);
    folder.script(
        "slow",
        &format!("[ $(cat) = 1 ] || {{ {}; }}", pause(&folder)),
    );
    folder.script("solutions/p/a", "echo 1");
    let edit = |_| {
        folder.script("solutions/p/a", "echo 2");
    };
    interfere(&folder, "-j 1", edit)
        .exits(2)
        .says("solutions/p/a: this changed while it was being judged");
}

#[test]
fn a_dead_launcher_costs_one_case() {
    needs!("ps", "Linux");
    let folder = Folder::problem("time_limit = '60s'", &TWO_CASES);
    folder.script("solutions/p/a", &format!("{}; cat", pause(&folder)));
    let kill_launchers = |judge: Pid| {
        let children = Command::new("ps")
            .args(["-o", "pid=", "--ppid", &judge.to_string()])
            .output()
            .unwrap();
        for pid in String::from_utf8(children.stdout)
            .unwrap()
            .split_whitespace()
        {
            kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
        }
    };
    let outcome = interfere(&folder, "-j 1 --sandbox off --json -", kill_launchers);
    let report = outcome.exits(2).says("launcher process was killed").json();
    assert_eq!(column(&report["solutions"][0], "verdict"), "SKIP AC");
}

#[test]
fn a_judge_that_is_suspended_does_not_time_an_interaction_out() {
    needs!("Linux");
    let folder = Folder::problem(
        "time_limit = '200ms'\ninteractor.program = 'ask'",
        &[("", "")],
    );
    folder.script(
        "ask",
        &format!("read hello; {}; echo question; read reply", pause(&folder)),
    );
    folder.script("solutions/p/a", "echo hello; read question; echo reply");
    let suspend = |judge: Pid| {
        kill_process(judge, Signal::STOP).unwrap();
        std::fs::write(folder.outside("go"), "").unwrap();
        // Longer than the wall-clock limit.
        std::thread::sleep(std::time::Duration::from_secs(2));
        kill_process(judge, Signal::CONT).unwrap();
    };
    interfere(&folder, "", suspend).exits(0);
}

#[test]
fn a_slow_tool_can_be_interrupted_and_nothing_is_left() {
    needs!("ps");
    for signal in [Signal::INT, Signal::QUIT] {
        let folder = Folder::problem(
            "[languages.python]\nrun = ['./python3', '{source}']",
            &TWO_CASES,
        );
        folder
            .script("python3", &pause(&folder))
            .write("solutions/p/a.py", "");
        let mut judge = folder.start("");
        wait_until("the tool is being asked", || {
            folder.outside("begun").exists()
        });
        assert_eq!(judge.signal(signal), Some(130));
        assert_eq!(
            (
                folder.processes(),
                folder.outside("temp").read_dir().unwrap().count()
            ),
            (vec![], 0)
        );
    }
}

#[test]
fn a_compiler_that_cannot_work_is_no_compile_error() {
    let folder = Folder::problem(
        "[languages.c]\ncompile = ['./compile', '{binary}']",
        &TWO_CASES,
    );
    folder.write("solutions/p/a.c", "");
    for body in ["exec no-such-compiler", "kill -9 $$"] {
        folder
            .script("compile", body)
            .judge("")
            .exits(2)
            .says("which does not work")
            .omits("CE");
    }
    let misses_library =
        "echo '/usr/bin/ld: cannot find /lib/libclang_rt.asan-x86_64.a' >&2; exit 1";
    folder
        .script("compile", misses_library)
        .judge("")
        .exits(2)
        .says("lacks the sanitizer libraries")
        .omits("CE");
    folder
        .remove("solutions/p/a.c")
        .write("solutions/p/a.rs", "use other;\nfn main() {}");
    folder.write(
        "solutions/Cargo.toml",
        "[package]\nname = 'own'\n[dependencies]\nother.path = 'gone'",
    );
    folder
        .judge("")
        .exits(2)
        .says("solutions/Cargo.toml: Cargo cannot use this package")
        .says("gone");
}

#[test]
fn a_stack_that_the_system_caps_is_named() {
    needs!("gcc", "Linux");
    let folder = Folder::problem("", &[("", "")]);
    let deep =
        "int deep(int n) { volatile char room[1000] = {0}; return n ? deep(n - 1) + room[0] : 0; }";
    folder
        .c("solutions/p/a.c", deep, "deep(50000)")
        .judge("")
        .exits(0);
    folder
        .shell("ulimit -s 8192; judge")
        .exits(2)
        .says("caps the stack at 8 MiB")
        .omits("FAIL");
}

#[test]
fn a_nearly_full_disk_is_no_compile_error() {
    needs!("gcc", "Linux");
    let folder = Folder::problem("", &[("", "")]);
    folder.c(
        "solutions/p/a.c",
        "char table[20 << 20] = {1};",
        "return table[argc]",
    );
    // The small disk exists only within a private mount namespace.
    let on_small_disk = |command: &str| {
        folder.shell(&format!("mkdir -p ../small; unshare -rm sh -ec 'mount -t tmpfs -o size=8m small ../small; {command}'"))
    };
    if available("user namespaces", on_small_disk("true").code == 0) {
        for variable in ["JUDGE_CACHE", "TMPDIR"] {
            on_small_disk(&format!("{variable}=../small judge"))
                .exits(2)
                .says("the disk is full")
                .omits("CE");
        }
    }
}

#[test]
fn help_that_cannot_be_written_is_an_error() {
    needs!("Linux");
    Folder::new()
        .shell("judge --help > /dev/full")
        .exits(2)
        .says("No space left");
}
