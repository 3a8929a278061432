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
use crate::build::{Stamp, digest};
use crate::cli::RunArgs;
use crate::exec::Cancel;
use crate::model::{Fault, Report, Result};
use crate::project::{CONFIG_FILE, Plan, Source, is_ignored};
use crate::schedule::Crew;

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
            let entries = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter();
            entries
                .filter_entry(|entry| {
                    entry.depth() == 0 || !is_ignored(&entry.file_name().to_string_lossy())
                })
                .flatten()
        };
        let files = self.0.iter().flat_map(walk).filter(|entry| entry.file_type().is_file());
        digest(&files.map(|file| (Stamp::of(file.path()), file.into_path())).collect::<Vec<_>>())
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
    let mut watched =
        Watched([CONFIG_FILE, "cases", "solutions"].map(|name| root().join(name)).into());
    let named = arguments.targets.iter().chain(&arguments.problem).chain(&arguments.cases);
    watched.0.extend(named.filter(|path| !path.join(CONFIG_FILE).exists()).cloned());
    let mut last_faults: Option<Vec<Fault>> = None;
    while !context.cancel.is_requested() {
        let before = watched.snapshot();
        let mut plan = arguments.selection().plan();
        let pending = plan.as_mut().map_or(Vec::new(), |plan| keep_affected(plan, &judged));
        if before != watched.snapshot() {
            continue;
        }
        watched.0.extend(pending.iter().flat_map(|one| &one.sources).flat_map(Source::files));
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
                context.console.note("watching for changes; Ctrl-C ends it\n");
            }
            Err(fault) => {
                judged.clear();
                deliver(context, &arguments.reports, Err(fault));
            }
        }
        // If the builds read more files than could be foreseen, those get a look first.
        let known = watched.0.len();
        watched
            .0
            .extend(judged.values().flat_map(|basis| &basis.files).map(|(path, _)| path.clone()));
        if watched.0.len() == known {
            watched.wait_for_change(&snapshot, || context.cancel.is_requested());
        }
        // An editor may save in several steps.
        thread::sleep(PAUSE / 2);
    }
    Ok(INTERRUPTED)
}

/// Drops the solutions whose last verdict still stands.
fn keep_affected(plan: &mut Plan, judged: &HashMap<Key, Basis>) -> Vec<Pending> {
    let mut pending: Vec<Pending> = Vec::new();
    plan.problems.retain_mut(|problem| {
        let mut solutions = std::mem::take(&mut problem.solutions);
        let stamps: Vec<Option<Stamp>> = problem
            .cases
            .iter()
            .flat_map(|case| problem.files_of(case))
            .map(|file| Stamp::of(&file))
            .collect();
        let shared = digest(&(&problem, stamps));
        let had_none = solutions.is_empty() && judged.is_empty();
        solutions.retain(|solution| {
            let (key, settings) = (
                (problem.id.clone(), solution.source.path.clone()),
                digest(&(&shared, solution, solution.source.files())),
            );
            let stands = |basis: &Basis| {
                basis.settings == settings
                    && basis.files.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
            };
            let is_affected = !judged.get(&key).is_some_and(stands);
            let sources = problem.jury_sources().chain([&solution.source]).cloned().collect();
            pending.extend(is_affected.then_some(Pending { key, settings, sources }));
            is_affected
        });
        problem.solutions = solutions;
        had_none || !problem.solutions.is_empty()
    });
    pending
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
    let result: Result<Report> = thread::scope(|scope| {
        scope.spawn(|| {
            files
                .0
                .wait_for_change(files.1, || is_done.load(SeqCst) || context.cancel.is_requested());
            if !is_done.load(SeqCst) {
                round.request();
            }
        });
        let result = Crew::new(arguments.judging.setup(context), &round, &mut plan.report)
            .and_then(|mut crew| {
                let result = arguments.grade(context, &mut crew, plan);
                bases.extend(pending.into_iter().map(|Pending { key, settings, sources }| {
                    let paths = sources.iter().flat_map(|source| {
                        [source.files(), crew.builder.inputs_of(source)].concat()
                    });
                    // A file that changed during the run is remembered as different from what it is now.
                    let files = paths
                        .map(|path| {
                            (
                                path.clone(),
                                Stamp::of(&path).filter(|stamp| stamp.changed() < started),
                            )
                        })
                        .collect();
                    (key, Basis { settings, files })
                }));
                result
            });
        is_done.store(true, SeqCst);
        result
    });
    if round.is_requested() && !context.cancel.is_requested() {
        context.console.note("a file changed; starting again");
        return None;
    }
    deliver(context, &arguments.reports, result);
    Some(bases)
}
