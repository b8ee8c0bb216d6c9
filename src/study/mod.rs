//! What a researcher asks for: Taylor's table, and what can be proved of the openings.

mod openings;
pub mod taylor;

pub use openings::{Opening, OpeningStudy};
