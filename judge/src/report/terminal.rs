//! The text for people.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{Surprise, figures, limits, remarks, show_ms, status, summary};
use crate::model::{Fault, ProblemReport, Report, Size, SolutionReport, Verdict};
use crate::text::{count, printable};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
/// How many entries of a list are shown without `-v`.
const LISTED: usize = 20;

pub struct Printer<'a> {
    pub out: &'a mut dyn Write,
    pub has_colour: bool,
    pub is_verbose: bool,
}

/// A name may hold a newline, and must still not start a line of its own.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

impl Printer<'_> {
    fn paint(&self, style: Style, text: &str) -> String {
        if self.has_colour {
            format!("{style}{}{style:#}", one_line(text))
        } else {
            one_line(text)
        }
    }

    fn shown(&self, available: usize) -> usize {
        if self.is_verbose {
            available
        } else {
            available.min(LISTED)
        }
    }

    pub fn results(&mut self, report: &Report) -> io::Result<()> {
        let width = report
            .solutions
            .iter()
            .map(|solution| solution.solution.chars().count())
            .max()
            .unwrap_or(0)
            .min(64);
        for problem in &report.problems {
            self.problem(report, problem, width)?;
        }
        for surprise in report.solutions.iter().filter_map(Surprise::first_of) {
            self.surprise(&surprise)?;
        }
        if let Some(changes) = &report.baseline {
            let is_same = changes
                .lists()
                .iter()
                .all(|(_, entries)| entries.is_empty());
            writeln!(
                self.out,
                "{}{}",
                self.paint(BOLD, "since the baseline:"),
                if is_same { " no change" } else { "" }
            )?;
            for (kind, entries) in changes.lists() {
                self.list(entries, |entry| format!("  {kind}: {}", one_line(entry)))?;
            }
            writeln!(self.out)?;
        }
        for skip in &report.skipped {
            writeln!(
                self.out,
                "{} {}",
                self.paint(YELLOW, "skipped:"),
                one_line(&skip.to_string())
            )?;
        }
        Ok(())
    }

    fn list<T>(&mut self, entries: &[T], line: impl Fn(&T) -> String) -> io::Result<()> {
        let shown = self.shown(entries.len());
        entries[..shown]
            .iter()
            .try_for_each(|entry| writeln!(self.out, "{}", line(entry)))?;
        if shown < entries.len() {
            writeln!(
                self.out,
                "  … and {} more, which -v lists",
                entries.len() - shown
            )?;
        }
        Ok(())
    }

    fn problem(
        &mut self,
        report: &Report,
        problem: &ProblemReport,
        width: usize,
    ) -> io::Result<()> {
        let title = if problem.title.is_empty() {
            String::new()
        } else {
            format!("  {}", one_line(&problem.title))
        };
        writeln!(
            self.out,
            "{}{title}  {}",
            self.paint(BOLD, &problem.id),
            self.paint(DIM, &format!("({})", limits(problem)))
        )?;
        for solution in report.solutions_of(&problem.id) {
            self.solution(solution, width)?;
        }
        for module in report
            .modules
            .iter()
            .filter(|module| self.is_verbose && module.problem == problem.id)
        {
            let line = format!(
                "{} is a module of a solution, and is not judged",
                module.path
            );
            writeln!(self.out, "  {}", self.paint(DIM, &line))?;
        }
        for remark in remarks(report, problem) {
            writeln!(self.out, "  {}", one_line(&remark))?;
        }
        for solution in report
            .solutions_of(&problem.id)
            .filter(|solution| solution.ok)
        {
            let Some(slowest) = solution
                .search
                .as_ref()
                .and_then(|search| search.slowest.as_ref())
            else {
                continue;
            };
            let input: Vec<&str> = slowest.input.lines().collect();
            let input: String = input.join(" / ").chars().take(100).collect();
            let line = format!(
                "slowest input of {} ({}): {input}",
                solution.solution,
                show_ms(slowest.cpu_ms)
            );
            writeln!(self.out, "  {}", self.paint(DIM, &line))?;
        }
        writeln!(self.out)
    }

    fn solution(&mut self, solution: &SolutionReport, width: usize) -> io::Result<()> {
        let (style, mark) = match solution.verdict {
            _ if Surprise::first_of(solution).is_some() => (RED.bold(), "FAIL"),
            Verdict::Skip => (YELLOW, "-"),
            _ => (GREEN, "ok"),
        };
        let [passed, time, memory] = figures(solution);
        let note = if solution.ok && solution.verdict != Verdict::Ac {
            "  as expected"
        } else {
            ""
        };
        let (verdict, name) = (
            self.paint(style, &format!("{mark:4} {:4}", solution.verdict)),
            one_line(&solution.solution),
        );
        writeln!(
            self.out,
            "  {verdict} {name:width$}  {passed:>7}  {time:>7}  {memory:>8}{}",
            self.paint(DIM, note)
        )?;
        for case in solution.cases().iter().filter(|_| self.is_verbose) {
            let time = case.cpu_ms.map_or(String::new(), show_ms);
            let memory = case
                .memory_kib
                .map_or(String::new(), |kib| Size::from_kib(kib).to_string());
            let line = format!(
                "{:4} {:width$}  {:7}  {time:>7}  {memory:>8}  {}",
                case.verdict, case.case, "", case.message
            );
            writeln!(
                self.out,
                "       {}",
                self.paint(
                    if case.verdict.is_failure() { RED } else { DIM },
                    line.trim_end()
                )
            )?;
        }
        Ok(())
    }

    fn surprise(&mut self, surprise: &Surprise<'_>) -> io::Result<()> {
        writeln!(
            self.out,
            "{}",
            self.paint(
                RED.bold(),
                &format!(
                    "FAIL {}: {}",
                    surprise.solution.solution,
                    surprise.headline()
                )
            )
        )?;
        if surprise.verdict == Verdict::Ce {
            self.section("the compiler says", surprise.message)?;
        } else {
            writeln!(self.out, "  {}", one_line(surprise.message))?;
        }
        for (title, text) in surprise.sections() {
            self.section(title, text)?;
        }
        for note in surprise.notes {
            writeln!(self.out, "  {}", one_line(note))?;
        }
        let others: Vec<&str> = surprise
            .solution
            .surprises()
            .skip(1)
            .map(|case| &*case.case)
            .collect();
        if !others.is_empty() {
            let names = others[..others.len().min(4)].join(", ")
                + if others.len() > 4 { ", …" } else { "" };
            writeln!(
                self.out,
                "  it also fails {}: {}",
                count(others.len() as u64, "other case"),
                one_line(&names)
            )?;
        }
        if let Some(command) = surprise.command() {
            writeln!(self.out, "  run it again: {}", self.paint(BOLD, &command))?;
        }
        writeln!(self.out)
    }

    pub fn section(&mut self, title: &str, text: &str) -> io::Result<()> {
        writeln!(self.out, "  {}", self.paint(DIM, &format!("{title}:")))?;
        for line in text.lines() {
            let style = match line.chars().next().filter(|_| title.starts_with("diff")) {
                Some('-') => GREEN,
                Some('+') => RED,
                _ => Style::new(),
            };
            writeln!(
                self.out,
                "  {} {}",
                self.paint(DIM, "|"),
                self.paint(style, line)
            )?;
        }
        Ok(())
    }

    pub fn faults(&mut self, warnings: &[Fault], errors: &[Fault]) -> io::Result<()> {
        for (label, style, faults) in [("warning:", YELLOW, warnings), ("error:", RED, errors)] {
            let label = self.paint(style.bold(), label);
            self.list(faults, |fault| {
                let fault = Fault {
                    path: one_line(&fault.path),
                    ..fault.clone()
                };
                format!(
                    "{label} {}",
                    printable(fault.to_string().trim_end()).replace('\n', "\n  | ")
                )
            })?;
        }
        Ok(())
    }

    pub fn last_line(&mut self, report: &Report) -> io::Result<()> {
        writeln!(
            self.out,
            "{}: {}",
            self.paint(if report.ok { GREEN } else { RED }.bold(), status(report)),
            summary(report)
        )
    }
}
