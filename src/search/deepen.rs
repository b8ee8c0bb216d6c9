//! Iterative deepening: one length after another, shortest first.

use super::memory::Claim;
use super::pad::padded_solution;
use super::scout::Scout;
use super::table::Table;
use super::walk::Walk;
use super::walker::{Node, Walker};
use super::{Control, Count, Graph, Halt, Progress};
use crate::board::{Plies, Ply, Position};
use crate::rules::{Order, Schedule};

/// Which solutions to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Every solution.
    #[default]
    All,
    /// Every solution of the least length.
    Shortest,
    /// Any one solution.
    First,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It ran to its end, so its counts are exact, and a count of zero is a proof.
    Complete,
    /// It found the one solution that was asked for.
    FoundOne,
    /// The time ran out. There may be more solutions than were counted.
    OutOfTime,
    /// A list that has to be held whole outgrew the memory. There may be more than was counted.
    OutOfMemory,
}

/// The result of a search.
#[derive(Debug)]
pub struct Findings {
    pub ending: Ending,
    /// For each written length that has solutions, their number.
    pub counts: Vec<(Plies, Count)>,
    /// The solutions to list, shortest first.
    pub graphs: Vec<Graph>,
    /// The graphs hold all the lines that were wanted: neither time nor memory ran out in tracing them.
    pub fully_traced: bool,
}

/// Counts the solutions, and traces the first `wanted` of them. `u64::MAX` stands for all.
pub fn search(
    start: &Position,
    schedule: &Schedule,
    extent: Extent,
    wanted: u64,
    control: &Control,
) -> Findings {
    if schedule.is_won_at_once(start) {
        let graphs = Vec::from_iter((wanted > 0).then(|| Graph::of_line(&[])));
        let counts = vec![(Plies(0), 1.into())];
        return Findings { ending: Ending::Complete, counts, graphs, fully_traced: true };
    }
    let table = Table::new(&control.memory);
    let walk = &Walk::new(start, schedule, control, &table, extent == Extent::First);
    let mut tally = Tally::new(walk, extent, wanted);
    if let Err(witness) = tally.deepen(start) {
        let found = extent == Extent::First && witness.is_some();
        tally.findings.ending = if found { Ending::FoundOne } else { Ending::OutOfTime };
        if let Some(line) = witness {
            tally.findings.counts.push((Plies(line.len() as u16), 1.into()));
            if tally.is_tracing() {
                tally.findings.graphs.push(Graph::of_line(&line));
            }
        }
    }
    tally.findings
}

/// Any one solution. The table may serve many such searches, as [`Walk::new`] says.
pub(super) fn any_solution(
    start: &Position,
    schedule: &Schedule,
    control: &Control,
    table: &Table,
) -> Result<Option<Vec<Ply>>, Halt> {
    let walk = &Walk::new(start, schedule, control, table, true);
    let mut tally = Tally::new(walk, Extent::First, 0);
    tally.deepen(start).map_or_else(|witness| witness.map(Some).ok_or(Halt), |()| Ok(None))
}

/// A solver of many small problems with one schedule, which share a table. Each runs on the thread that asks,
/// and gives the length of a shortest solution. The control must have no limit.
pub fn shortest_solutions<'a>(
    schedule: &'a Schedule,
    control: &'a Control<'a>,
) -> impl Fn(&Position) -> Option<Plies> + Sync + 'a {
    let table = Table::of_size(&control.memory, control.memory.total() / 8);
    move |position| {
        let progress = Progress::default();
        let found = any_solution(position, schedule, &control.inner(1, &progress), &table);
        let line =
            if schedule.is_won_at_once(position) { Vec::new() } else { found.expect("there is no limit")? };
        Some(Plies(line.len() as u16))
    }
}

/// The findings so far.
struct Tally<'a> {
    walk: &'a Walk<'a>,
    extent: Extent,
    /// The lines yet to be traced.
    wanted: u64,
    findings: Findings,
    /// The memory of all the graphs.
    claim: Claim,
}

/// The search stopped in the middle of a length, perhaps with one solution of it.
type Interruption = Option<Vec<Ply>>;

impl<'a> Tally<'a> {
    fn new(walk: &'a Walk<'a>, extent: Extent, wanted: u64) -> Tally<'a> {
        let findings =
            Findings { ending: Ending::Complete, counts: Vec::new(), graphs: Vec::new(), fully_traced: true };
        // The graphs come last, so their share is set aside before the table and the pictures can take it.
        let memory = &walk.control.memory;
        let mut claim = memory.open();
        claim.grow_to(if wanted > 0 { memory.total() / 4 } else { 0 });
        Tally { walk, extent, wanted, findings, claim }
    }

    fn deepen(&mut self, start: &Position) -> Result<(), Interruption> {
        let walk = self.walk;
        let schedule = walk.schedule;
        if self.extent == Extent::First
            && schedule.order == Order::Series
            && schedule.shortest == schedule.longest
            && let Some(line) = padded_solution(walk, start).map_err(|Halt| None)?
        {
            return Err(Some(line));
        }
        let mut scout = Scout::new(walk, start, self.extent);
        for length in schedule.lengths() {
            walk.control.progress.begin_length(schedule.written(length));
            scout
                .with_root(length, |walker, root, count| self.search_length(walker, root, count))
                .transpose()?;
            if self.extent == Extent::Shortest && !self.findings.counts.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn is_tracing(&self) -> bool {
        self.wanted > 0 && self.findings.fully_traced
    }

    fn search_length(
        &mut self,
        walker: &mut Walker,
        root: &Node,
        known: Option<Count>,
    ) -> Result<(), Interruption> {
        let counted = known.map_or_else(|| walker.count(root), Ok);
        let witness = self.walk.take_witness();
        let count = counted.map_err(|Halt| witness)?;
        if count.is_zero() {
            return Ok(());
        }
        self.findings.counts.push((self.walk.schedule.written(root.left), count));
        if self.is_tracing() {
            let held: usize = self.findings.graphs.iter().map(Graph::bytes).sum();
            let (graph, whole) =
                Graph::trace(walker, root, self.wanted, &mut |bytes| self.claim.grow_to(held + bytes));
            self.wanted -= if self.wanted == u64::MAX { 0 } else { graph.lines };
            self.findings.fully_traced = whole;
            self.findings.graphs.push(graph);

            // What tracing met belongs to this length, not to the next.
            self.walk.take_witness();
        }
        Ok(())
    }
}
