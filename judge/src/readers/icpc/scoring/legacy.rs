//! Scores in the legacy format. Where problemtools differs from the specification, it is followed,
//! since packages are written against it.

use super::folders::{DataEntry, DataFolder};
use crate::build::Source;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, Result};
use crate::model::{
    Aggregation, AwardRules, Group, Member, Objective, Points, ScoreRange, ScoredCase, Scoring,
    VerdictRule,
};
use crate::readers::icpc::IcpcPackage;
use crate::readers::icpc::files::visible_entries;
use crate::readers::icpc::metadata::ProblemType;
use crate::readers::icpc::programs::PackageProgram;
use crate::readers::icpc::yaml::{KnownKeys, Node};

const GRADING_KEYS: KnownKeys = KnownKeys {
    read: "objective accept_score reject_score range on_reject",
    harmless: "show_test_data_groups",
    unenforced: "",
};

/// A group inherits each of these on its own.
#[derive(Clone)]
struct GroupSettings<'a> {
    stops_at_failure: bool,
    accept_score: Points,
    reject_score: Points,
    range: ScoreRange,
    has_grader: bool,
    flags: Option<Node<'a>>,
}

struct LegacyReader<'a> {
    /// `grading` in `problem.yaml`, whose older keys override those of every group.
    grading: Node<'a>,
    checker_gives_scores: bool,
    diagnostics: &'a mut Diagnostics,
}

impl IcpcPackage {
    pub(super) fn legacy_scoring(
        &self,
        data: &DataFolder,
        problem_type: ProblemType,
        diagnostics: &mut Diagnostics,
    ) -> Result<Scoring> {
        let top = self.metadata.top();
        let mut given = ["grading", "scoring"].map(|key| top.get(key)).into_iter();
        let grading = given.find(Node::is_map).unwrap_or(top.get("grading"));
        diagnostics.warn_all(GRADING_KEYS.warnings(&grading)?);
        let objective = match grading.get("objective").text()?.as_deref() {
            None | Some("max") => Objective::Max,
            Some("min") => Objective::Min,
            Some(_) => return grading.get("objective").should_be("max or min"),
        };
        // Later versions have no way to declare that the validator gives scores.
        let awards = if problem_type.checker_gives_scores || !self.is_legacy {
            AwardRules::Unscaled {
                is_required: problem_type.checker_gives_scores,
            }
        } else {
            AwardRules::Refused
        };
        let mut reader = LegacyReader {
            grading,
            checker_gives_scores: problem_type.checker_gives_scores,
            diagnostics,
        };
        Ok(Scoring {
            top: reader.group(data, GroupSettings::DEFAULT)?,
            objective,
            awards,
            rounds_each_group: true,
        })
    }

    pub(super) fn grader(&self) -> Result<Source> {
        let folder = self.folder.join("graders");
        let paths = visible_entries(&folder)?;
        let [path] = &paths[..] else {
            let cause = "`grading: custom` needs exactly one program in this folder";
            return Err(Error::at(folder, cause));
        };
        match self.jury_program(path)? {
            PackageProgram::Runnable(source) => Ok(source),
            PackageProgram::Unsupported(cause) => Err(Error::at(
                path,
                format!("the grader cannot be built: {cause}"),
            )),
        }
    }
}

impl<'a> LegacyReader<'a> {
    fn group(&mut self, folder: &'a DataFolder, mut settings: GroupSettings<'a>) -> Result<Group> {
        settings.read(|key| folder.get(key))?;
        settings.read(|key| self.grading.get(key))?;
        let mut members: Vec<Member> = Vec::new();
        for entry in &folder.entries {
            members.push(match entry {
                DataEntry::Folder(inner) => Member::Group(self.group(inner, settings.clone())?),
                DataEntry::Case(name) => Member::Case(ScoredCase {
                    name: name.clone(),
                    points: (!self.checker_gives_scores).then_some(settings.accept_score),
                    points_if_failed: settings.reject_score,
                }),
            });
        }
        let flags = settings
            .flags
            .as_ref()
            .map_or(Ok(Vec::new()), Node::words)?;
        let mut group = if settings.has_grader {
            Group::new(&folder.name, Aggregation::Grader(flags), members)
        } else {
            self.by_default_grader(folder, &flags, members, &settings)
        };
        group.stops_at_failure = settings.stops_at_failure;
        group.range = settings.range;
        group.max_score = match (group.max_score, settings.range.high) {
            (Some(reachable), Some(allowed)) if reachable.is_above(allowed) => Some(allowed),
            (reachable, allowed) => reachable.or(allowed),
        };
        Ok(group)
    }

