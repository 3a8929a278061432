//! Scores in the 2025-09 format, where `secret` holds either groups or cases.

use super::folders::{DataEntry, DataFolder};
use super::{ScoringKeys, aggregation, check_subgroups, stated_maximum};
use crate::error::Result;
use crate::model::{Aggregation, Group, Member, Points, ScoreRange};

pub fn secret_group(secret: &DataFolder) -> Result<Group> {
    secret.refuse_empty_groups()?;
    let default = Some(Points(100.0));
    if !secret.subfolders().any(DataFolder::has_settings) {
        return group(secret, default, None);
    }
    let mut groups: Vec<Member> = Vec::new();
    for entry in &secret.entries {
        let outside = match entry {
            DataEntry::Folder(folder) if folder.has_settings() => {
                groups.push(Member::Group(group(folder, None, None)?));
                continue;
            }
            DataEntry::Folder(folder) => &*folder.name,
            DataEntry::Case(name) => &**name,
        };
        return Err(secret.error(format!(
            "this holds groups, but `{outside}` is in none; a group is a folder with a test_group.yaml"
        )));
    }
    let whole = group(secret, default, Some(groups))?;
    check_requirements(&whole, secret)?;
    Ok(whole)
}

/// Its members are `subgroups`, or else all the cases below it.
fn group(
    folder: &DataFolder,
    default_maximum: Option<Points>,
    subgroups: Option<Vec<Member>>,
) -> Result<Group> {
    let maximum = stated_maximum(&folder.get("max_score"))?.unwrap_or(default_maximum);
    let aggregation = aggregation(&folder.get("score_aggregation"), folder, maximum)?;
    let members = match subgroups {
        Some(subgroups) => subgroups,
        None => cases(folder, maximum, &aggregation)?,
    };
    let group = Group {
        requires: folder.get("require_pass").words()?,
        range: ScoreRange {
            low: None,
            high: maximum,
        },
        ..Group::new(&folder.name, aggregation, members)
    };
    check_subgroups(&group, folder)?;
    Ok(group)
}

fn cases(folder: &DataFolder, maximum: Option<Points>, rule: &Aggregation) -> Result<Vec<Member>> {
    let mut below = folder.subfolders();
    if let Some(key) = below.find_map(|inner| ScoringKeys::Current.first_in(inner)) {
        return Err(key.error("groups do not nest; each is a folder right in data/secret/"));
    }
    let names = folder.all_cases();
    let each = maximum.map(|maximum| match rule {
        Aggregation::Sum => Points(maximum.0 / names.len() as f64),
        _ => maximum,
    });
    Ok(names
        .into_iter()
        .map(|name| Member::case(name, each))
        .collect())
}

fn check_requirements(whole: &Group, secret: &DataFolder) -> Result<()> {
    for (group, folder) in whole.subgroups().zip(secret.subfolders()) {
        let is_required = |other: &&Group| {
            let names = [Some(&*other.name), other.name.strip_prefix("secret/")];
            group
                .requires
                .iter()
                .any(|name| names.contains(&Some(name)))
        };
        for required in whole.subgroups().filter(is_required) {
            if !matches!(required.aggregation, Aggregation::AllOrNothing(_)) {
                let cause = format!("`{}` is required, so it must be pass-fail", required.name);
                return Err(folder.get("require_pass").error(cause));
            }
        }
    }
    Ok(())
}
