//! Makes the input that proves a gap smaller. An audit has many, so each gets little time.

use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::model::{Counterexample, Verdict};
use crate::shape::{Attempt, Shape};

const MAX_ATTEMPTS: u64 = 1000;
const MAX_TIME: Duration = Duration::from_secs(2);

/// A smaller input for which `fails_alike` holds, if one is found.
pub fn shrink(
    shape: &Shape,
    proof: &Counterexample,
    deadline: Option<Instant>,
    fails_alike: &mut dyn FnMut(&[u8]) -> Result<bool>,
) -> Result<Option<Vec<u8>>> {
    // A smaller one would be slow only by the short limit that mutants get.
    let is_merely_slow = proof.judgement.verdict == Verdict::Tle && proof.is_large();
    let Some(input) = shape.read(&proof.input).filter(|_| !is_merely_slow) else {
        return Ok(None);
    };
    let own_deadline = Instant::now() + MAX_TIME;
    let deadline = deadline.map_or(own_deadline, |deadline| deadline.min(own_deadline));
    let mut smallest: Option<Vec<u8>> = None;
    let mut error: Option<Error> = None;
    shape.shrink(input, MAX_ATTEMPTS, &mut |smaller| {
        if Instant::now() > deadline {
            return Attempt::Abandon;
        }
        match fails_alike(smaller.as_bytes()) {
            Ok(true) => {
                smallest = Some(smaller.into());
                Attempt::StillFails
            }
            Ok(false) => Attempt::Differs,
            Err(cause) => {
                error = Some(cause);
                Attempt::Abandon
            }
        }
    });
    error.map_or(Ok(smallest), Err)
}
