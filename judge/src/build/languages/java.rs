//! Java. A solution may name its file and its classes as it likes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::javac_groundwork;
use super::jvm::{
    self, Class, class_path, classes_in, flagged_class_path, locate_runtime, run_with,
};
use crate::build::environment::joined;
use crate::build::groundwork::Groundwork;
use crate::build::job::Job;
use crate::build::product::STAGE;
use crate::build::step::Step;
use crate::build::toolchain::{BuildInCache, Toolchain};
use crate::build::{BuildError, Language, tools};
use crate::error::At;

/// Each round replaces at least one file.
const MAX_ROUNDS: usize = 16;
/// What `javac` says of a file that it found by the name of a class.
const WRONG_FILE: &str = "file does not contain class";

const TEMPLATE: &str = "\
import java.io.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    }
}
";

pub struct Java;

impl Toolchain for Java {
    fn language(&self) -> Language {
        let compile = "javac -encoding UTF-8 -nowarn -proc:none -J-XX:TieredStopAtLevel=1 -d {folder} {source}";
        Language {
            template: TEMPLATE,
            template_stem: "Main",
            ..jvm::language("java", "java", compile)
        }
    }

    fn runs(&self, language: &Language) -> bool {
        language.run_uses("{class}") || language.runner_family() == "java"
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if job.language.runner_family() == "java" {
            locate_runtime(job)?;
        }
        build_classes(job)
    }

    fn lay_groundwork(
        &self,
        job: &mut Job<'_>,
        _build: BuildInCache<'_>,
    ) -> Result<Groundwork, BuildError> {
        if !is_javac(job) {
            return Ok(Groundwork::default());
        }
        let class_path = class_path(job);
        compile(job, &class_path)?;
        let source_path = [&source_folders(job)?, &class_path[1..]].concat();
        let step = javac_step(job, &class_path, &source_path);
        javac_groundwork::lay(job, step)
    }

    /// A later `CLASSPATH` among the variables takes the place of the original's.
    fn build_variant(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if let Some(name) = job.groundwork.and_then(|known| known.main_name.as_ref()) {
            copy_as(job, &job.product.main.clone(), name)?;
        }
        build_classes(job)
    }
}

fn build_classes(job: &mut Job<'_>) -> Result<(), BuildError> {
    let class_path = class_path(job);
    run_with(job, &class_path);
    if is_javac(job) {
        compile(job, &class_path)?;
    } else {
        job.compile()?;
    }
    if job.language.run_uses("{class}") {
        job.product.class = main_class(job)?;
    }
    Ok(())
}

fn is_javac(job: &Job<'_>) -> bool {
    job.compiler
        .as_deref()
        .is_some_and(|compiler| tools::family(compiler) == "javac")
}

fn compile(job: &mut Job<'_>, class_path: &[PathBuf]) -> Result<(), BuildError> {
    let libraries = &class_path[1..];
    let source_path = [&source_folders(job)?, libraries].concat();
    match compile_with_copies(job, class_path, &source_path) {
        // A solution called `TreeMap.java` is taken for that class, which it does not hold.
        Err(BuildError::Rejected(errors)) if errors.contains(WRONG_FILE) => {
            match compile_with_copies(job, class_path, libraries) {
                Err(BuildError::Rejected(_)) => Err(BuildError::Rejected(errors)),
                result => result,
            }
        }
        result => result,
    }
}

/// `javac` is strict about files' names and bytes. A file that it objects to is given as a copy.
fn compile_with_copies(
    job: &mut Job<'_>,
    class_path: &[PathBuf],
    source_path: &[PathBuf],
) -> Result<(), BuildError> {
    let mut rounds = 0;
    loop {
        rounds += 1;
        let errors = match job.run(&javac_step(job, class_path, source_path)) {
            Err(BuildError::Rejected(errors)) => errors,
            result => return result,
        };
        if rounds == MAX_ROUNDS || errors.contains(WRONG_FILE) || !work_around(job, &errors)? {
            return Err(BuildError::Rejected(with_own_names(job, errors)));
        }
    }
}

