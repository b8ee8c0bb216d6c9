//! Mate pictures: necessary conditions on a solution, drawn first and then carried along the search.
//!
//! `docs/search.md` explains the method. `refine` states the invariant on which the drawing rests, and `filter`
//! the one for the search. `drawing` names the plays for which both are argued. The files that branch on one kind
//! of reason (`roots`, `reasons`, `stalemate`, `forcing`, `pawns`, `routes`, `finish`) are one recursion with `refine`.

mod assignment;
mod capture_bound;
mod distances;
mod drawing;
mod filter;
mod finish;
mod flight_cover;
mod flight_offers;
mod forcing;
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
mod size;
mod stalemate;
mod subsumption;
mod trail;
mod waste;

pub use capture_bound::CaptureBound;
pub use distances::{Distances, Spot, Steps};
pub use drawing::{Drawing, Probe};
pub use filter::{Filter, Fit, Guide};
pub use finish::{Finish, Finishes, Mate};
pub use forcing::is_plain_selfmate;
pub use refine::draw;
pub use rounds::Round;
pub use set::PictureSet;
pub use trail::Trail;
