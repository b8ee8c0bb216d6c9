//! Solving problems under limits, on a pool of threads.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Report, forced};
use crate::board::Plies;
use crate::formats::Problem;
use crate::rules::Task;
use crate::search::{Control, Cuts, Ending, Extent, Progress, search};

/// What to look for, and with what means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Which solutions to look for. By default, all.
    pub extent: Extent,
    /// How many solutions can be listed, shortest first: 100 by default, or with `None` all. The count
    /// is exact whatever this is.
    pub max_solutions: Option<u64>,
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The bytes that a process may reach while it solves: 1 GiB by default. Memory is taken only as
    /// the search needs it. Less than [`Options::LEAST_MEMORY`] counts as that.
    pub memory: usize,
    /// For each problem. By default, none.
    pub time_limit: Option<Duration>,
    /// Where the opponent resists, through how many of his turns the play is followed. By default none, which
    /// spares the search for threats, variations and tries.
    pub variations: usize,
    pub(crate) cuts: Cuts,
}

impl Options {
    /// The least `memory` that a process can keep to.
    pub const LEAST_MEMORY: usize = 12 << 20;

    /// How many solutions to list. The greatest number stands for all.
    pub(super) fn wanted(&self) -> u64 {
        self.max_solutions.unwrap_or(u64::MAX)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            extent: Extent::All,
            max_solutions: Some(100),
            threads: None,
            memory: 1 << 30,
            time_limit: None,
            variations: 0,
            cuts: Cuts::default(),
        }
    }
}

/// The memory that is not the search's to spend: the program itself, and each thread's stack and buffers.
const PROGRAM_BYTES: usize = 6 << 20;
const THREAD_BYTES: usize = 768 << 10;

/// The search recurses once for each ply. Longer plays than this run on the pool's deep stacks.
const SHALLOW: Plies = Plies(100);
const STACK_BYTES: usize = 16 << 20;

/// In a batch, each problem first gets so long on one thread, beside the others.
const QUICK_TRY: Duration = Duration::from_millis(100);

/// The memory of one job of a study.
const JOB_BYTES: usize = 48 << 20;

/// The means of one job.
pub struct Bench {
    bytes: usize,
    cuts: Cuts,
}

impl Bench {
    /// Runs a search on this thread, for so many nodes at most.
    pub fn with_budget<T>(&self, budget: u64, search: impl FnOnce(&Control) -> T) -> T {
        let progress = Progress::default();
        let mut control = Control::new(1, self.bytes, None, self.cuts, &progress);
        control.budget = budget;
        search(&control)
    }
}

/// Solves problems. It starts its threads when it first needs them, and keeps them.
#[derive(Debug)]
pub struct Solver {
    pub(super) options: Options,
    threads: usize,
    /// What the searches may spend.
    bytes: usize,
    pool: OnceLock<Option<ThreadPool>>,
    progress: Progress,
}

impl Solver {
    /// A solver with these options. It uses fewer threads than asked if their buffers would take more
    /// than a third of the memory.
    pub fn new(options: Options) -> Solver {
        let bytes = options.memory.max(Options::LEAST_MEMORY) - PROGRAM_BYTES;
        let threads = options
            .threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        let threads = threads.min(bytes / 3 / THREAD_BYTES);
        Solver {
            options,
            threads,
            bytes: bytes - threads * THREAD_BYTES,
            pool: OnceLock::new(),
            progress: Progress::default(),
        }
    }

    /// The state of the search now running, for another thread to show.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// How many problems are best given to [`Solver::solve_each`] at a time.
    pub fn batch_size(&self) -> usize {
        if self.threads == 1 { 1 } else { 32 * self.threads }
    }

    /// Solves one problem on all the threads.
    pub fn solve(&self, problem: &Problem) -> Report {
        self.solve_in(problem, self.bytes)
    }

