//! Each built-in language, confined and under limits.

use crate::support::*;

const SETTINGS: &str = "time_limit = '10s'\nmemory_limit = '128MiB'";

/// The solution passes on input 0 after a deep recursion, runs out of memory on 1 and crashes on 2.
#[track_caller]
fn assert_language(files: &[(&str, &str)], crash: &str) {
    let folder = Folder::problem(SETTINGS, &[("0", "100000"), ("1", ""), ("2", "")]);
    for (name, source) in files {
        folder.write(&format!("solutions/p/{name}"), source);
    }
    let report = folder.report("", 1);
    assert_eq!(report["solutions"].as_array().unwrap().len(), 1);
    assert_cases(
        &report["solutions"][0],
        &[("AC", ""), ("MLE", ""), ("RE", crash)],
    );
}

#[test]
fn cpp() {
    needs!("g++");
    let source = "#include <cstdio>\n#include <vector>\n#ifndef ONLINE_JUDGE\n#error\n#endif
        int main() { int c = getchar(); std::vector<char> v(c == '1' ? 1 << 30 : 1, 1); printf(\"%d\", 100000 * v.at(c == '2')); }";
    assert_language(&[("a.cpp", source)], "out_of_range");
}

#[test]
fn python() {
    needs!("python3");
    let source = "import sys\nfrom depth import depth\nsys.setrecursionlimit(10**6)\nchoice = int(input())\nkept = b'x' * (choice % 2 << 30)\nprint(depth(100000) // (choice < 2))";
    assert_language(
        &[
            ("a.py", source),
            ("depth.py", "def depth(n): return n and depth(n - 1) + 1"),
        ],
        "ZeroDivisionError",
    );
}

#[test]
fn java() {
    needs!("javac", "java");
    let source =
        "package deep.down; /* public class Decoy { */ class Helper { String brace = \"}\"; }
        public final class Anything {
            static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
            public static void main(String... args) throws Exception {
                int choice = System.in.read() - '0';
                byte[] kept = new byte[choice == 1 ? 1 << 30 : 100 << 20];
                System.out.println(depth(100000) / (1 - choice / 2) + kept[0]);
            }
        }";
    assert_language(&[("my-file.java", source)], "ArithmeticException");
}

#[test]
fn go() {
    needs!("go");
    let source = "package main\nimport \"fmt\"\nfunc main() {\nvar choice int\nfmt.Scan(&choice)\nkept := make([]byte, choice%2<<30+1)
        for i := range kept { kept[i] = 1 }\nfmt.Println(100000 * int(kept[choice/2]))\n}";
    assert_language(&[("a.go", source)], "index out of range");
}

#[test]
fn javascript() {
    needs!("node");
    let source = "const depth = require('./depth');\nconst choice = +require('fs').readFileSync('/dev/stdin', 'utf8');\nconst kept = [];
        for (let i = 0; choice == 1 && i < 1000; i++) kept.push(new Array(1 << 17).fill(i));\nconsole.log(choice == 2 ? kept[0].missing : depth(100000));";
    assert_language(
        &[
            ("a.js", source),
            (
                "depth.js",
                "module.exports = function depth(n) { return n && depth(n - 1) + 1; };",
            ),
        ],
        "TypeError",
    );
}

#[test]
fn a_rust_file_that_needs_its_package_is_built_by_cargo() {
    let folder = Folder::problem("", &[("", "3")]);
    let manifest =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    folder.write(
        "solutions/Cargo.toml",
        manifest("own") + "[dependencies]\nother = { path = '../other' }\n[workspace]",
    );
    folder
        .write("solutions/src/lib.rs", "pub const ONE: u8 = 1;")
        .write("other/Cargo.toml", manifest("other"))
        .write("other/src/lib.rs", "pub const TWO: u8 = 2;");
    folder.write(
        "solutions/p/a.rs",
        "fn main() { println!(\"{}\", own::ONE + other::TWO); }",
    );
    folder.judge("").exits(0);
    folder
        .write("other/src/lib.rs", "pub const TWO: u8 = 3;")
        .judge("")
        .exits(1)
        .says("got `4`");
    assert!(
        !folder.path("solutions/Cargo.lock").exists() && !folder.path("solutions/target").exists()
    );
}

#[test]
fn a_compile_error_shows_the_first_errors_and_the_others_are_still_judged() {
    needs!("g++");
    let folder = Folder::problem("", &[("1", "1")]);
    folder
        .write(
            "solutions/p/old.cpp",
            "#include <iostream.h>\nvoid main() {}",
        )
        .script("solutions/p/fine", "cat")
        .write("solutions/p/notes.txt", "");
    let report = folder.report("", 1);
    assert_eq!(
        [
            &solution(&report, "old.cpp")["verdict"],
            &solution(&report, "fine")["verdict"]
        ],
        ["CE", "AC"]
    );
    assert!(
        solution(&report, "old.cpp")["message"]
            .as_str()
            .unwrap()
            .contains("iostream.h")
    );
}

#[test]
fn a_missing_compiler_is_named() {
    let folder = Folder::problem(
        "[languages.zig]\nextensions = ['zig']\ncompile = ['no-such-compiler', '{source}']",
        &[("", "")],
    );
    folder
        .write("solutions/p/a.zig", "")
        .judge("")
        .exits(2)
        .says("`no-such-compiler`, which is not installed");
}

#[test]
fn a_language_can_have_more_time_and_memory() {
    needs!("gcc");
    let folder = Folder::problem(
        "time_limit = '20ms'\nmemory_limit = '8MiB'\n[languages.c]\ntime_factor = 50\nextra_memory = '32MiB'",
        &[("", "")],
    );
    folder
        .c("solutions/p/a.c", "", "burn(0.1); touch(20)")
        .judge("")
        .exits(0);
}

#[test]
fn exec_runs_one_file_and_debug_names_the_line_of_a_crash() {
    needs!("gcc");
    let folder = Folder::new();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n int n; scanf(\"%d\", &n);\n volatile int *a = malloc(n);\n a[n] = 1;
        #ifdef LOCAL\n n = -n;\n#endif\n fputs(\"aside\\n\", stderr); printf(\"%d\\n\", n); }";
    folder.write("a.c", source);
    assert_eq!(
        folder
            .judge_with_input("exec a.c", "5")
            .exits(0)
            .says("aside")
            .says("ms CPU")
            .stdout,
        "5\n"
    );
    folder
        .judge_with_input("exec a.c --debug", "5")
        .exits(1)
        .says("RE: ")
        .says("a.c:6");
    folder.write("a.c", source.replace("a[n] = 1", ""));
    assert_eq!(
        folder
            .judge_with_input("exec a.c --debug --memory-limit 16MiB", "5")
            .exits(0)
            .stdout,
        "-5\n"
    );
}

#[test]
fn a_script_that_only_runs_solutions_is_never_asked_for_its_version() {
    let folder = Folder::problem(
        "[languages.text]\nextensions = ['text']\nrun = ['tools/show', '{source}']",
        &[("", "1")],
    );
    let asked = folder.outside("asked");
    let script = format!(
        "[ \"$1\" != --version ] || touch {}; cat \"$1\"",
        asked.display()
    );
    folder
        .script("tools/show", &script)
        .write("solutions/p/a.text", "1")
        .judge("")
        .exits(0);
    assert!(!asked.exists());
}

#[test]
fn a_go_file_may_have_a_name_that_go_itself_ignores() {
    needs!("go");
    let folder = Folder::problem("", &[("", "1")]);
    for name in ["_a.go", "a_test.go"] {
        let source = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"1\") }";
        folder.write(&format!("solutions/p/{name}"), source);
    }
    folder.judge("").exits(0).says("2 solutions");
}
