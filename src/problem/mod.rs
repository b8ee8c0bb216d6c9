//! A validated problem, and a composition with its twins: what every reader makes and every task takes.

pub mod caption;
pub mod composition;
mod error;
pub mod fairy;
pub mod family;
pub mod fen;
mod fields;
pub mod intention;
pub mod legality;
mod letters;
mod phases;
mod source_line;
mod threat;
pub mod twin;
pub mod uci;
mod validated;

pub use composition::{Composition, Switch};
pub use error::InputError;
pub use fen::{initial_array, write_fen};
pub use fields::{Fields, Question};
pub use letters::Letters;
pub use source_line::SourceLine;
pub use uci::Uci;
pub use validated::{Problem, game_start};
