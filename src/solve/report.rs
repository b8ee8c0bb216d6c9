//! The answer to a problem.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::forced::Forced;
use super::solutions::Lines;
use super::{Mate, Solution, Variation, mates};
use crate::board::Plies;
use crate::compose::review::Review;
use crate::formats::SolutionWriter;
use crate::problem::Problem;
use crate::rules::{Task, Turns};
use crate::search::{Count, Ending, Findings, SolutionGraph};

/// Whether a problem has a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It has one at least.
    Solved,
    /// It is proved to have none.
    None,
    /// The search was cut short before it found one.
    Unknown,
}

/// In lower case.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Status {
    pub(crate) fn of(found: bool, ending: Ending) -> Status {
        match (found, ending) {
            (true, _) => Status::Solved,
            (false, Ending::Complete) => Status::None,
            (false, _) => Status::Unknown,
        }
    }
}

/// The answer to a problem.
#[derive(Debug)]
pub struct Report {
    pub(crate) problem: Problem,
    pub(crate) findings: Findings,
    /// For a problem in which the opponent resists.
    pub(crate) forced: Option<Forced>,
    pub(crate) review: Option<Review>,
    pub(crate) elapsed: Duration,
    pub(crate) nodes: u64,
}

impl Report {
    /// The problem that was solved.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether there is a solution.
    pub fn status(&self) -> Status {
        Status::of(!self.findings.counts.is_empty(), self.ending())
    }

    /// Why the search ended.
    pub fn ending(&self) -> Ending {
        self.findings.ending
    }

    /// Whether the search ran to its end, so that the counts are exact. If not, they are lower bounds.
    pub fn is_complete(&self) -> bool {
        self.ending() == Ending::Complete
    }

    /// The number of solutions.
    pub fn count(&self) -> Count {
        self.by_length().map(|(_, count)| count).sum()
    }

    /// The number of solutions of each length that has any, shortest first. The length of a line in which both sides
    /// help counts no parry and no introduction.
    pub fn by_length(&self) -> impl Iterator<Item = (Plies, &Count)> {
        let counted =
            |length| if let Task::Lines(it) = &self.problem.task { it.counted(length) } else { length };
        self.findings.counts.iter().map(move |(length, count)| (counted(*length), count))
    }

    /// False if time or memory ran out while the solutions were being listed, so that
    /// [`Report::solutions`] has fewer than were both counted and asked for.
    pub fn is_fully_listed(&self) -> bool {
        self.shortfall().is_none()
    }

    /// Why the solutions are not fully listed, if they are not.
    pub fn shortfall(&self) -> Option<Ending> {
        self.findings.shortfall
    }

    /// What a composer wants to know of the solutions, if [`Options::review`](super::Options::review) asked.
    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    /// The solutions, shortest first, up to [`Options::max_solutions`](super::Options::max_solutions).
    /// Each is made as it is taken. After a complete search the order depends on the problem alone.
    ///
    /// The solutions of `#n`, `=n` and `s#n` are their keys. A forced win in a game has one: its winning
    /// turn, which is empty if the opponent has the first.
    pub fn solutions(&self) -> impl Iterator<Item = Solution> {
        let lines = self.graphs().flat_map(|(writer, graph)| {
            Lines::new(writer, graph).take(usize::try_from(graph.lines).unwrap_or(usize::MAX))
        });
        lines.chain(self.forced.iter().flat_map(|forced| forced.solutions.iter().cloned()))
    }

    /// The least turns in which the win can be forced, if the opponent resists and it can. After a search for keys that
    /// was not complete it is the least that was found: [`Report::safe_for`] says whether there may be less.
    pub fn depth(&self) -> Option<Turns> {
        self.forced.as_ref()?.depth
    }

    /// If the opponent resists, the turns within which it is proved that no win can be forced.
    pub fn safe_for(&self) -> Option<Turns> {
        self.forced.as_ref().map(|forced| forced.safe_for)
    }

    /// If the opponent resists, the play as deep as [`Options::variations`](super::Options::variations) asks:
    /// a problem's keys and then its tries, or a game's first turns.
    pub fn play(&self) -> Option<&[Variation]> {
        self.forced.as_ref().map(|forced| &forced.play[..])
    }

    /// The listed solutions grouped by the mate or stalemate in which they end, shortest first. To
    /// get every mate with its exact count, ask for all solutions: the cost goes with the number of
    /// positions on them, not of lines. There are none if the opponent resists.
    pub fn mates(&self) -> Vec<Mate> {
        mates::group(self.graphs())
    }

    /// The time that the search took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The positions and partial pictures that were examined. On one thread it is the same at every run.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Each graph with the writer of its lines.
    fn graphs(&self) -> impl Iterator<Item = (SolutionWriter<'_>, &SolutionGraph)> {
        let writers =
            self.findings.counts.iter().filter_map(|(written, _)| self.problem.writer(written.get()));
        writers
            .map(|writer| SolutionWriter { letters: self.problem.letters, ..writer })
            .zip(&self.findings.graphs)
    }

    /// Puts the lines that it holds, which are made in English, into its problem's letters.
    pub(super) fn translate(&mut self) {
        fn of_play(play: &mut [Variation]) -> Vec<&mut Solution> {
            play.iter_mut().flat_map(|it| of_play(&mut it.next).into_iter().chain([&mut it.line])).collect()
        }
        let mut lines = Vec::from_iter(self.review.iter_mut().flat_map(Review::solutions_mut));
        if let Some(Forced { solutions, play, first_moves, .. }) = &mut self.forced {
            lines.extend(solutions.iter_mut().chain(of_play(play)));
            lines
                .extend(first_moves.iter_mut().flat_map(|it| it.refutation.iter_mut().chain([&mut it.line])));
        }
        lines.into_iter().for_each(|line| line.translate(self.problem.letters));
    }

    pub(crate) fn bytes(&self) -> usize {
        let lines = self.review.iter().flat_map(|review| &review.lines);
        self.findings.graphs.iter().map(SolutionGraph::bytes).sum::<usize>()
            + lines.map(|line| 128 + 24 * line.solution.uci().len()).sum::<usize>()
    }
}
