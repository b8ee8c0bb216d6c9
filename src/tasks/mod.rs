//! What users ask for, built from the formats and the search.

mod defence;
mod forced;
mod jobs;
mod journal;
mod mates;
mod men;
pub mod mend;
mod openings;
mod options;
mod popeye;
mod position;
mod proofs;
mod replay;
mod report;
pub mod review;
mod rules;
mod solutions;
mod solver;
mod stretches;
pub mod taylor;
mod verdict;

pub use defence::{Defence, Refuge};
pub use forced::Variation;
pub use journal::Journal;
pub use mates::Mate;
pub use men::{Man, Role, Square};
pub use openings::{Book, Opening};
pub use options::Options;
pub use position::Position;
pub use proofs::{Check, check_proofs};
pub use replay::{GameResult, PlayedTurn, Remarks, Replay};
pub use report::{Report, Status};
pub use rules::{Player, Rules};
pub use solutions::Solution;
pub use solver::Solver;
pub use verdict::Verdict;
