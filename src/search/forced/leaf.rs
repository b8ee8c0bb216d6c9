//! The leaves: a win within one series, by the cooperative search.

use super::hunch::Habits;
use super::worker::{Pick, Worker};
use super::{Line, Prover};
use crate::board::Plies;
use crate::rules::{Schedule, State, Turns};
use crate::search::deepen::any_solution;
use crate::search::{Halt, Progress};

/// What the leaves of one series have shown so far.
#[derive(Default)]
pub struct Leaves {
    habits: Habits,
    /// Running means: the nodes of a full search, and the share of leaves that had a win.
    cost: f32,
    wins: f32,
}

/// A series of so many plies is worth all the threads, if they are free.
const LONG: Plies = Plies(7);

/// A hunch may visit this share of the nodes that it stands to save, if that makes a number in this range.
const HUNCH_SHARE: f32 = 0.5;
const HUNCH_NODES: (f32, f32) = (200.0, 12_000.0);

impl Worker<'_> {
    /// A series by which the chooser wins: one that has won before, or a hunch, or else the full search. On
    /// one thread the full search always finds the same.
    pub fn winning_series(&mut self, state: &State, pick: Pick) -> Result<Option<Line>, Halt> {
        let game = self.prover.game;
        let schedule = &game.schedule(state);
        if pick == Pick::Steady || !self.prover.control.cuts.hints {
            return Ok(self.search_series(state, schedule, pick)?.0);
        }
        let wins = |_: &mut Worker, end: &State| Ok(game.has_won(end, schedule.attacker));
        if let Some(line) = self.pooled_series(state, Turns(0), wins)? {
            return Ok(Some(line));
        }
        let leaves = self.lore.leaves.entry(state.turn.get()).or_default();
        let patience = (HUNCH_SHARE * leaves.cost * leaves.wins).min(HUNCH_NODES.1);
        let (mut found, mut cost) = (None, None);
        if patience >= HUNCH_NODES.0 {
            let nodes;
            (found, nodes) = leaves.habits.hunt(&state.position, schedule, patience as u64);
            self.lore.nodes += nodes;
        }
        if found.is_none() {
            let (line, nodes) = self.search_series(state, schedule, pick)?;
            (found, cost) = (line, Some(nodes as f32));
        }
        let leaves = self.lore.leaves.entry(state.turn.get()).or_default();
        leaves.cost += cost.map_or(0.0, |cost| (cost - leaves.cost) / 4.0);
        leaves.wins += (f32::from(found.is_some()) - leaves.wins) / 4.0;
        if let Some(line) = &found {
            leaves.habits.learn(schedule, line);
            // A remembered win costs a replay, and a miss a search that grows with the series.
            let most = 1 << (2 * game.plies_left(state).get().min(6)).saturating_sub(3);
            self.lore.add_to_pool(state, Turns(0), line, most);
        }
        Ok(found)
    }

    fn search_series(
        &mut self,
        state: &State,
        schedule: &Schedule,
        pick: Pick,
    ) -> Result<(Option<Line>, u64), Halt> {
        let Prover { control, table, their_table, player, .. } = self.prover;
        let table = if schedule.attacker == *player { table } else { their_table };
        let shares = self.watch.is_none() && schedule.longest >= LONG && control.threads > 1;
        let progress = Progress::default();
        let search =
            |threads| any_solution(&state.position, schedule, &control.inner(threads, &progress), table);
        let mut found = search(if shares { control.threads } else { 1 });
        if shares && pick == Pick::Steady && matches!(found, Ok(Some(_))) {
            found = search(1);
        }
        self.lore.nodes += progress.nodes();
        Ok((found?, progress.nodes()))
    }
}
