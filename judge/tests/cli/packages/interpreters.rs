//! Which shell and which Python run a package's programs.

use super::*;

#[test]
fn sh_files_are_bash() {
    needs!("bash");
    let folder = echo_package(CURRENT);
    folder
        .write(
            "pack/include/bash/library.inc",
            "first() { echo ${words[0]}; }",
        )
        .write(
            "pack/input_validators/v.sh",
            "read -a words; [[ ${words[0]} == 1 ]] && exit 42",
        );
    let source = r#"read -a words; source "$(dirname "$0")/library.inc"; first"#;
    submit(&folder, &[("accepted/echo.sh", source)]);
    folder.judge("pack").exits(0).omits("warning");
}

/// Puts on `PATH` a `python3` that has a `numpy`, and a stand-in for PyPy: the same Python with
/// `pypy` in `sys._xoptions`.
fn with_pythons(folder: Folder) -> Folder {
    let tools = folder.outside("tools/bin").display().to_string();
    // The judge asks an interpreter for its real path, and runs that.
    let own_path = format!(
        "import sys; 'pypy' in sys._xoptions and setattr(sys, 'executable', '{tools}/pypy3')"
    );
    folder.write("pypy.pth", own_path).write("numpy.py", "");
    let install = "python3 -m venv --without-pip ../tools
        mv pypy.pth numpy.py ../tools/lib/python*/site-packages";
    folder.shell(install).exits(0);
    folder.script(
        "../tools/bin/pypy3",
        &format!(r#"exec {tools}/python3 -X pypy "$@""#),
    );
    folder.with(
        "PATH",
        format!("{tools}:{}", std::env::var("PATH").unwrap()),
    )
}

#[test]
fn pypy_runs_only_programs_that_need_no_more_than_it_has() {
    needs!("python3");
    let folder = with_pythons(package(CURRENT, &[("secret/1", "", "")]));
    let on_pypy = "import sys\nassert 'pypy' in sys._xoptions\n";
    let on_cpython = "import sys\nassert 'pypy' not in sys._xoptions\n";
    let guarded = format!("{on_pypy}try: import not_installed\nexcept ImportError: pass");
    submit(
        &folder,
        &[
            (
                "accepted/plain.py",
                &format!("{on_pypy}import heapq\n'import numpy'"),
            ),
            ("accepted/guarded.py", &guarded),
            ("accepted/declared.py", on_cpython),
            (
                "accepted/several/main.py",
                &format!("{on_cpython}import helper"),
            ),
            (
                "accepted/several/helper.py",
                "def f():\n    from numpy import array",
            ),
            (
                "submissions.yaml",
                "accepted/declared.py: {language: python3numpy}",
            ),
        ],
    );
    folder.write(
        "pack/input_validators/v.py",
        format!("{on_cpython}import numpy\nsys.exit(42)"),
    );
    folder.write("mine.py", format!("{on_cpython}import numpy"));
    let flags = "--time-limit 10s --sandbox off";
    folder
        .judge(&format!("pack {flags}"))
        .exits(0)
        .says("4 solutions")
        .omits("skipped");
    folder
        .judge(&format!("mine.py --problem pack {flags}"))
        .exits(0);
}
