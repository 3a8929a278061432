//! From what was asked for on the command line to problems. A project, a contest package and a loose
//! folder of cases differ only in the reader that makes their `Problem`.

mod case_names;
mod cases;
mod hidden;
mod icpc;
mod overrides;
mod package;
mod project;
mod request;
mod targets;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use overrides::Overrides;
pub use project::{CONFIG_FILE, Config, Project, parse_tolerance};

use self::request::{OwnCases, Request};
use self::targets::{Origin, Target};
use crate::diagnostics::Diagnostics;
use crate::error::{At, Error, Result};
use crate::paths::{absolute, file_name, relative};
use crate::problem::{Problem, SolutionOrigin};
use crate::text::suggestion;

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Problems, solution files, packages and folders of packages. None means the whole project.
    pub targets: Vec<PathBuf>,
    /// The problem of the solution files.
    pub problem: Option<PathBuf>,
    pub cases: Option<PathBuf>,
    pub case_globs: Vec<String>,
    pub overrides: Overrides,
    /// Inputs will be made up, so no cases are needed, and a lone file needs no problem.
    pub makes_inputs: bool,
}

/// The problems that a selection stands for.
pub struct Plan {
    pub problems: Vec<Arc<Problem>>,
    /// Why the others could not be read.
    pub unreadable: Vec<Error>,
    /// What the paths in a report are relative to.
    pub root: PathBuf,
    /// The IDs of the problems that were asked for whole, rather than by naming solutions.
    pub whole_problems: Vec<String>,
    pub is_whole_project: bool,
    /// Only some of the cases were asked for.
    pub is_partial: bool,
}

impl Selection {
    pub fn plan(&self, diagnostics: &mut Diagnostics) -> Result<Plan> {
        let project = Project::open()?;
        let targets = targets::resolve(self, &project)?;
        if self.cases.is_some() && targets.len() > 1 {
            return Err(Error::new(
                "--cases gives the cases of one problem; name that problem or a solution",
            ));
        }
        let mut plan = Plan {
            problems: Vec::new(),
            unreadable: Vec::new(),
            root: targets::folder_of_packages(&targets).unwrap_or(project.root.clone()),
            whole_problems: Vec::new(),
            is_whole_project: project.exists && self.targets.is_empty() && self.problem.is_none(),
            is_partial: !self.case_globs.is_empty(),
        };
        if plan.is_whole_project {
            project.warn_of_strays(diagnostics)?;
        }
        let mut problems = self.read_all(&project, &targets, &mut plan, diagnostics)?;
        self.filter_cases(&mut problems)?;
        plan.problems = problems.into_iter().map(Arc::new).collect();
        Ok(plan)
    }

    /// For a command that works on exactly one problem. Also returns the root of its report.
    pub fn sole_problem(&self, diagnostics: &mut Diagnostics) -> Result<(Arc<Problem>, PathBuf)> {
        let plan = self.plan(diagnostics)?;
        match (&plan.problems[..], &plan.unreadable[..]) {
            ([problem], []) => Ok((problem.clone(), plan.root)),
            ([], [error, ..]) => Err(error.clone()),
            _ => Err(Error::new("this command works on one problem at a time")),
        }
    }

    fn read_all(
        &self,
        project: &Project,
        targets: &[Target],
        plan: &mut Plan,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Problem>> {
        let mut problems: Vec<Problem> = Vec::new();
        for target in targets {
            let mut problem = match self.read(project, target, diagnostics) {
                Ok(problem) => problem,
                Err(error) if targets.len() == 1 && target.package_folder().is_none() => {
                    return Err(error);
                }
                Err(error) => {
                    plan.unreadable.push(error);
                    continue;
                }
            };
            if let Some(folder) = target.package_folder()
                && problems.iter().any(|other| other.id == problem.id)
            {
                problem.id = relative(folder, &plan.root);
            }
            if target.is_whole {
                plan.whole_problems.push(problem.id.clone());
            }
            problems.push(problem);
        }
        Ok(problems)
    }

    fn read(
        &self,
        project: &Project,
        target: &Target,
        diagnostics: &mut Diagnostics,
    ) -> Result<Problem> {
        let request = Request {
            is_whole: target.is_whole,
            named: &target.named,
            own_cases: self.own_cases(),
            languages: &project.languages,
        };
        let mut problem = match &target.origin {
            Origin::Project(id) => project.read_problem(id, &request, diagnostics)?,
            Origin::Package(package) => package.read(&request, diagnostics)?,
            Origin::Loose => project.read_loose_problem(&request)?,
        };
        problem.root = project.root.clone();
        self.overrides.apply(&mut problem, &project.languages)?;
        leave_out_reference(&mut problem);

        let mut other_cases: Vec<PathBuf> = project.case_folder().into_iter().collect();
        if let Some(folder) = &self.cases {
            folder.read_dir().at(folder)?;
            other_cases.push(std::mem::replace(
                &mut problem.case_folder,
                absolute(folder)?,
            ));
            problem.cases = cases::find_cases(&problem, &project.languages, diagnostics);
        }
        problem.hidden = Arc::new(hidden::hidden_files(&problem, &other_cases));
        Ok(problem)
    }

    fn own_cases(&self) -> OwnCases {
        if self.cases.is_some() {
            OwnCases::Replaced
        } else if self.makes_inputs {
            OwnCases::Unused
        } else {
            OwnCases::Judged
        }
    }

    pub fn wants_case(&self, name: &str) -> bool {
        self.case_globs.is_empty() || self.case_globs.iter().any(|glob| matches_case(glob, name))
    }

    fn filter_cases(&self, problems: &mut Vec<Problem>) -> Result<()> {
        if self.case_globs.is_empty() {
            return Ok(());
        }
        let names = || {
            problems
                .iter()
                .flat_map(|problem| &problem.cases)
                .map(|case| &*case.name)
        };
        for glob in &self.case_globs {
            if !names().any(|name| matches_case(glob, name)) {
                let hint = suggestion(&file_name(Path::new(glob)), names());
                return Err(Error::new(format!("--case {glob} matches no case{hint}")));
            }
        }
        for problem in problems.iter_mut() {
            problem.cases.retain(|case| self.wants_case(&case.name));
        }
        problems.retain(|problem| !problem.cases.is_empty());
        Ok(())
    }
}

/// A reference is graded only when it is named.
fn leave_out_reference(problem: &mut Problem) {
    if let Some(reference) = &problem.reference {
        problem.solutions.retain(|solution| {
            solution.origin != SolutionOrigin::Found || solution.source.path != reference.path
        });
    }
}

/// Whether `glob` matches the case, or a folder that holds it.
fn matches_case(glob: &str, name: &str) -> bool {
    let pattern = glob::Pattern::new(glob).ok();
    let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
    folders.chain([name]).any(|path| {
        path == glob
            || pattern
                .as_ref()
                .is_some_and(|pattern| pattern.matches(path))
    })
}
