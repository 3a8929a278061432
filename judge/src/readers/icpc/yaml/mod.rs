//! Loosely typed YAML: packages mix versions and carry keys that only other tools read.

mod load;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use yaml_rust2::Yaml;

use self::load::{MapEntry, YamlContent, YamlPosition, YamlValue, load};
use super::files::read_settings;
use super::spelling::{did_you_mean, is_listed};
use crate::diagnostics::Diagnostic;
use crate::error::{At, Error, Result};
use crate::model::{Points, ScoreRange};

pub struct Document {
    pub path: PathBuf,
    top: Option<Rc<YamlValue>>,
    /// About repeated keys and the like.
    pub warnings: Vec<Diagnostic>,
}

/// A value, or the absence of one.
#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    /// What a message calls it.
    name: String,
    position: Option<YamlPosition>,
    value: Option<&'a YamlValue>,
}

/// The keys that a map may have. Each field is a list of words.
pub struct KnownKeys {
    pub read: &'static str,
    /// They have no bearing on verdicts or scores.
    pub harmless: &'static str,
    /// They could change a verdict, but the judge does not follow them.
    pub unenforced: &'static str,
}

impl Document {
    /// A missing file is an empty document.
    pub fn read(path: &Path) -> Result<Document> {
        Document::parse(path, &read_settings(path)?.unwrap_or_default())
    }

    pub fn parse(path: &Path, text: &str) -> Result<Document> {
        let loaded = load(text).at(path)?;
        let warnings = loaded
            .warnings
            .into_iter()
            .map(|warning| warning.or_at(path).into())
            .collect();
        let document = Document {
            path: path.into(),
            top: loaded.top,
            warnings,
        };
        // Every file of settings must be a map.
        document.top().pairs()?;
        Ok(document)
    }

    pub fn top(&self) -> Node<'_> {
        Node {
            document: self,
            name: "the file".into(),
            position: None,
            value: self.top.as_deref(),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::at(&self.path, message.to_string())
    }

    pub fn warning(&self, message: impl Display) -> Diagnostic {
        self.error(message).into()
    }
}

