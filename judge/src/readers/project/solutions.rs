//! The files under `solutions/PROBLEM/`, and what their folders expect of them.

use std::path::{Path, PathBuf};

use super::Project;
use super::groups::GroupReader;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::model::{Expectation, Points, Verdict};
use crate::paths::{extension, file_name, is_executable, is_installed};
use crate::problem::{Solution, SolutionOrigin};
use crate::readers::cases::files_under;
use crate::readers::request::Request;
use crate::text::{Data, natural_order};

const FOLDERS: [(&str, &[Verdict]); 5] = [
    ("wrong_answer", &[Verdict::Wa]),
    ("time_limit_exceeded", &[Verdict::Tle]),
    ("memory_limit_exceeded", &[Verdict::Mle]),
    ("run_time_error", &[Verdict::Re]),
    ("rejected", &Verdict::FAILURES),
];

/// The extensions of what lies with solutions and is none: headers, data, settings and build products.
const NOT_SOURCES: &str = "h hh hpp hxx inc inl ipp tcc pyi txt in out ans dat csv tsv json toml yaml yml xml \
    ini cfg lock mod sum work log rst html pdf png jpg svg zip o a so d gch class jar pyc node";

impl Project {
    pub(super) fn requested_solutions(
        &self,
        id: &str,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Solution>> {
        let mut solutions = if request.is_whole {
            self.solutions(id, diagnostics)?
        } else {
            Vec::new()
        };
        for path in request.named {
            match self
                .locate(path, "solutions")
                .filter(|place| place.id == id)
            {
                None => add_once(
                    &mut solutions,
                    Solution::named(self.languages.source(path)?),
                ),
                Some(place) if path.is_file() => {
                    add_once(
                        &mut solutions,
                        self.solution(id, &place.inside, SolutionOrigin::Named)?,
                    );
                }
                Some(place) => {
                    let folder = self.solution_folder(id).join(place.inside);
                    for found in self.solutions(id, diagnostics)? {
                        if found.source.path.starts_with(&folder) {
                            add_once(&mut solutions, found);
                        }
                    }
                }
            }
        }
        diagnostics.warn_all(
            solutions
                .iter()
                .filter_map(|own| self.unchecked_score(id, own)),
        );
        Ok(solutions)
    }

    /// For a solution whose folder looks as if it gave a score, and does not.
    fn unchecked_score(&self, id: &str, solution: &Solution) -> Option<Diagnostic> {
        let inside = solution
            .source
            .path
            .strip_prefix(self.solution_folder(id))
            .ok()?;
        let folder = inside.parent()?.iter().next()?.to_str()?.to_lowercase();
        let points: Points = folder
            .strip_prefix("score")?
            .trim_start_matches(['_', '-', ' '])
            .parse()
            .ok()?;
        let cause = match GroupReader::new(&self.config, id) {
            _ if solution.expectation.score().is_some() => return None,
            Some(_) => format!("its folder gives no score; did you mean `score_{points}`?"),
            None => {
                format!("`{id}` has no groups in judge.toml, so this must pass and has no score")
            }
        };
        Some(Diagnostic::at(&solution.source.path, cause))
    }

    /// The files that may be solutions of a problem; building them shows which are modules.
    pub fn solutions(&self, id: &str, diagnostics: &mut Diagnostics) -> Result<Vec<Solution>> {
        let folder = self.solution_folder(id);
        let mut files: Vec<PathBuf> = Vec::new();
        for file in files_under(
            &folder,
            |inner| is_installed(inner) || is_cargos(inner),
            diagnostics,
        ) {
            let path = folder.join(&file);
            if self.languages.of(&file).is_some() || is_executable(&path) {
                if !is_cargos(&path) {
                    files.push(file);
                }
            } else if self.may_be_source(&path) {
                let cause = "this is left out: it is neither in a known language nor executable; \
                    `[languages.NAME]` in judge.toml adds a language";
                diagnostics.warn(Diagnostic::at(path, cause));
            }
        }
        files.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        let mut solutions: Vec<Solution> = Vec::new();
        for file in &files {
            solutions.push(self.solution(id, file, SolutionOrigin::Found)?);
        }
        solutions.sort_by_key(|solution| !solution.expectation.must_pass());
        Ok(solutions)
    }

    /// The solution at `inside` the problem's folder.
    fn solution(&self, id: &str, inside: &Path, origin: SolutionOrigin) -> Result<Solution> {
        let source = self
            .languages
            .source(&self.solution_folder(id).join(inside))?;
        let subfolder = inside.parent().unwrap_or(inside);
        let expectation = match FOLDERS.iter().find(|(name, _)| subfolder.starts_with(name)) {
            Some((_, verdicts)) => Expectation::one_of(verdicts),
            None => match expected_score(subfolder) {
                Some(points) if GroupReader::new(&self.config, id).is_some() => {
                    Expectation::exact_score(points)
                }
                _ => Expectation::accepted(),
            },
        };
        Ok(Solution {
            source,
            expectation,
            origin,
        })
    }

    fn may_be_source(&self, file: &Path) -> bool {
        let name = file_name(file).to_lowercase();
        let has_second_extension = name
            .strip_suffix(".txt")
            .is_some_and(|rest| self.languages.of(rest.as_ref()).is_some());
        match extension(name.as_ref()) {
            "" => Data::File(file.into())
                .head(2)
                .is_ok_and(|start| start == b"#!"),
            own => {
                has_second_extension || !NOT_SOURCES.split_whitespace().any(|known| known == own)
            }
        }
    }
}

/// For a folder such as `score_30`, or one within it.
fn expected_score(subfolder: &Path) -> Option<Points> {
    let top = subfolder.iter().next()?.to_str()?;
    top.strip_prefix("score_")?.parse().ok()
}

/// A solution that is also named keeps its place, and counts as named.
pub fn add_once(solutions: &mut Vec<Solution>, new: Solution) {
    match solutions
        .iter_mut()
        .find(|known| known.source.path == new.source.path)
    {
        Some(known) if new.origin == SolutionOrigin::Named => known.origin = SolutionOrigin::Named,
        Some(_) => {}
        None => solutions.push(new),
    }
}

/// Whether it is a part of a Cargo package that holds no program to judge.
fn is_cargos(path: &Path) -> bool {
    ["build.rs", "tests", "benches"]
        .iter()
        .any(|name| path.ends_with(name))
        && path.with_file_name("Cargo.toml").exists()
}
