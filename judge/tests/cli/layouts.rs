//! Programs of several files, laid out as their users lay them out, run both plainly and by the judge.

use crate::support::*;

/// The output of `plainly`, a shell command in the solutions' folder, becomes the answer. Then
/// `main` must pass, and be the only file there that is judged.
#[track_caller]
fn assert_agrees(folder: &Folder, plainly: &str, main: &str) {
    let output = folder
        .shell(&format!("cd solutions/p; echo 20 | {{ {plainly}; }}"))
        .exits(0)
        .stdout;
    assert_eq!(output.trim(), "42");
    folder
        .write("cases/p/1.in", "20")
        .write("cases/p/1.out", output);
    let listing = || folder.shell("find . | sort").stdout;
    let before = listing();
    let report = folder.report("", 0);
    let judged: Vec<_> = report["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["solution"])
        .collect();
    assert_eq!(judged, [&format!("solutions/p/{main}")]);
    assert_eq!(listing(), before, "the judge wrote among the user's files");
}

fn project(settings: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::problem(&format!("time_limit = '10s'\n{settings}"), &[]);
    for (name, text) in files {
        match name.strip_prefix('/') {
            Some(from_root) => folder.write(from_root, text),
            None => folder.write(&format!("solutions/p/{name}"), text),
        };
    }
    folder
}

#[test]
fn c_with_headers_and_a_second_source() {
    needs!("gcc");
    let main = "#include <stdio.h>\n#include <two.h>\n#include \"sub/twice.h\"
        int main(void) { int n; scanf(\"%d\", &n); FILE *kept = tmpfile();
        fprintf(kept, \"%d\", twice(n) + TWO); rewind(kept); fscanf(kept, \"%d\", &n); printf(\"%d\\n\", n); }";
    let files = [
        ("main.c", main),
        ("sub/twice.h", "int twice(int);"),
        (
            "sub/twice.c",
            "#include \"twice.h\"\nint twice(int n) { return 2 * n; }",
        ),
        ("/lib/two.h", "#define TWO 2"),
    ];
    let plainly = "gcc -I../../lib main.c sub/twice.c -o $TMPDIR/a && $TMPDIR/a";
    assert_agrees(&project("library = ['lib']", &files), plainly, "main.c");
}

#[test]
fn cpp_with_an_included_source_and_relative_flags() {
    needs!("g++");
    let main = "#include <cstdio>\n#include <kit/two>\n#include \"twice.cpp\"
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n) + two); }";
    let files = [
        ("a.cpp", main),
        (
            "twice.cpp",
            "// Called from main().\nint twice(int n) { return 2 * n; }",
        ),
        ("/include/kit/two", "const int two = 2;"),
    ];
    let settings = "[languages.cpp]\ncompile = ['g++', '-Iinclude', '-o', '{binary}', '{source}']";
    assert_agrees(
        &project(settings, &files),
        "g++ -I../../include a.cpp -o $TMPDIR/a && $TMPDIR/a",
        "a.cpp",
    );
}

#[test]
fn rust_with_modules_in_folders() {
    let main =
        "mod math;\nfn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", math::twice(line.parse().unwrap()) + math::two::TWO); }";
    let files = [
        ("a.rs", main),
        (
            "math/mod.rs",
            "pub mod two;\npub fn twice(n: u8) -> u8 { crate::math::two::TWO * n }",
        ),
        ("math/two.rs", "pub const TWO: u8 = include!(\"two.txt\");"),
        ("math/two.txt", "2"),
    ];
    assert_agrees(
        &project("", &files),
        "rustc --edition=2021 a.rs -o $TMPDIR/a && $TMPDIR/a",
        "a.rs",
    );
}

#[test]
fn rust_in_a_workspace_with_features_and_a_build_script() {
    let workspace = "[workspace]\nmembers = ['solutions/p']\nresolver = '2'
        [workspace.package]\nedition = '2021'\n[workspace.dependencies]\ntwice.path = 'twice'";
    let manifest = "[package]\nname = 'own'\nedition.workspace = true
        [dependencies]\ntwice = { workspace = true, optional = true }\n[features]\ndefault = ['twice']";
    let script = "fn main() { println!(\"cargo:rustc-env=ONE={}\", std::fs::read_to_string(\"one.txt\").unwrap()); }";
    let main = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", twice::twice(line.parse().unwrap()) + own::ONE + env!(\"ONE\").parse::<u8>().unwrap()); }";
    let files = [
        ("/Cargo.toml", workspace),
        (
            "/twice/Cargo.toml",
            "[package]\nname = 'twice'\nedition = '2021'",
        ),
        ("/twice/src/lib.rs", "pub fn twice(n: u8) -> u8 { 2 * n }"),
        ("Cargo.toml", manifest),
        ("build.rs", script),
        ("one.txt", "1"),
        ("src/lib.rs", "pub const ONE: u8 = 1;"),
        ("src/main.rs", main),
    ];
    let folder = project("", &files);
    folder
        .shell("! command -v git || { git init -q; git add .; }")
        .exits(0);
    assert_agrees(
        &folder,
        "cargo run -q --target-dir $TMPDIR/target",
        "src/main.rs",
    );
}

