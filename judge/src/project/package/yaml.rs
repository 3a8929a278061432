//! Loosely typed YAML: packages mix versions and carry keys that only other tools read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use yaml_rust2::{Yaml, YamlLoader};

use crate::model::{Fault, Result};
use crate::text::read_text;

pub struct Document {
    path: PathBuf,
    top: Yaml,
}

/// A value, or the absence of one.
#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    key: String,
    value: &'a Yaml,
}

impl Document {
    /// A missing file is an empty document.
    pub fn read(path: &Path, constants: &[(String, String)]) -> Result<Document> {
        let text = if path.exists() { read_text(path)? } else { String::new() };
        let text = constants.iter().fold(text, |text, (name, value)| text.replace(name, value));
        let documents = YamlLoader::load_from_str(&text).map_err(|error| {
            Fault::placed(
                error.marker().line() as u64,
                error.marker().col() as u64 + 1,
                error.info(),
            )
            .or_at(path)
        })?;
        let document =
            Document { path: path.into(), top: documents.into_iter().next().unwrap_or(Yaml::Null) };
        document.top().pairs()?;
        Ok(document)
    }

    pub fn top(&self) -> Node<'_> {
        Node { document: self, key: "the file".into(), value: &self.top }
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault::at(&self.path, message)
    }
}

impl<'a> Node<'a> {
    pub fn get(&self, key: &str) -> Node<'a> {
        Node { document: self.document, key: format!("`{key}`"), value: &self.value[key] }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.value, Yaml::BadValue | Yaml::Null)
    }

    pub fn is_map(&self) -> bool {
        self.value.is_hash()
    }

    pub fn should_be<T>(&self, what: &str) -> Result<T> {
        Err(self.document.fault(format!("{} should be {what}", self.key)))
    }

    /// Keys that only other tools read are usual, so only a near miss of a `known` one is named.
    pub fn misspelt_keys(&self, known: &str) -> Result<Vec<Fault>> {
        let warning = |(key, _): (String, Node<'_>)| {
            let distance = |known: &&str| strsim::levenshtein(&key, known);
            let meant = known
                .split(' ')
                .min_by_key(distance)
                .filter(|known| (1..=2).contains(&distance(known)) && key.len() > 4)?;
            Some(
                self.document
                    .fault(format!("unknown key `{key}` is ignored; did you mean `{meant}`?")),
            )
        };
        Ok(self.pairs()?.into_iter().filter_map(warning).collect())
    }

    pub fn text(&self) -> Result<Option<String>> {
        match self.value {
            Yaml::String(text) | Yaml::Real(text) => Ok(Some(text.clone())),
            Yaml::Integer(number) => Ok(Some(number.to_string())),
            Yaml::Boolean(truth) => Ok(Some(truth.to_string())),
            _ if self.is_absent() => Ok(None),
            _ => self.should_be("a single value"),
        }
    }

    pub fn positive(&self) -> Result<Option<f64>> {
        match self.text()?.map(|text| text.parse::<f64>()) {
            None => Ok(None),
            Some(Ok(number)) if (0.001..=1e6).contains(&number) => Ok(Some(number)),
            Some(_) => self.should_be("a number from 0.001 to a million"),
        }
    }

    /// A list, or a string of words.
    pub fn words(&self) -> Result<Vec<String>> {
        match self.value {
            Yaml::Array(items) => items
                .iter()
                .map(|value| Ok(Node { value, ..self.clone() }.text()?.unwrap_or_default()))
                .collect(),
            _ => {
                Ok(self.text()?.unwrap_or_default().split_whitespace().map(String::from).collect())
            }
        }
    }

    pub fn pairs(&self) -> Result<Vec<(String, Node<'a>)>> {
        let pair = |(key, value): (&'a Yaml, &'a Yaml)| {
            let key = Node { value: key, ..self.clone() }.text()?.unwrap_or_default();
            Ok((key.clone(), Node { document: self.document, key: format!("`{key}`"), value }))
        };
        match self.value {
            Yaml::Hash(map) => map.iter().map(pair).collect(),
            _ if self.is_absent() => Ok(Vec::new()),
            _ => self.should_be("a map of keys to values"),
        }
    }
}
