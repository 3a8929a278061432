//! A local judge for competitive programming. `docs/code.md` is the map of these modules.

#[cfg(not(unix))]
compile_error!("judge needs Linux or macOS; on Windows, use it inside WSL (`wsl --install`)");

#[cfg(unix)]
mod build;
#[cfg(unix)]
mod check;
#[cfg(unix)]
mod cli;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod exec;
#[cfg(unix)]
mod model;
#[cfg(unix)]
mod progress;
#[cfg(unix)]
mod project;
#[cfg(unix)]
mod puzzles;
#[cfg(unix)]
mod report;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod schedule;
#[cfg(unix)]
mod search;
#[cfg(unix)]
mod shape;
#[cfg(unix)]
mod text;
#[cfg(unix)]
mod trial;

#[cfg(unix)]
fn main() -> std::process::ExitCode {
    let arguments: Vec<std::ffi::OsString> = std::env::args_os().collect();
    // The judge also starts its own executable, in three roles.
    let rest = arguments.iter().skip(2).cloned();
    match arguments.get(1).and_then(|first| first.to_str()) {
        Some(exec::LAUNCHER_FLAG) => exec::serve(rest),
        Some(exec::REFUSALS_FLAG) => exec::print_refusals(rest),
        Some(build::RECORDER_FLAG) => build::record(rest),
        _ => commands::dispatch(cli::Cli::from_arguments(arguments)).into(),
    }
}

#[cfg(not(unix))]
fn main() {}
