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
    if arguments.get(1).is_some_and(|first| first == exec::LAUNCHER_FLAG) {
        return exec::serve(arguments.into_iter().skip(2));
    }
    commands::dispatch(cli::Cli::from_arguments(arguments)).into()
}

#[cfg(not(unix))]
fn main() {}
