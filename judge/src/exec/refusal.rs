//! Finds out which file the sandbox keeps from a program, by running it again under a tracer.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{FileEvent, Launcher, Profile, Restriction, Stdin, Worker, os};
use crate::text::Data;

/// The first argument that makes the judge's executable a finder of refusals.
pub const REFUSALS_FLAG: &str = "--internal-refusals";

/// Runtimes look here for settings that they do without.
const OPTIONAL: [&str; 7] = [
    "/etc", "/proc", "/sys", "/run", "/var/run", "/var/lib", "/dev",
];

#[derive(Serialize, Deserialize)]
pub enum RefusedFile {
    Read(PathBuf),
    Write(PathBuf),
}

/// The last refusal within `time`. The run is confined as any other, and its output is dropped.
pub fn find_refusal(
    worker: &Worker,
    profile: &Profile,
    arguments: Vec<OsString>,
    input: &Data,
    time: Duration,
) -> io::Result<Option<RefusedFile>> {
    let Some(mut access) = profile
        .access
        .clone()
        .filter(|_| os::confinement_gap().is_none())
    else {
        return Ok(None);
    };
    let tracer = os::own_executable()?;
    access.readable.push(tracer.clone());
    let command = [
        vec![tracer.into(), REFUSALS_FLAG.into()],
        profile.command.clone(),
    ]
    .concat();
    let mut traced = Profile::new(command, profile.limits);
    traced.limits.time = time.min(profile.limits.time);
    traced.environment = profile.environment.clone();
    traced.access = Some(access);

    let mut launcher = Launcher::start(&worker.temp, Restriction::AllowingTracing, &worker.cancel)?;
    let mut lines = String::new();
    launcher
        .run(&traced, arguments, Stdin::Data(input))?
        .take(1 << 20)
        .read_to_string(&mut lines)?;
    Ok(lines
        .lines()
        .rev()
        .find_map(|line| serde_json::from_str(line).ok()))
}

/// Runs the command in `arguments`, and prints a line for each file that it is refused. This
/// process is in the same sandbox, so it can try each file itself.
pub fn print_refusals(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let scratch = std::env::current_dir().unwrap_or_default();
    let mut command = Command::new(arguments.next().unwrap_or_default());
    command
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let _ = os::trace(command, &mut |event| {
        if let Some(Ok(line)) = refusal(event, &scratch).map(|file| serde_json::to_string(&file)) {
            println!("{line}");
        }
    });
    ExitCode::SUCCESS
}

fn refusal(event: FileEvent, scratch: &Path) -> Option<RefusedFile> {
    let is_optional = |path: &Path| {
        OPTIONAL.iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
    };
    match event {
        FileEvent::Read(path) if !is_optional(&path) && (path.is_file() || path.is_dir()) => {
            let is_denied = File::open(&path).err()?.kind() == io::ErrorKind::PermissionDenied;
            let real = path.canonicalize().ok()?;
            (is_denied && !is_optional(&real)).then_some(RefusedFile::Read(real))
        }
        FileEvent::Write(path) | FileEvent::Update(path) | FileEvent::Create(path)
            if !is_optional(&path) && !path.is_dir() =>
        {
            let real = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
            (!real.starts_with(scratch)).then_some(RefusedFile::Write(real))
        }
        _ => None,
    }
}
