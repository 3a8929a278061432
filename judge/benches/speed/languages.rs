//! A program that prints 3 in each compiled language, and how to build and run it without a judge.

pub struct Language {
    pub extension: &'static str,
    pub source: &'static str,
    pub compile: &'static str,
    pub run: &'static str,
}

impl Language {
    pub fn compiler(&self) -> &str {
        self.compile.split(' ').next().unwrap_or_default()
    }
}

pub const LANGUAGES: [Language; 5] = [
    Language {
        extension: "c",
        source: "#include <stdio.h>\nint main(void) { puts(\"3\"); }",
        compile: "gcc -O2 -static -o own Main.c",
        run: "./own",
    },
    Language {
        extension: "cpp",
        source: "#include <iostream>\nint main() { std::cout << 3; }",
        compile: "g++ -O2 -static -o own Main.cpp",
        run: "./own",
    },
    Language {
        extension: "rs",
        source: "fn main() { println!(\"3\"); }",
        compile: "rustc -O -Ctarget-feature=+crt-static -o own Main.rs",
        run: "./own",
    },
    Language {
        extension: "go",
        source: "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }",
        compile: "go build -o own Main.go",
        run: "./own",
    },
    Language {
        extension: "java",
        source: "class Main { public static void main(String[] a) { System.out.println(3); } }",
        compile: "javac Main.java",
        run: "java -Xmx256m -Xss256m -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData Main",
    },
];
