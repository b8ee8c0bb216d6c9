//! Exit statuses.

use std::process::ExitCode;

use seriatim::{Ending, Status};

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
    const ALL: [Outcome; 4] = [Outcome::Success, Outcome::NoSolution, Outcome::BadInput, Outcome::CutShort];

    /// The exit status.
    pub fn status(self) -> u8 {
        Outcome::ALL.iter().take_while(|&&outcome| outcome != self).count() as u8
    }

    pub fn of_status(status: u64) -> Option<Outcome> {
        Outcome::ALL.get(usize::try_from(status).ok()?).copied()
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
        outcome.status().into()
    }
}
