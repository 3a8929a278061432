//! Lets a Java solution name its file and its classes as it likes.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

/// The compiler insists that a file is named after its public class.
pub fn rename_after_public_class(file: &mut PathBuf) -> io::Result<()> {
    let bytes = fs::read(&file)?;
    let text = String::from_utf8_lossy(&bytes);
    if let Some(rest) = bytes.strip_prefix("\u{feff}".as_bytes()) {
        fs::write(&file, rest)?;
    }
    let outline = top_level(&text);
    let words = outline
        .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty());
    let mut declaration = words
        .skip_while(|word| *word != "public")
        .skip_while(|word| !["class", "interface", "enum", "record"].contains(word));
    if let Some(renamed) = declaration
        .nth(1)
        .map(|name| file.with_file_name(format!("{name}.java")))
        .filter(|path| !path.exists())
    {
        fs::rename(&file, &renamed)?;
        *file = renamed;
    }
    Ok(())
}

/// The source without comments, literals and all that lies within braces.
fn top_level(mut rest: &str) -> String {
    const ENCLOSURES: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut outline = String::new();
    let mut depth = 0;
    let mut closer: Option<&str> = None;
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match closer {
            Some(end) if rest.starts_with(end) => (closer, length) = (None, end.len()),
            Some("\"" | "'" | "\"\"\"") if next == '\\' => {
                length += rest[1..].chars().next().map_or(0, char::len_utf8)
            }
            Some(_) => {}
            None => {
                if let Some((start, end)) =
                    ENCLOSURES.into_iter().find(|(start, _)| rest.starts_with(start))
                {
                    (closer, length) = (Some(end), start.len());
                }
                outline.extend((depth == 0).then_some(next));
                depth += i32::from(next == '{') - i32::from(next == '}');
            }
        }
        rest = &rest[length..];
    }
    outline
}

/// The compiled class that has a `main` method. Of several, the one named first in `preferred`.
pub fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let has_main = |class: &[u8]| {
        let has = |constant: &[u8]| memmem::find(class, constant).is_some();
        // From Java 25, whose classes have version 69, `main` needs no parameter.
        has(b"\x01\x00\x04main") && (has(b"([Ljava/lang/String;)V") || class.get(7) >= Some(&69))
    };
    let files = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    let classes = files.filter(|file| {
        file.extension().is_some_and(|ending| ending == "class")
            && fs::read(file).is_ok_and(|class| has_main(&class))
    });
    let names = classes.filter_map(|file| {
        Some(file.with_extension("").strip_prefix(folder).ok()?.to_str()?.replace('/', "."))
    });
    names.min_by_key(|name| {
        let is_meant = |wanted: &&str| name == wanted || name.rsplit('.').next() == Some(wanted);
        (preferred.iter().position(is_meant).unwrap_or(usize::MAX), name.clone())
    })
}
