//! The terms of one search of chess: its limits, its cuts, and who hears of its results.

use std::ops::{ControlFlow, Deref};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::endgame::{Endgames, Probe};
use super::runtime::{Limits, Progress};
use super::table::SavedEntries;
use super::{Cuts, ForcedCuts};
use crate::board::{Plies, Ply};
use crate::rules::{Game, State};

/// Which solutions to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Every solution.
    #[default]
    All,
    /// Every solution of the least length.
    Shortest,
    /// Any one solution.
    First,
    /// Every solution, but stop as soon as the solutions found show that the problem is cooked or short.
    UntilUnsound,
}

/// Is called once for each solution, on the thread that finds it, and says whether the search should go on.
pub type Listener<'a> = &'a (dyn Fn(&[Ply]) -> ControlFlow<()> + Sync);

/// What the threads of one search share. It derefs to its limits.
pub struct Control<'a> {
    pub limits: Limits<'a>,
    pub cuts: Cuts,
    pub forced_cuts: ForcedCuts,
    /// What earlier runs proved of this problem, and where this one notes what it proves.
    pub saved: Option<&'a SavedEntries>,
    pub listener: Option<Listener<'a>>,
    /// The tablebases that this search and those nested in it have made.
    pub endgames: Arc<Endgames>,
}

impl<'a> Control<'a> {
    pub fn new(limits: Limits<'a>, (cuts, forced_cuts): (Cuts, ForcedCuts)) -> Control<'a> {
        Control { limits, cuts, forced_cuts, saved: None, listener: None, endgames: Arc::default() }
    }

    /// The control of a nested search, with its own number of threads and its own progress.
    pub fn inner<'b>(&'b self, threads: usize, progress: &'b Progress) -> Control<'b> {
        let (limits, endgames) = (self.limits.inner(threads, progress), self.endgames.clone());
        Control { limits, endgames, saved: None, listener: None, ..*self }
    }

    /// Runs a nested search of at most `nodes` nodes, which then count as this search's too.
    pub fn within<T>(&self, threads: usize, nodes: u64, search: impl FnOnce(&Control) -> T) -> T {
        let progress = Progress::default();
        let mut inner = self.inner(threads, &progress);
        inner.limits.budget = inner.budget.min(nodes);
        let found = search(&inner);
        // If a limit is reached here, the caller's next tick stops the search.
        let _ = self.tick(progress.nodes());
        found
    }

    /// The way to the tablebases for a state, if it has at most `men` men. `saving` is as in [`Probe`].
    #[inline]
    pub fn probe<'b>(
        &'b self,
        game: &'b Game,
        state: &State,
        men: usize,
        saving: usize,
    ) -> Option<Probe<'b>> {
        (state.position.men().occupied().count() <= men && self.forced_cuts.tablebase).then(|| Probe {
            endgames: &self.endgames,
            game,
            limits: &self.limits,
            saving,
        })
    }

    /// The control of one part of this search, with or without its saved entries.
    pub fn continued(&self, has_saved: bool) -> Control<'_> {
        let mut part = self.inner(self.threads, self.progress);
        part.limits.budget = self.budget;
        Control { saved: self.saved.filter(|_| has_saved), listener: self.listener, ..part }
    }

    /// Passes a solution to the listener, and returns whether to go on.
    pub fn announce(&self, line: &[Ply]) -> ControlFlow<()> {
        if self.has_enough() || self.listener.is_some_and(|listener| listener(line).is_break()) {
            self.enough();
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

impl<'a> Deref for Control<'a> {
    type Target = Limits<'a>;

    #[inline]
    fn deref(&self) -> &Limits<'a> {
        &self.limits
    }
}

impl Progress {
    /// The length of the solutions now being sought. For a forced win, it is the number of plies in the longest play.
    pub fn length(&self) -> Plies {
        Plies(self.depth.load(Relaxed) as u16)
    }

    pub(super) fn begin_length(&self, length: Plies) {
        self.depth.store(length.0.into(), Relaxed);
        self.begin_steps(0);
    }
}
