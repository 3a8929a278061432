//! JSON, JUnit, GitHub and baselines.

use std::process::Stdio;

use serde_json::json;

use crate::support::*;

pub const HOSTILE: &str =
    "</script><script>document.title='owned'</script>]]>&|\n::error::forged\n##[error]forged";

/// A pass, an expected failure, an unexpected one with hostile text everywhere, and a bad case.
pub fn mixed() -> Folder {
    let folder = Folder::problem("", &[("1", "1"), ("2", "2")]);
    let hostile =
        format!("printf '\\000\\033[31m\\377' ; cat <<'END' | tee /dev/stderr\n{HOSTILE}\nEND");
    folder
        .script("solutions/p/right", "cat")
        .script("solutions/p/wrong_answer/known", "echo 0")
        .script("solutions/p/<b>|\x1b\n::error::name", &hostile);
    folder.write("cases/p/<img src=x onerror=document.title=1>.in", "");
    folder
}

#[test]
fn json_has_the_promised_fields() {
    let report = mixed().report("", 2);
    assert_eq!(
        (&report["schema"], &report["errors"][0]["path"]),
        (
            &json!(1),
            &json!("cases/p/<img src=x onerror=document.title=1>.in")
        )
    );
    let right = solution(&report, "right");
    let fields = [
        "problem", "solution", "verdict", "expected", "ok", "message",
    ]
    .map(|field| right[field].clone());
    assert_eq!(
        json!(fields),
        json!(["p", "solutions/p/right", "AC", "AC", true, ""])
    );
    let case = &right["cases"][0];
    assert!(
        case["cpu_ms"].is_f64()
            && case["wall_ms"].is_f64()
            && case["memory_kib"].is_u64()
            && case["message"] == ""
    );
}

#[test]
fn junit_counts_errors_and_unexpected_and_expected_failures() {
    let outcome = mixed().judge("--junit -").exits(2).omits("\x1b");
    let document = roxmltree::Document::parse(&outcome.stdout).unwrap();
    let all = |tag: &'static str| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(tag))
    };
    assert_eq!(
        ["testsuite", "testcase", "failure", "error", "skipped"].map(|tag| all(tag).count()),
        [4, 10, 2, 1, 4]
    );
    assert_eq!(
        ["tests", "failures", "errors"]
            .map(|name| document.root_element().attribute(name).unwrap()),
        ["10", "2", "1"]
    );
    let names: std::collections::HashSet<_> = all("testcase")
        .map(|case| (case.attribute("classname"), case.attribute("name")))
        .collect();
    assert_eq!(names.len(), 10);
    assert!(
        all("failure")
            .all(|failure| failure.text().unwrap().contains("]]>")
                && failure.has_attribute("message"))
    );
}

#[test]
fn reports_are_written_when_the_run_cannot_start() {
    let folder = Folder::problem("nonsense", &[]);
    for command in ["run", "prove p", "stress p"] {
        folder
            .judge(&format!(
                "{command} --json out/r.json --junit out/r.xml --html out/r.html"
            ))
            .exits(2);
        assert!(
            ["json", "xml", "html"]
                .iter()
                .all(|kind| folder.read(&format!("out/r.{kind}")).contains("judge.toml"))
        );
        assert_eq!(folder.path("out").read_dir().unwrap().count(), 3);
        folder.remove("out");
    }
}

#[test]
fn github_gets_annotations_and_a_summary_and_no_forged_command() {
    let folder = mixed()
        .with("GITHUB_ACTIONS", "true")
        .with("GITHUB_STEP_SUMMARY", "summary.md");
    let outcome = folder.write("summary.md", "earlier\n").judge("").exits(2);
    let token = outcome
        .stdout
        .lines()
        .next()
        .unwrap()
        .strip_prefix("::stop-commands::")
        .unwrap();
    let (_, live) = outcome
        .stdout
        .split_once(&format!("\n::{token}::\n"))
        .unwrap();
    let live: Vec<&str> = live.lines().collect();
    assert_eq!(live.len(), 3, "{live:?}");
    assert!(live[0].starts_with("::error file=cases/p/<img") && live[2].starts_with("ERROR"));
    assert!(live[1].starts_with(
        "::error file=solutions/p/<b>|\\x1b%0A%3A%3Aerror%3A%3Aname,line=1,title=WA on 1::"
    ));

    let summary = folder.read("summary.md");
    assert!(summary.starts_with("earlier\n") && !summary.contains('<'));
    let rows: Vec<usize> = summary
        .lines()
        .filter(|line| line.starts_with('|'))
        .map(|line| line.matches('|').count())
        .collect();
    assert_eq!(rows, [9; 5]);
}

#[test]
fn the_workflows_pass_actionlint() {
    needs!("actionlint");
    let folder = Folder::new();
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/ci.md")).unwrap();
    let recipes = page
        .split("```yaml\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    folder.copy(".github").write(
        "recipe.yml",
        recipes
            .filter(|recipe| recipe.contains("runs-on"))
            .collect::<String>(),
    );
    folder
        .shell("actionlint .github/workflows/ci.yml recipe.yml")
        .exits(0);
}

