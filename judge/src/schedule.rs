//! The workers of one command, and the one way in which work is spread over them.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use clap::ValueEnum;
use tempfile::TempDir;

use crate::build::{BuildSettings, Builder, Mode};
use crate::exec::{
    Cancel, TEMP_PREFIX, Worker, confinement_gap, partial_confinement, raise_open_file_limit,
};
use crate::model::{At, Fault, Report, Result};
use crate::progress::Progress;
use crate::project::Problem;

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Sandbox {
    /// Confine solutions where the system can, and warn where it cannot
    #[default]
    Auto,
    /// Refuse to run unconfined
    Require,
    Off,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// One for each core by default.
    pub jobs: Option<usize>,
    pub sandbox: Sandbox,
    pub debug: bool,
    pub shows_progress: bool,
}

/// The fields are dropped in order: first the processes, last the folder that they work in.
pub struct Crew {
    pub pool: Pool,
    pub builder: Builder,
    pub progress: Progress,
    pub cancel: Cancel,
    pub confines: bool,
    /// How solutions are built.
    pub mode: Mode,
    temp: TempDir,
}

impl Crew {
    pub fn new(setup: Setup, cancel: &Cancel, report: &mut Report) -> Result<Crew> {
        let confines = setup.sandbox != Sandbox::Off;
        match confinement_gap().filter(|_| confines) {
            Some(gap) if setup.sandbox == Sandbox::Require => {
                return Err(Fault::new(format!(
                    "--sandbox require cannot be met: {gap}"
                )));
            }
            Some(gap) => report
                .warnings
                .push(Fault::new(format!("solutions are not confined: {gap}"))),
            None => {}
        }
        if let Some(opening) = partial_confinement().filter(|_| setup.sandbox == Sandbox::Require) {
            report.warnings.push(Fault::new(opening));
        }
        raise_open_file_limit();
        let system_temp = std::path::absolute(std::env::temp_dir())?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let temp = tempfile::Builder::new()
            .prefix(TEMP_PREFIX)
            .permissions(private)
            .tempdir_in(&system_temp)
            .at(&system_temp)?;
        let jobs = setup
            .jobs
            .unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        let workers =
            (0..jobs).map(|index| Worker::new(index, temp.path().into(), cancel.clone(), confines));
        Ok(Crew {
            pool: Pool {
                workers: workers.collect(),
                cancel: cancel.clone(),
            },
            builder: Builder::new(temp.path())?,
            progress: Progress::new(setup.shows_progress),
            cancel: cancel.clone(),
            confines,
            mode: if setup.debug {
                Mode::Debug
            } else {
                Mode::Plain
            },
            temp,
        })
    }

    pub fn build_settings(&self, problem: &Problem) -> BuildSettings {
        const TIME_LIMIT: Duration = Duration::from_secs(60);
        BuildSettings {
            root: problem.root.clone(),
            libraries: problem.libraries.clone(),
            solution_folder: problem.solution_folder.clone(),
            hidden: self.confines.then(|| problem.hidden.clone()),
            memory: problem.limits.memory,
            time_limit: problem
                .package
                .as_ref()
                .map_or(TIME_LIMIT, |rules| rules.compile_time),
        }
    }

    pub fn temp(&self) -> &Path {
        self.temp.path()
    }
}

pub struct Pool {
    workers: Vec<Worker>,
    cancel: Cancel,
}

/// Results that have come in ahead of their turn.
struct Collector<R, C> {
    /// From the one numbered `next` on.
    waiting: VecDeque<Option<R>>,
    next: usize,
    collect: Option<C>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn jobs(&self) -> usize {
        self.workers.len()
    }

    /// For work that is not parallel.
    pub fn worker(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    /// Does `work` on each item in parallel, and hands the results to `collect` in the order of the
    /// items until it breaks. So what is collected does not depend on the number of workers.
    pub fn run<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> R + Sync,
        collect: impl FnMut(R) -> ControlFlow<()> + Send,
    ) {
        let needed = items.size_hint().1.unwrap_or(usize::MAX);
        let queue = Mutex::new(Some(items.enumerate()));
        let collector = Mutex::new(Collector {
            waiting: VecDeque::new(),
            next: 0,
            collect: Some(collect),
        });
        let take = || {
            lock(&queue)
                .as_mut()
                .filter(|_| !self.cancel.is_requested())?
                .next()
        };
        let serve = |worker: &mut Worker| {
            while let Some((index, item)) = take() {
                let result = work(worker, item);
                if lock(&collector).add(index, result).is_break() {
                    *lock(&queue) = None;
                }
            }
        };
        thread::scope(|scope| {
            let mut workers = self.workers.iter_mut().take(needed);
            let first = workers.next();
            for worker in workers {
                // With no thread to be had, the other workers take its share.
                let _ = thread::Builder::new().spawn_scoped(scope, || serve(worker));
            }
            first.into_iter().for_each(serve);
        });
    }
}

impl<R, C: FnMut(R) -> ControlFlow<()>> Collector<R, C> {
    fn add(&mut self, index: usize, result: R) -> ControlFlow<()> {
        let place = index - self.next;
        self.waiting
            .resize_with(self.waiting.len().max(place + 1), || None);
        self.waiting[place] = Some(result);
        while let Some(collect) = &mut self.collect {
            let Some(result) = self.waiting.front_mut().and_then(Option::take) else {
                return ControlFlow::Continue(());
            };
            self.waiting.pop_front();
            self.next += 1;
            if collect(result).is_break() {
                self.collect = None;
            }
        }
        ControlFlow::Break(())
    }
}
