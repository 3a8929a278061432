//! Follows a solution's failures through the groups, to tell which cases can no longer count.

use std::collections::HashMap;

use super::{Aggregation, Group, Member, Scoring, VerdictRule};
use crate::model::case_result::CaseResult;

#[derive(Clone)]
pub struct LostGroups<'a> {
    /// Each comes before its subgroups.
    groups: Vec<GroupState<'a>>,
    cases: HashMap<&'a str, MemberPlace>,
    by_name: HashMap<&'a str, usize>,
    /// For the name of a group, those that require it.
    required_by: HashMap<&'a str, Vec<usize>>,
}

#[derive(Clone)]
struct GroupState<'a> {
    group: &'a Group,
    place: Option<MemberPlace>,
    /// The groups below it are those after it, up to this index.
    end: usize,
    /// It does not pass entirely, and so meets no requirement.
    has_failed: bool,
    /// The position of the member that it stops at.
    stops_at: Option<usize>,
    /// A requirement of its own, or of a group above it, that is not met.
    unmet: Option<&'a str>,
}

#[derive(Clone, Copy)]
struct MemberPlace {
    group: usize,
    position: usize,
}

impl<'a> LostGroups<'a> {
    pub fn new(scoring: &'a Scoring) -> LostGroups<'a> {
        let mut lost = LostGroups {
            groups: Vec::new(),
            cases: HashMap::new(),
            by_name: HashMap::new(),
            required_by: HashMap::new(),
        };
        lost.add(&scoring.top, None);
        lost
    }

    fn add(&mut self, group: &'a Group, place: Option<MemberPlace>) {
        let index = self.groups.len();
        self.groups.push(GroupState {
            group,
            place,
            end: index,
            has_failed: false,
            stops_at: None,
            unmet: None,
        });
        self.by_name.insert(&group.name, index);
        for required in &group.requires {
            self.required_by.entry(required).or_default().push(index);
        }
        for (position, member) in group.members.iter().enumerate() {
            let place = MemberPlace {
                group: index,
                position,
            };
            match member {
                Member::Case(case) => drop(self.cases.insert(&case.name, place)),
                Member::Group(inner) => self.add(inner, Some(place)),
            }
        }
        self.groups[index].end = self.groups.len();
    }

    /// Whether the case can still change a score.
    pub fn counts(&self, case: &str) -> bool {
        let is_open = |place: MemberPlace| {
            let state = &self.groups[place.group];
            state.unmet.is_none() && state.stops_at.is_none_or(|last| place.position <= last)
        };
        self.places_from(self.cases.get(case).copied()).all(is_open)
    }

    /// The requirement that keeps a group from scoring, if there is one.
    pub fn unmet_requirement(&self, group: &str) -> Option<&'a str> {
        self.groups[*self.by_name.get(group)?].unmet
    }

    pub fn record(&mut self, case: &CaseResult) {
        if case.verdict().is_failure() {
            self.add_failure(&case.name);
        } else if let Some(place) = self.cases.get(&*case.name).filter(|_| case.is_partial) {
            self.mark_failed(place.group);
        }
    }

    pub fn add_failure(&mut self, case: &str) {
        if let Some(&place) = self.cases.get(case) {
            self.stop_groups(place);
            self.mark_failed(place.group);
        }
    }

    /// A place, that of its group, and so on up.
    fn places_from(&self, first: Option<MemberPlace>) -> impl Iterator<Item = MemberPlace> {
        std::iter::successors(first, |place| self.groups[place.group].place)
    }

    fn stop_groups(&mut self, failed: MemberPlace) {
        for place in Vec::from_iter(self.places_from(Some(failed))) {
            let state = &mut self.groups[place.group];
            if state.group.stops_at_failure {
                state.stops_at.get_or_insert(place.position);
            }
            if !fails_with_any_member(state.group) {
                return;
            }
        }
    }

    /// A group that is kept from scoring counts as failed, which may keep others from it.
    fn mark_failed(&mut self, group: usize) {
        let mut failing = vec![group];
        while let Some(index) = failing.pop() {
            let state = &mut self.groups[index];
            if std::mem::replace(&mut state.has_failed, true) {
                continue;
            }
            failing.extend(state.place.map(|place| place.group));
            let name: &'a str = &state.group.name;
            for dependent in self.required_by.remove(name).unwrap_or_default() {
                for kept_out in dependent..self.groups[dependent].end {
                    self.groups[kept_out].unmet.get_or_insert(name);
                    failing.push(kept_out);
                }
            }
        }
    }
}

fn fails_with_any_member(group: &Group) -> bool {
    group.verdict_rule != VerdictRule::AlwaysAccept
        && !group.accepts_if_any
        && !group.counts_only_last
        && !matches!(group.aggregation, Aggregation::Grader(_))
}
