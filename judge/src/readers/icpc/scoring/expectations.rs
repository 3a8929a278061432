//! What a submission of a scored problem is meant to get, beyond the verdicts of its cases.

use super::ScoringKeys;
use crate::diagnostics::Diagnostic;
use crate::error::Result;
use crate::model::{Aggregation, AwardRules, Demand, Group, GroupRule, Rule, Scoring, Verdict};
use crate::paths::file_name;
use crate::readers::icpc::IcpcPackage;
use crate::readers::icpc::rules::{StatedScore, comment_in, verdicts};
use crate::readers::icpc::submissions::Submission;
use crate::text::{count, suggestion};

impl IcpcPackage {
    /// `stated` comes from `submissions.yaml`.
    pub(in crate::readers::icpc) fn add_group_rules(
        &self,
        submission: &mut Submission,
        stated: Vec<StatedScore<'_>>,
        (scoring, keys): (&Scoring, ScoringKeys),
    ) -> Result<()> {
        let path = submission.solution.source.path.clone();
        let folder = path.parent().map(file_name).unwrap_or_default();
        let expectation = &mut submission.solution.expectation;
        let is_by_folder = expectation.rules.first() == Some(&self.folder_rule(&folder));
        if keys == ScoringKeys::Legacy
            && is_by_folder
            && let Some(overall) = overall_verdicts(&folder, scoring)
        {
            expectation.rules[0] = Rule::default();
            let rule = GroupRule::overall(Demand::Verdict(overall));
            expectation.group_rules.push(rule);
        }
        let marks = match folder.as_str() {
            "accepted" => vec![Demand::FullMarks],
            "partially_accepted" if keys == ScoringKeys::Legacy => vec![Demand::NotFullMarks],
            "partially_accepted" => vec![Demand::NotFullMarks, Demand::SomePoints],
            _ => Vec::new(),
        };
        let warning = |demand: Demand| GroupRule::overall(demand).into_warning();
        expectation
            .group_rules
            .extend(marks.into_iter().map(warning));
        for score in stated {
            expectation.group_rules.push(score_rule(&score, scoring)?);
        }
        if let Some(grades) = comment_in(&path, "@EXPECTED_GRADES@")? {
            match grade_rules(&grades, scoring) {
                Ok(rules) => expectation.group_rules.extend(rules),
                Err(cause) => submission.warnings.push(Diagnostic::at(path, cause)),
            }
        }
        Ok(())
    }
}

/// In the legacy format a folder gives the verdict of the whole, which need not be that of any case.
fn overall_verdicts(folder: &str, scoring: &Scoring) -> Option<Vec<Verdict>> {
    Some(verdicts(match folder {
        "accepted" if needs_every_case(scoring) => return None,
        "accepted" | "partially_accepted" => "AC",
        "wrong_answer" => "WA",
        "time_limit_exceeded" => "TLE",
        "run_time_error" => "RTE",
        _ => return None,
    }))
}

/// Whether full marks mean passing the cases, rather than being better than others at them.
fn needs_every_case(scoring: &Scoring) -> bool {
    let takes_best = |group: &&Group| group.aggregation == Aggregation::Max;
    scoring.awards != AwardRules::Unscaled { is_required: true }
        && !scoring.needs_grader()
        && !scoring.top.all_groups().iter().any(takes_best)
}

fn score_rule(stated: &StatedScore<'_>, scoring: &Scoring) -> Result<GroupRule> {
    let group = stated.group.trim_end_matches('/');
    if scoring.group_named(group).is_none() {
        let groups = scoring.top.all_groups();
        let hint = suggestion(group, groups[1..].iter().map(|known| known.name.as_str()));
        let cause = format!("only a group has a score, and `{group}` is none{hint}");
        return Err(stated.node.error(cause));
    }
    Ok(GroupRule {
        group: group.into(),
        demand: Demand::Score(stated.node.score_range()?),
        only_warns: false,
    })
}

/// The Swedish olympiad's comment has a verdict for each subtask. Its own tools only advise on it.
fn grade_rules(grades: &str, scoring: &Scoring) -> Result<Vec<GroupRule>, String> {
    let secret = scoring.group_named("secret");
    let subtasks: Vec<&Group> = secret.into_iter().flat_map(Group::subgroups).collect();
    let lists: Vec<Vec<Verdict>> = grades.split_whitespace().map(verdicts).collect();
    if lists.len() != subtasks.len() || lists.iter().any(Vec::is_empty) {
        return Err(format!(
            "`@EXPECTED_GRADES@ {grades}` is ignored; it should give {}, one for each group",
            count(subtasks.len() as u64, "verdict")
        ));
    }
    let rule = |(group, verdicts): (&Group, Vec<Verdict>)| GroupRule {
        group: group.name.clone(),
        demand: Demand::Verdict(verdicts),
        only_warns: true,
    };
    Ok(subtasks.into_iter().zip(lists).map(rule).collect())
}
