//! What a user's own compile command does to files, and what the judge makes of it.

use crate::support::*;

fn compiled_by_shell(script: &str) -> Folder {
    let settings = format!("[languages.c]\ncompile = ['sh', '-c', '{script}']");
    Folder::problem(&settings, &[("", "1")])
}

#[test]
fn a_header_in_shared_memory_counts() {
    needs!("gcc", "Linux");
    let Ok(shared) = tempfile::tempdir_in("/dev/shm") else {
        return;
    };
    let header = shared.path().join("value.h");
    let folder = Folder::problem("", &[("", "1")]);
    folder.c(
        "solutions/p/a.c",
        &format!("#include {header:?}"),
        "printf(\"%d\", VALUE)",
    );
    for (value, code) in [(1, 0), (2, 1)] {
        std::fs::write(&header, format!("#define VALUE {value}")).unwrap();
        folder.judge("").exits(code);
    }
}

#[test]
fn a_file_that_is_opened_for_writing_too_counts() {
    needs!("gcc");
    let folder = compiled_by_shell("gcc -DVALUE=$(cat <>value) {source} -o {binary}");
    folder.c("solutions/p/a.c", "", "printf(\"%d\", VALUE)");
    folder.write("value", "1").judge("").exits(0);
    folder
        .write("value", "2")
        .judge("")
        .exits(1)
        .says("got `2`");
}

#[test]
fn a_file_that_the_build_made_and_the_user_edited_counts() {
    needs!("gcc");
    let folder = compiled_by_shell(
        "[ -f made/value.h ] || cp made/usual.h made/value.h; gcc -Imade {source} -o {binary}",
    );
    folder.c(
        "solutions/p/a.c",
        "#include <value.h>",
        "printf(\"%d\", VALUE)",
    );
    folder
        .write("made/usual.h", "#define VALUE 1")
        .judge("")
        .exits(0);
    folder
        .write("made/value.h", "#define VALUE 2")
        .judge("")
        .exits(1)
        .says("got `2`");
}

#[test]
fn builds_that_share_an_intermediate_file_do_not_get_each_others_code() {
    needs!("gcc", "Landlock");
    let folder =
        compiled_by_shell("gcc -c {source} -o main.o && sleep 0.3 && gcc main.o -o {binary}");
    folder.c("solutions/p/a.c", "", "puts(\"1\")").c(
        "solutions/p/wrong_answer/b.c",
        "",
        "puts(\"2\")",
    );
    folder
        .judge("")
        .exits(2)
        .says("main.o")
        .says("{folder}")
        .omits("CE");
    folder.judge("--sandbox off -j2").exits(0);
}

#[test]
fn a_file_that_a_build_moves_and_moves_back_counts() {
    needs!("gcc");
    let folder = compiled_by_shell(
        "rm -f cases/p/none; mv inc/v.txt inc/v.h; gcc -Iinc {source} -o {binary}; mv inc/v.h inc/v.txt",
    );
    folder.c("solutions/p/a.c", "#include <v.h>", "puts(V)");
    folder
        .write("inc/v.txt", "#define V \"1\"")
        .judge("")
        .exits(0);
    folder
        .write("inc/v.txt", "#define V \"2\"")
        .judge("")
        .exits(1);
}

#[test]
fn a_build_is_stopped_before_it_changes_a_case() {
    needs!("gcc", "Landlock");
    for harm in [
        "echo 2 >cases/p/1.out",
        "echo 2 >>cases/p/1.out",
        "echo 2 >cases/p/2.in",
        "ln -s cases/p/1.out link; echo 2 >link",
        "rm cases/p/1.out",
        "rm -r cases",
        "ln -s 1.in cases/p/2.in",
        "ln judge.toml cases/p/2.in",
        "chmod 0 cases/p/1.out",
        "mv cases/p/1.out cases/p/2.out",
        "touch new; mv new cases/p/1.out",
        "mv ../project ../moved",
    ] {
        let folder = compiled_by_shell(&format!("{harm}; gcc {{source}} -o {{binary}}"));
        folder
            .c("solutions/p/a.c", "", "puts(\"2\")")
            .judge("")
            .exits(2)
            .says("a build was stopped from changing this");
        assert_eq!(folder.shell("ls cases/p").stdout, "1.in\n1.out\n", "{harm}");
        assert_eq!(folder.read("cases/p/1.out"), "1", "{harm}");
    }
}

#[test]
fn a_build_with_too_many_processes_says_so() {
    needs!("Linux");
    compiled_by_shell("for i in $(seq 300); do sleep 20 & done; wait")
        .write("solutions/p/a.c", "int main() {}")
        .judge("")
        .exits(1)
        .says("the build started more than 256 processes");
}