#[test]
fn a_baseline_lists_changes_and_fails_on_what_is_gone() {
    let folder = Folder::problem("", &[("1", "1"), ("2", "2"), ("3", "3")]);
    folder
        .script("solutions/p/a", "tr 1 0")
        .script("solutions/p/b", "cat")
        .judge("--json old.json")
        .exits(1);
    folder
        .script("solutions/p/a", "tr 2 0")
        .script("solutions/p/c", "cat");
    let changes = json!({ "newly_failing": ["solutions/p/a on 2: WA"], "fixed": ["solutions/p/a on 1"], "added": ["solutions/p/c"], "gone": [], "slower": [], "worse": [] });
    assert_eq!(folder.report("--baseline old.json", 1)["baseline"], changes);

    folder
        .script("solutions/p/a", "cat")
        .judge("--baseline old.json")
        .exits(0);
    folder
        .judge("solutions/p/a --case 1 --baseline old.json")
        .exits(0);
    folder
        .remove("solutions/p/b")
        .remove("cases/p/3.in")
        .judge("--baseline old.json")
        .exits(1)
        .says("gone: solutions/p/b")
        .says("gone: case 3 of p");
    folder
        .judge("--baseline judge.toml")
        .exits(2)
        .says("not a report");
}

#[test]
fn a_slowdown_fails_the_run_only_if_it_repeats() {
    needs!("gcc");
    let folder = Folder::problem("", &[("", "")]);
    folder
        .c("solutions/p/a.c", "", "")
        .judge("--json old.json")
        .exits(0);
    folder
        .c("solutions/p/a.c", "", "burn(0.2)")
        .judge("--baseline old.json")
        .exits(1)
        .says("slower: solutions/p/a.c takes");
    let once = format!(
        "if (open(\"{}\", O_CREAT | O_EXCL, 0600) > 0) burn(0.2)",
        folder.outside("ran").display()
    );
    folder
        .c("solutions/p/a.c", "", &once)
        .judge("--baseline old.json --sandbox off")
        .exits(0);
}

#[test]
fn colour_verbosity_and_a_closed_pipe() {
    let folder = Folder::problem("", &[("1", "1")]);
    folder
        .script("solutions/p/a", "cat")
        .judge("--color always")
        .exits(0)
        .says("\x1b[32m");
    assert_eq!(folder.judge("-q").exits(0).text.lines().count(), 1);
    folder.judge("-v").exits(0).says("AC   1 ");
    for line in ["", "list", "--json -", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Outcome::of(
            folder
                .judge_command(line)
                .stdout(Stdio::from(writer))
                .spawn()
                .unwrap(),
        )
        .exits(0)
        .omits("panic");
    }
}

#[test]
fn a_report_never_replaces_a_source_a_case_or_the_settings() {
    let folder = Folder::problem("", &[("1", "1")]);
    folder
        .script("solutions/p/a", "cat")
        .write("mine.cpp", "int main() {}");
    for file in [
        "mine.cpp",
        "solutions/p/a",
        "cases/p/1.in",
        "cases/p/1.out",
        "judge.toml",
    ] {
        let before = folder.read(file);
        for command in ["--json", "stress p --html", "merge part.json --junit"] {
            folder
                .judge(&format!("{command} {file}"))
                .exits(2)
                .says("would replace this file");
        }
        assert_eq!(folder.read(file), before);
    }
    folder
        .write("old.out", "stale")
        .judge("--json old.out")
        .exits(0);
    assert!(folder.read("old.out").contains("schema"));
    for flag in ["--junit", "--html", "--json"] {
        folder
            .chmod("old.out", 0o755)
            .judge(&format!("{flag} old.out"))
            .exits(0);
    }
}

#[test]
fn a_report_replaces_neither_the_data_of_a_script_nor_an_answer_in_its_own_format() {
    let folder = Folder::new();
    let files = [("table.json", "[1]"), ("t/1.a", "<?xml version=\"1.0\"?>")];
    folder.script("a", "cat").write("t/1", files[1].1);
    for (name, text) in files {
        folder.write(name, text);
    }
    for (name, text) in files {
        folder
            .judge(&format!("./a --cases t --junit {name}"))
            .exits(2)
            .says("would replace this file");
        assert_eq!(folder.read(name), text);
    }
    folder.write("report.json", "{\n  \"schema\": 1\n}");
    for _ in 0..2 {
        folder.judge("./a --cases t --json report.json").exits(0);
    }
}

#[test]
fn a_report_never_replaces_any_file_that_the_run_uses() {
    needs!("gcc");
    let folder = Folder::new();
    let files = [
        ("t/in/x.txt", "1"),
        ("t/out/x.txt", ""),
        ("t/01", "1"),
        ("t/01.a", "\n"),
        ("lib/table", "0"),
    ];
    for (name, text) in files {
        folder.write(name, text);
    }
    folder.c("a.c", "", "return\n#include \"lib/table\"\n");
    for (name, text) in files {
        folder
            .judge(&format!("a.c --cases t --json {name}"))
            .exits(2)
            .says("would replace this file");
        assert_eq!(folder.read(name), text);
    }
    // A run that cannot start does not know its files.
    folder.judge("missing.c --cases t --json t/01").exits(2);
    assert_eq!(folder.read("t/01"), "1");
    folder
        .judge("a.c --cases t --shard 1/1 --json part.json")
        .exits(0);
    folder
        .judge("merge part.json --json part.json")
        .exits(2)
        .says("would replace this file");
}
