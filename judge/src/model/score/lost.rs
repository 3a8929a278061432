//! Follows a solution's failures through the groups, to tell which cases can no longer count.

use std::collections::HashMap;

use super::{Aggregation, Group, Member, Scoring, VerdictRule};

#[derive(Clone)]
pub struct LostGroups<'a> {
    /// Each comes before its subgroups.
    groups: Vec<GroupState<'a>>,
    cases: HashMap<&'a str, MemberPlace>,
}

#[derive(Clone)]
struct GroupState<'a> {
    group: &'a Group,
    place: Option<MemberPlace>,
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
        };
        lost.add(&scoring.top, None);
        lost
    }

    fn add(&mut self, group: &'a Group, place: Option<MemberPlace>) {
        let index = self.groups.len();
        self.groups.push(GroupState {
            group,
            place,
            has_failed: false,
            stops_at: None,
            unmet: None,
        });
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
        let mut states = self.groups.iter();
        states.find(|state| state.group.name == group)?.unmet
    }

    pub fn add_failure(&mut self, case: &str) {
        let Some(&place) = self.cases.get(case) else {
            return;
        };
        self.stop_groups(place);
        if !self.groups[place.group].has_failed {
            self.mark_failed(place.group);
            self.apply_requirements();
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

    fn mark_failed(&mut self, group: usize) {
        self.groups[group].has_failed = true;
        if let Some(place) = self.groups[group].place {
            self.mark_failed(place.group);
        }
    }

    /// A group that is kept from scoring counts as failed, which may keep others from it.
    fn apply_requirements(&mut self) {
        let newly_unmet = |this: &Self| {
            (0..this.groups.len())
                .filter(|&index| this.groups[index].unmet.is_none())
                .find_map(|index| Some((index, this.find_unmet(index)?)))
        };
        while let Some((index, requirement)) = newly_unmet(self) {
            self.groups[index].unmet = Some(requirement);
            self.mark_failed(index);
        }
    }

    fn find_unmet(&self, index: usize) -> Option<&'a str> {
        let state = &self.groups[index];
        let has_failed = |name: &&String| {
            let mut others = self.groups.iter();
            others.any(|other| other.has_failed && other.group.name == **name)
        };
        let own = state.group.requires.iter().find(has_failed);
        let inherited = || self.groups[state.place?.group].unmet;
        own.map(String::as_str).or_else(inherited)
    }
}

fn fails_with_any_member(group: &Group) -> bool {
    group.verdict_rule != VerdictRule::AlwaysAccept
        && !group.accepts_if_any
        && !group.counts_only_last
        && !matches!(group.aggregation, Aggregation::Grader(_))
}
