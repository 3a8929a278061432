//! Kotlin and C#. Their compilers are slow, so one program earns each verdict by its input.

use std::os::unix::fs::symlink;

use crate::support::*;

const KOTLIN: &str = r#"package contest
fun main() {
    when (val word = readLine()!!) {
        "deep" -> println(depth(1000000))
        "crash" -> println(IntArray(1)[word.length])
        "hoard" -> println(List(400) { LongArray(1 shl 17) { 1 } }.size)
        "litter" -> println((1..2000).map { LongArray(1 shl 16).size }.last())
        "slow" -> { val end = System.nanoTime() + 30e9.toLong(); while (System.nanoTime() < end) {} }
        else -> listOf(word).forEach { println(it) }
    }
}
"#;
const KOTLIN_HELPER: &str =
    "package contest\nfun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) % 2000000 + 1\n";

const CSHARP: &str = r#"using System; using System.Linq;
class Solver {
    static void Main() { var word = Console.ReadLine();
        if (word == "deep") Console.WriteLine(Helper.Depth(1000000));
        else if (word == "crash") Console.WriteLine(int.Parse(word));
        else if (word == "hoard") Console.WriteLine(Enumerable.Range(0, 400).Select(_ => Helper.Ones(1 << 17)).ToList().Count);
        else if (word == "litter") Console.WriteLine(Enumerable.Range(0, 1000).Max(_ => Helper.Ones(1 << 16).Length));
        else if (word == "slow") for (var end = DateTime.UtcNow.AddSeconds(30); DateTime.UtcNow < end;) {}
        else Console.WriteLine(System.Numerics.BigInteger.One.IsOne ? word : "");
    }
}
"#;
const CSHARP_HELPER: &str = "static class Helper {
    public static int Depth(int n) { return n == 0 ? 0 : Depth(n - 1) % 2000000 + 1; }
    public static long[] Ones(int n) { var a = new long[n]; for (int i = 0; i < n; i += 512) a[i] = 1; return a; }
}";

const CASES: [(&str, &str); 7] = [
    ("größe", "größe"),
    ("wrong", "right"),
    ("deep", "1000000"),
    ("crash", ""),
    ("hoard", "400"),
    ("litter", "65536"),
    ("slow", ""),
];
const FLAGS: &str = "--all --sandbox require --time-limit 2s --memory-limit 128MiB";

#[track_caller]
fn assert_every_verdict(solution: &serde_json::Value, crash: &str) {
    let expected = [
        ("AC", ""),
        ("WA", ""),
        ("AC", ""),
        ("RE", crash),
        ("MLE", ""),
        ("AC", ""),
        ("TLE", ""),
    ];
    assert_cases(solution, &expected);
}

#[test]
fn a_kotlin_submission_of_several_files_earns_each_verdict() {
    needs!("kotlinc", "java", "Landlock");
    let folder = Folder::new();
    folder
        .write("p/problem.yaml", "")
        .write(
            "p/submissions/accepted/two/1 größe.kt",
            format!("\u{feff}{KOTLIN}"),
        )
        .write("p/submissions/accepted/two/0.kt", KOTLIN_HELPER)
        .write("p/submissions/accepted/bad.kt", "\nfun main() { oops }");
    for (number, (input, answer)) in CASES.iter().enumerate() {
        folder
            .write(&format!("p/data/secret/{number}.in"), input)
            .write(&format!("p/data/secret/{number}.ans"), answer);
    }
    let report = folder.report(&format!("p {FLAGS}"), 1);
    assert_every_verdict(solution(&report, "two"), "ArrayIndexOutOfBounds");
    let rejected = solution(&report, "bad.kt");
    assert_eq!(rejected["verdict"], "CE");
    let text = rejected.to_string();
    assert!(
        text.contains("bad.kt:2:14: error") && !text.contains("logging"),
        "{text}"
    );
}

fn check_csharp(folder: &Folder) {
    folder
        .write("solutions/p/a, größe.cs", format!("\u{feff}{CSHARP}"))
        .write("solutions/p/Helper.cs", CSHARP_HELPER);
    let report = folder.report(FLAGS, 1);
    assert_every_verdict(solution(&report, "a, größe.cs"), ", at a, größe.cs:5");
    assert_eq!(report["modules"][0]["path"], "solutions/p/Helper.cs");

    folder
        .write("solutions/p/Helper.cs", "\nclass Helper {")
        .judge("'solutions/p/a, größe.cs' --case 1")
        .exits(1)
        .says("CE")
        .says("Helper.cs(2,");
}

#[test]
fn csharp_earns_each_verdict_on_mono() {
    needs!("mcs", "mono", "Landlock");
    let folder = Folder::problem("", &CASES);
    // With `dotnet` on the PATH, that would be taken.
    let tools = folder.outside("tools");
    std::fs::create_dir(&tools).unwrap();
    for tool in ["mcs", "mono"] {
        symlink(which(tool).unwrap(), tools.join(tool)).unwrap();
    }
    check_csharp(&folder.with("PATH", tools));
}

#[test]
fn csharp_earns_each_verdict_on_dotnet() {
    needs!("dotnet", "Landlock");
    check_csharp(&Folder::problem("", &CASES));
}

#[test]
fn a_projects_own_description_of_these_languages_stands() {
    let tables = r#"
        [languages.kotlin]
        extensions = ["kt"]
        run = ["sh", "{source}"]
        [languages.csharp]
        extensions = ["csx"]
        compile = ["install", "{source}", "{binary}"]
        [languages.sharp]
        extensions = ["cs"]
        run = ["sh", "{source}"]"#;
    let folder = Folder::problem(tables, &[("1", "1")]);
    for name in ["a.kt", "b.csx", "c.cs"] {
        folder.script(&format!("solutions/p/{name}"), "cat");
    }
    let report = folder.report("", 0);
    assert_eq!(report["solutions"].as_array().unwrap().len(), 3);
}

#[test]
fn new_starts_from_their_templates() {
    let folder = Folder::problem("", &[]);
    folder.judge("new a --lang kotlin").exits(0);
    folder.judge("new b --lang cs").exits(0);
    assert!(folder.read("solutions/a/main.kt").contains("fun main()"));
    assert!(folder.read("solutions/b/main.cs").contains("void Main()"));
}
