//! A user's own flags and templates, the language of a new problem, and cases that are pasted.

use std::fs::File;
use std::time::SystemTime;

use crate::support::*;

/// Runs the judge on a pseudo-terminal, and types each further argument after the next prompt.
const TYPIST: &str = r#"
import os, pty, signal, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], ["judge"] + sys.argv[2].split())
signal.alarm(60)
pastes, shown, typed = sys.argv[3:], b"", 0
while True:
    try:
        more = os.read(terminal, 65536)
    except OSError:
        break
    if not more:
        break
    shown += more
    if typed < min(len(pastes), shown.count(b"Ctrl-D")):
        os.write(terminal, pastes[typed].encode())
        typed += 1
sys.stdout.buffer.write(shown)
sys.exit(os.WEXITSTATUS(os.waitpid(pid, 0)[1]))
"#;

fn paste(folder: &Folder, line: &str, pastes: &[&str]) -> Outcome {
    let mut python = folder.command("python3");
    python.args(["-c", TYPIST, JUDGE, line]).args(pastes);
    Outcome::of(python.spawn().unwrap())
}

/// What the source prints under these flags. The judge starts below the root.
#[track_caller]
fn output_with_flags(
    folder: &Folder,
    language: &str,
    flags: &str,
    name: &str,
    source: &str,
) -> String {
    let config = format!("[defaults]\nlibrary = ['lib']\n[languages.{language}]\nflags = {flags}");
    folder
        .write("judge.toml", config)
        .write("lib/notes.md", "")
        .write(&format!("src/{name}"), source);
    folder.judge(&format!("-C src exec {name}")).exits(0).stdout
}

#[test]
fn flags_win_over_those_of_cpp() {
    needs!("g++");
    let folder = Folder::new();
    folder.write("inc/x.h", "#include <cstdio>\n");
    let source = "#include <x.h>\nint main() { printf(\"%ld\", __cplusplus); }";
    let flags = "['-std=c++17', '-Iinc']";
    assert_eq!(
        output_with_flags(&folder, "cpp", flags, "a.cpp", source),
        "201703"
    );
}

#[test]
fn flags_reach_rustc_with_and_without_cargo() {
    let folder = Folder::new();
    // `async` is a name in the first edition only.
    let source = "fn main() { let async = cfg!(fast); print!(\"{}\", async); }";
    let flags = "['--edition', '2015', '--cfg=fast']";
    assert_eq!(
        output_with_flags(&folder, "rust", flags, "a.rs", source),
        "true"
    );
    folder.write("Cargo.toml", "[package]\nname = 'a'\nedition = '2024'");
    assert_eq!(
        output_with_flags(&folder, "rust", flags, "a.rs", source),
        "true"
    );
}

#[test]
fn flags_go_before_a_go_source() {
    needs!("go");
    let source =
        "package main\nimport \"os\"\nvar word string\nfunc main() { os.Stdout.WriteString(word) }";
    let flags = "['-ldflags', '-X main.word=set']";
    assert_eq!(
        output_with_flags(&Folder::new(), "go", flags, "a.go", source),
        "set"
    );
}

#[test]
fn flags_are_shared_between_javac_and_java() {
    needs!("javac");
    let folder = Folder::new();
    folder.write(
        "extra/Word.java",
        "public class Word { static String key = \"word\"; }",
    );
    let source = "class A { public static void main(String[] a) { System.out.print(System.getProperty(Word.key)); } }";
    let flags = "['-g', '-Dword=set', '-ea', '-cp', 'extra']";
    assert_eq!(
        output_with_flags(&folder, "java", flags, "A.java", source),
        "set"
    );
}

#[test]
fn flags_go_to_an_interpreter() {
    needs!("python3", "node", "awk");
    let folder = Folder::new();
    folder.write("lib/first.js", "globalThis.word = 'set';");
    let awk = "['-v', 'word=set']\nextensions = ['awk']\nrun = ['awk', '-f', '{source}']";
    for (language, flags, name, source) in [
        (
            "python",
            "['-O']",
            "a.py",
            "print('unset' if __debug__ else 'set')",
        ),
        (
            "javascript",
            "['--require', './lib/first.js']",
            "a.js",
            "console.log(word)",
        ),
        ("awk", awk, "a.awk", "BEGIN { print word }"),
    ] {
        assert_eq!(
            output_with_flags(&folder, language, flags, name, source),
            "set\n"
        );
    }
}

