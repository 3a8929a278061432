//! `judge audit`, on problems whose cases are weak in a known way.

use serde_json::{Value, json};

use crate::support::*;

const LIST: &str = "input = 'n = int(1, 50); a = ints(n, -1e9, 1e9)'";
const DOUBLE_BELOW_FOUR: &str = "n = int(input())\nprint(2 * n if n < 4 else n)\n";

fn gaps(report: &Value) -> &Vec<Value> {
    report["solutions"][0]["gaps"].as_array().unwrap()
}

/// Finds the gap whose changed line holds `mistake`, and checks that `--save` closes all of them.
#[track_caller]
fn find_and_close(folder: &Folder, mistake: &str) -> Value {
    let sources = || folder.shell("ls -lR solutions; cat solutions/p/*").stdout;
    let before = sources();
    let report = folder.report("audit p --save --runs 60", 1);
    let has_mistake = |gap: &&Value| gap["mutated"].as_str().unwrap().contains(mistake);
    let found = gaps(&report).iter().find(has_mistake).cloned();
    let saved = folder.shell("ls cases/p/gap-*.in").stdout.lines().count();
    assert!(saved <= gaps(&report).len().min(4), "{saved}");

    let again = folder.report("audit p --runs 60", 0);
    let mutants = |report: &Value| report["solutions"][0]["mutants_run"].as_u64().unwrap();
    assert_eq!(mutants(&again), mutants(&report));
    assert_eq!(sources(), before);
    found.unwrap_or_else(|| panic!("no {mistake} in {:#}", report["solutions"][0]))
}

