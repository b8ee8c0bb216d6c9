//! Iterative deepening: one length after another, shortest first.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::SolutionGraph;
use super::search::{LineSearch, Quota, Sought};
use super::searcher::{LineNode, Map, Searcher};
use super::strategy::Strategy;
use super::waiting::padded_solution;
use super::{shard_by_finish, shard_by_start, shard_deal};
use crate::board::{Plies, Ply, Position};
use crate::rules::{Order, Schedule};
use crate::search::runtime::Claim;
use crate::search::table::ALWAYS_KEPT;
use crate::search::table::{Slot, Table};
use crate::search::{Control, Count, Ending, Extent, SavedEntry, Share, Stop};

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
        (Extent::First, _) => Quota::First(Sought::Any),
        (_, Some(_)) => Quota::Some(ANNOUNCED),
        (_, None) => Quota::Some(wanted.clamp(1, WITNESSES) as usize),
    };
    let search = &LineSearch::new(start, schedule, control, &table, quota);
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

/// Searches one share, and notes in the control's saved entries what [`search`] needs of it to count the whole and to
/// trace the first `wanted` solutions. Unless all solutions are wanted, it ends with the first length that has any.
pub fn search_share(
    start: &Position,
    schedule: &Schedule,
    extent: Extent,
    wanted: u64,
    share: Share,
    control: &Control,
) -> Result<(), Stop> {
    let Some(saved) = control.saved.filter(|_| shard_by_finish::applies(start, schedule)) else {
        return shard_by_start::search_share(start, schedule, extent, share, control);
    };
    let table = Table::new(&control.memory);
    let search = LineSearch::new(start, schedule, control, &table, Quota::Some(0));
    let finishes = shard_deal::deal(&search, start, share);
    control.tick(0)?;
    if finishes.from == finishes.to {
        return Ok(());
    }
    shard_by_finish::save_deal(saved, start, finishes);
    saved.fill(&table, false);
    let (search, own_start) = (&search.within(finishes), &shard_by_finish::start_of(start, finishes));
    let wanted = if extent == Extent::First { 1 } else { wanted };
    let extent = if extent == Extent::All { extent } else { Extent::Shortest };
    let (mut deepening, mut strategy) =
        (Deepening::new(search, extent, wanted), Strategy::new(search, own_start, extent));
    for length in schedule.lengths() {
        let (counted, traced) = (deepening.findings.counts.len(), deepening.findings.graphs.len());
        deepening.add_length(&mut strategy, own_start, length)?;
        control.tick(0)?;
        let Findings { counts, graphs, .. } = &deepening.findings;
        let count = counts.get(counted).map_or(Count::ZERO, |(_, count)| count.clone());
        let graph = graphs.get(traced).filter(|_| deepening.findings.shortfall.is_none());
        shard_by_finish::save_length(search, start, length, count, graph);
        if extent == Extent::Shortest && !counts.is_empty() {
            break;
        }
    }
    Ok(())
}

/// The most solutions of one length that are kept as they are met: without a listener, and with one.
const WITNESSES: u64 = 100;
const ANNOUNCED: usize = 1000;

/// Any one solution. The table may serve many such searches, as [`LineSearch::new`] says.
pub fn any_solution(
    start: &Position,
    schedule: &Schedule,
    sought: Sought,
    control: &Control,
    table: &Table,
) -> Result<Option<Vec<Ply>>, Stop> {
    if schedule.is_won_at_once(start) {
        return Ok(Some(Vec::new()));
    }
    let search = &LineSearch::new(start, schedule, control, table, Quota::First(sought));
    let mut deepening = Deepening::new(search, Extent::First, 0);
    search.first_solution(deepening.deepen(start))
}

/// The findings so far.
struct Deepening<'a> {
    search: &'a LineSearch<'a>,
    extent: Extent,
    /// The lines yet to be traced.
    wanted: u64,
    findings: Findings,
    /// The memory of all the graphs.
    claim: Claim,
}

impl<'a> Deepening<'a> {
    fn new(search: &'a LineSearch<'a>, extent: Extent, wanted: u64) -> Deepening<'a> {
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
            self.add_length(&mut strategy, start, length)?;
            if self.extent == Extent::Shortest && !self.findings.counts.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Counts and traces one length, as far as the saved entries have not done so.
    fn add_length(&mut self, strategy: &mut Strategy, start: &Position, length: Plies) -> Result<(), Stop> {
        let (search, saved) = (self.search, self.search.control.saved);
        search.control.progress.begin_length(search.schedule.written(length));
        let shares = saved.and_then(|saved| shard_by_finish::gather(saved, start, length));
        let needed = if search.is_first() { 1 } else { self.wanted };
        let map = saved.filter(|_| shares.as_ref().is_some_and(|it| it.traced >= needed)).map(Map::Shares);
        let gathered =
            shares.map(|it| it.count).or_else(|| shard_by_start::gather(search, saved?, start, length, 0));
        match gathered.filter(|count| count.is_zero() || !search.is_first()) {
            Some(count) if count.is_zero() || !self.is_tracing() => self.add(length, count),
            gathered if map.is_some() => {
                self.search_length(&mut Searcher::new(search, map), &LineNode::bare(start, length), gathered)?
            }
            gathered => {
                let search = |searcher: &mut Searcher, root: &LineNode, counted| {
                    self.search_length(searcher, root, gathered.or(counted))
                };
                strategy.with_root(length, search).transpose()?;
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
        root: &LineNode,
        known: Option<Count>,
    ) -> Result<(), Stop> {
        let (search, control) = (self.search, self.search.control);
        // The probe of a picture may have found the first solution.
        search.tick(0)?;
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
