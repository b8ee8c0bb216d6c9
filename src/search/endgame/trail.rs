//! The aims of a batch after each ply, kept for the batches that a capture or a promotion leads to it from.

use crate::search::runtime::{Claim, Memory, Stop};

/// Rows of equal width: one for each number of plies left, from 0, until they begin to repeat.
pub struct Repeating<T> {
    items: Vec<T>,
    width: usize,
    rows: usize,
    /// Set if the last row is the same as the one so many before it, and it is proved that this goes on for ever.
    pub period: Option<usize>,
    claim: Claim,
}

impl<T> Repeating<T> {
    pub fn new(memory: &Memory) -> Repeating<T> {
        Repeating { items: Vec::new(), width: 0, rows: 0, period: None, claim: memory.open() }
    }

    /// Forgets the rows, and keeps their memory.
    pub fn clear(&mut self) {
        self.items.clear();
        (self.rows, self.period) = (0, None);
    }

    #[inline]
    pub fn push(&mut self, row: impl ExactSizeIterator<Item = T>) -> Result<(), Stop> {
        if self.items.len() + row.len() > self.items.capacity() {
            let more = row.len() * (self.rows / 2).max(4);
            self.claim.require((self.items.len() + more) * size_of::<T>())?;
            self.items.reserve_exact(more);
        }
        self.width = row.len();
        self.items.extend(row);
        self.rows += 1;
        Ok(())
    }

    /// The row for so many plies left.
    #[inline]
    pub fn at(&self, plies: usize) -> &[T] {
        let (last, width) = (self.rows - 1, self.width);
        let row =
            if plies <= last { plies } else { last - (plies - last) % 2 * (self.period.unwrap_or(1) - 1) };
        &self.items[row * width..][..width]
    }

    /// Whether each row from that for `plies` on comes again after `period`, which is 1 or 2.
    #[inline]
    pub fn repeats_from(&self, plies: usize, period: usize) -> bool {
        self.period.is_some_and(|own| own <= period && plies + own >= self.rows - 1)
    }
}
