//! `cargo bench -p judge [-- NAME...]`: the judge, with every limit and confinement on, against a
//! bare loop and against its peers. `docs/performance.md` has the results.

mod measure;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use measure::{
    Contender, bare_loop, bare_loop_in_memory, command, is_installed, print_peak_memory, race, run,
};
use tempfile::TempDir;

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs `oj` without its look for a newer version.
const OJ: &str =
    "import sys, onlinejudge_command.update_checking as updates, onlinejudge_command.main as oj
updates.run = lambda: True
oj.main(sys.argv[1:])";

/// A compiled language: its extension, a program that prints 3, and how to build and run it by hand.
const LANGUAGES: [(&str, &str, &str, &str); 5] = [
    (
        "c",
        "#include <stdio.h>\nint main(void) { puts(\"3\"); }",
        "gcc -O2 -static -o own Main.c",
        "./own",
    ),
    (
        "cpp",
        "#include <iostream>\nint main() { std::cout << 3; }",
        "g++ -O2 -static -o own Main.cpp",
        "./own",
    ),
    (
        "rs",
        "fn main() { println!(\"3\"); }",
        "rustc -O -Ctarget-feature=+crt-static -o own Main.rs",
        "./own",
    ),
    (
        "go",
        "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }",
        "go build -o own Main.go",
        "./own",
    ),
    (
        "java",
        "class Main { public static void main(String[] a) { System.out.println(3); } }",
        "javac Main.java",
        "java -Xmx256m -Xss256m -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData Main",
    ),
];

struct Bench(TempDir);

