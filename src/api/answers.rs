//! What the commands print with `--json`, one object for each problem.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::compose::Verdict;
use crate::compose::mend::Mending;
use crate::compose::review::{Intention, Review};
use crate::problem::{InputError, Problem};
use crate::rules::Turns;
use crate::search::{Cancel, Count, Ending};
use crate::solve::{Check, Coverage, Finding, FirstMove, Report, Solution, Status, Variation};

/// Writes a time in seconds, to the microsecond.
pub fn seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_micros() as f64 / 1e6)
}

/// Writes why a search ended as two fields: `complete`, and `stopped_by`, which is null if it is complete.
pub fn stopped_by<S: Serializer>(ending: &Ending, serializer: S) -> Result<S::Ok, S::Error> {
    let cause = match ending {
        Ending::Complete => None,
        Ending::OutOfTime => Some("time"),
        Ending::OutOfMemory => Some("memory"),
        Ending::Cancelled => Some("signal"),
        Ending::Restricted => Some("restrictions"),
        Ending::FoundOne | Ending::Stopped => Some("enough"),
    };
    let mut fields = serializer.serialize_map(None)?;
    fields.serialize_entry("complete", &cause.is_none())?;
    fields.serialize_entry("stopped_by", &cause)?;
    fields.end()
}

/// An answer, with the name of the problem that it answers.
#[derive(Debug, Serialize)]
pub struct Named<'a, T> {
    id: Option<&'a str>,
    #[serde(flatten)]
    answer: &'a T,
}

impl<'a, T> Named<'a, T> {
    /// The fields of `answer`, after the problem's `id`.
    pub fn new(problem: &'a Problem, answer: &'a T) -> Named<'a, T> {
        Named { id: problem.id(), answer }
    }
}

/// Why some input is refused, and where the fault is.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The cause.
    pub message: String,
    /// The name of the problem, if it has one that could be read.
    pub id: Option<String>,
    /// The name of the file.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The character in that line, counted from 1.
    pub column: Option<usize>,
}

impl Refusal {
    /// A refusal that has no place in any file.
    pub fn new(message: impl Into<String>) -> Refusal {
        Refusal { message: message.into(), ..Refusal::default() }
    }
}

impl From<&InputError> for Refusal {
    fn from(error: &InputError) -> Refusal {
        let column = error.excerpt().map(|(line, place)| line[..place.start].chars().count() + 1);
        let (id, line) = (error.id().map(Into::into), error.line());
        Refusal { message: error.to_string(), id, file: None, line, column }
    }
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Refusal {
        Refusal::from(&error)
    }
}

/// The answer of `solve`, and of `verify` if the report has a review.
#[derive(Serialize)]
pub struct Solved<'a> {
    id: Option<&'a str>,
    status: Status,
    count: Count,
    #[serde(serialize_with = "by_length")]
    by_length: &'a Report,
    #[serde(flatten)]
    forced: Option<ForcedWin<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    first_moves: &'a [FirstMove],
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Coverage>,
    #[serde(flatten)]
    verified: Option<Verified<'a>>,
    solutions: Listing<'a>,
    /// It must follow `solutions`, since writing those can be cut short.
    #[serde(flatten)]
    ending: ListEnding,
    exact: bool,
    #[serde(serialize_with = "seconds")]
    seconds: Duration,
    nodes: u64,
}

#[derive(Serialize)]
struct ForcedWin<'a> {
    depth: Option<Turns>,
    safe_for: Option<Turns>,
    play: &'a [Variation],
}

#[derive(Serialize)]
struct Verified<'a> {
    verdict: Verdict,
    intention: Option<Intention>,
    intended: u64,
    review: &'a Review,
}

fn by_length<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(report.by_length())
}

/// The solutions, which are made as they are written because they can be too many to hold.
struct Listing<'a> {
    report: &'a Report,
    cancel: &'a Cancel,
    shortfall: Rc<Cell<Option<Ending>>>,
}

impl Serialize for Listing<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        self.shortfall.set(self.report.list(usize::MAX, self.cancel, |line| list.serialize_element(&line))?);
        list.end()
    }
}

/// A script that reads only `complete` must never take a list with solutions missing for the whole.
struct ListEnding {
    search: Ending,
    shortfall: Rc<Cell<Option<Ending>>>,
}

