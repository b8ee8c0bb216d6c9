//! Mate pictures: necessary conditions on a solution, drawn first and then carried along the search.
//!
//! `docs/search.md` explains the method. `refine` states the invariant on which the drawing rests, and `filter`
//! the one for the search. `drawing` names the plays for which both are argued. The files that branch on one kind
//! of reason (`roots`, `reasons`, `stalemate`, `pawns`, `routes`) are one recursion with `refine`.

mod assignment;
mod capture_bound;
mod distances;
mod drawing;
mod filter;
mod flight_cover;
mod flight_offers;
mod partial;
mod pathfinder;
mod pawns;
mod piece_list;
mod reach;
mod reasons;
mod refine;
mod roots;
mod rounds;
mod routes;
mod set;
mod stalemate;

pub use capture_bound::CaptureBound;
pub use distances::{Distances, Spot, Steps};
pub use drawing::Drawing;
pub use filter::{Filter, Fit, Guide, Trail};
pub use refine::draw;
pub use rounds::Round;
pub use set::PictureSet;
