//! Applies the `[languages]` tables of `judge.toml` to the built-in languages.

use std::path::Path;
use std::time::Duration;

use toml::Spanned;

use super::config::{Config, LanguageSettings};
use crate::build::{Language, Languages, with_absolute_paths};
use crate::error::Result;
use crate::text::suggestion;

/// The starts of the flags that `java` takes and `javac` does not.
const JVM_FLAGS: [&str; 8] = [
    "-D",
    "-Xss",
    "-Xm",
    "-XX:",
    "-ea",
    "-da",
    "-enableassertions",
    "-disableassertions",
];
/// The source is their value, as in `awk -f`.
const SOURCE_OPTIONS: [&str; 3] = ["-f", "--file", "--script"];

pub fn languages(config: &Config, root: &Path) -> Result<Languages> {
    let mut languages = Languages::default();
    for (name, settings) in &config.languages {
        let mut language = match languages.named(name.get_ref()) {
            Some(known) if !stands_alone(name.get_ref(), settings) => Language::clone(known),
            _ => Language {
                is_users_own: true,
                ..Language::new(name.get_ref(), "", "", "")
            },
        };
        apply_commands(config, settings, &mut language)?;
        apply_values(config, settings, &mut language)?;
        if language.extensions.is_empty() || language.run.is_empty() {
            let hint = suggestion(
                name.get_ref(),
                languages.all().iter().map(|known| known.name.as_str()),
            );
            return Err(config.error(
                name,
                format!("a language that is not built in needs `extensions` and `run`{hint}"),
            ));
        }
        if let Some(flags) = &settings.flags {
            apply_flags(flags.get_ref(), root, &mut language);
        }
        languages.set(language);
    }
    Ok(languages)
}

/// Projects described these languages before they were built in, and such a table means what it did.
fn stands_alone(name: &str, settings: &LanguageSettings) -> bool {
    ["kotlin", "csharp"].contains(&name)
        && settings.extensions.is_some()
        && (settings.compile.is_some() || settings.run.is_some())
}

fn apply_commands(
    config: &Config,
    settings: &LanguageSettings,
    language: &mut Language,
) -> Result<()> {
    if let Some(run) = &settings.run {
        if language.is_interpreted() {
            // The built-in syntax check belongs to the built-in interpreter.
            language.compile.clear();
        }
        language.run = command(config, run)?;
    }
    if let Some(compile) = &settings.compile {
        language.compile = command(config, compile)?;
        language.static_flags.clear();
    }
    if language.run.is_empty() && !language.compile.is_empty() {
        language.run = vec!["{binary}".into()];
    }
    Ok(())
}

fn apply_values(
    config: &Config,
    settings: &LanguageSettings,
    language: &mut Language,
) -> Result<()> {
    if let Some(extensions) = &settings.extensions {
        language.extensions = extensions
            .iter()
            .map(|extension| extension.trim_start_matches('.').into())
            .collect();
    }
    if let Some(factor) = &settings.time_factor {
        if !(0.01..=100.0).contains(factor.get_ref()) {
            return Err(config.error(factor, "a time factor lies between 0.01 and 100"));
        }
        language.time_per_second = Duration::from_secs_f64(*factor.get_ref());
    }
    if let Some(file) = &settings.template {
        language.template_file = Some(config.resolve(file));
    }
    if let Some(flags) = &settings.debug_flags {
        language.debug_flags = flags.clone();
    }
    if let Some(memory) = settings.extra_memory {
        language.extra_memory = memory;
    }
    Ok(())
}

/// Puts each flag where its tool takes it. Only a compiler other than Go's starts in the root.
fn apply_flags(flags: &[String], root: &Path, language: &mut Language) {
    let compiler = language.compile.first().map(Path::new);
    if language.is_interpreted() {
        let flags = with_absolute_paths(flags, root);
        // They may decide what the interpreter's syntax check accepts.
        if language.compile.first() == language.run.first() {
            language.compile.splice(1..1, flags.clone());
        }
        insert_before(&mut language.run, "{source}", flags);
    } else if compiler.is_some_and(|compiler| compiler.ends_with("go")) {
        insert_before(
            &mut language.compile,
            "{source}",
            with_absolute_paths(flags, root),
        );
    } else if language.run_uses("{class}") {
        let (mut for_jvm, for_compiler): (Vec<String>, Vec<String>) = flags
            .iter()
            .cloned()
            .partition(|flag| JVM_FLAGS.iter().any(|start| flag.starts_with(start)));
        for_jvm.extend(
            flags
                .iter()
                .find(|flag| *flag == "--enable-preview")
                .cloned(),
        );
        insert_before(&mut language.run, "{class}", for_jvm);
        language.flags = for_compiler;
    } else {
        language.flags = flags.into();
    }
}

fn insert_before(command: &mut Vec<String>, placeholder: &str, flags: Vec<String>) {
    let found = command.iter().position(|word| word.contains(placeholder));
    let mut place = found.unwrap_or(command.len()).max(1);
    if SOURCE_OPTIONS.contains(&command[place - 1].as_str()) {
        place -= 1;
    }
    command.splice(place..place, flags);
}

fn command(config: &Config, words: &[Spanned<String>]) -> Result<Vec<String>> {
    for word in words {
        for name in names_in_braces(word.get_ref()) {
            if let Some(meant) = misspelt_placeholder(&name) {
                return Err(config.error(
                    word,
                    format!("unknown placeholder `{name}`; did you mean `{meant}`?"),
                ));
            }
        }
    }
    Ok(words.iter().map(|word| word.get_ref().clone()).collect())
}

fn names_in_braces(word: &str) -> impl Iterator<Item = String> {
    let insides = word
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'));
    insides.map(|(inside, _)| format!("{{{inside}}}"))
}

/// Other braces may belong to a script, so only a near miss counts.
fn misspelt_placeholder(name: &str) -> Option<&'static str> {
    if Language::PLACEHOLDERS.contains(&name) {
        return None;
    }
    Language::PLACEHOLDERS
        .into_iter()
        .find(|known| strsim::levenshtein(known, name) <= 2)
}
