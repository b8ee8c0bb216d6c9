//! Whether a composed problem is sound.

use std::cmp::Ordering;
use std::fmt;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::board::{Ply, Position};
use crate::formats::intention::{self, Listed, WrittenSolutions};
use crate::problem::Problem;
use crate::rules::{Schedule, Task};
use crate::search::{Control, Count, Ending, Extent, Stop, search};
use crate::solve::Report;

/// What a problem's solutions make of it, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It has no solution.
    Unsolvable,
    /// Some solution is shorter than stipulated.
    Short,
    /// It has more solutions than intended.
    Cooked,
    /// It has fewer.
    Missing,
    /// The count is right, but a line, key or variation of the written solution does not work.
    Mismatch,
    /// The search was cut short before it showed a flaw.
    Unknown,
    /// It has just the intended number of solutions, all of the full length.
    Sound,
}

impl Verdict {
    pub(super) fn by_count(count: &Count, intended: u64, is_short: bool, is_complete: bool) -> Verdict {
        match count.cmp(&intended.into()) {
            _ if is_short => Verdict::Short,
            Ordering::Greater => Verdict::Cooked,
            _ if !is_complete => Verdict::Unknown,
            _ if count.is_zero() => Verdict::Unsolvable,
            Ordering::Less => Verdict::Missing,
            Ordering::Equal => Verdict::Sound,
        }
    }
}

/// In lower case.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A review looks at so many solutions.
pub const MOST_LINES: usize = 1000;

/// Whether a play in which both sides help has no solution but these. `on_cook` hears of each other one, and says
/// whether to go on. The error says why the search was cut short before it had found any.
pub(super) fn has_no_cook(
    start: &Position,
    schedule: &Schedule,
    intended: &[Vec<Ply>],
    control: Control,
    on_cook: impl Fn(&[Ply]) -> ControlFlow<()> + Sync,
) -> Result<bool, Stop> {
    let listener = |line: &[Ply]| {
        if intended.iter().any(|it| it == line) { ControlFlow::Continue(()) } else { on_cook(line) }
    };
    let findings = search(start, schedule, Extent::All, 0, &Control { listener: Some(&listener), ..control });
    let count: Count = findings.counts.iter().map(|(_, count)| count).sum();
    let intended = Count::from(intended.len() as u64);
    Ok(count <= intended
        && stop_of(findings.ending).map(|()| findings.ending == Ending::Complete && count == intended)?)
}

/// The error of a search that was cut short.
pub(super) fn stop_of(ending: Ending) -> Result<(), Stop> {
    let stops = [Stop::OutOfTime, Stop::OutOfMemory, Stop::Cancelled];
    stops.into_iter().find(|stop| stop.ending() == ending).map_or(Ok(()), Err)
}

impl Problem {
    /// The solutions that its composer wrote down, set against the keys or the lines that a search has found.
    fn written(&self, keys: Option<&[Ply]>, listed: &Listed) -> WrittenSolutions {
        match &self.task {
            Task::Lines(schedule) => intention::lines(self, schedule, listed),
            Task::Keys(contest) if contest.game.has_stretches() => intention::stretches(self, contest),
            Task::Keys(it) => intention::keys(self, it, keys.unwrap_or(&it.game.plies(&it.start))),
            Task::Win(_) => WrittenSolutions::default(),
        }
    }

    /// The same before any search. Every written key that is legal counts.
    pub(crate) fn written_alone(&self) -> WrittenSolutions {
        self.solution_text().map(|_| self.written(None, &Listed::default())).unwrap_or_default()
    }

    /// The problem with the letters in which its answers are printed: those of the language that was asked for, or else
    /// those of its written solution, or else those of its file.
    pub(crate) fn in_its_letters(&self) -> Problem {
        let written = (!self.has_chosen_letters).then(|| self.written_alone().lettering.letters).flatten();
        Problem { letters: written.unwrap_or(self.letters), ..self.clone() }
    }

    /// With more solutions than this it is cooked, whichever they are.
    pub(crate) fn most_intended(&self) -> u64 {
        self.intended_solutions().unwrap_or_else(|| self.written_alone().count(u64::MAX))
    }
}

impl Report {
    /// The first plies of the forced wins that were found.
    pub(crate) fn keys(&self) -> Vec<Ply> {
        self.forced.iter().flat_map(|forced| forced.firsts.concat()).collect()
    }

    /// The first `most` solutions of a problem in which both sides help.
    pub(crate) fn listed_lines(&self, most: usize) -> Vec<Vec<Ply>> {
        let mut lines = Vec::new();
        for graph in &self.findings.graphs {
            graph.each_line(|line| {
                lines.push(line.to_vec());
                if lines.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        lines
    }

    /// The written solutions, set against those that were found.
    pub(crate) fn written(&self) -> WrittenSolutions {
        let Some(_) = self.problem.solution_text() else { return WrittenSolutions::default() };
        let lines = self.listed_lines(MOST_LINES);
        let is_all = self.is_complete() && self.count() == Count::from(lines.len() as u64);
        self.problem.written(Some(&self.keys()), &Listed { lines, is_all })
    }

    /// How many solutions the composer intends: the number that he gives, or as many as he has written down, or one.
    pub fn intended(&self) -> u64 {
        let found = self.count().to_u64().unwrap_or(u64::MAX);
        let unclaimed = self.review().filter(|review| review.is_unclaimed).map(|_| found);
        unclaimed.or(self.problem.intended_solutions()).unwrap_or_else(|| self.written().count(found))
    }

    /// The [verdict](Report::verdict) in lower case.
    pub fn verdict_name(&self) -> String {
        self.verdict().to_string()
    }

    /// The verdict. It needs a search for [`Extent::All`](crate::Extent::All) or
    /// [`Extent::UntilUnsound`](crate::Extent::UntilUnsound). The written lines and keys are always checked. The
    /// variations after a key take further searches, and are checked if [`Options::review`](crate::Options::review) is on.
    pub fn verdict(&self) -> Verdict {
        let fails =
            || self.review().map_or_else(|| !self.written().faults.is_empty(), |it| it.objection.is_some());
        match self.verdict_by_count() {
            _ if self.review().is_some_and(|review| review.is_unclaimed) => Verdict::Sound,
            Verdict::Sound if fails() => Verdict::Mismatch,
            verdict => verdict,
        }
    }

    /// The lengths are searched in turn, so a search that was cut short has missed no solution shorter than one that
    /// it found.
    pub(crate) fn verdict_by_count(&self) -> Verdict {
        let is_short = match &self.problem.task {
            Task::Lines(schedule) => self
                .findings
                .counts
                .first()
                .is_some_and(|&(length, _)| length < schedule.written(schedule.longest)),
            Task::Win(contest) | Task::Keys(contest) => {
                let longest = contest.game.last_chance(&contest.start, contest.player, contest.within);
                self.depth().is_some_and(|depth| depth < longest)
            }
        };
        Verdict::by_count(&self.count(), self.intended(), is_short, self.is_complete())
    }
}
