//! Works out the language, files and entry point of a program in a package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::Package;
use crate::model::{Fault, Result};
use crate::project::imports::source_text;
use crate::project::paths::{extension, file_name, is_executable};
use crate::project::{Bundle, Language, Languages, Source, local_imports};

/// The inner error says why the program cannot be run here.
pub type Runnable = Result<Result<Source, String>>;

/// Interpreters that juries use, on top of the built-in languages.
const SCRIPTS: [(&str, &str, &str); 7] = [
    ("python2", "py2", "python2 -B {source}"),
    ("sh", "sh", "sh {source}"),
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

pub fn foreign_language(file: &Path) -> Option<&'static str> {
    FOREIGN.iter().find(|(known, _)| *known == extension(file)).map(|(_, name)| *name)
}

pub fn contest_languages(own: &Languages) -> Languages {
    let mut languages = own.clone();
    for (name, extension, run) in SCRIPTS {
        if own.of(&Path::new("file").with_extension(extension)).is_none() {
            languages.set(Language::new(name, extension, "", run));
        }
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    if let Some(python) = own
        .named("python")
        .filter(|_| std::env::split_paths(&path).any(|folder| is_executable(&folder.join("pypy3"))))
    {
        let mut pypy = Language::clone(python);
        for word in pypy.compile.iter_mut().chain(&mut pypy.run).filter(|word| *word == "python3") {
            *word = "pypy3".into();
        }
        languages.set(pypy);
    }
    languages
}

/// The format's code for a language.
fn code(language: &Language) -> &str {
    if language.name == "python" { "python3" } else { &language.name }
}

/// A file, or the files under a folder, by their names within the program.
pub fn files_of(path: &Path) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let mut files: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
    for entry in
        WalkDir::new(path).follow_links(true).into_iter().filter_entry(|entry| !entry.is_hidden())
    {
        let entry = entry.map_err(|error| Fault::at(path, error))?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(base)) {
            files.insert(name.into(), entry.path().into());
        }
    }
    Ok(files)
}

impl Package {
    pub(super) fn jury_program(&self, path: &Path) -> Runnable {
        let files = files_of(path)?;
        if path.is_dir()
            && ["build", "run"].iter().any(|script| files.contains_key(Path::new(script)))
        {
            return Ok(Ok(self.source(path, None, files, "run".into())));
        }
        Ok(self.language_of(&files).map(|language| {
            let entry = entry_point(&files, &language);
            self.source(path, Some(language), files, entry)
        }))
    }

    /// `language` and `entry` are what `submissions.yaml` says, if anything.
    pub(super) fn submission(
        &self,
        path: &Path,
        language: Option<&str>,
        entry: Option<&str>,
    ) -> Runnable {
        let mut files = files_of(path)?;
        let language = match language {
            Some(wanted) => {
                let is_wanted = |known: &&Arc<Language>| {
                    [code(known), &format!("{}gmp", known.name)].contains(&wanted)
                };
                self.languages
                    .all()
                    .iter()
                    .find(is_wanted)
                    .cloned()
                    .ok_or(format!("the judge cannot build `{wanted}`"))
            }
            None => self.language_of(&files),
        };
        let language = match language {
            Ok(language) => language,
            Err(cause) => return Ok(Err(cause)),
        };
        let own_entry = entry_point(&files, &language);
        let folders =
            [code(&language), "default"].map(|name| self.folder.join("include").join(name));
        let included = folders
            .into_iter()
            .find(|folder| folder.is_dir())
            .map_or(Ok(BTreeMap::new()), |folder| files_of(&folder))?;
        let driver = included.keys().find(|name| is_main(name) && language.claims(name)).cloned();
        files.extend(included);
        let entry = entry.map(PathBuf::from).or(driver).unwrap_or(own_entry);
        Ok(Ok(self.source(path, Some(language), files, entry)))
    }

    fn source(
        &self,
        path: &Path,
        language: Option<Arc<Language>>,
        files: BTreeMap<PathBuf, PathBuf>,
        entry: PathBuf,
    ) -> Source {
        Source {
            path: path.into(),
            language,
            bundle: Some(Bundle { files, entry, constants: self.constants.clone() }),
        }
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
                found.iter().filter(|other| other.name == language.name).count(),
                language.name == "cpp",
            )
        };
        let foreign: Vec<&str> = files.keys().filter_map(|file| foreign_language(file)).collect();
        match (found.iter().max_by_key(|language| votes(language)), foreign.first()) {
            (Some(&language), _) if votes(language).0 > foreign.len() => Ok(language.clone()),
            (_, Some(name)) => Err(format!("the judge cannot run {name}")),
            _ => Err("it is in no language that the judge knows".into()),
        }
    }
}

fn is_main(name: &Path) -> bool {
    file_name(&name.with_extension("")).trim_matches('_').eq_ignore_ascii_case("main")
}

/// The file named `main`, or else the first that no other imports.
fn entry_point(files: &BTreeMap<PathBuf, PathBuf>, language: &Language) -> PathBuf {
    let imported: Vec<PathBuf> = files
        .values()
        .filter(|file| files.len() > 1 && language.claims(file))
        .flat_map(|file| local_imports(file))
        .collect();
    let rank = |&(name, origin): &(&PathBuf, &PathBuf)| {
        (!language.claims(name), !is_main(name), imported.contains(origin))
    };
    files.iter().min_by_key(rank).map(|(name, _)| name.clone()).unwrap_or_default()
}
