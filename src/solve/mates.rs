//! Grouping solutions by the mate in which they end.

use rustc_hash::FxHashMap;

use super::Solution;
use super::solutions::Lines;
use crate::board::{Bitboard, Key, Men, Plies, Ply, Position, attacks};
use crate::formats::SolutionWriter;
use crate::rules::{Goal, Schedule};
use crate::search::{Count, NodeId, SolutionGraph};

/// The solutions that end in one mate or stalemate: with the king on the same square, and the same men
/// on the same squares checking him and guarding or blocking his steps. They differ in move order,
/// in routes, and in what the other men do.
#[derive(Clone, Debug)]
pub struct Mate {
    example: Solution,
    lines: Count,
    dual: Option<Solution>,
}

impl Mate {
    /// The first of the solutions, which is one of the shortest.
    pub fn example(&self) -> &Solution {
        &self.example
    }

    /// Another solution that ends so, if one is among the first thousand of a length.
    pub fn dual(&self) -> Option<&Solution> {
        self.dual.as_ref()
    }

    /// How many solutions end so.
    pub fn lines(&self) -> &Count {
        &self.lines
    }
}

/// How many lines of each length are read in search of duals.
const DUALS_SOUGHT: usize = 1000;

pub fn group<'a>(graphs: impl Iterator<Item = (SolutionWriter<'a>, &'a SolutionGraph)>) -> Vec<Mate> {
    let (mut mates, mut index) = (Vec::new(), FxHashMap::default());
    for (writer, graph) in graphs {
        let mut grouper = Grouper {
            writer,
            graph,
            paths: graph.paths_from_root(),
            line: Vec::new(),
            mates: &mut mates,
            index: &mut index,
        };
        grouper.visit(graph.root(), writer.start, writer.length);
        let mut lines = Lines::new(writer, graph);
        for _ in 0..DUALS_SOUGHT {
            let Some(line) = lines.next() else { break };
            let mate = index.get(&likeness(&writer.schedule, lines.end())).map(|&index| &mut mates[index]);
            if let Some(Mate { dual: dual @ None, .. }) = mate.filter(|mate| mate.example != line) {
                *dual = Some(line);
            }
        }
    }
    mates
}

struct Grouper<'a> {
    writer: SolutionWriter<'a>,
    graph: &'a SolutionGraph,
    /// The lines that lead to each node; zero once it has been visited.
    paths: Vec<Count>,
    line: Vec<Ply>,
    mates: &'a mut Vec<Mate>,
    index: &'a mut FxHashMap<Key, usize>,
}

impl Grouper<'_> {
    fn visit(&mut self, node: NodeId, position: &Position, left: Plies) {
        let schedule = self.writer.schedule;
        let paths = std::mem::replace(&mut self.paths[node.index()], Count::ZERO);
        for &(ply, child) in self.graph.edges(node) {
            let next = schedule.play(position, left, ply);
            self.line.push(ply);
            if child == NodeId::GOAL {
                let index = *self.index.entry(likeness(&schedule, &next)).or_insert(self.mates.len());
                if index == self.mates.len() {
                    self.mates.push(Mate {
                        example: Solution::of_line(self.writer, &self.line),
                        lines: Count::ZERO,
                        dual: None,
                    });
                }
                self.mates[index].lines += &paths;
            } else if !self.paths[child.index()].is_zero() {
                self.visit(child, &next, left.less_one());
            }
            self.line.pop();
        }
    }
}

/// The key of the men that take part in the mate. In self play it is the mate by the first answer, and with
/// no royal king, or any goal but mate and stalemate, all the men take part.
fn likeness(schedule: &Schedule, end: &Position) -> Key {
    let mut answer = None;
    if schedule.forced_answer {
        schedule.last_plies(end, |ply| answer = answer.or(Some(ply)));
    }
    let end = answer.map_or(*end, |ply| schedule.play(end, Plies(1), ply));
    parts_of_mate(schedule, end.men())
}

/// The same, given the men after the last ply.
pub fn parts_of_mate(schedule: &Schedule, men: &Men) -> Key {
    if !matches!(schedule.goal, Goal::Mate | Goal::Stalemate) {
        return Position::new(*men, Bitboard::EMPTY, Bitboard::EMPTY).key();
    }
    let defender = !schedule.attacker;
    let king = men.king(defender);
    let field = king.map_or(Bitboard::EMPTY, |king| attacks::king_attacks(king).with(king));
    let occupied = men.occupied() & !king.map_or(Bitboard::EMPTY, Bitboard::from);
    let mut parts = men.side(defender) & if schedule.goal == Goal::Mate { field } else { Bitboard::FULL };
    for square in field & !(men.side(defender) & occupied) {
        parts |= men.attackers(square, schedule.attacker, occupied);
    }
    let mut kept = Men::default();
    parts
        .into_iter()
        .filter_map(|square| Some((square, men.piece_at(square)?)))
        .for_each(|(square, piece)| kept.toggle(piece, square));
    Position::new(kept, Bitboard::EMPTY, Bitboard::EMPTY).key()
}
