//! Reads how a package scores its cases. Each version of the format has its own keys for that, and
//! packages mix them up with their declared version, so the keys decide.

mod current;
mod draft;
mod expectations;
mod folders;
mod legacy;
mod requirements;

use std::sync::Arc;

use self::folders::DataFolder;
use super::IcpcPackage;
use super::metadata::ProblemType;
use super::yaml::Node;
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::model::{Aggregation, AwardRules, Group, Member, Points, Scoring};
use crate::problem::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum ScoringKeys {
    Legacy,
    /// Of the 2023-07 draft.
    Draft,
    /// Of 2025-09.
    Current,
}

impl ScoringKeys {
    const ALL: [ScoringKeys; 3] = [
        ScoringKeys::Legacy,
        ScoringKeys::Draft,
        ScoringKeys::Current,
    ];

    fn names(self) -> &'static [&'static str] {
        match self {
            ScoringKeys::Legacy => &[
                "on_reject",
                "accept_score",
                "reject_score",
                "range",
                "grading",
                "grader_flags",
            ],
            ScoringKeys::Draft => &["scoring"],
            ScoringKeys::Current => &["max_score", "score_aggregation", "require_pass"],
        }
    }

    /// The first of these keys in a folder or below it.
    fn first_in(self, folder: &DataFolder) -> Option<Node<'_>> {
        let mut own = self.names().iter().map(|key| folder.get(key));
        let below = || folder.subfolders().find_map(|inner| self.first_in(inner));
        own.find(|node| !node.is_absent()).or_else(below)
    }
}

impl IcpcPackage {
    /// Returns the keys that it went by, or `None` for a pass-fail problem.
    pub(super) fn set_scoring(
        &self,
        problem: &mut Problem,
        problem_type: ProblemType,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<ScoringKeys>> {
        if !problem_type.is_scoring {
            return Ok(None);
        }
        let data = DataFolder::read(self, problem)?;
        let keys = self.keys_in_use(&data, diagnostics)?;
        let scoring = match keys {
            ScoringKeys::Legacy => self.legacy_scoring(&data, problem_type, diagnostics)?,
            ScoringKeys::Draft => {
                let secret = data.subfolder("secret").map(draft::secret_group);
                with_samples(&data, secret.transpose()?, AwardRules::Factor, diagnostics)?
            }
            ScoringKeys::Current => {
                let secret = data.subfolder("secret").map(current::secret_group);
                with_samples(
                    &data,
                    secret.transpose()?,
                    AwardRules::Absolute,
                    diagnostics,
                )?
            }
        };
        if scoring.needs_grader() {
            problem.grader = Some(self.grader()?);
        }
        problem.scoring = Some(Arc::new(scoring));
        Ok(Some(keys))
    }

    fn keys_in_use(&self, data: &DataFolder, diagnostics: &mut Diagnostics) -> Result<ScoringKeys> {
        let version = self.metadata.top().get("problem_format_version").text()?;
        let declared = match version {
            _ if self.is_legacy => ScoringKeys::Legacy,
            Some(version) if version.starts_with("2023-07") => ScoringKeys::Draft,
            _ => ScoringKeys::Current,
        };
        let with_first = |keys: ScoringKeys| Some((keys, keys.first_in(data)?));
        let found: Vec<_> = ScoringKeys::ALL
            .into_iter()
            .filter_map(with_first)
            .collect();
        let cause = "the package mixes the scoring keys of different versions of the format";
        match &found[..] {
            [] => Ok(declared),
            [(only, _)] => Ok(*only),
            [_, (_, second), ..] if found.iter().all(|(keys, _)| *keys != declared) => {
                Err(second.error(format!("{cause}, so no score could be trusted")))
            }
            _ => {
                for (_, node) in found.iter().filter(|(keys, _)| *keys != declared) {
                    let ignored =
                        "this one and its like are not of its own version, and are ignored";
                    diagnostics.warn(node.warning(format!("{cause}; {ignored}")));
                }
                Ok(declared)
            }
        }
    }
}

/// After the legacy format, a solution's score is that of `secret`, and samples are worth nothing.
fn with_samples(
    data: &DataFolder,
    secret: Option<Group>,
    awards: AwardRules,
    diagnostics: &mut Diagnostics,
) -> Result<Scoring> {
    let mut members: Vec<Member> = Vec::new();
    if let Some(sample) = data.subfolder("sample") {
        let worthless = |name| Member::case(name, Some(Points::ZERO));
        let cases = sample.all_cases().into_iter().map(worthless).collect();
        members.push(Member::Group(Group::new("sample", Aggregation::Sum, cases)));
        for keys in ScoringKeys::ALL {
            let warning = |node: Node<'_>| node.warning("this is ignored: samples are not scored");
            diagnostics.warn_all(keys.first_in(sample).map(warning));
        }
    }
    if let (Some(group), Some(folder)) = (&secret, data.subfolder("secret"))
        && let (Some(reachable), Some(stated)) = (group.max_score, group.range.high)
        && stated.is_above(reachable)
    {
        let cause = format!("this is worth {stated}, but its groups can give only {reachable}");
        diagnostics.warn(folder.error(cause));
    }
    members.extend(secret.map(Member::Group));
    let mut top = Group::new("", Aggregation::Sum, members);
    requirements::resolve(&mut top, data)?;
    Ok(Scoring::new(top, awards))
}

/// A group's most points: `Some(None)` if it is `unbounded`, and `None` if it is not given.
fn stated_maximum(node: &Node<'_>) -> Result<Option<Option<Points>>> {
    let Some(text) = node.text()? else {
        return Ok(None);
    };
    match text.parse::<Points>() {
        Ok(points) if points.0 >= 0.0 => Ok(Some(Some(points))),
        _ if text == "unbounded" => Ok(Some(None)),
        _ => node.should_be("a number from 0 to 1e15, or `unbounded`"),
    }
}

/// `pass-fail`, `sum` or `min`, for a group with this maximum.
fn aggregation(
    node: &Node<'_>,
    folder: &DataFolder,
    maximum: Option<Points>,
) -> Result<Aggregation> {
    let default = if folder.name == "secret" {
        "sum"
    } else {
        "pass-fail"
    };
    match (node.text()?.as_deref().unwrap_or(default), maximum) {
        ("sum", _) => Ok(Aggregation::Sum),
        ("min", _) => Ok(Aggregation::Min),
        ("pass-fail", Some(points)) => Ok(Aggregation::AllOrNothing(points)),
        ("pass-fail", None) => Err(folder.error(
            "this group is pass-fail, so it needs a bound on its score, such as `max_score: 30`",
        )),
        _ => node.should_be("pass-fail, sum or min"),
    }
}

/// What holds between a group and its subgroups in both of the later versions.
fn check_subgroups(group: &Group, folder: &DataFolder) -> Result<()> {
    let is_pass_fail = |one: &Group| matches!(one.aggregation, Aggregation::AllOrNothing(_));
    for inner in group.subgroups() {
        let name = &inner.name;
        if group.range.high.is_some() && inner.max_score.is_none() {
            let cause = format!("this group's score has a bound, so `{name}` needs one too");
            return Err(folder.error(cause));
        } else if is_pass_fail(group) && !is_pass_fail(inner) {
            let cause = format!("this group is pass-fail, so `{name}` must be too");
            return Err(folder.error(cause));
        }
    }
    match (group.max_score, group.range.high) {
        (Some(reachable), Some(stated)) if reachable.is_above(stated) => {
            Err(folder.error(format!(
                "this group's subgroups are worth {reachable} together, more than its own {stated}"
            )))
        }
        _ => Ok(()),
    }
}
