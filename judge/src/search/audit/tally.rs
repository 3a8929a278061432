//! Adds up what became of a solution's mutants.

use super::mutant::{MutantOutcome, ProvedGap};
use crate::model::{AuditResult, ChangedLine, Gap};
use crate::mutate::Mutation;

pub struct MutantTally<'a> {
    source: &'a [u8],
    pub result: AuditResult,
    /// In step with the result's.
    pub gaps: Vec<ProvedGap>,
}

impl<'a> MutantTally<'a> {
    pub fn new(source: &'a [u8], file: String) -> MutantTally<'a> {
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
    pub fn add(&mut self, mutation: &Mutation, outcome: MutantOutcome) -> bool {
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
            MutantOutcome::Slow => result.slow += 1,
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
