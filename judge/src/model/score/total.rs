//! From the results of cases to the scores of groups.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Aggregation, Group, LostGroups, Member, Points, ScoredCase, Scoring, VerdictRule};
use crate::model::case_result::CaseResult;
use crate::model::verdict::Verdict;

/// The worst first.
const ERRORS: [Verdict; 5] = [
    Verdict::Re,
    Verdict::Mle,
    Verdict::Tle,
    Verdict::Ole,
    Verdict::Wa,
];

/// What one solution scored.
#[derive(Clone, Debug)]
pub struct Score {
    pub scoring: Arc<Scoring>,
    /// By their names. That of the top group is empty.
    pub groups: HashMap<String, GroupScore>,
    /// What the solution scored in the report that this run is compared with.
    pub in_baseline: Option<Points>,
}

#[derive(Clone, Debug)]
pub struct GroupScore {
    /// `None` if it depends on a case that was not judged.
    pub outcome: Option<GroupOutcome>,
    /// The required group that kept it from scoring.
    pub unmet_requirement: Option<String>,
}

/// A case has one too. The verdict of a group that was kept from running is `SKIP`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupOutcome {
    pub verdict: Verdict,
    pub points: Points,
}

/// Runs the problem's grader with some arguments, on the outcomes of a group's members.
type AskGrader<'a> = &'a mut dyn FnMut(&[String], &[GroupOutcome]) -> Option<GroupOutcome>;

struct Scorer<'a> {
    scoring: &'a Scoring,
    results: HashMap<&'a str, &'a CaseResult>,
    lost: LostGroups<'a>,
    /// What would be lost if the cases that were not judged failed too.
    in_doubt: LostGroups<'a>,
    grader: AskGrader<'a>,
    groups: HashMap<String, GroupScore>,
}

impl Score {
    pub fn of_cases(scoring: &Arc<Scoring>, cases: &[CaseResult], grader: AskGrader<'_>) -> Score {
        let mut scorer = Scorer::new(scoring, cases, grader);
        scorer.score_group(&scoring.top);
        Score {
            scoring: scoring.clone(),
            groups: scorer.groups,
            in_baseline: None,
        }
    }

    pub fn of_compile_error(scoring: &Arc<Scoring>) -> Score {
        let groups = scoring.top.all_groups().into_iter();
        let empty = |group: &Group| (group.name.clone(), nothing(Verdict::Ce));
        Score {
            scoring: scoring.clone(),
            groups: groups.map(empty).collect(),
            in_baseline: None,
        }
    }

    pub fn outcome_of(&self, group: &str) -> Option<GroupOutcome> {
        self.groups.get(group)?.outcome
    }

    pub fn points(&self) -> Option<Points> {
        Some(self.outcome_of("")?.points)
    }

    /// An innermost group whose score is not one that the problem allows.
    pub fn out_of_range(&self) -> Option<(&Group, Points)> {
        self.scoring
            .top
            .all_groups()
            .into_iter()
            .rev()
            .find_map(|group| {
                let has_run =
                    |one: &GroupOutcome| ![Verdict::Skip, Verdict::Ce].contains(&one.verdict);
                let points = self.outcome_of(&group.name).filter(has_run)?.points;
                (!group.range.holds(points)).then_some((group, points))
            })
    }
}

fn nothing(verdict: Verdict) -> GroupScore {
    GroupScore {
        outcome: Some(GroupOutcome {
            verdict,
            points: Points::ZERO,
        }),
        unmet_requirement: None,
    }
}

