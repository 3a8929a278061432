//! `judge run`

use super::Context;
use super::deliver::deliver;
use super::flags::{set_commands, word, words_of};
use crate::cli::RunArgs;
use crate::model::{Fault, Report, Result};
use crate::project::{Plan, Selection};
use crate::report::merge;
use crate::run::{Baseline, Options, grade};
use crate::schedule::Crew;

pub fn run(context: &Context, arguments: &RunArgs) -> Result<u8> {
    arguments.reports.check()?;
    let result = arguments.selection().plan().and_then(|mut plan| {
        let mut crew =
            Crew::new(arguments.judging.setup(context), &context.cancel, &mut plan.report)?;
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

    pub(super) fn grade(&self, context: &Context, crew: &mut Crew, plan: Plan) -> Result<Report> {
        let options = Options {
            fail_fast: self.fail_fast,
            skips_nothing: self.all,
            shard: self.shard,
            explains_all: self.reports.wants_all_details(self.shard.is_some()),
            baseline: None,
        };
        let baseline = self.read_baseline()?;
        let mut report = grade(crew, plan, Options { baseline: baseline.as_ref(), ..options });
        let places = [("--problem", &self.problem), ("--cases", &self.cases)]
            .map(|(flag, path)| (flag, path.as_deref().map(word)));
        let flags: Vec<String> = words_of(places).chain(self.judging.words()).collect();
        set_commands(context, &mut report, &["run".into()], &flags);
        Ok(report)
    }

    fn read_baseline(&self) -> Result<Option<Baseline>> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let report = merge::read(path)?;
        if report.shard.is_some()
            || report.solutions.iter().any(|solution| solution.search.is_some())
        {
            return Err(Fault::at(
                path,
                "a baseline is the report of a whole `judge run`, or of merged shards",
            ));
        }
        Ok(Some(Baseline { report, selection: self.selection() }))
    }
}