impl Serialize for ListEnding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let of_list = self.shortfall.get().filter(|_| self.search == Ending::Complete);
        stopped_by(&of_list.unwrap_or(self.search), serializer)
    }
}

impl<'a> Solved<'a> {
    /// `cancel` can cut a long list of solutions short while it is written.
    pub fn new(report: &'a Report, cancel: &'a Cancel) -> Solved<'a> {
        let shortfall = Rc::<Cell<_>>::default();
        let forced = |play| ForcedWin { depth: report.depth(), safe_for: report.safe_for(), play };
        let verified = |review: &'a Review| Verified {
            verdict: report.verdict(),
            intention: review.intention,
            intended: report.intended(),
            review,
        };
        Solved {
            id: report.problem().id(),
            status: report.status(),
            count: report.count(),
            by_length: report,
            forced: report.play().map(forced),
            first_moves: report.first_moves(),
            coverage: report.coverage(),
            verified: report.review().map(verified),
            solutions: Listing { report, cancel, shortfall: shortfall.clone() },
            ending: ListEnding { search: report.ending(), shortfall },
            exact: report.is_complete(),
            seconds: report.elapsed(),
            nodes: report.nodes(),
        }
    }

    /// Once it has been written: why the list lacks solutions that were counted and asked for, if it does.
    pub fn shortfall(&self) -> Option<Ending> {
        self.ending.shortfall.get()
    }
}

/// The answer of `defend --propose`.
#[derive(Debug, Serialize)]
pub struct Tested<'a> {
    id: Option<&'a str>,
    safe: Option<bool>,
    depth: Option<Turns>,
    refutation: Option<Solution>,
    #[serde(serialize_with = "seconds")]
    seconds: Duration,
    nodes: u64,
}

impl<'a> Tested<'a> {
    /// `report` is the search for the opponent's win after the proposed turn.
    pub fn new(report: &'a Report) -> Tested<'a> {
        Tested {
            id: report.problem().id(),
            safe: (report.status() != Status::Unknown).then(|| report.status() == Status::None),
            depth: report.depth(),
            refutation: report.solutions().next(),
            seconds: report.elapsed(),
            nodes: report.nodes(),
        }
    }
}

/// The answer of `check`.
#[derive(Debug, Serialize)]
pub struct Checked<'a> {
    id: Option<&'a str>,
    confirmed: bool,
    depth: Option<Turns>,
    flaw: Option<&'a str>,
    complete: bool,
}

impl<'a> Checked<'a> {
    /// A check that was cut short has neither a `depth` nor a `flaw`.
    pub fn new(Check { problem, finding }: &'a Check) -> Checked<'a> {
        let (depth, flaw) = match finding {
            Finding::Confirmed(turns) => (Some(*turns), None),
            Finding::Flawed(flaw) => (None, Some(flaw.as_str())),
            Finding::CutShort(_) => (None, None),
        };
        let (confirmed, complete) = (depth.is_some(), depth.is_some() || flaw.is_some());
        Checked { id: problem.id(), confirmed, depth, flaw, complete }
    }
}

/// The answer of `mend`.
#[derive(Debug, Serialize)]
pub struct Mended<'a> {
    id: Option<&'a str>,
    status: MendStatus,
    settings: Vec<MendedSetting<'a>>,
    #[serde(flatten, serialize_with = "stopped_by")]
    ending: Ending,
    tried: u64,
    searched: u64,
    #[serde(serialize_with = "seconds")]
    seconds: Duration,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum MendStatus {
    Sound,
    #[serde(untagged)]
    Unsound(Status),
}

#[derive(Debug, Serialize)]
struct MendedSetting<'a> {
    change: &'a str,
    fen: &'a str,
    solution: Option<&'a str>,
}

impl<'a> Mended<'a> {
    /// Each setting is given by its change, its diagram and its solution.
    pub fn new(mending: &'a Mending) -> Mended<'a> {
        let Mending { id, is_sound, settings, tried, searched, ending, elapsed } = mending;
        let status = Status::of(!settings.is_empty(), *ending);
        let settings = settings.iter().map(|it| MendedSetting {
            change: &it.change,
            fen: &it.fen,
            solution: it.entry.solution(),
        });
        Mended {
            id: id.as_deref(),
            status: if *is_sound { MendStatus::Sound } else { MendStatus::Unsound(status) },
            settings: settings.collect(),
            ending: *ending,
            tried: *tried,
            searched: *searched,
            seconds: *elapsed,
        }
    }
}
