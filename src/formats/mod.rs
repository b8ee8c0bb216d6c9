//! Readers and writers: text to problems and games, and positions and plies to text.

mod caption;
mod collection;
mod convert;
mod detect;
mod entry;
pub mod intention;
mod latex;
mod olive;
pub mod popeye;
mod reader;
mod records;
mod render;
mod resolve;
pub mod saved;
mod score;
mod text;

pub use collection::{Collection, Draft, holds_scores};
pub use convert::{Format, Written};
pub use entry::{Entry, read_entries};
pub use reader::{read_popeye, read_problems};
pub use records::json::write as problem_fields;
pub use render::diagram::draw;
pub use render::html::escape_html;
pub use render::notation::{write_stretch, write_turn};
pub use render::solution_text::SolutionWriter;
pub use render::svg::{draw as draw_men, draw_board};
pub use score::{Score, read_ply, read_scores, read_turn};