    /// Of each kind of flag, the last counts.
    fn by_default_grader(
        &mut self,
        folder: &DataFolder,
        flags: &[String],
        members: Vec<Member>,
        settings: &GroupSettings<'_>,
    ) -> Group {
        let (mut aggregation, mut verdict_rule) = (Aggregation::Sum, VerdictRule::WorstError);
        let (mut accepts_if_any, mut counts_only_last) = (false, false);
        for flag in flags {
            match flag.as_str() {
                "sum" => aggregation = Aggregation::Sum,
                "avg" => aggregation = Aggregation::Average,
                "min" => aggregation = Aggregation::Min,
                "max" => aggregation = Aggregation::Max,
                "worst_error" | "no_errors" => verdict_rule = VerdictRule::WorstError,
                "first_error" => verdict_rule = VerdictRule::FirstError,
                "always_accept" => verdict_rule = VerdictRule::AlwaysAccept,
                "accept_if_any_accepted" => accepts_if_any = true,
                "ignore_sample" if folder.name.is_empty() => counts_only_last = true,
                "ignore_sample" if members.len() == 1 => {}
                "ignore_sample" => self.warn(settings, INHERITED_IGNORE_SAMPLE),
                _ => self.warn(settings, &format!("the default grader ignores `{flag}`")),
            }
        }
        let of_last = members.last().and_then(Member::max_score);
        let mut group = Group::new(&folder.name, aggregation, members);
        if counts_only_last {
            group.max_score = of_last;
        }
        Group {
            verdict_rule,
            accepts_if_any,
            counts_only_last,
            ..group
        }
    }

    fn warn(&mut self, settings: &GroupSettings<'_>, cause: &str) {
        let warning = settings.flags.as_ref().map(|node| node.warning(cause));
        self.diagnostics.warn_all(warning);
    }
}

const INHERITED_IGNORE_SAMPLE: &str = "`ignore_sample` counts only for data/ itself, but groups \
    below it have it too, and problemtools misgrades those; give them `grader_flags` of their own";

impl<'a> GroupSettings<'a> {
    const DEFAULT: GroupSettings<'a> = GroupSettings {
        stops_at_failure: true,
        accept_score: Points(1.0),
        reject_score: Points::ZERO,
        range: ScoreRange {
            low: None,
            high: None,
        },
        has_grader: false,
        flags: None,
    };

    fn read(&mut self, get: impl Fn(&str) -> Node<'a>) -> Result<()> {
        match get("on_reject").text()?.as_deref() {
            None => {}
            Some("break" | "first_error") => self.stops_at_failure = true,
            Some("continue" | "grade") => self.stops_at_failure = false,
            Some(_) => return get("on_reject").should_be("break or continue"),
        }
        match get("grading").text()?.as_deref() {
            None => {}
            Some("default") => self.has_grader = false,
            Some("custom") => self.has_grader = true,
            Some(_) => return get("grading").should_be("default or custom"),
        }
        self.accept_score = get("accept_score").points()?.unwrap_or(self.accept_score);
        self.reject_score = get("reject_score").points()?.unwrap_or(self.reject_score);
        if !get("range").is_absent() {
            self.range = get("range").score_range()?;
        }
        if get("grader_flags").is_given() {
            self.flags = Some(get("grader_flags"));
        }
        Ok(())
    }
}
