//! Exit statuses.

use std::process::ExitCode;

use seriatim::{Ending, Status};

/// How a problem or a run went. A run's outcome is the greatest of its problems'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    /// Or an illegal ply, an unsafe series, or a flaw in a proof.
    NoSolution,
    CutShort,
    BadInput,
}

impl Exit {
    const ALL: [Exit; 4] = [Exit::Success, Exit::NoSolution, Exit::BadInput, Exit::CutShort];

    /// The exit status.
    pub fn status(self) -> u8 {
        Exit::ALL.iter().take_while(|&&outcome| outcome != self).count() as u8
    }

    pub fn of_status(status: u64) -> Option<Exit> {
        Exit::ALL.get(usize::try_from(status).ok()?).copied()
    }

    pub fn of_search(status: Status, ending: Ending) -> Exit {
        match ending {
            _ if status == Status::None => Exit::NoSolution,
            Ending::Complete | Ending::FoundOne => Exit::Success,
            _ => Exit::CutShort,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(outcome: Exit) -> ExitCode {
        outcome.status().into()
    }
}
