//! The leaves: a win within one series, by the cooperative search.

use super::worker::{Pick, Worker};
use super::{Prover, TurnPlies};
use crate::board::{Plies, Ply};
use crate::rules::{Schedule, State, Turns};
use crate::search::cooperative::{Sought, any_solution, winning_part};
use crate::search::{Progress, Stop};

/// A series of so many plies is worth all the threads, if they are free.
const LONG: Plies = Plies(7);

/// A killer search may visit this share of the nodes that it stands to save, if that makes a number in this range.
const KILLER_SHARE: f32 = 0.5;
const KILLER_NODES: (f32, f32) = (200.0, 12_000.0);

/// A search for a win is charged at this share of its cost, since the win will serve at other leaves too.
const WIN_PRICE: f32 = 0.5;

/// Each search that is left out adds so much to the guessed share of wins. Otherwise a low guess would never be corrected.
const RECOVERY: f32 = 0.01;

impl Worker<'_> {
    /// A series by which the chooser wins: one that has won before, or a killer search, or else the full search. On
    /// one thread the full search always finds the same.
    pub fn winning_series(&mut self, state: &State, pick: Pick) -> Result<Option<TurnPlies>, Stop> {
        if pick == Pick::Steady || !self.prover.control.forced_cuts.hints {
            return Ok(self.search_series(state, &self.prover.game.schedule(state), pick)?.0);
        }
        self.recent_win(state)?.map_or_else(|| self.new_win(state), |line| Ok(Some(line)))
    }

    /// The same, where the series that have won before have been tried.
    pub fn new_win(&mut self, state: &State) -> Result<Option<TurnPlies>, Stop> {
        let schedule = &self.prover.game.schedule(state);
        let leaves = self.history.leaves.entry(state.turn.get()).or_default();
        let saving = leaves.cost * leaves.wins * (1.0 - leaves.misses);
        let patience = (KILLER_SHARE * saving).min(KILLER_NODES.1);
        let tries_killers = patience >= KILLER_NODES.0;
        let (mut found, mut cost) = (None, None);
        if tries_killers {
            let nodes;
            (found, nodes) = leaves.weights.search(&state.position, schedule, patience as u64);
            self.history.nodes += nodes;
        }
        if found.is_none() {
            let (line, nodes) = self.search_series(state, schedule, Pick::Any)?;
            (found, cost) = (line, Some(nodes as f32));
        }
        let leaves = self.history.leaves.entry(state.turn.get()).or_default();
        leaves.cost += cost.map_or(0.0, |cost| (cost - leaves.cost) / 4.0);
        leaves.wins += (f32::from(found.is_some()) - leaves.wins) / 4.0;
        if let Some(line) = &found {
            // Misses are slowly forgotten while there is no killer search, so that it gets another chance.
            let (missed, memory) = if tries_killers { (cost.is_some(), 8.0) } else { (false, 32.0) };
            leaves.misses += (f32::from(missed) - leaves.misses) / memory;
            leaves.weights.learn(schedule, line);
            self.remember_mate(state, line.clone());
        }
        Ok(found)
    }

    /// Whether a search for the chooser's win is likely to cost less than it saves: a proof that the next series has none.
    pub fn seeks_win_first(&mut self, state: &State) -> bool {
        let (turn, leaves) = (state.turn.get(), &mut self.history.leaves);
        let proof = leaves.get(&(turn + 1)).map(|next| next.cost);
        let (Some(proof), Some(leaves)) = (proof, leaves.get_mut(&turn)) else { return true };
        let pays = leaves.wins * proof >= WIN_PRICE * leaves.cost;
        if !pays {
            leaves.wins = (leaves.wins + RECOVERY).min(1.0);
        }
        pays
    }

    /// A series that has won elsewhere, and wins here.
    pub fn recent_win(&mut self, state: &State) -> Result<Option<TurnPlies>, Stop> {
        let game = self.prover.game;
        let wins = |line: &[Ply]| Ok(winning_part(game, state, line).map(<[Ply]>::to_vec));
        self.history.recent(state, Turns(0)).find(wins)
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
        let sought = if pick == Pick::Any { Sought::Any } else { Sought::Shortest };
        let search = |threads| {
            any_solution(&state.position, schedule, sought, &control.inner(threads, &progress), table)
        };
        let mut found = search(if shares { control.threads } else { 1 });
        if shares && pick == Pick::Steady && matches!(found, Ok(Some(_))) {
            found = search(1);
        }
        self.history.nodes += progress.nodes();
        Ok((found?, progress.nodes()))
    }
}
