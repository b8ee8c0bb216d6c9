//! The engine: which turn is best, where no search can list them all.
//!
//! `offers` picks a few likely turns, `alpha_beta` plays them against each other, and `evaluation` judges where that
//! ends: by `facts` and the `net`s, or by `features` and `weights`. All of this is judgement. What is proved comes from the
//! exact searches, through `mates`, `securing` and `proofs`, and is kept apart as an [`Outlook`]. Start at `root`.

mod alpha_beta;
#[cfg(feature = "internals")]
mod drills;
mod effort;
mod endings;
mod evaluation;
mod facts;
mod features;
#[cfg(feature = "internals")]
mod lessons;
mod mates;
mod net;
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

pub use evaluation::Evaluation;
pub use node::Node;
pub use notes::Notes;
pub use ranking::{Outlook, Ranked};
pub use root::{Brief, Engine, Ranking, RootMate};
pub use value::Value;
pub use weights::Weights;
#[cfg(feature = "internals")]
pub use {
    drills::{TRIED, drills},
    facts::{FACTS, FACTS_WITH_TRIPS, Facts, TripFacts, View},
    features::NAMES as FEATURES,
    lessons::{Lesson, chance, lessons},
    net::{
        Nets, ODDS_PER_RATING, Odds, Output, PARTS, TRIP_ROWS, TRIP_UNITS, VALUE_ROWS, VALUE_UNITS,
        rating_row,
    },
};

use super::series::TurnPlies;
