//! The groups of a problem in `judge.toml`: their bounds, and how they score its cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::Spanned;

use super::config::{Config, GroupScoring, GroupSettings};
use crate::error::Result;
use crate::model::{Aggregation, AwardRules, Group, Member, Points, Scoring};
use crate::problem::{Case, GroupBounds, Problem};
use crate::shape::{Narrowing, Shape};
use crate::text::suggestion;

type GroupTable = BTreeMap<Spanned<String>, GroupSettings>;

static NOTHING_SET: GroupSettings = GroupSettings {
    points: None,
    scoring: GroupScoring::All,
    requires: Vec::new(),
    set: Vec::new(),
};

pub struct GroupReader<'a> {
    config: &'a Config,
    table: &'a GroupTable,
}

impl<'a> GroupReader<'a> {
    /// `None` if the problem has no groups. Its own replace those of `[defaults]`.
    pub fn new(config: &'a Config, id: &str) -> Option<GroupReader<'a>> {
        let own = config.problems.get(id).map(|settings| &settings.groups);
        let mut tables = own.into_iter().chain([&config.defaults.groups]);
        let table = tables.find(|table| !table.is_empty())?;
        Some(GroupReader { config, table })
    }

    /// Each comes after those that it requires.
    pub fn bounds(&self, shape: Option<&Shape>) -> Result<Vec<GroupBounds>> {
        let mut all: Vec<GroupBounds> = Vec::new();
        for name in self.in_order()? {
            self.check_name(name, &all)?;
            let set = self.settings(name).set.iter();
            all.push(GroupBounds {
                name: name.get_ref().clone(),
                narrowings: set
                    .map(|text| self.narrowing(text, shape))
                    .collect::<Result<_>>()?,
            });
        }
        Ok(all)
    }

    /// Also puts the cases in the order of their groups, after those that are in none.
    pub fn set_scoring(&self, problem: &mut Problem) -> Result<()> {
        let bounds = &problem.group_bounds;
        let group_of = |case: &Case| bounds.iter().position(|group| group.holds(&case.name));
        problem.cases.sort_by_cached_key(group_of);

        let outside = problem.cases.iter().filter(|case| group_of(case).is_none());
        let worthless = |case: &Case| Member::case(case.name.clone(), Some(Points::ZERO));
        let mut members: Vec<Member> = outside.map(worthless).collect();
        for (name, own) in self.in_order()?.into_iter().zip(bounds) {
            let cases = problem.cases.iter().filter(|case| own.holds(&case.name));
            members.push(Member::Group(self.group(name, cases.collect(), problem)?));
        }
        let top = Group::new("", Aggregation::Sum, members);
        problem.scoring = Some(Arc::new(Scoring::new(top, AwardRules::Absolute)));
        Ok(())
    }

    /// A folder that is only required, such as `sample`, is a group with no points.
    fn settings(&self, name: &Spanned<String>) -> &'a GroupSettings {
        self.table
            .get(name.get_ref().as_str())
            .unwrap_or(&NOTHING_SET)
    }

    fn in_order(&self) -> Result<Vec<&'a Spanned<String>>> {
        // As they are written, since that is the order of the subtasks.
        let mut names: Vec<&Spanned<String>> = self.table.keys().collect();
        names.sort_by_key(|name| name.span().start);
        let mut order: Vec<&Spanned<String>> = Vec::new();
        for name in names {
            self.add_after_requirements(name, &mut Vec::new(), &mut order)?;
        }
        Ok(order)
    }

    /// `waiting` holds the groups that this one is added for.
    fn add_after_requirements(
        &self,
        name: &'a Spanned<String>,
        waiting: &mut Vec<&'a Spanned<String>>,
        order: &mut Vec<&'a Spanned<String>>,
    ) -> Result<()> {
        const MAX_DEPTH: usize = 1000;
        if waiting.contains(&name) {
            let cause = format!("the group `{name}` would require itself");
            return Err(self.config.error(name, cause));
        } else if waiting.len() > MAX_DEPTH {
            let cause = format!("groups require each other in a chain of more than {MAX_DEPTH}");
            return Err(self.config.error(name, cause));
        } else if order.contains(&name) {
            return Ok(());
        }
        waiting.push(name);
        for required in &self.settings(name).requires {
            self.add_after_requirements(required, waiting, order)?;
        }
        waiting.pop();
        order.push(name);
        Ok(())
    }

    fn check_name(&self, name: &Spanned<String>, earlier: &[GroupBounds]) -> Result<()> {
        let own = GroupBounds {
            name: name.get_ref().clone(),
            narrowings: Vec::new(),
        };
        let is_unusable = |part: &str| part.is_empty() || part.starts_with('.');
        if own.name.split('/').any(is_unusable) {
            let cause = "a group is named after a folder of its problem's cases, such as `small`";
            return Err(self.config.error(name, cause));
        }
        let overlaps = |other: &&GroupBounds| other.holds(&own.name) || own.holds(&other.name);
        if let Some(other) = earlier.iter().find(overlaps) {
            let cause = format!("one of `{name}` and `{}` lies in the other", other.name);
            return Err(self.config.error(name, cause));
        }
        Ok(())
    }

    fn narrowing(&self, text: &Spanned<String>, shape: Option<&Shape>) -> Result<Narrowing> {
        let Some(shape) = shape else {
            let cause = "`set` narrows the shape of the input, but the problem has no `input`";
            return Err(self.config.error(text, cause));
        };
        let narrowing = text.get_ref().parse::<Narrowing>().and_then(|narrowing| {
            shape.narrowed(std::slice::from_ref(&narrowing))?;
            Ok(narrowing)
        });
        narrowing.map_err(|error| self.config.error(text, error))
    }

    fn group(&self, name: &Spanned<String>, cases: Vec<&Case>, problem: &Problem) -> Result<Group> {
        if cases.is_empty() {
            return Err(self.config.error(name, self.why_empty(name, problem)));
        }
        let settings = self.settings(name);
        let points = settings.points.unwrap_or_default();
        // Under `Min`, a checker's points can still make it a part.
        let (aggregation, each) = match settings.scoring {
            GroupScoring::All => (Aggregation::Min, points),
            GroupScoring::Each => (Aggregation::Sum, Points(points.0 / cases.len() as f64)),
        };
        let member = |case: &Case| Member::case(case.name.clone(), Some(each));
        let members = cases.into_iter().map(member).collect();
        Ok(Group {
            requires: settings.requires.iter().map(ToString::to_string).collect(),
            ..Group::new(name.get_ref(), aggregation, members)
        })
    }

    fn why_empty(&self, name: &Spanned<String>, problem: &Problem) -> String {
        let folders = problem.cases.iter().filter_map(|case| {
            let (folder, _) = case.name.split_once('/')?;
            Some(folder)
        });
        let mut folders: Vec<&str> = folders.collect();
        folders.dedup();
        format!(
            "the group `{name}` has no cases in cases/{}/{name}/{}",
            problem.id,
            suggestion(name.get_ref(), folders)
        )
    }
}
