//! Reading lines from the graph of solutions.

use serde::Serialize;

use crate::board::{Plies, Ply, Position};
use crate::formats::{SolutionWriter, write_stretch, write_turn};
use crate::problem::{Letters, Problem, Uci};
use crate::rules::{Game, State, Task};
use crate::search::{NodeId, SolutionGraph};

/// One solution, or one turn of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Solution {
    uci: Vec<Uci>,
    text: String,
}

impl Solution {
    /// A solution of a problem: a whole line, or a first turn.
    pub(crate) fn of(problem: &Problem, line: &[Ply]) -> Solution {
        match &problem.task {
            Task::Lines(_) => {
                problem.writer(line.len()).map(|writer| Solution::of_line(writer, line)).unwrap_or_default()
            }
            Task::Win(contest) => Solution::of_turn(&contest.game, &contest.start, line),
            Task::Keys(contest) => Solution::of_play(&contest.game, &contest.start, line, 0),
        }
    }

    /// The defence that is left out before a threat.
    pub(crate) fn of_threat() -> Solution {
        Solution { uci: vec![Uci::new(Ply::SKIP)], text: "threat".into() }
    }

    /// With the next ply of a problem's play.
    pub(crate) fn then(&self, next: &Solution) -> Solution {
        let text = if self.text.is_empty() {
            &next.text
        } else {
            next.text.rsplit("...").next().unwrap_or_default()
        };
        Solution {
            uci: [&self.uci[..], &next.uci].concat(),
            text: format!("{} {text}", self.text).trim_start().into(),
        }
    }

    /// The problem's diagram as [`Problem::svg`] draws it, with a numbered arrow for each of these plies.
    pub fn svg(&self, problem: &Problem) -> String {
        problem.svg_of(&self.uci)
    }

    pub(crate) fn of_line(writer: SolutionWriter, line: &[Ply]) -> Solution {
        let (mut solution, mut position) = (Solution::default(), *writer.start);
        for (place, &ply) in line.iter().enumerate() {
            position = solution.push(&writer, &position, place, ply);
        }
        solution
    }

    pub(crate) fn of_turn(game: &Game, state: &State, line: &[Ply]) -> Solution {
        Solution { uci: line.iter().map(|&ply| Uci::new(ply)).collect(), text: write_turn(game, state, line) }
    }

    /// A ply or a stretch of a problem's play, with its numbers. `turn` counts the turns before it.
    pub(crate) fn of_play(game: &Game, state: &State, line: &[Ply], turn: usize) -> Solution {
        if !game.has_stretches() {
            return Solution::of_turn(game, state, line).numbered(turn);
        }
        let uci = line.iter().filter(|&&ply| ply != Ply::SKIP).map(|&ply| Uci::new(ply)).collect();
        Solution { uci, text: write_stretch(game, state, line, turn) }
    }

    /// With a problem's move number before it. `ply` counts from 0.
    pub(crate) fn numbered(self, ply: usize) -> Solution {
        let dots = if ply.is_multiple_of(2) { "." } else { "..." };
        Solution { text: format!("{}{dots}{}", ply / 2 + 1, self.text), ..self }
    }

    pub(crate) fn translate(&mut self, letters: Letters) {
        self.text = letters.translate(&self.text);
    }

    /// Adds a ply made in `position` after so many places of the line, and returns the position after it.
    fn push(&mut self, writer: &SolutionWriter, position: &Position, place: usize, ply: Ply) -> Position {
        let (left, played) = (Plies(writer.length.0 - place as u16), self.uci.len());
        self.uci.extend((ply != Ply::SKIP).then(|| Uci::new(ply)));
        writer.write(&mut self.text, position, left, played, ply)
    }

    /// Its plies. In self play they stop before the forced answer.
    pub fn uci(&self) -> &[Uci] {
        &self.uci
    }

    /// The line in short algebraic notation, with the composer's letters for the men. It is for people, and its form may change.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The paths of a graph in their fixed order. Each keeps what it shares with the one before.
pub struct Lines<'a> {
    writer: SolutionWriter<'a>,
    graph: &'a SolutionGraph,
    forks: Vec<PathNode<'a>>,
    line: Solution,
    end: Position,
}

/// A node on the current path.
struct PathNode<'a> {
    position: Position,
    untried: std::slice::Iter<'a, (Ply, NodeId)>,
    text_length: usize,
    played: usize,
}

impl<'a> Lines<'a> {
    pub fn new(writer: SolutionWriter<'a>, graph: &'a SolutionGraph) -> Lines<'a> {
        let root = PathNode {
            position: *writer.start,
            untried: graph.edges(graph.root()).iter(),
            text_length: 0,
            played: 0,
        };
        Lines { writer, graph, forks: vec![root], line: Solution::default(), end: *writer.start }
    }

    /// The position after the line that was last given.
    pub fn end(&self) -> &Position {
        &self.end
    }
}

impl Iterator for Lines<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if self.writer.length.0 == 0 {
            return self.forks.pop().map(|_| Solution::default());
        }
        loop {
            let depth = self.forks.len().checked_sub(1)?;
            let fork = &mut self.forks[depth];
            let Some(&(ply, node)) = fork.untried.next() else {
                self.forks.pop();
                continue;
            };
            self.line.uci.truncate(fork.played);
            self.line.text.truncate(fork.text_length);
            let position = self.line.push(&self.writer, &fork.position, depth, ply);
            if node == NodeId::GOAL {
                self.end = position;
                return Some(self.line.clone());
            }
            self.forks.push(PathNode {
                position,
                untried: self.graph.edges(node).iter(),
                text_length: self.line.text.len(),
                played: self.line.uci.len(),
            });
        }
    }
}
