//! What one search may spend.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use web_time::Instant;

use super::{Cancel, Memory, Progress, Stop};

/// The threads, memory and limits of one search.
pub struct Limits<'a> {
    /// With more than one, the search must run in a pool of that many.
    pub threads: usize,
    pub memory: Memory,
    pub progress: &'a Progress,
    pub deadline: Option<Instant>,
    /// The search stops after this many nodes. On one thread it stops at the same place in every run.
    pub budget: u64,
    cancel: &'a Cancel,
    has_enough: AtomicBool,
}

impl<'a> Limits<'a> {
    /// Limits with no deadline and no budget.
    pub fn new(threads: usize, bytes: usize, progress: &'a Progress, cancel: &'a Cancel) -> Limits<'a> {
        progress.nodes.store(0, Relaxed);
        let (memory, has_enough) = (Memory::new(bytes), AtomicBool::new(false));
        Limits { threads, memory, progress, deadline: None, budget: u64::MAX, cancel, has_enough }
    }

    /// The limits of a nested search, with its own number of threads and its own progress.
    pub fn inner<'b>(&'b self, threads: usize, progress: &'b Progress) -> Limits<'b> {
        Limits {
            threads,
            memory: self.memory.clone(),
            progress,
            budget: self.budget.saturating_sub(self.progress.nodes()),
            has_enough: AtomicBool::new(false),
            ..*self
        }
    }

    /// Counts some work, and says whether to go on.
    pub fn tick(&self, nodes: u64) -> Result<(), Stop> {
        let is_spent = self.progress.nodes.fetch_add(nodes, Relaxed) + nodes > self.budget;
        if self.has_enough() {
            Err(Stop::Enough)
        } else if self.cancel.is_cancelled() {
            Err(Stop::Cancelled)
        } else if is_spent || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Stops the search, because its caller wants no more of it.
    pub fn enough(&self) {
        self.has_enough.store(true, Relaxed);
    }

    pub fn has_enough(&self) -> bool {
        self.has_enough.load(Relaxed)
    }
}
