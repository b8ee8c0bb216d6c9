//! Files that the program writes and reads again: saved work, studies of openings, and proofs.

pub mod book;
pub mod proof;
pub mod work;
