//! From what was asked for on the command line to problems. A project, a contest package and a loose
//! folder of cases differ only in the reader that makes their `Problem`.

mod archive;
mod case_contents;
mod case_lists;
mod case_names;
mod case_source;
mod cases;
mod hidden;
mod icpc;
mod name_words;
mod nearby;
mod overrides;
mod package;
mod pairing;
mod polygon;
mod project;
mod request;
mod targets;
mod unpack_folder;
mod unpacker;
mod unread_formats;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use case_names::expected_names;
pub use nearby::places_near;
pub use overrides::{Overrides, shape_of_flag};
pub use project::{CONFIG_FILE, Config, Project, parse_tolerance};
pub use unpacker::{Unpacker, archive_on};

use self::case_source::CaseReader;
use self::request::{OwnCases, Request};
use self::targets::{Origin, Target};
use crate::build::Languages;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::paths::{file_name, relative};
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
    /// The group that `case_globs` stand for.
    pub group: Option<String>,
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
        self.plan_with(&mut Unpacker::default(), diagnostics)
    }

    pub fn plan_with(
        &self,
        unpacker: &mut Unpacker,
        diagnostics: &mut Diagnostics,
    ) -> Result<Plan> {
        let project = Project::open()?;
        let targets = targets::resolve(self, &project, unpacker)?;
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
        let mut problems = self.read_all(&project, &targets, &mut plan, unpacker, diagnostics)?;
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
        unpacker: &mut Unpacker,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Problem>> {
        let mut problems: Vec<Problem> = Vec::new();
        for target in targets {
            let mut problem = match self.read(project, target, unpacker, diagnostics) {
                Ok(problem) => problem,
                Err(error) if targets.len() == 1 && target.package_folder().is_none() => {
                    return Err(error);
                }
                Err(error) => {
                    plan.unreadable.push(error);
                    continue;
                }
            };
            if let Some(path) = target.own_path()
                && problems.iter().any(|other| other.id == problem.id)
            {
                problem.id = relative(path, &plan.root);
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
        unpacker: &mut Unpacker,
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
            Origin::Loose | Origin::Lone(_) => project.read_loose_problem(&request)?,
        };
        problem.root = project.root.clone();
        let mut other_places: Vec<PathBuf> = project.case_folder().into_iter().collect();
        if self.cases.is_some() {
            other_places.push(problem.case_folder.clone());
        }
        for solution in problem
            .solutions
            .iter()
            .filter(|solution| solution.source.staged.is_none())
        {
            other_places.extend(nearby::lists_around(&solution.source.path));
        }
        let own_places = self.read_outside_cases(
            &mut problem,
            target,
            &project.languages,
            unpacker,
            diagnostics,
        )?;
        self.overrides.apply(&mut problem, &project.languages)?;
        leave_out_reference(&mut problem);
        if self.cases.is_some() || !self.case_globs.is_empty() {
            problem.expect_each_case_to_pass();
        }
        other_places.extend(problem.other_case_folders.clone());
        problem.hidden = Arc::new(hidden::hidden_files(&problem, &own_places, &other_places));
        Ok(problem)
    }

    /// Gives the problem the cases of `--cases`, or those near a lone source. Returns the files and
    /// folders that hold its cases, also where it keeps its own.
    fn read_outside_cases(
        &self,
        problem: &mut Problem,
        target: &Target,
        languages: &Languages,
        unpacker: &mut Unpacker,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<PathBuf>> {
        let mut reader = CaseReader {
            problem,
            languages,
            unpacker,
        };
        let found = match (&self.cases, &target.origin) {
            (Some(path), _) => reader.read(path)?,
            (None, Origin::Lone(source)) => reader.read_near(source)?,
            (None, _) => return Ok(vec![problem.case_folder.clone()]),
        };
        // A problem of a project or a package has rules of its own.
        if let (Origin::Loose | Origin::Lone(_), Some(list)) = (&target.origin, &found.unpacked) {
            found.rules.apply(problem, &list.file);
        }
        Ok(found.give_to(problem, diagnostics))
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
        if let Some(group) = &self.group {
            for problem in problems.iter() {
                problem.bounds_of_group(group)?;
            }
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
