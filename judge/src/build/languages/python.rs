//! Python. The interpreter itself says where it is, where it looks and what a source imports.

use std::path::{Path, PathBuf};

use crate::build::environment::search_path;
use crate::build::job::Job;
use crate::build::product::WarmStart;
use crate::build::toolchain::{Imports, Toolchain, choose_main, replace_runner, unusable};
use crate::build::{BuildError, Language, tools};

/// Prints its own path, the base of the user's packages and its search path. Python 2 takes it too.
const LOCATE: &str = "import site, sys; \
    print('\\n'.join([sys.executable, site.USER_BASE or ''] + [p for p in sys.path if p]))";
const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

const TEMPLATE: &str = "\
import sys


def main() -> None:
    tokens: list[str] = sys.stdin.read().split()


main()
";

pub struct Python;

impl Toolchain for Python {
    fn language(&self) -> Language {
        Language {
            compile: ["python3", "-I", "-c", CHECK_SYNTAX, "{source}"]
                .map(String::from)
                .into(),
            template: TEMPLATE,
            ..Language::new("python", "py py3", "", "python3 -B {source}")
        }
    }

    fn runs(&self, language: &Language) -> bool {
        matches!(language.runner_family().as_str(), "python" | "pypy")
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        let python = if self.runs(job.language) {
            locate(job)?;
            if job
                .language
                .run
                .last()
                .is_some_and(|word| word == "{source}")
            {
                job.product.warm_start = Some(WarmStart::Python);
            }
            job.product.runner.clone()
        } else {
            tools::find("python3", &job.settings.root)
        };
        if let Some(python) = python {
            let candidates = find_imports(job, &python)?;
            choose_main(job, &candidates);
        }
        job.compile()
    }

    fn build_variant(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if job.language.compile.first() == job.language.run.first() {
            job.compiler = job.product.runner.clone();
        }
        job.compile()
    }
}

fn locate(job: &mut Job<'_>) -> Result<(), BuildError> {
    let answer = job.ask(&job.step(&job.product.runner).with(["-B", "-c", LOCATE]));
    let answer = answer.map_err(|failure| unusable(job, failure))?;
    let mut lines = answer.lines();
    replace_runner(job, lines.next().unwrap_or_default().into());
    // The program's `HOME` is its scratch folder, where no package is installed.
    job.product.variables.push((
        "PYTHONUSERBASE".into(),
        lines.next().unwrap_or_default().into(),
    ));
    for name in ["PYTHONHOME", "PYTHONNOUSERSITE"] {
        job.product
            .variables
            .extend(std::env::var_os(name).map(|value| (name.into(), value)));
    }
    job.product.readable.extend(lines.map(PathBuf::from));
    Ok(())
}

fn find_imports(job: &mut Job<'_>, python: &Path) -> Result<Vec<Imports>, BuildError> {
    let script = ["-I", "-B", "-c", include_str!("python_imports.py")];
    let folders = search_path("PYTHONPATH", &job.settings.libraries);
    let mut found: Vec<Imports> = Vec::new();
    for candidate in job.main_candidates() {
        let step = job
            .step([python])
            .with(script)
            .with([candidate])
            .with(&folders);
        match job.ask(&step).map(|json| serde_json::from_str(&json)) {
            Ok(Ok(imports)) => found.push(imports),
            // An old Python cannot tell. Its program still runs, and no file is taken for a module.
            Ok(Err(_)) | Err(BuildError::Rejected(_)) => {}
            Err(other) => return Err(other),
        }
    }
    Ok(found)
}
