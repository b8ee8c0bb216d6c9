//! Popeye's input, which is free-form words in English, German or French; and its output.

mod hand_over;
mod parser;
pub mod printer;
mod reader;
pub mod row;
pub mod words;
pub mod writer;

pub use parser::Parser;
pub use reader::{MUST_OPEN, PopeyeReader, is_command, opens_popeye};
pub use words::Language;
