//! Runs the examples of the manual.
//!
//! A block whose first line is a comment with a path is a file. In a `console` block, each `$` line
//! is run, and must print the lines under it, in order, with any times and sizes.

use crate::support::*;

/// Drops times and sizes.
fn without_figures(line: &str) -> String {
    let mut kept = Vec::new();
    for word in line.split_whitespace() {
        if ["ms", "s", "KiB", "MiB"].contains(&word) {
            kept.pop();
        } else {
            kept.push(word);
        }
    }
    kept.join(" ")
}

/// Plays the part of the browser. `page` must quote the listener's answer.
fn receive_a_problem(folder: &Folder, page: &str) {
    let judge = folder.start("listen --port 0");
    let greeting = judge.until("listening");
    let post = serde_json::json!({
        "name": "A. Rises",
        "url": "https://codeforces.com/contest/9999/problem/A",
        "tests": [{ "input": "4\n1 2 2 5\n", "output": "2\n" }],
    });
    let address = greeting.split(' ').nth(2).unwrap();
    crate::listen::send(
        address,
        "Content-Type: application/json\r\n",
        &post.to_string(),
    );
    let answer = judge.until("added");
    assert!(page.contains(answer.trim()), "{answer}");
}

fn run_page(page: &str, folder: &Folder) {
    let text = std::fs::read_to_string(format!("{REPOSITORY}/{page}")).unwrap();
    let mut commands = 0;
    for (kind, block) in text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
    {
        let first = block.lines().next().unwrap_or_default();
        if let Some(path) = ["# ", "// "]
            .iter()
            .find_map(|mark| first.strip_prefix(mark))
            .filter(|path| !path.contains(' ') && kind != "yaml")
        {
            folder.write(path, block);
        }
        if block == "judge listen\n" {
            receive_a_problem(folder, &text);
        }
        for example in format!("\n{block}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| kind == "console")
        {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let outcome = folder.shell(&format!(
                "exec 2>&1; {}",
                command
                    .replace("cargo run -p judge", "judge")
                    .replace("judge -- ", "judge ")
            ));
            assert_eq!(
                outcome.code != 0,
                ["FAILED:", "error:", "WA:"]
                    .iter()
                    .any(|sign| shown.contains(sign)),
                "{page}: {command}\n{}",
                outcome.text
            );
            let mut printed = outcome.text.lines().map(without_figures);
            for line in shown
                .lines()
                .filter(|line| line.trim() != "…")
                .map(without_figures)
            {
                assert!(
                    printed.any(|other| other == line),
                    "{page}: `{command}` does not print {line:?}:\n{}",
                    outcome.text
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 0, "{page} has no example");
}

#[test]
fn the_examples_on_the_shipped_problems_work() {
    needs!("parallel");
    let folder = Folder::puzzles(&[""]);
    for page in [
        "README.md",
        "docs/puzzles.md",
        "docs/commands.md",
        "docs/ci.md",
    ] {
        run_page(page, folder.remove("cases").copy("cases"));
    }
}

#[test]
fn the_examples_that_start_from_nothing_work() {
    needs!("gcc", "g++", "python3");
    for page in [
        "docs/finding-bugs.md",
        "docs/configuration.md",
        "docs/shapes.md",
        "docs/recipes.md",
        "docs/checkers.md",
        "docs/bundle.md",
        "docs/scoring.md",
    ] {
        run_page(page, &Folder::new());
    }
}

#[test]
fn the_walk_through_a_contest_works() {
    needs!("g++");
    run_page("docs/contest.md", &Folder::new());
}
