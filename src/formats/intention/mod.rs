//! What a composer says the solution is.
//!
//! He writes for people, so his text is held against him only where it plainly claims that some play works. Tries,
//! threats, comments and whatever cannot be read are never faults.

mod keys;
mod lines;
mod outline;
mod play;
mod words;

pub use keys::{flawed_variation, keys};
pub use lines::lines;
pub use play::{stretches, written_states};

use crate::board::Ply;

/// The solutions that a text gives: whole lines, or keys.
#[derive(Default)]
pub struct WrittenSolutions {
    /// Those that work.
    pub solutions: Vec<Vec<Ply>>,
    /// What is wrong with each that does not.
    pub faults: Vec<String>,
    /// How many more there may be, which are abridged or cannot be read.
    pub unread: u64,
}

impl WrittenSolutions {
    /// How many solutions the text is known to give, whether they work or not.
    pub fn sure(&self) -> u64 {
        (self.solutions.len() + self.faults.len()) as u64
    }

    /// How many solutions are intended. Where the text leaves a doubt, it is the number nearest to those found.
    pub fn count(&self, found: u64) -> u64 {
        found.clamp(self.sure(), self.sure() + self.unread).max(1)
    }
}
