//! A package's programs: their languages, and the resources that they are built with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::PackageFiles;
use super::xml::Element;
use crate::build::{Language, Languages, STAGE, Source, StagedFiles};
use crate::error::Result;
use crate::paths::{extension, file_name};
use crate::readers::icpc::contest_languages;
use crate::text::source_text;

/// The endings of the resources that only statements use.
const STATEMENT_FILES: [&str; 3] = ["sty", "tex", "ftl"];

pub struct ProgramReader<'a> {
    files: &'a PackageFiles,
    /// The user's own, in which Python is CPython.
    languages: &'a Languages,
    /// With PyPy and further interpreters.
    contest_languages: Languages,
    /// By their names.
    resources: BTreeMap<PathBuf, PathBuf>,
}

/// A program whose file is there.
pub struct ListedProgram<'a> {
    pub path: PathBuf,
    pub element: Element<'a>,
    language: Option<Arc<Language>>,
}

impl<'a> ProgramReader<'a> {
    pub fn new(
        root: Element<'_>,
        files: &'a PackageFiles,
        languages: &'a Languages,
    ) -> Result<ProgramReader<'a>> {
        let mut resources: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
        for resource in root.all("files/resources/file") {
            refuse_grader(resource)?;
            let path = files.locate(resource.required_attribute("path")?, resource)?;
            // A program that needs a missing one says so when it is built.
            if path.exists() && !STATEMENT_FILES.contains(&extension(&path)) {
                resources.insert(file_name(&path).into(), path);
            }
        }
        Ok(ProgramReader {
            files,
            languages,
            contest_languages: contest_languages(languages),
            resources,
        })
    }

    /// `owner` is the element that holds its `<source>`.
    pub fn read<'x>(&self, owner: Element<'x>) -> Result<ListedProgram<'x>> {
        let element = owner.required("source")?;
        let name = element.required_attribute("path")?;
        let path = self.files.existing(name, element)?;
        Ok(ListedProgram {
            language: self.language(element.attribute("type").unwrap_or_default(), &path),
            path,
            element,
        })
    }

    /// For a checker, interactor, validator or generator. `None` if nothing here can run it.
    pub fn jury_source(&self, program: &ListedProgram<'_>) -> Option<Source> {
        staged_source(program, self.resources.clone())
    }

    /// Fails if nothing here can run it.
    pub fn required_source(&self, owner: Element<'_>) -> Result<Source> {
        let program = self.read(owner)?;
        self.jury_source(&program).ok_or_else(|| {
            let cause = format!(
                "this {} is needed, but {}",
                owner.name(),
                program.why_skipped()
            );
            program.element.error(cause)
        })
    }

    /// Few solutions name a resource. The others are spared a copy of them all on every run.
    pub fn solution_source(&self, program: &ListedProgram<'_>) -> Option<Source> {
        let text = source_text(&program.path);
        let mut names = self.resources.keys();
        if names.any(|name| text.contains(&file_name(&name.with_extension("")))) {
            self.jury_source(program)
        } else {
            staged_source(program, BTreeMap::new())
        }
    }

    /// `source_type` is such as `cpp.g++17`, `java11` or `python.pypy3-64`.
    fn language(&self, source_type: &str, path: &Path) -> Option<Arc<Language>> {
        let mut words = source_type.split(|letter: char| !letter.is_ascii_alphabetic());
        let contest = &self.contest_languages;
        let language = match words.next().unwrap_or_default() {
            "python" if source_type.ends_with('2') => contest.named("python2"),
            "python" if !source_type.contains("pypy") => self.languages.named("python"),
            family => contest.named(family).or_else(|| contest.of(path)),
        }?;
        Some(with_standard(language, source_type))
    }
}

impl ListedProgram<'_> {
    pub fn why_skipped(&self) -> String {
        match self.element.attribute("type") {
            Some(source_type) => format!("the judge cannot run `{source_type}`"),
            None => "it is in no language that the judge knows".into(),
        }
    }
}

fn refuse_grader(resource: Element<'_>) -> Result<()> {
    let assets = resource.all("assets/asset");
    let is_for_solutions = |asset: &Element<'_>| {
        let name = asset.attribute("name").unwrap_or_default();
        name.eq_ignore_ascii_case("solution")
    };
    if assets.iter().any(is_for_solutions) {
        return Err(resource.error(
            "this is a grader, to be built or run with each solution; the judge does not do that",
        ));
    }
    Ok(())
}

/// Later standards take names, such as `size`, that older programs use for their own things.
fn with_standard(language: &Arc<Language>, source_type: &str) -> Arc<Language> {
    let standard = match source_type.rsplit_once("g++") {
        _ if language.name != "cpp" => return language.clone(),
        Some((_, "" | "11")) => "11",
        Some((_, year @ ("14" | "17"))) => year,
        // Compilers knew it by this name first.
        Some((_, "23")) => "2b",
        _ => return language.clone(),
    };
    let mut language = Language::clone(language);
    // The user's own flags come later, and win.
    language.flags.insert(0, format!("-std=gnu++{standard}"));
    Arc::new(language)
}

fn staged_source(
    program: &ListedProgram<'_>,
    mut files: BTreeMap<PathBuf, PathBuf>,
) -> Option<Source> {
    let mut language = program.language.clone()?;
    let mut entry = PathBuf::from(file_name(&program.path));
    // Compilers go by a file's ending, and Polygon by its type.
    if let Some(ending) = language
        .extensions
        .first()
        .filter(|_| !language.claims(&entry))
    {
        entry.set_extension(ending);
    }
    if !files.is_empty() && ["c", "cpp"].contains(&language.name.as_str()) {
        let language = Arc::make_mut(&mut language);
        language.flags.push(format!("-I{{folder}}/{STAGE}"));
        // A resource is there to be included, even if it is named as a source is.
        language.extensions.clear();
    }
    files.insert(entry.clone(), program.path.clone());
    Some(Source {
        path: program.path.clone(),
        language: Some(language),
        staged: Some(StagedFiles {
            files,
            entry: Some(entry),
            constants: Vec::new(),
        }),
    })
}
