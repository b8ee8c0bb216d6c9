//! Solving problems under limits, on a pool of threads.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use web_time::Instant;

use super::{Journal, Options, Report, Solution, forced, stretches};
use crate::board::{Plies, Ply};
use crate::compose::review;
use crate::problem::Problem;
use crate::rules::{Game, Task};
use crate::search::engine::Notes;
use crate::search::{
    Control, Ending, Extent, Limits, Listener, Progress, Prover, parallel, search, search_share,
};

/// The memory that is not the search's to spend: the program itself, and each thread's stack and buffers. The program is
/// mostly pages of its file, which the system can drop, so it is never given more than half.
const PROGRAM_BYTES: usize = 10 << 20;
const THREAD_BYTES: usize = 768 << 10;

/// The search recurses once for each ply. Longer plays than this run on the pool's deep stacks.
const SHALLOW: Plies = Plies(100);
const STACK_BYTES: usize = 16 << 20;

/// In a batch, each problem first gets this long on one thread, while other threads try the others.
const QUICK_TRY: Duration = Duration::from_millis(100);

/// Solves problems. It starts its threads when it first needs them, and keeps them.
#[derive(Debug)]
pub struct Solver {
    pub(crate) options: Options,
    threads: usize,
    /// What the searches may spend.
    pub(crate) bytes: usize,
    pool: OnceLock<Option<ThreadPool>>,
    progress: Progress,
    /// What the engine has learnt of the game that it last advised on.
    notes: Mutex<Option<Arc<Notes>>>,
}

