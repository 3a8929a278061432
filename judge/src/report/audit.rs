//! An audit in words: its gaps, its counts, and the bounds that no case reaches.

use super::evidence::{Section, SectionLine, Tone};
use crate::model::{AuditResult, Gap, RunResult, Status, UnreachedBound};
use crate::text::{count, excerpt, grouped};

const SHOWN_LINES: usize = 12;

impl AuditResult {
    /// In the order of the source.
    pub(super) fn gaps_by_line(&self) -> Vec<&Gap> {
        let mut gaps: Vec<&Gap> = self.gaps.iter().collect();
        gaps.sort_by_key(|gap| gap.change.line);
        gaps
    }
}

pub fn gap_title(gap: &Gap) -> String {
    format!("line {}: {}", gap.change.line, gap.change.what)
}

/// The changed line, and the input that shows the change to be a bug.
pub fn gap_sections(gap: &Gap) -> [Section; 2] {
    let Gap { change, proof } = gap;
    let line = |sign: char, text: &str, tone: Tone| SectionLine {
        text: format!("{sign} {text}").trim_end().into(),
        tone,
    };
    let changed = Section {
        title: gap_title(gap),
        lines: vec![
            line('-', &change.original, Tone::Expected),
            line('+', &change.mutated, Tone::Got),
        ],
    };
    let input = match proof.summary() {
        Some(summary) => summary.to_string(),
        None if proof.input.is_empty() => "(nothing)".into(),
        None => excerpt(&proof.input, proof.input.len() as u64, SHOWN_LINES),
    };
    let title = format!(
        "that passes every case, but gets {} on",
        proof.judgement.verdict
    );
    [changed, Section::plain(title, &input)]
}

/// Why the mutant fails there, and where the input is kept.
pub fn gap_notes(gap: &Gap) -> Vec<String> {
    let notes = gap.proof.notes.iter().filter(|note| !note.is_summary());
    let reason = gap.proof.judgement.reason.to_string();
    [reason]
        .into_iter()
        .chain(notes.map(ToString::to_string))
        .collect()
}

pub fn gap_text(gap: &Gap) -> String {
    let sections: String = gap_sections(gap).iter().map(Section::text).collect();
    sections + &gap_notes(gap).join("\n") + "\n"
}

/// What became of a solution's mutants.
pub fn counts(audit: &AuditResult) -> String {
    let mut parts = vec![format!("{} caught", grouped(audit.caught))];
    if audit.slow > 0 {
        parts.push(format!("{} stopped for being slow", grouped(audit.slow)));
    }
    parts.push(count(audit.gaps.len() as u64, "gap"));
    if !audit.survivors.is_empty() {
        let (survivors, inputs) = (audit.survivors.len(), count(audit.inputs_tried, "input"));
        parts.push(if audit.is_exhaustive {
            format!("{survivors} harmless on all {inputs}")
        } else {
            format!("{survivors} not shown wrong by {inputs}")
        });
    }
    let mut text = format!(
        "{} of {}: {}",
        count(audit.mutants_run(), "mutant"),
        audit.file,
        parts.join(", ")
    );
    if audit.untried > 0 {
        text += &format!("; {} left untried", grouped(audit.untried));
    }
    text
}

pub fn unreached_bound(unreached: &UnreachedBound) -> String {
    let UnreachedBound {
        name,
        side,
        bound,
        nearest,
    } = unreached;
    let nearest = match nearest {
        Some(nearest) => format!("the nearest is {nearest}"),
        None => "it occurs in none".into(),
    };
    format!(
        "no case has `{name}` at its {} bound, {bound}; {nearest}",
        side.name()
    )
}

/// For the last line; `None` unless every solution was audited, and passes every input itself.
pub fn audit_summary(result: &RunResult) -> Option<String> {
    let audits = result.solutions().map(|solution| {
        let audit = solution.audit.as_deref();
        audit.filter(|_| solution.counterexample().is_none())
    });
    let audits: Vec<&AuditResult> = audits.collect::<Option<_>>()?;
    audits.first()?;
    let total = |of: fn(&AuditResult) -> u64| audits.iter().copied().map(of).sum::<u64>();
    let mutants = count(total(AuditResult::mutants_run), "mutant");
    let mut text = match total(|audit| audit.gaps.len() as u64) {
        0 if result.status() == Status::Passed => format!("no gap was found among {mutants}"),
        gaps => format!("{} among {mutants}", count(gaps, "gap")),
    };
    let untried = total(|audit| audit.untried);
    if untried > 0 {
        text += &format!("; {} left untried", grouped(untried));
    }
    let bounds = result
        .problems
        .iter()
        .flat_map(|own| own.unreached.iter().flatten());
    match bounds.count() as u64 {
        0 => {}
        bounds => text += &format!("; {} never reached", count(bounds, "bound")),
    }
    Some(text)
}
