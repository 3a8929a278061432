//! One way to score, behind every format: a tree of groups, with cases as its leaves.
//!
//! JSON reports hold a `Scoring`, so that shards can be scored together. Its fields therefore stay.

mod award;
mod demand;
mod lost;
mod points;
#[cfg(test)]
mod tests;
mod total;

use std::sync::Arc;

pub use award::{Award, AwardError, AwardRules, CaseWorth};
pub use demand::{Demand, GroupRule, UnmetRule};
pub use lost::LostGroups;
pub use points::{Points, ScoreRange};
use serde::{Deserialize, Serialize};
pub use total::{GroupOutcome, GroupScore, Score};

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Scoring {
    /// Its name is empty, and its score is the solution's.
    pub top: Group,
    pub objective: Objective,
    pub awards: AwardRules,
    /// To six decimals, as graders print scores.
    pub rounds_each_group: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    #[default]
    Max,
    Min,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// If the group stops at a failure, these are in the order in which their cases run.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    pub verdict_rule: VerdictRule,
    /// One accepted member makes the group accepted.
    pub accepts_if_any: bool,
    /// The members after its first failing one neither run nor count.
    pub stops_at_failure: bool,
    /// Only the last member that ran counts.
    pub counts_only_last: bool,
    /// Groups that must pass entirely, with all that they require, or this one scores 0.
    pub requires: Vec<String>,
    /// `None` if it has no bound.
    pub max_score: Option<Points>,
    /// A score outside it is a fault of the problem.
    pub range: ScoreRange,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Member {
    Case(ScoredCase),
    Group(Group),
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct ScoredCase {
    pub name: Arc<str>,
    /// For a pass, unless the checker gives others. `None` if the checker must.
    pub points: Option<Points>,
    #[serde(default, skip_serializing_if = "Points::is_zero")]
    pub points_if_failed: Points,
}

/// How a group's score follows from those of its members.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    Sum,
    Average,
    Min,
    Max,
    AllOrNothing(Points),
    /// The problem's grader gives the score and the verdict. It gets these arguments.
    Grader(Vec<String>),
}

/// How a group's verdict follows from those of its members.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerdictRule {
    FirstError,
    WorstError,
    AlwaysAccept,
}

impl Scoring {
    pub fn new(top: Group, awards: AwardRules) -> Scoring {
        Scoring {
            top,
            objective: Objective::Max,
            awards,
            rounds_each_group: false,
        }
    }

    /// Whether it takes a program to work out a score.
    pub fn needs_grader(&self) -> bool {
        let has_grader = |group: &&Group| matches!(group.aggregation, Aggregation::Grader(_));
        self.top.all_groups().iter().any(has_grader)
    }

    pub fn group_named(&self, name: &str) -> Option<&Group> {
        let mut groups = self.top.all_groups().into_iter();
        groups.find(|group| group.name == name)
    }

    /// The groups that reports show: those with cases of their own.
    pub fn shown_groups(&self) -> Vec<&Group> {
        let mut groups = self.top.all_groups();
        groups.retain(|group| !group.name.is_empty() && group.own_cases().next().is_some());
        groups
    }

    /// The score that counts as full marks, if there is one.
    pub fn best(&self) -> Option<Points> {
        match self.objective {
            Objective::Max => self.top.max_score,
            Objective::Min => self.top.range.low,
        }
    }

    pub fn is_better(&self, score: Points, than: Points) -> bool {
        match self.objective {
            Objective::Max => score.is_above(than),
            Objective::Min => than.is_above(score),
        }
    }
}

impl Group {
    /// It stops at a failure where that cannot change its score.
    pub fn new(name: impl Into<String>, aggregation: Aggregation, members: Vec<Member>) -> Group {
        let has_only_cases = members.iter().all(|one| matches!(one, Member::Case(_)));
        let is_lost_at_once =
            matches!(aggregation, Aggregation::Min | Aggregation::AllOrNothing(_));
        let maxima: Option<Vec<Points>> = members.iter().map(Member::max_score).collect();
        Group {
            name: name.into(),
            max_score: maxima.and_then(|maxima| aggregation.of_passes(&maxima)),
            members,
            aggregation,
            verdict_rule: VerdictRule::FirstError,
            accepts_if_any: false,
            stops_at_failure: has_only_cases && is_lost_at_once,
            counts_only_last: false,
            requires: Vec::new(),
            range: ScoreRange::default(),
        }
    }

    pub fn own_cases(&self) -> impl Iterator<Item = &ScoredCase> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(case) => Some(case),
            Member::Group(_) => None,
        })
    }

    pub fn subgroups(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }

    /// Itself and all below it, each before its subgroups.
    pub fn all_groups(&self) -> Vec<&Group> {
        let below = self.subgroups().flat_map(Group::all_groups);
        [self].into_iter().chain(below).collect()
    }
}

impl Member {
    pub fn case(name: Arc<str>, points: Option<Points>) -> Member {
        Member::Case(ScoredCase {
            name,
            points,
            points_if_failed: Points::ZERO,
        })
    }

    pub fn max_score(&self) -> Option<Points> {
        match self {
            Member::Case(case) => case.points,
            Member::Group(group) => group.max_score,
        }
    }
}

impl Aggregation {
    /// The score of a group whose members all pass. `None` if only a grader can tell.
    fn of_passes(&self, scores: &[Points]) -> Option<Points> {
        let values = || scores.iter().map(|points| points.0);
        let sum = || values().fold(0.0, |sum, value| sum + value);
        Some(Points(match self {
            Aggregation::Sum => sum(),
            Aggregation::Average => sum() / scores.len().max(1) as f64,
            Aggregation::Min => values().reduce(f64::min).unwrap_or(0.0),
            Aggregation::Max => values().reduce(f64::max).unwrap_or(0.0),
            Aggregation::AllOrNothing(points) => points.0,
            Aggregation::Grader(_) => return None,
        }))
    }
}
