//! What a composer asks for: verdicts with their reasons, mending, and Popeye's output.

pub mod mend;
mod popeye;
mod printing;
pub mod remarks;
pub mod review;
mod verdict;

pub use popeye::{Popeye, PopeyeAnswer, solve_as_popeye};
pub use verdict::Verdict;
