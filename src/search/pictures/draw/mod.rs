//! Drawing the pictures of a position.
//!
//! `refine` states the invariant on which the drawing rests, and `drawing` names the plays for which it is argued.
//! The files that branch on one kind of reason (`roots`, `reasons`, `stalemate`, `forcing`, `pawns`, `routes` and
//! `finish`) form one recursion with `refine`.

pub mod drawing;
pub mod finish;
mod flight_cover;
mod flight_offers;
pub mod forcing;
pub mod partial;
mod pathfinder;
mod pawns;
mod reach;
mod reasons;
pub mod refine;
mod roots;
mod routes;
mod stalemate;