impl<'a> Node<'a> {
    fn content(&self) -> Option<&'a YamlContent> {
        self.value
            .filter(|value| !value.is_null())
            .map(|value| &value.content)
    }

    fn entries(&self) -> &'a [MapEntry] {
        match self.content() {
            Some(YamlContent::Map(entries)) => entries,
            _ => &[],
        }
    }

    fn child(&self, key: &str, entry: Option<&'a MapEntry>) -> Node<'a> {
        Node {
            document: self.document,
            name: format!("`{key}`"),
            position: entry.map(|entry| entry.position),
            value: entry.map(|entry| &*entry.value),
        }
    }

    pub fn get(&self, key: &str) -> Node<'a> {
        self.child(key, self.entries().iter().find(|entry| entry.key == key))
    }

    pub fn is_absent(&self) -> bool {
        self.content().is_none()
    }

    /// Whether its key is there, if only with an empty value.
    pub fn is_given(&self) -> bool {
        self.value.is_some()
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content(), Some(YamlContent::Map(_)))
    }

    /// Points at the value's key.
    pub fn error(&self, message: impl Display) -> Error {
        match self.position {
            Some(position) => position.error(message).or_at(&self.document.path),
            None => self.document.error(message),
        }
    }

    pub fn warning(&self, message: impl Display) -> Diagnostic {
        self.error(message).into()
    }

    pub fn should_be<T>(&self, what: &str) -> Result<T> {
        Err(self.error(format!("{} should be {what}", self.name)))
    }

    pub fn text(&self) -> Result<Option<String>> {
        match self.content() {
            None => Ok(None),
            Some(YamlContent::Quoted(text)) => Ok(Some(text.clone())),
            Some(YamlContent::Plain(text)) => Ok(Some(match Yaml::from_str(text) {
                Yaml::Integer(number) => number.to_string(),
                Yaml::Boolean(boolean) => boolean.to_string(),
                _ => text.clone(),
            })),
            Some(_) => self.should_be("a single value"),
        }
    }

    /// Unlike `text`, it leaves `007` and `True` as they are.
    pub fn text_as_written(&self) -> Result<Option<String>> {
        match self.content() {
            Some(YamlContent::Plain(text)) => Ok(Some(text.clone())),
            _ => self.text(),
        }
    }

    /// Takes the spellings of YAML 1.1 too, as problemtools does.
    pub fn boolean(&self) -> Result<Option<bool>> {
        let Some(text) = self.text()? else {
            return Ok(None);
        };
        match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(Some(true)),
            "false" | "no" | "off" => Ok(Some(false)),
            _ => self.should_be("true or false"),
        }
    }

    pub fn positive(&self) -> Result<Option<f64>> {
        match self.text()?.map(|text| text.parse::<f64>()) {
            None => Ok(None),
            Some(Ok(number)) if (0.001..=1e6).contains(&number) => Ok(Some(number)),
            Some(_) => self.should_be("a number from 0.001 to a million"),
        }
    }

    pub fn points(&self) -> Result<Option<Points>> {
        let points = self.text()?.map(|text| text.parse()).transpose();
        points.or_else(|_| self.should_be("a number from -1e15 to 1e15"))
    }

    /// One score, or the lowest and the highest. Those may be infinite.
    pub fn score_range(&self) -> Result<ScoreRange> {
        let end = |word: &String| match word.replace(".inf", "inf").parse::<f64>() {
            Ok(number) if !number.is_nan() => Some(number),
            _ => None,
        };
        let ends: Option<Vec<f64>> = self.words()?.iter().map(end).collect();
        let (low, high) = match ends.as_deref() {
            Some(&[only]) if only.is_finite() => (only, only),
            Some(&[low, high]) if low <= high => (low, high),
            _ => return self.should_be("a score, or the lowest and then the highest"),
        };
        let bound = |end: f64| end.is_finite().then_some(Points(end));
        Ok(ScoreRange {
            low: bound(low),
            high: bound(high),
        })
    }

    /// `None` unless this is a list.
    pub fn items(&self) -> Option<Vec<Node<'a>>> {
        let Some(YamlContent::List(items)) = self.content() else {
            return None;
        };
        let node = |item: &'a Rc<YamlValue>| Node {
            document: self.document,
            name: "this item".into(),
            position: Some(item.position),
            value: Some(item),
        };
        Some(items.iter().map(node).collect())
    }

    /// A list, or a string of words.
    pub fn words(&self) -> Result<Vec<String>> {
        if let Some(items) = self.items() {
            return items
                .iter()
                .map(|item| Ok(item.text()?.unwrap_or_default()))
                .collect();
        }
        Ok(self
            .text()?
            .unwrap_or_default()
            .split_whitespace()
            .map(String::from)
            .collect())
    }

    pub fn pairs(&self) -> Result<Vec<(&'a str, Node<'a>)>> {
        if !self.is_map() && !self.is_absent() {
            return self.should_be("a map of keys to values");
        }
        let pair = |entry: &'a MapEntry| (entry.key.as_str(), self.child(&entry.key, Some(entry)));
        Ok(self.entries().iter().map(pair).collect())
    }
}

impl KnownKeys {
    pub fn knows(&self, key: &str) -> bool {
        [self.read, self.harmless, self.unenforced]
            .iter()
            .any(|list| is_listed(key, list))
    }

    /// Says so if the judge does not follow `key`, and that could matter.
    pub fn warning(&self, key: &str, value: &Node<'_>) -> Option<Diagnostic> {
        if is_listed(key, self.unenforced) {
            Some(value.warning(format!("`{key}` is not enforced")))
        } else if self.knows(key) {
            None
        } else {
            let hint = did_you_mean(key, self.read.split_whitespace());
            Some(value.warning(format!("unknown key `{key}` is ignored{hint}")))
        }
    }

    pub fn warnings(&self, map: &Node<'_>) -> Result<Vec<Diagnostic>> {
        Ok(map
            .pairs()?
            .iter()
            .filter_map(|(key, value)| self.warning(key, value))
            .collect())
    }
}
