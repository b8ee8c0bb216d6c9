//! What a composer says the solution is.
//!
//! He writes for people, so his text makes a problem fail only where it plainly claims that some play is the solution.
//! Tries, threats and set play are only proofread. Comments and whatever cannot be read are never faults.
//!
//! `words` cuts the text into plies, `outline` places them in a tree by their move numbers, and `language` reads their
//! letters. `lines` then plays them where both sides help, and `play`, `keys` and `flaws` where one side resists.

mod flaws;
mod keys;
mod language;
mod lines;
mod outline;
mod play;
mod words;

pub use flaws::{flawed_variation, proofread};
pub use keys::keys;
pub use lines::{Listed, lines};
pub use play::{stretches, written_moves, written_states, written_targets};
pub use words::count_openings;

use crate::board::Ply;
use language::Lettering;

/// The solutions that a text gives: whole lines, or keys.
#[derive(Default)]
pub struct WrittenSolutions {
    /// Those that work.
    pub solutions: Vec<Vec<Ply>>,
    /// What is wrong with each that does not.
    pub faults: Vec<String>,
    /// How many more there may be, which cannot be read or are abridged.
    pub unread: u64,
    /// Some abridged line can be judged only when all the solutions are known.
    pub is_open: bool,
    /// How many solve the other half of a duplex.
    pub theirs: usize,
    pub lettering: Lettering,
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
