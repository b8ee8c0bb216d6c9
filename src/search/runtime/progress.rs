//! What a search tells of itself while it runs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// A view of a running search, for another thread to read.
#[derive(Debug, Default)]
pub struct Progress {
    pub(super) nodes: AtomicU64,
    /// How deep the round in hand looks.
    pub(in crate::search) depth: AtomicU32,
    steps: AtomicU32,
    steps_done: AtomicU32,
    stage: Mutex<String>,
}

impl Progress {
    /// The positions and partial pictures examined so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The share, from 0 to 1, of the first plies that are done with at the [length](Progress::length) in hand.
    pub fn fraction(&self) -> f64 {
        f64::from(self.steps_done.load(Relaxed)) / f64::from(self.steps.load(Relaxed).max(1))
    }

    /// What a study of many positions is now doing. Its `fraction` is then of that stage. Otherwise empty.
    pub fn stage(&self) -> String {
        self.stage.lock().expect("no holder panics").clone()
    }

    /// Starts a stage of so many steps.
    pub(crate) fn begin_stage(&self, stage: String, steps: usize) {
        *self.stage.lock().expect("no holder panics") = stage;
        self.begin_steps(steps);
    }

    pub(crate) fn begin_steps(&self, steps: usize) {
        self.steps_done.store(0, Relaxed);
        self.steps.store(steps as u32, Relaxed);
    }

    pub(crate) fn finish_step(&self) {
        self.steps_done.fetch_add(1, Relaxed);
    }
}
