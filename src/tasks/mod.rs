//! What users ask for, built from the formats and the search.

mod mates;
mod report;
mod solutions;
mod solver;

pub use mates::Mate;
pub use report::{Report, Status};
pub use solutions::Solution;
pub use solver::{Options, Solver};
