//! Turns YAML text into a tree, within limits that keep a small file from taking all the memory.
//!
//! It reads what problemtools reads: a repeated key replaces the earlier one, and `<<` merges maps.
//! An alias shares the value that it names, but counts towards the limits as a copy would.

use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;
use std::str::Chars;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use crate::error::{Error, Result};
use crate::model::Size;

const MAX_NESTING: usize = 64;
const MAX_EXPANDED: Size = Size::from_mib(4);

#[derive(Clone, Copy, Debug)]
pub struct YamlPosition {
    line: u64,
    column: u64,
}

#[derive(Debug)]
pub struct YamlValue {
    pub content: YamlContent,
    pub position: YamlPosition,
    /// How many lists and maps lie within one another here.
    nesting: usize,
}

#[derive(Debug)]
pub enum YamlContent {
    /// Without quotes, so it may stand for a number, a boolean or nothing.
    Plain(String),
    Quoted(String),
    List(Vec<Rc<YamlValue>>),
    Map(Vec<MapEntry>),
}

#[derive(Clone, Debug)]
pub struct MapEntry {
    pub key: String,
    pub position: YamlPosition,
    pub value: Rc<YamlValue>,
}

pub struct LoadedYaml {
    /// `None` if the text holds no document.
    pub top: Option<Rc<YamlValue>>,
    /// They name no file yet.
    pub warnings: Vec<Error>,
}

struct Anchor {
    value: Rc<YamlValue>,
    size: u64,
}

struct YamlLoader<'a> {
    parser: Parser<Chars<'a>>,
    anchors: HashMap<usize, Anchor>,
    /// The bytes read so far, with every alias written out.
    size: u64,
    warnings: Vec<Error>,
}

pub fn load(text: &str) -> Result<LoadedYaml> {
    let mut loader = YamlLoader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        size: 0,
        warnings: Vec::new(),
    };
    let top = loader.document()?;
    while let Some(later) = loader.document()? {
        if !later.is_null() {
            loader
                .warnings
                .push(later.position.error("only the first YAML document is read"));
            break;
        }
    }
    Ok(LoadedYaml {
        top,
        warnings: loader.warnings,
    })
}

impl YamlPosition {
    fn of(marker: &Marker) -> YamlPosition {
        YamlPosition {
            line: marker.line() as u64,
            column: marker.col() as u64 + 1,
        }
    }

    pub fn error(self, message: impl Display) -> Error {
        Error::placed(self.line, self.column, message)
    }

    fn too_deep(self) -> Error {
        self.error(format!(
            "lists and maps are nested deeper than the limit of {MAX_NESTING}"
        ))
    }
}

impl YamlValue {
    fn new(content: YamlContent, position: YamlPosition) -> YamlValue {
        let nesting = match &content {
            YamlContent::Plain(_) | YamlContent::Quoted(_) => 0,
            YamlContent::List(items) => {
                1 + items.iter().map(|item| item.nesting).max().unwrap_or(0)
            }
            YamlContent::Map(entries) => {
                1 + entries
                    .iter()
                    .map(|entry| entry.value.nesting)
                    .max()
                    .unwrap_or(0)
            }
        };
        YamlValue {
            content,
            position,
            nesting,
        }
    }

    pub fn is_null(&self) -> bool {
        let YamlContent::Plain(text) = &self.content else {
            return false;
        };
        matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL")
    }
}

