//! Works out the language, files and entry point of a program in a package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::spelling::is_listed;
use super::{Package, python};
use crate::model::{Fault, Result};
use crate::project::paths::{extension, file_name};
use crate::project::{Bundle, Language, Languages, Source, source_text};

/// The inner error says why the program cannot be run here.
pub type Runnable = Result<Result<Source, String>>;

/// Interpreters that juries use, on top of the built-in languages.
const SCRIPTS: [(&str, &str, &str); 7] = [
    ("python2", "py2", "python2 -B {source}"),
    // In the format, `.sh` means Bash.
    ("sh", "sh", "bash {source}"),
    ("bash", "bash", "bash {source}"),
    ("ruby", "rb", "ruby {source}"),
    ("php", "php", "php {source}"),
    ("lua", "lua", "lua {source}"),
    ("awk", "awk", "awk -f {source}"),
];

const FOREIGN: [(&str, &str); 14] = [
    ("ctd", "Checktestdata"),
    ("viva", "VIVA"),
    ("kt", "Kotlin"),
    ("cs", "C#"),
    ("hs", "Haskell"),
    ("ml", "OCaml"),
    ("pl", "Prolog or Perl"),
    ("plg", "Prolog"),
    ("scala", "Scala"),
    ("lisp", "Lisp"),
    ("pas", "Pascal"),
    ("swift", "Swift"),
    ("R", "R"),
    ("ts", "TypeScript"),
];

/// The format's codes for languages.
const CODES: &str = "ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir \
    erlang forth fortran fsharp gerbil go haskell java javaalgs4 javascript julia \
    kotlin lisp lua modula2 nim objectivec ocaml octave odin pascal perl php \
    prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk \
    snobol swift typescript visualbasic zig";

/// Links can make a few folders look like endlessly many.
const MAX_FILES: usize = 10_000;

pub fn foreign_language(file: &Path) -> Option<&'static str> {
    FOREIGN
        .iter()
        .find(|(known, _)| *known == extension(file))
        .map(|(_, name)| *name)
}

pub fn contest_languages(own: &Languages) -> Languages {
    let mut languages = own.clone();
    for (name, extension, run) in SCRIPTS {
        if own
            .of(&Path::new("file").with_extension(extension))
            .is_none()
        {
            languages.set(Language::new(name, extension, "", run));
        }
    }
    if let Some(pypy) = own
        .named("python")
        .and_then(|python| python::on_pypy(python))
    {
        languages.set(pypy);
    }
    languages
}

/// The format's code for a language.
fn code(language: &Language) -> &str {
    match language.name.as_str() {
        "python" => "python3",
        "sh" => "bash",
        name => name,
    }
}

/// Whether `wanted` names the language, alone or with a library.
pub fn has_code(language: &Language, wanted: &str) -> bool {
    let base = ["gmp", "numpy"]
        .iter()
        .find_map(|library| wanted.strip_suffix(library));
    wanted == language.name || base.unwrap_or(wanted) == code(language)
}

/// A file, or the files under a folder, by their names within the program.
pub fn files_of(path: &Path) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let base = if path.is_dir() {
        path
    } else {
        path.parent().unwrap_or(path)
    };
    let mut files: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
    let walk = WalkDir::new(path).follow_links(true).into_iter();
    for (seen, entry) in walk.filter_entry(|entry| !entry.is_hidden()).enumerate() {
        if seen > MAX_FILES {
            let cause = format!("this holds more files and folders than the limit of {MAX_FILES}");
            return Err(Fault::at(path, cause));
        }
        let entry = entry.map_err(|error| walk_fault(path, &error))?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(base)) {
            files.insert(name.into(), entry.path().into());
        }
    }
    Ok(files)
}

fn walk_fault(top: &Path, error: &walkdir::Error) -> Fault {
    let path = error.path().unwrap_or(top);
    match error.io_error() {
        Some(_) if path.is_symlink() && !path.exists() => {
            Fault::at(path, "this link leads nowhere")
        }
        Some(cause) => Fault::at(path, cause),
        None => Fault::at(path, "these links make a loop"),
    }
}

impl Package {
    pub(super) fn jury_program(&self, path: &Path) -> Runnable {
        let files = files_of(path)?;
        if path.is_dir()
            && ["build", "run"]
                .iter()
                .any(|script| files.contains_key(Path::new(script)))
        {
            return self.source(path, None, files, Some("run".into())).map(Ok);
        }
        let language = match self.language_of(&files) {
            Ok(language) => language,
            Err(cause) => return Ok(Err(cause)),
        };
        let entry = entry_point(&files, &language);
        self.source(path, Some(language), files, entry).map(Ok)
    }

