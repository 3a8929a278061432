//! Loosely typed YAML: packages mix versions and carry keys that only other tools read.

mod load;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use yaml_rust2::Yaml;

use self::load::{Content, Entry, Place, Value, load};
use super::constants::Constants;
use super::read_settings;
use super::spelling::{did_you_mean, is_listed};
use crate::model::{At, Fault, Result};

pub struct Document {
    path: PathBuf,
    top: Option<Rc<Value>>,
    /// About repeated keys and the like.
    pub warnings: Vec<Fault>,
}

/// A value, or the absence of one.
#[derive(Clone)]
pub struct Node<'a> {
    document: &'a Document,
    /// What a message calls it.
    name: String,
    place: Option<Place>,
    value: Option<&'a Value>,
}

/// The keys that a map may have. Each field is a list of words.
pub struct Keys {
    pub read: &'static str,
    /// They have no bearing on the verdicts of a pass-fail problem.
    pub harmless: &'static str,
    /// They could change a verdict, but the judge does not follow them.
    pub unenforced: &'static str,
}

impl Document {
    /// A missing file is an empty document.
    pub fn read(path: &Path) -> Result<Document> {
        Document::read_with(path, &Constants::default())
    }

    pub fn read_with(path: &Path, constants: &Constants) -> Result<Document> {
        let text = read_settings(path)?.unwrap_or_default();
        let loaded = load(&constants.substitute(&text).at(path)?).at(path)?;
        let warnings = loaded
            .warnings
            .into_iter()
            .map(|warning| warning.or_at(path))
            .collect();
        let document = Document {
            path: path.into(),
            top: loaded.top,
            warnings,
        };
        document.top().pairs()?;
        Ok(document)
    }

    pub fn top(&self) -> Node<'_> {
        Node {
            document: self,
            name: "the file".into(),
            place: None,
            value: self.top.as_deref(),
        }
    }

    pub fn fault(&self, message: impl Display) -> Fault {
        Fault::at(&self.path, message)
    }
}

impl<'a> Node<'a> {
    fn content(&self) -> Option<&'a Content> {
        self.value
            .filter(|value| !value.is_null())
            .map(|value| &value.content)
    }

    fn entries(&self) -> &'a [Entry] {
        match self.content() {
            Some(Content::Map(entries)) => entries,
            _ => &[],
        }
    }

    fn child(&self, key: &str, entry: Option<&'a Entry>) -> Node<'a> {
        Node {
            document: self.document,
            name: format!("`{key}`"),
            place: entry.map(|entry| entry.place),
            value: entry.map(|entry| &*entry.value),
        }
    }

    pub fn get(&self, key: &str) -> Node<'a> {
        self.child(key, self.entries().iter().find(|entry| entry.key == key))
    }

    pub fn is_absent(&self) -> bool {
        self.content().is_none()
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content(), Some(Content::Map(_)))
    }

    /// Points at the value's key.
    pub fn fault(&self, message: impl Display) -> Fault {
        match self.place {
            Some(place) => place.fault(message).or_at(&self.document.path),
            None => self.document.fault(message),
        }
    }

    pub fn should_be<T>(&self, what: &str) -> Result<T> {
        Err(self.fault(format!("{} should be {what}", self.name)))
    }

    pub fn text(&self) -> Result<Option<String>> {
        match self.content() {
            None => Ok(None),
            Some(Content::Quoted(text)) => Ok(Some(text.clone())),
            Some(Content::Plain(text)) => Ok(Some(match Yaml::from_str(text) {
                Yaml::Integer(number) => number.to_string(),
                Yaml::Boolean(truth) => truth.to_string(),
                _ => text.clone(),
            })),
            Some(_) => self.should_be("a single value"),
        }
    }

    /// Takes the spellings of YAML 1.1 too, as problemtools does.
    pub fn truth(&self) -> Result<Option<bool>> {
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

    /// `None` unless this is a list.
    pub fn items(&self) -> Option<Vec<Node<'a>>> {
        let Some(Content::List(items)) = self.content() else {
            return None;
        };
        let node = |item: &'a Rc<Value>| Node {
            document: self.document,
            name: "this item".into(),
            place: Some(item.place),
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
        let pair = |entry: &'a Entry| (entry.key.as_str(), self.child(&entry.key, Some(entry)));
        Ok(self.entries().iter().map(pair).collect())
    }
}

impl Keys {
    pub fn knows(&self, key: &str) -> bool {
        [self.read, self.harmless, self.unenforced]
            .iter()
            .any(|list| is_listed(key, list))
    }

    /// Says so if the judge does not follow `key`, and that could matter.
    pub fn warning(&self, key: &str, value: &Node<'_>) -> Option<Fault> {
        if is_listed(key, self.unenforced) {
            Some(value.fault(format!("`{key}` is not enforced")))
        } else if self.knows(key) {
            None
        } else {
            let hint = did_you_mean(key, self.read.split_whitespace());
            Some(value.fault(format!("unknown key `{key}` is ignored{hint}")))
        }
    }

    pub fn warnings(&self, map: &Node<'_>) -> Result<Vec<Fault>> {
        Ok(map
            .pairs()?
            .iter()
            .filter_map(|(key, value)| self.warning(key, value))
            .collect())
    }
}
