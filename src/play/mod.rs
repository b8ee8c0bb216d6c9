//! What a player asks for: advice, safe series, the analysis of a game, and puzzles.

pub(crate) mod advice;
mod analysis;
mod annotation;
mod defence;
pub(crate) mod engine_games;
mod puzzles;
mod replay;

pub use advice::{Advice, Candidate, Request, Strength, Threat};
pub use analysis::{Remarks, Win};
pub use defence::{Defence, Refuge};
pub use puzzles::{Grade, Puzzle, Puzzles};
pub use replay::{GameResult, PlayedTurn, Replay};
