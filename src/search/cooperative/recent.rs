//! Lines that have served lately. A neighbouring position often has the same answer.

use crate::board::Ply;
use crate::search::Stop;

/// The line that served last comes first.
#[derive(Default)]
pub struct RecentLines(Vec<Vec<Ply>>);

impl RecentLines {
    /// What `test` gives for the first line for which it gives anything. That line moves to the front.
    #[inline]
    pub fn find<T>(
        &mut self,
        mut test: impl FnMut(&[Ply]) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        for index in 0..self.0.len() {
            if let Some(found) = test(&self.0[index])? {
                self.0[..=index].rotate_right(1);
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Puts a line in front, and keeps so many at most.
    pub fn add(&mut self, line: Vec<Ply>, most: usize) {
        self.0.truncate(most - 1);
        self.0.insert(0, line);
    }
}