impl YamlLoader<'_> {
    fn next_event(&mut self) -> Result<(Event, YamlPosition)> {
        let (event, marker) = self.parser.next_token().map_err(|error| {
            let position = YamlPosition::of(error.marker());
            // The parser looks ahead through brackets, so it can meet its own, higher limit first.
            if error.info() == "recursion limit exceeded" {
                position.too_deep()
            } else {
                position.error(error.info())
            }
        })?;
        Ok((event, YamlPosition::of(&marker)))
    }

    fn document(&mut self) -> Result<Option<Rc<YamlValue>>> {
        loop {
            match self.next_event()?.0 {
                Event::StreamEnd => return Ok(None),
                Event::DocumentStart => return self.next_value(0),
                _ => {}
            }
        }
    }

    /// `None` at the end of a list or map. `depth` counts the lists and maps around the value.
    fn next_value(&mut self, depth: usize) -> Result<Option<Rc<YamlValue>>> {
        let (event, position) = self.next_event()?;
        let size_before = self.size;
        let (content, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, depth, position).map(Some),
            Event::Scalar(text, style, anchor, _) => {
                self.grow(text.len() as u64, position)?;
                match style {
                    TScalarStyle::Plain => (YamlContent::Plain(text), anchor),
                    _ => (YamlContent::Quoted(text), anchor),
                }
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_NESTING => {
                return Err(position.too_deep());
            }
            Event::SequenceStart(anchor, _) => (self.list(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(depth + 1)?, anchor),
            _ => return Ok(None),
        };
        // Empty values take memory too.
        self.grow(1, position)?;
        let value = Rc::new(YamlValue::new(content, position));
        // The parser numbers anchors from 1.
        if anchor > 0 {
            let size = self.size - size_before;
            self.anchors.insert(
                anchor,
                Anchor {
                    value: value.clone(),
                    size,
                },
            );
        }
        Ok(Some(value))
    }

    fn alias(
        &mut self,
        anchor: usize,
        depth: usize,
        position: YamlPosition,
    ) -> Result<Rc<YamlValue>> {
        let Some(anchor) = self.anchors.get(&anchor) else {
            return Err(position.error("this alias lies within the value that it names"));
        };
        let value = anchor.value.clone();
        if depth + value.nesting > MAX_NESTING {
            return Err(position.too_deep());
        }
        self.grow(anchor.size, position)?;
        Ok(value)
    }

    fn grow(&mut self, bytes: u64, position: YamlPosition) -> Result<()> {
        self.size += bytes;
        if self.size > MAX_EXPANDED.0 {
            return Err(position.error(format!(
                "with its aliases written out, the file is larger than the limit of {MAX_EXPANDED}"
            )));
        }
        Ok(())
    }

    fn list(&mut self, depth: usize) -> Result<YamlContent> {
        let mut items: Vec<Rc<YamlValue>> = Vec::new();
        while let Some(item) = self.next_value(depth)? {
            items.push(item);
        }
        Ok(YamlContent::List(items))
    }

    fn map(&mut self, depth: usize) -> Result<YamlContent> {
        let mut merged = MapEntries::default();
        let mut own = MapEntries::default();
        while let Some(key) = self.next_value(depth)? {
            let position = key.position;
            let value = self
                .next_value(depth)?
                .ok_or_else(|| position.error("a value is missing"))?;
            match &key.content {
                YamlContent::Plain(key) if key == "<<" => merged.merge(&value, position)?,
                YamlContent::Plain(key) | YamlContent::Quoted(key) => {
                    if own.indices.contains_key(key) {
                        let cause = format!("`{key}` is repeated; only its last value counts");
                        self.warnings.push(position.error(cause));
                    }
                    own.set(MapEntry {
                        key: key.clone(),
                        position,
                        value,
                    });
                }
                _ => return Err(position.error("a key should be a single value")),
            }
        }
        for entry in own.list {
            merged.set(entry);
        }
        Ok(YamlContent::Map(merged.list))
    }
}

/// The entries of a map, in order and with each key once.
#[derive(Default)]
struct MapEntries {
    list: Vec<MapEntry>,
    indices: HashMap<String, usize>,
}

impl MapEntries {
    fn set(&mut self, entry: MapEntry) {
        if let Some(&index) = self.indices.get(&entry.key) {
            self.list[index] = entry;
        } else {
            self.indices.insert(entry.key.clone(), self.list.len());
            self.list.push(entry);
        }
    }

    /// Takes the value of `<<`. In a list of maps, the earlier ones win.
    fn merge(&mut self, value: &Rc<YamlValue>, position: YamlPosition) -> Result<()> {
        let maps = match &value.content {
            YamlContent::List(items) => items.as_slice(),
            _ => std::slice::from_ref(value),
        };
        for map in maps.iter().rev() {
            let YamlContent::Map(entries) = &map.content else {
                return Err(position.error("`<<` should be a map or a list of maps"));
            };
            for entry in entries {
                self.set(entry.clone());
            }
        }
        Ok(())
    }
}
