//! What a solver is asked for, and what it may spend.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::Journal;
use crate::search::{Cancel, Cuts, Extent, ForcedCuts};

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
    /// Whether each report has a [`Review`](crate::compose::review::Review), which takes further searches. By default not.
    pub review: bool,
    /// Keep a clone of this to stop the solver from another thread.
    pub cancel: Cancel,
    /// Where long searches note their work, so that they can be resumed. By default nowhere.
    pub journal: Option<Journal>,
    pub(crate) cuts: (Cuts, ForcedCuts),
}

impl Options {
    /// The least `memory` that a process can keep to.
    pub const LEAST_MEMORY: usize = 12 << 20;

    /// How many solutions to list. The greatest number stands for all.
    pub(crate) fn wanted(&self) -> u64 {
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
            review: false,
            cancel: Cancel::default(),
            journal: None,
            cuts: Default::default(),
        }
    }
}
