//! Packages in formats that the judge only names.

use crate::case_archives::zip;
use crate::support::*;

/// Checks the message for the package as a folder and as an archive, and runs the command in it.
#[track_caller]
fn assert_named(files: &[(&str, &str)], packed: &[(&str, &str)], name: &str) {
    let folder = Folder::new();
    folder.script("SOLUTION", "cat");
    for (path, text) in files {
        folder.write(&format!("my task/{path}"), text);
    }
    if !packed.is_empty() {
        folder.write("my task/data.zip", zip(packed));
    }
    let mut writer = zip::ZipWriter::new(std::fs::File::create(folder.path("t.zip")).unwrap());
    let names = files.iter().map(|(path, _)| *path);
    for path in names.chain(packed.first().map(|_| "data.zip")) {
        let path = format!("my task/{path}");
        let options = zip::write::SimpleFileOptions::default();
        writer.start_file(&path, options).unwrap();
        std::io::copy(
            &mut std::fs::File::open(folder.path(&path)).unwrap(),
            &mut writer,
        )
        .unwrap();
    }
    writer.finish().unwrap();

    for line in ["'my task'", "t.zip", "SOLUTION --problem t.zip"] {
        let outcome = folder.judge(line).exits(2).says(name).says("subtasks");
        let mut lines = outcome
            .text
            .lines()
            .map(|line| line.trim_start_matches([' ', '|']));
        let command = lines.find(|line| line.starts_with("judge SOL")).unwrap();
        folder.shell(command).exits(0).says("1/1");
    }
}

#[test]
fn a_cms_task_is_named() {
    let files = [
        ("task.yaml", "name: echo"),
        ("gen/GEN", ""),
        ("gen/small.in", "1"),
        ("input/input0.txt", "1"),
        ("output/output0.txt", "1"),
    ];
    assert_named(&files, &[], "a CMS task in the Italian format");
}

#[test]
fn a_hydro_package_is_not_taken_for_an_icpc_one() {
    let files = [
        ("problem.yaml", "pid: P1\ntitle: Echo"),
        ("testdata/config.yaml", "time: 1s"),
        ("testdata/1.in", "1"),
        ("testdata/1.out", "1"),
    ];
    assert_named(&files, &[], "a Hydro package");
}

#[test]
fn a_dmoj_problem_is_named() {
    let files = [(
        "init.yml",
        "archive: 'data.zip'\r\ntest_cases:\r\n- {in: a.1.in, out: a.1.out}",
    )];
    assert_named(
        &files,
        &[("a.1.in", "1"), ("a.1.out", "1")],
        "a DMOJ problem",
    );
}

#[test]
fn a_library_checker_problem_is_named() {
    let files = [
        ("info.toml", "timelimit = 2.0"),
        ("gen/example_00.in", "1"),
        ("in/example_00.in", "1"),
        ("out/example_00.out", "1"),
    ];
    assert_named(&files, &[], "a Library Checker problem");
    let folder = Folder::new();
    folder.write("info.toml", "").write("gen/random.cpp", "");
    folder.judge("").exits(2).says("Generate its cases with");
}
