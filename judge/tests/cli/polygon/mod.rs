//! Polygon packages, written for these tests. Their programs are shell scripts, to be quick.

mod generated;
mod refusals;
mod scores;

use crate::support::*;

const DESCRIPTOR: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double">
<names><name language="russian" value="Вдвое"/><name language="english" value="Twice &amp; no more"/></names>
<judging input-file="" output-file="">
<testset name="tests">
<time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests></tests>
<groups></groups>
</testset>
</judging>
<files><resources></resources><executables></executables></files>
<assets>
<checker type="testlib"><source path="files/check.sh"/></checker>
<validators></validators>
<solutions></solutions>
</assets>
</problem>
"#;

const DOUBLE: &str = "read n; echo $((2 * n))";
const CHECKER: &str = r#"cmp -s "$2" "$3" && exit 0; echo "wrong answer differs" >&2; exit 1"#;

/// A package in the folder `pack`.
struct Polygon {
    folder: Folder,
}

impl Polygon {
    /// It has a checker and a main solution, and no tests.
    fn new() -> Polygon {
        let folder = Folder::new();
        folder
            .write("pack/problem.xml", DESCRIPTOR)
            .write("pack/files/check.sh", CHECKER);
        let package = Polygon { folder };
        package.solution("main", "main.sh", DOUBLE);
        package
    }

    /// With a stored test for each set of attributes. The input of each is its number.
    fn full(tests: &[&str]) -> Polygon {
        let package = Polygon::new();
        for (number, attributes) in (1..).zip(tests) {
            package
                .add("tests", &format!("<test method='manual' {attributes}/>"))
                .write(&format!("tests/{number:02}"), &format!("{number}\r\n"))
                .write(
                    &format!("tests/{number:02}.a"),
                    &format!("{}\r\n", 2 * number),
                );
        }
        package
    }

    fn write(&self, name: &str, text: &str) -> &Polygon {
        self.folder.write(&format!("pack/{name}"), text);
        self
    }

    fn replace(&self, old: &str, new: &str) -> &Polygon {
        let text = self.folder.read("pack/problem.xml");
        assert!(text.contains(old), "no {old:?} in {text}");
        self.write("problem.xml", &text.replacen(old, new, 1))
    }

    /// Adds to the end of the first element called `parent`.
    fn add(&self, parent: &str, xml: &str) -> &Polygon {
        self.replace(&format!("</{parent}>"), &format!("{xml}\n</{parent}>"))
    }

    fn solution(&self, tag: &str, name: &str, code: &str) -> &Polygon {
        let xml = format!("<solution tag='{tag}'><source path='solutions/{name}'/></solution>");
        self.add("solutions", &xml)
            .write(&format!("solutions/{name}"), code)
    }

    /// A program in `files/`, as an element `role` within `parent`.
    fn program(&self, parent: &str, role: &str, name: &str, code: &str) -> &Polygon {
        let xml = format!("<{role}><source path='files/{name}'/></{role}>");
        self.add(parent, &xml).write(&format!("files/{name}"), code)
    }

    fn judge(&self, line: &str) -> Outcome {
        self.folder.judge(line)
    }
}

#[test]
fn solutions_do_as_their_tags_say() {
    let package = Polygon::full(&["", ""]);
    package
        .solution("wrong-answer", "two.sh", "echo 2")
        .solution("rejected", "crash.sh", "exit 3")
        .solution("time-limit-exceeded-or-accepted", "maybe.sh", DOUBLE)
        .solution("do-not-run", "never.sh", "exit 3")
        .solution("failed", "odd.sh", "exit 3")
        .solution("accepted", "old.dpr", "")
        .replace("old.dpr'", "old.dpr' type='pas.dpr'");
    let outcome = package
        .judge("pack --json -")
        .exits(0)
        .says("old.dpr: the judge cannot run `pas.dpr`")
        .says("no rule for the tag `failed`")
        .omits("never.sh");
    assert_eq!(
        column(solution(&outcome.json(), "two.sh"), "verdict"),
        "AC WA"
    );

    package
        .judge("pack/solutions/two.sh")
        .exits(0)
        .omits("main.sh");
    package.judge("pack/solutions/never.sh").exits(1);
    package
        .write("solutions/two.sh", "exit 3")
        .judge("pack/solutions/two.sh")
        .exits(1);
    package
        .write("solutions/crash.sh", DOUBLE)
        .judge("pack/solutions/crash.sh")
        .exits(1);
}

