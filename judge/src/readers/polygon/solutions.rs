//! The jury's solutions, with their tags as expectations, and solutions from outside the package.

use std::path::{Path, PathBuf};

use super::PolygonPackage;
use super::programs::ListedProgram;
use super::xml::Element;
use crate::build::Source;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::error::Result;
use crate::model::Verdict::{Ac, Mle, Tle, Wa};
use crate::model::{Demand, Expectation, GroupRule, Rule, Verdict};
use crate::problem::{Problem, Solution, SolutionOrigin};

const SOLUTIONS: &str = "assets/solutions/solution";
/// Such a solution runs only if its file is named, and must then pass.
const DO_NOT_RUN: &str = "do-not-run";

impl PolygonPackage<'_> {
    /// The solution that makes the answers, or why there is none.
    pub(super) fn main_solution(&self) -> Result<Source> {
        let mut solutions = self.root.all(SOLUTIONS);
        solutions.retain(|solution| solution.attribute("tag") == Some("main"));
        let [main] = solutions[..] else {
            return Err(self.root.error(
                "answers are missing, and it takes exactly one `main` solution to make them",
            ));
        };
        let program = self.programs.read(main)?;
        self.programs.solution_source(&program).ok_or_else(|| {
            let cause = program.why_skipped();
            main.error(format!(
                "this solution has to make the missing answers, but {cause}"
            ))
        })
    }

    pub(super) fn add_solutions(
        &self,
        problem: &mut Problem,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        let request = self.request;
        let mut listed: Vec<PathBuf> = Vec::new();
        for element in self.root.all(SOLUTIONS) {
            let path = self.listed_path(element)?;
            let is_wanted = if element.attribute("tag") == Some(DO_NOT_RUN) {
                request.named.contains(&path)
            } else {
                request.is_whole || request.named.iter().any(|named| path.starts_with(named))
            };
            if is_wanted && !listed.contains(&path) {
                match self.programs.read(element) {
                    Ok(program) => {
                        problem
                            .solutions
                            .extend(self.jury_solution(element, &program, diagnostics))
                    }
                    Err(error) => diagnostics.error(error),
                }
            }
            listed.push(path);
        }
        for path in request.named {
            if !listed.iter().any(|own| own.starts_with(path)) {
                let source = request.languages.source(path)?;
                problem.solutions.push(Solution::named(source));
            }
        }
        Ok(())
    }

    fn listed_path(&self, solution: Element<'_>) -> Result<PathBuf> {
        let source = solution.required("source")?;
        self.files
            .locate(source.required_attribute("path")?, source)
    }

    fn jury_solution(
        &self,
        element: Element<'_>,
        program: &ListedProgram<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Solution> {
        let Some(source) = self.programs.solution_source(program) else {
            diagnostics.skip(Diagnostic::at(&program.path, program.why_skipped()));
            return None;
        };
        let tag = element.attribute("tag").unwrap_or_default();
        let rule = rule_of_tag(tag).unwrap_or_else(|| {
            diagnostics.warn(unchecked_warning(&program.path, tag));
            Rule::default()
        });
        Some(Solution {
            source,
            expectation: Expectation {
                rules: vec![rule],
                ..Expectation::default()
            },
            origin: SolutionOrigin::Jury,
        })
    }
}

/// Only of the user's own solutions: a tag promises verdicts, and no score.
pub fn expect_full_marks(problem: &mut Problem) {
    if problem.scoring.is_none() {
        return;
    }
    let rule = GroupRule::overall(Demand::FullMarks);
    for solution in &mut problem.solutions {
        if solution.origin == SolutionOrigin::Named {
            solution.expectation.group_rules.push(rule.clone());
        }
    }
}

fn rule_of_tag(tag: &str) -> Option<Rule> {
    let (permitted, required): (&[Verdict], &[Verdict]) = match tag {
        "main" | "accepted" | DO_NOT_RUN => (&[Ac], &[]),
        "wrong-answer" | "presentation-error" => (&[Ac, Wa], &[Wa]),
        "time-limit-exceeded" => (&[Ac, Tle], &[Tle]),
        "memory-limit-exceeded" => (&[Ac, Mle], &[Mle]),
        "time-limit-exceeded-or-accepted" => (&[Ac, Tle], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Ac, Tle, Mle], &[Tle, Mle]),
        "rejected" => (&[], &Verdict::FAILURES),
        _ => return None,
    };
    Some(Rule {
        permitted: permitted.into(),
        required: required.into(),
        ..Rule::default()
    })
}

fn unchecked_warning(solution: &Path, tag: &str) -> Diagnostic {
    let cause = format!("any verdict passes, because the judge has no rule for the tag `{tag}`");
    Diagnostic::at(solution, cause)
}
