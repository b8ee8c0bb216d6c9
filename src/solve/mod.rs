//! Solving a problem: the solver with its options, and the report that it gives.

mod card;
pub(crate) mod first_moves;
pub(crate) mod forced;
pub(crate) mod jobs;
pub(crate) mod journal;
mod listing;
pub(crate) mod mates;
mod options;
pub(crate) mod proofs;
mod report;
pub(crate) mod solutions;
pub(crate) mod solver;
pub(crate) mod stretches;
pub mod wording;

pub use card::{Card, LineId};
pub use first_moves::{Coverage, FirstMove, Standing};
pub use forced::Variation;
pub use journal::Journal;
pub use mates::Mate;
pub use options::Options;
pub use proofs::{Check, Finding};
pub use report::{Report, Status};
pub use solutions::Solution;
pub use solver::Solver;
