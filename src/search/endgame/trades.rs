//! The captures that the chooser can make in this turn. They lead to smaller tables, which often settle a question
//! for a hundredth of the work.

use rustc_hash::FxHashSet;

use super::material::QUICK_MEN;
use super::probe::{Probe, has_tables};
use super::tablebase::Horizon;
use crate::board::{Color, Ply, Role};
use crate::rules::State;
use crate::search::runtime::Stop;

/// The walk gives up after so many states. It need not be complete: what it misses, the larger table has.
const MOST_STATES: usize = 10_000;

pub struct Trades<'a> {
    probe: Probe<'a>,
    /// The states that the turn can reach, each with the one before it and the ply between.
    states: Vec<(State, usize, Ply)>,
    /// Those of them that follow a first capture, or end the game.
    exits: Vec<usize>,
}

impl<'a> Trades<'a> {
    /// There are none unless the game is progressive and the state has four men.
    pub fn new(probe: Probe<'a>, start: &State) -> Trades<'a> {
        let (game, mut trades) =
            (probe.game, Trades { probe, states: vec![(*start, 0, Ply::SKIP)], exits: Vec::new() });
        let men = |state: &State| state.position.men().occupied().count();
        let is_wanted =
            men(start) == QUICK_MEN && game.has_series() && !game.mixes_colors() && has_tables(game);
        let (mut seen, mut place) = (FxHashSet::default(), 0);
        while is_wanted && place < trades.states.len().min(MOST_STATES) {
            let state = trades.states[place].0;
            let (has_taken, goes_on) = (men(&state) < men(start), state.turn == start.turn);
            let plies = if goes_on && !has_taken { game.plies(&state) } else { Vec::new() };
            if has_taken || goes_on && plies.is_empty() {
                trades.exits.push(place);
            }
            for ply in plies.into_iter().filter(|ply| ply.promotion().is_none_or(|role| role == Role::Queen))
            {
                let next = game.after(&state, ply);
                if seen.insert((next.position.key(), next.played.0 % 2, next.turn)) {
                    trades.states.push((next, place, ply));
                }
            }
            place += 1;
        }
        trades
    }

    /// Plies that begin a turn by which the chooser gets what he wants: the win if he is the attacker, and else no loss.
    pub fn serving(&self, attacker: Color, horizon: Horizon) -> Result<Option<Vec<Ply>>, Stop> {
        let (probe, start) = (self.probe.insisting(), &self.states[0].0);
        for &exit in &self.exits {
            let state = &self.states[exit].0;
            let wins = match probe.game.outcome(state) {
                Some(_) => Some(probe.game.has_won(state, attacker)),
                None => probe.wins(
                    state,
                    attacker,
                    if state.turn == start.turn { horizon } else { horizon.less_one() },
                )?,
            };
            if wins == Some(start.mover == attacker) {
                let places = std::iter::successors(Some(exit), |&place| Some(self.states[place].1));
                let backwards =
                    Vec::from_iter(places.take_while(|&place| place > 0).map(|place| self.states[place].2));
                return Ok(Some(backwards.into_iter().rev().collect()));
            }
        }
        Ok(None)
    }
}
