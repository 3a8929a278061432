//! Builds happen exactly when they must.

use rustix::process::Signal;

use crate::support::*;

/// A project whose C compiler logs its builds, and can be made to report another version or to wait.
fn counted() -> Folder {
    let folder = Folder::problem(
        "[languages.c]\ncompile = ['tools/gcc', '-o', '{binary}', '{source}']",
        &[("", "1")],
    );
    let tools = folder.path("tools");
    let tools = tools.display();
    let script = format!(
        r#"[ "$1" != --version ] || exec cat {tools}/version; echo >>{tools}/log; [ ! -e {tools}/slow ] || {{ echo half >"$2"; sleep 30; }}; exec gcc "$@""#
    );
    folder.script("tools/gcc", &script).write("tools/version", "1").write("tools/log", "");
    folder
        .write("include/outer.h", "#include \"inner one.h\"")
        .write("include/inner one.h", "#define VALUE 1");
    folder.c(
        "solutions/p/a.c",
        "#define HEADER \"../../include/outer.h\"\n#include HEADER",
        "printf(\"%d\", VALUE)",
    );
    folder
}

fn builds(folder: &Folder) -> usize {
    folder.read("tools/log").len()
}

#[test]
fn a_build_depends_on_its_headers_its_command_and_its_compiler_and_nothing_else() {
    needs!("gcc");
    let folder = counted();
    let judged = |code: i32| (folder.judge("").exits(code), builds(&folder)).1;
    assert_eq!([judged(0), judged(0)], [1, 1]);
    folder
        .write("solutions/p/a.c", folder.read("solutions/p/a.c"))
        .write("cases/p/2.in", "")
        .write("cases/p/2.out", "1");
    assert_eq!(judged(0), 1);
    folder.write("include/inner one.h", "#define VALUE 2");
    assert_eq!(judged(1), 2);
    folder.write("tools/version", "2");
    assert_eq!(judged(1), 3);
    folder.write("judge.toml", folder.read("judge.toml").replace("'-o'", "'-O1', '-o'"));
    assert_eq!(judged(1), 4);
    // Only the last build and the link to it are kept.
    assert_eq!(folder.outside("cache/builds").read_dir().unwrap().count(), 2);
}

#[test]
fn a_killed_build_two_judges_at_once_and_a_damaged_build_do_no_harm() {
    needs!("gcc");
    let folder = counted();
    folder.write("tools/slow", "");
    let mut judge = folder.start("");
    wait_until("the build has begun", || builds(&folder) == 1);
    judge.signal(Signal::KILL);
    folder.remove("tools/slow");
    for judge in [(); 4].map(|()| folder.judge_command("").spawn().unwrap()) {
        Outcome::of(judge).exits(0);
    }
    folder
        .shell("for program in ../cache/builds/*.*/program; do echo >$program; done; judge")
        .exits(0);
}

#[test]
fn a_changed_rust_module_is_rebuilt_and_is_no_solution_itself() {
    let folder = Folder::problem("", &[("", "1")]);
    folder
        .write("solutions/p/a.rs", "mod value;\nfn main() { println!(\"{}\", value::VALUE); }")
        .write("solutions/p/value.rs", "pub const VALUE: u8 = 1;");
    folder.judge("").exits(0).says("1 solution ");
    folder.write("solutions/p/value.rs", "pub const VALUE: u8 = 2;").judge("").exits(1);
}

#[test]
fn without_a_cache_folder_builds_are_temporary() {
    let folder = Folder::problem("", &[("1", "1")]).with("JUDGE_CACHE", "/dev/null/cache");
    folder.script("solutions/p/a", "cat").judge("").exits(0);
    assert_eq!(folder.outside("temp").read_dir().unwrap().count(), 0);
}
