//! Chooses between PyPy, which contests use, and CPython, which NumPy and its like need.
//!
//! The interpreters themselves are asked. They parse the programs, and run none of them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::spelling::is_listed;
use crate::build::{Language, Source};

const PYPY: &str = "pypy3";
const CPYTHON: &str = "python3";

/// Prints a file's index and a module, for each import that the interpreter cannot find.
const LIST_MISSING_IMPORTS: &str = "
import ast, importlib.util, sys
for index, path in enumerate(sys.argv[1:]):
    try:
        with open(path, 'rb') as file:
            tree = ast.parse(file.read())
    except Exception:
        continue
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            names.add(node.module)
    for module in {name.split('.')[0] for name in names}:
        if module not in sys.modules and not importlib.util.find_spec(module):
            print(index, module)
";

/// Prints those of the named modules that are installed. The current folder is not searched.
const LIST_INSTALLED: &str = "
import sys
sys.path = [folder for folder in sys.path if folder]
import importlib.util
print(*filter(importlib.util.find_spec, sys.argv[1:]))
";

/// The same language on PyPy, if that is installed.
pub fn on_pypy(python: &Language) -> Option<Language> {
    which::which(PYPY).ok()?;
    let mut pypy = python.clone();
    for word in pypy
        .compile
        .iter_mut()
        .chain(&mut pypy.run)
        .filter(|word| *word == CPYTHON)
    {
        *word = PYPY.into();
    }
    Some(pypy)
}

/// Moves the sources that need it from PyPy to `cpython`.
pub fn use_cpython_where_needed(mut sources: Vec<&mut Source>, cpython: &Arc<Language>) {
    let runs_on_pypy =
        |language: &Arc<Language>| language.name == cpython.name && language.run != cpython.run;
    sources.retain(|source| source.language.as_ref().is_some_and(runs_on_pypy));
    let files: BTreeSet<PathBuf> = sources.iter().flat_map(|source| source.files()).collect();
    let files: Vec<PathBuf> = files
        .into_iter()
        .filter(|file| cpython.claims(file))
        .collect();
    if files.is_empty() {
        return;
    }
    // A PyPy that cannot answer could not run the programs either.
    let needing = files_needing_cpython(&files).unwrap_or_else(|| files.iter().collect());
    for source in sources {
        if source.files().iter().any(|file| needing.contains(file)) {
            source.language = Some(cpython.clone());
        }
    }
}

/// Those that import a module which is installed for CPython, and is not part of PyPy.
fn files_needing_cpython(files: &[PathBuf]) -> Option<BTreeSet<&PathBuf>> {
    // `-S` hides installed modules: Debian's PyPy sees those of CPython, but cannot load them.
    let answer = stdout_of(
        Command::new(PYPY)
            .args(["-I", "-S", "-c", LIST_MISSING_IMPORTS])
            .args(files),
    )?;
    let read_line = |line| {
        let (index, module) = str::split_once(line, ' ')?;
        Some((files.get(index.parse::<usize>().ok()?)?, module))
    };
    let mut imports: Vec<(&PathBuf, &str)> = answer.lines().filter_map(read_line).collect();
    if imports.is_empty() {
        return Some(BTreeSet::new());
    }
    let modules: BTreeSet<&str> = imports.iter().map(|(_, module)| *module).collect();
    let installed = stdout_of(
        Command::new(CPYTHON)
            .args(["-c", LIST_INSTALLED])
            .args(modules),
    );
    let installed = installed.unwrap_or_default();
    imports.retain(|(_, module)| is_listed(module, &installed));
    Some(imports.into_iter().map(|(file, _)| file).collect())
}

fn stdout_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