impl Solver {
    /// A solver with these options. It uses fewer threads than asked if their buffers would take more
    /// than a third of the memory.
    pub fn new(options: Options) -> Solver {
        let memory = options.memory.max(Options::LEAST_MEMORY);
        let bytes = memory - PROGRAM_BYTES.min(memory / 2);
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
            notes: Mutex::default(),
        }
    }

    /// A solver with the same options, for one piece of work. It has a progress of its own, and
    /// [cancelling](Solver::cancel) it stops no other; cancelling this solver stops its jobs too. Each job that runs
    /// has threads and memory of its own, as many and as much as the options allow.
    ///
    /// ```
    /// use seriatim::{Ending, Options, Problem, Solver};
    ///
    /// let array = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
    /// let (endless, quick) = (Problem::composed(array, "h=9.5")?, Problem::series(array, "poc", 4)?);
    /// let solver = Solver::new(Options::default());
    /// let job = solver.job();
    /// std::thread::scope(|scope| {
    ///     let solving = scope.spawn(|| job.solve(&endless));
    ///     while job.progress().nodes() == 0 {}
    ///     job.cancel();
    ///     assert_eq!(solving.join().unwrap().ending(), Ending::Cancelled);
    /// });
    /// assert_eq!(solver.progress().nodes(), 0);
    /// assert!(solver.job().solve(&quick).is_complete());
    /// # Ok::<(), seriatim::InputError>(())
    /// ```
    pub fn job(&self) -> Solver {
        Solver::new(Options { cancel: self.options.cancel.child(), ..self.options.clone() })
    }

    /// Throws its options' [switch](Options::cancel).
    pub fn cancel(&self) {
        self.options.cancel.cancel();
    }

    /// The state of the search now running, for another thread to show.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The engine's notes on a game, with what earlier advice has put there.
    pub(crate) fn notes(&self, game: &Game) -> Arc<Notes> {
        let mut kept = self.notes.lock().expect("no holder panics");
        kept.take_if(|notes| !notes.are_of(game));
        kept.get_or_insert_with(|| Arc::new(Notes::new(self.bytes, game))).clone()
    }

    /// How many problems are best given to [`Solver::solve_each`] at a time.
    pub fn batch_size(&self) -> usize {
        if self.threads == 1 { 1 } else { 32 * self.threads }
    }

    /// Solves one problem on all the threads.
    pub fn solve(&self, problem: &Problem) -> Report {
        self.solve_in(problem, &self.options, self.bytes, None)
    }

    /// Solves one problem, and hands `each` its solutions as they come, until it breaks or has had
    /// [`Options::max_solutions`]. Shorter ones come first, and otherwise their order may vary from run to run.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::time::Duration;
    /// use seriatim::{Options, Problem, Solver};
    ///
    /// let problem = Problem::series("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "scottish", 40)?;
    /// let mut options = Options::default();
    /// (options.time_limit, options.memory) = (Some(Duration::from_secs(600)), 64 << 20);
    /// let mut mates = Vec::new();
    /// let report = Solver::new(options).solve_with(&problem, |solution| {
    ///     mates.push(solution);
    ///     if mates.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!((mates.len(), mates[0].uci().len(), report.is_complete()), (3, 4, false));
    /// # Ok::<(), seriatim::InputError>(())
    /// ```
    pub fn solve_with(
        &self,
        problem: &Problem,
        each: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Report {
        let taker = Mutex::new((each, self.options.wanted()));
        let listener = |line: &[Ply]| {
            let (each, left) = &mut *taker.lock().expect("the caller's closure did not panic");
            let Some(fewer) = left.checked_sub(1) else { return ControlFlow::Continue(()) };
            let flow = each(Solution::of(problem, line));
            *left = if flow.is_break() { 0 } else { fewer };
            flow
        };
        self.solve_in(problem, &self.options, self.bytes, Some(&listener))
    }

    /// Does the share of a problem's search that [the journal](super::Journal::of_share) is for, and notes it
    /// there. With no such journal it does nothing.
    pub fn solve_share(&self, problem: &Problem) -> Ending {
        let Some((journal, share)) = self.options.journal.as_ref().and_then(|it| Some((it, it.share?)))
        else {
            return Ending::Complete;
        };
        let (saved, extent) = (journal.entries(problem), self.options.extent);
        let extent = if extent == Extent::UntilUnsound { Extent::All } else { extent };
        self.on_threads(false, |threads| {
            let mut control = self.control(threads, self.bytes, self.options.time_limit, &self.progress);
            control.saved = Some(&saved);
            let ended = match &problem.task {
                Task::Lines(schedule) => search_share(
                    &problem.start.position,
                    schedule,
                    extent,
                    self.options.wanted(),
                    share,
                    &control,
                ),
                Task::Win(contest) | Task::Keys(contest) => {
                    let is_exhaustive = matches!(problem.task, Task::Keys(_)) && extent == Extent::All;
                    let prover = Prover::new(&contest.game, contest.player, &control);
                    prover.search_share(&contest.start, contest.within, share, is_exhaustive)
                }
            };
            Ending::of(&ended)
        })
    }

    /// Solves problems, and yields their reports in the same order. The quick ones are solved side by
    /// side at once; each of the others gets all the threads when its turn comes.
    pub fn solve_each<'a>(&'a self, problems: &'a [&Problem]) -> impl Iterator<Item = Report> + 'a {
        let pool = (self.threads > 1 && problems.len() > 1).then(|| self.pool()).flatten();
        // The reports that wait for their turn may hold an eighth of the memory.
        let held = if pool.is_some() { self.bytes / 8 } else { 0 };
        let quick_try = |problem: &&Problem| {
            let limit = self.options.time_limit.map_or(QUICK_TRY, |limit| QUICK_TRY.min(limit / 10));
            let progress = Progress::default();
            let control = self.control(1, (self.bytes - held) / self.threads, Some(limit), &progress);
            let report = run(problem, &self.options, control);
            let is_final = report.elapsed() < limit
                && report.is_fully_listed()
                && report.ending() != Ending::OutOfMemory;
            (is_final && report.bytes() <= held / problems.len()).then_some(report)
        };
        let tries: Vec<_> = pool
            .map(|pool| pool.install(|| parallel::map(self.threads, problems, quick_try)))
            .unwrap_or_default();
        let mut tries = tries.into_iter();
        problems.iter().map(move |problem| {
            tries
                .next()
                .flatten()
                .unwrap_or_else(|| self.solve_in(problem, &self.options, self.bytes - held, None))
        })
    }

    pub(crate) fn solve_in(
        &self,
        problem: &Problem,
        options: &Options,
        bytes: usize,
        listener: Option<Listener>,
    ) -> Report {
        let is_shallow = matches!(problem.task, Task::Lines(schedule) if schedule.longest <= SHALLOW);
        let saved = options.journal.as_ref().map(|journal| journal.entries(problem));
        self.on_threads(is_shallow, |threads| {
            let mut control = self.control(threads, bytes, options.time_limit, &self.progress);
            (control.saved, control.listener) = (saved.as_deref(), listener);
            let report = run(problem, options, control);
            let is_cut = [Ending::OutOfTime, Ending::Cancelled]
                .contains(&report.shortfall().unwrap_or(report.ending()));
            options.journal.iter().filter(|_| !is_cut).for_each(Journal::settle);
            report
        })
    }

    /// Runs a search with all the threads and memory, for `limit` at most.
    pub(crate) fn with_control<T: Send>(
        &self,
        limit: Option<Duration>,
        search: impl FnOnce(&Control) -> T + Send,
    ) -> T {
        self.on_threads(false, |threads| search(&self.control(threads, self.bytes, limit, &self.progress)))
    }

    pub(crate) fn on_threads<T: Send>(&self, is_shallow: bool, work: impl FnOnce(usize) -> T + Send) -> T {
        match (self.threads > 1 || !is_shallow).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| work(self.threads)),
            None => work(1),
        }
    }

    fn control<'a>(
        &'a self,
        threads: usize,
        bytes: usize,
        limit: Option<Duration>,
        progress: &'a Progress,
    ) -> Control<'a> {
        let mut limits = Limits::new(threads, bytes, progress, &self.options.cancel);
        limits.deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Control::new(limits, self.options.cuts)
    }

    /// `None` if the system gives no threads; the caller's own then does the work.
    fn pool(&self) -> Option<&ThreadPool> {
        self.pool
            .get_or_init(|| {
                ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build().ok()
            })
            .as_ref()
    }
}

