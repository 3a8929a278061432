//! The points that a checker gives, and what they are worth on one case.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Aggregation, Points, Scoring};

#[derive(Clone, Copy, Debug)]
pub enum Award {
    /// From `score.txt`.
    Score(Points),
    /// From `score_multiplier.txt`.
    Multiplier(Points),
    /// From testlib's `points X`.
    Testlib(Points),
}

/// How a problem reads its checker's awards.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AwardRules {
    /// The checker must give none.
    Refused,
    /// `score.txt` replaces a case's points, whatever those are.
    Unscaled { is_required: bool },
    /// `score.txt` is a share of a case's points, if it has any.
    Factor,
    /// `score.txt` and testlib give points, up to those of the case.
    Absolute,
    /// testlib gives a percentage of a case's points.
    Percent,
}

/// A fault of the jury.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AwardError {
    #[error("{file} should hold one number, but holds {text:?}")]
    Unreadable { file: &'static str, text: String },
    #[error("the checker wrote both score.txt and score_multiplier.txt")]
    BothFiles,
    #[error("the checker rejects the output, but gives it a score")]
    WithRejection,
    #[error("the checker gives a score, but the problem does not declare that it may")]
    Undeclared,
    #[error("the checker gives no score, and the case has none of its own")]
    Missing,
    #[error("the checker gives a share of the points, but the case has no most to take it from")]
    ShareOfNothing,
    #[error("the checker gives {0}, but a share of the points lies from 0 to {1}")]
    BadShare(Points, Points),
    #[error("the checker gives {0} points, but the case is worth from 0 to {1}")]
    TooMany(Points, Points),
    #[error("the checker gives {0} points, which is below 0")]
    Negative(Points),
    #[error("the checker gives a score of its own in a group that is all or nothing")]
    InAllOrNothing,
}

/// What one case can earn.
#[derive(Clone, Copy)]
pub struct CaseWorth {
    rules: AwardRules,
    most: Option<Points>,
    /// The points of its group, if that is all or nothing.
    of_whole_group: Option<Points>,
}

impl Scoring {
    pub fn worth_of_cases(&self) -> HashMap<&str, CaseWorth> {
        let mut all: HashMap<&str, CaseWorth> = HashMap::new();
        for group in self.top.all_groups() {
            for case in group.own_cases() {
                let worth = CaseWorth {
                    rules: self.awards,
                    most: case.points,
                    of_whole_group: match group.aggregation {
                        Aggregation::AllOrNothing(points) => Some(points),
                        _ => None,
                    },
                };
                all.insert(&case.name, worth);
            }
        }
        all
    }
}

impl CaseWorth {
    /// For an output that the checker did not reject. `None` stands for the case's own points.
    pub fn points(self, award: Option<Award>) -> Result<Option<Points>, AwardError> {
        use AwardRules::{Refused, Unscaled};
        match (self.rules, award) {
            (Unscaled { is_required: true }, None) => Err(AwardError::Missing),
            (_, None) if self.most.is_none() => Err(AwardError::Missing),
            (_, None) => Ok(None),
            (Unscaled { .. }, Some(Award::Score(points))) => Ok(Some(points)),
            (Refused | Unscaled { .. }, Some(_)) => Err(AwardError::Undeclared),
            // Such as a sample, which the checker does not tell from the others.
            (_, Some(_)) if self.of_whole_group.or(self.most) == Some(Points::ZERO) => Ok(None),
            (_, Some(award)) if self.of_whole_group.is_some() => {
                self.check_is_all(award).map(|()| None)
            }
            (_, Some(award)) => self.scaled(award).map(Some),
        }
    }

    /// The number that testlib gives for a flawless output, if there is one.
    pub fn full_testlib_points(self) -> Option<Points> {
        match self.rules {
            AwardRules::Percent => Some(Points(100.0)),
            _ => self.most,
        }
    }

    /// No rule says what less than all would be worth.
    fn check_is_all(self, award: Award) -> Result<(), AwardError> {
        let all = self.full_testlib_points().map(Points::rounded);
        match award {
            Award::Testlib(given) if Some(given.rounded()) == all => Ok(()),
            _ => Err(AwardError::InAllOrNothing),
        }
    }

    fn scaled(self, award: Award) -> Result<Points, AwardError> {
        match (self.rules, award) {
            (_, Award::Multiplier(share)) => self.share(share, Points(1.0)),
            (AwardRules::Factor, Award::Score(share)) if self.most.is_some() => {
                self.share(share, Points(1.0))
            }
            (AwardRules::Percent, Award::Testlib(share)) => self.share(share, Points(100.0)),
            (_, Award::Score(points) | Award::Testlib(points)) => match self.most {
                _ if Points::ZERO.is_above(points) => Err(AwardError::Negative(points)),
                Some(most) if points.is_above(most) => Err(AwardError::TooMany(points, most)),
                _ => Ok(points),
            },
        }
    }

    fn share(self, share: Points, of: Points) -> Result<Points, AwardError> {
        let most = self.most.ok_or(AwardError::ShareOfNothing)?;
        if !(0.0..=of.0).contains(&share.0) {
            return Err(AwardError::BadShare(share, of));
        }
        Ok(Points(most.0 * share.0 / of.0))
    }
}
