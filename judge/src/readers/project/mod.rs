//! A project: `judge.toml`, with problems under `cases/` and `solutions/`.

mod config;
mod groups;
mod languages;
mod settings;
mod solutions;
mod strays;

use std::path::{Path, PathBuf};

pub use config::{CONFIG_FILE, Config, parse_tolerance};
pub use settings::{library, require_checkers_shape};

use self::groups::GroupReader;
use self::settings::Configurer;
use super::cases::cases_in;
use super::request::{OwnCases, Request};
use crate::build::Languages;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::model::{Demand, GroupRule};
use crate::paths::{entries, file_name, real_entry};
use crate::problem::{Problem, Solution};
use crate::text::{natural_order, suggestion};

pub struct Project {
    /// The current folder, where there is no `judge.toml`.
    pub root: PathBuf,
    pub exists: bool,
    pub languages: Languages,
    /// The problems' IDs, in order.
    pub ids: Vec<String>,
    config: Config,
}

/// Where a path lies under `cases/` or `solutions/`.
pub struct Place {
    pub id: String,
    /// The rest of the path, from the problem's folder.
    inside: PathBuf,
}

impl Place {
    pub fn is_problem_folder(&self) -> bool {
        self.inside.as_os_str().is_empty()
    }
}

impl Project {
    /// The nearest folder upward that holds `judge.toml`.
    fn find_root(start: &Path) -> Option<PathBuf> {
        let here = start.canonicalize().ok()?;
        here.ancestors()
            .find(|folder| folder.join(CONFIG_FILE).symlink_metadata().is_ok())
            .map(PathBuf::from)
    }

    /// The project's root, or else the current folder.
    pub fn current_root() -> PathBuf {
        Project::find_root(Path::new("."))
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
    }

    pub fn open() -> Result<Project> {
        let Some(root) = Project::find_root(Path::new(".")) else {
            return Ok(Project {
                root: std::env::current_dir()?,
                exists: false,
                languages: Languages::default(),
                ids: Vec::new(),
                config: Config::default(),
            });
        };
        let config = Config::read(&root.join(CONFIG_FILE))?;
        Ok(Project {
            ids: problem_ids(&root, &config)?,
            languages: languages::languages(&config, &root)?,
            root,
            exists: true,
            config,
        })
    }

    /// Whether `name` is a file or a problem for a command that starts in `folder`.
    pub fn has_target(folder: &Path, name: &str) -> bool {
        let is_problem = |root: PathBuf| {
            let config = Config::read(&root.join(CONFIG_FILE)).unwrap_or_default();
            problem_ids(&root, &config).is_ok_and(|ids| ids.iter().any(|id| id == name))
        };
        folder.join(name).exists()
            || Project::find_root(&Path::new(".").join(folder)).is_some_and(is_problem)
    }

    pub fn check_id(id: &str) -> Result<()> {
        if id.is_empty() || id.starts_with('.') || id.contains('/') || id.contains(char::is_control)
        {
            return Err(Error::new(format!(
                "{id:?} cannot be a problem's ID, which is the name of a folder that is not hidden"
            )));
        }
        Ok(())
    }

    pub fn missing() -> Error {
        Error::new(
            "there is no judge.toml here or above; start a project with `judge init`, \
            or grade one file with `judge FILE --cases DIR`",
        )
    }

    pub fn has_problem(&self, id: &str) -> bool {
        self.ids.iter().any(|known| known == id)
    }

    pub fn check_known(&self, id: &str) -> Result<()> {
        if self.has_problem(id) {
            return Ok(());
        }
        let hint = suggestion(id, self.ids.iter().map(String::as_str));
        let error = Error::new(format!("no problem, file or package is named `{id}`{hint}"));
        Err(if self.exists {
            error
        } else {
            error.followed_by(format!(": {}", Project::missing()))
        })
    }

    /// The folder of all problems' cases.
    pub fn case_folder(&self) -> Option<PathBuf> {
        self.exists.then(|| self.root.join("cases"))
    }

    pub fn solution_folder(&self, id: &str) -> PathBuf {
        self.root.join("solutions").join(id)
    }

    fn configurer(&self) -> Configurer<'_> {
        Configurer {
            config: &self.config,
            languages: &self.languages,
        }
    }

    /// The problem's settings, without its cases and solutions.
    pub fn settings_of(&self, id: &str) -> Result<Problem> {
        self.check_known(id)?;
        let mut problem = Problem::new(id.into(), self.root.join("cases").join(id));
        problem.solution_folder = Some(self.solution_folder(id));
        self.configurer()
            .configure(&mut problem, self.config.problems.get(id))?;
        if let Some(groups) = GroupReader::new(&self.config, id) {
            problem.group_bounds = groups.bounds(problem.shape.as_ref())?;
        }
        Ok(problem)
    }

    pub(super) fn read_problem(
        &self,
        id: &str,
        request: &Request<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Problem> {
        let mut problem = self.settings_of(id)?;
        problem.solutions = self.requested_solutions(id, request, diagnostics)?;
        if request.own_cases == OwnCases::Judged {
            problem.cases = cases_in(&problem.case_folder, &problem, &self.languages, diagnostics);
        }
        if let Some(groups) = GroupReader::new(&self.config, id)
            && !problem.cases.is_empty()
        {
            // An empty group must not keep `judge add` from giving it a case.
            match groups.set_scoring(&mut problem) {
                Ok(()) => problem.expect_full_marks(GroupRule::overall(Demand::FullMarks)),
                Err(error) => diagnostics.error(error),
            }
        }
        Ok(problem)
    }

    /// A problem that has only the defaults, and is called after its first solution.
    pub(super) fn read_loose_problem(&self, request: &Request<'_>) -> Result<Problem> {
        let stem = request
            .named
            .first()
            .and_then(|file| file.file_stem())
            .unwrap_or_default();
        let mut problem = Problem::new(
            stem.to_string_lossy().into(),
            self.root.join("cases").join(stem),
        );
        self.configurer().configure(&mut problem, None)?;
        for path in request.named {
            solutions::add_once(
                &mut problem.solutions,
                Solution::named(self.languages.source(path)?),
            );
        }
        Ok(problem)
    }

    /// `folder` is `cases` or `solutions`.
    pub fn locate(&self, path: &Path, folder: &str) -> Option<Place> {
        let base = self.root.join(folder);
        let inside: PathBuf = match path.strip_prefix(&base) {
            Ok(inside) => inside.into(),
            Err(_) => {
                let real = real_entry(path)?;
                real.strip_prefix(base.canonicalize().ok()?).ok()?.into()
            }
        };
        let mut parts = inside.iter();
        let id = parts.next()?.to_string_lossy().into_owned();
        self.has_problem(&id).then(|| Place {
            id,
            inside: parts.as_path().into(),
        })
    }
}

fn problem_ids(root: &Path, config: &Config) -> Result<Vec<String>> {
    let mut ids: Vec<String> = Vec::new();
    for path in entries(&root.join("cases"))? {
        // A broken link counts, so that it is reported.
        if path.is_dir() || !path.exists() {
            ids.push(file_name(&path));
        }
    }
    for id in config.problems.keys() {
        Project::check_id(id.get_ref()).map_err(|error| config.error(id, error))?;
        ids.push(id.get_ref().clone());
    }
    ids.sort_by(|a, b| natural_order(a, b));
    ids.dedup();
    Ok(ids)
}
