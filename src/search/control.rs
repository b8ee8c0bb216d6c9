//! What stops a search, and what it tells of itself while it runs.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::memory::Memory;
use super::{Cuts, Ending, Facts};
use crate::board::{Plies, Ply};

/// A switch by which any thread can stop a solver. Its clones are the same switch.
///
/// ```
/// use seriatim::{Ending, Options, Problem, Solver};
///
/// let endless = Problem::composed("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "h=9.5")?;
/// let options = Options::default();
/// let cancel = options.cancel.clone();
/// let solving = std::thread::spawn(move || Solver::new(options).solve(&endless));
/// cancel.cancel();
/// assert_eq!(solving.join().unwrap().ending(), Ending::Cancelled);
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the search that is running, and every later one. Each reports what it has found.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether that has been done.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Hears of each solution once, on the thread that meets it, and says whether the search is to go on.
pub type Listener<'a> = &'a (dyn Fn(&[Ply]) -> ControlFlow<()> + Sync);

/// The search was stopped, so what it was counting is unknown.
#[derive(Clone, Copy, Debug)]
pub struct Halt;

/// A view of a running search, for another thread to read.
#[derive(Debug, Default)]
pub struct Progress {
    nodes: AtomicU64,
    length: AtomicU32,
    first_plies: AtomicU32,
    first_plies_done: AtomicU32,
    stage: Mutex<String>,
}

impl Progress {
    /// The positions and sketches of pictures examined so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The length of the solutions now being sought: for a forced win, the plies of its longest play.
    pub fn length(&self) -> Plies {
        Plies(self.length.load(Relaxed) as u16)
    }

    /// The share, from 0 to 1, of the first plies that are done with at that length.
    pub fn fraction(&self) -> f64 {
        f64::from(self.first_plies_done.load(Relaxed)) / f64::from(self.first_plies.load(Relaxed).max(1))
    }

    /// What a study of many positions is now doing. Its `fraction` is then of that stage. Otherwise empty.
    pub fn stage(&self) -> String {
        self.stage.lock().expect("no holder panics").clone()
    }

    /// Starts a stage of so many steps, each of which ends with `finish_first_ply`.
    pub(crate) fn begin_stage(&self, stage: String, steps: usize) {
        *self.stage.lock().expect("no holder panics") = stage;
        self.begin_first_plies(steps);
    }

    pub(super) fn begin_length(&self, length: Plies) {
        self.length.store(length.0.into(), Relaxed);
        self.begin_first_plies(0);
    }

    pub(super) fn begin_first_plies(&self, plies: usize) {
        self.first_plies_done.store(0, Relaxed);
        self.first_plies.store(plies as u32, Relaxed);
    }

    pub(crate) fn finish_first_ply(&self) {
        self.first_plies_done.fetch_add(1, Relaxed);
    }
}

/// The means and limits of one search, shared by its threads.
pub struct Control<'a> {
    /// With more than one, the search must run in a pool of that many.
    pub threads: usize,
    pub memory: Memory,
    pub cuts: Cuts,
    pub progress: &'a Progress,
    deadline: Option<Instant>,
    /// The search stops after so many nodes. On one thread that is at the same place in every run.
    pub budget: u64,
    /// What earlier runs proved of this problem, and where this one notes what it proves.
    pub facts: Option<&'a Facts>,
    pub listener: Option<Listener<'a>>,
    cancel: &'a Cancel,
    /// The listener has had enough.
    is_stopped: AtomicBool,
}

impl<'a> Control<'a> {
    pub fn new(
        threads: usize,
        bytes: usize,
        deadline: Option<Instant>,
        cuts: Cuts,
        progress: &'a Progress,
        cancel: &'a Cancel,
    ) -> Control<'a> {
        progress.nodes.store(0, Relaxed);
        let (memory, is_stopped) = (Memory::new(bytes), AtomicBool::new(false));
        let (budget, facts, listener) = (u64::MAX, None, None);
        Control { threads, memory, cuts, progress, deadline, budget, facts, listener, cancel, is_stopped }
    }

    /// The control of another search within this one, on so many threads and with a progress of its own.
    pub fn inner<'b>(&'b self, threads: usize, progress: &'b Progress) -> Control<'b> {
        Control {
            threads,
            memory: self.memory.clone(),
            progress,
            budget: self.budget.saturating_sub(self.progress.nodes()),
            facts: None,
            listener: None,
            is_stopped: AtomicBool::new(false),
            ..*self
        }
    }

    /// Counts some work, and says whether to go on.
    pub(super) fn tick(&self, nodes: u64) -> Result<(), Halt> {
        let is_spent = self.progress.nodes.fetch_add(nodes, Relaxed) + nodes > self.budget;
        if is_spent || self.interruption().is_some() { Err(Halt) } else { Ok(()) }
    }

    /// What has stopped the search from outside, if anything has.
    pub fn interruption(&self) -> Option<Ending> {
        if self.is_stopped.load(Relaxed) {
            Some(Ending::Stopped)
        } else if self.cancel.is_cancelled() {
            Some(Ending::Cancelled)
        } else {
            self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Ending::OutOfTime)
        }
    }

    /// Why a search has halted. A budget of nodes is a kind of time.
    pub fn ending(&self) -> Ending {
        let is_spent = self.progress.nodes() > self.budget;
        self.interruption().unwrap_or(if is_spent { Ending::OutOfTime } else { Ending::OutOfMemory })
    }

    /// Tells the listener of a solution, and says whether he wants more.
    pub fn announce(&self, line: &[Ply]) -> ControlFlow<()> {
        if self.is_stopped.load(Relaxed) || self.listener.is_some_and(|listener| listener(line).is_break()) {
            self.is_stopped.store(true, Relaxed);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
