//! A problem as Competitive Companion posts it, and how it becomes one of the project's.

use serde::{Deserialize, Serialize};

use crate::commands::lock::ProjectLock;
use crate::commands::scaffold::{NewProblem, StarterSolution};
use crate::error::{Error, Result};
use crate::paths::relative;
use crate::readers::Project;
use crate::text::count;

const MAX_ID: usize = 48;
const MAX_TEXT: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Post {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    tests: Vec<PostedSample>,
    input: Option<IoMethod>,
    output: Option<IoMethod>,
}

#[derive(Deserialize)]
struct PostedSample {
    input: String,
    output: String,
}

/// Whether the site uses a standard stream or a file.
#[derive(Deserialize)]
struct IoMethod {
    r#type: String,
}

/// What goes into `judge.toml`.
#[derive(Serialize)]
struct PostedSettings {
    title: String,
    url: String,
    time_limit: Option<String>,
    memory_limit: Option<String>,
}

impl Post {
    /// Returns what became of it, in words.
    pub fn add_to_project(self, language: Option<&str>) -> Result<String> {
        let _lock = ProjectLock::acquire()?;
        let project = Project::open()?;
        let settings = self.settings();
        let id = choose_id(&project, &settings);
        if project.has_problem(&id) {
            return Ok(format!("{id} is here already, and is left as it is"));
        }
        let caveat = self.caveat();
        // The samples of an interactive problem are transcripts, not cases.
        let samples = if self.interactive {
            Vec::new()
        } else {
            self.tests
        };
        let cases = count(samples.len() as u64, "case");
        let problem = NewProblem {
            id: &id,
            settings: &toml::to_string(&settings).map_err(Error::new)?,
            solution: StarterSolution::choose(&project, language)?,
            case_files: case_files(samples),
        };
        let solution = relative(&problem.create(&project)?, &project.root);
        Ok(format!("added {id} with {cases}: write {solution}{caveat}"))
    }

    fn settings(&self) -> PostedSettings {
        let milliseconds = self
            .time_limit
            .filter(|limit| (1.0..=86_400_000.0).contains(limit));
        let megabytes = self
            .memory_limit
            .filter(|limit| (1.0..=1_048_576.0).contains(limit));
        PostedSettings {
            title: self.name.chars().take(MAX_TEXT).collect(),
            url: self.url.chars().take(MAX_TEXT).collect(),
            time_limit: milliseconds.map(|limit| format!("{}s", limit / 1000.0)),
            memory_limit: megabytes.map(|limit| format!("{limit}MiB")),
        }
    }

    fn caveat(&self) -> &'static str {
        let mut methods = self.input.iter().chain(&self.output);
        if self.interactive {
            "; it is interactive, so give it an `interactor` and cases"
        } else if methods.any(|method| !method.r#type.starts_with("std")) {
            "; the site uses files, but here it reads standard input and writes standard output"
        } else {
            ""
        }
    }
}

fn case_files(samples: Vec<PostedSample>) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for (number, sample) in (1..).zip(samples) {
        files.push((format!("sample-{number}.out"), sample.output));
        files.push((format!("sample-{number}.in"), sample.input));
    }
    files
}

/// The ID that this very problem has already, or else a free one.
fn choose_id(project: &Project, posted: &PostedSettings) -> String {
    let is_same = |id: &str| {
        project
            .settings_of(id)
            .is_ok_and(|known| known.title == posted.title && known.url == posted.url)
    };
    let is_free = |id: &str| {
        !project.has_problem(id) && project.solution_folder(id).symlink_metadata().is_err()
    };
    let stem = id_for(&posted.title);
    let mut id = stem.clone();
    let mut number = 1;
    while !is_same(&id) && !is_free(&id) {
        number += 1;
        id = format!("{stem}-{number}");
    }
    id
}

/// Letters and digits only, so that no title can lead anywhere.
fn id_for(title: &str) -> String {
    let lower = title.to_lowercase();
    let words: Vec<&str> = lower
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let id: String = words.join("-").chars().take(MAX_ID).collect();
    if id.is_empty() {
        "problem".into()
    } else {
        id.trim_end_matches('-').into()
    }
}
