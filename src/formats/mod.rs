//! Readers and writers: text to problems and games, and positions and plies to text.

pub mod book;
mod collection;
mod detect;
mod diagram;
mod entry;
mod epd;
mod html;
pub mod intention;
mod json;
mod latex;
mod lines;
mod notation;
mod olive;
pub mod popeye;
pub mod proof;
mod reader;
mod resolve;
pub mod saved_work;
mod score;
mod solution_text;
mod svg;
mod table;
mod typography;
mod yaml;

pub use collection::{Collection, Draft, holds_scores};
pub use diagram::draw;
pub use entry::{Entry, Format, Written, read_entries};
pub use html::escape_html;
pub use notation::{write_stretch, write_turn};
pub use reader::{read_popeye, read_problems};
pub use score::{Score, read_ply, read_scores};
pub use solution_text::SolutionWriter;
pub use svg::draw_board;
