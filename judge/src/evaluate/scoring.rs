//! Asks a scored problem's programs for points: the checker for a case, and the grader for a group.

use std::io::Read;

use super::BuiltProblem;
use super::outputs::feedback_file;
use crate::error::{Error, Result};
use crate::exec::{Stdin, Worker};
use crate::model::{Award, AwardError, GroupOutcome, Judgement, Points, Reason, Role, Verdict};
use crate::text::Data;

/// Of a score's file, and of a grader's answer.
const MAX_BYTES: u64 = 200;

/// Those that a grader may print.
const GRADERS_VERDICTS: [(&str, Verdict); 6] = [
    ("AC", Verdict::Ac),
    ("WA", Verdict::Wa),
    ("TLE", Verdict::Tle),
    ("RTE", Verdict::Re),
    ("OLE", Verdict::Ole),
    ("MLE", Verdict::Mle),
];

impl BuiltProblem {
    /// What the checker gave in `judgement`, which must be the last that `worker` made.
    pub fn award(
        &self,
        worker: &Worker,
        judgement: &Judgement,
    ) -> Result<Option<Award>, AwardError> {
        if self.problem.scoring.is_none() || !self.has_jury_programs() {
            return Ok(None);
        }
        if let Reason::GavePoints { role, points, .. } = judgement.reason {
            // After an interactor's points, the checker was never asked.
            let has_last_word = role == Role::Checker || self.checkers.is_empty();
            return Ok(has_last_word.then_some(Award::Testlib(points)));
        }
        if !matches!(judgement.verdict, Verdict::Ac | Verdict::Wa) {
            return Ok(None);
        }
        let score = read_points(worker, "score.txt")?.map(Award::Score);
        let multiplier = read_points(worker, "score_multiplier.txt")?.map(Award::Multiplier);
        match score.or(multiplier) {
            Some(_) if score.is_some() && multiplier.is_some() => Err(AwardError::BothFiles),
            Some(_) if judgement.verdict == Verdict::Wa => Err(AwardError::WithRejection),
            award => Ok(award),
        }
    }

    pub fn ask_grader(
        &self,
        worker: &mut Worker,
        arguments: &[String],
        members: &[GroupOutcome],
    ) -> Result<GroupOutcome> {
        let Some(grader) = &self.grader else {
            return Err(Error::new("a group needs a grader, and there is none"));
        };
        let lines: String = members.iter().map(graders_line).collect();
        let input = Data::Bytes(lines.into());
        let launcher = worker.jury()?;
        launcher.provide(&grader.program.companions())?;
        let arguments = arguments.iter().map(Into::into).collect();
        let mut running = launcher.run(&grader.profile, arguments, Stdin::Data(&input))?;
        let mut printed: Vec<u8> = Vec::new();
        running.by_ref().take(MAX_BYTES).read_to_end(&mut printed)?;

        if let Some(failure) = grader.failure(&running.finish()?) {
            let cause = format!("the grader failed: {}", failure.reason);
            return Err(Error::at(grader.path(), cause));
        }
        let printed = String::from_utf8_lossy(&printed);
        parse_graders_line(&printed).ok_or_else(|| {
            let cause = format!(
                "the grader should print a solution's verdict and its score, but printed {:?}",
                printed.trim()
            );
            Error::at(grader.path(), cause)
        })
    }
}

fn read_points(worker: &Worker, file: &'static str) -> Result<Option<Points>, AwardError> {
    let path = feedback_file(worker, file);
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = Data::File(path).head(MAX_BYTES).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes).into_owned();
    match text.parse() {
        Ok(points) => Ok(Some(points)),
        Err(_) => Err(AwardError::Unreadable { file, text }),
    }
}

fn graders_line(member: &GroupOutcome) -> String {
    let verdict = match member.verdict {
        Verdict::Re | Verdict::Mle => "RTE".into(),
        other => other.to_string(),
    };
    format!("{verdict} {}\n", member.points.0)
}

fn parse_graders_line(line: &str) -> Option<GroupOutcome> {
    let (name, points) = line.trim().split_once(char::is_whitespace)?;
    let (_, verdict) = GRADERS_VERDICTS.iter().find(|(known, _)| *known == name)?;
    Some(GroupOutcome {
        verdict: *verdict,
        points: points.parse().ok()?,
    })
}
