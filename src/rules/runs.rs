//! Runs: all the plies that one player chooses in a row. They say how far ahead "safe" looks.

use super::game::Turning;
use super::{Game, State, Turn, Turns};

/// No run of a Fibonacci game is longer: of two moves in a row, at most three plies are due to one player, and the
/// fourth falls to him only as its owner.
const LONGEST_RUN: u8 = 5;

impl Game {
    /// The game and the turns in which to ask whether the chooser can finish his run so that the opponent does not
    /// win in the run that follows.
    pub fn until_safe(&self, state: &State) -> (Game, Turns) {
        let Turning::Fibonacci(variant) = &self.turning else { return (self.clone(), Turns(2)) };
        if variant.has_forced_captures() {
            return (Game { ends_with_run: true, ..self.clone() }, Turns(2 * LONGEST_RUN));
        }
        let us = self.chooser(state);
        let is_ours = |ahead: u16| {
            variant.due(Turn(state.turn.0 + ahead).move_number(), state.mover ^ (ahead % 2 == 1)) == us
        };
        let mut ahead = (0..).map(is_ours).zip(0..).skip_while(|&(is_ours, _)| is_ours);
        (self.clone(), Turns(ahead.find(|&(is_ours, _)| is_ours).map_or(2, |(_, turns)| turns)))
    }

    /// Whether a search for a win stops with the player's first run, because its length depends on the play.
    #[inline]
    pub fn ends_with_run(&self) -> bool {
        self.ends_with_run
    }
}
