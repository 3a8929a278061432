//! One mutant, from its build to the proof that the cases should have caught it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use xxhash_rust::xxh3::xxh3_64;

use super::cases::{Catch, PassedCases};
use super::inputs::{AuditInputs, InputKind, SharedInput, Spent};
use super::shrink::shrink;
use super::trial::{MutantProgram, Original, Trial, Tried};
use crate::build::{BuildError, Builder, Program, Variants};
use crate::error::Result;
use crate::exec::Worker;
use crate::model::{Counterexample, CounterexampleNote, Judgement, Verdict};
use crate::mutate::Mutation;

/// A mutant that fails by chance, but never twice in a row, is given up after so many tries.
const MAX_FALSE_ALARMS: u32 = 10;

pub enum MutantOutcome {
    /// It does not build, or builds to the original's code.
    Dropped,
    Caught,
    /// On some case it took several times as long as the original.
    Slow,
    Gap(Box<ProvedGap>),
    Survived {
        inputs_tried: u64,
        is_complete: bool,
    },
    OutOfTime,
}

pub struct ProvedGap {
    pub program: Arc<Program>,
    pub proof: Counterexample,
}

/// What all mutants of one solution share.
pub struct MutantTester<'a> {
    pub variants: &'a Variants,
    pub source: &'a [u8],
    /// That of the unchanged source, built as a mutant is.
    pub code_digest: Option<u128>,
    pub original: &'a Original<'a>,
    pub cases: &'a PassedCases<'a>,
    pub inputs: &'a AuditInputs<'a>,
}

/// The search for an input that one mutant fails.
struct MutantSearch<'a> {
    tester: &'a MutantTester<'a>,
    mutant: MutantProgram,
    deadline: Option<Instant>,
    /// Once it has been slow and yet within the limit, it gets the real one.
    has_real_limit: bool,
    false_alarms: u32,
}

impl MutantTester<'_> {
    pub fn test(
        &self,
        worker: &mut Worker,
        builder: &Builder,
        mutation: &Mutation,
        deadline: Option<Instant>,
    ) -> Result<MutantOutcome> {
        let text = mutation.apply(self.source);
        let program = match builder.build_variant(worker, self.variants, &text) {
            Ok(program) => program,
            Err(BuildError::Rejected(_)) => return Ok(MutantOutcome::Dropped),
            Err(other) => return Err(other.at(self.variants.main_file())),
        };
        if self.code_digest.is_some() && program.code_digest() == self.code_digest {
            return Ok(MutantOutcome::Dropped);
        }
        let mut search = MutantSearch {
            tester: self,
            mutant: MutantProgram::new(program),
            deadline,
            has_real_limit: false,
            false_alarms: 0,
        };
        let outcome = search.run(worker, mutation.numbers_nearby());
        worker.forget_programs();
        outcome
    }
}

