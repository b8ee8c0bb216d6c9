//! Solving every problem of the input, in order.

use std::io::{self, Write};
use std::path::PathBuf;

use seriatim::{Fields, Report, Solver};

use super::Outcome;
use super::input::{self, Fault};
use super::progress::{Bar, with_bar};

/// Hands `each` the report of each problem, or its fault once that has been reported. The outcome is the greatest
/// of those that it gives.
pub fn solve_each<W: Write>(
    out: &mut W,
    solver: &Solver,
    files: &[PathBuf],
    fields: Fields,
    is_json: bool,
    mut each: impl FnMut(&mut W, Result<&Report, &Fault>, &Bar) -> io::Result<Outcome>,
) -> io::Result<Outcome> {
    let mut outcome = Outcome::Success;
    with_bar(solver.progress(), |bar| {
        for batch in input::batches(files.to_vec(), fields, solver.batch_size()) {
            let problems: Vec<_> = batch.iter().flatten().map(|(problem, _)| problem).collect();
            let mut reports = solver.solve_each(&problems);
            for item in &batch {
                outcome = outcome.max(match item {
                    Ok((problem, _)) => {
                        let report =
                            bar.during(problem.id(), || reports.next()).expect("each problem has a report");
                        each(out, Ok(&report), bar)?
                    }
                    Err(fault) => fault.report(out, is_json).and_then(|_| each(out, Err(fault), bar))?,
                });
                out.flush()?;
            }
        }
        Ok(outcome)
    })
}
