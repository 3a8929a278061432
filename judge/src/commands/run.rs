//! `judge run`

use clap::CommandFactory;

use super::Context;
use super::deliver::deliver;
use super::flags::{set_commands, word, words_of};
use crate::cli::{Cli, RunArgs};
use crate::model::{Fault, Report, Result};
use crate::project::{Plan, Project, Selection};
use crate::report::merge;
use crate::run::{Baseline, Options, grade};
use crate::schedule::Crew;
use crate::trial::set_modules_apart;

pub fn run(context: &Context, arguments: &RunArgs) -> Result<u8> {
    arguments.reports.check()?;
    let plan = arguments
        .selection()
        .plan()
        .map_err(|fault| arguments.misspelt_command().unwrap_or(fault));
    let result = plan.and_then(|mut plan| {
        let mut crew = Crew::new(
            arguments.judging.setup(context),
            &context.cancel,
            &mut plan.report,
        )?;
        set_modules_apart(&mut crew, &mut plan);
        arguments.grade(context, &mut crew, plan)
    });
    Ok(deliver(context, &arguments.reports, result))
}

impl RunArgs {
    pub(super) fn selection(&self) -> Selection {
        Selection {
            targets: self.targets.clone(),
            problem: self.problem.clone(),
            cases: self.cases.clone(),
            case_globs: self.case_globs.clone(),
            overrides: self.judging.overrides(),
            makes_inputs: false,
        }
    }

    pub(super) fn grade(
        &self,
        context: &Context,
        crew: &mut Crew,
        mut plan: Plan,
    ) -> Result<Report> {
        if self
            .reports
            .refuse_problem_files(&plan.problems, &mut plan.report)
        {
            return Ok(plan.report);
        }
        let options = Options {
            fail_fast: self.fail_fast,
            skips_nothing: self.all,
            shard: self.shard,
            explains_all: self.reports.wants_all_details(self.shard.is_some()),
            baseline: None,
        };
        let baseline = self.read_baseline()?;
        let mut report = grade(
            crew,
            plan,
            Options {
                baseline: baseline.as_ref(),
                ..options
            },
        );
        self.reports.refuse_built_files(&crew.builder, &mut report);
        let places = [("--problem", &self.problem), ("--cases", &self.cases)]
            .map(|(flag, path)| (flag, path.as_deref().map(word)));
        let flags: Vec<String> = words_of(places).chain(self.judging.words()).collect();
        set_commands(context, &mut report, &["run".into()], &flags);
        Ok(report)
    }

    /// A word that names no command is taken for a target.
    fn misspelt_command(&self) -> Option<Fault> {
        let is_problem = |word: &str| {
            Project::open().map_or(true, |project| {
                project
                    .ids
                    .iter()
                    .any(|id| strsim::levenshtein(id, word) <= 1)
            })
        };
        let word = self
            .targets
            .first()
            .filter(|target| !target.exists())?
            .to_str()
            .filter(|word| !is_problem(word))?;
        let definition = Cli::command();
        let mut names = definition.get_subcommands().map(clap::Command::get_name);
        let meant = names.find(|name| strsim::damerau_levenshtein(name, word) == 1)?;
        Some(Fault::new(format!(
            "`{word}` is no command, problem or file; did you mean `{meant}`?"
        )))
    }

    fn read_baseline(&self) -> Result<Option<Baseline>> {
        let Some(path) = &self.baseline else {
            return Ok(None);
        };
        Baseline::new(path, merge::read(path)?, self.selection()).map(Some)
    }
}