#[test]
fn a_template_is_copied_and_missed_only_where_it_is_needed() {
    let folder = Folder::new();
    folder.write(
        "judge.toml",
        "[problems.p]\n[languages.cpp]\ntemplate = 'my/start.cc'\n",
    );
    for command in ["new a", "listen --port 0"] {
        folder
            .judge(command)
            .exits(2)
            .says("my/start.cc: ")
            .says("`template` of [languages.cpp]");
    }
    assert!(!folder.path("cases/a").exists());
    folder.judge("list").exits(0);
    folder.write("my/start.cc", "\u{feff}// mine\r\nint main() {}");
    folder.judge("-C my new a").exits(0);
    assert_eq!(
        folder.read("solutions/a/main.cc"),
        "// mine\nint main() {}\n"
    );
}

#[test]
fn a_new_problem_is_in_the_language_that_the_user_writes() {
    let folder = Folder::new();
    folder.judge("init").exits(0);
    let config = folder.read("judge.toml");
    let next_is = |file: &str| {
        folder
            .judge("new next")
            .exits(0)
            .says(&format!("solutions/next/{file}"));
        folder.remove("solutions/next").remove("cases/next");
        folder.write("judge.toml", &config);
    };
    next_is("main.rs");
    let with_template = format!("{config}[languages.go]\ntemplate = 'start.txt'\n");
    folder
        .write("start.txt", "")
        .write("judge.toml", &with_template);
    next_is("main.go");

    folder
        .write("solutions/sum/a.py", "")
        .write("judge.toml", &with_template);
    next_is("main.py");
    folder
        .write("solutions/sum/b.py", "")
        .write("solutions/sum/a.c", "");
    let backdate = |name: &str| {
        let file = File::open(folder.path("solutions/sum").join(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    };
    backdate("a.py");
    backdate("b.py");
    next_is("main.c");
    folder
        .write("cases/other/1.in", "")
        .write("solutions/other/a.py", "");
    backdate("../other/a.py");
    next_is("main.py");
}

#[test]
fn a_case_can_be_pasted() {
    needs!("python3");
    let folder = Folder::problem("input = 'int(1, 9)'", &[]);
    paste(&folder, "add p", &["3\n\x04", "6\x04\x04"])
        .exits(0)
        .says("added cases/p/case-1.in");
    assert_eq!(
        folder.read("cases/p/case-1.in") + &folder.read("cases/p/case-1.out"),
        "3\n6"
    );

    paste(&folder, "add p", &["3\n\x03"]).exits(130);
    paste(&folder, "add p", &["3\n\x04", "6\n\x03"]).exits(130);
    paste(&folder, "add p", &["3\n\x04", "\n\x04"])
        .exits(2)
        .says("no answer was pasted");
    paste(&folder, "add p", &["10\n\x04"])
        .exits(2)
        .omits("Paste the answer");
    paste(&folder, "add p case-1", &[]).exits(2).omits("Paste");
    assert_eq!(folder.path("cases/p").read_dir().unwrap().count(), 2);

    folder
        .write("judge.toml", "[problems.p]\nreference = 'echo'")
        .script("echo", "cat");
    paste(&folder, "add p left", &["4\n\x04", "\x04"])
        .exits(0)
        .says("the reference's");
    assert_eq!(folder.read("cases/p/left.out"), "4\n");
}

#[test]
fn a_line_that_the_terminal_cuts_off_is_refused() {
    needs!("python3", "Linux");
    let line = "1 ".repeat(2100) + "\n\x04";
    paste(&Folder::problem("", &[]), "add p", &[&line])
        .exits(2)
        .says("line 1 is too long");
}

#[test]
fn a_pasted_answer_to_a_puzzle_is_checked_or_worked_out() {
    needs!("python3");
    let folder = Folder::puzzles(&[]);
    let board = "bwwb\nbbwb\nbwwb\nbwww\n\x04";
    paste(&folder, "add poj1753", &[board, "5\n\x04"])
        .exits(2)
        .says("the pasted answer: this answer disagrees");
    paste(&folder, "add poj1753", &[board, "\x04"]).exits(0);
    assert_eq!(folder.read("cases/poj1753/case-1.out"), "4\n");
}

#[test]
fn exec_ends_an_open_line_on_a_terminal_and_nowhere_else() {
    needs!("python3");
    let folder = Folder::new();
    folder.script("a", "printf 3").write("in", "");
    assert_eq!(folder.judge("exec a in").exits(0).stdout, "3");
    folder
        .shell(r#"python3 -c 'import pty; pty.spawn("judge exec a in".split())'"#)
        .says("3\r\nfinished");
}
