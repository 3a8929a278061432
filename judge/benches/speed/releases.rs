//! The first build and the tests, against those of the first release.

use std::process::Command;

use crate::measure::{Subject, compare, run};
use crate::workspace::{REPOSITORY, Workspace};

const FIRST_RELEASE: &str = "c6c1262";

/// A clone of one commit, with its crates downloaded and nothing built.
struct Checkout<'a> {
    workspace: &'a Workspace,
    commit: &'static str,
}

impl<'a> Checkout<'a> {
    fn new(workspace: &'a Workspace, commit: &'static str) -> Checkout<'a> {
        let checkout = Checkout { workspace, commit };
        let mut clone = workspace.command_line("git clone --quiet");
        run(clone.args([REPOSITORY, commit]));
        run(&mut checkout.command(&format!("git checkout --quiet {commit}")));
        run(&mut checkout.command("cargo fetch"));
        checkout
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.workspace.command_line(line);
        command
            .current_dir(self.workspace.path(self.commit))
            .env_remove("CARGO_TARGET_DIR");
        command
    }
}

pub fn first_build_and_tests(workspace: &Workspace) {
    let [first, this] = [FIRST_RELEASE, "HEAD"].map(|commit| Checkout::new(workspace, commit));
    let compare_once = |line: &str| {
        let subjects = vec![
            Subject::command("the first release", first.command(line)),
            Subject::command("the last commit", this.command(line)),
        ];
        compare(line, 1, subjects);
    };
    compare_once("cargo run -p judge");
    for checkout in [&first, &this] {
        run(&mut checkout.command("cargo test --workspace --no-run"));
    }
    compare_once("cargo test --workspace");
}
