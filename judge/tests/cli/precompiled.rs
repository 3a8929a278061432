//! Precompiled headers.

use std::io::read_to_string;
use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

fn headers(folder: &Folder) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder.outside("cache"))
        .into_iter()
        .flatten();
    let paths = files.map(|file| file.into_path());
    paths
        .filter(|path| path.ends_with("includes.h.gch"))
        .collect()
}

/// `<array>` is quick to precompile. `body` follows its include.
fn write_program(folder: &Folder, above: &str, body: &str) {
    let source = format!("{above}#include <array>\n#include <cassert>\n#include <cstdio>\n{body}");
    folder.write("solutions/p/a.cpp", source);
}

fn edit_until_precompiled(folder: &Folder, flags: &str) {
    let before = headers(folder).len();
    for edit in 1..=3 {
        assert_eq!(headers(folder).len(), before);
        write_program(
            folder,
            "",
            &format!("int main() {{ puts(\"1\"); }} // {edit}"),
        );
        folder.judge(flags).exits(0);
    }
    assert!(headers(folder).len() > before);
    assert_eq!(folder.processes(), [""; 0]);
}

#[test]
fn a_header_is_made_for_the_third_edit_and_changes_no_meaning() {
    needs!("g++", "clang++", "Linux");
    for compiler in ["g++", "clang++"] {
        let command = format!("['./{compiler}', '-o', '{{binary}}', '{{source}}']");
        let settings = format!("library = ['lib']\n[languages.cpp]\ncompile = {command}");
        let folder = Folder::problem(&settings, &[("", "1")]);
        let tells = r#"case "$*" in *includes.h*) echo "given the header" >&2; esac"#;
        folder
            .script(compiler, &format!("{tells}\nexec {compiler} \"$@\""))
            .write("lib/readme.txt", "");
        edit_until_precompiled(&folder, "");

        let uses_header = |folder: &Folder| {
            folder
                .judge("-v")
                .exits(0)
                .text
                .contains("given the header")
        };
        write_program(&folder, "", "int main() { printf(\"%d\", __LINE__ - 3); }");
        assert!(uses_header(&folder), "{compiler}");

        let asserts = "int main() { assert(false); puts(\"1\"); }";
        write_program(&folder, "#define NDEBUG\n", asserts);
        assert!(!uses_header(&folder), "{compiler}");
        write_program(&folder, "", asserts);
        folder.judge("").exits(1).says("RE");
        write_program(&folder, "", "int main() { std::map<int, int> forgotten; }");
        folder.judge("").exits(1).says("CE").omits("includes.h");

        write_program(&folder, "", "int main() { puts(\"1\"); }");
        folder.judge("").exits(0);
        folder.write("lib/array", "#error in the place of the standard one");
        folder.judge("").exits(1).says("in the place of");
    }
}

#[test]
fn the_output_ends_before_a_header_is_made_and_ctrl_c_keeps_the_verdict() {
    needs!("g++", "Linux", "ps");
    let settings = "[languages.cpp]\ncompile = ['./g++', '-o', '{binary}', '{source}']";
    let folder = Folder::problem(settings, &[("", "1")]);
    let is_slow_on_headers = r#"case "$*" in *includes.h*) sleep 30; esac; exec g++ "$@""#;
    folder.script("g++", is_slow_on_headers);
    for edit in 1..=2 {
        write_program(&folder, "", &format!("int main() {{}} // {edit}"));
        folder.judge("").exits(1);
    }

    write_program(&folder, "", "int main() { puts(\"1\"); }");
    let mut judge = folder.judge_command("").spawn().unwrap();
    let stdout = read_to_string(judge.stdout.take().unwrap()).unwrap();
    let stderr = read_to_string(judge.stderr.take().unwrap()).unwrap();
    assert!(stdout.contains("PASSED"), "{stdout}");
    assert!(stderr.contains("precompiling"), "{stderr}");
    wait_until("the header is being made", || {
        folder.processes().concat().contains("includes.h")
    });
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(0));
    assert_eq!(folder.processes(), [""; 0]);
    assert!(headers(&folder).is_empty());
}

#[test]
fn debug_builds_get_their_own_and_a_damaged_one_does_no_harm() {
    needs!("g++", "Linux");
    let folder = Folder::problem("", &[("", "1")]);
    edit_until_precompiled(&folder, "--debug");
    write_program(
        &folder,
        "",
        "int main(int n, char **) { return std::array<int, 1>()[n]; }",
    );
    folder.judge("--debug").exits(1).says("a.cpp:4: ");

    for header in headers(&folder) {
        std::fs::write(header, "damaged").unwrap();
    }
    write_program(&folder, "", "int main() { puts(\"1\"); }");
    folder.judge("--debug").exits(0);
}

#[test]
fn a_header_of_the_users_in_a_system_folder_is_included_once() {
    needs!("g++", "Linux");
    let command = "['g++', '-isystem', 'inc', '-o', '{binary}', '{source}']";
    let settings = format!("[languages.cpp]\ncompile = {command}");
    let folder = Folder::problem(&settings, &[("", "1")]);
    let counts = "#ifdef TIMES\n#undef TIMES\n#define TIMES 2\n#else\n#define TIMES 1\n#endif\n";
    folder.write("inc/mine", counts);
    for edit in 1..=4 {
        let body = format!("#include <mine>\nint main() {{ printf(\"%d\", TIMES); }} // {edit}");
        write_program(&folder, "", &body);
        folder.judge("").exits(0);
    }
    assert_eq!(headers(&folder).len(), 1);
}

#[test]
fn a_warning_names_the_users_file_in_place_of_the_header() {
    needs!("g++", "Linux");
    let folder = Folder::problem("", &[("", "1")]);
    edit_until_precompiled(&folder, "");
    let fills_with_unset = "std::array<int, 9> a; int main() { int unset; a.fill(unset); }";
    write_program(&folder, "", fills_with_unset);
    folder
        .judge("")
        .exits(1)
        .says("from solutions/p/a.cpp:\n")
        .omits("includes.h");
}
