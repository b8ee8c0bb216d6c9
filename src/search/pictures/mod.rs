//! Mate pictures: necessary conditions on a solution, drawn first and then carried along the search.
//!
//! `docs/search.md` explains the method. `artist` states the invariant on which the drawing rests,
//! and `sieve` the one for the search.

mod artist;
mod atlas;
mod cover;
mod doom;
mod gallery;
mod pawns;
mod ranges;
mod reasons;
mod roots;
mod roster;
mod rounds;
mod routes;
mod sieve;
mod sketch;
mod stalemate;
mod studio;
mod task;
mod terrain;

pub use atlas::{Atlas, Spot, Steps};
pub use doom::Doom;
pub use gallery::Gallery;
pub use rounds::Round;
pub use sieve::{Fit, Guide, Sieve, Trail};
pub use studio::Studio;
