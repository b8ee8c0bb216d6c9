//! Reading lines from the graph of solutions.

use crate::board::{Plies, Ply, Position};
use crate::formats::{Problem, Scribe, Uci};
use crate::search::{Graph, NodeId};

/// One solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    uci: Vec<Uci>,
    text: String,
}

impl Solution {
    pub(super) fn of_line(scribe: Scribe, line: &[Ply]) -> Solution {
        let (mut solution, mut position) = (Solution::default(), scribe.problem.start);
        for &ply in line {
            position = solution.push(scribe, &position, ply);
        }
        solution
    }

    /// Adds a ply made in `position`, and returns the position after it.
    fn push(&mut self, scribe: Scribe, position: &Position, ply: Ply) -> Position {
        let left = Plies(scribe.length.0 - self.uci.len() as u16);
        self.uci.push(Uci::new(ply));
        scribe.write(&mut self.text, position, left, ply)
    }

    /// Its plies. In self play they stop before the forced answer.
    pub fn uci(&self) -> &[Uci] {
        &self.uci
    }

    /// The line in short algebraic notation, in ASCII. It is for people, and its form may change.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The paths of a graph in their fixed order. Each keeps what it shares with the one before.
pub struct Lines<'a> {
    scribe: Scribe<'a>,
    graph: &'a Graph,
    forks: Vec<Fork<'a>>,
    line: Solution,
}

/// A node on the current path.
struct Fork<'a> {
    position: Position,
    untried: std::slice::Iter<'a, (Ply, NodeId)>,
    text_length: usize,
}

impl<'a> Lines<'a> {
    pub fn new(problem: &'a Problem, length: Plies, graph: &'a Graph) -> Lines<'a> {
        let root =
            Fork { position: problem.start, untried: graph.edges(graph.root()).iter(), text_length: 0 };
        Lines { scribe: Scribe { problem, length }, graph, forks: vec![root], line: Solution::default() }
    }
}

impl Iterator for Lines<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            let depth = self.forks.len().checked_sub(1)?;
            let fork = &mut self.forks[depth];
            let Some(&(ply, node)) = fork.untried.next() else {
                self.forks.pop();
                continue;
            };
            self.line.uci.truncate(depth);
            self.line.text.truncate(fork.text_length);
            let position = self.line.push(self.scribe, &fork.position, ply);
            if node == NodeId::GOAL {
                return Some(self.line.clone());
            }
            self.forks.push(Fork {
                position,
                untried: self.graph.edges(node).iter(),
                text_length: self.line.text.len(),
            });
        }
    }
}
