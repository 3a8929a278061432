//! The commands that make the inputs that a package leaves out.

use std::collections::HashMap;
use std::path::Path;

use super::PolygonPackage;
use super::testset::ListedTest;
use super::xml::Element;
use crate::error::Result;
use crate::problem::{
    Generation, GeneratorCommand, GeneratorOutput, MissingInput, parse_file_name,
};

impl PolygonPackage<'_> {
    pub(super) fn generation(&self, tests: &[ListedTest<'_>]) -> Result<Generation> {
        let mut generation = Generation::default();
        // A generator that writes files is listed once for each of them.
        let mut command_indices: HashMap<&str, usize> = HashMap::new();
        for test in tests.iter().filter(|test| !test.input.exists()) {
            let Some(text) = test.element.attribute("cmd") else {
                let cause = format!(
                    "the input `{}` is missing, and no `cmd` makes it",
                    test.name()
                );
                return Err(test.element.error(cause));
            };
            let command = *command_indices
                .entry(text)
                .or_insert(generation.commands.len());
            if command == generation.commands.len() {
                self.add_command(&mut generation, text, test.element)?;
            }
            let outputs = &mut generation.commands[command].outputs;
            let output = outputs.len();
            outputs.push(output_of(test)?);
            generation
                .inputs
                .insert(test.input.clone(), MissingInput { command, output });
        }
        Ok(generation)
    }

    fn add_command(
        &self,
        generation: &mut Generation,
        text: &str,
        test: Element<'_>,
    ) -> Result<()> {
        let words = split_command(text).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            return Err(test.error("this `cmd` is blank, or a quote in it is never closed"));
        };
        let source = self
            .programs
            .required_source(self.executable(name, test)?)?;
        let generators = &mut generation.generators;
        let known = generators
            .iter()
            .position(|known| known.path == source.path);
        let generator = known.unwrap_or(generators.len());
        if known.is_none() {
            generators.push(source);
        }
        generation.commands.push(GeneratorCommand {
            text: text.into(),
            generator,
            arguments: arguments.into(),
            outputs: Vec::new(),
        });
        Ok(())
    }

    /// A command names it by its file, mostly without the ending.
    fn executable(&self, name: &str, test: Element<'_>) -> Result<Element<'_>> {
        let has_name = |source: &Element<'_>| {
            let path = source
                .attribute("path")
                .unwrap_or_default()
                .replace('\\', "/");
            let path = Path::new(&path);
            [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
        };
        let mut executables = self.root.all("files/executables/executable");
        executables.retain(|executable| executable.all("source").iter().any(has_name));
        match executables[..] {
            [only] => Ok(only),
            [] => Err(test.error(format!("no <executable> is named `{name}`"))),
            _ => Err(test.error(format!("several executables are named `{name}`"))),
        }
    }
}

fn output_of(test: &ListedTest<'_>) -> Result<GeneratorOutput> {
    match test.element.attribute("from-file") {
        Some(name) if name.parse() != Ok(test.number) => parse_file_name(name)
            .map(GeneratorOutput::File)
            .map_err(|cause| test.element.error(cause)),
        _ => Ok(GeneratorOutput::NumberedOrPrinted(test.number)),
    }
}

/// testlib seeds itself from the arguments, so nothing but spaces and double quotes is special.
/// `None` if a quote is never closed.
fn split_command(text: &str) -> Option<Vec<String>> {
    let mut words: Vec<String> = Vec::new();
    let mut word: Option<String> = None;
    let mut is_quoted = false;
    for letter in text.chars() {
        if letter == '"' {
            is_quoted = !is_quoted;
            word.get_or_insert_default();
        } else if letter.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(letter);
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}
