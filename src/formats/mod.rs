//! Readers and writers: text to problems, and positions and plies to text.

mod diagram;
mod epd;
mod fen;
mod json;
mod notation;
mod problem;
mod reader;

pub use notation::{Scribe, Uci};
pub use problem::{Fields, InputError, Problem};
pub use reader::read_problems;
