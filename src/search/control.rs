//! What stops a search, and what it tells of itself while it runs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::Cuts;
use super::memory::Memory;
use crate::board::Plies;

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
}

impl<'a> Control<'a> {
    pub fn new(
        threads: usize,
        bytes: usize,
        deadline: Option<Instant>,
        cuts: Cuts,
        progress: &'a Progress,
    ) -> Control<'a> {
        progress.nodes.store(0, Relaxed);
        Control { threads, memory: Memory::new(bytes), cuts, progress, deadline, budget: u64::MAX }
    }

    /// The control of a search within this one, on so many threads and with a progress of its own.
    pub(super) fn inner<'b>(&self, threads: usize, progress: &'b Progress) -> Control<'b> {
        let budget = self.budget.saturating_sub(self.progress.nodes());
        Control {
            threads,
            memory: self.memory.clone(),
            cuts: self.cuts,
            progress,
            deadline: self.deadline,
            budget,
        }
    }

    /// Counts some work, and says whether to go on.
    pub(super) fn tick(&self, nodes: u64) -> Result<(), Halt> {
        let is_spent = self.progress.nodes.fetch_add(nodes, Relaxed) + nodes > self.budget;
        if is_spent || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Halt)
        } else {
            Ok(())
        }
    }
}
