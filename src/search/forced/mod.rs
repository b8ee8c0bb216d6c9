//! The adversarial search: can a player force a win within so many turns?
//!
//! It is an AND/OR search, and a node fails only after all its turns have been tried or refuted. `queries` and `keys`
//! have the questions that can be asked. `worker` has the recursion, which goes through `single` or `series` for the two
//! kinds of turn. `last_moves` and `ends` decide many states at once, and `seek` looks for a long win
//! with `proof_numbers` and `hunt`. `written` proves a composer's solution, and `play` and `main_lines` show the play.

mod bounds;
mod costs;
mod endings;
mod ends;
mod forcing;
mod game_play;
mod history;
mod hunt;
mod keys;
mod last_moves;
mod leaf;
mod main_lines;
mod ordering;
mod play;
mod proof;
mod proof_numbers;
mod prover;
mod queries;
mod restricted;
mod safe_turns;
mod seek;
mod series;
mod shard;
mod single;
mod split;
mod stretches;
#[cfg(test)]
mod tests;
mod variations;
mod worker;
mod written;

pub use keys::Trial;
pub use main_lines::Care;
pub use play::{Part, PlayStyle, Shown};
pub use proof::{ProofStep, Wins};
pub use prover::Prover;
pub use variations::Branch;
pub use written::{Worth, WrittenMove};

use super::series::TurnPlies;
