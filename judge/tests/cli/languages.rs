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
fn a_crash_is_never_placed_in_a_library_file_with_a_like_name() {
    needs!("python3", "javac");
    let python = "import json\njson.loads('{')\n";
    let java = "class t { public static void main(String[] a) {\n\
        new java.util.ArrayList<String>().iterator().next(); } }\n";
    for (name, source) in [("decoder.py", python), ("r.py", python), ("t.java", java)] {
        Folder::new()
            .write(name, source)
            .judge(&format!("exec {name}"))
            .exits(1)
            .says(&format!(", at {name}:2\n"));
    }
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

/// The names of the files that were taken for modules.
#[track_caller]
fn modules_among(files: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder::problem("", &[("", "42")]);
    for (name, source) in files {
        folder.write(&format!("solutions/p/{name}"), source);
    }
    let report = folder.report("", 1);
    let modules = report["modules"].as_array().unwrap().iter();
    modules
        .map(|module| module["path"].as_str().unwrap().replace("solutions/p/", ""))
        .collect()
}

#[test]
fn a_broken_go_solution_is_no_module_of_the_one_beside_it() {
    needs!("go");
    let files = [
        ("a.go", "package main\nfunc main() { println(value()) }"),
        ("broken.go", "package main\nfunc main() { unused := 1 }"),
        ("value.go", "package main\nfunc value() int { return 42 }"),
    ];
    assert_eq!(modules_among(&files), ["value.go"]);
}

#[test]
fn a_python_file_that_calls_its_solver_is_a_program() {
    needs!("python3");
    let files = [
        (
            "a.py",
            "if False: import brute, threaded, sieve, kit\nif False: from absent import fft",
        ),
        ("brute.py", "def solve(): print(41)\nsolve()"),
        (
            "threaded.py",
            "import threading\ndef solve(): print(41)\nthreading.Thread(target=solve).start()",
        ),
        (
            "sieve.py",
            "PRIMES = []\ndef fill(): PRIMES.append(2)\ndef show(): print(PRIMES)\nfill()",
        ),
        ("fft.py", "def solve(): pass"),
        ("kit/__init__.py", ""),
        ("kit/broken.py", "print(41"),
        ("kit/program.py", "def go(): print(41)\ngo()"),
    ];
    assert_eq!(modules_among(&files), ["kit/__init__.py", "sieve.py"]);
}

#[test]
fn a_javascript_file_that_calls_its_solver_is_a_program() {
    needs!("node");
    let files = [
        (
            "a.js",
            "if (false) ['', require('./brute'), require('./events'), require('./wrapped'), require('./sieve')];",
        ),
        ("brute.js", "const solve = () => console.log(41);\nsolve();"),
        (
            "events.js",
            "process.stdin.on('end', () => console.log(41)).resume();",
        ),
        ("wrapped.js", "(function () { console.log(41); })();"),
        (
            "sieve.js",
            "const logs = [];\nfunction fill() { logs.push(Math.log(2)); }\nfunction show() { console.log(logs); }\nfill();\nmodule.exports = { show };",
        ),
    ];
    assert_eq!(modules_among(&files), ["sieve.js"]);
}

const MANIFEST: &str = "[package]\nname = 'own'\nversion = '0.1.0'\nedition = '2021'\n";

#[test]
fn bare_rustc_does_not_stand_in_for_a_cargo_that_fails() {
    let folder = Folder::problem("", &[("", "false")]);
    folder
        .write(
            "solutions/Cargo.toml",
            format!("{MANIFEST}[features]\ndefault = ['fast']\nfast = []"),
        )
        .write("solutions/src/lib.rs", "syntax error")
        .write(
            "solutions/p/a.rs",
            "fn main() { print!(\"{}\", cfg!(feature = \"fast\")); }",
        );
    folder.judge("").exits(1).says("CE").says("lib.rs");
}

#[test]
fn settings_outside_a_rust_package_reach_its_programs() {
    let folder = Folder::problem("", &[("", "true")]);
    let prints = |value: &str| format!("fn main() {{ print!(\"{{}}\", {value}); }}");
    folder
        .write("solutions/Cargo.toml", MANIFEST)
        .write("solutions/p/a.rs", prints("cfg!(debug_assertions)"));
    let settings = [
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['solutions']\n[profile.release]\ndebug-assertions = true",
        ),
        (
            ".cargo/config.toml",
            "[build]\nrustflags = ['-Cdebug-assertions']",
        ),
    ];
    for (file, text) in settings {
        folder.judge("").exits(1).says("got `false`");
        folder.write(file, text).judge("").exits(0);
        folder.remove(file);
    }
    folder.shell("RUSTFLAGS=-Cdebug-assertions judge").exits(0);
    folder
        .write(
            "solutions/p/a.rs",
            prints("option_env!(\"CARGO_PKG_NAME\") == Some(\"own\")"),
        )
        .judge("")
        .exits(0);
}

