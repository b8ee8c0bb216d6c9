//! Whose ply it is, which plies are legal, and who has won. Only this folder knows a game by name.
//!
//! A [`Game`] referees any [`State`] ply by ply. Where one player chooses every ply, a [`Schedule`] says
//! the same in the form that the cooperative search needs.

mod choice;
mod compound;
mod fibonacci;
mod game;
mod goal;
mod idle;
mod laws;
mod objection;
mod proof;
mod purity;
mod restrictions;
mod runs;
mod schedule;
mod spelling;
mod state;
mod stipulation;
mod stipulation_text;
pub mod taylor;
mod terms;
mod turns;
mod words;

pub use compound::Compound;
pub use game::{Game, MateProblem, Outcome};
pub use goal::{Goal, Reflex};
pub use idle::IdleCount;
pub use laws::{Kings, Laws};
pub use proof::{ProofNode, ProofTree};
pub use purity::{Purity, purity};
pub use restrictions::Restrictions;
pub use runs::Runs;
pub use schedule::{EarlyEnd, Order, Schedule};
pub use spelling::{nearest, suggestion};
pub use state::{State, Turn, Turns};
pub use stipulation::Stipulation;
pub use terms::LastMoves;
pub use words::{RULE_WORDS, RuleWord};

use crate::board::{Color, Plies, Role};

/// The longest series or stipulation, in plies.
pub const MAX_PLIES: Plies = Plies(1000);

/// Can the player force a win within so many turns, counting the one in progress?
#[derive(Clone, Debug)]
pub struct Contest {
    pub game: Game,
    pub start: State,
    pub player: Color,
    pub within: Turns,
}

/// What is to be searched.
#[derive(Clone, Debug)]
pub enum Task {
    /// Every line of a play in which one player chooses all.
    Lines(Schedule),
    /// The least number of turns in which a player wins.
    Win(Contest),
    /// Every first ply that wins.
    Keys(Contest),
}

/// A colour's name at the start of a sentence, or as a player.
pub fn player_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}
