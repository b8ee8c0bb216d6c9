//! Whose ply it is, which plies are legal, and who has won. Only this folder knows a game by name.

mod game;
mod goal;
mod schedule;
mod stipulation;

pub use game::Game;
pub use goal::Goal;
pub use schedule::{Order, Schedule};
pub use stipulation::Stipulation;

use std::fmt;

use crate::board::{Color, Plies};

/// The longest series or stipulation, in plies.
pub const MAX_PLIES: Plies = Plies(1000);

/// What is asked of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Is there a mate in this series of a game?
    Series(Game, Plies),
    /// A problemist's stipulation.
    Composed(Stipulation),
}

impl Question {
    /// The colour that starts when the position does not say.
    pub fn usual_starter(self) -> Color {
        match self {
            Question::Series(game, series) => game.usual_starter(series),
            Question::Composed(stipulation) => stipulation.usual_starter(),
        }
    }

    /// The schedule of play when `starter` has the first ply, or why he cannot have it.
    pub fn schedule(self, starter: Color) -> Result<Schedule, String> {
        match self {
            Question::Series(game, series) => game.schedule(series, starter),
            Question::Composed(stipulation) => Ok(stipulation.schedule(starter)),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Question::Series(game, series) => write!(f, "{game} series {series}"),
            Question::Composed(stipulation) => stipulation.fmt(f),
        }
    }
}

/// A colour's name at the start of a sentence, or as a player.
pub fn player_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}