#[test]
fn python_with_packages_data_and_a_virtual_environment() {
    needs!("python3");
    let main = "import importlib, os, shutil, sys, tempfile
from kit import (
    twice,
)
import installed, shared
here = os.path.dirname(__file__)
sys.path.append(os.path.join(here, 'more'))
import zero
with tempfile.TemporaryDirectory() as folder:
    copy = shutil.copy2(os.path.join(here, 'data', 'one.txt'), folder)
    print(twice.twice(int(input())) + int(open(copy).read()) + installed.ONE + zero.ZERO + shared.ZERO)";
    let files = [
        ("a.py", main),
        ("kit/__init__.py", ""),
        (
            "kit/twice.py",
            "from .two import TWO\ndef twice(n): return TWO * n",
        ),
        ("kit/two.py", "\u{feff}TWO = 2\r\n"),
        ("kit/unused.py", "def other(): pass"),
        ("more/zero.py", "ZERO = 0"),
        ("data/one.txt", "1"),
        ("/lib/shared.py", "ZERO = 0"),
    ];
    let folder = project("library = ['lib']", &files);
    let install = "python3 -m venv --without-pip .venv; echo 'ONE = 1' > \"$(echo .venv/lib/*/site-packages)/installed.py\"";
    folder.shell(install).exits(0);
    let path = format!(
        "{}:{}",
        folder.path(".venv/bin").display(),
        std::env::var("PATH").unwrap()
    );
    assert_agrees(
        &folder.with("PATH", path),
        "PYTHONPATH=../../lib ../../.venv/bin/python3 -B a.py",
        "a.py",
    );
}

#[test]
fn python_with_packages_of_the_user_and_on_pythonpath() {
    needs!("python3");
    let files = [
        (
            "a.py",
            "import mine, listed\nprint(int(input()) * mine.TWO + listed.TWO)",
        ),
        ("/../listed/listed.py", "TWO = 2"),
    ];
    let folder = project("", &files);
    let (base, listed) = (folder.outside("user"), folder.outside("listed"));
    let folder = folder
        .with("PYTHONUSERBASE", base)
        .with("PYTHONPATH", listed);
    folder
        .shell(
            "site=$(python3 -m site --user-site); mkdir -p $site; echo 'TWO = 2' > $site/mine.py",
        )
        .exits(0);
    assert_agrees(&folder, "python3 -B a.py", "a.py");
}

#[test]
fn java_with_packages_a_library_and_other_encodings() {
    needs!("javac", "java");
    let main = "package app;\nimport app.math.Twice;\npublic class Main { public static void main(String[] words) throws Exception {
        java.io.File.createTempFile(\"kept\", null).delete(); int n = new java.util.Scanner(System.in).nextInt();
        System.out.println(n > Zero.ZERO ? Twice.of(n) + kit.Two.TWO : 0); } }";
    let files = [
        ("app/Main.java", main),
        (
            "app/math/Twice.java",
            "package app.math;\npublic class Twice { public static int of(int n) { return 2 * n; } }",
        ),
        (
            "/lib/kit/Two.java",
            "package kit;\npublic class Two { public static int TWO = 2; }",
        ),
    ];
    let folder = project("library = ['lib']", &files);
    // A comment in GBK.
    folder.write("solutions/p/app/Zero.java", b"package app; // \xd6\xd0\xce\xc4\nclass Zero { static int ZERO = Main.class.hashCode() * 0; }");
    let plainly = "javac -encoding GBK -sourcepath .:../../lib -d $TMPDIR app/Main.java && java -cp $TMPDIR app.Main";
    assert_agrees(&folder, plainly, "app/Main.java");
}

#[test]
fn a_java_file_may_have_any_name_a_mark_and_a_foreign_comment() {
    needs!("javac", "java");
    let folder = Folder::problem("time_limit = '10s'", &[("", "1")]);
    let class =
        "public class Main { public static void main(String[] words) { System.out.print(1); } }";
    folder.write(
        "solutions/p/1000.java",
        [b"\xef\xbb\xbf// \xd6\xd0\n", class.as_bytes()].concat(),
    );
    folder.write(
        "solutions/p/broken.java",
        class.replace("print(1)", "print(missing)"),
    );
    folder
        .judge("")
        .exits(1)
        .says("AC   solutions/p/1000.java")
        .says("| solutions/p/broken.java:1: error");
}

#[test]
fn go_with_a_module_and_a_package_of_several_files() {
    needs!("go");
    let main = "package main\nimport (\"fmt\"; \"contest/kit\")\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(twice(n) + kit.Two) }";
    let files = [
        ("go.mod", "module contest\ngo 1.16\n"),
        ("main.go", main),
        (
            "twice.go",
            "package main\nfunc twice(n int) int { return 2 * n }",
        ),
        ("kit/kit.go", "package kit\nconst Two = 2"),
    ];
    assert_agrees(
        &project("", &files),
        "GOCACHE=$TMPDIR/go go run -buildvcs=false .",
        "main.go",
    );
}

