//! The adversarial search: can a player force a win within so many turns?
//!
//! It is an AND/OR search with no cut but the table. Everything else here only decides what to try first,
//! and a node fails only after all its turns have been tried. `worker` has the recursion, and `single`
//! and `series` the two kinds of turn.

mod appraisal;
mod branches;
mod hunch;
mod keys;
mod leaf;
mod lore;
mod proof;
mod prover;
mod refuges;
mod series;
mod share;
mod single;
mod split;
mod verdict;
mod worker;

pub use branches::{Branch, Part};
pub use proof::Step;
pub use prover::{Prover, Unfinished};

/// The plies of one turn.
type Line = Vec<crate::board::Ply>;
