//! What one thread has learnt about which turns to try first. It never changes an answer.

use super::costs::Costs;
use super::last_moves::{Replies, Witnesses};
use super::proof_numbers::Child;
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::cooperative::RecentLines;
use crate::search::series::Oracle;
use crate::search::table::Slot;

#[derive(Default)]
pub struct History {
    /// By the turns left, the two plies that last served their chooser.
    killers: Vec<[Option<Ply>; 2]>,
    /// By the series' number and the turns left, series that have served.
    recent: rustc_hash::FxHashMap<(usize, Turns), RecentLines>,
    pub costs: Costs,
    pub oracle: Oracle,
    pub replies: Replies,
    pub witnesses: Witnesses,
    /// Spare lists of plies, each with a score.
    pub lists: Vec<Vec<(i32, Ply)>>,
    pub children: Vec<Vec<Child>>,
    pub slots: Vec<(Slot, Slot)>,
    /// How many states proof numbers have expanded.
    pub visits: u64,
    /// The nodes not yet reported, and those that have been.
    pub nodes: u64,
    pub reported: u64,
}

impl History {
    #[inline]
    pub fn killers(&self, turns: Turns) -> [Option<Ply>; 2] {
        self.killers.get(turns.get()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn add_killer(&mut self, turns: Turns, ply: Ply) {
        if self.killers.len() <= turns.get() {
            self.killers.resize(turns.get() + 1, [None; 2]);
        }
        let killers = &mut self.killers[turns.get()];
        if killers[0] != Some(ply) {
            *killers = [Some(ply), killers[0]];
        }
    }

    pub fn recent(&mut self, state: &State, turns: Turns) -> &mut RecentLines {
        self.recent.entry((state.turn.get(), turns)).or_default()
    }
}
