//! Mate pictures: necessary conditions on a solution, drawn first and then carried along the search.
//!
//! `docs/search.md` explains the method. `draw` makes the pictures, and `filter` drops those that a line no longer fits.

mod assignment;
mod distances;
mod draw;
mod filter;
mod piece_list;
mod set;

pub use distances::{Distances, Spot, Steps};
pub use draw::drawing::{Drawing, PictureProbe};
pub use draw::finish::{Finish, Finishes, MateKind};
pub use draw::forcing::is_plain_selfmate;
pub use draw::refine::draw;
pub use filter::capture_bound::CaptureBound;
pub use filter::clearance::Interval;
pub use filter::rounds::Round;
pub use filter::trail::Trail;
pub use filter::{Filter, Fit, Guide};
pub use set::PictureSet;
