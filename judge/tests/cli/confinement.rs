//! What a solution can and cannot reach.

use std::net::TcpListener;

use crate::support::*;

/// Prints the name of each forbidden thing that it could do.
fn prober(folder: &Folder, port: u16) {
    let declarations = "#include <arpa/inet.h>\n#include <dirent.h>\n#include <sys/stat.h>";
    let (root, outside) = (folder.path(""), folder.outside("temp"));
    let (root, outside) = (root.display(), outside.display());
    let main = format!(
        r#"struct sockaddr_in to = {{ .sin_family = AF_INET, .sin_port = htons({port}), .sin_addr.s_addr = htonl(INADDR_LOOPBACK) }};
        if (getenv("SECRET")) puts("secret");
        if (fopen("{root}/cases/p/1.out", "r")) puts("answer");
        if (opendir("{root}/cases/p")) puts("listing");
        if (fopen("{root}/judge.toml", "a")) puts("project");
        if (chmod("{root}/judge.toml", 0644) == 0) puts("mode");
        if (fopen("{outside}/dropped", "w")) puts("temp");
        if (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0) puts("network");
        if (kill(getppid(), 0) == 0) puts("launcher");
        int entries = 0;
        for (DIR *here = opendir("."); readdir(here);) entries++;
        assert(entries == 2 && fopen("own", "w") && fopen("/dev/null", "w") && fopen("/dev/stdin", "r") && kill(getpid(), 0) == 0);
        puts("end")"#
    );
    folder.c("solutions/p/a.c", declarations, &main);
}

#[test]
fn a_solution_reaches_only_its_scratch_folder() {
    needs!("gcc", "Landlock");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    // The second input is large enough to be handed over as the file itself.
    let large = "1\n".repeat(100_000);
    let make = || Folder::problem("", &[("", "end"), (&large, "end")]).with("SECRET", "hush");
    for folder in [make(), make().without_root()] {
        prober(&folder, listener.local_addr().unwrap().port());
        folder.judge("--sandbox require -j 1").exits(0);
        assert!(listener.accept().is_err());

        let report = folder.report("--sandbox off --case 1", 1);
        assert_eq!(
            report["solutions"][0]["cases"][0]["detail"]["output"],
            "answer\nlisting\nproject\nmode\ntemp\nnetwork\nlauncher\nend\n"
        );
        wait_until("the unconfined run's connection shows", || listener.accept().is_ok());
    }
}

#[test]
fn a_compiler_sees_neither_answers_nor_secrets() {
    needs!("Landlock");
    let folder = Folder::problem("", &[("", "42")]).with("SECRET", "42");
    folder.write(
        "solutions/p/answer.rs",
        "fn main() { print!(include_str!(\"../../cases/p/1.out\")); }",
    );
    folder.write("solutions/p/secret.rs", "fn main() { print!(env!(\"SECRET\")); }");
    let report = folder.report("", 1);
    assert_eq!(
        [&solution(&report, "answer.rs")["verdict"], &solution(&report, "secret.rs")["verdict"]],
        ["CE", "CE"]
    );
}

#[test]
fn a_toolchain_in_a_home_folder_runs_but_does_not_open_the_cases_within_it() {
    needs!("Landlock");
    let folder = Folder::new();
    folder
        .script("tool/bin/interpreter", r#". "${0%/*}/../lib/greeting"; . "$1""#)
        .write("tool/lib/greeting", "echo hello");
    let answer = folder.path("tool/lib/project/cases/p/1.out");
    folder.write(
        "tool/lib/project/judge.toml",
        "[languages.own]\nextensions = ['own']\nrun = ['interpreter', '{source}']",
    );
    folder
        .write("tool/lib/project/cases/p/1.in", "")
        .write("tool/lib/project/cases/p/1.out", "hello");
    folder.write("tool/lib/project/solutions/p/a.own", format!("cat {} || true", answer.display()));
    folder.shell("PATH=$PWD/tool/bin:$PATH judge -C tool/lib/project --sandbox require").exits(0);
}
