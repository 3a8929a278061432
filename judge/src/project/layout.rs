//! A project: `judge.toml`, with problems under `cases/` and `solutions/`.

use std::path::{Component, Path, PathBuf};

use super::cases::{files_under, is_installed};
use super::paths::{entries, extension, file_name, is_executable};
use super::{CONFIG_FILE, Config, Languages, Problem, Solution};
use crate::model::{Expectation, Fault, Report, Result, Verdict};
use crate::text::{natural_order, suggestion};

const FOLDERS: [(&str, &[Verdict]); 5] = [
    ("wrong_answer", &[Verdict::Wa]),
    ("time_limit_exceeded", &[Verdict::Tle]),
    ("memory_limit_exceeded", &[Verdict::Mle]),
    ("run_time_error", &[Verdict::Re]),
    ("rejected", &Verdict::FAILURES),
];

pub struct Project {
    /// The current folder, where there is no `judge.toml`.
    pub root: PathBuf,
    pub exists: bool,
    pub languages: Languages,
    /// The problems' IDs, in order.
    pub ids: Vec<String>,
    config: Config,
}

impl Project {
    /// The nearest folder upward that holds `judge.toml`.
    pub fn find_root() -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        here.ancestors()
            .find(|folder| folder.join(CONFIG_FILE).symlink_metadata().is_ok())
            .map(PathBuf::from)
    }

    pub fn open() -> Result<Project> {
        let Some(root) = Project::find_root() else {
            let (root, languages) = (std::env::current_dir()?, Languages::default());
            return Ok(Project {
                root,
                exists: false,
                languages,
                ids: Vec::new(),
                config: Config::default(),
            });
        };
        let config = Config::read(&root.join(CONFIG_FILE))?;
        let folders = entries(&root.join("cases"))?
            .into_iter()
            .filter(|path| path.is_dir() || !path.exists());
        let mut ids: Vec<String> = folders.map(|folder| file_name(&folder)).collect();
        for id in config.problems.keys() {
            Project::check_id(id.get_ref()).map_err(|cause| config.fault(id, cause))?;
            ids.push(id.get_ref().clone());
        }
        ids.sort_by(|a, b| natural_order(a, b));
        ids.dedup();
        Ok(Project {
            root,
            exists: true,
            languages: config.languages()?,
            ids,
            config,
        })
    }

    pub fn check_id(id: &str) -> Result<(), String> {
        if id.is_empty() || id.starts_with('.') || id.contains('/') || id.contains(char::is_control)
        {
            return Err(format!(
                "{id:?} cannot be a problem's ID, which is the name of a folder that is not hidden"
            ));
        }
        Ok(())
    }

    pub fn missing() -> Fault {
        Fault::new(
            "there is no judge.toml here or above; start a project with `judge init`, or grade one file with `judge FILE --cases DIR`",
        )
    }

    pub fn check_known(&self, id: &str) -> Result<()> {
        if !self.ids.iter().any(|known| known == id) {
            let hint = suggestion(id, self.ids.iter().map(String::as_str));
            let missing = if self.exists {
                String::new()
            } else {
                format!(": {}", Project::missing())
            };
            return Err(Fault::new(format!(
                "no problem, file or package is named `{id}`{hint}{missing}"
            )));
        }
        Ok(())
    }

    /// The problem's settings, without its cases and solutions.
    pub fn problem(&self, id: &str) -> Result<Problem> {
        self.check_known(id)?;
        let mut problem = Problem::new(id.into(), self.root.join("cases").join(id));
        problem.solution_folder = Some(self.root.join("solutions").join(id));
        self.config.configure(&mut problem, true, &self.languages)?;
        Ok(problem)
    }

    /// A problem that has only the defaults.
    pub fn loose_problem(&self, id: String, case_folder: PathBuf) -> Result<Problem> {
        let mut problem = Problem::new(id, case_folder);
        self.config
            .configure(&mut problem, false, &self.languages)?;
        Ok(problem)
    }

    /// For a path under `folder/PROBLEM` of the project: the problem's ID and the rest of the path.
    pub fn locate(&self, path: &Path, folder: &str) -> Option<(String, PathBuf)> {
        let base = self.root.join(folder);
        let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let inside = match path.strip_prefix(&base) {
            Ok(inside) => inside.to_path_buf(),
            Err(_) => resolved()?
                .strip_prefix(base.canonicalize().ok()?)
                .ok()?
                .into(),
        };
        let mut parts = inside.components();
        let id = parts
            .next()
            .map(Component::as_os_str)?
            .to_string_lossy()
            .into_owned();
        self.ids.contains(&id).then(|| (id, parts.as_path().into()))
    }

    /// The solution at `inside` the folder of problem `id`.
    pub fn solution(&self, id: &str, inside: &Path) -> Result<Solution> {
        let source = self
            .languages
            .source(&self.root.join("solutions").join(id).join(inside))?;
        let folder = FOLDERS.iter().find(|(name, _)| {
            inside
                .parent()
                .is_some_and(|folder| folder.starts_with(name))
        });
        let expectation = folder.map_or_else(Expectation::accepted, |(_, verdicts)| {
            Expectation::one_of(verdicts)
        });
        Ok(Solution {
            source,
            expectation,
        })
    }

    /// The files that may be solutions of `problem`; building them shows which are modules.
    pub fn solutions(&self, id: &str, report: &mut Report) -> Result<Vec<Solution>> {
        let folder = self.root.join("solutions").join(id);
        let mut files: Vec<PathBuf> = Vec::new();
        if !folder.exists() && !folder.is_symlink() {
            return Ok(Vec::new());
        }
        for file in files_under(&folder, is_installed, report) {
            let path = folder.join(&file);
            let is_build_script =
                file.ends_with("build.rs") && path.with_file_name("Cargo.toml").exists();
            if self.languages.of(&file).is_some() || is_executable(&path) {
                if !is_build_script {
                    files.push(file);
                }
            } else if self.looks_like_source(&file) {
                let cause = "this is left out: it is neither in a known language nor executable; `[languages.NAME]` in judge.toml adds a language";
                report.warnings.push(Fault::at(path, cause));
            }
        }
        files.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        let mut solutions: Vec<Solution> = files
            .iter()
            .map(|file| self.solution(id, file))
            .collect::<Result<_>>()?;
        solutions.sort_by_key(|solution| !solution.expectation.must_pass());
        Ok(solutions)
    }

    /// A language that is not built in, or a known one with a slip, as in `A.CPP` and `a.py.txt`.
    fn looks_like_source(&self, file: &Path) -> bool {
        const OTHERS: &str = "awk bash clj cr cs d dart erl ex f90 fs hs jl kt lisp lua ml nim pas php pl r rb scala sh swift ts vb zig";
        let lower = PathBuf::from(file_name(file).to_lowercase().trim_end_matches(".txt"));
        self.languages.of(&lower).is_some()
            || OTHERS.split(' ').any(|other| other == extension(&lower))
    }

    fn is_library(&self, folder: &Path) -> bool {
        let all = self.config.problems.values().chain([&self.config.defaults]);
        let mut libraries = all.flat_map(|settings| settings.library.iter().flatten());
        libraries.any(|library| self.root.join(library.get_ref()).starts_with(folder))
    }

    /// Names what lies under `cases/` or `solutions/` but belongs to no problem.
    pub fn warn_of_strays(&self, report: &mut Report) -> Result<()> {
        for path in entries(&self.root.join("cases"))? {
            if path.is_file() && !super::is_ignored(&file_name(&path)) {
                report.warnings.push(Fault::at(
                    path,
                    "this is left out: cases belong in the folder of their problem",
                ));
            }
        }
        for path in entries(&self.root.join("solutions"))? {
            let name = file_name(&path);
            let is_cargos = ["src", "target", "tests"].contains(&name.as_str());
            if path.is_file() && self.languages.of(&path).is_some() && name != "build.rs" {
                let cause = "this is left out: solutions belong in the folder of their problem";
                report.warnings.push(Fault::at(path, cause));
            } else if path.is_dir()
                && !is_installed(&path)
                && !self.is_library(&path)
                && !is_cargos
                && !self.ids.contains(&name)
            {
                let hint = suggestion(&name, self.ids.iter().map(String::as_str));
                report.warnings.push(Fault::at(
                    path,
                    format!("this is left out: there is no problem `{name}`{hint}"),
                ));
            }
        }
        Ok(())
    }
}