fn javac_step(job: &Job<'_>, class_path: &[PathBuf], source_path: &[PathBuf]) -> Step {
    let mut step = job.compile_step(&job.sources);
    step.set("CLASSPATH", joined(class_path));
    if !flagged_class_path(job).is_empty() {
        // The user's flag would take the place of the variable.
        step = step.with(["-cp".into(), joined(class_path)]);
    }
    step.ignores_times = true;
    let fixed = [
        "-J-XX:-UsePerfData",
        "-J-Duser.language=en",
        "-Xprefer:source",
    ];
    let mut flags: Vec<OsString> = fixed.map(OsString::from).into();
    flags.extend(javac_groundwork::flags(job));
    if !source_path.is_empty() {
        flags.extend(["-sourcepath".into(), joined(source_path)]);
    }
    // Otherwise the classes would be written beside their sources.
    if !step.words.iter().any(|word| word == "-d") {
        flags.extend(["-d".into(), job.folder.into()]);
    }
    // After the command's name, so that the user's own flags win.
    step.words.splice(1..1, flags);
    step
}

/// The source's folder, and the folder above it from which its `package` line counts.
fn source_folders(job: &mut Job<'_>) -> Result<Vec<PathBuf>, BuildError> {
    let own = job.source_folder();
    let mut folders = vec![own.clone()];
    if job.source.staged.is_none() {
        let text = job.read(&job.source.path)?;
        for top in own.ancestors().skip(1) {
            let package = own
                .strip_prefix(top)
                .unwrap_or(&own)
                .to_string_lossy()
                .replace('/', ".");
            if memmem::find(&text, format!("package {package};").as_bytes()).is_some() {
                folders.push(top.into());
            }
        }
    }
    Ok(folders)
}