#[test]
fn other_commands_take_a_package() {
    let package = Polygon::full(&[""]);
    let folder = &package.folder;
    folder
        .script("mine.sh", "echo 2")
        .write("in", "4\n")
        .write("out", "8\n");
    package
        .judge("list pack")
        .exits(0)
        .says("Twice & no more")
        .says("(from problem.xml), 256 MiB");
    package.judge("mine.sh --problem pack").exits(0);
    package.judge("check pack in out").exits(0);
    package
        .judge("check pack pack/tests/01 out")
        .exits(1)
        .says("differs");
    folder
        .shell("judge prove pack mine.sh --input 'ints(1, 1, 3)'")
        .exits(1)
        .says("differs");
}

#[test]
fn validators_are_told_the_testset_and_the_group() {
    let package = Polygon::full(&["group='small'", "group='small'"]);
    let validator = r#"read n; [[ "$n $*" == "1 --testset tests --group small" ]] && exit; echo "FAIL $n $*"; exit 3"#;
    package.program("validators", "validator", "val.sh", validator);
    package
        .judge("pack")
        .exits(2)
        .says("tests/02: the validator val.sh refuses it: FAIL 2 --testset tests --group small")
        .omits("tests/01");
}

#[test]
fn the_checker_and_the_validator_run_their_own_tests() {
    let package = Polygon::full(&[""]);
    let patterns = "<input-path-pattern>files/%d</input-path-pattern>\
        <output-path-pattern>files/%d.o</output-path-pattern>\
        <answer-path-pattern>files/%d.a</answer-path-pattern>";
    let testset = |first: &str, second: &str| {
        let tests = format!("<test verdict='{first}'/><test verdict='{second}'/>");
        format!("<testset>{patterns}<tests>{tests}</tests></testset>")
    };
    // `read` fails without a final newline.
    package
        .program("validators", "validator", "val.sh", "read n")
        .add("validator", &testset("valid", "invalid"))
        .add("checker", &testset("ok", "wrong-answer"));
    for (name, text) in [
        ("1", "1\r\n"),
        ("1.o", "2\r\n"),
        ("1.a", "2\n"),
        ("2", "1"),
        ("2.o", "3"),
        ("2.a", "2"),
    ] {
        package.write(&format!("files/{name}"), text);
    }
    package.judge("pack").exits(0).omits("warning");
    package
        .write("files/2", "1\n")
        .write("files/2.o", "2")
        .judge("pack")
        .exits(2)
        .says("files/2: this input should be invalid")
        .says("files/2.o: this output should get WA");
}

#[test]
fn solutions_use_the_files_that_the_package_names() {
    let package = Polygon::full(&[""]);
    package
        .replace(
            r#"input-file="" output-file="""#,
            "input-file='in.txt' output-file='out.txt'",
        )
        .write(
            "solutions/main.sh",
            "read n < in.txt; echo $((2 * n)) > out.txt",
        )
        .solution("rejected", "streams.sh", DOUBLE);
    package.folder.remove("pack/tests/01.a");
    package.judge("pack").exits(0);
}

#[test]
fn the_checker_reads_what_the_interactor_writes() {
    let package = Polygon::full(&["", ""]);
    let interactor = r#"cat "$1"; read reply; echo "$reply" > "$2""#;
    package
        .program("assets", "interactor", "talk.sh", interactor)
        .solution("wrong-answer", "two.sh", "read n; echo 2");
    package.folder.remove("pack/tests/02.a");
    let report = package.folder.report("pack", 0);
    assert_eq!(column(solution(&report, "two.sh"), "verdict"), "AC WA");
}

#[test]
fn programs_are_built_with_the_resources_and_to_their_standard() {
    needs!("g++");
    let package = Polygon::full(&[""]);
    let code = "#include <lib.h>\n#include \"twice.cpp\"\n\
        static_assert(__cplusplus == 201402, \"\");\n\
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
    package
        .add(
            "resources",
            "<file path='files/lib.h'/><file path='files/twice.cpp'/>",
        )
        .write("files/lib.h", "#include <stdio.h>")
        .write("files/twice.cpp", "int twice(int n) { return 2 * n; }")
        .solution("accepted", "a.txt", code)
        .replace("a.txt'", "a.txt' type='cpp.g++14'");
    package.judge("pack").exits(0).omits("skipped");
}
