//! Nothing outlives a run or the judge.

use rustix::process::Signal;

use crate::support::*;

const ESCAPE: &str = "if (fork() == 0) { alarm(60); setsid(); if (fork() == 0) { alarm(60); sleep(60); } _exit(0); } wait(0)";

fn temporary_files(folder: &Folder) -> usize {
    folder.outside("temp").read_dir().unwrap().count()
}

#[test]
fn children_and_files_are_gone_after_a_run() {
    needs!("gcc", "Linux", "ps");
    let folder = Folder::problem("time_limit = '100ms'", &[("", "ok"), ("", "ok")]).without_root();
    let litter = "assert(access(\"locked\", F_OK) != 0); mkdir(\"locked\", 0300); assert(creat(\"locked/file\", 0) > 0)";
    folder.c(
        "solutions/p/ends.c",
        "#include <sys/stat.h>",
        &format!("{ESCAPE}; {litter}; puts(\"ok\")"),
    );
    folder.c(
        "solutions/p/time_limit_exceeded/spins.c",
        "",
        &format!("{ESCAPE}; burn(20)"),
    );
    folder.judge("-j 1").exits(0);
    assert_eq!((folder.processes(), temporary_files(&folder)), (vec![], 0));
}

#[test]
fn a_signal_to_the_judge_leaves_nothing_and_keeps_what_was_judged() {
    needs!("gcc", "Linux", "ps");
    let folder = Folder::problem("time_limit = '60s'", &[("1", "ok"), ("2", "ok")]);
    folder.c(
        "solutions/p/a.c",
        "",
        &format!("if (getchar() == '2') {{ {ESCAPE}; sleep(60); }} puts(\"ok\")"),
    );
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let mut judge = folder.start("-j 1 --json report.json");
        wait_until("the solution has a child", || {
            folder.running_programs() >= 2
        });
        let code = judge.signal(signal);
        if signal == Signal::KILL {
            wait_until("the launcher has cleaned up", || {
                folder.processes().is_empty()
            });
            continue;
        }
        assert_eq!(
            (code, folder.processes(), temporary_files(&folder)),
            (Some(130), vec![], 0)
        );
        assert!(judge.until("INTERRUPTED").contains("1/2"));
        let report: serde_json::Value = serde_json::from_str(&folder.read("report.json")).unwrap();
        assert_eq!(
            (
                column(&report["solutions"][0], "verdict").as_str(),
                &report["ok"]
            ),
            ("AC SKIP", &false.into())
        );
    }
}

#[test]
fn an_unreadable_file_is_an_error_and_no_verdict() {
    let folder = Folder::problem("", &[("1", "1"), ("2", "2"), ("3", "3")]).without_root();
    folder
        .script("solutions/p/a", "cat")
        .script("solutions/p/b", "cat");
    folder
        .chmod("cases/p/1.in", 0)
        .chmod("cases/p/2.out", 0)
        .chmod("solutions/p/b", 0o111);
    let report = folder.report("", 2);
    let paths: Vec<&str> = report["errors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|error| error["path"].as_str().unwrap())
        .collect();
    assert_eq!(paths, ["cases/p/1.in", "cases/p/2.out", "solutions/p/b"]);
    assert_eq!(column(solution(&report, "a"), "verdict"), "SKIP SKIP AC");
}

#[test]
fn a_full_disk_is_an_error_and_no_verdict() {
    needs!("gcc", "Linux");
    let folder = Folder::problem("", &[("", "ok")]);
    folder.c("solutions/p/a.c", "", "puts(\"ok\")");
    folder
        .judge("--json /dev/full")
        .exits(2)
        .says("/dev/full: No space left");
    // The small disk exists only within a private mount namespace.
    let on_small_disk = |command: &str| {
        folder.shell(&format!("mkdir -p ../small; unshare -rm sh -ec 'mount -t tmpfs -o size=64k small ../small; {command}'"))
    };
    if available("user namespaces", on_small_disk("true").code == 0) {
        on_small_disk("JUDGE_CACHE=../small judge")
            .exits(2)
            .says("the disk is full")
            .omits("CE");
        folder.write("cases/p/1.in", "1\r\n".repeat(100_000));
        on_small_disk("TMPDIR=../small judge")
            .exits(2)
            .says("No space left")
            .omits("FAIL");
    }
}
