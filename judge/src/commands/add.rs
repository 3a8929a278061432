//! `judge add`

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::Path;

use super::console::Stream;
use super::context::{Context, named_problem};
use super::save::{self, CaseName};
use crate::error::{At, Error, Result};
use crate::evaluate::{BuiltProblem, Testcase};
use crate::exec::Worker;
use crate::model::Status;
use crate::paths::relative;
use crate::problem::Problem;
use crate::text::Data;

/// A terminal drops what follows this many bytes of a line.
const MAX_PASTED_LINE: usize = if cfg!(target_os = "linux") {
    4095
} else {
    1023
};

pub fn add(
    context: &Context,
    problem: &Path,
    name: Option<&str>,
    answer: Option<&Path>,
) -> Result<Status> {
    let problem = named_problem(problem)?;
    save::check_writable(&problem)?;
    let is_pasted = io::stdin().is_terminal();
    if answer.is_none() && !is_pasted && needs_given_answer(&problem) {
        return Err(Error::new(
            "this problem needs an answer for each case; give --answer FILE, or set a `reference`",
        ));
    }
    let name = case_name(&problem, name)?;
    let (mut session, built) = context.build_jury(problem.clone(), answer)?;
    let worker = session.pool.worker();
    let input = read_input(context, is_pasted, &worker.temp)?;
    let testcase = if is_pasted && answer.is_none() {
        with_pasted_answer(context, &built, worker, input)?
    } else {
        built
            .prepare(worker, input, answer, None)
            .at("standard input")?
    };
    let (CaseName::Given(stem) | CaseName::Numbered { stem, .. }) = &name;
    built
        .check_group_bounds(worker, stem, &testcase.input)
        .at("standard input")?;
    let note = built
        .why_ruled_out(&testcase)
        .map_or(String::new(), |note| format!(" ({note})"));
    session.check_not_interrupted()?;
    let path = save::create_case(&problem, &name, testcase)?;
    context
        .console
        .print(&format!("added {}{note}\n", relative(&path, &problem.root)));
    Ok(Status::Passed)
}

fn needs_given_answer(problem: &Problem) -> bool {
    problem.needs_answers() && problem.reference.is_none()
}

/// A name that cannot be used is refused before anything is pasted.
fn case_name(problem: &Problem, given: Option<&str>) -> Result<CaseName> {
    let Some(name) = given.map(|name| name.trim_end_matches(".in")) else {
        return Ok(save::free_name(problem, "case"));
    };
    let folder = name.trim_end_matches('/');
    if problem
        .group_bounds
        .iter()
        .any(|group| group.name == folder)
    {
        return Ok(save::free_name(
            problem,
            &save::in_group(Some(folder), "case"),
        ));
    }
    save::check_name(problem, name)?;
    Ok(CaseName::Given(name.into()))
}

fn read_input(context: &Context, is_pasted: bool, temp: &Path) -> Result<Data> {
    let input = if is_pasted {
        let prompt = "Paste the input, then press Ctrl-D on an empty line. Ctrl-C cancels.";
        read_pasted(context, prompt, temp)?
    } else {
        context.read_stdin(temp)?
    };
    if input.size()? == 0 {
        return Err(Error::new(
            "standard input is empty; give the case as in `judge add PROBLEM < FILE`",
        ));
    }
    Ok(input)
}

fn with_pasted_answer(
    context: &Context,
    built: &BuiltProblem,
    worker: &mut Worker,
    input: Data,
) -> Result<Testcase> {
    // Nobody is asked for the answer to an invalid input.
    let input = built.clean(worker, input).at("standard input")?;
    let unanswered = Testcase::unanswered(input, None);
    built.validate(worker, &unanswered).at("standard input")?;

    let answer = read_pasted(context, &answer_prompt(&built.problem), &worker.temp)?;
    let is_blank = answer.head(u64::MAX)?.trim_ascii().is_empty();
    if is_blank && needs_given_answer(&built.problem) {
        return Err(Error::new(
            "no answer was pasted, so nothing was added; if the answer is empty, give --answer /dev/null",
        ));
    }
    let file = answer.as_file(worker.file("pasted-answer"))?;
    let given = (!is_blank).then_some(&*file);
    let prepared = built.prepare(worker, unanswered.input, given, None);
    let mut testcase = prepared.at("standard input").map_err(|mut error| {
        if error.path.as_ref() == Some(&file) {
            error.path = Some("the pasted answer".into());
        }
        error
    })?;
    // A long answer is still in the file that goes away with `answer`.
    if let Some(kept) = &mut testcase.answer {
        *kept = Data::Bytes(kept.head(u64::MAX)?);
    }
    Ok(testcase)
}

fn answer_prompt(problem: &Problem) -> String {
    let otherwise = if problem.knows_answers() {
        " Leave it empty to take the puzzle's."
    } else if problem.reference.is_some() {
        " Leave it empty to take the reference's."
    } else if !problem.needs_answers() {
        " It may be left empty."
    } else {
        ""
    };
    format!("Paste the answer, then press Ctrl-D on an empty line.{otherwise}")
}

fn read_pasted(context: &Context, prompt: &str, temp: &Path) -> Result<Data> {
    context
        .console
        .write(Stream::Stderr, |printer| writeln!(printer.out, "{prompt}"));
    let text = context.read_stdin(temp)?;
    for (number, line) in (1..).zip(BufReader::new(text.open()?).split(b'\n')) {
        if line?.len() >= MAX_PASTED_LINE {
            return Err(Error::new(format!(
                "line {number} is too long for the terminal, which cuts it off after \
                {MAX_PASTED_LINE} bytes; use `judge add PROBLEM --answer FILE < FILE`"
            )));
        }
    }
    Ok(text)
}
