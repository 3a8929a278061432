//! From what was asked for on the command line to the problems and solutions to judge.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::find_cases;
use super::hidden::hidden_files;
use super::package::Package;
use super::paths::{absolute, extension, file_name};
use super::{Overrides, Problem, Project, Solution};
use crate::model::{At, Expectation, Fault, Report, Result};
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

pub struct Plan {
    pub problems: Vec<Problem>,
    /// Holds the faults found on the way.
    pub report: Report,
    /// The problems that were asked for whole, rather than by naming solutions.
    pub whole: Vec<String>,
    pub is_whole_project: bool,
}

#[derive(Clone, PartialEq)]
enum Origin {
    Project(String),
    Package(PathBuf),
    /// A problem made of flags alone.
    Loose,
}

/// A problem and, within it, one file or folder of solutions; or else all of them.
type Choice = (Origin, Option<PathBuf>);

impl Selection {
    pub fn plan(&self) -> Result<Plan> {
        let project = Project::open()?;
        let mut plan = Plan {
            problems: Vec::new(),
            report: Report::new(project.root.clone()),
            whole: Vec::new(),
            is_whole_project: false,
        };
        let choices = self.choices(&project, &mut plan)?;
        let mut origins: Vec<&Origin> = Vec::new();
        for (origin, _) in &choices {
            origins.extend((!origins.contains(&origin)).then_some(origin));
        }
        if self.cases.is_some() && origins.len() > 1 {
            return Err(Fault::new(
                "--cases gives the cases of one problem; name that problem or a solution",
            ));
        }
        let packages = origins.iter().map(|origin| {
            if let Origin::Package(path) = origin {
                Some(path)
            } else {
                None
            }
        });
        if let Some(packages @ [first, ..]) = packages.collect::<Option<Vec<&PathBuf>>>().as_deref()
        {
            let holds_all =
                |folder: &&Path| packages.iter().all(|package| package.starts_with(folder));
            plan.report.root = first.ancestors().find(holds_all).unwrap_or(first).into();
        }
        let is_one_of_many = origins.len() > 1;
        for origin in origins {
            let picks: Vec<Option<&Path>> = choices
                .iter()
                .filter(|(of, _)| of == origin)
                .map(|(_, pick)| pick.as_deref())
                .collect();
            match self.load(&project, origin, &picks, &mut plan.report) {
                Ok(mut problem) => {
                    if let (Origin::Package(path), true) = (
                        origin,
                        plan.problems.iter().any(|known| known.id == problem.id),
                    ) {
                        problem.id = super::relative(path, &plan.report.root);
                    }
                    plan.whole
                        .extend(picks.contains(&None).then(|| problem.id.clone()));
                    plan.problems.push(problem);
                }
                // The other problems can still be judged.
                Err(fault) if matches!(origin, Origin::Package(_)) || is_one_of_many => {
                    plan.report.errors.push(fault)
                }
                Err(fault) => return Err(fault),
            }
        }
        self.filter_cases(&mut plan)?;
        Ok(plan)
    }

    /// The plan for a command that works on exactly one problem.
    pub fn sole_problem(&self) -> Result<(Plan, Problem)> {
        let mut plan = self.plan()?;
        match (plan.problems.pop(), plan.problems.is_empty()) {
            (Some(problem), true) => Ok((plan, problem)),
            (None, _) if !plan.report.errors.is_empty() => Err(plan.report.errors.remove(0)),
            _ => Err(Fault::new("this command works on one problem at a time")),
        }
    }

    fn choices(&self, project: &Project, plan: &mut Plan) -> Result<Vec<Choice>> {
        let given = match &self.problem {
            Some(problem) => match &self.resolve(project, problem, None)?[..] {
                [(origin, None)] => Some(origin.clone()),
                _ => return Err(Fault::at(problem, "this is not one problem or package")),
            },
            None => None,
        };
        if !self.targets.is_empty() {
            let each = self
                .targets
                .iter()
                .map(|target| self.resolve(project, target, given.as_ref()));
            return Ok(each.collect::<Result<Vec<Vec<Choice>>>>()?.concat());
        }
        if let Some(origin) = given {
            return Ok(vec![(origin, None)]);
        }
        if !project.exists {
            return self
                .resolve(project, ".".as_ref(), None)
                .map_err(|_| Project::missing());
        }
        plan.is_whole_project = true;
        project.warn_of_strays(&mut plan.report)?;
        Ok(project
            .ids
            .iter()
            .map(|id| (Origin::Project(id.clone()), None))
            .collect())
    }

    fn resolve(
        &self,
        project: &Project,
        target: &Path,
        given: Option<&Origin>,
    ) -> Result<Vec<Choice>> {
        let name = target.to_string_lossy();
        let path = absolute(target).at(target)?;
        if project
            .ids
            .iter()
            .any(|id| *id == name.trim_end_matches('/'))
            || !path.exists()
        {
            if name.contains('/') && !name.ends_with('/') {
                path.metadata().at(target)?;
            }
            let id = name.trim_end_matches('/');
            project.check_known(id)?;
            return Ok(vec![(Origin::Project(id.into()), None)]);
        }
        let own = project.locate(&path, "solutions");
        let origin = match (given, own, Package::of_submission(&path)) {
            (Some(origin), ..) if path.is_file() => origin.clone(),
            (_, Some((id, inside)), _) if inside.as_os_str().is_empty() => {
                return Ok(vec![(Origin::Project(id), None)]);
            }
            (_, Some((id, _)), _) => Origin::Project(id),
            (_, _, Some(package)) => Origin::Package(package),
            _ if path.is_dir() => return problems_in(project, &path, target),
            _ if matches!(extension(&path), "zip" | "kpp") => {
                return Err(Fault::at(
                    target,
                    "unpack this package, and name its folder",
                ));
            }
            _ if self.cases.is_some() || self.makes_inputs => Origin::Loose,
            _ => {
                return Err(Fault::at(
                    target,
                    "which problem is this for? Give --problem ID, or --cases DIR",
                ));
            }
        };
        Ok(vec![(origin, Some(path))])
    }

