//! Answers as JSON Lines.

use std::io::{self, Write};

use serde::Serialize;
use seriatim::api::Solved;
use seriatim::{Ending, Report};

use super::signal::CANCEL;

/// Writes an answer on a line of its own.
pub fn write(out: &mut impl Write, answer: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, answer)?;
    writeln!(out)
}

/// Writes a report, and gives why its list lacks solutions that were counted and asked for, if it does.
pub fn report(out: &mut impl Write, report: &Report) -> io::Result<Option<Ending>> {
    let solved = Solved::new(report, &CANCEL);
    write(out, &solved).map(|()| solved.shortfall())
}
