//! The form of `judge.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::{Language, Languages, Protocol};
use crate::model::{Fault, Result, Size, parse_duration};
use crate::text::{read_text, suggestion};

pub const CONFIG_FILE: &str = "judge.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub(super) defaults: Settings,
    pub(super) problems: BTreeMap<Spanned<String>, Settings>,
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
    #[serde(skip)]
    pub(super) text: String,
    #[serde(skip)]
    pub(super) path: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    #[serde(default, deserialize_with = "time_limit")]
    pub time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "size_limit")]
    pub memory_limit: Option<Size>,
    #[serde(default, deserialize_with = "size_limit")]
    pub output_limit: Option<Size>,
    pub checker: Option<Spanned<CheckerSetting>>,
    pub interactor: Option<HelperSetting>,
    pub validator: Option<HelperSetting>,
    pub reference: Option<Spanned<String>>,
    pub generator: Option<Spanned<String>>,
    pub input: Option<Spanned<String>>,
    pub raw_input: Option<bool>,
    pub library: Option<Vec<Spanned<String>>>,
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
    pub program: Option<Spanned<String>>,
    pub protocol: Option<Protocol>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { program = \"tool.cpp\", protocol = \"testlib\" }"
)]
pub struct HelperSetting {
    pub program: Spanned<String>,
    #[serde(default)]
    pub protocol: Protocol,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
struct LanguageSettings {
    extensions: Option<Vec<String>>,
    compile: Option<Vec<Spanned<String>>>,
    run: Option<Vec<Spanned<String>>>,
    debug_flags: Option<Vec<String>>,
    time_factor: Option<Spanned<f64>>,
    #[serde(default, deserialize_with = "size")]
    extra_memory: Option<Size>,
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
                Err(Fault::pointing_into(&text, at, reworded(error.message())).or_at(path))
            }
        }
    }

    pub(super) fn fault<T>(&self, place: &Spanned<T>, message: impl fmt::Display) -> Fault {
        Fault::pointing_into(&self.text, place.span().start, message).or_at(&self.path)
    }

    pub(super) fn languages(&self) -> Result<Languages> {
        let mut languages = Languages::default();
        for (name, settings) in &self.languages {
            let known = languages
                .named(name.get_ref())
                .map(|known| Language::clone(known));
            let mut language = known.unwrap_or_else(|| Language::new(name.get_ref(), "", "", ""));
            if let Some(run) = &settings.run {
                if language.is_interpreted() {
                    // The built-in syntax check belongs to the built-in interpreter.
                    language.compile.clear();
                }
                language.run = self.command(run)?;
            }
            if let Some(compile) = &settings.compile {
                language.compile = self.command(compile)?;
                language.static_flags.clear();
            }
            if let Some(extensions) = &settings.extensions {
                language.extensions = extensions
                    .iter()
                    .map(|one| one.trim_start_matches('.').into())
                    .collect();
            }
            if let Some(factor) = &settings.time_factor {
                language.time_factor = *factor.get_ref();
                if !(0.01..=100.0).contains(factor.get_ref()) {
                    return Err(self.fault(factor, "a time factor lies between 0.01 and 100"));
                }
            }
            language.debug_flags = settings.debug_flags.clone().unwrap_or(language.debug_flags);
            language.extra_memory = settings.extra_memory.unwrap_or(language.extra_memory);
            if language.run.is_empty() && !language.compile.is_empty() {
                language.run = vec!["{binary}".into()];
            }
            if language.extensions.is_empty() || language.run.is_empty() {
                let hint = suggestion(
                    name.get_ref(),
                    languages.all().iter().map(|known| known.name.as_str()),
                );
                return Err(self.fault(
                    name,
                    format!("a language that is not built in needs `extensions` and `run`{hint}"),
                ));
            }
            languages.set(language);
        }
        Ok(languages)
    }

    fn command(&self, words: &[Spanned<String>]) -> Result<Vec<String>> {
        for word in words {
            let braced = word
                .get_ref()
                .split('{')
                .skip(1)
                .filter_map(|rest| Some(format!("{{{}}}", rest.split_once('}')?.0)));
            for name in braced.filter(|name| !Language::PLACEHOLDERS.contains(&name.as_str())) {
                // Other braces may belong to a script, so only a near miss counts as a slip.
                if let Some(meant) = Language::PLACEHOLDERS
                    .iter()
                    .find(|known| strsim::levenshtein(known, &name) <= 2)
                {
                    return Err(self.fault(
                        word,
                        format!("unknown placeholder `{name}`; did you mean `{meant}`?"),
                    ));
                }
            }
        }
        Ok(words.iter().map(|word| word.get_ref().clone()).collect())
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
struct Parse<T>(fn(&str) -> Result<T, String>, &'static str);

impl<T> Visitor<'_> for Parse<T> {
    type Value = Option<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.1)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Option<T>, E> {
        self.0(text).map(Some).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Option<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Option<T>, E> {
        self.visit_str(&number.to_string())
    }
}

fn time_limit<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Duration>, D::Error> {
    value.deserialize_any(Parse(parse_duration, "a time such as \"2s\""))
}

fn size_limit<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Size>, D::Error> {
    value.deserialize_any(Parse(Size::parse_limit, "a size such as \"256MiB\""))
}

fn size<'a, D: Deserializer<'a>>(value: D) -> Result<Option<Size>, D::Error> {
    value.deserialize_any(Parse(str::parse, "a size such as \"64MiB\""))
}

fn tolerance<'a, D: Deserializer<'a>>(value: D) -> Result<Option<f64>, D::Error> {
    value.deserialize_any(Parse(parse_tolerance, "a number such as 1e-6"))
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
