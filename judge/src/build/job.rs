//! One build in progress: what a language's toolchain works with.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::environment::Variables;
use super::failure::{self, is_from_linker};
use super::groundwork::Groundwork;
use super::input::{Inspector, State, Use};
use super::key::BuildKey;
use super::placeholders::Placeholders;
use super::product::{BINARY, Product, STAGE};
use super::record::{RECORDER_FLAG, Record};
use super::step::Step;
use super::{BuildError, BuildRequest, BuildSettings, Language, Mode, Source};
use crate::error::At;
use crate::exec::{
    Access, Exit, Grants, Observed, Profile, Stdin, Streams, Worker, own_executable,
};
use crate::text::Data;

pub struct Job<'a> {
    pub source: &'a Source,
    pub language: &'a Language,
    pub settings: &'a BuildSettings,
    pub mode: Mode,
    pub variables: &'a Variables,
    pub compiler: Option<PathBuf>,
    /// The build's own folder.
    pub folder: &'a Path,
    /// The file to build; for a staged program, the copies of all its files in this language.
    pub sources: Vec<PathBuf>,
    pub product: Product,
    pub record: Record,
    /// Only a variant has it.
    pub groundwork: Option<&'a Groundwork>,
    pub cache: &'a Cache,
    pub worker: &'a mut Worker,
}

impl<'a> Job<'a> {
    pub fn new(
        request: BuildRequest<'a>,
        key: &'a BuildKey,
        folder: &'a Path,
        cache: &'a Cache,
        worker: &'a mut Worker,
    ) -> Job<'a> {
        let main = request.source.path.clone();
        Job {
            source: request.source,
            language: &key.language,
            settings: request.settings,
            mode: request.mode,
            variables: &key.variables,
            compiler: key.compiler.clone(),
            folder,
            sources: vec![main.clone()],
            product: Product {
                main,
                runner: key.runner.clone(),
                ..Product::default()
            },
            record: Record::default(),
            groundwork: None,
            cache,
            worker,
        }
    }

    pub fn binary(&self) -> PathBuf {
        self.folder.join(BINARY)
    }

    pub fn check_program_written(&self) -> Result<(), BuildError> {
        if self.language.run_uses("{binary}") && !self.language.is_header && !self.binary().exists()
        {
            return Err(BuildError::Rejected("the compiler wrote no program".into()));
        }
        Ok(())
    }

    /// For a variant, a compiler's `OLD=NEW` that keeps the name of its folder out of the program.
    pub fn path_mapping(&self) -> Option<String> {
        self.groundwork
            .map(|_| format!("{}={}", self.prefix_of_copies(), self.prefix_of_originals()))
    }

    /// Names the copies of a staged program or a variant as their originals.
    pub fn with_original_names(&self, errors: &str) -> String {
        errors.replace(&self.prefix_of_copies(), self.prefix_of_originals())
    }

    fn prefix_of_copies(&self) -> String {
        format!("{}/", self.folder.join(STAGE).display())
    }

    fn prefix_of_originals(&self) -> &'static str {
        if self.source.staged.is_some() {
            ""
        } else {
            "/"
        }
    }

    /// The folder of the main file.
    pub fn source_folder(&self) -> PathBuf {
        self.product.main.parent().unwrap_or(self.folder).into()
    }

    /// The files that may be the main one: just that one, unless a staged program leaves it open.
    pub fn main_candidates(&self) -> Vec<PathBuf> {
        match &self.source.staged {
            Some(staged) if staged.entry.is_none() => self.sources.clone(),
            _ => vec![self.product.main.clone()],
        }
    }

    /// For what the judge itself looks at, since only the build's commands are recorded.
    pub fn depend_on(&mut self, path: &Path, used: Use) {
        let input = Inspector::new(self.settings.hidden.as_deref()).input(path, used);
        self.record.inputs.push(input);
    }

    /// Reads a file on the build's behalf, and so with no more rights than its compiler.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, BuildError> {
        self.depend_on(path, Use::Inspected);
        if self
            .settings
            .hidden
            .as_ref()
            .is_some_and(|hidden| hidden.covers_target_of(path))
        {
            let cause = format!(
                "{} is one of the cases, which no build may read",
                path.display()
            );
            return Err(BuildError::Rejected(cause));
        }
        Ok(fs::read(path).at(path)?)
    }

    /// A command that starts in the root.
    pub fn step(&self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Step {
        Step::new(
            words.into_iter().map(Into::into).collect(),
            self.settings,
            self.variables,
        )
    }

    /// The language's `compile` command for `sources`.
    pub fn compile_step(&self, sources: &[PathBuf]) -> Step {
        let placeholders = Placeholders {
            tool: self.compiler.as_deref(),
            sources,
            folder: self.folder,
            class: "",
            memory: self.settings.memory,
            mode: self.mode,
        };
        let mut step = self.step(placeholders.fill(&self.language.compile_words(self.mode)));
        if self.language.compiles_into_working_folder() {
            step.folder = self.folder.into();
        }
        step
    }

    /// Runs `compile`, if there is such a command: on all sources at once, or as a syntax check on each.
    pub fn compile(&mut self) -> Result<(), BuildError> {
        if self.language.compile.is_empty() {
            return Ok(());
        }
        let sources = self.sources.clone();
        let at_once = if self.language.is_interpreted() {
            1
        } else {
            sources.len().max(1)
        };
        for files in sources.chunks(at_once) {
            self.run(&self.compile_step(files))?;
        }
        Ok(())
    }

    /// Links statically where that works, since such a program starts faster.
    pub fn link(&mut self, step: &Step) -> Result<(), BuildError> {
        if self.mode == Mode::Plain && !self.language.static_flags.is_empty() {
            match self.run(&step.clone().with(&self.language.static_flags)) {
                Err(BuildError::Rejected(errors)) if is_from_linker(&errors) => {}
                result => return result,
            }
        }
        self.run(step)
    }

    /// Where the compiler is told to list what it read, in `make`'s syntax.
    pub fn dependency_file(&self) -> PathBuf {
        self.folder.join("inputs.d")
    }

    /// Takes the modules from the first rule of that list.
    pub fn note_modules(&mut self) {
        let rules = fs::read_to_string(self.dependency_file()).unwrap_or_default();
        let rules = rules.replace("\\\n", " ");
        let Some((_, needs)) = rules.lines().next().and_then(|rule| rule.split_once(": ")) else {
            return;
        };
        let needs = needs
            .replace("\\ ", "\0")
            .replace("\\#", "#")
            .replace("$$", "$");
        for word in needs.split_whitespace() {
            let file = self.settings.root.join(word.replace('\0', " "));
            // A precompiled header is no file of the user's.
            if file.starts_with(self.folder) || !file.starts_with(&self.cache.folder) {
                self.product.modules.push(file);
            }
        }
    }
}