    /// `wanted` and `entry` are what `submissions.yaml` says, if anything.
    pub(super) fn submission(
        &self,
        path: &Path,
        wanted: Option<&str>,
        entry: Option<&str>,
    ) -> Runnable {
        let mut files = files_of(path)?;
        let language = match wanted {
            Some(wanted) => self
                .language_named(wanted)
                .ok_or(format!("the judge cannot build `{wanted}`")),
            None => self.language_of(&files),
        };
        let language = match language {
            Ok(language) => language,
            Err(cause) => return Ok(Err(cause)),
        };
        let own_entry = entry_point(&files, &language);
        let included = self.included_files(&language, wanted)?;
        let driver = included
            .keys()
            .find(|name| is_main(name) && language.claims(name))
            .cloned();
        files.extend(included);
        let entry = entry.map(PathBuf::from).or(driver).or(own_entry);
        self.source(path, Some(language), files, entry).map(Ok)
    }

    fn included_files(
        &self,
        language: &Language,
        wanted: Option<&str>,
    ) -> Result<BTreeMap<PathBuf, PathBuf>> {
        for name in wanted
            .into_iter()
            .chain([code(language), &language.name, "default"])
        {
            let folder = self.folder.join("include").join(name);
            if folder.is_dir() {
                return files_of(&folder);
            }
        }
        Ok(BTreeMap::new())
    }

    fn language_named(&self, code: &str) -> Option<Arc<Language>> {
        if code == "python3numpy" && self.languages.named(code).is_none() {
            return self.cpython.clone();
        }
        let by_code = || {
            self.languages
                .all()
                .iter()
                .find(|language| has_code(language, code))
        };
        self.languages.named(code).or_else(by_code).cloned()
    }

    pub(super) fn is_language_code(&self, name: &str) -> bool {
        is_listed(name, CODES) || self.languages.named(name).is_some()
    }

    fn source(
        &self,
        path: &Path,
        language: Option<Arc<Language>>,
        files: BTreeMap<PathBuf, PathBuf>,
        entry: Option<PathBuf>,
    ) -> Result<Source> {
        for file in files.values() {
            self.constants.check_file(file)?;
        }
        let bundle = Bundle {
            files,
            entry,
            constants: self.constants.pairs(),
        };
        Ok(Source {
            path: path.into(),
            language,
            bundle: Some(bundle),
        })
    }

    /// The language that most of the files are in.
    fn language_of(&self, files: &BTreeMap<PathBuf, PathBuf>) -> Result<Arc<Language>, String> {
        let language_of_file = |file: &PathBuf| {
            let language = self.languages.of(file)?;
            let asks_for_python2 = || {
                source_text(file)
                    .lines()
                    .next()
                    .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
            };
            if language.name == "python" && asks_for_python2() {
                self.languages.named("python2")
            } else {
                Some(language)
            }
        };
        let found: Vec<&Arc<Language>> = files.values().filter_map(language_of_file).collect();
        let votes = |language: &Language| {
            (
                found
                    .iter()
                    .filter(|other| other.name == language.name)
                    .count(),
                language.name == "cpp",
            )
        };
        let foreign: Vec<&str> = files
            .keys()
            .filter_map(|file| foreign_language(file))
            .collect();
        match (
            found.iter().max_by_key(|language| votes(language)),
            foreign.first(),
        ) {
            (Some(&language), _) if votes(language).0 > foreign.len() => Ok(language.clone()),
            (_, Some(name)) => Err(format!("the judge cannot run {name}")),
            _ => Err("it is in no language that the judge knows".into()),
        }
    }
}

fn is_main(name: &Path) -> bool {
    file_name(&name.with_extension(""))
        .trim_matches('_')
        .eq_ignore_ascii_case("main")
}

/// The file named `main`. With none, building the program shows which file starts it.
fn entry_point(files: &BTreeMap<PathBuf, PathBuf>, language: &Language) -> Option<PathBuf> {
    if !files.keys().any(|name| language.claims(name)) {
        return files.keys().next().cloned();
    }
    files
        .keys()
        .find(|name| language.claims(name) && is_main(name))
        .cloned()
}
