//! What a player asks for: advice, the opening book, safe series, the analysis of a game, and puzzles.

pub(crate) mod advice;
mod analysis;
mod annotation;
mod book;
mod defence;
pub(crate) mod engine_games;
mod idle_turns;
mod puzzles;
mod replay;

pub use advice::{Advice, BookChoice, Candidate, Request, Strength, Threat};
pub use analysis::{Remarks, Win};
pub use book::{Book, BookLine, Deepening, DeepeningError};
pub use defence::{Closest, Defence, Refuge};
pub use idle_turns::IdleTurns;
pub use puzzles::{Grade, Puzzle, Puzzles};
pub use replay::{PlayedTurn, Replay};
