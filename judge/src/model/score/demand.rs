//! What a solution is meant to get on a group, or on a scored problem as a whole.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{GroupOutcome, Points, Score, ScoreRange};
use crate::model::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct GroupRule {
    /// Empty for the whole problem.
    pub group: String,
    pub demand: Demand,
    /// A solution that misses it still does as expected.
    pub only_warns: bool,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Demand {
    /// The group's verdict is one of these.
    Verdict(Vec<Verdict>),
    Score(ScoreRange),
    FullMarks,
    NotFullMarks,
    SomePoints,
}

pub struct UnmetRule<'a> {
    pub rule: &'a GroupRule,
    outcome: GroupOutcome,
    best: Points,
}

impl GroupRule {
    pub fn overall(demand: Demand) -> GroupRule {
        GroupRule {
            group: String::new(),
            demand,
            only_warns: false,
        }
    }

    pub fn into_warning(self) -> GroupRule {
        GroupRule {
            only_warns: true,
            ..self
        }
    }

    /// `None` if it is met, or if the score that it is about is not known.
    pub fn unmet_by(&self, score: &Score) -> Option<UnmetRule<'_>> {
        let outcome = score.outcome_of(&self.group)?;
        let best = score.scoring.best();
        let is_short_of = |best: Points| score.scoring.is_better(best, outcome.points);
        let is_met = match &self.demand {
            Demand::Verdict(verdicts) => verdicts.contains(&outcome.verdict),
            Demand::Score(range) => range.holds(outcome.points),
            Demand::FullMarks => !best.is_some_and(is_short_of),
            Demand::NotFullMarks => best.is_none_or(is_short_of),
            Demand::SomePoints => !outcome.points.is_zero(),
        };
        (!is_met).then(|| UnmetRule {
            rule: self,
            outcome,
            best: best.unwrap_or_default(),
        })
    }
}

impl Display for UnmetRule<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GroupOutcome { verdict, points } = self.outcome;
        let place = match self.rule.group.as_str() {
            "" => String::new(),
            group => format!(" on `{group}`"),
        };
        match &self.rule.demand {
            Demand::Verdict(verdicts) => {
                let names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
                write!(
                    out,
                    "by the rules of its groups it gets {verdict}{place}, but it should get {}",
                    names.join(" or ")
                )
            }
            Demand::Score(range) => {
                write!(
                    out,
                    "it scores {points}{place}, but it should score {range}"
                )
            }
            Demand::FullMarks => {
                write!(
                    out,
                    "it scores {points}, where full marks are {}",
                    self.best
                )
            }
            Demand::SomePoints => write!(out, "it scores 0, though it is meant to get a part"),
            Demand::NotFullMarks => write!(
                out,
                "it gets full marks, though it is meant to get only a part; are the cases too weak?"
            ),
        }
    }
}