struct Printed {
    stdout: String,
    stderr: String,
}

/// Running commands.
impl Job<'_> {
    /// Runs a compiler, confined and recorded.
    pub fn run(&mut self, step: &Step) -> Result<(), BuildError> {
        let printed = self.ask_all(step)?;
        self.product.warnings += &self.with_own_names(&printed);
        Ok(())
    }

    /// The same for a question, whose answer is all that it printed.
    pub fn ask_all(&mut self, step: &Step) -> Result<String, BuildError> {
        Ok(self.run_recorded(step, Streams::Merged)?.stdout)
    }

    /// The same, and returns its standard output only.
    pub fn ask(&mut self, step: &Step) -> Result<String, BuildError> {
        Ok(self.run_recorded(step, Streams::Separate)?.stdout)
    }

    /// The same for a compiler, whose warnings are on standard error.
    pub fn ask_compiler(&mut self, step: &Step) -> Result<String, BuildError> {
        let printed = self.run_recorded(step, Streams::Separate)?;
        self.product.warnings += &printed.stderr;
        Ok(printed.stdout)
    }

    /// For a command that downloads dependencies and runs none of their code. It gets the whole
    /// environment, for proxies and credentials, and is neither confined nor recorded.
    pub fn download(&mut self, step: &Step) -> Result<String, BuildError> {
        let mut open = step.clone();
        open.variables = std::env::vars_os().chain(open.variables).collect();
        let profile = open.profile(open.words.clone(), Streams::Separate);
        let (printed, observed) = self.execute(&profile, &Data::empty())?;
        self.outcome(step, printed, &observed)
    }

    fn run_recorded(&mut self, step: &Step, streams: Streams) -> Result<Printed, BuildError> {
        if let Some(groundwork) = self.groundwork {
            return self.run_unrecorded(step, streams, groundwork);
        }
        let record_file = self.worker.file("record");
        let _ = fs::remove_file(&record_file);
        let own = [vec![self.folder.to_path_buf()], step.work_folders.clone()].concat();
        let recorder = own_executable()?;

        let mut command: Vec<OsString> = vec![recorder.clone().into(), RECORDER_FLAG.into()];
        command.push(record_file.clone().into());
        command.extend(own.iter().chain([&self.worker.temp]).map(OsString::from));
        command.push("--".into());
        command.extend(step.words.iter().cloned());
        let mut profile = step.profile(command, streams);
        let mut input = Data::empty();
        if let Some(hidden) = &self.settings.hidden {
            input = Data::Bytes(hidden.to_bytes());
            profile.access = self.access([own, vec![recorder]].concat());
        }

        let (printed, observed) = self.execute(&profile, &input)?;
        self.add_record(&record_file, step);
        failure::check_cases_left_alone(&self.record)?;
        Ok(Printed {
            stdout: self.outcome(step, printed, &observed)?,
            stderr: String::from_utf8_lossy(&observed.stderr).into(),
        })
    }

    fn run_unrecorded(
        &mut self,
        step: &Step,
        streams: Streams,
        groundwork: &Groundwork,
    ) -> Result<Printed, BuildError> {
        let mut own = [vec![self.folder.to_path_buf()], step.work_folders.clone()].concat();
        own.extend(groundwork.folders());
        let mut profile = step.profile(step.words.clone(), streams);
        profile.access = self.access(own);
        let (printed, observed) = self.execute(&profile, &Data::empty())?;
        Ok(Printed {
            stdout: self.outcome(step, printed, &observed)?,
            stderr: String::from_utf8_lossy(&observed.stderr).into(),
        })
    }

    /// What a compiler may read, if it is confined. Of the judge's folders, that is only `own`.
    fn access(&self, own: Vec<PathBuf>) -> Option<Access> {
        let grants = Grants {
            own,
            closed: vec![self.cache.folder.clone(), self.worker.temp.clone()],
            ..Grants::default()
        };
        Some(Access::most(grants, self.settings.hidden.as_ref()?))
    }

    fn execute(
        &mut self,
        profile: &Profile,
        input: &Data,
    ) -> Result<(String, Observed), BuildError> {
        let kept: u64 = if profile.streams == Streams::Merged {
            1 << 16
        } else {
            1 << 26
        };
        let mut running = self
            .worker
            .jury()?
            .run(profile, Vec::new(), Stdin::Data(input))?;
        let mut printed: Vec<u8> = Vec::new();
        running.by_ref().take(kept).read_to_end(&mut printed)?;
        Ok((String::from_utf8_lossy(&printed).into(), running.finish()?))
    }

    fn add_record(&mut self, file: &Path, step: &Step) {
        let text = fs::read(file).unwrap_or_default();
        let Ok(mut record) = serde_json::from_slice::<Record>(&text) else {
            self.record.is_unreliable = true;
            return;
        };
        if step.ignores_times {
            record.inputs.retain(|input| {
                let is_file = matches!(input.state, State::File { .. } | State::Unreadable);
                !(is_file && input.used == Use::Times)
            });
        }
        self.record.append(record);
    }

    /// Names the files of a package's program as the package does.
    fn with_own_names(&self, output: &str) -> String {
        if self.source.staged.is_none() {
            return output.into();
        }
        output.replace(&self.prefix_of_copies(), "")
    }

    fn outcome(
        &self,
        step: &Step,
        printed: String,
        observed: &Observed,
    ) -> Result<String, BuildError> {
        if observed.exit == Exit::Code(0) && observed.stop.is_none() {
            return Ok(printed);
        }
        let output = if observed.stderr.is_empty() {
            printed
        } else {
            String::from_utf8_lossy(&observed.stderr).into()
        };
        let output = self.with_own_names(&output);
        failure::check_disks(&output, [&self.cache.folder, &self.worker.temp])?;
        failure::check_sanitizers(&output)?;
        if let Some(hidden) = &self.settings.hidden {
            failure::check_renames(&output)?;
            failure::check_intermediates(&output, &self.record, hidden)?;
        }
        Err(failure::classify(step, observed, &output))
    }
}
