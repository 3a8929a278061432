//! Makes the inputs and answers that a package leaves out, each when it is first needed.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::BuiltProblem;
use super::executable::Executable;
use super::testcase::{Testcase, TestcaseError};
use crate::build::{Store, digest, hash_file};
use crate::error::{At, Error, Result};
use crate::exec::{Running, Stdin, Worker};
use crate::problem::{Case, Generation, GeneratorCommand, GeneratorOutput};
use crate::text::{Data, Location, last_lines};

/// A problem's `Generation`, ready to run.
#[derive(Default)]
pub(super) struct BuiltGeneration {
    /// In step with its generators; `None` for one that no case needs.
    pub generators: Vec<Option<BuiltGenerator>>,
    /// In step with its commands: the files of their outputs. Each runs once, whoever asks.
    pub inputs: Vec<OnceLock<Result<Vec<PathBuf>>>>,
    pub answers: Option<Store>,
}

pub(super) struct BuiltGenerator {
    pub executable: Executable,
    pub store: Store,
}

impl BuiltProblem {
    /// The input of a case, as it lies in its file or comes from its generator.
    pub(super) fn load_input(&self, worker: &mut Worker, case: &Case) -> Result<Data> {
        let mut path = self.problem.input_of(case);
        if let Some(generation) = &self.problem.generation
            && let Some(generated) = self.generation.input(worker, generation, &path)?
        {
            path = generated;
        }
        Data::load(&path, &worker.temp).at(&path)
    }

    /// Like `answer` with the problem's own reference, whose answers are kept if there is a store.
    pub(super) fn answer_once(
        &self,
        worker: &mut Worker,
        testcase: &mut Testcase,
    ) -> Result<(), TestcaseError> {
        let Some(store) = &self.generation.answers else {
            return self.answer(worker, testcase, self.reference.as_ref());
        };
        let name = digest(&(contents_digest(&testcase.input)?, &self.problem.run_files));
        let mut file = store.find(&name);
        if file.is_none() {
            self.answer(worker, testcase, self.reference.as_ref())?;
            if let Some(answer) = &testcase.answer {
                file = Some(store.add(&name, answer.open()?, answer.size()?)?);
            }
        }
        if let Some(file) = file {
            testcase.answer = Some(Data::load(&file, &worker.temp).at(&file)?);
        }
        Ok(())
    }
}

impl BuiltGeneration {
    /// The file that stands in for `path`, if that is a missing input.
    fn input(
        &self,
        worker: &mut Worker,
        generation: &Generation,
        path: &Path,
    ) -> Result<Option<PathBuf>> {
        let Some(missing) = generation.inputs.get(path) else {
            return Ok(None);
        };
        let command = &generation.commands[missing.command];
        let Some(Some(generator)) = self.generators.get(command.generator) else {
            return Ok(None);
        };
        let files = self.inputs[missing.command].get_or_init(|| generator.inputs(worker, command));
        match files {
            Ok(files) => Ok(Some(files[missing.output].clone())),
            Err(error) => Err(error.clone()),
        }
    }
}

impl BuiltGenerator {
    fn inputs(&self, worker: &mut Worker, command: &GeneratorCommand) -> Result<Vec<PathBuf>> {
        let outputs = command.outputs.iter();
        let stored = outputs.map(|output| self.store.find(&stored_name(command, output)));
        match stored.collect() {
            Some(files) => Ok(files),
            None => self.generate(worker, command).at(self.executable.path()),
        }
    }

    fn generate(&self, worker: &mut Worker, command: &GeneratorCommand) -> Result<Vec<PathBuf>> {
        let made = self.run(worker, command)?;
        let mut files: Vec<PathBuf> = Vec::new();
        for (output, written) in command.outputs.iter().zip(&made.written) {
            let input = match (written, output) {
                (Some(written), _) => written,
                (None, GeneratorOutput::NumberedOrPrinted(_)) if made.printed.size()? > 0 => {
                    &made.printed
                }
                (None, _) => return Err(nothing_made(command, output)),
            };
            let name = stored_name(command, output);
            files.push(self.store.add(&name, input.open()?, input.size()?)?);
        }
        Ok(files)
    }

    fn run(&self, worker: &mut Worker, command: &GeneratorCommand) -> Result<GeneratorRun> {
        let (generator, temp) = (&self.executable, worker.temp.clone());
        let arguments = command.arguments.iter().map(OsString::from).collect();
        let launcher = worker.jury()?;
        launcher.provide(&generator.program.companions())?;
        let nothing = Data::empty();
        let mut running = launcher.run(&generator.profile, arguments, Stdin::Data(&nothing))?;
        let printed = Data::copy_of(&mut running, &temp)?;
        let outputs = command.outputs.iter();
        let written = outputs
            .map(|output| written_file(&mut running, output, &temp))
            .collect::<io::Result<_>>()?;
        let observed = running.finish()?;
        drop(running);

        let observed = generator.rule_out_set_up_faults(worker, observed)?;
        if let Some(failure) = generator.failure(&observed) {
            let said = last_lines(&observed.stderr, 10);
            let cause = format!("`{}` failed: {}\n{said}", command.text, failure.reason);
            return Err(Error::new(cause.trim_end()));
        }
        Ok(GeneratorRun { printed, written })
    }
}

struct GeneratorRun {
    printed: Data,
    /// In step with the command's outputs.
    written: Vec<Option<Data>>,
}

fn written_file(
    running: &mut Running<'_>,
    output: &GeneratorOutput,
    temp: &Path,
) -> io::Result<Option<Data>> {
    for name in output.file_names() {
        if let Some(file) = running.open_left_file(&name)? {
            return Data::copy_of(file, temp).map(Some);
        }
    }
    Ok(None)
}

fn nothing_made(command: &GeneratorCommand, output: &GeneratorOutput) -> Error {
    let text = &command.text;
    Error::new(match output {
        GeneratorOutput::File(name) => format!("`{text}` wrote no file `{name}`"),
        GeneratorOutput::NumberedOrPrinted(number) => {
            format!("`{text}` printed nothing, and wrote no file `{number}`")
        }
    })
}

fn stored_name(command: &GeneratorCommand, output: &GeneratorOutput) -> String {
    digest(&(&command.arguments, output))
}

fn contents_digest(data: &Data) -> io::Result<String> {
    Ok(match data.location() {
        Location::Memory(bytes) => digest(&bytes),
        Location::File(path) => digest(&hash_file(path)?),
    })
}
