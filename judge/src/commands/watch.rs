//! `judge run --watch`
//!
//! It looks at the files again and again rather than asking the system for events. That is the same
//! on every system and file system, and no way of saving a file can confuse it.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::deliver::deliver;
use super::{Context, INTERRUPTED, root};
use crate::build::{Builder, Stamp, digest};
use crate::cli::RunArgs;
use crate::exec::Cancel;
use crate::model::{Fault, Report, Result};
use crate::project::{CONFIG_FILE, Plan, Source, is_ignored};
use crate::schedule::Crew;
use crate::trial::set_modules_apart;

const PAUSE: Duration = Duration::from_millis(80);

/// What a solution's last verdict rests on.
struct Basis {
    /// A digest of its problem, the cases' files included.
    settings: String,
    files: Vec<(PathBuf, Option<Stamp>)>,
}

/// A problem's ID and a solution's path.
type Key = (String, PathBuf);

/// A solution that is about to be judged, with its own source and those of its jury.
struct Pending {
    key: Key,
    settings: String,
    sources: Vec<Source>,
}

/// Folders, with all under them, and files.
#[derive(Default)]
struct Watched(BTreeSet<PathBuf>);

impl Watched {
    fn snapshot(&self) -> String {
        let walk = |top: &PathBuf| {
            let entries = WalkDir::new(top)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter();
            entries
                .filter_entry(|entry| {
                    entry.depth() == 0 || !is_ignored(&entry.file_name().to_string_lossy())
                })
                .flatten()
        };
        let files = self
            .0
            .iter()
            .flat_map(walk)
            .filter(|entry| entry.file_type().is_file());
        digest(
            &files
                .map(|file| (Stamp::of(file.path()), file.into_path()))
                .collect::<Vec<_>>(),
        )
    }

    /// Returns once the files differ from `snapshot`, or when `gives_up`.
    fn wait_for_change(&self, snapshot: &str, gives_up: impl Fn() -> bool) {
        let mut next_look = Instant::now() + PAUSE;
        while !gives_up() {
            thread::sleep(PAUSE / 8);
            let started = Instant::now();
            if started >= next_look {
                if self.snapshot() != snapshot {
                    return;
                }
                // However many files there are, looking takes a tenth of a core at most.
                next_look = Instant::now() + PAUSE.max(started.elapsed() * 10);
            }
        }
    }
}

pub fn watch(context: &Context, arguments: &RunArgs) -> Result<u8> {
    arguments.reports.check()?;
    let mut judged: HashMap<Key, Basis> = HashMap::new();
    let mut watched = Watched(
        [CONFIG_FILE, "cases", "solutions"]
            .map(|name| root().join(name))
            .into(),
    );
    let named = arguments
        .targets
        .iter()
        .chain(&arguments.problem)
        .chain(&arguments.cases);
    watched.0.extend(
        named
            .filter(|path| !path.join(CONFIG_FILE).exists())
            .cloned(),
    );
    let mut last_faults: Option<Vec<Fault>> = None;
    while !context.cancel.is_requested() {
        let before = watched.snapshot();
        let plan = arguments.selection().plan();
        let pending = plan
            .as_ref()
            .map_or(Vec::new(), |plan| affected(plan, &judged));
        if before != watched.snapshot() {
            continue;
        }
        watched.0.extend(
            pending
                .iter()
                .flat_map(|one| &one.sources)
                .flat_map(Source::files),
        );
        for problem in plan.iter().flat_map(|plan| &plan.problems) {
            // A library that holds the whole project would hold the reports too; builds tell its files.
            let libraries = problem
                .libraries
                .iter()
                .filter(|folder| !root().starts_with(folder));
            watched.0.extend(libraries.cloned());
        }
        let snapshot = watched.snapshot();
        let faults = plan.as_ref().ok().map(|plan| plan.report.errors.clone());
        let has_news = !pending.is_empty() || faults != last_faults;
        last_faults = faults;
        match plan {
            Ok(_) if !has_news => {}
            Ok(plan) => {
                let Some(bases) =
                    judge_unless_changed(context, arguments, plan, pending, (&watched, &snapshot))
                else {
                    continue;
                };
                judged.extend(bases);
                context
                    .console
                    .note("watching for changes; Ctrl-C ends it\n");
            }
            Err(fault) => {
                judged.clear();
                deliver(context, &arguments.reports, Err(fault));
            }
        }
        // If the builds read more files than could be foreseen, those get a look first.
        let known = watched.0.len();
        watched.0.extend(
            judged
                .values()
                .flat_map(|basis| &basis.files)
                .map(|(path, _)| path.clone()),
        );
        if watched.0.len() == known {
            watched.wait_for_change(&snapshot, || context.cancel.is_requested());
        }
        // An editor may save in several steps.
        thread::sleep(PAUSE / 2);
    }
    Ok(INTERRUPTED)
}

