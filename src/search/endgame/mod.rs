//! Endings of up to five men, solved backwards with one bit for each position.
//!
//! A ply of one man is a few word operations on a whole set of positions (`plies`), and a series is so many plies
//! (`batch`). `step` does that for an ending and all that it can turn into (`family`), and `tablebase` chains the steps
//! into wins within so many turns, or in any number. The searches ask [`Endgames`], which decides when a table is worth
//! making. `census` counts the wins of each material.

mod batch;
mod census;
mod family;
mod fate;
mod lanes;
mod level;
mod material;
mod plies;
mod probe;
mod shelf;
mod step;
mod tablebase;
mod trades;
mod trail;

pub use census::{Bishops, Census, census};
pub use fate::Fate;
pub use material::{MOST_MEN, Material, QUICK_MEN};
pub use probe::{Probe, has_tables};
pub use shelf::Endgames;
pub use tablebase::Horizon;
