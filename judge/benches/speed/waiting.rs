//! Where a user waits: for the compiler after an edit, for a Python reference, and for the judge's
//! watch over a long run.

use std::cell::Cell;
use std::fs;
use std::process::Command;

use crate::measure::{Subject, compare, run};
use crate::workspace::Workspace;

const SORTING: &str = "#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<int> a(2);
    for (int &value : a) cin >> value;
    sort(a.begin(), a.end());
    cout << accumulate(a.begin(), a.end(), 0) << endl;
}
";

/// The standard that the judge uses too.
const COMPILE: &str = "g++ -O2 -std=gnu++20 -o by_hand a.cpp";

fn write_sum_case(workspace: &Workspace) {
    workspace.write("test/1.in", "1 2\n");
    workspace.write("test/1.out", "3\n");
}

pub fn edits(workspace: &Workspace) {
    write_sum_case(workspace);
    let edits = Cell::new(0);
    let edit_and_judge = |cache: &str| {
        edits.set(edits.get() + 1);
        workspace.write("a.cpp", format!("{SORTING}// {}\n", edits.get()));
        run(workspace
            .judge("a.cpp --cases test")
            .env("JUDGE_CACHE", workspace.path(cache)));
    };
    for _ in 0..4 {
        edit_and_judge("cache");
    }
    let subjects = vec![
        Subject::command("g++ -O2", workspace.command_line(COMPILE)),
        Subject::new("judge, from the fifth edit", || edit_and_judge("cache")),
        Subject::new("judge, on an empty cache", || {
            edit_and_judge(&format!("empty-{}", edits.get()))
        }),
    ];
    compare("an edited solution, to its verdict", 5, subjects);
}

pub fn python_reference(workspace: &Workspace) {
    workspace.compile("add", include_str!("programs/add.c"));
    workspace.write("brute.py", "print(sum(map(int, input().split())))\n");
    let inputs_tried = |flags: &str| {
        let line = format!("stress add.c --reference brute.py --seed 1 --json - {flags}");
        let mut judge = workspace.judge(&line);
        let output = judge
            .args(["--input", "ints(2, 1, 1e6)"])
            .output()
            .expect("the judge runs");
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("it reports");
        report["solutions"][0]["inputs_run"]
            .as_f64()
            .expect("it counts its inputs")
    };
    inputs_tried("--runs 1");
    let (cold, warm) = (inputs_tried("--for 5s --cold"), inputs_tried("--for 5s"));
    println!("inputs that `stress` tries in 5 s with a Python reference");
    println!("  {:28} {cold:10}", "--cold");
    println!("  {:28} {warm:10}    {:7.2}x", "warm", warm / cold);
}

pub fn watching(workspace: &Workspace) {
    write_sum_case(workspace);
    println!("CPU time of the whole command, beyond that of what it watches");
    for (name, children) in [("one process, for 2 s", 0), ("four, of 200 MiB", 3)] {
        let source = format!(
            "#define CHILDREN {children}\n{}",
            include_str!("programs/busy.c")
        );
        workspace.compile("busy", &source);
        let alone = cpu_seconds(&mut workspace.command_line("./busy"));
        let judged = cpu_seconds(
            &mut workspace.judge("busy.c --cases test --time-limit 9s --memory-limit 1GiB"),
        );
        println!("  {name:28} {:10.1} %", 100.0 * (judged / alone - 1.0));
    }
    watching_a_compile(workspace);
}

/// A macro above the include keeps the precompiled header out of it.
fn watching_a_compile(workspace: &Workspace) {
    const ROUNDS: usize = 15;
    let mut ratios: Vec<f64> = Vec::new();
    for round in 0..=ROUNDS {
        workspace.write("a.cpp", format!("#define ROUND {round}\n{SORTING}"));
        let by_hand = cpu_seconds(workspace.command_line(COMPILE).arg("-static"));
        let by_judge = cpu_seconds(&mut workspace.judge("a.cpp --cases test"));
        // The first round also finds out what the compiler can do.
        if round > 0 {
            ratios.push(by_judge / by_hand);
        }
    }
    ratios.sort_by(f64::total_cmp);
    let extra = 100.0 * (ratios[ROUNDS / 2] - 1.0);
    println!("  {:28} {extra:10.1} %", "a compile, traced too");
}

/// Of the command and all that it starts.
fn cpu_seconds(command: &mut Command) -> f64 {
    let of_children = || -> f64 {
        let stat = fs::read_to_string("/proc/self/stat").expect("this is Linux");
        let (_, fields) = stat.rsplit_once(')').expect("the name ends");
        let ticks = fields.split_whitespace().skip(13).take(2);
        ticks.flat_map(str::parse::<f64>).sum::<f64>() / 100.0
    };
    let before = of_children();
    run(command);
    of_children() - before
}