impl<'a> Scorer<'a> {
    fn new(scoring: &'a Scoring, cases: &'a [CaseResult], grader: AskGrader<'a>) -> Scorer<'a> {
        let is_judged =
            |case: &&CaseResult| ![Verdict::Skip, Verdict::Je].contains(&case.verdict());
        let judged = cases.iter().filter(is_judged);
        let mut scorer = Scorer {
            scoring,
            results: judged.map(|case| (&*case.name, case)).collect(),
            lost: LostGroups::new(scoring),
            in_doubt: LostGroups::new(scoring),
            grader,
            groups: HashMap::new(),
        };
        for group in scoring.top.all_groups() {
            for case in group.own_cases() {
                match scorer.results.get(&*case.name) {
                    Some(result) => scorer.lost.record(result),
                    None => scorer.in_doubt.add_failure(&case.name),
                }
            }
        }
        scorer
    }

    fn score_group(&mut self, group: &Group) -> Option<GroupOutcome> {
        if self.lost.unmet_requirement(&group.name).is_some() {
            return self.leave_out(group);
        }
        let is_certain = self.in_doubt.unmet_requirement(&group.name).is_none();
        let outcome = self
            .score_members(group)
            .filter(|_| is_certain)
            .and_then(|members| self.aggregate(group, &members));
        let own = GroupScore {
            outcome,
            unmet_requirement: None,
        };
        self.groups.insert(group.name.clone(), own);
        outcome
    }

    fn leave_out(&mut self, group: &Group) -> Option<GroupOutcome> {
        for inner in group.subgroups() {
            self.leave_out(inner);
        }
        let own = GroupScore {
            unmet_requirement: self.lost.unmet_requirement(&group.name).map(String::from),
            ..nothing(Verdict::Skip)
        };
        let outcome = own.outcome;
        self.groups.insert(group.name.clone(), own);
        outcome
    }

    /// The outcomes of the members that ran, if all of those are known.
    fn score_members(&mut self, group: &Group) -> Option<Vec<GroupOutcome>> {
        let mut outcomes: Vec<Option<GroupOutcome>> = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let outcome = match member {
                Member::Case(_) if has_stopped => continue,
                Member::Group(inner) if has_stopped => {
                    self.leave_out(inner);
                    continue;
                }
                Member::Case(case) => self.score_case(case),
                Member::Group(inner) => self.score_group(inner),
            };
            let has_failed = outcome.is_some_and(|own| own.verdict != Verdict::Ac);
            has_stopped = has_failed && group.stops_at_failure;
            outcomes.push(outcome);
        }
        outcomes.into_iter().collect()
    }

    fn score_case(&self, case: &ScoredCase) -> Option<GroupOutcome> {
        let result = self.results.get(&*case.name)?;
        let points = match result.verdict() {
            Verdict::Ac => result.points.or(case.points)?,
            _ => case.points_if_failed,
        };
        Some(GroupOutcome {
            verdict: result.verdict(),
            points,
        })
    }

    fn aggregate(&mut self, group: &Group, mut members: &[GroupOutcome]) -> Option<GroupOutcome> {
        if let Aggregation::Grader(arguments) = &group.aggregation {
            return (self.grader)(arguments, members);
        }
        if group.counts_only_last {
            members = &members[members.len().saturating_sub(1)..];
        }
        let verdict = group_verdict(group, members);
        let scores: Vec<Points> = members.iter().map(|member| member.points).collect();
        let mut points = match group.aggregation {
            Aggregation::AllOrNothing(_) if verdict != Verdict::Ac => Points::ZERO,
            _ => group.aggregation.of_passes(&scores)?,
        };
        if self.scoring.rounds_each_group {
            points = points.rounded();
        }
        Some(GroupOutcome { verdict, points })
    }
}

fn group_verdict(group: &Group, members: &[GroupOutcome]) -> Verdict {
    let verdicts = || members.iter().map(|member| member.verdict);
    if group.accepts_if_any && verdicts().any(|verdict| verdict == Verdict::Ac) {
        return Verdict::Ac;
    }
    let mut errors = verdicts().filter(|verdict| *verdict != Verdict::Ac);
    let rank = |verdict: &Verdict| ERRORS.iter().take_while(|worse| *worse != verdict).count();
    let error = match group.verdict_rule {
        VerdictRule::FirstError => errors.next(),
        VerdictRule::WorstError => errors.min_by_key(rank),
        VerdictRule::AlwaysAccept => None,
    };
    error.unwrap_or(Verdict::Ac)
}
