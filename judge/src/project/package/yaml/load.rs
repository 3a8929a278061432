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

use crate::model::{Fault, Result, Size};

const MAX_NESTING: usize = 64;
const MAX_EXPANDED: Size = Size::from_mib(4);

#[derive(Clone, Copy, Debug)]
pub struct Place {
    line: u64,
    column: u64,
}

#[derive(Debug)]
pub struct Value {
    pub content: Content,
    pub place: Place,
    /// How many lists and maps lie within one another here.
    nesting: usize,
}

#[derive(Debug)]
pub enum Content {
    /// Without quotes, so it may stand for a number, a truth value or nothing.
    Plain(String),
    Quoted(String),
    List(Vec<Rc<Value>>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub value: Rc<Value>,
}

pub struct Loaded {
    /// `None` if the text holds no document.
    pub top: Option<Rc<Value>>,
    pub warnings: Vec<Fault>,
}

struct Anchor {
    value: Rc<Value>,
    size: u64,
}

struct Loader<'a> {
    parser: Parser<Chars<'a>>,
    anchors: HashMap<usize, Anchor>,
    /// The bytes read so far, with every alias written out.
    size: u64,
    warnings: Vec<Fault>,
}

pub fn load(text: &str) -> Result<Loaded> {
    let mut loader = Loader {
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
                .push(later.place.fault("only the first YAML document is read"));
            break;
        }
    }
    Ok(Loaded {
        top,
        warnings: loader.warnings,
    })
}

impl Place {
    fn of(marker: &Marker) -> Place {
        Place {
            line: marker.line() as u64,
            column: marker.col() as u64 + 1,
        }
    }

    pub fn fault(self, message: impl Display) -> Fault {
        Fault::placed(self.line, self.column, message)
    }

    fn too_deep(self) -> Fault {
        self.fault(format!(
            "lists and maps are nested deeper than the limit of {MAX_NESTING}"
        ))
    }
}

impl Value {
    fn new(content: Content, place: Place) -> Value {
        let nesting = match &content {
            Content::Plain(_) | Content::Quoted(_) => 0,
            Content::List(items) => 1 + items.iter().map(|item| item.nesting).max().unwrap_or(0),
            Content::Map(entries) => {
                1 + entries
                    .iter()
                    .map(|entry| entry.value.nesting)
                    .max()
                    .unwrap_or(0)
            }
        };
        Value {
            content,
            place,
            nesting,
        }
    }

    pub fn is_null(&self) -> bool {
        let Content::Plain(text) = &self.content else {
            return false;
        };
        matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL")
    }
}

impl Loader<'_> {
    fn next_event(&mut self) -> Result<(Event, Place)> {
        let (event, marker) = self.parser.next_token().map_err(|error| {
            let place = Place::of(error.marker());
            // The parser looks ahead through brackets, so it can meet its own, higher limit first.
            if error.info() == "recursion limit exceeded" {
                place.too_deep()
            } else {
                place.fault(error.info())
            }
        })?;
        Ok((event, Place::of(&marker)))
    }

    fn document(&mut self) -> Result<Option<Rc<Value>>> {
        loop {
            match self.next_event()?.0 {
                Event::StreamEnd => return Ok(None),
                Event::DocumentStart => return self.next_value(0),
                _ => {}
            }
        }
    }

    /// `None` at the end of a list or map. `depth` counts the lists and maps around the value.
    fn next_value(&mut self, depth: usize) -> Result<Option<Rc<Value>>> {
        let (event, place) = self.next_event()?;
        let size_before = self.size;
        let (content, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, depth, place).map(Some),
            Event::Scalar(text, style, anchor, _) => {
                self.grow(text.len() as u64, place)?;
                match style {
                    TScalarStyle::Plain => (Content::Plain(text), anchor),
                    _ => (Content::Quoted(text), anchor),
                }
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_NESTING => {
                return Err(place.too_deep());
            }
            Event::SequenceStart(anchor, _) => (self.list(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(depth + 1)?, anchor),
            _ => return Ok(None),
        };
        // Empty values take memory too.
        self.grow(1, place)?;
        let value = Rc::new(Value::new(content, place));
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

    fn alias(&mut self, anchor: usize, depth: usize, place: Place) -> Result<Rc<Value>> {
        let Some(anchor) = self.anchors.get(&anchor) else {
            return Err(place.fault("this alias lies within the value that it names"));
        };
        let value = anchor.value.clone();
        if depth + value.nesting > MAX_NESTING {
            return Err(place.too_deep());
        }
        self.grow(anchor.size, place)?;
        Ok(value)
    }

    fn grow(&mut self, bytes: u64, place: Place) -> Result<()> {
        self.size += bytes;
        if self.size > MAX_EXPANDED.0 {
            return Err(place.fault(format!(
                "with its aliases written out, the file is larger than the limit of {MAX_EXPANDED}"
            )));
        }
        Ok(())
    }

    fn list(&mut self, depth: usize) -> Result<Content> {
        let mut items: Vec<Rc<Value>> = Vec::new();
        while let Some(item) = self.next_value(depth)? {
            items.push(item);
        }
        Ok(Content::List(items))
    }

    fn map(&mut self, depth: usize) -> Result<Content> {
        let mut merged = Entries::default();
        let mut own = Entries::default();
        while let Some(key) = self.next_value(depth)? {
            let place = key.place;
            let value = self
                .next_value(depth)?
                .ok_or_else(|| place.fault("a value is missing"))?;
            match &key.content {
                Content::Plain(key) if key == "<<" => merged.merge(&value, place)?,
                Content::Plain(key) | Content::Quoted(key) => {
                    if own.positions.contains_key(key) {
                        let cause = format!("`{key}` is repeated; only its last value counts");
                        self.warnings.push(place.fault(cause));
                    }
                    own.set(Entry {
                        key: key.clone(),
                        place,
                        value,
                    });
                }
                _ => return Err(place.fault("a key should be a single value")),
            }
        }
        for entry in own.list {
            merged.set(entry);
        }
        Ok(Content::Map(merged.list))
    }
}

/// The entries of a map, in order and with each key once.
#[derive(Default)]
struct Entries {
    list: Vec<Entry>,
    positions: HashMap<String, usize>,
}

impl Entries {
    fn set(&mut self, entry: Entry) {
        if let Some(&position) = self.positions.get(&entry.key) {
            self.list[position] = entry;
        } else {
            self.positions.insert(entry.key.clone(), self.list.len());
            self.list.push(entry);
        }
    }

    /// Takes the value of `<<`. In a list of maps, the earlier ones win.
    fn merge(&mut self, value: &Rc<Value>, place: Place) -> Result<()> {
        let maps = match &value.content {
            Content::List(items) => items.as_slice(),
            _ => std::slice::from_ref(value),
        };
        for map in maps.iter().rev() {
            let Content::Map(entries) = &map.content else {
                return Err(place.fault("`<<` should be a map or a list of maps"));
            };
            for entry in entries {
                self.set(entry.clone());
            }
        }
        Ok(())
    }
}
