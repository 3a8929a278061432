//! Scores in words: a table of solutions by groups, and where a solution lost its points.

use serde::Serialize;

use crate::model::{
    CaseResult, Group, GroupOutcome, Objective, Points, ProblemResult, Score, ScoredCase, Scoring,
    SolutionResult, Verdict,
};
use crate::text::count;

/// Its first column is the whole score, and then each group has one.
#[derive(Serialize)]
pub struct ScoreTable {
    pub heads: Vec<String>,
    pub maxima: Vec<String>,
    /// In step with the problem's solutions.
    pub rows: Vec<Vec<ScoreCell>>,
}

#[derive(Serialize)]
pub struct ScoreCell {
    pub text: String,
    pub is_failure: bool,
}

impl ScoreTable {
    /// `None` unless the problem is scored.
    pub fn of(problem: &ProblemResult) -> Option<ScoreTable> {
        let scoring = problem.scoring()?;
        let groups = scoring.shown_groups();
        let row = |solution: &SolutionResult| {
            let score = solution.score.as_ref();
            let whole = ScoreCell {
                text: or_unknown(score.and_then(Score::points)),
                is_failure: false,
            };
            let of_group = |group: &&Group| cell(score.and_then(|own| own.outcome_of(&group.name)));
            [whole]
                .into_iter()
                .chain(groups.iter().map(of_group))
                .collect()
        };
        let heads = groups.iter().map(|group| short_name(group).into());
        let maximum = |group: &Group| group.max_score.map_or("∞".into(), |most| most.to_string());
        Some(ScoreTable {
            heads: ["score".into()].into_iter().chain(heads).collect(),
            maxima: [&scoring.top]
                .into_iter()
                .chain(groups.clone())
                .map(maximum)
                .collect(),
            rows: problem.solutions.iter().map(row).collect(),
        })
    }
}

/// In a contest package, nearly every group lies in `secret`.
fn short_name(group: &Group) -> &str {
    group.name.strip_prefix("secret/").unwrap_or(&group.name)
}

fn or_unknown(points: Option<Points>) -> String {
    points.map_or("?".into(), |points| points.to_string())
}

fn cell(outcome: Option<GroupOutcome>) -> ScoreCell {
    let text = match outcome {
        Some(GroupOutcome { verdict, points }) if verdict != Verdict::Ac => {
            format!("{verdict} {points}")
        }
        _ => or_unknown(outcome.map(|own| own.points)),
    };
    ScoreCell {
        text,
        is_failure: outcome.is_some_and(|own| own.verdict != Verdict::Ac),
    }
}

/// As in `score 40 of 100`; `None` if it is not known.
pub fn score_phrase(score: &Score) -> Option<String> {
    let points = score.points()?;
    Some(
        match (score.scoring.objective, score.scoring.top.max_score) {
            (Objective::Min, _) => format!("score {points}, where less is better"),
            (Objective::Max, Some(most)) => format!("score {points} of {most}"),
            (Objective::Max, None) => format!("score {points}"),
        },
    )
}

/// A line for each group, with its score and why that is not more.
pub fn group_lines(solution: &SolutionResult) -> String {
    let Some(score) = &solution.score else {
        return String::new();
    };
    let losses = solution.first_losses();
    let mut text = String::new();
    for group in score.scoring.shown_groups() {
        let own = score.groups.get(&group.name);
        let points = or_unknown(own.and_then(|own| Some(own.outcome?.points)));
        text += &format!("{}: {points}", group.name);
        if let Some(most) = group.max_score {
            text += &format!(" of {most}");
        }
        if let Some(required) = own.and_then(|own| own.unmet_requirement.as_ref()) {
            text += &format!("; it requires `{required}`");
        } else if let Some(case) = losses.get(&*group.name) {
            text += &format!("; {}", loss(case));
        }
        text.push('\n');
    }
    if let Some(case) = losses.get("") {
        text += &format!("in no group: {}\n", loss(case));
    }
    text
}

fn loss(case: &CaseResult) -> String {
    let result = match case.points {
        Some(points) => format!("{points} points"),
        None => case.verdict().to_string(),
    };
    let reason = case.judgement.reason.to_string().replace('\n', " ");
    format!("{result} on {}: {reason}", case.name)
        .trim_end_matches([':', ' '])
        .into()
}

/// What the table does not show.
pub fn remarks_on_scores(scoring: &Scoring) -> Vec<String> {
    let mut remarks: Vec<String> = Vec::new();
    if scoring.objective == Objective::Min {
        remarks.push("a lower score is better".into());
    }
    let is_worthless = |case: &&ScoredCase| case.points == Some(Points::ZERO);
    let mut outside = scoring.top.own_cases().filter(is_worthless);
    if let Some(first) = outside.next() {
        let others = match outside.count() as u64 {
            0 => String::new(),
            others => format!(" and {}", count(others, "other case")),
        };
        remarks.push(format!(
            "in no group, and so worth nothing: {}{others}",
            first.name
        ));
    }
    let counts = |group: &Group| !group.max_score.is_some_and(|most| most.is_zero());
    if scoring.top.counts_only_last && scoring.group_named("sample").is_some_and(counts) {
        remarks.push("the score of the samples does not count".into());
    }
    remarks
}
