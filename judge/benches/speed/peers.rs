//! Other local judges. Each is `None` where it is not installed.

use crate::measure::{Subject, is_installed};
use crate::workspace::Workspace;

/// Runs `oj` without its check for a newer version.
const OJ: &str =
    "import sys, onlinejudge_command.update_checking as updates, onlinejudge_command.main as oj
updates.run = lambda: True
oj.main(sys.argv[1:])";

pub fn toster(
    workspace: &Workspace,
    binary: &str,
    cases: &str,
    jobs: usize,
) -> Option<Subject<'static>> {
    if !is_installed("toster") {
        return None;
    }
    let mut toster = workspace.command_line(&format!("toster ./{binary} --io {cases}"));
    toster.env("RAYON_NUM_THREADS", jobs.to_string());
    Some(Subject::command("toster", toster))
}

pub fn oj(
    workspace: &Workspace,
    binary: &str,
    cases: &str,
    jobs: usize,
) -> Option<Subject<'static>> {
    let mut import = workspace.command_line("python3 -c");
    import.arg("import onlinejudge_command");
    if !import.output().ok()?.status.success() {
        return None;
    }
    let mut oj = workspace.command_line("python3 -c");
    oj.args([OJ, "test", "-c", &format!("./{binary}"), "-d", cases]);
    if jobs > 1 {
        oj.arg(format!("-j{jobs}"));
    }
    Some(Subject::command("oj", oj))
}