#[test]
fn a_c_header_and_its_implementation_may_be_links() {
    needs!("gcc");
    let folder = Folder::problem("", &[("", "42")]);
    folder
        .write("lib/dsu.h", "int value(void), missing(void);")
        .write("lib/impl.c", "int value(void) { return 42; }")
        .c(
            "solutions/p/a.c",
            "#include \"dsu.h\"",
            "printf(\"%d\", value())",
        );
    folder
        .shell("ln -s ../../lib/dsu.h solutions/p; ln -s ../../lib/impl.c solutions/p/dsu.c; judge")
        .exits(0);
    folder
        .shell("rm solutions/p/dsu.c; mv lib/impl.c lib/dsu.c; judge")
        .exits(0);
    folder.c(
        "solutions/p/a.c",
        "#include \"dsu.h\"",
        "return value() + missing()",
    );
    folder
        .shell("mv lib/dsu.c lib/impl.c; ln -s impl.c lib/dsu.c; judge")
        .exits(1)
        .says("CE");
}

#[test]
fn of_several_java_classes_with_main_the_first_runs() {
    needs!("javac", "java");
    let source = r#"// class Brute
        class Text { char quote = '"'; String decoy = "\" class Brute"; }
        class Solver { public static void main(String[] words) { System.out.print(42); } }
        class Brute { public static void main(String[] words) { System.out.print(41); } }"#;
    let folder = Folder::problem(SETTINGS, &[("", "42")]);
    folder
        .write("solutions/p/a.java", source)
        .judge("")
        .exits(0);
}

#[test]
fn a_source_that_mentions_a_full_disk_gets_its_compile_error() {
    needs!("gcc");
    let folder = Folder::problem("", &[("", "")]);
    folder
        .write(
            "solutions/p/a.c",
            "int main() { oops } // Disk quota exceeded",
        )
        .judge("")
        .exits(1)
        .says("CE");
}

#[test]
fn a_javac_without_a_destination_leaves_no_classes_among_the_sources() {
    needs!("javac", "java");
    let settings = format!("{SETTINGS}\n[languages.java]\ncompile = ['javac', '{{source}}']");
    let folder = Folder::problem(&settings, &[("", "")]);
    let source = "public class Main { public static void main(String[] words) {} }";
    folder
        .write("solutions/p/Main.java", source)
        .judge("")
        .exits(0);
    assert!(!folder.path("solutions/p/Main.class").exists());
}

#[test]
fn a_java_solution_may_be_named_after_a_class_that_it_uses() {
    needs!("javac", "java");
    let source = "import java.util.*;
        public class Main { public static void main(String[] words) { new TreeMap<Long, Long>(); } }";
    let folder = Folder::problem(SETTINGS, &[("", "")]);
    folder
        .write("solutions/p/TreeMap.java", source)
        .write("solutions/p/Fast.java", source);
    folder.judge("").exits(0).says("2 solutions");
}