type Measurement = fn(&Bench);

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let all: [(&str, Measurement); 6] = [
        ("tiny", Bench::tiny_cases),
        ("prove", Bench::prove),
        ("output", Bench::large_output),
        ("one", Bench::one_case),
        ("many", Bench::many_cases),
        ("dev", Bench::dev_profile),
    ];
    for (_, measure) in all
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        measure(&Bench(TempDir::new().expect("there is a temporary folder")));
    }
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("it lies in a folder"))
            .and_then(|()| fs::write(&path, text))
            .expect("the file is written");
        path
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("JUDGE_CACHE", self.path("cache"));
        command
    }

    fn line(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        self.command(
            if program.contains('/') {
                self.path(program)
            } else {
                program.into()
            },
            arguments,
        )
    }

    fn judge(&self, arguments: &str) -> Command {
        self.command(JUDGE, &format!("{arguments} --sandbox require"))
    }

    /// Builds a C program by hand, and has the judge cache its own build of it.
    fn compile(&self, name: &str, source: &str) -> PathBuf {
        self.write(&format!("{name}.c"), source);
        run(&mut self.line(&format!("gcc -O2 -static -o {name} {name}.c")));
        self.judge(&format!("exec {name}.c"))
            .stdin(std::process::Stdio::null())
            .output()
            .expect("the judge runs");
        self.path(name)
    }

    fn additions(&self, count: usize) -> Vec<PathBuf> {
        let case = |number: usize| {
            self.write(
                &format!("{count}/{number}.out"),
                format!("{}\n", number + 1),
            );
            self.write(&format!("{count}/{number}.in"), format!("{number} 1\n"))
        };
        (0..count).map(case).collect()
    }

    fn peers(
        &self,
        binary: &str,
        cases: &str,
        jobs: usize,
        with_oj: bool,
    ) -> Vec<Contender<'static>> {
        let mut toster = self.line(&format!("toster ./{binary} --io {cases}"));
        toster.env("RAYON_NUM_THREADS", jobs.to_string());
        let mut oj = self.line("python3 -c");
        oj.args([OJ, "test", "-c", &format!("./{binary}"), "-d", cases])
            .args((jobs > 1).then(|| format!("-j{jobs}")));
        let has_oj = with_oj
            && self
                .line("python3 -c")
                .arg("import onlinejudge_command")
                .output()
                .is_ok_and(|output| output.status.success());
        [
            is_installed("toster").then(|| command("toster", toster)),
            has_oj.then(|| command("oj", oj)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn tiny_cases(&self) {
        let binary = self.compile("add", include_str!("programs/add.c"));
        for (count, rounds) in [(1000, 9), (10_000, 3)] {
            let inputs = self.additions(count);
            for jobs in [1, 2] {
                let (binary, inputs) = (&binary, &inputs);
                let mut contenders: Vec<Contender<'_>> = vec![
                    (
                        "bare loop",
                        Box::new(move || bare_loop(binary, inputs, jobs)),
                    ),
                    command(
                        "judge",
                        self.judge(&format!("add.c --cases {count} -j {jobs}")),
                    ),
                ];
                contenders.extend(self.peers(
                    "add",
                    &count.to_string(),
                    jobs,
                    count == 1000 && jobs == 2,
                ));
                race(
                    &format!("{count} tiny cases, -j {jobs}"),
                    rounds,
                    contenders,
                );
            }
        }
    }

    fn prove(&self) {
        let parity = format!("{REPOSITORY}/solutions/poj2965/parity.rs");
        run(self
            .line("rustc --edition=2021 -Copt-level=3 -Ctarget-feature=+crt-static -o parity")
            .arg(&parity));
        let judge = |arguments: &str| {
            let mut judge = self.judge(arguments);
            judge.current_dir(REPOSITORY);
            judge
        };
        run(&mut judge("solutions/poj2965/parity.rs"));
        let cases: Vec<(String, String)> = (1..=u16::MAX).map(refrigerator_case).collect();
        let contenders: Vec<Contender<'_>> = vec![
            (
                "bare loop",
                Box::new(|| bare_loop_in_memory(&self.path("parity"), &cases, 2)),
            ),
            command("judge", judge("prove poj2965 parity.rs -j 2")),
        ];
        race("all 65,535 refrigerator boards, -j 2", 3, contenders);
    }

    fn large_output(&self) {
        let binary = self.compile("numbers", include_str!("programs/numbers.c"));
        let answer = Command::new(binary)
            .output()
            .expect("the binary runs")
            .stdout;
        let on_one_line: Vec<u8> = answer
            .iter()
            .map(|&byte| if byte == b'\n' { b' ' } else { byte })
            .collect();
        for (folder, answer) in [("same", answer), ("spaced", on_one_line)] {
            self.write(&format!("{folder}/1.in"), "\n");
            self.write(&format!("{folder}/1.out"), answer);
        }
        let mut pipe = self.line("sh -c");
        pipe.arg("./numbers | cmp - same/1.out");
        let mut contenders = vec![
            command("a pipe into cmp", pipe),
            command("judge", self.judge("numbers.c --cases same")),
            command(
                "judge, all spacing differs",
                self.judge("numbers.c --cases spaced"),
            ),
        ];
        contenders.extend(self.peers("numbers", "same", 1, true));
        race("one output of 50 MB", 7, contenders);
        print_peak_memory(self.judge("numbers.c --cases spaced"));
    }

    fn one_case(&self) {
        self.write("one/1.in", "\n");
        self.write("one/1.out", "3\n");
        for (extension, source, compile, start) in LANGUAGES {
            if compile.split(' ').next().is_some_and(is_installed) {
                self.write(&format!("Main.{extension}"), source);
                let _ = fs::remove_file(self.path("own"));
                run(&mut self.line(compile));
                let mut judge = self.judge(&format!("Main.{extension} --cases one"));
                run(&mut judge);
                race(
                    &format!("one case, .{extension}"),
                    31,
                    vec![
                        command("the solution alone", self.line(start)),
                        command("judge", judge),
                    ],
                );
            }
        }
    }

    fn many_cases(&self) {
        self.compile("add", include_str!("programs/add.c"));
        let judge = |count: usize| self.judge(&format!("add.c --cases {count} -j 2"));
        let contenders =
            [("10,000 cases", 10_000), ("100,000 cases", 100_000)].map(|(name, count)| {
                self.additions(count);
                command(name, judge(count))
            });
        race(
            "growth with the number of cases, -j 2",
            3,
            contenders.into(),
        );
        print_peak_memory(judge(100_000));
    }

    fn dev_profile(&self) {
        run(self.line("cargo build -p judge").current_dir(REPOSITORY));
        self.compile("add", include_str!("programs/add.c"));
        self.additions(1000);
        let arguments = "add.c --cases 1000 -j 2";
        let dev = self.command(Path::new(JUDGE).with_file_name("../debug/judge"), arguments);
        race(
            "1000 tiny cases, -j 2, by build",
            9,
            vec![
                command("release", self.judge(arguments)),
                command("as `cargo run` builds it", dev),
            ],
        );
    }
}

/// A board and its answer, in the order in which the parity solution prints it.
fn refrigerator_case(board: u16) -> (String, String) {
    let is_closed = |cell: &usize| board >> cell & 1 == 1;
    let row = |row: usize| {
        (0..4)
            .map(move |column| {
                if is_closed(&(4 * row + column)) {
                    '+'
                } else {
                    '-'
                }
            })
            .chain(['\n'])
    };
    let closed_in_line = |cell: usize| {
        (0..16)
            .filter(is_closed)
            .filter(|other| other / 4 == cell / 4 || other % 4 == cell % 4)
            .count()
    };
    let moves: Vec<String> = (0..16)
        .filter(|&cell| closed_in_line(cell) % 2 == 1)
        .map(|cell| format!("{} {}\n", cell / 4 + 1, cell % 4 + 1))
        .collect();
    (
        (0..4).flat_map(row).collect(),
        format!("{}\n{}", moves.len(), moves.concat()),
    )
}
