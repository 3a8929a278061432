//! DOMjudge's own files: `domjudge-problem.ini` and `.timelimit`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::read_settings;
use super::spelling::{did_you_mean, is_listed};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::{Error, Result};
use crate::problem::Problem;

const READ_KEYS: &str = "timelimit special_compare special_run";
const HARMLESS_KEYS: &str =
    "name probid externalid short-name shortname label color points allow_submit allow_judge";

pub struct Ini {
    path: PathBuf,
    values: BTreeMap<String, String>,
}

impl Ini {
    pub const NAME: &str = "domjudge-problem.ini";

    /// A missing file has no keys.
    pub fn read(package: &Path) -> Result<Ini> {
        let path = package.join(Ini::NAME);
        let mut values: BTreeMap<String, String> = BTreeMap::new();
        for line in read_settings(&path)?
            .unwrap_or_default()
            .lines()
            .map(str::trim)
        {
            if let Some((key, value)) = line.split_once('=')
                && !line.starts_with([';', '#'])
            {
                values.insert(key.trim().into(), unquoted(value).into());
            }
        }
        Ok(Ini { path, values })
    }

    pub fn time_limit(&self) -> Result<Option<f64>> {
        self.values
            .get("timelimit")
            .map(|value| seconds(value, &self.path))
            .transpose()
    }

    pub fn warn_of_unread_keys(&self, diagnostics: &mut Diagnostics) {
        for key in self.values.keys() {
            if !is_listed(key, READ_KEYS) && !is_listed(key, HARMLESS_KEYS) {
                let hint = did_you_mean(key, READ_KEYS.split_whitespace());
                let cause = format!("unknown key `{key}` is ignored{hint}");
                diagnostics.warn(Diagnostic::at(&self.path, cause));
            }
        }
    }

    /// `special_compare` and `special_run` name programs that lie on a DOMjudge server. Only the
    /// package's own output validator can replace them.
    pub fn check_special_programs(
        &self,
        problem: &Problem,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let programs = [
            (
                "special_compare",
                "compare",
                "custom",
                !problem.needs_answers(),
            ),
            (
                "special_run",
                "run",
                "custom interactive",
                problem.interactor.is_some(),
            ),
        ];
        for (key, default, validation, has_replacement) in programs {
            let name = self.values.get(key).map_or("", String::as_str);
            if name.is_empty() || name == default {
                continue;
            }
            let cause = format!("`{key}` names `{name}`, a program on a DOMjudge server");
            if !has_replacement {
                let advice = format!(
                    "put it in output_validators/ with `validation: {validation}` in problem.yaml, or remove the key"
                );
                return Err(Error::at(&self.path, format!("{cause}; {advice}")));
            }
            let cause = format!("{cause}; the package's output validator is used in its place");
            diagnostics.warn(Diagnostic::at(&self.path, cause));
        }
        Ok(())
    }
}

pub fn time_limit_file(package: &Path) -> Result<Option<f64>> {
    let path = package.join(".timelimit");
    read_settings(&path)?
        .map(|text| seconds(unquoted(&text), &path))
        .transpose()
}

/// A value without its quotes and its comment.
fn unquoted(value: &str) -> &str {
    let value = value
        .split_once(';')
        .map_or(value, |(value, _comment)| value);
    value.trim().trim_matches(['"', '\''])
}

fn seconds(value: &str, path: &Path) -> Result<f64> {
    match value.parse::<f64>() {
        Ok(seconds) if (0.001..=86_400.0).contains(&seconds) => Ok(seconds),
        _ => Err(Error::at(
            path,
            format!("the time limit `{value}` is not a number of seconds"),
        )),
    }
}