    /// Solves problems, and yields their reports in the same order. The quick ones are solved side by
    /// side at once; each of the others gets all the threads when its turn comes.
    pub fn solve_each<'a>(&'a self, problems: &'a [&Problem]) -> impl Iterator<Item = Report> + 'a {
        let pool = (self.threads > 1 && problems.len() > 1).then(|| self.pool()).flatten();
        // The reports that wait for their turn may hold an eighth of the memory.
        let held = if pool.is_some() { self.bytes / 8 } else { 0 };
        let quick_try = |problem: &&Problem| {
            let limit = self.options.time_limit.map_or(QUICK_TRY, |limit| QUICK_TRY.min(limit / 10));
            let report =
                self.run(problem, 1, (self.bytes - held) / self.threads, Some(limit), &Progress::default());
            let is_final = report.ending() != Ending::OutOfTime && report.is_fully_listed();
            (is_final && report.bytes() <= held / problems.len()).then_some(report)
        };
        let tries: Vec<_> = pool
            .map(|pool| pool.install(|| problems.par_iter().with_max_len(1).map(quick_try).collect()))
            .unwrap_or_default();
        let mut tries = tries.into_iter();
        problems.iter().map(move |problem| {
            tries.next().flatten().unwrap_or_else(|| self.solve_in(problem, self.bytes - held))
        })
    }

    fn solve_in(&self, problem: &Problem, bytes: usize) -> Report {
        let is_shallow = matches!(problem.task, Task::Lines(schedule) if schedule.longest <= SHALLOW);
        self.on_threads(is_shallow, |threads| {
            self.run(problem, threads, bytes, self.options.time_limit, &self.progress)
        })
    }

    /// Runs a search with all the threads and memory, for so long at most.
    pub(crate) fn with_control<T: Send>(
        &self,
        limit: Option<Duration>,
        search: impl FnOnce(&Control) -> T + Send,
    ) -> T {
        self.on_threads(false, |threads| search(&self.control(threads, self.bytes, limit, &self.progress)))
    }

    /// Does the numbered jobs of a stage side by side. Each has one thread and the same memory however many
    /// threads there are, so what it finds within a budget of nodes is the same too.
    pub(super) fn run_jobs<T: Send>(
        &self,
        stage: String,
        jobs: usize,
        work: impl Fn(usize, &Bench) -> T + Sync,
    ) -> Vec<T> {
        self.progress.begin_stage(stage, jobs);
        let bench = &Bench { bytes: self.bytes.min(JOB_BYTES), cuts: self.options.cuts };
        let (next, workers) = (AtomicUsize::new(0), self.bytes / bench.bytes);
        let take_jobs = |_| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
            Vec::from_iter(
                taken.map(|job| (job, work(job, bench))).inspect(|_| self.progress.finish_first_ply()),
            )
        };
        let mut done = self.on_threads(false, |threads| match threads.min(workers) {
            1 => take_jobs(0),
            workers => (0..workers).into_par_iter().with_max_len(1).flat_map_iter(take_jobs).collect(),
        });
        done.sort_by_key(|&(job, _)| job);
        done.into_iter().map(|(_, result)| result).collect()
    }

    fn on_threads<T: Send>(&self, is_shallow: bool, work: impl FnOnce(usize) -> T + Send) -> T {
        match (self.threads > 1 || !is_shallow).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| work(self.threads)),
            None => work(1),
        }
    }

    fn control<'a>(
        &self,
        threads: usize,
        bytes: usize,
        limit: Option<Duration>,
        progress: &'a Progress,
    ) -> Control<'a> {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Control::new(threads, bytes, deadline, self.options.cuts, progress)
    }

    /// `None` if the system gives no threads; the caller's own then does the work.
    fn pool(&self) -> Option<&ThreadPool> {
        self.pool
            .get_or_init(|| {
                ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build().ok()
            })
            .as_ref()
    }

    fn run(
        &self,
        problem: &Problem,
        threads: usize,
        bytes: usize,
        limit: Option<Duration>,
        progress: &Progress,
    ) -> Report {
        let (started, control) = (Instant::now(), &self.control(threads, bytes, limit, progress));
        let options = &self.options;
        let (findings, forced) = match &problem.task {
            Task::Lines(schedule) => {
                (search(&problem.start.position, schedule, options.extent, options.wanted(), control), None)
            }
            Task::Win(contest) => forced::win(contest, options, control),
            Task::Keys(contest) => forced::keys(contest, options, control),
        };
        Report {
            problem: problem.clone(),
            findings,
            forced,
            elapsed: started.elapsed(),
            nodes: progress.nodes(),
        }
    }
}
