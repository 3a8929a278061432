//! The audit of one solution: it must pass the cases, and then its mutants are tried on all workers.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::AuditOptions;
use super::cases::{PassedCases, judge_original};
use super::cover::{GapCover, NewCase};
use super::findings::{SideFindings, on_input};
use super::inputs::{AuditInputs, is_over_a_limit};
use super::mutant::MutantTester;
use super::tally::MutantTally;
use super::trial::{MutantProgram, Original};
use crate::build::{BuildRequest, Program, Source, Variants};
use crate::diagnostics::Diagnostic;
use crate::error::{At, Error, Result};
use crate::evaluate::{BuiltProblem, BuiltSolution, Testcase};
use crate::model::{
    AuditResult, CaseResult, Counterexample, CounterexampleNote, Runs, SearchResult,
    SolutionResult, Verdict,
};
use crate::mutate::{Mutation, Syntax, mutations};
use crate::paths::relative;
use crate::session::Session;
use crate::shape::Shape;

const MAX_SOURCE_BYTES: u64 = 256 << 10;

pub struct SolutionAudit<'a> {
    pub built: &'a BuiltProblem,
    pub solution: &'a BuiltSolution,
    /// Its place among the audited solutions.
    pub index: usize,
    pub cases: &'a [Testcase],
    pub shape: Option<&'a Shape>,
    pub options: &'a AuditOptions<'a>,
    pub deadline: Option<Instant>,
}

pub struct Audited {
    pub result: SolutionResult,
    pub warnings: Vec<Diagnostic>,
}

pub fn syntax_of(source: &Source) -> Option<Syntax> {
    Syntax::of(&source.language.as_ref()?.name, &source.path)
}

