//! Readers and writers: text to problems and games, and positions and plies to text.

pub mod book;
mod composition;
mod derived;
mod detect;
mod diagram;
mod entry;
mod epd;
mod error;
mod fen;
mod fields;
pub mod intention;
mod json;
mod lines;
mod notation;
mod olive;

pub mod popeye;
mod problem;
pub mod proof;
mod reader;
mod score;
mod solution_text;
mod svg;
mod table;
mod twin;
mod typography;

pub use composition::{Composition, Switch};
pub use diagram::draw;
pub use entry::{Entry, Format, Written, read_entries};
pub use error::InputError;
pub use fen::{initial_array, write_fen};
pub use fields::Fields;
pub use notation::{Uci, write_turn};
pub use problem::Problem;
pub use reader::{read_popeye, read_problems};
pub use score::{Score, read_scores};
pub use solution_text::SolutionWriter;
