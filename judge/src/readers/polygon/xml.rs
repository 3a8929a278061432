//! A small XML document as a tree, whose elements know their places.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{At, Error, Result};
use crate::text::read_text;

const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 64;

pub struct XmlFile {
    path: PathBuf,
    text: String,
    root: ElementData,
}

#[derive(Default)]
struct ElementData {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<ElementData>,
    /// Where it starts in the file's text.
    offset: usize,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    file: &'a XmlFile,
    data: &'a ElementData,
}

impl XmlFile {
    pub fn read(path: &Path) -> Result<XmlFile> {
        XmlFile::parse(path, read_text(path)?)
    }

    pub fn parse(path: &Path, text: String) -> Result<XmlFile> {
        Ok(XmlFile {
            root: parse_tree(&text).at(path)?,
            path: path.into(),
            text,
        })
    }

    pub fn root(&self) -> Element<'_> {
        Element {
            file: self,
            data: &self.root,
        }
    }
}

impl<'a> Element<'a> {
    pub fn name(self) -> &'a str {
        &self.data.name
    }

    pub fn text(self) -> &'a str {
        self.data.text.trim()
    }

    pub fn is_empty(self) -> bool {
        self.data.attributes.is_empty() && self.data.children.is_empty()
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let (_, value) = self.data.attributes.iter().find(|(key, _)| key == name)?;
        (!value.is_empty()).then_some(value)
    }

    pub fn required_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name)
            .ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.name())))
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        let children = self.data.children.iter();
        children.map(move |data| Element { data, ..self })
    }

    /// The elements at a path of names, such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Element<'a>> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.into_iter().flat_map(Element::children);
            children.filter(|child| child.name() == name).collect()
        })
    }

    /// Fails if there are several.
    pub fn optional(self, path: &str) -> Result<Option<Element<'a>>> {
        match self.all(path)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [_, second, ..] => Err(second.error(format!("<{}> is repeated", second.name()))),
        }
    }

    pub fn required(self, path: &str) -> Result<Element<'a>> {
        let missing = || self.error(format!("<{}> has no <{path}>", self.name()));
        self.optional(path)?.ok_or_else(missing)
    }

    /// Its text, as a whole number within `range`.
    pub fn number(self, range: RangeInclusive<u64>) -> Result<u64> {
        match self.text().parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.error(format!(
                "<{}> must be a whole number from {} to {}",
                self.name(),
                range.start(),
                range.end()
            ))),
        }
    }

    pub fn error(self, message: impl Display) -> Error {
        Error::pointing_into(&self.file.text, self.data.offset, message).or_at(&self.file.path)
    }
}

fn parse_tree(text: &str) -> Result<ElementData> {
    let error = |offset: usize, message: String| Error::pointing_into(text, offset, message);
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = TreeBuilder::default();
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Eof) => break,
            Ok(event) => tree
                .add(event, offset)
                .map_err(|cause| error(offset, cause))?,
            Err(cause) => {
                return Err(error(
                    reader.error_position() as usize,
                    with_sources(&cause),
                ));
            }
        }
    }
    if let Some(open) = tree.open.last() {
        return Err(error(
            open.offset,
            format!("<{}> is never closed", open.name),
        ));
    }
    tree.root
        .ok_or_else(|| error(0, "there is no XML element here".into()))
}

/// The parser keeps the details in the errors behind its own.
fn with_sources(error: &dyn std::error::Error) -> String {
    match error.source() {
        Some(source) => format!("{error}: {}", with_sources(source)),
        None => error.to_string(),
    }
}

#[derive(Default)]
struct TreeBuilder {
    /// Outermost first.
    open: Vec<ElementData>,
    root: Option<ElementData>,
}

impl TreeBuilder {
    fn add(&mut self, event: Event<'_>, offset: usize) -> Result<(), String> {
        match event {
            Event::Start(tag) => self.start(&tag, offset)?,
            Event::End(_) => self.end(),
            Event::Text(text) => self.add_text(&text)?,
            Event::CData(text) => self.add_text(&text)?,
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                self.add_text(&unescape(&reference).map_err(|cause| cause.to_string())?)?;
            }
            Event::DocType(_) => return Err("a DOCTYPE is not read; remove it".into()),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart<'_>, offset: usize) -> Result<(), String> {
        if self.root.is_some() {
            return Err("this comes after the end of the outermost element".into());
        }
        if self.open.len() == MAX_DEPTH {
            return Err(format!(
                "elements are nested deeper than the limit of {MAX_DEPTH}"
            ));
        }
        self.open.push(ElementData {
            name: tag.name().0.into(),
            attributes: attributes(tag)?,
            offset,
            ..ElementData::default()
        });
        Ok(())
    }

    /// The reader has matched the tag with its start.
    fn end(&mut self) {
        let closed = self.open.pop();
        match self.open.last_mut() {
            Some(parent) => parent.children.extend(closed),
            None => self.root = closed,
        }
    }

    fn add_text(&mut self, text: &str) -> Result<(), String> {
        match self.open.last_mut() {
            Some(element) => element.text += text,
            None if text.trim().is_empty() => {}
            None => return Err("this text is outside every XML element".into()),
        }
        Ok(())
    }
}

fn attributes(tag: &BytesStart<'_>) -> Result<Vec<(String, String)>, String> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for attribute in tag.attributes() {
        if pairs.len() == MAX_ATTRIBUTES {
            return Err(format!(
                "this has more attributes than the limit of {MAX_ATTRIBUTES}"
            ));
        }
        let attribute = attribute.map_err(|cause| with_sources(&cause))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|cause| with_sources(&cause))?;
        pairs.push((attribute.key.0.into(), value.into()));
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quick_xml::escape::escape;

    use super::*;
    use crate::seeded::seeded;

    const PIECES: [&str; 20] = [
        "<a>",
        "</a>",
        "<b ",
        "</b>",
        "/>",
        ">",
        "<",
        "x=\"1\"",
        "x='",
        "\"",
        "&amp;",
        "&no;",
        "&#0;",
        "&",
        "<!--",
        "-->",
        "<![CDATA[",
        "]]>",
        "<?xml ",
        "я\n",
    ];

    fn parse(text: String) -> Result<XmlFile> {
        XmlFile::parse(Path::new("problem.xml"), text)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_text_is_read_or_refused_at_a_place(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12),
        ) {
            if let Err(error) = parse(pieces.concat()) {
                prop_assert!(error.to_string().starts_with("problem.xml: line "), "{error}");
            }
        }

        #[test]
        fn escaped_text_comes_back(value in "[a<>&'\"я]{1,8}") {
            let escaped = escape(&value);
            let file = parse(format!("<a><b x=\"{escaped}\"> {escaped}\n</b></a>")).unwrap();
            let element = file.root().required("b").unwrap();
            prop_assert_eq!(element.attribute("x"), Some(&*value));
            prop_assert_eq!(element.text(), &value);
        }
    }
}
