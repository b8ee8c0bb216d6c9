//! The engine's questions to the oracle, each within a budget of nodes, and its notes of the answers.

use super::TurnPlies;
use super::alpha_beta::AlphaBeta;
use super::effort::attempt;
use crate::rules::State;
use crate::search::{Sought, Stop, search_mate};

/// The answer, as far as it is known. In the games without check, a mate is any turn that wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MateAnswer {
    Found(TurnPlies),
    /// It is proved that there is none.
    None,
    /// A search of this many nodes did not settle it.
    Unknown(u64),
}

impl Default for MateAnswer {
    fn default() -> MateAnswer {
        MateAnswer::Unknown(0)
    }
}

/// The answer of a search that ran to its end.
impl From<Option<TurnPlies>> for MateAnswer {
    fn from(found: Option<TurnPlies>) -> MateAnswer {
        found.map_or(MateAnswer::None, MateAnswer::Found)
    }
}

impl AlphaBeta<'_> {
    /// What is known without a search: from the state's note, or because a mate from elsewhere works here.
    pub fn known_mate(&mut self, state: &State, noted: MateAnswer) -> MateAnswer {
        let game = self.engine.game;
        if !game.has_series() {
            // One ply needs no search, so nothing can stop it.
            let found = search_mate(game, state, Sought::Any, self.control, self.engine.table(state));
            return found.map_or(noted, MateAnswer::from);
        }
        if !matches!(noted, MateAnswer::Unknown(_)) {
            return noted;
        }
        let (found, replays) = self.history.oracle.recall(game, state);
        self.nodes += replays;
        found.map_or(noted, MateAnswer::Found)
    }

    /// Adds to what is known by a search of at most `nodes` nodes. It is skipped if one of half as many has failed.
    pub fn sought_mate(&mut self, state: &State, known: MateAnswer, nodes: u64) -> Result<MateAnswer, Stop> {
        let engine = self.engine;
        if !matches!(known, MateAnswer::Unknown(tried) if 2 * tried < nodes)
            || state.turn > engine.game.last_turn()
        {
            return Ok(known);
        }
        let table = engine.table(state);
        let mate = match attempt(self.control, 1, nodes, |inner| {
            search_mate(engine.game, state, Sought::Any, inner, table)
        }) {
            Some(found) => found.into(),
            None => self.control.tick(0).map(|()| MateAnswer::Unknown(nodes))?,
        };
        self.remember(state, mate.clone());
        Ok(mate)
    }

    /// Notes what a search has shown.
    pub fn remember(&mut self, state: &State, mate: MateAnswer) {
        if let MateAnswer::Found(line) = &mate {
            self.history.oracle.remember(self.engine.game, state, line.clone());
            self.history.mates_found += 1;
        }
        self.engine.notes.change(state, |note| note.mate = mate);
    }
}
