//! The searches. Each folder uses only those before it: `runtime`, `table`, `pictures`, `cooperative`, `series`,
//! `endgame`, `forced`, `engine`.

mod control;
mod cooperative;
mod cuts;
pub mod endgame;
pub mod engine;
mod forced;
mod pictures;
mod runtime;
mod series;
mod table;

pub use control::{Control, Extent, Listener};
pub use cooperative::*;
pub use cuts::{Cuts, ForcedCuts};
pub use forced::*;
pub use runtime::{Cancel, Ending, Limits, Progress, Share, Stop, parallel};
pub use series::search_mate;
pub use table::{Count, KeySet, SavedEntries, SavedEntry, Table};

/// The version of what a [`SavedEntry`] means. Raise it with any change to the keys, to what an entry says of its
/// key, or to a cut that proves to have lost solutions: entries of another version are dropped.
pub const SEARCH_VERSION: u32 = 1;
