//! The launcher process: small, single-threaded, and the owner of all that its programs start.

use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;

use super::channel::{Channel, Request, Tag};
use super::os::{self, System};
use super::supervise::Supervisor;
use super::watchdog::Watchdog;
use super::{Observed, Profile, Restriction, Streams};

/// The first argument that makes the judge's executable a launcher.
pub const LAUNCHER_FLAG: &str = "--internal-launcher";

/// A profile, ready for the kernel.
struct Prepared {
    profile: Profile,
    command: Vec<CString>,
    environment: Vec<CString>,
    folder: CString,
    ruleset: Option<OwnedFd>,
}

struct Server {
    supervisor: Supervisor,
    scratch: PathBuf,
    profiles: Vec<Profile>,
    prepared: Vec<Prepared>,
    input: Option<io::Result<OwnedFd>>,
}

/// Serves the socket on standard input until it closes.
pub fn serve(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let restriction = Restriction::from_argument(&arguments.next().unwrap_or_default());
    match Server::new(restriction, arguments.next().unwrap_or_default().into()) {
        Ok(mut server) => {
            while server.handle_message().is_ok() {}
            // The judge may have been killed, and then nobody else will.
            let _ = std::fs::remove_dir_all(&server.scratch);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: the launcher could not start: {error}");
            ExitCode::FAILURE
        }
    }
}

impl Restriction {
    pub(super) fn as_argument(self) -> &'static str {
        match self {
            Restriction::None => "none",
            Restriction::Full => "full",
            Restriction::AllowingTracing => "tracing",
        }
    }

    fn from_argument(word: &OsStr) -> Restriction {
        let others = [Restriction::None, Restriction::AllowingTracing];
        others
            .into_iter()
            .find(|one| word == one.as_argument())
            .unwrap_or(Restriction::Full)
    }
}

impl Server {
    fn new(restriction: Restriction, scratch: PathBuf) -> io::Result<Server> {
        let system = System::new(restriction)?;
        let channel = Channel::new(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
        let supervisor = Supervisor::new(system, channel);
        Ok(Server {
            supervisor,
            scratch,
            profiles: Vec::new(),
            prepared: Vec::new(),
            input: None,
        })
    }

    fn handle_message(&mut self) -> io::Result<()> {
        let channel = &mut self.supervisor.channel;
        match channel.receive()? {
            Tag::Define => self
                .profiles
                .push(serde_json::from_slice(channel.payload())?),
            Tag::Forget => self.prepared.clear(),
            Tag::Input => self.input = Some(os::memory_file(channel.payload(), &self.scratch)),
            Tag::Run => {
                let request: Request = serde_json::from_slice(channel.payload())?;
                let result = self.run(&request).map_err(|error| error.to_string());
                let channel = &mut self.supervisor.channel;
                channel.queue_value(Tag::Done, &result)?;
                channel.flush(&[])?;
            }
            // A `Stop` that crossed with the end of its run.
            _ => {}
        }
        Ok(())
    }

    fn run(&mut self, request: &Request) -> io::Result<Observed> {
        let mut files = std::mem::take(&mut self.supervisor.channel.files);
        let (stdin, is_users_file) = match self.input.take() {
            Some(input) => (input?, false),
            None => (files.pop_front().ok_or(io::ErrorKind::InvalidInput)?, true),
        };
        while let Some(profile) = self.profiles.pop() {
            self.supervisor.system.has_grown.set(true);
            self.prepared.push(self.prepare(profile)?);
        }
        let prepared = self
            .prepared
            .iter()
            .find(|known| known.profile.id == request.profile);
        let prepared =
            prepared.ok_or_else(|| io::Error::other("the program could not be set up"))?;
        let profile = &prepared.profile;

        // Opening `/dev/stdin` opens the file behind it, which then needs a rule of its own.
        let own_ruleset = match &profile.access {
            Some(access) if is_users_file => {
                self.supervisor.system.has_grown.set(true);
                os::ruleset(access, &self.scratch, Some(stdin.as_fd()))?
            }
            _ => None,
        };
        let (output, stdout) = match files.pop_front() {
            Some(pipe) => (None, pipe),
            None => io::pipe().map(|(reader, writer)| (Some(reader), writer.into()))?,
        };
        let (errors, stderr) = io::pipe()?;
        let arguments = c_strings(&request.arguments)?;
        let watchdog = Watchdog::new(profile, &self.scratch, request.partner);
        let merged = profile.streams == Streams::Merged;
        let started = self.supervisor.system.spawn(&os::Spawn {
            command: [&prepared.command, &arguments],
            environment: &prepared.environment,
            folder: &prepared.folder,
            streams: [
                stdin.as_fd(),
                stdout.as_fd(),
                if merged {
                    stdout.as_fd()
                } else {
                    stderr.as_fd()
                },
            ],
            limits: profile.limits,
            ruleset: own_ruleset
                .as_ref()
                .or(prepared.ruleset.as_ref())
                .map(AsFd::as_fd),
        });
        let pid = started.map_err(|error| {
            io::Error::other(format!(
                "cannot start {}: {error}",
                profile.command[0].display()
            ))
        })?;
        // Our own pipes stay open, so that their closing wakes nobody; a partner must see it.
        let _kept_open = output.is_some().then_some(stdout);
        self.supervisor
            .supervise(pid, profile, watchdog, [output, Some(errors)])
    }

    fn prepare(&self, profile: Profile) -> io::Result<Prepared> {
        let scratch = self.scratch.as_os_str();
        let is_unset = |name: &&str| profile.environment.iter().all(|(set, _)| set != name);
        let defaults = ["HOME", "TMPDIR"].into_iter().filter(is_unset);
        let variables: Vec<OsString> = (defaults.map(|name| (OsStr::new(name), scratch)))
            .chain(
                profile
                    .environment
                    .iter()
                    .map(|(name, value)| (&**name, &**value)),
            )
            .map(|(name, value)| [name, value].join(OsStr::new("=")))
            .collect();
        let folder = profile.folder.as_ref().unwrap_or(&self.scratch);
        Ok(Prepared {
            command: c_strings(&profile.command)?,
            environment: c_strings(&variables)?,
            folder: CString::new(folder.as_os_str().as_bytes())?,
            ruleset: match &profile.access {
                Some(access) => os::ruleset(access, &self.scratch, None)?,
                None => None,
            },
            profile,
        })
    }
}

fn c_strings(words: &[OsString]) -> io::Result<Vec<CString>> {
    words
        .iter()
        .map(|word| Ok(CString::new(word.as_bytes())?))
        .collect()
}
