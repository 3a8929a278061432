//! `judge gen`

use std::io::{self, Write};

use fastrand::Rng;

use super::console::Stream;
use super::context::{Context, all_narrowings, named_problem};
use crate::cli::GenArgs;
use crate::error::{Error, Result};
use crate::model::Status;
use crate::problem::Problem;
use crate::readers::shape_of_flag;
use crate::shape::{DrawOptions, NoInputFound, Scale, Shape};

/// Without `--max`, an input is small enough to read.
const READABLE_GROWTH: u64 = 10;

pub fn generate(context: &Context, arguments: &GenArgs) -> Result<Status> {
    let problem = arguments
        .problem
        .as_deref()
        .map(named_problem)
        .transpose()?;
    let narrowings = match &problem {
        Some(problem) => {
            all_narrowings(problem, arguments.group.as_deref(), &arguments.narrowings)?
        }
        None => arguments.narrowings.clone(),
    };
    let shape = given_shape(arguments, problem.as_deref())?;
    let shape = shape.narrowed(&narrowings).map_err(Error::new)?;
    let seed = arguments.seed.unwrap_or_else(|| new_seed(context));
    let scale = if arguments.max {
        Scale::Max
    } else {
        Scale::Growth(READABLE_GROWTH)
    };
    let options = DrawOptions {
        // The text is streamed, so the parser's limit on a shape is limit enough.
        max_bytes: 4 << 30,
        is_cancelled: &|| context.cancel.is_requested(),
        ..DrawOptions::default()
    };
    let mut out = io::stdout().lock();
    let drawn = shape.draw_to(&mut Rng::with_seed(seed), scale, options, &mut out);
    match drawn.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => Ok(Status::Passed),
        Err(NoInputFound::Unwritable(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            Ok(Status::Passed)
        }
        Err(NoInputFound::Unwritable(error)) => Err(Error::at("standard output", error)),
        Err(error) => Err(Error::new(error)),
    }
}

fn given_shape(arguments: &GenArgs, problem: Option<&Problem>) -> Result<Shape> {
    if let Some(text) = &arguments.input {
        return shape_of_flag(text);
    }
    let shape = problem.and_then(|problem| problem.shape.clone());
    shape.ok_or_else(|| {
        Error::new(
            "the problem has no input shape; set `input` in judge.toml, or give one as in \
             --input 'n = int(1, 9); ints(n, 0, 99)'",
        )
    })
}

/// Says which it is, so that the input can be made again.
fn new_seed(context: &Context) -> u64 {
    let seed = fastrand::u64(..1_000_000);
    if !context.console.flags.quiet {
        context.console.write(Stream::Stderr, |printer| {
            writeln!(printer.out, "drawn with --seed {seed}")
        });
    }
    seed
}
