//! What users ask for, built from the formats and the search.

mod defence;
mod forced;
mod mates;
mod openings;
mod proofs;
mod replay;
mod report;
mod rules;
mod solutions;
mod solver;
pub mod taylor;
mod verdict;

pub use defence::{Defence, Refuge};
pub use forced::Variation;
pub use mates::Mate;
pub use openings::{Book, Opening};
pub use proofs::{Check, check_proofs};
pub use replay::{GameResult, PlayedTurn, Remarks, Replay};
pub use report::{Report, Status};
pub use rules::{Player, Rules};
pub use solutions::Solution;
pub use solver::{Options, Solver};
pub use verdict::Verdict;
