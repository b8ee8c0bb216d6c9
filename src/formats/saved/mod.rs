//! Files that the program writes and reads again: saved work, opening books, studies of openings, and proofs.

pub mod book;
pub mod proof;
pub mod study;
pub mod work;