impl MutantSearch<'_> {
    fn run(&mut self, worker: &mut Worker, numbers: &[i64]) -> Result<MutantOutcome> {
        let MutantTester {
            cases,
            inputs,
            original,
            ..
        } = self.tester;
        match cases.catch_quickly(worker, &mut self.mutant, original.quick_start)? {
            Some(Catch::Failed) => return Ok(MutantOutcome::Caught),
            Some(Catch::Stopped) => return Ok(MutantOutcome::Slow),
            None => {}
        }
        let mut spent: HashMap<InputKind, Spent> = HashMap::new();
        let mut seen: HashSet<u64> = HashSet::new();
        let (mut inputs_tried, mut is_complete) = (0, inputs.is_exhaustive());
        for (kind, id) in inputs.plan(numbers) {
            if self.is_out_of_time() {
                return Ok(MutantOutcome::OutOfTime);
            }
            let spent = spent.entry(kind).or_default();
            if inputs.is_used_up(kind, *spent) || self.false_alarms > MAX_FALSE_ALARMS {
                is_complete = false;
                continue;
            }
            let Some(input) = inputs.get(worker, id)? else {
                continue;
            };
            spent.cost += inputs.cost(&input);
            if !seen.insert(xxh3_64(&input.text)) {
                continue;
            }
            spent.inputs += 1;
            if let Some(failure) = self.try_input(worker, &input)? {
                return self.conclude(worker, &input.text, failure);
            }
            inputs_tried += u64::from(matches!(input.tried, Tried::Passed(_)));
            is_complete &= !matches!(input.tried, Tried::Failed(_));
        }
        Ok(MutantOutcome::Survived {
            inputs_tried,
            is_complete: is_complete && self.false_alarms == 0,
        })
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() > deadline)
    }

    /// The mutant's failure, if it is a proof.
    fn try_input(&mut self, worker: &mut Worker, input: &SharedInput) -> Result<Option<Judgement>> {
        let original = self.tester.original;
        let trial = match &input.tried {
            Tried::Passed(trial) => trial,
            Tried::Failed(failure) if !original.findings.has_own_failure(failure.verdict) => {
                // An ordinary start has the last word, and the reference too.
                original.try_carefully(worker, &input.text)?;
                return Ok(None);
            }
            Tried::Failed(_) | Tried::RuledOut(_) => return Ok(None),
        };
        let Some(quick) = self.quick_failure(worker, trial)? else {
            return Ok(None);
        };
        let proved = self.prove(worker, &input.text)?;
        match quick.verdict {
            _ if proved.is_some() => {}
            Verdict::Tle if !self.has_real_limit => self.has_real_limit = true,
            Verdict::Je => {
                original.findings.note_jury_fault(&input.text, &quick);
                self.false_alarms += 1;
            }
            _ => self.false_alarms += 1,
        }
        Ok(proved)
    }

    fn quick_failure(&mut self, worker: &mut Worker, trial: &Trial) -> Result<Option<Judgement>> {
        let Original {
            built, quick_start, ..
        } = self.tester.original;
        let mut limit = trial.original.short_limit();
        if self.has_real_limit {
            limit = limit.max(built.limits.time);
        }
        self.mutant
            .failure(worker, built, trial.parts(), (*quick_start, limit))
    }

    fn prove(&mut self, worker: &mut Worker, input: &[u8]) -> Result<Option<Judgement>> {
        match self.tester.original.try_carefully(worker, input)? {
            Some(trial) => self
                .mutant
                .sure_failure(worker, self.tester.original.built, &trial),
            None => Ok(None),
        }
    }

    fn conclude(
        &mut self,
        worker: &mut Worker,
        input: &[u8],
        failure: Judgement,
    ) -> Result<MutantOutcome> {
        // So far it has passed the cases only after warm starts.
        if self
            .tester
            .cases
            .first_failure(worker, &mut self.mutant)?
            .is_some()
        {
            return Ok(MutantOutcome::Caught);
        }
        let mut proof = Counterexample::new(input.into(), failure);
        if let Some(shape) = self.tester.inputs.shape {
            let verdict = proof.judgement.verdict;
            let deadline = self.deadline;
            let mut fails_alike =
                |input: &[u8]| match self.tester.original.try_quickly(worker, input)? {
                    Tried::Passed(trial) => {
                        let failure = self.quick_failure(worker, &trial)?;
                        Ok(failure.is_some_and(|own| own.verdict == verdict))
                    }
                    Tried::Failed(_) | Tried::RuledOut(_) => Ok(false),
                };
            if let Some(smaller) = shrink(shape, &proof, deadline, &mut fails_alike)?
                && let Some(failure) = self.prove(worker, &smaller)?
            {
                proof = Counterexample::new(smaller, failure);
            }
        }
        if proof.is_large() {
            let summary = self.tester.inputs.summary(&proof.input);
            proof.notes.push(CounterexampleNote::Summary(summary));
        }
        Ok(MutantOutcome::Gap(Box::new(ProvedGap {
            program: self.mutant.program.clone(),
            proof,
        })))
    }
}
