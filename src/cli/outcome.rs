//! Exit statuses.

use std::process::ExitCode;

use seriatim::{Ending, Report, Status};

/// How a problem or a run went. A run's outcome is the greatest of its problems'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success,
    /// Or an illegal ply, an unsafe series, or a flaw in a proof.
    NoSolution,
    CutShort,
    BadInput,
}

impl Outcome {
    /// `needs_lines` says that a list with solutions missing is a failure too.
    pub fn of(report: &Report, needs_lines: bool) -> Outcome {
        let is_cut = needs_lines && !report.is_fully_listed();
        if is_cut { Outcome::CutShort } else { Outcome::of_search(report.status(), report.ending()) }
    }

    pub fn of_search(status: Status, ending: Ending) -> Outcome {
        match ending {
            _ if status == Status::None => Outcome::NoSolution,
            Ending::Complete | Ending::FoundOne => Outcome::Success,
            _ => Outcome::CutShort,
        }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> ExitCode {
        ExitCode::from(match outcome {
            Outcome::Success => 0,
            Outcome::NoSolution => 1,
            Outcome::BadInput => 2,
            Outcome::CutShort => 3,
        })
    }
}
