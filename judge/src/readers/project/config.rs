//! The form of `judge.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::build::Dialect;
use crate::error::{Error, Result};
use crate::model::{Points, Size, parse_duration};
use crate::problem::{CaseNames, Protocol, parse_file_name};
use crate::text::{read_text, suggestion};

pub const CONFIG_FILE: &str = "judge.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub(super) defaults: ProblemSettings,
    pub(super) problems: BTreeMap<Spanned<String>, ProblemSettings>,
    pub(super) languages: BTreeMap<Spanned<String>, LanguageSettings>,
    #[serde(skip)]
    pub(super) text: String,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct ProblemSettings {
    pub title: Option<String>,
    pub url: Option<String>,
    #[serde(default, deserialize_with = "time_limit")]
    pub time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "size_limit")]
    pub memory_limit: Option<Size>,
    #[serde(default, deserialize_with = "size_limit")]
    pub output_limit: Option<Size>,
    pub checker: Option<Spanned<CheckerSetting>>,
    pub interactor: Option<ProgramSetting>,
    pub validator: Option<ProgramSetting>,
    pub reference: Option<Spanned<String>>,
    pub generator: Option<Spanned<String>>,
    pub input: Option<Spanned<String>>,
    pub raw_input: Option<bool>,
    pub library: Option<Vec<Spanned<String>>>,
    #[serde(default, deserialize_with = "file_name")]
    pub input_file: Option<String>,
    #[serde(default, deserialize_with = "file_name")]
    pub output_file: Option<String>,
    pub dialect: Option<Dialect>,
    pub case_names: Option<CaseNames>,
    #[serde(default)]
    pub groups: BTreeMap<Spanned<String>, GroupSettings>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct GroupSettings {
    #[serde(deserialize_with = "points")]
    pub points: Option<Points>,
    pub scoring: GroupScoring,
    pub requires: Vec<Spanned<String>>,
    pub set: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupScoring {
    #[default]
    All,
    Each,
}

pub enum CheckerSetting {
    Named(String),
    Table(CheckerTable),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckerTable {
    #[serde(default, deserialize_with = "tolerance")]
    pub float: Option<f64>,
    pub ignore_case: Option<bool>,
    pub program: Option<Spanned<String>>,
    pub protocol: Option<Protocol>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { program = \"tool.cpp\", protocol = \"testlib\" }"
)]
pub struct ProgramSetting {
    pub program: Spanned<String>,
    #[serde(default)]
    pub protocol: Protocol,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct LanguageSettings {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<Vec<Spanned<String>>>,
    pub run: Option<Vec<Spanned<String>>>,
    pub flags: Option<Spanned<Vec<String>>>,
    pub template: Option<Spanned<String>>,
    pub debug_flags: Option<Vec<String>>,
    pub time_factor: Option<Spanned<f64>>,
    #[serde(default, deserialize_with = "size")]
    pub extra_memory: Option<Size>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Config> {
        Config::parse(read_text(path)?, path)
    }

    pub fn parse(text: String, path: &Path) -> Result<Config> {
        match toml::from_str::<Config>(&text) {
            Ok(config) => Ok(Config {
                text,
                path: path.into(),
                ..config
            }),
            Err(error) => {
                let at = error.span().map_or(0, |span| span.start);
                Err(Error::pointing_into(&text, at, reworded(error.message())).or_at(path))
            }
        }
    }

    pub(super) fn error<T>(&self, place: &Spanned<T>, message: impl fmt::Display) -> Error {
        self.error_at(place.span().start, message)
    }

    pub(super) fn error_at(&self, offset: usize, message: impl fmt::Display) -> Error {
        Error::pointing_into(&self.text, offset, message).or_at(&self.path)
    }

    /// Paths in the file are relative to its folder.
    pub(super) fn resolve(&self, path: &Spanned<String>) -> PathBuf {
        self.path.with_file_name(path.get_ref())
    }
}

/// Serde lists every valid name; the nearest is of more use.
fn reworded(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match (
        message.split(' ').take(2).collect::<Vec<&str>>().as_slice(),
        names.next(),
    ) {
        (["unknown", "field"], Some(name)) => {
            format!("unknown key `{name}`{}", suggestion(name, names))
        }
        (["unknown", "variant"], Some(name)) => {
            format!("unknown value `{name}`{}", suggestion(name, names))
        }
        _ => message.into(),
    }
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(tolerance) if tolerance > 0.0 && tolerance < 1.0 => Ok(tolerance),
        _ => Err(format!(
            "a tolerance lies above 0 and below 1, as 1e-6 does; {text} does not"
        )),
    }
}

/// Hands a string, or a bare number as its text, to a parser that can say what is wrong with it.
struct FromText<T> {
    parse: fn(&str) -> Result<T, String>,
    expected: &'static str,
}

impl<T> Visitor<'_> for FromText<T> {
    type Value = Option<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Option<T>, E> {
        (self.parse)(text).map(Some).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Option<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Option<T>, E> {
        self.visit_str(&number.to_string())
    }
}

fn time_limit<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Duration>, D::Error> {
    value.deserialize_any(FromText {
        parse: parse_duration,
        expected: "a time such as \"2s\"",
    })
}

fn size_limit<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Size>, D::Error> {
    value.deserialize_any(FromText {
        parse: Size::parse_limit,
        expected: "a size such as \"256MiB\"",
    })
}

fn size<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Size>, D::Error> {
    value.deserialize_any(FromText {
        parse: str::parse,
        expected: "a size such as \"64MiB\"",
    })
}

fn tolerance<'a, D: Deserializer<'a>>(value: D) -> Result<Option<f64>, D::Error> {
    value.deserialize_any(FromText {
        parse: parse_tolerance,
        expected: "a number such as 1e-6",
    })
}

fn points<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Points>, D::Error> {
    value.deserialize_any(FromText {
        parse: |text| match text.parse::<Points>() {
            Ok(points) if points.0 >= 0.0 => Ok(points),
            _ => Err(format!("points are a number from 0 to 1e15; {text} is not")),
        },
        expected: "a number such as 30",
    })
}

fn file_name<'a, D: Deserializer<'a>>(value: D) -> Result<Option<String>, D::Error> {
    value.deserialize_str(FromText {
        parse: parse_file_name,
        expected: "the name of a file, such as \"input.txt\"",
    })
}

/// Written out, because an untagged enum would lose the place and the cause of an error.
impl<'a> Deserialize<'a> for CheckerSetting {
    fn deserialize<D: Deserializer<'a>>(value: D) -> Result<CheckerSetting, D::Error> {
        struct NameOrTable;
        impl<'a> Visitor<'a> for NameOrTable {
            type Value = CheckerSetting;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a checker's name, or a table with `float` or `program`")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<CheckerSetting, E> {
                Ok(CheckerSetting::Named(name.into()))
            }

            fn visit_map<M: MapAccess<'a>>(self, table: M) -> Result<CheckerSetting, M::Error> {
                CheckerTable::deserialize(MapAccessDeserializer::new(table))
                    .map(CheckerSetting::Table)
            }
        }
        value.deserialize_any(NameOrTable)
    }
}
