//! The `constants` of `problem.yaml`, which replace `{{name}}` in programs and in group settings.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::read_settings;
use super::yaml::{Document, Node};
use crate::error::{At, Error, Result};
use crate::model::Size;

const MAX_CONSTANTS: usize = 1000;
/// How much they may add to one file.
const MAX_GROWTH: Size = Size::from_mib(1);

/// The value of each token, such as `{{name}}` or `{{name.variant}}`.
#[derive(Default)]
pub struct Constants(BTreeMap<String, String>);

/// A token in a text.
struct ConstantUse<'a> {
    start: usize,
    token: &'a str,
    value: &'a str,
}

impl Constants {
    pub fn read(node: &Node<'_>) -> Result<Constants> {
        let mut constants = Constants::default();
        let mut total = 0;
        for (name, constant) in node.pairs()? {
            let variants = if constant.is_map() {
                constant.pairs()?
            } else {
                vec![("value", constant)]
            };
            for (variant, value) in variants {
                total += 1;
                if total > MAX_CONSTANTS {
                    let cause =
                        format!("there are more constants than the limit of {MAX_CONSTANTS}");
                    return Err(value.error(cause));
                }
                let value = value.text()?.unwrap_or_default();
                if variant == "value" {
                    constants.0.insert(format!("{{{{{name}}}}}"), value.clone());
                }
                constants
                    .0
                    .insert(format!("{{{{{name}.{variant}}}}}"), value);
            }
        }
        constants.refuse_nesting(node)?;
        Ok(constants)
    }

    /// The format does not replace one constant within another, and doing so has no bound.
    fn refuse_nesting(&self, node: &Node<'_>) -> Result<()> {
        for (token, value) in &self.0 {
            if let Some(inner) = self.uses(value).first() {
                return Err(node.error(format!(
                    "the value of `{token}` holds `{}`, but a constant cannot use a constant",
                    inner.token
                )));
            }
        }
        Ok(())
    }

    pub fn pairs(&self) -> Vec<(String, String)> {
        self.0.clone().into_iter().collect()
    }

    /// Like `Document::read`, with the constants replaced first.
    pub fn read_document(&self, path: &Path) -> Result<Document> {
        let text = read_settings(path)?.unwrap_or_default();
        Document::parse(path, &self.substitute(&text).at(path)?)
    }

    fn substitute(&self, text: &str) -> Result<String> {
        let uses = self.uses(text);
        check_growth(text, &uses)?;
        let mut result = String::new();
        let mut done = 0;
        for ConstantUse {
            start,
            token,
            value,
        } in uses
        {
            result += &text[done..start];
            result += value;
            done = start + token.len();
        }
        Ok(result + &text[done..])
    }

    /// Refuses a file of a program that would grow too much when it is built.
    pub fn check_file(&self, path: &Path) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let bytes = std::fs::read(path).at(path)?;
        // Constants are replaced only in text.
        let Ok(text) = str::from_utf8(&bytes) else {
            return Ok(());
        };
        check_growth(text, &self.uses(text)).at(path)
    }

    fn uses<'a>(&'a self, text: &'a str) -> Vec<ConstantUse<'a>> {
        let mut uses: Vec<ConstantUse<'a>> = Vec::new();
        let mut searched = 0;
        for (close, _) in text.match_indices("}}") {
            let end = close + "}}".len();
            if let Some(open) = text[searched..close].rfind("{{")
                && let Some((token, value)) = self.0.get_key_value(&text[searched + open..end])
            {
                uses.push(ConstantUse {
                    start: searched + open,
                    token,
                    value,
                });
            }
            searched = end;
        }
        uses
    }
}

fn check_growth(text: &str, uses: &[ConstantUse<'_>]) -> Result<()> {
    let mut growth = 0;
    for ConstantUse { start, value, .. } in uses {
        growth += value.len() as u64;
        if growth > MAX_GROWTH.0 {
            let cause = format!("constants add more than the limit of {MAX_GROWTH} to this file");
            return Err(Error::pointing_into(text, *start, cause));
        }
    }
    Ok(())
}
