//! The benchmarks. Each sets up its files, warms the judge's cache and compares a few subjects.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::languages::LANGUAGES;
use crate::measure::{Subject, compare, is_installed, print_peak_memory, run};
use crate::workspace::{JUDGE, REPOSITORY, Workspace};
use crate::{lean_loop, peers, refrigerator};

const ADD: &str = include_str!("programs/add.c");
const NUMBERS: &str = include_str!("programs/numbers.c");

/// Writes `count` cases for `add.c` into a folder named after that count.
fn write_additions(workspace: &Workspace, count: usize) {
    for number in 0..count {
        let sum = number + 1;
        workspace.write(&format!("{count}/{number}.out"), format!("{sum}\n"));
        workspace.write(&format!("{count}/{number}.in"), format!("{number} 1\n"));
    }
}

/// The cost of each case.
pub fn tiny_cases(workspace: &Workspace) {
    workspace.compile("add", ADD);
    for (count, rounds) in [(1000, 9), (10_000, 3)] {
        write_additions(workspace, count);
        let folder = count.to_string();
        for jobs in [1, 2] {
            let judge = workspace.judge(&format!("add.c --cases {folder} -j {jobs}"));
            let mut subjects = vec![
                lean_loop::subject(workspace, "add", &folder, count, jobs),
                Subject::command("judge", judge),
            ];
            subjects.extend(peers::toster(workspace, "add", &folder, jobs));
            // `oj` is too slow to be run every time.
            if count == 1000 && jobs == 2 {
                subjects.extend(peers::oj(workspace, "add", &folder, jobs));
            }
            compare(&format!("{count} tiny cases, -j {jobs}"), rounds, subjects);
        }
    }
}

/// The cost of each input that the judge makes up itself.
pub fn prove(workspace: &Workspace) {
    let cases = refrigerator::all_cases();
    for (number, case) in cases.iter().enumerate() {
        workspace.write(&format!("boards/{number}.in"), &case.input);
        workspace.write(&format!("boards/{number}.out"), &case.answer);
    }
    let languages = [
        (
            "rustc --edition=2021 -Copt-level=3 -Ctarget-feature=+crt-static -o parity",
            "solutions/poj2965/parity.rs",
        ),
        (
            "g++ -O2 -static -o parity",
            "judge/benches/speed/programs/parity.cpp",
        ),
    ];
    for (compile, source) in languages {
        let mut compile = workspace.command_line(compile);
        run(compile.arg(format!("{REPOSITORY}/{source}")));
        let mut warm_up = workspace.judge(&format!("{source} --problem poj2965"));
        run(warm_up.current_dir(REPOSITORY));
        let mut judge = workspace.judge(&format!("prove poj2965 {source} -j 2"));
        judge.current_dir(REPOSITORY);

        let subjects = vec![
            lean_loop::subject(workspace, "parity", "boards", cases.len(), 2),
            Subject::command("judge", judge),
        ];
        compare(&format!("all 65,535 boards, -j 2, {source}"), 3, subjects);
    }
}

/// The cost of each byte of output.
pub fn large_output(workspace: &Workspace) {
    let binary = workspace.compile("numbers", NUMBERS);
    let output = Command::new(binary).output().expect("the binary runs");
    let answer = String::from_utf8(output.stdout).expect("it prints text");
    workspace.write("same/1.in", "\n");
    workspace.write("spaced/1.in", "\n");
    workspace.write("spaced/1.out", answer.replace('\n', " "));
    workspace.write("same/1.out", answer);

    let mut pipe = workspace.command_line("sh -c");
    pipe.arg("./numbers | cmp - same/1.out");
    let judge = |folder: &str| workspace.judge(&format!("numbers.c --cases {folder}"));
    let mut subjects = vec![
        Subject::command("a pipe into cmp", pipe),
        Subject::command("judge", judge("same")),
        Subject::command("judge, all spacing differs", judge("spaced")),
    ];
    subjects.extend(peers::toster(workspace, "numbers", "same", 1));
    subjects.extend(peers::oj(workspace, "numbers", "same", 1));
    compare("one output of 50 MB", 7, subjects);
    print_peak_memory(judge("spaced"));
}

/// The cost of starting the judge, with a cached build.
pub fn one_case(workspace: &Workspace) {
    workspace.write("one/1.in", "\n");
    workspace.write("one/1.out", "3\n");
    for language in LANGUAGES {
        if !is_installed(language.compiler()) {
            continue;
        }
        let extension = language.extension;
        workspace.write(&format!("Main.{extension}"), language.source);
        // The language before may have left its binary there.
        let _ = fs::remove_file(workspace.path("own"));
        run(&mut workspace.command_line(language.compile));
        let mut judge = workspace.judge(&format!("Main.{extension} --cases one"));
        run(&mut judge);

        let subjects = vec![
            Subject::command("the solution alone", workspace.command_line(language.run)),
            Subject::command("judge", judge),
        ];
        compare(&format!("one case, .{extension}"), 31, subjects);
    }
}

/// How time and memory grow with the number of cases.
pub fn many_cases(workspace: &Workspace) {
    workspace.compile("add", ADD);
    write_additions(workspace, 10_000);
    write_additions(workspace, 100_000);
    let judge = |count: usize| workspace.judge(&format!("add.c --cases {count} -j 2"));
    let subjects = vec![
        Subject::command("10,000 cases", judge(10_000)),
        Subject::command("100,000 cases", judge(100_000)),
    ];
    compare("growth with the number of cases, -j 2", 3, subjects);
    print_peak_memory(judge(100_000));
}

/// What a user of `cargo run` loses against a release build.
pub fn dev_profile(workspace: &Workspace) {
    let mut build = workspace.command_line("cargo build -p judge");
    run(build.current_dir(REPOSITORY));
    workspace.compile("add", ADD);
    write_additions(workspace, 1000);

    let arguments = "add.c --cases 1000 -j 2";
    let dev_judge = Path::new(JUDGE).with_file_name("../debug/judge");
    let dev = workspace.command(dev_judge, arguments);
    let subjects = vec![
        Subject::command("release", workspace.judge(arguments)),
        Subject::command("as `cargo run` builds it", dev),
    ];
    compare("1000 tiny cases, -j 2, by build", 9, subjects);
}
