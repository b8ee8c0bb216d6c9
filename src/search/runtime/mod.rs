//! What any search runs on: its limits, its progress, its memory and its threads. Nothing here knows chess.

mod limits;
mod memory;
pub mod parallel;
mod progress;
mod share;
mod stop;

pub use limits::Limits;
pub use memory::{Claim, Memory};
pub use progress::Progress;
pub use share::Share;
pub use stop::{Cancel, Ending, Stop};
