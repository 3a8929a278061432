//! `judge init` and `judge new`, and the making of problems that `judge listen` shares.

use std::fs;
use std::path::{Path, PathBuf};

use super::lock::ProjectLock;
use super::{Context, save};
use crate::model::{At, Fault, Report, Result};
use crate::project::{CONFIG_FILE, Config, Project, relative};
use crate::text::{Data, append_in_own_encoding, read_text, shell_word, suggestion};

const TEMPLATES: [(&str, &str); 7] = [
    ("rust", include_str!("templates/rust.txt")),
    ("c", include_str!("templates/c.txt")),
    ("cpp", include_str!("templates/cpp.txt")),
    ("python", include_str!("templates/python.txt")),
    ("java", include_str!("templates/java.txt")),
    ("go", include_str!("templates/go.txt")),
    ("javascript", include_str!("templates/javascript.txt")),
];

/// In Rust, since whoever installed the judge has that compiler. `judge.toml` comes last.
const EXAMPLE: [(&str, &str); 7] = [
    ("cases/sum/sample.in", "3\n1 2 3\n"),
    ("cases/sum/sample.out", "6\n"),
    (
        "cases/sum/overflow.in",
        "3\n1000000000 1000000000 1000000000\n",
    ),
    ("cases/sum/overflow.out", "3000000000\n"),
    (
        "solutions/sum/sum.rs",
        include_str!("templates/example_sum.txt"),
    ),
    (
        "solutions/sum/wrong_answer/narrow.rs",
        include_str!("templates/example_narrow.txt"),
    ),
    (CONFIG_FILE, include_str!("templates/example_config.txt")),
];

pub fn init(context: &Context) -> Result<u8> {
    let files = EXAMPLE.map(|(path, text)| (PathBuf::from(path), text.to_string()));
    if Path::new(CONFIG_FILE).exists() {
        return Err(Fault::at(
            CONFIG_FILE,
            "this folder is a project already; add a problem with `judge new`",
        ));
    }
    create_texts(&files)?;
    files
        .iter()
        .for_each(|(path, _)| context.console.note(&format!("created {}", path.display())));
    context.console.print("now run `judge`\n");
    Ok(0)
}

pub fn new(context: &Context, id: &str, language: Option<&str>) -> Result<u8> {
    let lock = ProjectLock::acquire()?;
    let project = Project::open()?;
    if !project.exists {
        return Err(Project::missing());
    }
    let settings = "time_limit = \"2s\"\nmemory_limit = \"256MiB\"\n# input = 'int(1, 100)'\n";
    let solution = create_problem(
        &project,
        id,
        settings,
        &template(&project, language)?,
        Vec::new(),
    )?;
    drop(lock);
    context.console.print(&format!(
        "created {}; put cases in cases/{id}/, or use `judge add {}`\n",
        relative(&solution, &project.root),
        shell_word(id)
    ));
    Ok(0)
}

fn create_texts(files: &[(PathBuf, String)]) -> Result<()> {
    let texts: Vec<Data> = files
        .iter()
        .map(|(_, text)| Data::Bytes(text.clone().into()))
        .collect();
    save::create(
        &files
            .iter()
            .map(|(path, _)| path.clone())
            .zip(&texts)
            .collect::<Vec<_>>(),
    )
}

pub struct Template {
    file_name: String,
    text: &'static str,
}

/// `wanted` is an extension or the name of a language.
pub fn template(project: &Project, wanted: Option<&str>) -> Result<Template> {
    let most_used = || {
        let solutions = project.ids.iter().flat_map(|id| {
            project
                .solutions(id, &mut Report::default())
                .unwrap_or_default()
        });
        let names: Vec<String> = solutions
            .filter_map(|solution| Some(solution.source.language?.name.clone()))
            .collect();
        names
            .iter()
            .max_by_key(|name| names.iter().filter(|other| other == name).count())
            .cloned()
    };
    let wanted = wanted
        .map(|wanted| wanted.trim_start_matches('.').to_string())
        .or_else(most_used)
        .unwrap_or("cpp".into());
    let all = project.languages.all();
    let Some(language) = all
        .iter()
        .find(|language| language.extensions.contains(&wanted))
        .or(project.languages.named(&wanted))
    else {
        let hint = suggestion(
            &wanted,
            all.iter().map(|language| language.extensions[0].as_str()),
        );
        return Err(Fault::new(format!(
            "no language has the extension `{wanted}`{hint}"
        )));
    };
    let extension = if language.extensions.contains(&wanted) {
        &wanted
    } else {
        &language.extensions[0]
    };
    let stem = if language.name == "java" {
        "Main"
    } else {
        "main"
    };
    let text = TEMPLATES
        .iter()
        .find(|(name, _)| *name == language.name)
        .map_or("", |(_, text)| text);
    Ok(Template {
        file_name: format!("{stem}.{extension}"),
        text,
    })
}

/// `cases` are the names and texts of files. Returns the path of the solution.
///
/// The caller must have held the `ProjectLock` since before it opened `project`.
pub fn create_problem(
    project: &Project,
    id: &str,
    settings: &str,
    template: &Template,
    cases: Vec<(String, String)>,
) -> Result<PathBuf> {
    Project::check_id(id).map_err(Fault::new)?;
    if project.ids.iter().any(|known| known == id) {
        return Err(Fault::new(format!("the problem `{id}` exists already")));
    }
    let is_bare_key = id
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let entry = format!(
        "[problems.{}]\n{settings}",
        if is_bare_key {
            id.into()
        } else {
            toml_string(id)
        }
    );
    let path = project.root.join(CONFIG_FILE);
    let config = with_entry(&path, &entry)?;

    let (case_folder, solution) = (
        project.root.join("cases").join(id),
        project
            .root
            .join("solutions")
            .join(id)
            .join(&template.file_name),
    );
    let mut files: Vec<(PathBuf, String)> = cases
        .into_iter()
        .map(|(name, text)| (case_folder.join(name), text))
        .collect();
    files.extend((!solution.exists()).then(|| (solution.clone(), template.text.into())));
    create_texts(&files)?;
    if let Err(fault) = save::replace(&path, |out| out.write_all(&config)).at(&path) {
        files
            .iter()
            .for_each(|(path, _)| drop(fs::remove_file(path)));
        let _ = fs::remove_dir(&case_folder);
        return Err(fault);
    }
    fs::create_dir_all(&case_folder).at(&case_folder)?;
    Ok(solution)
}

/// The bytes of `judge.toml` with `entry` appended, in the file's own encoding and line ends.
fn with_entry(path: &Path, entry: &str) -> Result<Vec<u8>> {
    if !path.exists() {
        return Ok(entry.into());
    }
    let (text, bytes) = (read_text(path)?, fs::read(path).at(path)?);
    Config::parse(format!("{text}\n{entry}"), path)?;
    Ok(append_in_own_encoding(bytes, entry))
}

/// JSON's strings are TOML's too, but for the one control code that JSON leaves bare.
pub fn toml_string(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\x7f', "\\u007f")
}
