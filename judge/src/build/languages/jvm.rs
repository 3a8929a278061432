//! What the languages of the JVM share: the runtime, the class path and compiled classes.

use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use crate::build::environment::{joined, search_path};
use crate::build::input::Use;
use crate::build::job::Job;
use crate::build::toolchain::{replace_runner, unusable};
use crate::build::{BuildError, Language, option_values};
use crate::model::Size;

pub fn language(name: &str, extensions: &str, compile: &str) -> Language {
    // A small young generation lets one array take most of the heap.
    let run = "java -Xmx{memory_mib}m -Xss{stack_mib}m -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData \
         -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true {class}";
    Language {
        extra_memory: Size::from_mib(96),
        ..Language::new(name, extensions, compile, run)
    }
}

pub fn locate_runtime(job: &mut Job<'_>) -> Result<(), BuildError> {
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

/// The class path among the user's flags, which the program needs as its compiler does.
pub fn flagged_class_path(job: &Job<'_>) -> Vec<PathBuf> {
    let lists = ["-cp", "-classpath", "--class-path"]
        .into_iter()
        .flat_map(|name| option_values(&job.language.flags, name));
    lists
        .flat_map(|list| std::env::split_paths(&list).collect::<Vec<PathBuf>>())
        .map(|path| job.settings.root.join(path))
        .collect()
}

/// The build's folder, what the flags name, the libraries, the archives in them, and the user's `CLASSPATH`.
pub fn class_path(job: &mut Job<'_>) -> Vec<PathBuf> {
    let mut paths = vec![job.folder.to_path_buf()];
    let searched = search_path("CLASSPATH", &job.settings.libraries);
    for path in [flagged_class_path(job), searched].concat() {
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

/// Gives the program a class path that starts with the build's folder.
pub fn run_with(job: &mut Job<'_>, class_path: &[PathBuf]) {
    let product = &mut job.product;
    product
        .variables
        .push(("CLASSPATH".into(), joined(class_path)));
    product.readable.extend_from_slice(&class_path[1..]);
}

pub struct Class {
    pub name: String,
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

    pub fn has_main(&self) -> bool {
        // From Java 25, whose classes have version 69, `main` needs no parameter.
        self.has_constant("main")
            && (self.has_constant("([Ljava/lang/String;)V") || self.bytes.get(7) >= Some(&69))
    }

    pub fn is_called(&self, wanted: &str) -> bool {
        self.name == wanted || self.name.rsplit('.').next() == Some(wanted)
    }

    /// `Inner` for `app.Outer$Inner`.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit(['.', '$']).next().unwrap_or_default()
    }

    pub fn comes_from(&self, source: &Path) -> bool {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.has_constant(&name) || !self.has_constant("SourceFile")
    }
}

pub fn classes_in(folder: &Path) -> Vec<Class> {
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
