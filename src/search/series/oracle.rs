//! Can the player whose turn it is mate in this turn? In the games without check, a "mate" is any turn that wins.
//!
//! [`search_mate`] gives the exact answer. An [`Oracle`] first tries two cheaper ways, which rely on neighbouring
//! positions having much the same mates: it replays the mates that it remembers, and then runs a killer search among
//! their plies. The rules confirm whatever those find, and only the exact search ever says "no".

use rustc_hash::FxHashMap;

use super::TurnPlies;
use super::killer_search::PlyWeights;
use crate::board::Ply;
use crate::rules::{Game, Goal, State, Turn};
use crate::search::cooperative::{RecentLines, Sought, any_solution, looks_like_mate};
use crate::search::{Control, Stop, Table};

/// A turn that mates, or a proof that there is none. `table` may be shared only by searches for the same player.
pub fn search_mate(
    game: &Game,
    state: &State,
    sought: Sought,
    control: &Control,
    table: &Table,
) -> Result<Option<TurnPlies>, Stop> {
    if game.has_series() {
        return any_solution(&state.position, &game.schedule(state), sought, control, table);
    }
    let moves_own_men = game.chooser(state) == state.mover;
    Ok(moves_own_men.then(|| game.finishing_ply(state)).flatten().map(|ply| vec![ply]))
}

/// Replays a line from another state, and returns as much of it as mates here. It may overlook a mate, but never
/// reports a false one.
#[inline]
pub fn winning_part<'l>(game: &Game, state: &State, line: &'l [Ply]) -> Option<&'l [Ply]> {
    let player = game.chooser(state);
    if game.goal == Goal::Mate && !looks_like_mate(state.position.men(), !player, line) {
        return None;
    }
    let (end, plies) = game.play_turn(state, line)?;
    game.has_won(&end, player).then(|| &line[..plies])
}

/// What one thread has learnt about the mates of each series of a game.
#[derive(Default)]
pub struct Oracle {
    mates: FxHashMap<Turn, RecentLines>,
    searches: FxHashMap<Turn, PastSearches>,
    /// How many mates it keeps for each series. By default, the longer the series the more, since a replay costs little
    /// and the search that it saves grows with the series.
    room: Option<usize>,
}

/// What the searches for a mate in one series have shown.
#[derive(Default)]
struct PastSearches {
    weights: PlyWeights,
    /// Running means: the nodes of an exact search, the share of the states that had a mate, and the share of those
    /// mates that the killer search missed.
    cost: f32,
    wins: f32,
    misses: f32,
}

/// A killer search gets this share of the nodes that it is expected to save. It is skipped if that is fewer than the
/// first number, and never gets more than the second.
const KILLER_SHARE: f32 = 0.5;
const KILLER_NODES: (f32, f32) = (200.0, 12_000.0);

/// Only this share of a search for a mate counts as its cost, since the mate will be replayed in other states.
const WIN_PRICE: f32 = 0.5;

/// Each search that is skipped adds this to the estimated share of mates, so that a low estimate gets corrected.
const RECOVERY: f32 = 0.01;

impl Oracle {
    /// An oracle that keeps `room` mates for each series.
    pub fn with_room(room: usize) -> Oracle {
        Oracle { room: Some(room), ..Oracle::default() }
    }

    /// The mates that it remembers for a series, the most recently useful first.
    pub fn mates(&self, turn: Turn) -> impl Iterator<Item = &[Ply]> {
        self.mates.get(&turn).into_iter().flat_map(RecentLines::iter)
    }

    /// A remembered mate that works in this state, and the number of mates that were replayed.
    pub fn recall(&mut self, game: &Game, state: &State) -> (Option<TurnPlies>, u64) {
        let mut replays = 0;
        let found = self.mates.entry(state.turn).or_default().find(|line| {
            replays += 1;
            winning_part(game, state, line).map(<[Ply]>::to_vec)
        });
        (found, replays)
    }

    pub fn remember(&mut self, game: &Game, state: &State, mate: TurnPlies) {
        let by_length = 1 << (2 * game.plies_left(state).get().min(6)).saturating_sub(3);
        self.mates.entry(state.turn).or_default().add(mate, self.room.unwrap_or(by_length));
    }

    /// Answers as [`search_mate`] does, but runs a killer search first if those have paid in this series. It
    /// remembers the mate.
    pub fn seek(
        &mut self,
        game: &Game,
        state: &State,
        control: &Control,
        table: &Table,
    ) -> Result<Option<TurnPlies>, Stop> {
        let (schedule, past) = (&game.schedule(state), self.searches.entry(state.turn).or_default());
        let saving = past.cost * past.wins * (1.0 - past.misses);
        let patience = (KILLER_SHARE * saving).min(KILLER_NODES.1);
        let tries_killers = patience >= KILLER_NODES.0;
        let mut found = None;
        if tries_killers {
            let nodes;
            (found, nodes) = past.weights.search(&state.position, schedule, patience as u64);
            // If a limit is reached here, the caller's next tick stops the search.
            let _ = control.tick(nodes);
        }
        let missed = tries_killers && found.is_none();
        if found.is_none() {
            let before = control.progress.nodes();
            found = search_mate(game, state, Sought::Any, control, table)?;
            past.cost += ((control.progress.nodes() - before) as f32 - past.cost) / 4.0;
        }
        past.wins += (f32::from(found.is_some()) - past.wins) / 4.0;
        if let Some(line) = &found {
            // Misses are slowly forgotten while there is no killer search, so that it gets another chance.
            past.misses += (f32::from(missed) - past.misses) / if tries_killers { 8.0 } else { 32.0 };
            past.weights.learn(schedule, line);
            self.remember(game, state, line.clone());
        }
        Ok(found)
    }

    /// Whether seeking a mate in this series is likely to cost less than it saves. A mate saves the proof that the next
    /// series has none.
    pub fn pays_to_seek(&mut self, turn: Turn) -> bool {
        let proof = self.searches.get(&Turn(turn.0 + 1)).map(|next| next.cost);
        let (Some(proof), Some(past)) = (proof, self.searches.get_mut(&turn)) else { return true };
        let pays = past.wins * proof >= WIN_PRICE * past.cost;
        if !pays {
            past.wins = (past.wins + RECOVERY).min(1.0);
        }
        pays
    }
}
