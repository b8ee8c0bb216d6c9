//! The engine's one exact question: can the chooser win in this turn?

use super::TurnPlies;
use super::alpha_beta::AlphaBeta;
use super::effort::attempt;
use crate::board::Ply;
use crate::rules::{Game, State};
use crate::search::table::Table;
use crate::search::{Control, Sought, Stop, any_solution, winning_part};

/// The answer, as far as it is known. In the games without check, a mate is any turn that wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MateAnswer {
    Found(TurnPlies),
    /// It is proved that there is none.
    None,
    /// A search of so many nodes did not settle it.
    Unknown(u64),
}

impl Default for MateAnswer {
    fn default() -> MateAnswer {
        MateAnswer::Unknown(0)
    }
}

/// So many mates are remembered for each turn of the game.
const REMEMBERED: usize = 24;

/// A turn that wins, by a search that runs until it knows. The table must serve this chooser alone.
pub fn search_mate(
    game: &Game,
    state: &State,
    sought: Sought,
    control: &Control,
    table: &Table,
) -> Result<Option<TurnPlies>, Stop> {
    if game.has_series() {
        any_solution(&state.position, &game.schedule(state), sought, control, table)
    } else {
        Ok(mating_ply(game, state).map(|ply| vec![ply]))
    }
}

fn mating_ply(game: &Game, state: &State) -> Option<Ply> {
    (game.chooser(state) == state.mover).then(|| game.finishing_ply(state))?
}

impl AlphaBeta<'_> {
    /// What is known without a search: from the state's note, or because a mate from elsewhere works here.
    pub fn known_mate(&mut self, state: &State, noted: MateAnswer) -> MateAnswer {
        let game = self.engine.game;
        if !game.has_series() {
            return mating_ply(game, state).map_or(MateAnswer::None, |ply| MateAnswer::Found(vec![ply]));
        }
        if !matches!(noted, MateAnswer::Unknown(_)) {
            return noted;
        }
        let found = self.history.mates(state.turn).find(|line| {
            self.nodes += 1;
            Ok(winning_part(game, state, line).map(<[Ply]>::to_vec))
        });
        found.ok().flatten().map_or(noted, MateAnswer::Found)
    }

    /// What a search of so many nodes adds to what is known.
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
            Some(found) => found.map_or(MateAnswer::None, MateAnswer::Found),
            None => self.control.tick(0).map(|()| MateAnswer::Unknown(nodes))?,
        };
        self.remember(state, mate.clone());
        Ok(mate)
    }

    /// Notes what a search has shown.
    pub fn remember(&mut self, state: &State, mate: MateAnswer) {
        if let MateAnswer::Found(line) = &mate {
            self.history.mates(state.turn).add(line.clone(), REMEMBERED);
            self.history.mates_found += 1;
        }
        self.engine.notes.change(state, |note| note.mate = mate);
    }
}
