//! What a search tells of itself while it runs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// A view of a running search, for another thread to read.
#[derive(Debug, Default)]
pub struct Progress {
    pub(super) nodes: AtomicU64,
    /// The length now being searched, in plies.
    pub(in crate::search) depth: AtomicU32,
    steps: AtomicU32,
    steps_done: AtomicU32,
    /// Set if the steps are first moves: how many of them are keys.
    keys: Mutex<Option<u32>>,
    stage: Mutex<String>,
}

impl Progress {
    /// The positions and partial pictures examined so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The share, from 0 to 1, of the first plies that are finished at the current [length](Progress::length).
    pub fn fraction(&self) -> f64 {
        f64::from(self.steps_done.load(Relaxed)) / f64::from(self.steps.load(Relaxed).max(1))
    }

    /// What a study of many positions is now doing. Its `fraction` is then of that stage. Otherwise empty.
    pub fn stage(&self) -> String {
        self.stage.lock().expect("no holder panics").clone()
    }

    /// While every first move of a direct problem or a selfmate is tested: how many are keys, are refuted and are open.
    pub fn first_moves(&self) -> Option<[u32; 3]> {
        let keys = self.keys.lock().expect("no holder panics");
        let (all, done) = (self.steps.load(Relaxed), self.steps_done.load(Relaxed));
        keys.map(|keys| [keys, done.saturating_sub(keys), all.saturating_sub(done)])
    }

    pub(crate) fn begin_first_moves(&self, moves: usize) {
        self.begin_steps(moves);
        *self.keys.lock().expect("no holder panics") = Some(0);
    }

    pub(crate) fn finish_first_move(&self, is_key: bool) {
        let mut keys = self.keys.lock().expect("no holder panics");
        *keys = keys.map(|keys| keys + u32::from(is_key));
        self.finish_step();
    }

    /// Starts a named stage of a study.
    pub(crate) fn begin_stage(&self, stage: String, steps: usize) {
        *self.stage.lock().expect("no holder panics") = stage;
        self.begin_steps(steps);
    }

    pub(crate) fn begin_steps(&self, steps: usize) {
        *self.keys.lock().expect("no holder panics") = None;
        self.steps_done.store(0, Relaxed);
        self.steps.store(steps as u32, Relaxed);
    }

    pub(crate) fn finish_step(&self) {
        self.steps_done.fetch_add(1, Relaxed);
    }
}
