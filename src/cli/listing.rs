//! Listing solutions, which can be too many to wait for.

use std::io;
use std::time::{Duration, Instant};

use seriatim::{Ending, Report, Solution};

use super::signal;

/// After a signal or a time limit, a long list goes on for so long. A short one is always whole.
const GRACE: Duration = Duration::from_millis(400);
const SHORT: usize = 1024;

/// Hands `each` up to `most` solutions with their places. It gives why the list lacks some that were counted and
/// asked for, if it does.
pub fn list(
    report: &Report,
    most: usize,
    mut each: impl FnMut(usize, Solution) -> io::Result<()>,
) -> io::Result<Option<Ending>> {
    let late =
        [report.shortfall(), Some(report.ending())].contains(&Some(Ending::OutOfTime)).then(Instant::now);
    for (place, solution) in report.solutions().take(most).enumerate() {
        if (place + 1).is_multiple_of(SHORT) {
            match (signal::since(), late) {
                (Some(since), _) if since > GRACE => return Ok(Some(Ending::Cancelled)),
                (_, Some(late)) if late.elapsed() > GRACE => return Ok(Some(Ending::OutOfTime)),
                _ => {}
            }
        }
        each(place, solution)?;
    }
    Ok(report.shortfall())
}
