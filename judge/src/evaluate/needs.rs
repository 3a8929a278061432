//! Which of a problem's own programs a command uses.

use super::Task;
use crate::build::{Mode, Source};
use crate::problem::{Problem, Solution, TimeLimitOrigin};

#[derive(Clone, Copy)]
pub struct Needs {
    /// Its checkers, interactor, validators and grader.
    pub judging: bool,
    pub reference: bool,
    pub generator: bool,
    /// The solutions that its time limit is derived from.
    pub timing: bool,
    /// The programs that make the files that its cases lack.
    pub cases: bool,
}

impl Needs {
    pub const NOTHING: Needs = Needs {
        judging: false,
        reference: false,
        generator: false,
        timing: false,
        cases: false,
    };
    pub const GRADING: Needs = Needs {
        judging: true,
        reference: true,
        generator: false,
        timing: true,
        cases: true,
    };

    pub(super) fn reference(self, problem: &Problem) -> Option<&Source> {
        let has_all_answers = || problem.cases.iter().all(|case| case.answer.is_some());
        // A package's main solution may be in a language that is not installed.
        let is_idle = self.cases && problem.generation.is_some() && has_all_answers();
        problem
            .reference
            .as_ref()
            .filter(|_| self.reference && !is_idle)
    }

    /// In step with the generators of the problem's cases; `None` for one that is not needed.
    pub(super) fn case_generators(self, problem: &Problem) -> Vec<Option<&Source>> {
        let Some(generation) = problem.generation.as_ref().filter(|_| self.cases) else {
            return Vec::new();
        };
        let mut sources = vec![None; generation.generators.len()];
        for command in problem
            .cases
            .iter()
            .filter_map(|case| problem.command_for(case))
        {
            sources[command.generator] = Some(&generation.generators[command.generator]);
        }
        sources
    }

    pub(super) fn timed_solutions(self, problem: &Problem) -> &[Solution] {
        match &problem.time_limit_origin {
            TimeLimitOrigin::Derived(derivation) if self.timing => &derivation.solutions,
            _ => &[],
        }
    }

    /// The solutions that are built both with and without the checks of `--debug`.
    pub(super) fn ordinary_builds(self, task: &Task, mode: Mode) -> impl Iterator<Item = &Source> {
        let is_needed = self.judging && mode == Mode::Debug;
        let sources = task.solutions.iter().map(|solution| &solution.source);
        sources.filter(move |source| {
            let language = source.language.as_ref();
            is_needed && language.is_some_and(|language| !language.debug_flags.is_empty())
        })
    }

    /// They are never built for debugging.
    pub(super) fn sources(self, problem: &Problem) -> Vec<&Source> {
        let mut sources: Vec<&Source> = Vec::new();
        if self.judging {
            sources.extend(problem.judging_programs().map(|program| &program.source));
            sources.extend(&problem.grader);
        }
        sources.extend(self.reference(problem));
        sources.extend(self.case_generators(problem).into_iter().flatten());
        if self.generator {
            sources.extend(&problem.generator);
        }
        sources.extend(
            self.timed_solutions(problem)
                .iter()
                .map(|solution| &solution.source),
        );
        sources
    }
}
