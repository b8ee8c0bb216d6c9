//! Iterative deepening: one length after another, shortest first.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::SolutionGraph;
use super::search::{Quota, Search};
use super::searcher::{Node, Searcher};
use super::shard::gather;
use super::strategy::Strategy;
use super::waiting::padded_solution;
use crate::board::{Plies, Ply, Position};
use crate::rules::{Order, Schedule};
use crate::search::runtime::Claim;
use crate::search::table::ALWAYS_KEPT;
use crate::search::table::{Slot, Table};
use crate::search::{Control, Count, Ending, Extent, Progress, SavedEntry, Stop};

/// The result of a search.
#[derive(Debug)]
pub struct Findings {
    pub ending: Ending,
    /// For each written length that has solutions, their number.
    pub counts: Vec<(Plies, Count)>,
    /// The solutions to list, shortest first.
    pub graphs: Vec<SolutionGraph>,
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
    if schedule.of_length(schedule.longest) != *schedule {
        return super::each_length::search_each_length(start, schedule, extent, wanted, control);
    }
    if schedule.is_won_at_once(start) {
        let graphs = Vec::from_iter((wanted > 0).then(|| SolutionGraph::of_lines(&[Vec::new()])));
        let (counts, _) = (vec![(Plies(0), 1.into())], control.announce(&[]));
        return Findings { ending: Ending::Complete, counts, graphs, shortfall: None };
    }
    let table = Table::new(&control.memory);
    let quota = match (extent, control.listener) {
        (Extent::First, _) => Quota::First,
        (_, Some(_)) => Quota::Some(ANNOUNCED),
        (_, None) => Quota::Some(wanted.clamp(1, WITNESSES) as usize),
    };
    let search = &Search::new(start, schedule, control, &table, quota);
    let mut deepening = Deepening::new(search, extent, wanted);
    control.saved.inspect(|saved| saved.fill(&table, search.is_first()));
    if let Err(stop) = deepening.deepen(start) {
        let witnesses = search.take_witnesses();
        let found = search.is_first() && !witnesses.is_empty();
        deepening.findings.ending = if found { Ending::FoundOne } else { stop.ending() };
        if let Some(line) = witnesses.iter().next() {
            let _ = found.then(|| control.announce(line));
            deepening.findings.counts.push((Plies(line.len() as u16), (witnesses.len() as u64).into()));
            if deepening.is_tracing() {
                deepening.findings.graphs.push(deepening.graph_of(&witnesses));
            }
        }
    }
    deepening.findings
}

/// Of each length, so many solutions at most are kept as they are met, or so many if they are announced too.
const WITNESSES: u64 = 100;
const ANNOUNCED: usize = 1000;

/// Any one solution. The table may serve many such searches, as [`Search::new`] says.
pub fn any_solution(
    start: &Position,
    schedule: &Schedule,
    control: &Control,
    table: &Table,
) -> Result<Option<Vec<Ply>>, Stop> {
    let search = &Search::new(start, schedule, control, table, Quota::First);
    let mut deepening = Deepening::new(search, Extent::First, 0);
    search.first_solution(deepening.deepen(start))
}

/// A solver of many small problems with one schedule, which share a table. Each runs on the thread that asks,
/// and gives the length of a shortest solution.
pub fn shortest_solutions<'a>(
    schedule: &'a Schedule,
    control: &'a Control<'a>,
) -> impl Fn(&Position) -> Result<Option<Plies>, Stop> + Sync + 'a {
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
struct Deepening<'a> {
    search: &'a Search<'a>,
    extent: Extent,
    /// The lines yet to be traced.
    wanted: u64,
    findings: Findings,
    /// The memory of all the graphs.
    claim: Claim,
}

impl<'a> Deepening<'a> {
    fn new(search: &'a Search<'a>, extent: Extent, wanted: u64) -> Deepening<'a> {
        let findings =
            Findings { ending: Ending::Complete, counts: Vec::new(), graphs: Vec::new(), shortfall: None };
        // The graphs come last, so their share is set aside before the table and the pictures can take it.
        let memory = &search.control.memory;
        let mut claim = memory.open();
        claim.grow_to(if wanted > 0 { memory.total() / 4 } else { 0 });
        Deepening { search, extent, wanted, findings, claim }
    }

    /// If it stops in the middle of a length, the solutions of it that were met are the search's witnesses.
    fn deepen(&mut self, start: &Position) -> Result<(), Stop> {
        let search = self.search;
        let schedule = search.schedule;
        if self.extent == Extent::First
            && schedule.order == Order::Series
            && schedule.shortest == schedule.longest
            && let Some(line) = padded_solution(search, start)?
        {
            return search.stop_at(line);
        }
        let mut strategy = Strategy::new(search, start, self.extent);
        for length in schedule.lengths() {
            search.control.progress.begin_length(schedule.written(length));
            let gathered = search.control.saved.and_then(|saved| gather(search, saved, start, length, 0));
            match gathered.filter(|count| count.is_zero() || !search.is_first()) {
                Some(count) if count.is_zero() || !self.is_tracing() => self.add(length, count),
                gathered => {
                    let search = |searcher: &mut Searcher, root: &Node, counted| {
                        self.search_length(searcher, root, gathered.or(counted))
                    };
                    strategy.with_root(length, search).transpose()?;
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
            self.findings.counts.push((self.search.schedule.written(length), count));
        }
    }

    fn graph_of(&self, witnesses: &FxHashSet<Vec<Ply>>) -> SolutionGraph {
        let mut lines = Vec::from_iter(witnesses.iter().cloned());
        lines.sort_by_cached_key(|line| {
            Vec::from_iter(line.iter().map(|ply| (ply.from, ply.to, ply.becomes)))
        });
        lines.truncate(self.wanted.try_into().unwrap_or(usize::MAX));
        SolutionGraph::of_lines(&lines)
    }

    fn search_length(
        &mut self,
        searcher: &mut Searcher,
        root: &Node,
        known: Option<Count>,
    ) -> Result<(), Stop> {
        let (search, control) = (self.search, self.search.control);
        let count = known.map_or_else(|| searcher.count(root), Ok)?;
        if let Some(saved) = control.saved {
            saved.offer(Slot::new(root.position.key(), root.left), ALWAYS_KEPT, || {
                SavedEntry::Count(count.clone())
            });
        }
        let is_traced = !count.is_zero() && self.is_tracing();
        self.add(root.left, count);
        let held: usize = self.findings.graphs.iter().map(SolutionGraph::bytes).sum();
        let traced = is_traced.then(|| {
            SolutionGraph::trace(searcher, root, self.wanted, &mut |bytes| self.claim.require(held + bytes))
        });
        // What tracing met belongs to this length too, not to the next.
        let witnesses = search.take_witnesses();
        let Some((mut graph, ended)) = traced else { return Ok(()) };
        if let Err(stop) = ended {
            self.findings.shortfall = Some(stop.ending());
            if graph.lines < witnesses.len() as u64 {
                graph = self.graph_of(&witnesses);
            }
        }
        if control.listener.is_some() {
            // Very many lines take long to announce, so the limits hold here too.
            graph.each_line(|line| match control.tick(0) {
                Err(Stop::Enough) => ControlFlow::Break(()),
                Err(stop) => {
                    self.findings.shortfall.get_or_insert(stop.ending());
                    ControlFlow::Break(())
                }
                Ok(()) if witnesses.contains(line) => ControlFlow::Continue(()),
                Ok(()) => control.announce(line),
            });
        }
        self.wanted -= if self.wanted == u64::MAX { 0 } else { graph.lines };
        self.findings.graphs.push(graph);
        Ok(())
    }
}
