//! Iterative deepening: one length after another, shortest first.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::facts::PRICELESS;
use super::memory::Claim;
use super::pad::padded_solution;
use super::scout::Scout;
use super::share::gather;
use super::table::{Slot, Table};
use super::walk::{Quota, Walk};
use super::walker::{Node, Walker};
use super::{Control, Count, Fact, Graph, Halt, Progress};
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
    /// Every solution, unless some show that the problem is cooked or short: then no more than show it.
    UntilUnsound,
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
    /// It was [cancelled](super::Cancel). There may be more solutions than were counted.
    Cancelled,
    /// It had found enough: a flaw for [`Extent::UntilUnsound`], or all that the caller would take.
    Stopped,
}

/// The result of a search.
#[derive(Debug)]
pub struct Findings {
    pub ending: Ending,
    /// For each written length that has solutions, their number.
    pub counts: Vec<(Plies, Count)>,
    /// The solutions to list, shortest first.
    pub graphs: Vec<Graph>,
    /// Why the graphs lack some of the lines that were both counted and wanted, if they do.
    pub shortfall: Option<Ending>,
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
        let graphs = Vec::from_iter((wanted > 0).then(|| Graph::of_lines(&[Vec::new()])));
        let (counts, _) = (vec![(Plies(0), 1.into())], control.announce(&[]));
        return Findings { ending: Ending::Complete, counts, graphs, shortfall: None };
    }
    let table = Table::new(&control.memory);
    let quota = match (extent, control.listener) {
        (Extent::First, _) => Quota::First,
        (_, Some(_)) => Quota::Some(ANNOUNCED),
        (_, None) => Quota::Some(wanted.clamp(1, WITNESSES) as usize),
    };
    let walk = &Walk::new(start, schedule, control, &table, quota);
    let mut tally = Tally::new(walk, extent, wanted);
    control.facts.inspect(|facts| facts.fill(&table, walk.is_first()));
    if let Err(witnesses) = tally.deepen(start) {
        let found = walk.is_first() && !witnesses.is_empty();
        tally.findings.ending = if found { Ending::FoundOne } else { control.ending() };
        if let Some(line) = witnesses.iter().next() {
            let _ = found.then(|| control.announce(line));
            tally.findings.counts.push((Plies(line.len() as u16), (witnesses.len() as u64).into()));
            if tally.is_tracing() {
                tally.findings.graphs.push(tally.graph_of(&witnesses));
            }
        }
    }
    tally.findings
}

/// Of each length, so many solutions at most are kept as they are met, or so many if they are announced too.
const WITNESSES: u64 = 100;
const ANNOUNCED: usize = 1000;

/// Any one solution. The table may serve many such searches, as [`Walk::new`] says.
pub(super) fn any_solution(
    start: &Position,
    schedule: &Schedule,
    control: &Control,
    table: &Table,
) -> Result<Option<Vec<Ply>>, Halt> {
    let walk = &Walk::new(start, schedule, control, table, Quota::First);
    let mut tally = Tally::new(walk, Extent::First, 0);
    tally
        .deepen(start)
        .map_or_else(|witnesses| witnesses.into_iter().next().map(Some).ok_or(Halt), |()| Ok(None))
}

/// A solver of many small problems with one schedule, which share a table. Each runs on the thread that asks,
/// and gives the length of a shortest solution.
pub fn shortest_solutions<'a>(
    schedule: &'a Schedule,
    control: &'a Control<'a>,
) -> impl Fn(&Position) -> Result<Option<Plies>, Halt> + Sync + 'a {
    let table = Table::of_size(&control.memory, control.memory.total() / 8);
    move |position| {
        if schedule.is_won_at_once(position) {
            return Ok(Some(Plies(0)));
        }
        let found = any_solution(position, schedule, &control.inner(1, &Progress::default()), &table)?;
        Ok(found.map(|line| Plies(line.len() as u16)))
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

/// The search stopped in the middle of a length, with the solutions of it that were met.
type Interruption = FxHashSet<Vec<Ply>>;

impl<'a> Tally<'a> {
    fn new(walk: &'a Walk<'a>, extent: Extent, wanted: u64) -> Tally<'a> {
        let findings =
            Findings { ending: Ending::Complete, counts: Vec::new(), graphs: Vec::new(), shortfall: None };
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
            && let Some(line) = padded_solution(walk, start).map_err(|Halt| Interruption::default())?
        {
            return Err(Interruption::from_iter([line]));
        }
        let mut scout = Scout::new(walk, start, self.extent);
        for length in schedule.lengths() {
            walk.control.progress.begin_length(schedule.written(length));
            let gathered = walk.control.facts.and_then(|facts| gather(walk, facts, start, length, 0));
            match gathered.filter(|count| count.is_zero() || !walk.is_first()) {
                Some(count) if count.is_zero() || !self.is_tracing() => self.add(length, count),
                gathered => {
                    let search = |walker: &mut Walker, root: &Node, surveyed| {
                        self.search_length(walker, root, gathered.or(surveyed))
                    };
                    scout.with_root(length, search).transpose()?;
                }
            }
            if self.extent == Extent::Shortest && !self.findings.counts.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn is_tracing(&self) -> bool {
        self.wanted > 0 && self.findings.shortfall.is_none()
    }

    fn add(&mut self, length: Plies, count: Count) {
        if !count.is_zero() {
            self.findings.counts.push((self.walk.schedule.written(length), count));
        }
    }

    fn graph_of(&self, witnesses: &Interruption) -> Graph {
        let mut lines = Vec::from_iter(witnesses.iter().cloned());
        lines.sort_by_cached_key(|line| {
            Vec::from_iter(line.iter().map(|ply| (ply.from, ply.to, ply.becomes)))
        });
        lines.truncate(self.wanted.try_into().unwrap_or(usize::MAX));
        Graph::of_lines(&lines)
    }

    fn search_length(
        &mut self,
        walker: &mut Walker,
        root: &Node,
        known: Option<Count>,
    ) -> Result<(), Interruption> {
        let (walk, control) = (self.walk, self.walk.control);
        let count = known.map_or_else(|| walker.count(root), Ok).map_err(|Halt| walk.take_witnesses())?;
        if let Some(facts) = control.facts {
            facts.offer(Slot::new(root.position.key(), root.left), PRICELESS, || Fact::Count(count.clone()));
        }
        let is_traced = !count.is_zero() && self.is_tracing();
        self.add(root.left, count);
        let held: usize = self.findings.graphs.iter().map(Graph::bytes).sum();
        let traced = is_traced
            .then(|| Graph::trace(walker, root, self.wanted, &mut |bytes| self.claim.grow_to(held + bytes)));
        // What tracing met belongs to this length too, not to the next.
        let witnesses = walk.take_witnesses();
        let Some((mut graph, is_whole)) = traced else { return Ok(()) };
        if !is_whole {
            self.findings.shortfall = Some(control.ending());
            if graph.lines < witnesses.len() as u64 {
                graph = self.graph_of(&witnesses);
            }
        }
        if control.listener.is_some() {
            // Very many lines take long to announce, so the limits hold here too.
            graph.each_line(|line| match control.interruption() {
                Some(Ending::Stopped) => ControlFlow::Break(()),
                Some(ending) => {
                    self.findings.shortfall.get_or_insert(ending);
                    ControlFlow::Break(())
                }
                None if witnesses.contains(line) => ControlFlow::Continue(()),
                None => control.announce(line),
            });
        }
        self.wanted -= if self.wanted == u64::MAX { 0 } else { graph.lines };
        self.findings.graphs.push(graph);
        Ok(())
    }
}
