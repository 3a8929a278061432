//! Replaces a counterexample by a smaller one with the same verdict, within a given time.

use std::sync::mpsc::{Sender, SyncSender, channel};
use std::time::{Duration, Instant};

use super::background::Background;
use super::inputs::{InputSource, RandomInputs, generator_size};
use super::reference::Reference;
use super::tester::{Tester, admit};
use crate::error::Result;
use crate::evaluate::{Checking, Executable};
use crate::model::{Counterexample, CounterexampleNote, Judgement, Limits, Verdict};
use crate::session::Session;
use crate::shape::{Attempt, Shape};

const MAX_ATTEMPTS: u64 = 3000;
/// Each of these costs a whole time limit.
const MAX_TIME_OUTS: u64 = 12;
/// A smaller input must take this many time limits, or it would be `TLE` only on some runs.
const TIME_OUT_MARGIN: u32 = 2;
const MAX_TIME_FOR_TIME_OUT: Duration = Duration::from_secs(5);
/// How many inputs the generator is asked for at each smaller size.
const TRIES_PER_SIZE: u64 = 30;
/// How many small inputs are tried in place of a large one, before that is cut down.
const SMALL_TRIES: u64 = 40;

pub struct Shrinking<'a> {
    session: &'a mut Session,
    tester: &'a Tester<'a>,
    reference: &'a Reference<'a>,
    solution: usize,
    /// The solution with its margin, if the verdict is `TLE`.
    with_more_time: Option<Executable>,
    /// An input has used up that margin too.
    is_far_too_slow: bool,
    /// The smallest so far.
    found: &'a mut Counterexample,
    started: Instant,
    /// No attempt starts later than this after `started`.
    time: Duration,
    attempts: u64,
    time_outs: u64,
}

/// What the shape's shrinker says from its thread.
enum ShrinkerMessage {
    Try(String, Sender<Attempt>),
    /// Nothing more would help.
    Finished,
}

