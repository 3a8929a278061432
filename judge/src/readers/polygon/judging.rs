//! What `<judging>` says of how a solution is run: its limits and its files.

use std::time::Duration;

use super::testset::JUDGED;
use super::xml::Element;
use crate::diagnostics::Diagnostics;
use crate::error::Result;
use crate::model::Size;
use crate::problem::{Problem, TimeLimitOrigin, parse_file_name};

const MAX_MILLISECONDS: u64 = 3_600_000;
const MAX_BYTES: u64 = 1 << 40;

pub fn set_limits(problem: &mut Problem, testset: Element<'_>) -> Result<()> {
    let milliseconds = testset
        .required("time-limit")?
        .number(1..=MAX_MILLISECONDS)?;
    problem.limits.time = Duration::from_millis(milliseconds);
    problem.time_limit_origin = TimeLimitOrigin::Stated(super::DESCRIPTOR.into());
    problem.limits.memory = Size(testset.required("memory-limit")?.number(1..=MAX_BYTES)?);
    // A package states neither of these, so they only stop a program that would never end.
    problem.limits.output = Size::from_mib(if problem.interactor.is_some() {
        1024
    } else {
        256
    });
    problem.jury_limits.time = Duration::from_secs(60);
    Ok(())
}

pub fn set_run_files(problem: &mut Problem, judging: Element<'_>) -> Result<()> {
    let file = |attribute: &str, stream: &str| {
        let name = judging.attribute(attribute).filter(|name| *name != stream);
        let name = name.map(parse_file_name).transpose();
        name.map_err(|cause| judging.error(format!("`{attribute}`: {cause}")))
    };
    problem.run_files.input = file("input-file", "stdin")?;
    problem.run_files.output = file("output-file", "stdout")?;
    Ok(())
}

pub fn refuse_several_runs(judging: Element<'_>) -> Result<()> {
    match judging.attribute("run-count") {
        None | Some("1") => Ok(()),
        Some(count) => Err(judging.error(format!(
            "`run-count=\"{count}\"` asks for several runs on each test, which the judge does not do for Polygon packages"
        ))),
    }
}

pub fn warn_of_other_testsets(judging: Element<'_>, diagnostics: &mut Diagnostics) {
    let mut others = judging.all("testset");
    others.retain(|testset| {
        testset.attribute("name") != Some(JUDGED) && !testset.all("tests/test").is_empty()
    });
    let names: Vec<&str> = others
        .iter()
        .filter_map(|other| other.attribute("name"))
        .collect();
    if let Some(first) = others.first() {
        let names = names.join("`, `");
        diagnostics.warn(first.error(format!(
            "only the testset `{JUDGED}` is judged, and not `{names}`"
        )));
    }
}