/// Avoids the first of `errors` that a copy of the file would not have. Says whether there was any.
fn work_around(job: &mut Job<'_>, errors: &str) -> Result<bool, BuildError> {
    for line in errors.lines() {
        let Some((place, cause)) = line.split_once(": error: ") else {
            continue;
        };
        let Some((file, _)) = place.rsplit_once(':') else {
            continue;
        };
        let file = job.folder.join(STAGE).join(file);
        let name = if let Some((_, name)) = cause.split_once("should be declared in a file named ")
        {
            name
        } else if cause.starts_with("bad file name") {
            "Main.java"
        } else if cause.starts_with("unmappable character") || cause.contains("'\\ufeff'") {
            file.file_name()
                .and_then(|name| name.to_str())
                .unwrap_or("Main.java")
        } else {
            continue;
        };
        if job.language.claims(&file)
            && file.is_file()
            && !name.contains('/')
            && copy_as(job, &file, name)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Compiles a clean copy called `name` in place of `file`, unless that has been tried.
fn copy_as(job: &mut Job<'_>, file: &Path, name: &str) -> Result<bool, BuildError> {
    let copy = copies_of(job, file).join(name);
    if copy.exists() {
        return Ok(false);
    }
    let bytes = if file.starts_with(job.folder) {
        fs::read(file).at(file)?
    } else {
        job.read(file)?
    };
    let text = String::from_utf8_lossy(&bytes);
    fs::create_dir_all(copies_of(job, file))
        .and_then(|()| fs::write(&copy, text.trim_start_matches('\u{feff}')))
        .at(&copy)?;
    match job.sources.iter_mut().find(|source| *source == file) {
        Some(source) => *source = copy,
        None => job.sources.push(copy),
    }
    Ok(true)
}

/// A folder whose path ends in that of the original, so that a message can name the original.
fn copies_of(job: &Job<'_>, file: &Path) -> PathBuf {
    let top = job.folder.join("copies");
    match file.parent() {
        Some(folder) if file.starts_with(&top) => folder.into(),
        _ => top.join(file.strip_prefix("/").unwrap_or(file)),
    }
}

fn with_own_names(job: &Job<'_>, mut errors: String) -> String {
    let top = job.folder.join("copies");
    for copy in &job.sources {
        if let Some(original) = copy.strip_prefix(&top).ok().and_then(Path::parent) {
            let original = Path::new("/").join(original);
            let original = job.with_original_names(&original.to_string_lossy());
            errors = errors.replace(&*copy.to_string_lossy(), &original);
        }
    }
    errors
}

/// The source's own class that has `main`. Of several, the one that the file is named after,
/// or else `Main`, or else the first in the file.
fn main_class(job: &mut Job<'_>) -> Result<String, BuildError> {
    let classes = classes_in(job.folder);
    note_modules(job, &classes);
    let compiled = job.sources.first().cloned().unwrap_or_default();
    let is_own = |class: &&Class| job.source.staged.is_some() || class.comes_from(&compiled);
    let stated = job
        .product
        .main
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let public = compiled.file_stem().unwrap_or_default().to_string_lossy();
    let preferred = [stated.trim_end_matches(".java"), &public, "Main"];
    let declared = declared_classes(&fs::read(&compiled).unwrap_or_default());
    let rank = |class: &&Class| {
        let by_name = preferred.iter().position(|name| class.is_called(name));
        let by_place = declared.iter().position(|name| class.simple_name() == name);
        (
            by_name.unwrap_or(usize::MAX),
            by_place.unwrap_or(usize::MAX),
        )
    };

    let with_main = classes
        .iter()
        .filter(is_own)
        .filter(|class| class.has_main())
        .min_by_key(rank);
    let inherits_main = || {
        let main = classes
            .iter()
            .filter(is_own)
            .find(|class| class.is_called("Main"));
        main.filter(|_| classes.iter().any(Class::has_main))
    };
    match with_main.or_else(inherits_main) {
        Some(class) => Ok(class.name.clone()),
        None => Err(BuildError::Rejected(
            "no class has a method `public static void main(String[] args)`".into(),
        )),
    }
}

/// The names of the classes in a source, in their order.
fn declared_classes(source: &[u8]) -> Vec<String> {
    let code = without_comments_and_literals(&String::from_utf8_lossy(source));
    let words: Vec<&str> = code
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words
        .windows(2)
        .filter(|pair| ["class", "interface", "enum", "record"].contains(&pair[0]))
        .map(|pair| pair[1].into())
        .collect()
}

fn without_comments_and_literals(mut text: &str) -> String {
    const DELIMITERS: [(&str, &str); 5] = [
        ("//", "\n"),
        ("/*", "*/"),
        ("\"\"\"", "\"\"\""),
        ("\"", "\""),
        ("'", "'"),
    ];
    let mut code = String::new();
    while let Some(letter) = text.chars().next() {
        if let Some((open, close)) = DELIMITERS.iter().find(|(open, _)| text.starts_with(open)) {
            text = after_closing(&text[open.len()..], close);
            code.push(' ');
        } else {
            text = &text[letter.len_utf8()..];
            code.push(letter);
        }
    }
    code
}

/// What follows the end of a comment or a literal.
fn after_closing<'a>(text: &'a str, close: &str) -> &'a str {
    let has_escapes = close.starts_with(['"', '\'']);
    let mut letters = text.chars();
    loop {
        if let Some(rest) = letters.as_str().strip_prefix(close) {
            return rest;
        }
        match letters.next() {
            None => return "",
            Some('\\') if has_escapes => drop(letters.next()),
            Some(_) => {}
        }
    }
}

/// The files beside the source that `javac` compiled along with it.
fn note_modules(job: &mut Job<'_>, classes: &[Class]) {
    let folder = job.source_folder();
    for class in classes {
        let file = folder
            .join(class.name.replace('.', "/"))
            .with_extension("java");
        let is_namesake = job
            .sources
            .iter()
            .any(|source| source.file_name() == file.file_name());
        if !is_namesake && class.comes_from(&file) && file.is_file() {
            job.product.modules.push(file);
        }
    }
}
