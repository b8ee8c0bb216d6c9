//! Questions about one series of a game, which the prover, the engine and the census all ask.
//!
//! `oracle` answers "can this series mate?" exactly. `beam` offers the series that look best, and proves nothing;
//! `trips` gives it longer steps. `safest` seeks the series that allows the fewest mates.

mod beam;
mod danger;
mod killer_search;
mod oracle;
mod safest;
mod trips;

pub use beam::{Beam, Judge, Variety};
pub use oracle::{Oracle, search_mate, winning_part};
pub use safest::{Safest, SafestSearch};
pub use trips::{MOST_PLIES, Trip, list_trips};

/// The plies of one turn.
pub type TurnPlies = Vec<crate::board::Ply>;
