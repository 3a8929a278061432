//! Scores in the 2023-07 draft, where groups nest and share out the points that their parent has left.

use super::folders::{DataEntry, DataFolder};
use super::{aggregation, check_subgroups, stated_maximum};
use crate::error::Result;
use crate::model::{Aggregation, Group, Member, Points, ScoreRange};
use crate::readers::icpc::spelling::did_you_mean;

const KEYS: [&str; 4] = ["score", "aggregation", "require-pass", "require_pass"];

pub fn secret_group(secret: &DataFolder) -> Result<Group> {
    group(secret, Some(Points(100.0)))
}

/// `inferred` is its maximum, unless it states one.
fn group(folder: &DataFolder, inferred: Option<Points>) -> Result<Group> {
    folder.refuse_empty_groups()?;
    let settings = folder.get("scoring");
    for (key, value) in settings.pairs()? {
        if !KEYS.contains(&key) {
            let hint = did_you_mean(key, KEYS);
            return Err(value.error(format!("the scoring rule `{key}` is not known{hint}")));
        }
    }
    let maximum = stated_maximum(&settings.get("score"))?.unwrap_or(inferred);
    let aggregation = aggregation(&settings.get("aggregation"), folder, maximum)?;
    let share = maximum
        .map(|maximum| share_of_each(folder, maximum, &aggregation))
        .transpose()?;

    let mut members: Vec<Member> = Vec::new();
    for entry in &folder.entries {
        members.push(match entry {
            DataEntry::Case(name) => Member::case(name.clone(), share),
            DataEntry::Folder(inner) => Member::Group(group(inner, share)?),
        });
    }
    let group = Group {
        requires: [
            settings.get("require-pass").words()?,
            settings.get("require_pass").words()?,
        ]
        .concat(),
        range: ScoreRange {
            low: None,
            high: maximum,
        },
        ..Group::new(&folder.name, aggregation, members)
    };
    check_subgroups(&group, folder)?;
    Ok(group)
}

/// The maximum of each case, and of each subgroup that states none.
fn share_of_each(folder: &DataFolder, maximum: Points, rule: &Aggregation) -> Result<Points> {
    let (mut taken, mut sharers) = (Points::ZERO, folder.entries.len());
    for inner in folder.subfolders() {
        if let Some(stated) = stated_maximum(&inner.get("scoring").get("score"))? {
            taken.0 += stated.unwrap_or_default().0;
            sharers -= 1;
        }
    }
    if taken.is_above(maximum) {
        return Err(folder.error(format!(
            "this group's subgroups are worth {taken} together, more than its own {maximum}"
        )));
    }
    let left = maximum.0 - taken.0;
    Ok(Points(match rule {
        Aggregation::Min => left,
        _ => left / sharers.max(1) as f64,
    }))
}
