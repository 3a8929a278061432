//! The audit of one solution: it must pass the cases, and then its mutants are tried on all workers.

use std::fs;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::cases::{PassedCases, judge_original};
use super::cover::{GapCover, NewCase};
use super::inputs::{AuditInputs, RunCount, is_over_a_limit};
use super::mutant::{MutantOutcome, MutantTester, ProvedGap};
use super::trial::{MutantProgram, Original};
use super::{AuditError, AuditOptions};
use crate::build::{BuildRequest, Program, Source, Variants};
use crate::diagnostics::Diagnostic;
use crate::error::{At, Error, Result};
use crate::evaluate::{BuiltProblem, BuiltSolution, Testcase};
use crate::model::{
    AuditResult, CaseResult, ChangedLine, Counterexample, CounterexampleNote, Gap, Runs,
    SearchResult, SolutionResult, Verdict,
};
use crate::mutate::{Mutation, Syntax, mutations};
use crate::paths::relative;
use crate::session::Session;
use crate::shape::Shape;

const MAX_SOURCE_BYTES: u64 = 1 << 20;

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
    pub warning: Option<Diagnostic>,
}

/// The results of the mutants so far.
struct MutantTally<'a> {
    source: &'a [u8],
    result: AuditResult,
    /// In step with the result's.
    gaps: Vec<ProvedGap>,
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
        let count = RunCount {
            usual: self.usual_runs(syntax),
            wanted: self.options.runs,
        };
        let inputs = AuditInputs::new(
            &original,
            self.shape,
            self.options.seed,
            count,
            cases.least_time(),
        )
        .ok_or_else(|| Error::new(AuditError::NoInputs))?;

        let mut tally =
            MutantTally::new(&source, relative(variants.main_file(), self.options.root));
        let tester = MutantTester {
            variants: &variants,
            source: &source,
            code_digest: unchanged.code_digest(),
            original: &original,
            cases: &cases,
            inputs: &inputs,
            own_failures: Mutex::default(),
        };
        self.test_mutants(session, &tester, &mutations(&source, syntax), &mut tally)?;
        let own_failures = tester
            .own_failures
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);

        if self.options.wants_new_cases && !session.cancel.is_requested() {
            GapCover::new(&original, self.index, &tally.gaps).close_all(session, new_cases)?;
        }
        let mut own_failures: Vec<Counterexample> = own_failures.into_values().collect();
        own_failures.sort_by_key(|failure| (failure.judgement.verdict, failure.input.len()));
        for failure in own_failures.iter_mut().filter(|failure| failure.is_large()) {
            failure
                .notes
                .push(CounterexampleNote::Summary(inputs.summary(&failure.input)));
        }
        Ok(self.audited(results, tally.result, own_failures))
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
                "this is larger than the limit of 1 MiB for an audit",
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

    /// About as many as take a second.
    fn usual_runs(&self, syntax: Syntax) -> u64 {
        let by_language = match syntax {
            Syntax::C | Syntax::Rust => 1000,
            Syntax::Python => 400,
            Syntax::Java => 60,
        };
        if self.built.has_jury_programs() {
            by_language.min(200)
        } else {
            by_language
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
            wanted.take_while(|(index, _)| *index == 0 || has_time()),
            |worker, (index, mutation)| {
                // However short the time, something is tried.
                let deadline = self.deadline.filter(|_| index > 0);
                (mutation, tester.test(worker, builder, mutation, deadline))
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
            warning: Some(Diagnostic::at(self.solution.path(), cause)),
        }
    }

    /// A wrong answer or a crash of the solution itself is the worst gap of all. Whether it keeps to a
    /// limit depends on the machine, and so only earns a warning.
    fn audited(
        &self,
        mut results: Vec<CaseResult>,
        audit: AuditResult,
        own_failures: Vec<Counterexample>,
    ) -> Audited {
        let is_bug = |failure: &Counterexample| {
            !is_over_a_limit(&failure.judgement) && failure.judgement.verdict != Verdict::Je
        };
        let (bugs, others): (Vec<_>, Vec<_>) = own_failures.into_iter().partition(is_bug);
        let warning = others.first().map(|failure| {
            let cause = format!(
                "no mutant was tried on some valid inputs, where the solution itself gets {}: {}; \
                `judge stress` shows one",
                failure.judgement.verdict, failure.judgement.reason
            );
            Diagnostic::at(self.solution.path(), cause)
        });
        // Points from a checker were taken as a pass.
        for result in &mut results {
            result.judgement.verdict = Verdict::Ac;
        }
        let runs = match bugs.into_iter().next() {
            Some(bug) => Runs::Search(Box::new(SearchResult {
                inputs_run: 1,
                counterexample: Some(bug),
                ..SearchResult::default()
            })),
            None => Runs::Cases(results),
        };
        Audited {
            result: SolutionResult {
                audit: Some(audit.into()),
                ..self.solution.result(runs, self.options.root)
            },
            warning,
        }
    }
}

impl<'a> MutantTally<'a> {
    fn new(source: &'a [u8], file: String) -> MutantTally<'a> {
        MutantTally {
            source,
            result: AuditResult {
                file,
                ..AuditResult::default()
            },
            gaps: Vec::new(),
        }
    }

    /// Returns whether it is a gap.
    fn add(&mut self, mutation: &Mutation, outcome: MutantOutcome) -> bool {
        let gaps_before = self.gaps.len();
        let (original, mutated) = mutation.lines(self.source);
        let change = ChangedLine {
            line: mutation.line,
            what: mutation.what.clone(),
            original,
            mutated,
        };
        let result = &mut self.result;
        match outcome {
            MutantOutcome::OutOfTime => return false,
            MutantOutcome::Dropped => result.dropped += 1,
            MutantOutcome::Caught => result.caught += 1,
            MutantOutcome::Gap(gap) => {
                let proof = gap.proof.clone();
                result.gaps.push(Gap { change, proof });
                self.gaps.push(*gap);
            }
            MutantOutcome::Survived {
                inputs_tried,
                is_complete,
            } => {
                let is_first = result.survivors.is_empty();
                if is_first || inputs_tried < result.inputs_tried {
                    result.inputs_tried = inputs_tried;
                }
                result.is_exhaustive = is_complete && (is_first || result.is_exhaustive);
                result.survivors.push(change);
            }
        }
        result.untried -= 1;
        self.gaps.len() > gaps_before
    }
}
