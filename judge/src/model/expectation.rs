//! What a solution is meant to do.

use serde::{Deserialize, Serialize};

use super::path_glob::path_matches;
use super::score::{Demand, GroupRule, Points, ScoreRange};
use super::verdict::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Expectation {
    /// All of them must hold.
    pub rules: Vec<Rule>,
    /// Only the first failing case counts, so the later ones need not run.
    pub first_failure_decides: bool,
    /// For a scored problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub group_rules: Vec<GroupRule>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Rule {
    /// A glob for the cases that the rule is about; all of them by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// Every case must get one of these. Empty permits anything.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these. Empty requires nothing.
    pub required: Vec<Verdict>,
    /// Text that the checker must say about some case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Expectation {
    pub fn accepted() -> Expectation {
        let rule = Rule {
            permitted: vec![Verdict::Ac],
            ..Rule::default()
        };
        Expectation {
            rules: vec![rule],
            ..Expectation::default()
        }
    }

    pub fn exact_score(points: Points) -> Expectation {
        let demand = Demand::Score(ScoreRange::exactly(points));
        Expectation {
            group_rules: vec![GroupRule::overall(demand)],
            ..Expectation::default()
        }
    }

    /// The solution's overall verdict must be one of `verdicts`.
    pub fn one_of(verdicts: &[Verdict]) -> Expectation {
        let may_pass = verdicts.contains(&Verdict::Ac);
        let rule = Rule {
            permitted: [verdicts, if may_pass { &[] } else { &[Verdict::Ac] }].concat(),
            required: if may_pass {
                Vec::new()
            } else {
                verdicts.to_vec()
            },
            ..Rule::default()
        };
        Expectation {
            rules: vec![rule],
            first_failure_decides: true,
            group_rules: Vec::new(),
        }
    }

    pub fn must_pass(&self) -> bool {
        let is_for_all = |rule: &Rule| rule.cases.is_none() && rule.permitted == [Verdict::Ac];
        self.rules.iter().any(is_for_all) || self.demands(&Demand::FullMarks)
    }

    pub fn demands(&self, demand: &Demand) -> bool {
        self.overall_demands().any(|own| own == demand)
    }

    fn overall_demands(&self) -> impl Iterator<Item = &Demand> {
        let overall = self.group_rules.iter().filter(|rule| rule.group.is_empty());
        overall.map(|rule| &rule.demand)
    }

    /// Whether it asks anything of a solution.
    pub fn can_fail(&self) -> bool {
        self.rules.iter().any(Rule::can_fail) || !self.group_rules.is_empty()
    }

    /// The score that the solution as a whole must get.
    pub fn score(&self) -> Option<ScoreRange> {
        self.overall_demands().find_map(|demand| match demand {
            Demand::Score(range) => Some(*range),
            _ => None,
        })
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        verdict != Verdict::Je
            && self
                .rules
                .iter()
                .all(|rule| rule.permits(verdict) || !rule.covers(case))
    }

    pub fn permits_compile_error(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.permitted.contains(&Verdict::Ce))
    }

    /// The texts that the checker must say about some case.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().filter_map(|rule| rule.message.as_deref())
    }

    /// The verdicts of which some case must get one.
    pub fn required_verdicts(&self) -> Vec<Verdict> {
        let mut required: Vec<Verdict> = self
            .rules
            .iter()
            .flat_map(|rule| rule.required.clone())
            .collect();
        for demand in self.overall_demands() {
            if let Demand::Verdict(verdicts) = demand {
                required.extend(verdicts.iter().filter(|verdict| verdict.is_failure()));
            }
        }
        required.sort();
        required.dedup();
        // A contest's run-time error includes the limits that it has no verdict for.
        if required.contains(&Verdict::Re) || required.contains(&Verdict::Wa) {
            required.retain(|verdict| !matches!(verdict, Verdict::Mle | Verdict::Ole));
        }
        required
    }

    /// The expectation in a word or two.
    pub fn label(&self) -> String {
        if let Some(range) = self.score() {
            return format!("score {range}");
        }
        match self.required_verdicts()[..] {
            [] if self.demands(&Demand::NotFullMarks) => "partial".into(),
            [] => Verdict::Ac.to_string(),
            [only] => only.to_string(),
            _ => "rejected".into(),
        }
    }
}

impl Rule {
    pub fn covers(&self, case: &str) -> bool {
        self.cases
            .as_deref()
            .is_none_or(|glob| path_matches(glob, case))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }

    /// Whether the rule asks anything of a solution.
    pub fn can_fail(&self) -> bool {
        !self.permitted.is_empty() || !self.required.is_empty() || self.message.is_some()
    }
}
