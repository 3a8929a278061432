//! Finds the files that a source names as its own modules, by reading it.
//!
//! C, C++ and Rust compilers report exactly what they read; for the other languages this is all
//! there is. Finding too much only costs a rebuild.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::paths::{absolute, extension};

/// A source beyond this is mostly a table of numbers.
const MAX_SCANNED: u64 = 1 << 20;

/// All that `path` imports, directly or not.
pub fn local_imports(path: &Path) -> Vec<PathBuf> {
    let top = path.parent().unwrap_or(path);
    let mut found: Vec<PathBuf> = vec![path.into()];
    let mut next = 0;
    while let Some(file) = found.get(next).cloned() {
        let text = source_text(&file);
        let folder = file.parent().unwrap_or(top);
        let candidates: Vec<PathBuf> = match extension(&file) {
            "py" | "py2" | "py3" => {
                text.lines().flat_map(|line| python_modules(line, top, folder)).collect()
            }
            "js" | "mjs" | "cjs" => {
                javascript_modules(&text).map(|name| folder.join(name)).collect()
            }
            "java" => {
                java_classes(&text).map(|name| folder.join(name).with_extension("java")).collect()
            }
            "rs" => text
                .lines()
                .filter_map(rust_module)
                .flatten()
                .map(|name| folder.join(name))
                .collect(),
            _ => text.lines().filter_map(quoted_include).map(|name| folder.join(name)).collect(),
        };
        for candidate in
            candidates.iter().filter(|file| file.is_file()).filter_map(|file| absolute(file).ok())
        {
            if !found.contains(&candidate) {
                found.push(candidate);
            }
        }
        next += 1;
    }
    found.split_off(1)
}

/// The start of a source, or nothing if it cannot be read; building it will say why.
pub fn source_text(path: &Path) -> String {
    let mut bytes: Vec<u8> = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(MAX_SCANNED).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn python_modules(line: &str, top: &Path, folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = Vec::new();
    for statement in line.split([';', ':']).map(str::trim) {
        let Some((from, names)) = statement.split_once("import ") else { continue };
        let Some(package) = from.strip_prefix("from ").or(from.is_empty().then_some("")) else {
            continue;
        };
        let dots = package.len() - package.trim_start_matches('.').len();
        let base = dots.checked_sub(1).and_then(|up| folder.ancestors().nth(up)).unwrap_or(top);
        for name in
            names.split(',').filter_map(|name| name.trim_matches([' ', '(', ')']).split(' ').next())
        {
            let mut module = base.to_path_buf();
            for part in
                package.trim().split('.').chain(name.split('.')).filter(|part| !part.is_empty())
            {
                module.push(part);
                files.extend([module.with_extension("py"), module.join("__init__.py")]);
            }
        }
    }
    files
}

fn javascript_modules(text: &str) -> impl Iterator<Item = String> {
    let names = text
        .split(['"', '\'', '`'])
        .filter(|name| name.starts_with("./") || name.starts_with("../"));
    let files = names
        .flat_map(|name| ["", ".js", ".json", "/index.js"].map(|ending| format!("{name}{ending}")));
    // Anything else could be a case's answer.
    let is_code =
        |file: &String| matches!(extension(Path::new(file)), "js" | "mjs" | "cjs" | "json");
    files.filter(is_code).chain(["package.json".into()])
}

fn java_classes(text: &str) -> impl Iterator<Item = &str> {
    let mut words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    words.retain(|word| word.starts_with(char::is_uppercase));
    words.sort_unstable();
    words.dedup();
    // Only a class that is used, and not declared here: another solution may be named `N.java`.
    words.into_iter().filter(move |word| {
        let has = |before: &str, after: &str| {
            let whole = |(at, _): (usize, &str)| !text[..at].ends_with(char::is_alphanumeric);
            text.match_indices(&format!("{before}{word}{after}")).any(whole)
        };
        let is_declared = ["class ", "interface ", "enum ", "record ", "[] ", "> "]
            .iter()
            .any(|before| has(before, ""));
        !is_declared
            && (has("", ".") || has("new ", "") || has("extends ", "") || has("implements ", ""))
    })
}

fn rust_module(line: &str) -> Option<[String; 2]> {
    let name = line.trim().trim_start_matches("pub ").strip_prefix("mod ")?.split_once(';')?.0;
    Some([format!("{name}.rs"), format!("{name}/mod.rs")])
}

fn quoted_include(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split('"').nth(1)
}