#[test]
fn go_without_a_module_finds_a_library() {
    needs!("go");
    let main =
        "package main\nimport (\"os\"; \"kit\")\nfunc main() { os.Stdout.WriteString(kit.Value) }";
    let folder = project(
        "library = ['lib']",
        &[
            ("a.go", main),
            ("/cases/p/1.in", ""),
            ("/cases/p/1.out", "1"),
        ],
    );
    for (value, code) in [(1, 0), (2, 1)] {
        folder
            .write(
                "lib/kit/kit.go",
                format!("package kit\nconst Value = \"{value}\""),
            )
            .judge("")
            .exits(code)
            .omits("CE");
    }
}

#[test]
fn javascript_with_both_kinds_of_module_and_installed_packages() {
    needs!("node");
    let main = "// Don't guess.\nimport fs from 'fs'; import { twice } from './kit/twice.js'; import one from 'one';
        import other from '../../shared/other.cjs';
        console.log(twice(+fs.readFileSync(0, 'utf8')) + one + other);";
    let files = [
        ("a.js", main),
        ("kit/twice.js", "export const twice = (n) => 2 * n;"),
        ("/shared/other.cjs", "module.exports = 1;"),
        ("/package.json", "{ \"type\": \"module\" }"),
        (
            "/node_modules/one/index.js",
            "module.exports = require('inner');",
        ),
        ("/node_modules/inner/index.js", "module.exports = 1;"),
    ];
    assert_agrees(&project("", &files), "node a.js", "a.js");
}

#[test]
fn an_es_module_imports_from_a_library() {
    needs!("node");
    let main = "import { twice } from 'kit/twice.mjs'; import two from 'two';
        import { Worker, isMainThread } from 'worker_threads';
        if (isMainThread) new Worker(new URL(import.meta.url)); else console.log(twice(20) + two);";
    let files = [
        ("a.mjs", main),
        ("/lib/kit/twice.mjs", "export const twice = (n) => 2 * n;"),
        ("/lib/two.js", "module.exports = 2;"),
        ("/cases/p/1.in", ""),
        ("/cases/p/1.out", "42"),
    ];
    let folder = project("", &files);
    folder.judge("").exits(1).says("--library");
    folder.judge("--library lib").exits(0);
}

#[test]
fn a_runtime_finds_its_libraries_on_ld_library_path() {
    needs!("gcc", "Linux");
    let folder = Folder::problem(
        "[languages.own]\nextensions = ['own']\nrun = ['runtime/show', '{source}']",
        &[("", "3")],
    );
    folder.write("three.c", "int three(void) { return 3; }").c(
        "show.c",
        "int three(void);",
        "printf(\"%d\", three())",
    );
    folder.write("solutions/p/a.own", "");
    let build = "mkdir so runtime; gcc -shared -fPIC three.c -o so/libthree.so; gcc show.c -Lso -lthree -o runtime/show";
    folder
        .shell(&format!("{build}; LD_LIBRARY_PATH=so judge"))
        .exits(0);
}

#[test]
fn only_a_file_that_is_used_and_is_no_program_is_a_module() {
    needs!("python3", "gcc");
    let folder = Folder::problem("", &[("1", "1")]);
    let files = [
        (
            "user.py",
            "import helper, time\nif False: import guarded, printer\nprint(input())",
        ),
        ("helper.py", "def main(): pass"),
        ("time.py", "ZERO = 0"),
        ("guarded.py", "if __name__ == '__main__': pass"),
        ("printer.py", "print(0)"),
        ("ping.py", "import pong"),
        ("pong.py", "import ping"),
        ("whole.c", "int main() {}"),
        ("wrapper.c", "#include \"whole.c\""),
        ("no_main.c", "int mian() {}"),
        ("Other.hs", ""),
    ];
    for (name, text) in files {
        folder.write(&format!("solutions/p/{name}"), text);
    }
    let report = folder.report("", 1);
    assert_eq!(report["solutions"].as_array().unwrap().len(), 9);
    assert_eq!(
        report["modules"],
        serde_json::json!([{ "problem": "p", "path": "solutions/p/helper.py" }])
    );
    folder
        .judge("-v")
        .says("solutions/p/helper.py is a module")
        .says("solutions/p/Other.hs: this is left out");
    folder
        .judge("list")
        .exits(0)
        .says("module      solutions/p/helper.py")
        .says("9 solutions");
    folder.judge("solutions/p/helper.py").exits(1).says("WA");
}

#[test]
fn another_problems_missing_file_stops_only_that_problem() {
    let folder = Folder::problem("[problems.old]\nreference = 'gone.py'", &[("1", "1")]);
    folder
        .script("solutions/p/a", "cat")
        .judge("run p")
        .exits(0);
    folder
        .judge("")
        .exits(2)
        .says("line 3")
        .says("gone.py")
        .says("AC   solutions/p/a");
    folder
        .judge("p --library nowhere")
        .exits(2)
        .says("nowhere: this library cannot be read: No such file");
}
