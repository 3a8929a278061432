//! One solution on one input, to one verdict. Every command judges through here.

mod execute;
mod hints;
mod judge;
mod lineup;
mod modules;
mod prepare;

use std::sync::Arc;

pub use lineup::{Entrant, Lineup, assemble};
pub use modules::set_modules_apart;
pub use prepare::Refusal;

use crate::build::Program;
use crate::check::Official;
use crate::exec::Profile;
use crate::model::{Detail, Limits, Usage, Verdict};
use crate::project::{CaseOptions, Problem};
use crate::text::Data;

/// A problem with all its own programs built.
pub struct Jury {
    pub problem: Problem,
    checkers: Vec<Official>,
    interactor: Option<Official>,
    /// In step with the problem's; `None` for one that cannot be run here.
    validators: Vec<Option<Official>>,
    pub reference: Option<Contestant>,
    pub generator: Option<Contestant>,
}

/// A program with the limits that it runs under.
pub struct Contestant {
    pub program: Arc<Program>,
    pub profile: Profile,
}

/// A valid input, ready for any number of solutions.
pub struct Trial {
    pub input: Data,
    pub answer: Option<Data>,
    pub options: Option<Arc<CaseOptions>>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: String,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    /// Always there for a failure.
    pub detail: Option<Box<Detail>>,
}

impl Jury {
    pub fn contestant(&self, program: &Arc<Program>, limits: Limits) -> Contestant {
        let writes_files = self
            .problem
            .package
            .as_ref()
            .is_none_or(|rules| rules.allows_file_writing);
        Contestant {
            profile: program.untrusted(limits, writes_files),
            program: program.clone(),
        }
    }
}

impl Trial {
    fn options(&self) -> &CaseOptions {
        static NONE: CaseOptions = CaseOptions {
            arguments: Vec::new(),
            checker_arguments: Vec::new(),
            validator_arguments: Vec::new(),
            comparison: None,
            files: Vec::new(),
        };
        self.options.as_deref().unwrap_or(&NONE)
    }
}
