//! The last moves of an orthodox direct mate or selfmate, which are most of its tree.
//!
//! These searches play few of the attacker's plies. They take one reply of the defender's as if it were his turn,
//! and work out from bitboards which plies could spoil it; it refutes all the others at once. Every test here errs
//! only toward playing a ply, and every win is confirmed by playing it out.

mod candidates;
mod family;
mod help;
mod mate_in_one;
mod mate_in_two;
mod selfmate;
mod selfmate_in_two;
mod series_in_two;

pub use candidates::{find, is_legal, pin_line};
pub use mate_in_one::mate_in_one;
pub use mate_in_two::{Replies, mate_in_two};
pub use selfmate::selfmate_in_one;
pub use selfmate_in_two::{Witnesses, each_try};
