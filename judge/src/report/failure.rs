//! One thing that went against expectation, in the form that every report shows.

use super::audit::gap_text;
use super::evidence::Section;
use super::scores::group_lines;
use crate::model::{
    CaseResult, CounterexampleNote, Demand, Detail, Evidence, Judgement, Rule, SolutionResult,
    Verdict,
};
use crate::text::{count, shell_word};

pub struct Failure<'a> {
    pub solution: &'a SolutionResult,
    /// The case, unless it is about the whole solution.
    pub case: Option<&'a str>,
    pub verdict: Verdict,
    pub message: String,
    detail: Option<&'a Detail>,
    pub notes: &'a [CounterexampleNote],
}

impl<'a> Failure<'a> {
    fn of_judgement(solution: &'a SolutionResult, judgement: &'a Judgement) -> Failure<'a> {
        Failure {
            solution,
            case: None,
            verdict: judgement.verdict,
            message: judgement.reason.to_string(),
            detail: judgement.detail.as_deref(),
            notes: &[],
        }
    }

    pub fn of_case(solution: &'a SolutionResult, case: &'a CaseResult) -> Failure<'a> {
        Failure {
            case: Some(&case.name),
            ..Failure::of_judgement(solution, &case.judgement)
        }
    }

    pub fn first_of(solution: &'a SolutionResult) -> Option<Failure<'a>> {
        if let Some(case) = solution.unexpected_cases().next() {
            return Some(Failure::of_case(solution, case));
        }
        if let Some(found) = solution.counterexample() {
            return Some(Failure {
                notes: &found.notes,
                ..Failure::of_judgement(solution, &found.judgement)
            });
        }
        let grade = solution.grade();
        grade.is_unexpected().then(|| Failure {
            solution,
            case: None,
            verdict: grade.verdict,
            message: solution_message(solution),
            detail: None,
            notes: &[],
        })
    }

    /// As in `WA on sample`.
    pub fn headline(&self) -> String {
        if self.verdict == Verdict::Ac && !self.solution.gaps().is_empty() {
            return count(self.solution.gaps().len() as u64, "gap") + " in the cases";
        }
        let mut headline = self.verdict.to_string();
        if self.verdict == Verdict::Ac
            && self
                .solution
                .unmet_group_rule()
                .is_some_and(|unmet| unmet.rule.demand == Demand::FullMarks)
        {
            return "AC, but not with full marks".into();
        }
        let expected = expected(self.solution);
        let expectation = &self.solution.expectation;
        let required = expectation.required_verdicts();
        let is_as_required = required.is_empty() || required == [self.verdict];
        let is_obvious =
            (is_as_required && expectation.score().is_none()) || self.verdict == Verdict::Je;
        if let Some(case) = self.case {
            headline += &format!(" on {case}");
        }
        if !is_obvious {
            headline += &format!(", expected {expected}");
        }
        headline
    }

    pub fn sections(&self) -> Vec<Section> {
        if self.case.is_none() && self.verdict != Verdict::Ce && self.solution.score.is_some() {
            return vec![Section::plain("groups", &group_lines(self.solution))];
        }
        let Some(detail) = self.detail else {
            return Vec::new();
        };
        let found = self.solution.counterexample();
        let is_summed_up = found.is_some_and(|found| found.summary().is_some());
        let mut sections: Vec<Section> = Vec::new();
        if !is_summed_up {
            sections.push(Section::plain("input", &detail.input));
        }
        let mut evidence: Vec<&Evidence> = detail.evidence.iter().collect();
        if self.solution.search().is_some() && (detail.is_whole || !is_summed_up) {
            // A made-up input has no files to look at, so both texts are shown.
            sections.push(Section::plain("output", &detail.output));
            sections.push(Section::plain("expected", &detail.answer));
            evidence.retain(|item| !(detail.is_whole && matches!(item, Evidence::Diff(_))));
        } else if !evidence
            .iter()
            .any(|item| matches!(item, Evidence::Diff(_) | Evidence::OwnPlay(_)))
        {
            sections.push(Section::plain("output", &detail.output));
        }
        sections.extend(evidence.into_iter().map(Section::of));
        sections.push(Section::plain("standard error", &detail.stderr));
        sections.push(Section::of_warnings(self.solution));
        sections.retain(|section| !section.lines.is_empty());
        sections
    }

    /// The command that shows it again.
    pub fn command(&self) -> Option<String> {
        let command = &self.solution.command;
        if command.is_empty() {
            return None;
        }
        let Some(case) = self.case else {
            return Some(command.clone());
        };
        // The name must not read as a pattern, nor as a flag.
        let name = shell_word(&glob::Pattern::escape(case));
        let separator = if case.starts_with('-') { '=' } else { ' ' };
        Some(format!("{command} --case{separator}{name}"))
    }

    pub fn plain_text(&self) -> String {
        let mut text = format!("{}\n", self.message);
        for section in self.sections() {
            text += &format!("\n{}", section.text());
        }
        for note in self.notes {
            text += &format!("\n{note}\n");
        }
        for gap in self
            .solution
            .audit
            .iter()
            .flat_map(|own| own.gaps_by_line())
        {
            text += &format!("\n{}", gap_text(gap));
        }
        if let Some(command) = self.command() {
            text += &format!("\nrun it again: {command}\n");
        }
        text
    }
}

/// What was expected of a solution, in a word or two.
pub fn expected(solution: &SolutionResult) -> String {
    let grade = solution.grade();
    if solution.expectation.required_verdicts().is_empty()
        && solution.expectation.group_rules.is_empty()
        && grade.is_ok
        && grade.verdict.is_failure()
    {
        return "rejected".into();
    }
    solution.expectation.label()
}

/// What there is to say about a solution as a whole, if anything.
pub fn solution_message(solution: &SolutionResult) -> String {
    if let Some(errors) = &solution.compile_errors {
        errors.clone()
    } else if let Some(found) = solution.counterexample() {
        found.judgement.reason.to_string()
    } else if let Some(rule) = solution.grade().unmet_rule {
        unmet_rule(&rule, solution.first_failure())
    } else if let Some(unmet) = solution.unmet_group_rule()
        && solution.unexpected_cases().next().is_none()
    {
        unmet.to_string()
    } else if !solution.gaps().is_empty() {
        "the solution passes, but so would these mistakes in it".into()
    } else {
        String::new()
    }
}

fn unmet_rule(rule: &Rule, first_failure: Option<&CaseResult>) -> String {
    let among = rule
        .cases
        .as_ref()
        .map_or(String::new(), |glob| format!(" of `{glob}`"));
    if let (Some(text), []) = (&rule.message, &rule.required[..]) {
        return format!("the validator never said `{text}` about a case{among}");
    }
    if rule.required == [Verdict::Ce] {
        return "it compiles, though it should not".into();
    }
    let required: Vec<String> = rule.required.iter().map(Verdict::to_string).collect();
    let required = required.join(" or ");
    match first_failure {
        None => {
            format!("it should get {required} but passes every case{among}: the cases are too weak")
        }
        Some(case) => {
            let Judgement {
                verdict, reason, ..
            } = &case.judgement;
            format!(
                "it should get {required}, but no case{among} does that; it got {verdict} on {}: {reason}",
                case.name
            )
        }
    }
}