impl SolutionAudit<'_> {
    pub fn run(&self, session: &mut Session, new_cases: &mut Vec<NewCase>) -> Result<Audited> {
        let (Ok(program), Some(syntax)) = (&self.solution.program, syntax_of(self.source())) else {
            return Ok(self.unaudited(Vec::new()));
        };
        let original = Original::new(self.built, program, session.start);
        let results = judge_original(session, &original, self.cases)?;
        let Some(cases) = PassedCases::new(self.built, self.cases, &results) else {
            return Ok(self.unaudited(results));
        };
        let (variants, source) = self.variants(session)?;
        let unchanged = self.unchanged_variant(session, &variants, &source, &cases)?;
        let worker = session.pool.worker();
        let inputs = AuditInputs::new(worker, &original, syntax, self.shape, self.options)?;

        let mut tally =
            MutantTally::new(&source, relative(variants.main_file(), self.options.root));
        let tester = MutantTester {
            variants: &variants,
            source: &source,
            code_digest: unchanged.code_digest(),
            original: &original,
            cases: &cases,
            inputs: &inputs,
        };
        self.test_mutants(session, &tester, &mutations(&source, syntax), &mut tally)?;

        if self.options.wants_new_cases && !session.cancel.is_requested() {
            let cover = GapCover::new(&original, self.index, &tally.gaps, self.deadline);
            cover.close_all(session, new_cases)?;
        }
        Ok(self.audited(results, tally.result, &original.findings, &inputs))
    }

    fn source(&self) -> &Source {
        &self.solution.solution.source
    }

    /// Also returns the text of the file that is to be changed.
    fn variants(&self, session: &mut Session) -> Result<(Variants, Vec<u8>)> {
        session
            .progress
            .begin("getting ready to build mutants", None);
        let request = BuildRequest {
            problem: &self.built.problem.id,
            source: self.source(),
            settings: &session.build_settings(&self.built.problem),
            mode: session.mode,
        };
        let variants = session
            .builder
            .variants_of(session.pool.worker(), request)?;
        let file = variants.main_file();
        if file.metadata().at(file)?.len() > MAX_SOURCE_BYTES {
            return Err(Error::at(
                file,
                "this is larger than the limit of 256 KiB for an audit",
            ));
        }
        let source = fs::read(file).at(file)?;
        Ok((variants, source))
    }

    /// If this one failed, so would every mutant, and the cases would seem perfect.
    fn unchanged_variant(
        &self,
        session: &mut Session,
        variants: &Variants,
        source: &[u8],
        cases: &PassedCases<'_>,
    ) -> Result<Arc<Program>> {
        let worker = session.pool.worker();
        let program = session.builder.build_variant(worker, variants, source);
        let program = program.map_err(|error| error.at(variants.main_file()))?;
        match cases.first_failure(worker, &mut MutantProgram::new(program.clone()))? {
            None => Ok(program),
            Some(failure) => Err(Error::new(format!(
                "this cannot be audited, because an unchanged copy of it gets {}: {}\n\
                it may read a file that lies beside it, or pass only by chance",
                failure.verdict, failure.reason
            ))),
        }
    }

    fn test_mutants(
        &self,
        session: &mut Session,
        tester: &MutantTester<'_>,
        mutations: &[Mutation],
        tally: &mut MutantTally<'_>,
    ) -> Result<()> {
        let Session {
            pool,
            builder,
            progress,
            cancel,
            ..
        } = session;
        tally.result.untried = mutations.len() as u64;
        let has_time = || {
            self.deadline
                .is_none_or(|deadline| Instant::now() < deadline)
        };
        let wanted = mutations.iter().enumerate();
        let mut error: Option<Error> = None;
        progress.begin(
            &format!("mutants of {}", tally.result.file),
            Some(mutations.len() as u64),
        );
        pool.run(
            // However short the time, one is built and meets the cases.
            wanted.take_while(|(index, _)| *index == 0 || has_time()),
            |worker, (_, mutation)| {
                (
                    mutation,
                    tester.test(worker, builder, mutation, self.deadline),
                )
            },
            |(mutation, outcome)| {
                progress.step();
                match outcome {
                    Ok(outcome) => {
                        if tally.add(mutation, outcome)
                            && let Some(gap) = tally.result.gaps.last()
                        {
                            progress.suspend(|| (self.options.announce)(&tally.result.file, gap));
                        }
                        return ControlFlow::Continue(());
                    }
                    Err(_) if cancel.is_requested() => {}
                    Err(cause) => error = Some(cause),
                }
                ControlFlow::Break(())
            },
        );
        if !tally.result.survivors.is_empty() && tally.result.inputs_tried == 0 {
            let cause = "no input could be tried on its mutants: each was ruled out, or failed by the solution itself";
            error.get_or_insert(Error::new(cause));
        }
        error.map_or(Ok(()), Err)
    }

    /// For a solution that does not pass the cases.
    fn unaudited(&self, results: Vec<CaseResult>) -> Audited {
        let cause = "no mutant was tried, because the solution itself does not pass the cases";
        Audited {
            result: self
                .solution
                .result(Runs::Cases(results), self.options.root),
            warnings: vec![Diagnostic::at(self.solution.path(), cause)],
        }
    }

    /// A wrong answer or a crash of the solution itself is the worst gap of all. Whether it keeps to a
    /// limit depends on the machine, and so only earns a warning.
    fn audited(
        &self,
        mut results: Vec<CaseResult>,
        audit: AuditResult,
        findings: &SideFindings,
        inputs: &AuditInputs<'_>,
    ) -> Audited {
        let is_bug = |failure: &Counterexample| {
            !is_over_a_limit(&failure.judgement) && failure.judgement.verdict != Verdict::Je
        };
        let (bugs, others): (Vec<_>, Vec<_>) =
            findings.own_failures().into_iter().partition(is_bug);
        let warnings = self.warnings(others.first(), findings.jury_fault());
        // Points from a checker were taken as a pass.
        for result in &mut results {
            result.judgement.verdict = Verdict::Ac;
        }
        let runs = match bugs.into_iter().next() {
            Some(mut bug) => {
                if bug.is_large() {
                    bug.notes
                        .push(CounterexampleNote::Summary(inputs.summary(&bug.input)));
                }
                Runs::Search(Box::new(SearchResult {
                    inputs_run: 1,
                    counterexample: Some(bug),
                    ..SearchResult::default()
                }))
            }
            None => Runs::Cases(results),
        };
        Audited {
            result: SolutionResult {
                audit: Some(audit.into()),
                ..self.solution.result(runs, self.options.root)
            },
            warnings,
        }
    }

    /// Of inputs on which a gap could have gone unnoticed.
    fn warnings(
        &self,
        own_failure: Option<&Counterexample>,
        jury_fault: Option<&Counterexample>,
    ) -> Vec<Diagnostic> {
        let of_solution = own_failure.map(|failure| {
            format!(
                "no mutant was tried on some valid inputs, where the solution itself gets {}: {}; \
                `judge stress` shows one",
                failure.judgement.verdict, failure.judgement.reason
            )
        });
        let of_jury = jury_fault.map(|fault| {
            let reason = &fault.judgement.reason;
            format!(
                "a gap may have gone unproved, because {reason}{}",
                on_input(&fault.input)
            )
        });
        let causes = of_solution.into_iter().chain(of_jury);
        causes
            .map(|cause| Diagnostic::at(self.solution.path(), cause))
            .collect()
    }
}