impl<'a> Shrinking<'a> {
    pub fn new(
        session: &'a mut Session,
        tester: &'a Tester<'a>,
        reference: &'a Reference<'a>,
        solution: usize,
        found: &'a mut Counterexample,
        mut time: Duration,
    ) -> Shrinking<'a> {
        let mut with_more_time = None;
        if found.judgement.verdict == Verdict::Tle {
            let limits = Limits {
                time: tester.problem.limits.time * TIME_OUT_MARGIN,
                ..tester.problem.limits
            };
            with_more_time = tester.ordinary_build(solution, limits);
            time = time.min(MAX_TIME_FOR_TIME_OUT).saturating_sub(limits.time);
        }
        Shrinking {
            session,
            tester,
            reference,
            solution,
            with_more_time,
            is_far_too_slow: false,
            found,
            started: Instant::now(),
            time,
            attempts: 0,
            time_outs: 0,
        }
    }

    pub fn shrink(mut self, inputs: RandomInputs<'_>) {
        if self.found.judgement.verdict == Verdict::Je {
            return;
        }
        self.session.progress.begin("shrinking", None);
        if let InputSource::Generator(generator) = inputs.source {
            self.shrink_by_generator(inputs, generator);
        }
        if let Some(shape) = inputs.shape() {
            self.shrink_by_shape(inputs, shape);
        }
        self.add_answer();
        self.note_if_near_time_limit();
    }

    fn is_over(&self) -> bool {
        self.started.elapsed() >= self.time
            || self.time_outs >= MAX_TIME_OUTS
            || self.session.cancel.is_requested()
    }

    /// A crash or an exceeded limit shows without the reference, however slow that is.
    fn checking(&self) -> Checking {
        match self.found.judgement.verdict {
            Verdict::Wa => Checking::Full,
            _ => Checking::OnlyRun,
        }
    }

    /// `None` if the input is ruled out.
    fn judge(&mut self, input: &[u8], checking: Checking) -> Result<Option<Judgement>> {
        let worker = self.session.pool.worker();
        let Ok(mut testcase) = admit(self.tester.problem, worker, input)? else {
            return Ok(None);
        };
        testcase.checking = checking;
        if checking == Checking::Full {
            self.reference.ask(worker, &mut testcase)?;
        }
        let own = self.tester.executable(self.solution);
        let Some(solution) = self.with_more_time.as_ref().or(own) else {
            return Ok(None);
        };
        self.tester.judge(worker, solution, &testcase).map(Some)
    }

    /// Keeps `input` as the counterexample if it fails in the same way.
    fn attempt(&mut self, input: &[u8]) -> Attempt {
        if self.is_over() {
            return Attempt::Abandon;
        }
        self.session.progress.step();
        self.attempts += 1;
        let mut judgement = match self.judge(input, self.checking()) {
            Ok(Some(judgement)) => judgement,
            Err(_) if self.session.cancel.is_requested() => return Attempt::Abandon,
            Ok(None) | Err(_) => return Attempt::Differs,
        };
        if judgement.verdict == Verdict::Tle {
            self.time_outs += 1;
        }
        if judgement.verdict != self.found.judgement.verdict {
            return Attempt::Differs;
        }
        if self.with_more_time.is_some() {
            self.is_far_too_slow = true;
            // The new reason names the limit with its margin.
            judgement.reason = self.found.judgement.reason.clone();
        }
        self.found.input = input.into();
        self.found.judgement = judgement;
        Attempt::StillFails
    }

    /// Judges a small input that crashes once more, to show what was expected of it.
    fn add_answer(&mut self) {
        let verdict = self.found.judgement.verdict;
        if verdict != Verdict::Re || self.found.is_large() || self.is_over() {
            return;
        }
        if let Ok(Some(judgement)) = self.judge(&self.found.input.clone(), Checking::Full)
            && judgement.verdict == verdict
        {
            self.found.judgement = judgement;
        }
    }

    /// A run that is stopped at the limit does not show whether it was about to end.
    fn note_if_near_time_limit(&mut self) {
        let is_quick = |longer: &Executable| longer.profile.limits.time <= MAX_TIME_FOR_TIME_OUT;
        if self.is_far_too_slow || !self.with_more_time.as_ref().is_some_and(is_quick) {
            return;
        }
        if let Ok(Some(judgement)) = self.judge(&self.found.input.clone(), Checking::OnlyRun)
            && let (Verdict::Ac, Some(usage)) = (judgement.verdict, judgement.usage)
        {
            let note = CounterexampleNote::NearTimeLimit(usage.cpu);
            self.found.notes.push(note);
        }
    }

    fn shrink_by_generator(&mut self, inputs: RandomInputs<'_>, generator: &Executable) {
        let first = generator_size(self.found.position);
        let smaller = self.smallest_failing_size(inputs, generator, first);
        self.found
            .notes
            .push(CounterexampleNote::Regenerated { first, smaller });
    }

    fn smallest_failing_size(
        &mut self,
        inputs: RandomInputs<'_>,
        generator: &Executable,
        below: u64,
    ) -> Option<u64> {
        let mut size = 1;
        while size < below {
            for round in 0..TRIES_PER_SIZE {
                // Counted from the far end, so that these are not the inputs of the search.
                let position = u64::MAX - size * TRIES_PER_SIZE - round;
                let input = inputs
                    .generate(self.session.pool.worker(), generator, position, size)
                    .ok()?;
                match self.attempt(&input) {
                    Attempt::StillFails => return Some(size),
                    Attempt::Abandon => return None,
                    Attempt::Differs => {}
                }
            }
            size += 1 + size / 4;
        }
        None
    }

    fn shrink_by_shape(&mut self, inputs: RandomInputs<'_>, shape: &Shape) {
        let from = shape.summary(&self.found.input).size;
        let first = self.found.input.clone();
        self.attempts = 0;
        if self.found.is_large() && matches!(inputs.source, InputSource::Shape(_)) {
            self.try_small_inputs(inputs, shape);
        }
        if self.found.is_large() && self.with_more_time.is_some() {
            self.found.notes.push(CounterexampleNote::KeptSlow);
            return;
        }
        let is_finished = self.cut_down(shape).unwrap_or(false);
        self.found.notes.push(CounterexampleNote::Shrunk {
            from,
            to: shape.summary(&self.found.input).size,
            attempts: self.attempts,
            has_changed: self.found.input != first,
            is_finished,
        });
    }

    /// An input at the bounds may be the first to show a bug that needs no such size.
    fn try_small_inputs(&mut self, inputs: RandomInputs<'_>, shape: &Shape) {
        for round in 0..SMALL_TRIES {
            let Ok(input) = inputs.another_small(shape, round) else {
                return;
            };
            let is_smaller = input.len() < self.found.input.len() / 2;
            if !is_smaller || !matches!(self.attempt(&input), Attempt::Differs) {
                return;
            }
        }
    }

    /// Says whether it got to an input that no step makes smaller.
    fn cut_down(&mut self, shape: &Shape) -> Result<bool> {
        let (shape, text) = (shape.clone(), self.found.input.clone());
        let mut shrinker = Background::start(move |sender| offer_smaller(&shape, &text, &sender))?;
        loop {
            match shrinker.next_unless(|| self.is_over()) {
                Some(ShrinkerMessage::Try(text, reply)) => {
                    let _ = reply.send(self.attempt(text.as_bytes()));
                }
                Some(ShrinkerMessage::Finished) => return Ok(true),
                None => return Ok(false),
            }
        }
    }
}

fn offer_smaller(shape: &Shape, text: &[u8], messages: &SyncSender<ShrinkerMessage>) {
    let Some(input) = shape.read(text) else {
        return;
    };
    let shrunk = shape.shrink(input, MAX_ATTEMPTS, &mut |smaller| {
        let (reply, outcome) = channel();
        let _ = messages.send(ShrinkerMessage::Try(smaller, reply));
        outcome.recv().unwrap_or(Attempt::Abandon)
    });
    if shrunk.is_finished {
        let _ = messages.send(ShrinkerMessage::Finished);
    }
}
