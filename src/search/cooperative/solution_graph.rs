//! The graph of positions that reach the goal, from which lines are read one at a time.

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashMap;

use super::buffers::Successor;
use super::searcher::{LineNode, Searcher};
use crate::board::Ply;
use crate::search::table::Slot;
use crate::search::{Count, Stop};

/// A node of a [`SolutionGraph`]. Each comes after all those that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// Where every line ends.
    pub const GOAL: NodeId = NodeId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The first solutions of one length, in their fixed order, as the paths from a root to the goal.
#[derive(Debug)]
pub struct SolutionGraph {
    nodes: Vec<Range<u32>>,
    edges: Vec<(Ply, NodeId)>,
    root: NodeId,
    /// How many paths are to be read, if that is fewer than 2^64.
    pub lines: u64,
}

impl SolutionGraph {
    fn empty() -> SolutionGraph {
        SolutionGraph { nodes: vec![Range::default()], edges: Vec::new(), root: NodeId::GOAL, lines: 0 }
    }

    /// The graph of a few solutions of one length.
    pub fn of_lines(lines: &[Vec<Ply>]) -> SolutionGraph {
        let (mut graph, mut firsts) =
            (SolutionGraph { lines: lines.len() as u64, ..SolutionGraph::empty() }, Vec::new());
        for (&first, rest) in lines.iter().filter_map(|line| line.split_first()) {
            firsts
                .push((first, rest.iter().rev().fold(NodeId::GOAL, |next, &ply| graph.add(&[(ply, next)]))));
        }
        if !firsts.is_empty() {
            graph.root = graph.add(&firsts);
        }
        graph
    }

    /// Hands `each` the plies of the paths that are to be read, in their order.
    pub fn each_line(&self, mut each: impl FnMut(&[Ply]) -> ControlFlow<()>) {
        let (mut line, mut left) = (Vec::new(), self.lines);
        if self.root == NodeId::GOAL && left > 0 {
            let _ = each(&line);
        }
        let mut forks = vec![self.edges(self.root).iter()];
        while let Some(edge) = forks.last_mut().filter(|_| left > 0).map(Iterator::next) {
            line.truncate(forks.len() - 1);
            let Some(&(ply, node)) = edge else {
                forks.pop();
                continue;
            };
            line.push(ply);
            match node {
                NodeId::GOAL => left = if each(&line).is_break() { 0 } else { left - 1 },
                _ => forks.push(self.edges(node).iter()),
            }
        }
    }

    /// The graph of the first `wanted` solutions from a node that has some, or of as many as time and
    /// `claim` allow; and which ran out.
    pub fn trace(
        searcher: &mut Searcher,
        root: &LineNode,
        wanted: u64,
        claim: &mut dyn FnMut(usize) -> Result<(), Stop>,
    ) -> (SolutionGraph, Result<(), Stop>) {
        let mut tracer = Tracer {
            graph: SolutionGraph::empty(),
            seen: FxHashMap::default(),
            wanted,
            claim,
            ended: Ok(()),
        };
        let (root, lines) = tracer.visit(searcher, root);
        (SolutionGraph { root, lines: lines.min(wanted), ..tracer.graph }, tracer.ended)
    }

    fn add(&mut self, edges: &[(Ply, NodeId)]) -> NodeId {
        let start = self.edges.len() as u32;
        self.edges.extend(edges);
        self.nodes.push(start..self.edges.len() as u32);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    /// The memory that the graph takes, with what is needed to make it and to read it.
    pub fn bytes(&self) -> usize {
        self.nodes.len() * NODE_BYTES + self.edges.len() * EDGE_BYTES
    }

    /// For each node, the number of paths to it from the root.
    pub fn paths_from_root(&self) -> Vec<Count> {
        let mut paths = vec![Count::ZERO; self.nodes.len()];
        paths[self.root.index()] = 1.into();
        for node in (1..=self.root.0).rev().map(NodeId) {
            let (children, rest) = paths.split_at_mut(node.index());
            self.edges(node).iter().for_each(|(_, child)| children[child.index()] += &rest[0]);
        }
        paths
    }

    pub fn edges(&self, node: NodeId) -> &[(Ply, NodeId)] {
        let range = &self.nodes[node.index()];
        &self.edges[range.start as usize..range.end as usize]
    }
}

/// Generous sizes for a node and an edge: in vectors and a map that double, and as they are later read.
const NODE_BYTES: usize = 128;
const EDGE_BYTES: usize = 3 * size_of::<(Ply, NodeId)>();

/// Follows the plies that the state graph or the counts, most of them still in the table, show to be promising.
struct Tracer<'a> {
    graph: SolutionGraph,
    /// Each node traced, with its number of lines.
    seen: FxHashMap<Slot, (NodeId, u64)>,
    /// The lines yet to be traced.
    wanted: u64,
    /// Claims memory for the graph, given its size in bytes.
    claim: &'a mut dyn FnMut(usize) -> Result<(), Stop>,
    ended: Result<(), Stop>,
}

impl Tracer<'_> {
    fn is_done(&self) -> bool {
        self.wanted == 0 || self.ended.is_err()
    }

    /// Counts lines as traced. A `wanted` of `u64::MAX` stands for all, and never falls.
    fn spend(&mut self, lines: u64) {
        if self.wanted != u64::MAX {
            self.wanted = self.wanted.saturating_sub(lines);
        }
    }

    fn visit(&mut self, searcher: &mut Searcher, node: &LineNode) -> (NodeId, u64) {
        let schedule = searcher.search.schedule;
        let (mut edges, mut lines) = (Vec::new(), 0_u64);
        if node.left.0 > 1 {
            searcher.with_guide(node, |searcher, node| {
                searcher.with_plies(node, |searcher, plies| {
                    for &child in plies {
                        if let Some((id, more)) =
                            self.follow(searcher, node, child).filter(|&(_, lines)| lines > 0)
                        {
                            edges.push((child.ply, id));
                            lines = lines.saturating_add(more);
                        }
                    }
                });
            });
        } else if schedule.forced_answer {
            lines = searcher.search.endings(node.position).into();
            self.spend(lines);
            return (NodeId::GOAL, lines);
        } else {
            schedule.last_plies(node.position, |ply| edges.push((ply, NodeId::GOAL)));
            edges.retain(|&(ply, _)| searcher.search.is_own(node.position, ply));
            lines = edges.len() as u64;
            self.spend(lines);
        }
        if lines == 0 && node.left.0 == 1 {
            return (NodeId::GOAL, 0);
        }
        let id = self.graph.add(&edges);
        self.seen.insert(Slot::new(node.position.key(), node.left), (id, lines));
        let is_numbered = if self.graph.edges.len() < 1 << 31 { Ok(()) } else { Err(Stop::OutOfMemory) };
        self.ended = self.ended.and(is_numbered).and((self.claim)(self.graph.bytes())).and(searcher.tick());
        (id, lines)
    }

    fn follow(
        &mut self,
        searcher: &mut Searcher,
        node: &LineNode,
        child: Successor,
    ) -> Option<(NodeId, u64)> {
        if self.is_done() {
            return None;
        }

        if let Some(&(id, lines)) = self.seen.get(&child.slot) {
            self.spend(lines);
            return Some((id, lines));
        }
        searcher
            .is_promising(node, child)
            .inspect_err(|&stop| self.ended = Err(stop))
            .ok()
            .filter(|&promising| promising)?;
        searcher.descend(node, child.ply, |searcher, child| self.visit(searcher, child))
    }
}
