//! Runs: all the plies that one player chooses in a row. They say how far ahead "safe" looks.

use super::game::Turning;
use super::{Game, State, Turn, Turns};

/// The most plies in a run of a Fibonacci game. Of two moves in a row, at most three plies are due to one player. He
/// gets the fourth only if no forced capture exists and the ply returns to its owner.
const LONGEST_RUN: u8 = 5;

/// The turns to the end of the chooser's run, and to the end of the opponent's run after it.
pub struct Runs {
    pub own: Turns,
    pub both: Turns,
}

impl Game {
    /// The runs as they are scheduled. They can turn out otherwise, since a forced capture can give a ply to the
    /// other player.
    pub fn runs(&self, state: &State) -> Runs {
        let Turning::Fibonacci(variant) = &self.turning else {
            return Runs { own: Turns(1), both: Turns(2) };
        };
        let due = |ahead: u8| {
            variant.due(Turn(state.turn.0 + u16::from(ahead)).move_number(), state.mover ^ (ahead % 2 == 1))
        };
        let end =
            |start, player| (start..2 * LONGEST_RUN).find(|&ahead| due(ahead) != player).unwrap_or(start);
        let us = self.chooser(state);
        let own = end(1, us);
        Runs { own: Turns(own), both: Turns(end(own, !us)) }
    }

    /// The game and the turns in which to ask whether the chooser can finish his run so that the opponent does not
    /// win in the run that follows.
    pub fn until_safe(&self, state: &State) -> (Game, Turns) {
        match &self.turning {
            Turning::Fibonacci(variant) if variant.has_forced_captures() => {
                (Game { ends_with_run: true, ..self.clone() }, Turns(2 * LONGEST_RUN))
            }
            _ => (self.clone(), self.runs(state).both),
        }
    }

    /// Whether a search for a win stops with the player's first run, because its length depends on the play.
    #[inline]
    pub fn ends_with_run(&self) -> bool {
        self.ends_with_run
    }
}
