//! Listing solutions, which can be too many to wait for.

use std::time::Duration;

use web_time::Instant;

use super::{Report, Solution};
use crate::search::{Cancel, Ending};

/// After a cancellation or a time limit, a long list goes on for this long.
const GRACE: Duration = Duration::from_millis(400);

/// A list of fewer solutions than this is always whole.
const SHORT: usize = 1024;

impl Report {
    /// Hands `each` the first `most` [solutions](Report::solutions). A long list ends early if `cancel` is thrown or
    /// the search ran out of time. The result says why solutions that were counted and asked for are missing, if any are.
    pub fn list<E>(
        &self,
        most: usize,
        cancel: &Cancel,
        mut each: impl FnMut(Solution) -> Result<(), E>,
    ) -> Result<Option<Ending>, E> {
        let is_late = [self.shortfall(), Some(self.ending())].contains(&Some(Ending::OutOfTime));
        let mut cut = is_late.then(|| (Ending::OutOfTime, Instant::now()));
        for (number, solution) in (1_usize..).zip(self.solutions().take(most)) {
            if number.is_multiple_of(SHORT) {
                cut = cut.or_else(|| cancel.is_cancelled().then(|| (Ending::Cancelled, Instant::now())));
                if let Some((ending, _)) = cut.filter(|(_, since)| since.elapsed() > GRACE) {
                    return Ok(Some(ending));
                }
            }
            each(solution)?;
        }
        Ok(self.shortfall())
    }
}
