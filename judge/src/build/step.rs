//! One command of a build.

use std::ffi::OsString;
use std::path::PathBuf;

use super::BuildSettings;
use super::environment::Variables;
use crate::exec::{Profile, Streams};
use crate::model::{Limits, Size};

#[derive(Clone)]
pub struct Step {
    pub words: Vec<OsString>,
    /// Where it starts.
    pub folder: PathBuf,
    pub variables: Variables,
    pub limits: Limits,
    /// Folders of the cache in which its tool keeps state of its own.
    pub work_folders: Vec<PathBuf>,
    /// Its tool never lets a file's times stand for the contents.
    pub ignores_times: bool,
}

impl Step {
    pub fn new(words: Vec<OsString>, settings: &BuildSettings, variables: &Variables) -> Step {
        Step {
            words,
            folder: settings.root.clone(),
            variables: variables.clone(),
            limits: Limits {
                time: settings.time_limit,
                memory: Size::from_mib(4096),
                output: Size::from_mib(1024),
            },
            work_folders: Vec::new(),
            ignores_times: false,
        }
    }

    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Step {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }

    pub fn profile(&self, command: Vec<OsString>, streams: Streams) -> Profile {
        let mut profile = Profile::new(command, self.limits);
        profile.environment = self.variables.clone().into_iter().collect();
        profile.folder = Some(self.folder.clone());
        profile.streams = streams;
        profile.is_measured = false;
        profile
    }
}
