//! The text for people. It is always styled; the stream drops the styles where they are not wanted.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::audit::{gap_notes, gap_sections, gap_title};
use super::evidence::{Section, Tone};
use super::failure::Failure;
use super::scores::{ScoreCell, ScoreTable};
use super::summary::{figures, limits, remarks, status_word, summary};
use crate::diagnostics::Diagnostic;
use crate::model::{
    AuditResult, CaseResult, Changes, FirstFailure, Gap, ProblemResult, RunResult, SolutionResult,
    Status, Verdict, show_duration,
};
use crate::text::{count, printable};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();

/// How many entries of a list are shown without `-v`.
const MAX_LISTED: usize = 20;
/// A longer name of a solution does not widen the table.
const MAX_NAME_WIDTH: usize = 64;

const CASE_INDENT: usize = 7;

pub struct Printer<'a> {
    pub out: &'a mut dyn Write,
    pub is_verbose: bool,
}

/// A name may hold a newline, and must still not start a line of its own.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", one_line(text))
}

impl Printer<'_> {
    pub fn results(&mut self, result: &RunResult) -> io::Result<()> {
        let widths = result
            .solutions()
            .map(|solution| solution.name.chars().count());
        let width = widths.max().unwrap_or(0).min(MAX_NAME_WIDTH);
        for problem in &result.problems {
            self.problem(problem, width)?;
        }
        for failure in result.solutions().filter_map(Failure::first_of) {
            self.failure(&failure)?;
        }
        if let Some(changes) = &result.baseline {
            self.changes(changes)?;
        }
        for skipped in result.diagnostics.skipped() {
            writeln!(
                self.out,
                "{} {}",
                paint(YELLOW, "skipped:"),
                one_line(&skipped.to_string())
            )?;
        }
        Ok(())
    }

    fn list(&mut self, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
        let total = lines.len();
        let shown = if self.is_verbose {
            total
        } else {
            total.min(MAX_LISTED)
        };
        for line in lines.take(shown) {
            writeln!(self.out, "{line}")?;
        }
        if shown < total {
            writeln!(self.out, "  … and {} more, which -v lists", total - shown)?;
        }
        Ok(())
    }

    fn note(&mut self, style: Style, line: &str) -> io::Result<()> {
        writeln!(self.out, "  {}", paint(style, line))
    }

    fn changes(&mut self, changes: &Changes) -> io::Result<()> {
        let is_same = changes
            .lists()
            .iter()
            .all(|(_, entries)| entries.is_empty());
        let ending = if is_same { " no change" } else { "" };
        writeln!(self.out, "{}{ending}", paint(BOLD, "since the baseline:"))?;
        for (kind, entries) in changes.lists() {
            self.list(
                entries
                    .iter()
                    .map(|entry| format!("  {kind}: {}", one_line(&entry.to_string()))),
            )?;
        }
        writeln!(self.out)
    }

    fn problem(&mut self, problem: &ProblemResult, width: usize) -> io::Result<()> {
        write!(self.out, "{}", paint(BOLD, &problem.id))?;
        if !problem.title.is_empty() {
            write!(self.out, "  {}", one_line(&problem.title))?;
        }
        self.note(DIM, &format!("({})", limits(problem)))?;
        for solution in &problem.solutions {
            self.solution(solution, width)?;
        }
        if self.is_verbose {
            for module in &problem.modules {
                self.note(
                    DIM,
                    &format!("{module} is a module of a solution, and is not judged"),
                )?;
            }
        }
        for remark in remarks(problem) {
            self.note(Style::new(), &remark)?;
        }
        for solution in &problem.solutions {
            self.slowest_input(solution)?;
            if let Some(audit) = solution.audit.as_ref().filter(|_| self.is_verbose) {
                self.survivors(audit)?;
            }
        }
        if let Some(table) = ScoreTable::of(problem) {
            writeln!(self.out)?;
            self.score_table(problem, &table, width)?;
        }
        writeln!(self.out)
    }

    fn score_table(
        &mut self,
        problem: &ProblemResult,
        table: &ScoreTable,
        name_width: usize,
    ) -> io::Result<()> {
        let column_width = |column: usize| {
            let cells = table.rows.iter().map(|row| &row[column].text);
            let texts = cells.chain([&table.heads[column], &table.maxima[column]]);
            texts.map(|text| text.chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..table.heads.len()).map(column_width).collect();
        let mut line = |name: &str, cells: Vec<(Style, &String)>| {
            write!(self.out, "  {:name_width$}", one_line(name))?;
            for ((style, text), width) in cells.into_iter().zip(&widths) {
                write!(self.out, "  {}", paint(style, &format!("{text:>width$}")))?;
            }
            writeln!(self.out)
        };
        line("", table.heads.iter().map(|text| (BOLD, text)).collect())?;
        line(
            "out of",
            table.maxima.iter().map(|text| (DIM, text)).collect(),
        )?;
        for (solution, row) in problem.solutions.iter().zip(&table.rows) {
            let style = |cell: &ScoreCell| if cell.is_failure { RED } else { Style::new() };
            let cells = row.iter().map(|cell| (style(cell), &cell.text));
            line(&solution.name, cells.collect())?;
        }
        Ok(())
    }

    fn slowest_input(&mut self, solution: &SolutionResult) -> io::Result<()> {
        let slowest = solution.search().and_then(|search| search.slowest.as_ref());
        let Some(slowest) = slowest.filter(|_| solution.grade().is_ok) else {
            return Ok(());
        };
        let lines: Vec<&str> = slowest.excerpt.lines().collect();
        let input: String = lines.join(" / ").chars().take(100).collect();
        self.note(
            DIM,
            &format!(
                "slowest input of {} ({}): {input}",
                solution.name,
                show_duration(slowest.cpu)
            ),
        )
    }

    fn solution(&mut self, solution: &SolutionResult, width: usize) -> io::Result<()> {
        let grade = solution.grade();
        let (style, mark) = if grade.is_unexpected() {
            (RED.bold(), "FAIL")
        } else if grade.verdict == Verdict::Skip {
            (YELLOW, "-")
        } else {
            (GREEN, "ok")
        };
        let verdict = paint(style, &format!("{mark:4} {:4}", grade.verdict));
        let name = one_line(&solution.name);
        let [passed, time, memory] = figures(solution);
        write!(
            self.out,
            "  {verdict} {name:width$}  {passed:>7}  {time:>7}  {memory:>8}"
        )?;
        let is_unscored = solution
            .score
            .as_ref()
            .is_some_and(|own| own.points().is_none());
        if grade.is_ok && grade.verdict != Verdict::Ac && !is_unscored {
            write!(self.out, "{}", paint(DIM, "  as expected"))?;
        } else if grade.verdict == Verdict::Ac && !solution.gaps().is_empty() {
            write!(self.out, "{}", paint(DIM, "  the cases have gaps"))?;
        }
        writeln!(self.out)?;
        if self.is_verbose {
            self.cases(solution, width)?;
        }
        Ok(())
    }

    /// What the failure that is shown in full will say is left out here.
    fn cases(&mut self, solution: &SolutionResult, width: usize) -> io::Result<()> {
        let failure = Failure::first_of(solution);
        if failure
            .as_ref()
            .is_none_or(|failure| failure.sections().is_empty())
        {
            self.section_at(CASE_INDENT, &Section::of_warnings(solution))?;
        }
        let failed_case = failure.and_then(|failure| failure.case);
        for case in solution.cases() {
            self.case(case, width)?;
            if let Some(detail) = &case.judgement.detail
                && failed_case != Some(&case.name)
            {
                let stderr = Section::plain("standard error", &detail.stderr);
                self.section_at(CASE_INDENT + 5, &stderr)?;
            }
        }
        Ok(())
    }

    fn case(&mut self, case: &CaseResult, width: usize) -> io::Result<()> {
        let time = case.cpu().map(show_duration).unwrap_or_default();
        let memory = case
            .memory()
            .map(|memory| memory.to_string())
            .unwrap_or_default();
        let (verdict, name, reason) = (case.verdict(), &case.name, &case.judgement.reason);
        let points = case.points.map(|own| own.to_string()).unwrap_or_default();
        let line =
            format!("{verdict:4} {name:width$}  {points:>7}  {time:>7}  {memory:>8}  {reason}");
        let style = if verdict.is_failure() { RED } else { DIM };
        writeln!(
            self.out,
            "{:CASE_INDENT$}{}",
            "",
            paint(style, line.trim_end())
        )
    }

    fn failure(&mut self, failure: &Failure<'_>) -> io::Result<()> {
        let headline = format!("FAIL {}: {}", failure.solution.name, failure.headline());
        writeln!(self.out, "{}", paint(RED.bold(), &headline))?;
        if failure.verdict == Verdict::Ce {
            self.section(&Section::plain("the compiler says", &failure.message))?;
        } else {
            self.note(Style::new(), &failure.message)?;
        }
        for section in failure.sections() {
            self.section(&section)?;
        }
        for note in failure.notes {
            self.note(Style::new(), &note.to_string())?;
        }
        self.other_failures(failure.solution)?;
        if let Some(audit) = &failure.solution.audit {
            self.gaps(audit)?;
        }
        if let Some(command) = failure.command() {
            writeln!(self.out, "  run it again: {}", paint(BOLD, &command))?;
        }
        writeln!(self.out)
    }

    pub fn first_failure(&mut self, found: &FirstFailure<'_>) -> io::Result<()> {
        let FirstFailure {
            solution,
            size,
            judgement,
        } = found;
        let label = paint(RED.bold(), &format!("found {}:", judgement.verdict));
        let line = one_line(&format!("{solution}, on {size}: {}", judgement.reason));
        writeln!(self.out, "{label} {line}")
    }

    pub fn found_gap(&mut self, file: &str, gap: &Gap) -> io::Result<()> {
        let label = paint(RED.bold(), "found a gap:");
        let line = one_line(&format!("{file}, {}", gap_title(gap)));
        writeln!(self.out, "{label} {line}")
    }

    fn gaps(&mut self, audit: &AuditResult) -> io::Result<()> {
        let shown = if self.is_verbose {
            usize::MAX
        } else {
            MAX_LISTED
        };
        for gap in audit.gaps_by_line().into_iter().take(shown) {
            writeln!(self.out)?;
            for section in gap_sections(gap) {
                self.section(&section)?;
            }
            for note in gap_notes(gap) {
                self.note(Style::new(), &note)?;
            }
        }
        match audit.gaps.len().saturating_sub(shown) {
            _ if audit.gaps.is_empty() => Ok(()),
            0 => writeln!(self.out),
            more => writeln!(self.out, "\n  … and {more} more, which -v lists"),
        }
    }

    /// The mutants that passed the cases, and every input that they were given.
    fn survivors(&mut self, audit: &AuditResult) -> io::Result<()> {
        for change in &audit.survivors {
            let line = format!("{}, line {}: {}", audit.file, change.line, change.what);
            self.note(DIM, &format!("no failure was found for {line}"))?;
        }
        Ok(())
    }

    fn other_failures(&mut self, solution: &SolutionResult) -> io::Result<()> {
        const MAX_NAMED: usize = 4;
        let mut names: Vec<&str> = solution
            .unexpected_cases()
            .skip(1)
            .map(|case| &*case.name)
            .collect();
        if names.is_empty() {
            return Ok(());
        }
        let total = count(names.len() as u64, "other case");
        if names.len() > MAX_NAMED {
            names.truncate(MAX_NAMED);
            names.push("…");
        }
        self.note(
            Style::new(),
            &format!("it also fails {total}: {}", names.join(", ")),
        )
    }

    pub fn section(&mut self, section: &Section) -> io::Result<()> {
        self.section_at(2, section)
    }

    /// Prints nothing for an empty section.
    fn section_at(&mut self, indent: usize, section: &Section) -> io::Result<()> {
        if section.lines.is_empty() {
            return Ok(());
        }
        let indent = " ".repeat(indent);
        writeln!(
            self.out,
            "{indent}{}",
            paint(DIM, &format!("{}:", section.title))
        )?;
        for line in &section.lines {
            let style = match line.tone {
                Tone::Plain => Style::new(),
                Tone::Expected => GREEN,
                Tone::Got => RED,
            };
            writeln!(
                self.out,
                "{indent}{} {}",
                paint(DIM, "|"),
                paint(style, &line.text)
            )?;
        }
        Ok(())
    }

    pub fn warnings(&mut self, warnings: &BTreeSet<Diagnostic>) -> io::Result<()> {
        self.diagnostics(&paint(YELLOW.bold(), "warning:"), warnings)
    }

    pub fn errors(&mut self, errors: &BTreeSet<Diagnostic>) -> io::Result<()> {
        self.diagnostics(&paint(RED.bold(), "error:"), errors)
    }

    fn diagnostics(&mut self, label: &str, all: &BTreeSet<Diagnostic>) -> io::Result<()> {
        self.list(all.iter().map(|diagnostic| {
            let text = Diagnostic {
                path: one_line(&diagnostic.path),
                ..diagnostic.clone()
            }
            .to_string();
            format!(
                "{label} {}",
                printable(text.trim_end()).replace('\n', "\n  | ")
            )
        }))
    }

    pub fn last_line(&mut self, result: &RunResult) -> io::Result<()> {
        let status = result.status();
        let colour = if status == Status::Passed { GREEN } else { RED };
        writeln!(
            self.out,
            "{}: {}",
            paint(colour.bold(), status_word(status)),
            summary(result)
        )
    }
}