pub(crate) fn run(problem: &Problem, options: &Options, control: Control) -> Report {
    let (started, heard, caller) = (Instant::now(), AtomicU64::new(0), control.listener);
    let intended = if options.extent == Extent::UntilUnsound { problem.most_intended() } else { u64::MAX };
    // The solutions that are announced are all different, so each counts toward a cook.
    let until_unsound = |line: &[Ply]| {
        caller.map_or(ControlFlow::Continue(()), |caller| caller(line))?;
        let is_short = matches!(problem.task, Task::Lines(it) if it.played(line.len()) < it.longest);
        let is_cook = heard.fetch_add(1, Relaxed) >= intended;
        if is_short || is_cook { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let (mut control, mut extent): (Control, _) = (control, options.extent);
    if extent == Extent::UntilUnsound {
        control.listener = Some(&until_unsound);
        extent = Extent::All;
    }
    let (findings, forced) = match &problem.task {
        Task::Lines(schedule) => {
            (search(&problem.start.position, schedule, extent, options.wanted(), &control), None)
        }
        Task::Win(contest) => forced::win(contest, problem.is_trial, options, &control),
        Task::Keys(contest) if contest.game.has_stretches() => stretches::solve(contest, options, &control),
        Task::Keys(contest) => forced::keys(problem, contest, options, &control),
    };
    let (elapsed, nodes) = (Duration::ZERO, control.progress.nodes());
    let mut report =
        Report { problem: problem.in_its_letters(), findings, forced, review: None, elapsed, nodes };
    report.review = options.review.then(|| review::of(&report, &control));
    report.translate();
    Report { elapsed: started.elapsed(), ..report }
}
