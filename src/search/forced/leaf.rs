//! The leaves: a win within one series, by the cooperative search.

use super::worker::{Pick, Worker};
use super::{Prover, TurnPlies};
use crate::board::Plies;
use crate::rules::{Schedule, State, Turns};
use crate::search::cooperative::any_solution;
use crate::search::{Progress, Stop};

/// A series of so many plies is worth all the threads, if they are free.
const LONG: Plies = Plies(7);

/// A killer search may visit this share of the nodes that it stands to save, if that makes a number in this range.
const KILLER_SHARE: f32 = 0.5;
const KILLER_NODES: (f32, f32) = (200.0, 12_000.0);

impl Worker<'_> {
    /// A series by which the chooser wins: one that has won before, or a killer search, or else the full search. On
    /// one thread the full search always finds the same.
    pub fn winning_series(&mut self, state: &State, pick: Pick) -> Result<Option<TurnPlies>, Stop> {
        let game = self.prover.game;
        let schedule = &game.schedule(state);
        if pick == Pick::Steady || !self.prover.control.forced_cuts.hints {
            return Ok(self.search_series(state, schedule, pick)?.0);
        }
        let wins = |_: &mut Worker, end: &State| Ok(game.has_won(end, schedule.attacker));
        if let Some(line) = self.recent_series(state, Turns(0), wins)? {
            return Ok(Some(line));
        }
        let leaves = self.history.leaves.entry(state.turn.get()).or_default();
        let patience = (KILLER_SHARE * leaves.cost * leaves.wins).min(KILLER_NODES.1);
        let (mut found, mut cost) = (None, None);
        if patience >= KILLER_NODES.0 {
            let nodes;
            (found, nodes) = leaves.weights.search(&state.position, schedule, patience as u64);
            self.history.nodes += nodes;
        }
        if found.is_none() {
            let (line, nodes) = self.search_series(state, schedule, pick)?;
            (found, cost) = (line, Some(nodes as f32));
        }
        let leaves = self.history.leaves.entry(state.turn.get()).or_default();
        leaves.cost += cost.map_or(0.0, |cost| (cost - leaves.cost) / 4.0);
        leaves.wins += (f32::from(found.is_some()) - leaves.wins) / 4.0;
        if let Some(line) = &found {
            leaves.weights.learn(schedule, line);
            self.remember_mate(state, line.clone());
        }
        Ok(found)
    }

    /// A remembered win costs a replay, and a miss a search that grows with the series.
    pub fn remember_mate(&mut self, state: &State, line: TurnPlies) {
        let most = 1 << (2 * self.prover.game.plies_left(state).get().min(6)).saturating_sub(3);
        self.history.recent(state, Turns(0)).add(line, most);
    }

    fn search_series(
        &mut self,
        state: &State,
        schedule: &Schedule,
        pick: Pick,
    ) -> Result<(Option<TurnPlies>, u64), Stop> {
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
        self.history.nodes += progress.nodes();
        Ok((found?, progress.nodes()))
    }
}
