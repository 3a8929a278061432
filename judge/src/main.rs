//! A local judge for competitive programming. `docs/code.md` is the map of these modules.

#[cfg(not(unix))]
compile_error!("judge needs Linux or macOS; on Windows, use it inside WSL (`wsl --install`)");

#[cfg(unix)]
mod build;
#[cfg(unix)]
mod bundle;
#[cfg(unix)]
mod checkers;
#[cfg(unix)]
mod cli;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod copies;
#[cfg(unix)]
mod diagnostics;
#[cfg(unix)]
mod error;
#[cfg(unix)]
mod evaluate;
#[cfg(unix)]
mod exec;
#[cfg(unix)]
mod jury;
#[cfg(unix)]
mod merge;
#[cfg(unix)]
mod model;
#[cfg(unix)]
mod mutate;
#[cfg(unix)]
mod paths;
#[cfg(unix)]
mod problem;
#[cfg(unix)]
mod readers;
#[cfg(unix)]
mod report;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod search;
#[cfg(all(test, unix))]
mod seeded;
#[cfg(unix)]
mod session;
#[cfg(unix)]
mod shape;
#[cfg(unix)]
mod text;

#[cfg(unix)]
fn main() -> std::process::ExitCode {
    let arguments: Vec<std::ffi::OsString> = std::env::args_os().collect();
    // The judge also starts its own executable, in three roles.
    let rest = arguments.iter().skip(2).cloned();
    match arguments.get(1).and_then(|first| first.to_str()) {
        Some(exec::LAUNCHER_FLAG) => exec::serve(rest),
        Some(exec::FILE_TROUBLE_FLAG) => exec::print_file_trouble(rest),
        Some(build::RECORDER_FLAG) => build::record(rest),
        _ => commands::dispatch(cli::Cli::from_arguments(arguments))
            .exit_code()
            .into(),
    }
}

#[cfg(not(unix))]
fn main() {}