/// The solutions whose last verdict no longer stands.
fn affected(plan: &Plan, judged: &HashMap<Key, Basis>) -> Vec<Pending> {
    let mut pending: Vec<Pending> = Vec::new();
    for problem in &plan.problems {
        let cases: Vec<_> = problem
            .cases
            .iter()
            .map(|case| {
                let stamps: Vec<_> = problem
                    .files_of(case)
                    .map(|file| Stamp::of(&file))
                    .collect();
                (
                    &case.name,
                    stamps,
                    case.options.as_ref().map(|options| options.digest()),
                )
            })
            .collect();
        let jury: Vec<&Source> = problem.jury_sources().collect();
        let shared = digest(&(problem.rules_digest(), &problem.libraries, &jury, cases));
        for solution in &problem.solutions {
            let key = (problem.id.clone(), solution.source.path.clone());
            let settings = digest(&(&shared, &solution.source, &solution.expectation));
            let stands = |basis: &Basis| {
                basis.settings == settings
                    && basis
                        .files
                        .iter()
                        .all(|(path, stamp)| Stamp::of(path) == *stamp)
            };
            if !judged.get(&key).is_some_and(stands) {
                let sources = problem
                    .jury_sources()
                    .chain([&solution.source])
                    .cloned()
                    .collect();
                pending.push(Pending {
                    key,
                    settings,
                    sources,
                });
            }
        }
    }
    pending
}

/// Leaves only the pending solutions. A problem that never had one stays, for its warning.
fn keep_pending(plan: &mut Plan, pending: &[Pending]) {
    plan.problems.retain_mut(|problem| {
        let had_none = problem.solutions.is_empty();
        let is_pending = |path: &PathBuf| {
            pending
                .iter()
                .any(|one| one.key.0 == problem.id && one.key.1 == *path)
        };
        problem
            .solutions
            .retain(|solution| is_pending(&solution.source.path));
        had_none || !problem.solutions.is_empty()
    });
}

/// What the verdict of a solution that has just been judged rests on.
fn basis(builder: &Builder, pending: &Pending, started: SystemTime) -> Basis {
    let mut paths: Vec<PathBuf> = pending.sources.iter().flat_map(Source::files).collect();
    for build in builder.builds_of(&pending.key.0) {
        if pending
            .sources
            .iter()
            .any(|source| source.path == build.source.path)
        {
            paths.extend(build.paths_to_watch());
        }
    }
    // A file that changed during the run is remembered as different from what it is now.
    let stamp = |path: &PathBuf| Stamp::of(path).filter(|stamp| stamp.changed() < started);
    let files = paths
        .into_iter()
        .map(|path| (path.clone(), stamp(&path)))
        .collect();
    Basis {
        settings: pending.settings.clone(),
        files,
    }
}

/// Judges and reports, unless the files change first.
fn judge_unless_changed(
    context: &Context,
    arguments: &RunArgs,
    mut plan: Plan,
    pending: Vec<Pending>,
    files: (&Watched, &str),
) -> Option<Vec<(Key, Basis)>> {
    let (started, round, is_done) = (SystemTime::now(), Cancel::default(), AtomicBool::new(false));
    let mut bases: Vec<(Key, Basis)> = Vec::new();
    let result: Result<Option<Report>> = thread::scope(|scope| {
        scope.spawn(|| {
            files.0.wait_for_change(files.1, || {
                is_done.load(SeqCst) || context.cancel.is_requested()
            });
            if !is_done.load(SeqCst) {
                round.request();
            }
        });
        let result = Crew::new(arguments.judging.setup(context), &round, &mut plan.report)
            .and_then(|mut crew| {
                set_modules_apart(&mut crew, &mut plan);
                keep_pending(&mut plan, &pending);
                // A module that no solution uses at the moment was saved.
                let is_idle = !pending.is_empty()
                    && plan
                        .problems
                        .iter()
                        .all(|problem| problem.solutions.is_empty());
                let result = (!is_idle).then(|| arguments.grade(context, &mut crew, plan));
                for one in &pending {
                    bases.push((one.key.clone(), basis(&crew.builder, one, started)));
                }
                result.transpose()
            });
        is_done.store(true, SeqCst);
        result
    });
    if round.is_requested() && !context.cancel.is_requested() {
        context.console.note("a file changed; starting again");
        return None;
    }
    if let Some(result) = result.transpose() {
        deliver(context, &arguments.reports, result);
    }
    Some(bases)
}
