//! A game as its players see it: its rules, and a position with its history.

mod men;
mod position;
mod rules;

pub use men::{Man, Role, Square};
pub use position::Position;
pub use rules::{Player, Rules};
