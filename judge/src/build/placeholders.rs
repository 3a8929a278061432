//! Fills in the placeholders of a language's commands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Mode;
use super::product::BINARY;
use crate::model::Size;

pub struct Placeholders<'a> {
    /// Takes the place of the command's first word.
    pub tool: Option<&'a Path>,
    /// `{source}` on its own stands for all of them, and within a word for the first.
    pub sources: &'a [PathBuf],
    pub folder: &'a Path,
    pub class: &'a str,
    pub memory: Size,
    pub mode: Mode,
}

impl Placeholders<'_> {
    pub fn fill(&self, words: &[String]) -> Vec<OsString> {
        let values = self.values();
        let mut command: Vec<OsString> = self.tool.map(OsString::from).into_iter().collect();
        for word in words.iter().skip(command.len()) {
            if word == "{source}" {
                command.extend(self.sources.iter().map(OsString::from));
            } else {
                command.push(fill_word(
                    &word.replace("ONLINE_JUDGE", self.mode.flag()),
                    &values,
                ));
            }
        }
        command
    }

    fn values(&self) -> [(&'static str, OsString); 7] {
        let heap_mib = (self.memory.kib() >> 10).max(8);
        // The most that the JVM takes.
        let stack_mib = heap_mib.min(1024);
        [
            (
                "{source}",
                self.sources.first().cloned().unwrap_or_default().into(),
            ),
            ("{binary}", self.folder.join(BINARY).into()),
            ("{folder}", self.folder.into()),
            ("{class}", self.class.into()),
            ("{memory_mib}", heap_mib.to_string().into()),
            ("{stack_mib}", stack_mib.to_string().into()),
            ("{stack_kib}", (stack_mib << 10).to_string().into()),
        ]
    }
}

/// One pass, so that a path which looks like a placeholder stays as it is.
fn fill_word(word: &str, values: &[(&str, OsString)]) -> OsString {
    let mut filled = OsString::new();
    let mut rest = word;
    while let Some((at, (name, value))) = values
        .iter()
        .filter_map(|pair| Some((rest.find(pair.0)?, pair)))
        .min()
    {
        filled.push(&rest[..at]);
        filled.push(value);
        rest = &rest[at + name.len()..];
    }
    filled.push(rest);
    filled
}
