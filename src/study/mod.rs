//! What a researcher asks for: Taylor's table, what can be proved of the openings, and the theory of the endings.

mod endings;
mod openings;
pub mod taylor;

pub use endings::{EndingStudy, EndingTheory, LongestWin};
pub use openings::{Opening, OpeningStudy, OpeningVerdict};
