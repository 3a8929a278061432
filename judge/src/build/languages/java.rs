//! Java. A solution may name its file and its classes as it likes.

use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use super::{Toolchain, replace_runner, unusable};
use crate::build::environment::{joined, search_path};
use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::{BuildError, Language, tools};
use crate::error::At;
use crate::model::Size;

/// Each round mends at least one file.
const MAX_ROUNDS: usize = 16;

pub struct Java;

impl Toolchain for Java {
    fn language(&self) -> Language {
        let compile = "javac -encoding UTF-8 -nowarn -proc:none -J-XX:TieredStopAtLevel=1 -d {folder} {source}";
        // A small young generation lets one array take most of the heap.
        let run = "java -Xmx{memory_mib}m -Xss{stack_mib}m -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData \
             -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true {class}";
        Language {
            extra_memory: Size::from_mib(96),
            ..Language::new("java", "java", compile, run)
        }
    }

    fn knows_runner(&self, runner: &str) -> bool {
        runner == "java"
    }

    fn build(&self, job: &mut Job<'_>) -> Result<(), BuildError> {
        if self.knows_runner(&job.language.runner_family()) {
            locate_runtime(job)?;
        }
        let class_path = class_path(job);
        job.product
            .variables
            .push(("CLASSPATH".into(), joined(&class_path)));
        job.product
            .readable
            .extend(class_path.iter().skip(1).cloned());
        if job
            .compiler
            .as_deref()
            .is_some_and(|compiler| tools::family(compiler) == "javac")
        {
            compile(job, &class_path)?;
        } else {
            job.compile()?;
        }
        if job.language.run_uses("{class}") {
            job.product.class = main_class(job)?;
        }
        Ok(())
    }
}

fn locate_runtime(job: &mut Job<'_>) -> Result<(), BuildError> {
    let question = ["-XX:-UsePerfData", "-XshowSettings:properties", "-version"];
    let settings = job.ask_all(&job.step(&job.product.runner).with(question));
    let settings = settings.map_err(|failure| unusable(job, failure))?;
    let home = settings
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "));
    if let Some(home) = home.map(Path::new) {
        // In JDK 8, this is the `jre` folder within the JDK.
        job.product.readable.push(home.into());
        replace_runner(job, home.join("bin/java"));
    }
    Ok(())
}

/// The build's folder, the libraries, the archives in them, and the user's `CLASSPATH`.
fn class_path(job: &mut Job<'_>) -> Vec<PathBuf> {
    let mut paths = vec![job.folder.to_path_buf()];
    for path in search_path("CLASSPATH", &job.settings.libraries) {
        let is_wildcard = path.ends_with("*");
        let folder = if is_wildcard {
            path.with_file_name("")
        } else {
            path.clone()
        };
        if !is_wildcard {
            paths.push(path);
        }
        if is_wildcard || job.settings.libraries.contains(&folder) {
            job.depend_on(&folder, Use::Listing);
            let mut archives: Vec<PathBuf> = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .collect();
            archives.retain(|file| file.extension().is_some_and(|extension| extension == "jar"));
            archives.sort();
            paths.extend(archives);
        }
    }
    paths
}

/// `javac` is strict about files' names and bytes. A file that it objects to is given as a copy.
fn compile(job: &mut Job<'_>, class_path: &[PathBuf]) -> Result<(), BuildError> {
    let source_path = [source_folders(job)?, class_path[1..].to_vec()].concat();
    let mut rounds = 0;
    loop {
        let mut step = job.compile_step(&job.sources);
        step.set("CLASSPATH", joined(class_path));
        step.ignores_times = true;
        let own = [
            "-J-XX:-UsePerfData",
            "-J-Duser.language=en",
            "-Xprefer:source",
            "-sourcepath",
        ];
        // After the command's name, so that the user's own flags win.
        step.words.splice(
            1..1,
            own.map(Into::into)
                .into_iter()
                .chain([joined(&source_path)]),
        );
        rounds += 1;
        match job.run(&step) {
            Err(BuildError::Rejected(errors)) if rounds < MAX_ROUNDS && mend(job, &errors)? => {}
            Err(BuildError::Rejected(errors)) => {
                return Err(BuildError::Rejected(with_own_names(job, errors)));
            }
            result => return result,
        }
    }
}

/// The source's folder, and the folder above it from which its `package` line counts.
fn source_folders(job: &mut Job<'_>) -> Result<Vec<PathBuf>, BuildError> {
    let own = job.source_folder();
    let mut folders = vec![own.clone()];
    if job.source.bundle.is_none() {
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

/// Mends the first thing in `errors` that a copy can. Says whether there was any.
fn mend(job: &mut Job<'_>, errors: &str) -> Result<bool, BuildError> {
    for line in errors.lines() {
        let Some((place, cause)) = line.split_once(": error: ") else {
            continue;
        };
        let Some((file, _)) = place.rsplit_once(':') else {
            continue;
        };
        let file = job.folder.join(crate::build::stage::STAGE).join(file);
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
            let original = original
                .strip_prefix(job.folder.join(crate::build::stage::STAGE))
                .unwrap_or(&original);
            errors = errors.replace(&*copy.to_string_lossy(), &original.to_string_lossy());
        }
    }
    errors
}

struct Class {
    name: String,
    bytes: Vec<u8>,
}

impl Class {
    fn has_constant(&self, text: &str) -> bool {
        let constant = [
            &[1],
            &(text.len() as u16).to_be_bytes()[..],
            text.as_bytes(),
        ]
        .concat();
        memmem::find(&self.bytes, &constant).is_some()
    }

    fn has_main(&self) -> bool {
        // From Java 25, whose classes have version 69, `main` needs no parameter.
        self.has_constant("main")
            && (self.has_constant("([Ljava/lang/String;)V") || self.bytes.get(7) >= Some(&69))
    }

    fn is_called(&self, wanted: &str) -> bool {
        self.name == wanted || self.name.rsplit('.').next() == Some(wanted)
    }

    fn comes_from(&self, source: &Path) -> bool {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.has_constant(&name) || !self.has_constant("SourceFile")
    }
}

fn classes_in(folder: &Path) -> Vec<Class> {
    let read = |file: PathBuf| {
        let name = file
            .strip_prefix(folder)
            .ok()?
            .to_str()?
            .strip_suffix(".class")?
            .replace('/', ".");
        Some(Class {
            name,
            bytes: fs::read(file).ok()?,
        })
    };
    let files = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    files.filter_map(|entry| read(entry.into_path())).collect()
}

/// The source's own class that has `main`. Of several, the one that the file is named after.
fn main_class(job: &mut Job<'_>) -> Result<String, BuildError> {
    let classes = classes_in(job.folder);
    note_modules(job, &classes);
    let compiled = job.sources.first().cloned().unwrap_or_default();
    let is_own = |class: &&Class| job.source.bundle.is_some() || class.comes_from(&compiled);
    let stated = job
        .product
        .main
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let public = compiled.file_stem().unwrap_or_default().to_string_lossy();
    let preferred = [stated.trim_end_matches(".java"), &public, "Main"];
    let rank = |class: &&Class| {
        preferred
            .iter()
            .position(|name| class.is_called(name))
            .unwrap_or(usize::MAX)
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
