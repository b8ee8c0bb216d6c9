//! What one thread has learnt about which turns to try first. It never changes an answer.

use super::Line;
use super::leaf::Leaves;
use crate::board::Ply;
use crate::rules::{State, Turns};

#[derive(Default)]
pub struct Lore {
    /// By the turns left, the two plies that last served their chooser.
    killers: Vec<[Option<Ply>; 2]>,
    /// By the series' number and the turns left, series that have served, the latest first. Those that won at
    /// once are under no turns.
    pools: rustc_hash::FxHashMap<(usize, Turns), Vec<Line>>,
    /// By the series' number, what its searches for a win have shown.
    pub leaves: rustc_hash::FxHashMap<usize, Leaves>,
    /// Spare lists of plies, each with a score.
    pub lists: Vec<Vec<(i32, Ply)>>,
    /// The nodes not yet reported.
    pub nodes: u64,
}

impl Lore {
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

    pub fn add_to_pool(&mut self, state: &State, turns: Turns, line: &Line, most: usize) {
        let pool = self.pool(state, turns);
        pool.truncate(most - 1);
        pool.insert(0, line.clone());
    }

    pub fn pool(&mut self, state: &State, turns: Turns) -> &mut Vec<Line> {
        self.pools.entry((state.turn.get(), turns)).or_default()
    }
}
