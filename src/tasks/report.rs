//! The answer to a problem.

use std::time::Duration;

use super::solutions::Lines;
use super::{Mate, Solution, mates};
use crate::board::Plies;
use crate::formats::Problem;
use crate::search::{Count, Ending, Findings, Graph};

/// Whether a problem has a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has one at least.
    Solved,
    /// It is proved to have none.
    None,
    /// The search was cut short before it found one.
    Unknown,
}

/// The answer to a problem.
#[derive(Debug)]
pub struct Report {
    pub(super) problem: Problem,
    pub(super) findings: Findings,
    pub(super) elapsed: Duration,
    pub(super) nodes: u64,
}

impl Report {
    /// The problem that was solved.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether there is a solution.
    pub fn status(&self) -> Status {
        match (self.findings.counts.is_empty(), self.is_complete()) {
            (false, _) => Status::Solved,
            (true, true) => Status::None,
            (true, false) => Status::Unknown,
        }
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

    /// The number of solutions of each length that has any, shortest first.
    pub fn by_length(&self) -> impl Iterator<Item = (Plies, &Count)> {
        self.findings.counts.iter().map(|(length, count)| (*length, count))
    }

    /// False if time or memory ran out while the solutions were being listed, so that
    /// [`Report::solutions`] has fewer than were both counted and asked for.
    pub fn is_fully_listed(&self) -> bool {
        self.findings.fully_traced
    }

    /// The solutions, shortest first, up to [`Options::max_solutions`](super::Options::max_solutions).
    /// Each is made as it is taken. After a complete search the order depends on the problem alone.
    pub fn solutions(&self) -> impl Iterator<Item = Solution> {
        self.graphs().flat_map(|(length, graph)| {
            Lines::new(&self.problem, length, graph).take(usize::try_from(graph.lines).unwrap_or(usize::MAX))
        })
    }

    /// The listed solutions grouped by the mate or stalemate in which they end, shortest first. To
    /// get every mate with its exact count, ask for all solutions: the cost goes with the number of
    /// positions on them, not of lines.
    pub fn mates(&self) -> Vec<Mate> {
        mates::group(&self.problem, self.graphs())
    }

    /// The time that the search took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The positions and sketches of pictures that were examined. On one thread it is the same at every run.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Each graph with the length of its play.
    fn graphs(&self) -> impl Iterator<Item = (Plies, &Graph)> {
        let answer = u16::from(self.problem.schedule.forced_answer);
        self.by_length().map(move |(written, _)| Plies(written.0 + answer)).zip(&self.findings.graphs)
    }

    pub(super) fn bytes(&self) -> usize {
        self.findings.graphs.iter().map(Graph::bytes).sum()
    }
}
