//! The adversarial search: can a player force a win within so many turns?
//!
//! It is an AND/OR search with no cut but the table. Everything else here only decides what to try first,
//! and a node fails only after all its turns have been tried. `queries` has the questions that can be asked.
//! `worker` has the recursion, which goes through `single` or `series` for the two kinds of turn.

mod bounds;
mod game_play;
mod history;
mod keys;
mod killer_search;
mod leaf;
mod ordering;
mod play;
mod proof;
mod prover;
mod queries;
mod safe_turns;
mod series;
mod shard;
mod single;
mod split;
mod stretches;
mod variations;
mod worker;

pub use play::{Part, PlayStyle, Shown};
pub use proof::ProofStep;
pub use prover::Prover;
pub use variations::Branch;

/// The plies of one turn.
type TurnPlies = Vec<crate::board::Ply>;
