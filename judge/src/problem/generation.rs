//! How to make the files that a package leaves out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::build::Source;

/// The commands for the missing inputs. The missing answers come from the problem's reference.
#[derive(Debug, Default)]
pub struct Generation {
    pub generators: Vec<Source>,
    pub commands: Vec<GeneratorCommand>,
    /// By the path at which the input would lie.
    pub inputs: BTreeMap<PathBuf, MissingInput>,
}

/// One run of a generator, which may make several inputs.
#[derive(Debug, Hash)]
pub struct GeneratorCommand {
    /// As the package writes it.
    pub text: String,
    /// An index into `generators`.
    pub generator: usize,
    pub arguments: Vec<String>,
    pub outputs: Vec<GeneratorOutput>,
}

/// Where a generator leaves an input.
#[derive(Debug, Hash)]
pub enum GeneratorOutput {
    File(String),
    /// In a file that is named by this number, or else on standard output.
    NumberedOrPrinted(usize),
}

/// Indices into `commands`, and into that command's `outputs`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct MissingInput {
    pub command: usize,
    pub output: usize,
}

impl Generation {
    pub fn command_for(&self, input: &Path) -> Option<&GeneratorCommand> {
        Some(&self.commands[self.inputs.get(input)?.command])
    }
}

impl GeneratorOutput {
    /// The names that its file may have.
    pub fn file_names(&self) -> Vec<String> {
        match self {
            GeneratorOutput::File(name) => vec![name.clone()],
            GeneratorOutput::NumberedOrPrinted(number) => ["", "0", "00"]
                .map(|zeros| format!("{zeros}{number}"))
                .into(),
        }
    }
}