    fn load(
        &self,
        project: &Project,
        origin: &Origin,
        picks: &[Option<&Path>],
        report: &mut Report,
    ) -> Result<Problem> {
        let outsider = |path: &Path| {
            project.languages.source(path).map(|source| Solution {
                source,
                expectation: Expectation::accepted(),
            })
        };
        let named: Vec<&Path> = picks.iter().flatten().copied().collect();
        let mut problem = match origin {
            Origin::Package(folder) => Package::open(folder, &project.languages)?.problem(
                picks.contains(&None),
                &named,
                report,
            )?,
            Origin::Project(id) => project.problem(id)?,
            Origin::Loose => {
                let id = named
                    .first()
                    .and_then(|file| file.file_stem())
                    .unwrap_or_default()
                    .to_string_lossy();
                project.loose_problem(id.to_string(), project.root.join("cases").join(&*id))?
            }
        };
        self.overrides.apply(&mut problem, &project.languages)?;
        for pick in picks.iter().filter(|_| problem.package.is_none()) {
            let inside = match pick {
                Some(path) => project
                    .locate(path, "solutions")
                    .filter(|(id, _)| *origin == Origin::Project(id.clone()))
                    .map(|(_, inside)| inside),
                None => Some(PathBuf::new()),
            };
            let mut picked = match (pick, inside) {
                (Some(path), None) => vec![outsider(path)?],
                (Some(path), Some(inside)) if path.is_file() => {
                    vec![project.solution(&problem.id, &inside)?]
                }
                (_, inside) => {
                    let folder = project
                        .root
                        .join("solutions")
                        .join(&problem.id)
                        .join(inside.unwrap_or_default());
                    let is_reference = |path: &Path| {
                        problem
                            .reference
                            .as_ref()
                            .is_some_and(|reference| reference.path == path)
                    };
                    let mut all = project.solutions(&problem.id, report)?;
                    all.retain(|solution| {
                        solution.source.path.starts_with(&folder)
                            && !is_reference(&solution.source.path)
                    });
                    all
                }
            };
            picked.retain(|new| {
                problem
                    .solutions
                    .iter()
                    .all(|known| known.source.path != new.source.path)
            });
            problem.solutions.extend(picked);
        }
        let mut other_cases: Vec<PathBuf> = project
            .exists
            .then(|| project.root.join("cases"))
            .into_iter()
            .collect();
        if let Some(folder) = &self.cases {
            folder.read_dir().at(folder)?;
            let own = std::mem::replace(&mut problem.case_folder, absolute(folder)?);
            // What is wrong with its own cases does not matter now.
            report
                .errors
                .retain(|fault| !Path::new(&fault.path).starts_with(&own));
            other_cases.push(own);
            problem.cases.clear();
        }
        if self.cases.is_some() || !(self.makes_inputs || problem.package.is_some()) {
            find_cases(&mut problem, &project.languages, report);
        }
        problem.root = project.root.clone();
        problem.named = named.iter().map(PathBuf::from).collect();
        problem.hidden = Arc::new(hidden_files(&problem, &other_cases));
        Ok(problem)
    }

    pub fn wants_case(&self, name: &str) -> bool {
        let matches = |glob: &String| {
            let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
            let is_match = |path: &str| {
                path == glob || glob::Pattern::new(glob).is_ok_and(|pattern| pattern.matches(path))
            };
            folders.chain([name]).any(is_match)
        };
        self.case_globs.is_empty() || self.case_globs.iter().any(matches)
    }

    fn filter_cases(&self, plan: &mut Plan) -> Result<()> {
        let names = || {
            plan.problems
                .iter()
                .flat_map(|problem| &problem.cases)
                .map(|case| &*case.name)
        };
        for glob in &self.case_globs {
            let alone = Selection {
                case_globs: vec![glob.clone()],
                ..Selection::default()
            };
            if !names().any(|name| alone.wants_case(name)) {
                let hint = suggestion(&file_name(glob.as_ref()), names());
                return Err(Fault::new(format!("--case {glob} matches no case{hint}")));
            }
        }
        plan.report.partial = !self.case_globs.is_empty();
        for problem in &mut plan.problems {
            problem.cases.retain(|case| self.wants_case(&case.name));
        }
        plan.problems
            .retain(|problem| !plan.report.partial || !problem.cases.is_empty());
        Ok(())
    }
}

/// The problems that a folder stands for.
fn problems_in(project: &Project, folder: &Path, as_typed: &Path) -> Result<Vec<Choice>> {
    let is_top = project.exists
        && ["", "cases", "solutions"]
            .iter()
            .any(|name| folder == project.root.join(name));
    let origins: Vec<Origin> = match project.locate(folder, "cases") {
        Some((id, inside)) if inside.as_os_str().is_empty() => vec![Origin::Project(id)],
        _ if is_top && !project.ids.is_empty() => {
            project.ids.iter().cloned().map(Origin::Project).collect()
        }
        _ => Package::all_under(folder)
            .into_iter()
            .map(Origin::Package)
            .collect(),
    };
    if origins.is_empty() {
        let hint = if folder.join(super::CONFIG_FILE).exists() {
            "; grade a project with -C"
        } else {
            ""
        };
        return Err(Fault::at(
            as_typed,
            format!("this folder is no problem and holds no package with a problem.yaml{hint}"),
        ));
    }
    Ok(origins.into_iter().map(|origin| (origin, None)).collect())
}
