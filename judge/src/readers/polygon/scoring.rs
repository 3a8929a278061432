//! The points of the tests, and the groups that add them up.

use super::testset::{ListedTest, Testset};
use super::xml::Element;
use crate::error::Result;
use crate::model::{Aggregation, AwardRules, Group, Member, Points, Scoring};

const MAX_GROUPS: usize = 1000;
const PERCENT: &str = "treat-points-from-checker-as-percent";

/// A group that `<groups>` describes, or that only its tests name.
struct ListedGroup<'a> {
    name: &'a str,
    element: Option<Element<'a>>,
    members: Vec<Member>,
}

/// `None` if nothing is worth a point, which makes the problem pass-fail.
pub fn read(judging: Element<'_>, testset: &Testset<'_>) -> Result<Option<Scoring>> {
    let described = testset.element.all("groups/group");
    let tests = testset.tests.iter().map(|test| test.element);
    let mut has_points = false;
    for element in tests.chain(described.iter().copied()) {
        has_points |= !points_of(element)?.is_zero();
    }
    if !has_points {
        return Ok(None);
    }

    let mut groups = described_groups(&described)?;
    let mut members: Vec<Member> = Vec::new();
    for test in &testset.tests {
        let case = Member::case(test.name().into(), Some(points_of(test.element)?));
        match test.group() {
            Some(name) => group_of(test, name, &mut groups)?.members.push(case),
            None => members.push(case),
        }
    }
    let names: Vec<&str> = groups.iter().map(|group| group.name).collect();
    for group in groups {
        members.push(Member::Group(group.scored(&names)?));
    }
    let top = Group::new("", Aggregation::Sum, members);
    Ok(Some(Scoring::new(top, award_rules(judging)?)))
}

fn points_of(element: Element<'_>) -> Result<Points> {
    match element.attribute("points").map(str::parse::<Points>) {
        None => Ok(Points::ZERO),
        Some(Ok(points)) if points.0 >= 0.0 => Ok(points),
        Some(_) => Err(element.error("`points` must be a number from 0 to 1e15")),
    }
}

fn award_rules(judging: Element<'_>) -> Result<AwardRules> {
    match judging.attribute(PERCENT) {
        Some("true") => Ok(AwardRules::Percent),
        Some("false") | None => Ok(AwardRules::Absolute),
        Some(_) => Err(judging.error(format!("`{PERCENT}` must be `true` or `false`"))),
    }
}

fn described_groups<'a>(elements: &[Element<'a>]) -> Result<Vec<ListedGroup<'a>>> {
    let mut groups: Vec<ListedGroup<'a>> = Vec::new();
    for &element in elements {
        let name = element.required_attribute("name")?;
        if groups.iter().any(|group| group.name == name) {
            return Err(element.error(format!("the group `{name}` is repeated")));
        }
        check_room(&groups, element)?;
        groups.push(ListedGroup {
            name,
            element: Some(element),
            members: Vec::new(),
        });
    }
    Ok(groups)
}

fn group_of<'a, 'g>(
    test: &ListedTest<'_>,
    name: &'a str,
    groups: &'g mut Vec<ListedGroup<'a>>,
) -> Result<&'g mut ListedGroup<'a>> {
    let known = groups.iter().position(|group| group.name == name);
    let index = known.unwrap_or(groups.len());
    if known.is_none() {
        check_room(groups, test.element)?;
        groups.push(ListedGroup {
            name,
            element: None,
            members: Vec::new(),
        });
    }
    Ok(&mut groups[index])
}

fn check_room(groups: &[ListedGroup<'_>], place: Element<'_>) -> Result<()> {
    if groups.len() == MAX_GROUPS {
        return Err(place.error(format!(
            "there are more groups than the limit of {MAX_GROUPS}"
        )));
    }
    Ok(())
}

impl ListedGroup<'_> {
    fn scored(self, all_names: &[&str]) -> Result<Group> {
        let Some(element) = self.element else {
            return Ok(Group::new(self.name, Aggregation::Sum, self.members));
        };
        let aggregation = self.aggregation(element)?;
        Ok(Group {
            requires: dependencies(element, all_names)?,
            ..Group::new(self.name, aggregation, self.members)
        })
    }

    /// A group's own `points` repeat the sum of its tests', and are never added to it.
    fn aggregation(&self, element: Element<'_>) -> Result<Aggregation> {
        let of_tests = self.members.iter().filter_map(Member::max_score);
        let sum = Points(of_tests.fold(0.0, |sum, points| sum + points.0));
        let stated = points_of(element)?;
        let agrees = stated.is_zero() || stated.rounded() == sum.rounded();
        match element.required_attribute("points-policy")? {
            "each-test" if agrees => Ok(Aggregation::Sum),
            "complete-group" if agrees => Ok(Aggregation::AllOrNothing(sum)),
            "complete-group" if sum.is_zero() && !self.members.is_empty() => {
                Ok(Aggregation::AllOrNothing(stated))
            }
            "each-test" | "complete-group" => Err(element.error(format!(
                "this group is worth {stated} points, but its tests are worth {sum}"
            ))),
            other => Err(element.error(format!(
                "the points policy `{other}` is not known, so no score could be trusted"
            ))),
        }
    }
}

fn dependencies(group: Element<'_>, all_names: &[&str]) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for dependency in group.all("dependencies/dependency") {
        let name = dependency.required_attribute("group")?;
        if !all_names.contains(&name) {
            return Err(dependency.error(format!("there is no group `{name}`")));
        }
        names.push(name.into());
    }
    Ok(names)
}
