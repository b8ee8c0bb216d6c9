//! The engine: which turn is best, where no search can list them all.
//!
//! `offers` picks a few likely turns, `alpha_beta` plays them against each other, and `features` with `weights`
//! judges where that ends. All of this is judgement. What is proved comes from the exact searches, through `mates`,
//! `securing` and `proofs`, and is kept apart as an [`Outlook`]. Start at `root`.

mod alpha_beta;
mod effort;
mod endings;
mod features;
mod mates;
mod node;
mod notes;
mod offers;
mod proofs;
mod ranking;
mod reach;
mod root;
mod securing;
mod value;
mod weights;

#[cfg(feature = "internals")]
pub use features::NAMES as FEATURES;
pub use node::Node;
pub use notes::Notes;
pub use ranking::{Outlook, Ranked};
pub use root::{Brief, Engine, Ranking, RootMate};
pub use value::Value;
pub use weights::Weights;

use super::series::TurnPlies;
