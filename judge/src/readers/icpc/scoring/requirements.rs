//! Finds what the names in `require_pass` stand for.

use super::folders::DataFolder;
use crate::error::Result;
use crate::model::{Aggregation, Group, Member};
use crate::text::suggestion;

/// Makes each requirement the full name of a group that is judged before the one that has it.
pub fn resolve(top: &mut Group, data: &DataFolder) -> Result<()> {
    let groups = top.all_groups().into_iter();
    let required: Vec<String> = groups.flat_map(|group| group.requires.clone()).collect();
    give_cases_groups(top, &required);
    resolve_in(top, data, &mut Vec::new())
}

/// The draft lets a single case be required. As a group of its own it scores the same.
fn give_cases_groups(group: &mut Group, required: &[String]) {
    for member in &mut group.members {
        match member {
            Member::Group(inner) => give_cases_groups(inner, required),
            Member::Case(case) if required.iter().any(|name| *name == *case.name) => {
                let name = case.name.to_string();
                let alone = vec![member.clone()];
                let aggregation = match group.aggregation {
                    Aggregation::AllOrNothing(_) => {
                        Aggregation::AllOrNothing(member.max_score().unwrap_or_default())
                    }
                    _ => Aggregation::Sum,
                };
                *member = Member::Group(Group::new(name, aggregation, alone));
            }
            Member::Case(_) => {}
        }
    }
}

/// `earlier` holds the names of the groups that end before this one starts.
fn resolve_in(group: &mut Group, data: &DataFolder, earlier: &mut Vec<String>) -> Result<()> {
    // With no samples, there is none to fail.
    let has_samples = data.subfolder("sample").is_some();
    group
        .requires
        .retain(|name| name != "sample" || has_samples);
    for name in &mut group.requires {
        let meanings = [name.trim_end_matches('/').into(), format!("secret/{name}")];
        let Some(full) = meanings.into_iter().find(|full| earlier.contains(full)) else {
            let hint = suggestion(name, earlier.iter().map(String::as_str));
            let cause = format!("this requires `{name}`, which is no group before it{hint}");
            return Err(data.subfolder(&group.name).unwrap_or(data).error(cause));
        };
        *name = full;
    }
    for member in &mut group.members {
        if let Member::Group(inner) = member {
            resolve_in(inner, data, earlier)?;
        }
    }
    earlier.push(group.name.clone());
    Ok(())
}
