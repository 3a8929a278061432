//! `judge prove` and `judge stress`

use std::path::{Path, PathBuf};

use super::deliver::deliver;
use super::flags::{set_commands, word, words_of};
use super::{Context, save};
use crate::cli::{BudgetArgs, SearchArgs};
use crate::model::{Counterexample, Report, Result, Shard, Verdict};
use crate::project::{Problem, Project, Selection, relative};
use crate::schedule::Crew;
use crate::search::{self, Budget, Search};
use crate::text::Data;
use crate::trial::{Jury, Trial, set_modules_apart};

pub fn prove(context: &Context, arguments: &SearchArgs, shard: Option<Shard>) -> Result<u8> {
    arguments.reports.check()?;
    let result = arguments.search(context, "prove", |crew, problem, report| {
        search::prove(crew, problem, &arguments.narrowings, shard, report)
    });
    Ok(deliver(context, &arguments.reports, result))
}

pub fn stress(context: &Context, arguments: &SearchArgs, budget: &BudgetArgs) -> Result<u8> {
    arguments.reports.check()?;
    let budget = Budget {
        seed: budget.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        runs: budget.runs,
        time: budget.time,
    };
    let mut result = arguments.search(context, "stress", |crew, problem, report| {
        search::stress(crew, problem, &arguments.narrowings, &budget, report)
    });
    for solution in result.iter_mut().flat_map(|report| &mut report.solutions) {
        // There are never more runs before an input than places.
        let runs = solution.counterexample().map_or(String::new(), |found| {
            format!(" --runs {}", found.position + 1)
        });
        solution.command += &format!(" --seed {}{runs}", budget.seed);
    }
    Ok(deliver(context, &arguments.reports, result))
}

impl SearchArgs {
    fn selection(&self) -> Result<Selection> {
        let project = Project::open()?;
        let is_problem =
            project.ids.iter().any(|id| Path::new(id) == self.problem) || !self.problem.is_file();
        // A solution may be named from its problem's folder.
        let locate = |name: &PathBuf| {
            let in_project = project
                .root
                .join("solutions")
                .join(&self.problem)
                .join(name);
            if !name.exists() && in_project.exists() {
                in_project
            } else {
                Path::new(".").join(name)
            }
        };
        let first = (!is_problem).then(|| self.problem.clone());
        Ok(Selection {
            targets: first
                .into_iter()
                .chain(self.solutions.iter().map(locate))
                .collect(),
            problem: is_problem.then(|| self.problem.clone()),
            overrides: self.judging.overrides(),
            makes_inputs: true,
            ..Selection::default()
        })
    }

    fn search(
        &self,
        context: &Context,
        command: &str,
        look: impl FnOnce(&mut Crew, Problem, &mut Report) -> Result<Search>,
    ) -> Result<Report> {
        let selection = self.selection()?;
        let (mut plan, problem) = selection.sole_problem()?;
        if self.save {
            save::check_writable(&problem)?;
        }
        plan.problems.push(problem);
        if self
            .reports
            .refuse_problem_files(&plan.problems, &mut plan.report)
        {
            return Ok(plan.report);
        }
        let mut crew = Crew::new(
            self.judging.setup(context),
            &context.cancel,
            &mut plan.report,
        )?;
        set_modules_apart(&mut crew, &mut plan);
        let (mut problem, mut report) = (plan.problems.remove(0), plan.report);
        if selection.targets.is_empty() {
            problem
                .solutions
                .retain(|solution| solution.expectation.must_pass());
        }
        let Search {
            jury,
            problem,
            solutions,
        } = look(&mut crew, problem, &mut report)?;
        (report.problems, report.solutions) = (vec![problem], solutions);
        self.reports.refuse_built_files(&crew.builder, &mut report);

        let mut saved: Vec<(Vec<u8>, PathBuf)> = Vec::new();
        let found = report
            .solutions
            .iter_mut()
            .filter_map(|solution| solution.search.as_mut()?.counterexample.as_mut());
        for found in found.filter(|found| self.save && found.verdict != Verdict::Je) {
            let known = saved
                .iter()
                .find(|(input, _)| *input == found.bytes)
                .map(|(_, path)| path.clone());
            match known.map_or_else(|| keep(&mut crew, &jury, found), Ok) {
                Ok(path) => {
                    found
                        .notes
                        .push(format!("saved as {}", relative(&path, &report.root)));
                    saved.push((found.bytes.clone(), path));
                }
                Err(fault) => report.errors.push(fault),
            }
        }
        let before: Vec<String> = [command.into()]
            .into_iter()
            .chain(selection.problem.as_deref().map(word))
            .collect();
        let narrowings = words_of(
            self.narrowings
                .iter()
                .map(|narrowing| ("--set", Some(narrowing.to_string()))),
        );
        set_commands(
            context,
            &mut report,
            &before,
            &narrowings
                .chain(self.judging.words())
                .collect::<Vec<String>>(),
        );
        Ok(report)
    }
}

fn keep(crew: &mut Crew, jury: &Jury, found: &Counterexample) -> Result<PathBuf> {
    let mut trial = Trial {
        input: Data::Bytes(found.bytes.clone()),
        answer: None,
        options: jury.problem.default_options.clone(),
    };
    // After Ctrl-C the reference cannot run, but it will answer the case whenever that is judged.
    if !crew.cancel.is_requested() {
        jury.answer(crew.pool.worker(), &mut trial, jury.reference.as_ref())
            .map_err(|refusal| refusal.into_fault())?;
    }
    super::add::store(
        jury,
        &save::free_name(&jury.problem, "counterexample"),
        trial,
    )
}
