//! Drawing the pictures of a position.
//!
//! `refine` states the invariant on which the drawing rests, and `drawing` names the plays for which it is argued.
//! The files that branch on one kind of reason (`roots`, `reasons`, `stalemate`, `plan`, `forcing`, `pawns`,
//! `routes` and `finish`) form one recursion with `refine`.

mod blockade;
pub mod drawing;
pub mod finish;
mod flight_cover;
mod flight_offers;
pub mod forcing;
mod matching;
pub mod partial;
mod pathfinder;
mod pawns;
mod plan;
mod reach;
mod reasons;
pub mod refine;
mod roots;
mod routes;
mod stalemate;