#[test]
fn an_overflow_in_c_with_a_header_of_its_own() {
    needs!("gcc");
    let folder = Folder::problem(LIST, &[("2\n3 4\n", "7\n")]);
    let source = "#include \"read.h\"
        int main(void) {
            long long sum = 0; // sum < 1e18
            for (int n = next(); n--;) sum += next();
            printf(\"%lld\\n\", sum);
        }";
    let header = "#include <stdio.h>\nint next(void) { int x = 0; scanf(\"%d\", &x); return x; }";
    folder
        .write("solutions/p/a.c", source)
        .write("solutions/p/read.h", header);
    let gap = find_and_close(&folder, "int sum = 0; // sum < 1e18");
    assert_eq!([&gap["line"], &gap["verdict"]], [&json!(3), &json!("WA")]);
    assert_eq!(gap["original"], "long long sum = 0; // sum < 1e18");
    assert!(gap["input"].as_str().unwrap().starts_with("3\n"), "{gap}");
}

#[test]
fn a_modulus_that_no_case_needs_in_cpp() {
    needs!("g++");
    let folder = Folder::problem("input = 'n = int(1, 30000)'", &[("3\n", "9\n")]);
    let source = "#include <cstdio>
        int main() { int n; std::scanf(\"%d\", &n); std::printf(\"%d\\n\", n * n % 10007); }";
    folder.write("solutions/p/a.cpp", source);
    find_and_close(&folder, "n * n)");
}

#[test]
fn a_threshold_that_chance_would_not_draw_in_python() {
    needs!("python3");
    let folder = Folder::problem(
        "input = 'int(1, 1e9)'",
        &[("5\n", "low\n"), ("99999\n", "high\n")],
    );
    folder.write(
        "solutions/p/a.py",
        "print('high' if int(input()) >= 31337 else 'low')\r\n",
    );
    assert_eq!(find_and_close(&folder, "> 31337")["input"], "31337\n");
}

#[test]
fn a_negative_value_that_no_case_has_in_rust() {
    let folder = Folder::problem("input = 'x = int(-99, 99)'", &[("5\n", "5\n")]);
    let source = "fn main() {
        let x: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        println!(\"{}\", x.abs());
    }";
    folder.write("solutions/p/a.rs", source);
    assert_eq!(find_and_close(&folder, ", x);")["input"], "-1\n");
}

#[test]
fn an_array_that_no_case_fills_in_java() {
    needs!("javac");
    let folder = Folder::problem("input = 'n = int(0, 9)'", &[("2\n", "0\n")]);
    let source = "public class Main { public static void main(String[] words) throws Exception {
        int[] counts = new int[10];
        System.out.println(counts[Character.getNumericValue(System.in.read())]);
    } }";
    folder.write("solutions/p/Main.java", source);
    let gap = find_and_close(&folder, "new int[9]");
    assert_eq!([&gap["input"], &gap["verdict"]], ["9\n", "RE"]);
}

#[test]
fn cases_that_are_every_input_have_no_gap_and_reach_every_bound() {
    needs!("python3");
    let cases = [("1\n", "2\n"), ("2\n", "4\n"), ("3\n", "6\n")];
    let folder = Folder::problem("input = 'n = int(1, 3)'", &cases);
    folder.write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let outcome = folder.judge("audit p --json -").exits(0);
    assert_eq!(outcome.json()["problems"][0]["unreached"], json!([]));
    outcome
        .says("harmless on all 3 inputs")
        .says("PASSED: no gap");
    let narrowed = folder.report("audit p --set n=1..2", 0);
    assert_eq!(narrowed["solutions"][0]["survivors_harmless"], false);
}

#[test]
fn gaps_and_bounds_are_in_every_report() {
    needs!("python3");
    let folder = Folder::problem("input = 'n = int(1, 9)'", &[("1\n", "2\n"), ("7\n", "7\n")]);
    folder.write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let outcome = folder
        .judge("audit p --json - --junit r.xml --html r.html")
        .exits(1);
    let bound = json!([{ "name": "n", "side": "upper", "bound": 9, "nearest": 7 }]);
    assert_eq!(outcome.json()["problems"][0]["unreached"], bound);
    outcome
        .says("found a gap: solutions/p/a.py, line 2")
        .says("+ print(2 * n if n <= 4 else n)")
        .says("no case has `n` at its upper bound, 9; the nearest is 7");
    assert!(folder.read("r.xml").contains("n &lt;= 4"));
    assert!(folder.read("r.html").contains("n \\u003c= 4"));

    folder.judge("audit p --for 1ms --json r.json --junit r.xml");
    assert!(folder.read("r.xml").contains("left untried"));
    folder
        .judge("--baseline r.json")
        .exits(2)
        .says("a whole `judge run`");
}

#[test]
fn a_looping_mutant_does_not_get_the_whole_time_limit() {
    needs!("gcc");
    let folder = Folder::problem(
        "time_limit = '100s'\ninput = 'int(3, 3)'",
        &[("3\n", "0\n")],
    );
    // With the real limit it would end its wait by itself, and be right.
    let source = "#include <stdio.h>
        #include \"wait.h\"
        int main(void) {
            volatile int is_done = 0;
            while (goes_on(&is_done)) {
                is_done = 1;
            }
            puts(\"0\");
        }";
    let header = "#include <time.h>
        int goes_on(volatile int *is_done) { return !*is_done && clock() < 5 * CLOCKS_PER_SEC; }";
    folder
        .write("solutions/p/a.c", source)
        .write("solutions/p/wait.h", header);
    let report = folder.report("audit p", 0);
    let solution = &report["solutions"][0];
    assert!(solution["mutants_slow"].as_u64() > Some(0), "{solution:#}");
}

#[test]
fn a_bug_of_the_solution_itself_fails_the_audit() {
    needs!("python3");
    let folder = Folder::problem(
        "input = 'n = int(1, 9)'\nreference = 'right'",
        &[("1\n", "2\n")],
    );
    folder
        .script("right", "read n; echo $((n < 5 ? 2 * n : n))")
        .write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let report = folder.report("audit p", 1);
    assert_eq!(report["solutions"][0]["counterexample"]["input"], "4\n");
    assert!(gaps(&report).iter().all(|gap| gap["input"] != "4\n"));

    folder.write("cases/p/1.out", "3\n");
    folder
        .judge("audit p")
        .exits(1)
        .says("WA on 1")
        .says("no mutant was tried")
        .says("judge run solutions/p/a.py --problem p --case 1");
}

#[test]
fn a_generator_a_checker_and_a_validator_take_part() {
    needs!("python3");
    let settings =
        "generator = 'gen'\nchecker = { program = 'check' }\nvalidator = { program = 'valid' }";
    let folder = Folder::problem(settings, &[("1\n", "2\n"), ("9\n", "9\n")]);
    folder
        .script("gen", "echo $(($1 % 9 + 1))")
        .script("check", "cmp -s $2 $3")
        .script("valid", "read n; [ $n != 4 ]")
        .write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let report = folder.report("audit p --runs 40", 1);
    assert!(gaps(&report).iter().any(|gap| gap["input"] == "3\n"));
    assert!(gaps(&report).iter().all(|gap| gap["input"] != "4\n"));
}

#[test]
fn a_group_is_audited_on_its_own_cases_and_within_its_bounds() {
    needs!("python3");
    let folder = Folder::problem(
        "input = 'n = int(1, 9)'\ngroups.small = { points = 1, set = ['n=1..3'] }",
        &[("3\n", "6\n")],
    );
    folder
        .write("cases/p/small/1.in", "1\n")
        .write("cases/p/small/1.out", "2\n")
        .write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let outcome = folder.judge("audit p --group small --save").exits(1);
    outcome
        .says("upper bound, 3")
        .says("saved as cases/p/small/gap-1.in");
    folder.judge("").exits(0);
}

#[test]
fn a_lone_file_is_audited_and_time_that_runs_out_is_told() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .write("a.py", DOUBLE_BELOW_FOUR)
        .write("a.in", "1\n")
        .write("a.out", "2\n");
    let line = "audit a.py --input 'int(1, 9)'";
    let outcome = folder.judge(&format!("{line} --for 1ms --json -"));
    assert!(outcome.json()["solutions"][0]["mutants_run"].as_u64() <= Some(1));
    outcome.says("left untried");
    folder
        .judge(&format!("{line} --save"))
        .exits(1)
        .says("saved as a-1.in");
    folder.judge(line).exits(0);
}

#[test]
fn what_an_audit_lacks_is_named() {
    let folder = Folder::problem("", &[("1\n", "1\n")]);
    folder.script("solutions/p/a", "cat");
    folder
        .judge("audit p")
        .exits(2)
        .says("an `input` shape or a `generator`");
    let with_shape = |more: &str| folder.judge(&format!("audit p --input 'int(1, 9)' {more}"));
    with_shape("")
        .exits(2)
        .says("no solution in C, C++, Rust, Python or Java");
    with_shape("--debug").exits(2).says("does not take --debug");
    with_shape("--group x").exits(2).says("no group `x`");
    folder.remove("cases");
    with_shape("").exits(2).says("no cases");
}

#[test]
fn an_audit_that_could_prove_nothing_does_not_pass() {
    needs!("python3");
    let settings = "input = 'int(1, 9)'\nvalidator = { program = 'valid' }";
    let folder = Folder::problem(settings, &[("1\n", "1\n")]);
    folder
        .script("valid", "true")
        .write("solutions/p/a.py", "print(input())\n");
    folder
        .judge("audit p")
        .exits(2)
        .says("no mistake could be made");

    folder.script("valid", "read n; echo too large >&2; [ $n = 1 ]");
    let outcome = folder.judge("audit p --input 'n = int(1, 9)' --set n=2..9");
    outcome
        .exits(2)
        .says("no gap can be proved")
        .says("too large");
}

#[test]
fn an_input_on_which_the_reference_or_the_checker_fails_proves_nothing() {
    needs!("python3");
    let folder = Folder::problem(
        "input = 'int(1, 4)'\nreference = 'right'",
        &[("1\n", "2\n")],
    );
    folder
        .script("right", "read n; [ $n = 1 ] && echo 2")
        .write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let outcome = folder.judge("audit p --save").exits(0);
    outcome.says("a gap may have gone unproved, because the reference");
    folder.shell("! ls cases/p/gap-*").exits(0);

    let settings = "input = 'int(1, 4)'\nchecker = { program = 'check' }";
    let folder = Folder::problem(settings, &[("1\n", "2\n")]);
    folder
        .script("check", "cmp -s $2 $3 || exit 3")
        .write("solutions/p/a.py", DOUBLE_BELOW_FOUR);
    let outcome = folder.judge("audit p").exits(0);
    outcome.says("a gap may have gone unproved, because the checker");
}

#[test]
fn an_answer_that_is_in_doubt_is_not_saved() {
    needs!("python3");
    let folder = Folder::problem("input = 'int(3, 4)'", &[("3\n", "6\n")]);
    folder
        .write("solutions/p/a.py", DOUBLE_BELOW_FOUR)
        .write("solutions/p/b.py", "print(2 * int(input()))\n");
    let outcome = folder.judge("audit p --save").exits(1);
    outcome.says("solutions/p/b.py gives another answer");
    folder.shell("! ls cases/p/gap-*").exits(0);

    let folder = Folder::problem("input = 'int(0, 4)'", &[("2\n", "6\n")]);
    let source = "n = int(input())\nprint(12 // n if n < 4 else n)\n";
    folder.write("solutions/p/a.py", source);
    let outcome = folder.judge("audit p --save").exits(1);
    assert!(!outcome.stdout.contains("the reference said"));
    outcome
        .says("since it has a bug")
        .says("gaps in the cases")
        .says("saved as cases/p/counterexample-1.in");
    folder.shell("! ls cases/p/gap-*").exits(0);
}

#[test]
fn an_input_is_valid_in_a_package_if_one_of_its_groups_would_take_it() {
    needs!("python3");
    let folder = Folder::new();
    let validator = "import sys\nsys.exit(42 if int(input()) <= int(sys.argv[1]) else 43)\n";
    folder
        .write("p/problem.yaml", "name: P\n")
        .write("p/input_validators/valid.py", validator)
        .write("p/submissions/accepted/a.py", DOUBLE_BELOW_FOUR);
    for (group, most) in [("a", 3), ("b", 1)] {
        let path = |name: &str| format!("p/data/secret/{group}/{name}");
        folder
            .write(
                &path("testdata.yaml"),
                format!("input_validator_flags: '{most}'\n"),
            )
            .write(&path("1.in"), "1\n")
            .write(&path("1.ans"), "2\n");
    }
    let report = folder.report("audit p accepted/a.py --input 'int(1, 5)'", 1);
    assert!(gaps(&report).iter().any(|gap| gap["input"] == "3\n"));
    assert!(gaps(&report).iter().all(|gap| gap["input"] != "4\n"));
    let outcome = folder.judge("audit p --input 'int(1, 5)' --group a");
    outcome.exits(2).says("only the groups of judge.toml");
}

#[test]
fn a_problem_called_audit_is_still_graded_by_its_bare_name() {
    let folder = Folder::new();
    folder
        .write("judge.toml", "")
        .write("cases/audit/1.in", "1\n")
        .write("cases/audit/1.out", "1\n")
        .script("solutions/audit/a", "cat");
    folder
        .judge("audit")
        .exits(0)
        .says("1 solution did as expected");
}
