//! The depth-first search that counts the solutions of one length.

use super::buffers::{Buffers, Successor};
use super::forcing::{self, ForcingPlies};
use super::helping::helping_targets;
use super::search::LineSearch;
use super::shard_by_finish::is_on_line;
use super::state_graph::StateGraph;
use crate::board::{Bitboard, Plies, Ply, Position, Role, Span};
use crate::rules::{Goal, Order};
use crate::search::pictures::{Guide, Interval, PictureProbe, PictureSet, Round, Steps, Trail};
use crate::search::table::Slot;
use crate::search::{Count, SavedEntries, SavedEntry, Stop, parallel};

/// A position, the number of plies left, and the pictures that fit the line to it, if any were drawn.
#[derive(Clone, Copy)]
pub struct LineNode<'a> {
    pub position: &'a Position,
    pub left: Plies,
    pub guide: Option<Guide<'a>>,
}

impl<'a> LineNode<'a> {
    /// A node for which no pictures have been drawn.
    pub fn bare(position: &'a Position, left: Plies) -> LineNode<'a> {
        LineNode { position, left, guide: None }
    }
}

/// What guides a search in place of pictures.
#[derive(Clone, Copy)]
pub enum Map<'a> {
    /// A state graph that has been measured.
    Graph(&'a StateGraph<'a>),
    /// The positions on the first lines of each share. They lead to the first solutions only, and give no counts.
    Shares(&'a SavedEntries),
}

/// One thread's place in the search.
pub struct Searcher<'a> {
    pub search: &'a LineSearch<'a>,
    map: Option<Map<'a>>,
    buffers: Buffers,
    /// The plies from the start to the node being searched.
    line: Vec<Ply>,
    /// Into about how many parts the search above has been split.
    parts: usize,
    /// The search wants no more witnesses.
    has_enough: bool,
    nodes: u64,
}

/// With fewer plies left, a subtree is not worth sharing out.
const SHORTEST_SPLIT: Plies = Plies(4);

/// Subtrees differ in size by orders of magnitude, so the search is split into about this many for each thread.
const PARTS_PER_THREAD: usize = 512;

const NODES_PER_TICK: u64 = 1024;

/// A dead end is stored in the table only if more pictures than this were filtered to find it. Filtering fewer costs no
/// more than a miss of the table.
const FEW_FITS: usize = 12;

impl<'a> Searcher<'a> {
    /// A searcher at the start. With a map it needs no pictures.
    pub fn new(search: &'a LineSearch<'a>, map: Option<Map<'a>>) -> Searcher<'a> {
        let buffers = search.idle.lock().expect("no holder panics").pop().unwrap_or_default();
        Searcher { search, map, buffers, line: Vec::new(), parts: 1, has_enough: false, nodes: 0 }
    }

    /// The number of solutions that go on from the node with exactly its plies left.
    pub fn count(&mut self, node: &LineNode) -> Result<Count, Stop> {
        if node.left.0 == 1 {
            return self.count_last_plies(node.position, Span::ALL).map(Count::from);
        }
        if self.search.is_hopeless(node.position, node.left) {
            return Ok(Count::ZERO);
        }
        let count = if node.left.0 == 2 && self.search.schedule.goal == Goal::Mate && self.map.is_none() {
            self.count_last_two_plies(node)?
        } else if node.guide.is_some() {
            self.count_plies(node)?
        } else {
            self.count_unguided(node)?
        };
        self.store(Slot::new(node.position.key(), node.left), &count);
        Ok(count)
    }

    #[inline(never)]
    fn count_unguided(&mut self, node: &LineNode) -> Result<Count, Stop> {
        if self.map.is_none() && node.left.0 > 2 {
            self.report()?;
        }
        self.with_guide(node, Searcher::count_plies)
    }

    /// Any one solution that goes on from the node, as its plies from there. The search must be one that stops at
    /// its first, and no other searcher may be at work on it.
    pub fn any_solution(&mut self, node: &LineNode) -> Result<Option<Vec<Ply>>, Stop> {
        let found = self.search.first_solution(self.count(node))?;
        Ok(found.map(|mut line| line.split_off(self.depth())))
    }

    /// Calls `then` on the node, with pictures drawn for it if it has none.
    #[inline]
    pub fn with_guide<T>(&mut self, node: &LineNode, then: impl FnOnce(&mut Self, &LineNode) -> T) -> T {
        let draws = node.guide.is_none() && self.map.is_none();
        match draws.then(|| self.draw(node.position, node.left, node.left, u64::MAX)).flatten() {
            Some(set) => {
                let (trail, fits) = (Trail::new(&set), set.fits());
                then(
                    self,
                    &LineNode { guide: Some(Guide { set: &set, trail: &trail, fits: &fits }), ..*node },
                )
            }
            None => then(self, node),
        }
    }

    /// Draws the pictures for `drawn` plies, which serve `left` plies too, and gives up after `patience` partial
    /// pictures. A search for one solution probes each picture as it is drawn.
    pub fn draw(&self, position: &Position, left: Plies, drawn: Plies, patience: u64) -> Option<PictureSet> {
        let threads = self.search.threads;
        let threads = if self.parts <= 2 * threads { threads } else { 1 };
        let probe: &PictureProbe = &|set| self.probe_newest(position, set, left, drawn);
        self.search.draw(position, drawn, threads, patience, self.search.is_first().then_some(probe))
    }

    /// Hands `each` the plies that may lead from the node to a solution, in their fixed order.
    #[inline(always)]
    fn each_ply(&mut self, node: &LineNode, each: impl FnMut(Ply)) {
        let LineSearch { schedule, distances, control, .. } = self.search;
        let (us, filter) = (schedule.mover(node.left), &mut self.buffers.filter);
        let guide = node.guide.as_ref().filter(|_| control.cuts.wanted);
        let interval = Interval::after(schedule, node.left).filter(|_| control.cuts.clearance);
        let mut wanted = guide.map(|guide| {
            filter.prepare(guide, &control.memory).wanted(
                distances,
                *guide,
                node.position.men(),
                us,
                interval,
            )
        });
        let forcing = (node.left.0 == 2 && self.search.is_forcing)
            .then(|| ForcingPlies::new(node.position, schedule.attacker));
        let is_helping = node.left.0 == 2 && guide.is_none() && self.search.is_helping;
        let helps =
            if is_helping { helping_targets(node.position, schedule.attacker) } else { Bitboard::FULL };
        schedule.plies_of(
            node.position,
            node.left,
            wanted.as_ref().map_or(Bitboard::FULL, |wanted| wanted.men()),
            #[inline(always)]
            |role, from| {
                let helps = if role == Role::King { Bitboard::FULL } else { helps };
                let among = forcing.as_ref().map_or(helps, |forcing| forcing.targets(role, from));
                wanted.as_mut().map_or(among, |wanted| wanted.targets(role, from, among))
            },
            each,
        );
    }

    /// The same as a list, which is one of the buffers.
    #[inline(never)]
    fn plies(&mut self, node: &LineNode) -> Vec<Ply> {
        let mut plies = self.buffers.plies.pop().unwrap_or_default();
        plies.clear();
        self.each_ply(
            node,
            #[inline(always)]
            |ply| plies.push(ply),
        );
        plies
    }

    /// The same with their slots, each of which starts loading as soon as it is known.
    #[inline(never)]
    fn successors(&mut self, node: &LineNode, children: &mut Vec<Successor>) {
        let LineSearch { schedule, table, .. } = self.search;
        let (us, left, laws) = (schedule.mover(node.left), node.left.less_one(), &schedule.laws);
        let has_marks = laws.rounds || matches!(schedule.order, Order::Compound(_));
        children.clear();
        self.each_ply(
            node,
            #[inline(always)]
            |ply| {
                let key = match has_marks {
                    true => schedule.play(node.position, node.left, ply).key(),
                    false => node.position.key_after(us, ply, laws.passing),
                };
                let slot = Slot::new(key, left);
                if left.0 > 1 {
                    table.prefetch(slot);
                }
                children.push(Successor { ply, slot })
            },
        );
    }

    /// Calls `then` with the plies that may lead from the node to a solution, in their fixed order.
    #[inline]
    pub fn with_plies<T>(&mut self, node: &LineNode, then: impl FnOnce(&mut Self, &[Successor]) -> T) -> T {
        let mut children = self.buffers.children.pop().unwrap_or_default();
        self.successors(node, &mut children);
        let result = then(self, &children);
        self.buffers.children.push(children);
        result
    }

    /// Before a mate the pictures only choose the plies to try: testing each is cheaper than filtering by it.
    #[inline(never)]
    fn count_last_two_plies(&mut self, node: &LineNode) -> Result<Count, Stop> {
        self.tick()?;
        let (schedule, plies, mut sum) = (self.search.schedule, self.plies(node), 0);
        let guide = node.guide.filter(|_| self.search.control.cuts.wanted && !plies.is_empty());
        let last = guide.map_or(Span::ALL, |guide| guide.last_plies());
        for &ply in &plies {
            let is_covered = guide.is_some_and(|guide| guide.covers(ply));
            let span = if is_covered { Span { from: last.from | ply.arrivals(), ..last } } else { Span::ALL };
            self.line.push(ply);
            let count = self.count_last_plies(&schedule.play(node.position, node.left, ply), span);
            self.line.pop();
            sum += count?;
        }
        self.buffers.plies.push(plies);
        Ok(sum.into())
    }

    fn count_plies(&mut self, node: &LineNode) -> Result<Count, Stop> {
        self.tick()?;
        self.with_plies(node, |searcher, plies| {
            let LineSearch { control, threads, .. } = *searcher.search;
            let is_root = searcher.line.is_empty() && threads == control.threads;
            if is_root {
                control.progress.begin_steps(plies.len());
            }
            let count_ply = |searcher: &mut Searcher, ply| {
                let count = searcher.count_after(node, ply);
                if is_root {
                    control.progress.finish_step();
                }
                count
            };
            if threads > 1
                && node.left >= SHORTEST_SPLIT
                && plies.len() > 1
                && searcher.parts < threads * PARTS_PER_THREAD
            {
                let fork = || searcher.fork(plies.len());
                let counts = parallel::try_all(threads, plies, fork, |searcher, &ply| {
                    searcher.report()?;
                    count_ply(searcher, ply)
                });
                return Ok(counts?.iter().sum());
            }
            // Most children are in the table with small counts, and those are added as plain numbers.
            let (mut sum, mut small) = (Count::ZERO, 0);
            let is_probed = node.left.0 > 2 && !is_root && searcher.map.is_none();
            for &child in plies {
                match is_probed.then(|| searcher.search.table.get_small(child.slot)).flatten() {
                    Some(count) => small += count,
                    None => sum += &count_ply(searcher, child)?,
                }
            }
            sum += &small.into();
            Ok(sum)
        })
    }

    /// How many plies it is from the start.
    pub fn depth(&self) -> usize {
        self.line.len()
    }

    /// A searcher for one of the `parts` into which the search from here is split.
    pub fn fork(&self, parts: usize) -> Self {
        let mut searcher = Searcher::new(self.search, self.map);
        (searcher.line, searcher.parts, searcher.has_enough) =
            (self.line.clone(), self.parts * parts, self.has_enough);
        searcher
    }

    /// Whether some solution may go on from the node with this ply, which is not the last.
    pub fn is_promising(&mut self, node: &LineNode, child: Successor) -> Result<bool, Stop> {
        if self.map.is_some() || node.left.0 == 2 {
            return Ok(!self.is_too_far(node, child.ply));
        }
        Ok(!self.count_after(node, child)?.is_zero())
    }

    #[inline]
    fn is_too_far(&self, node: &LineNode, ply: Ply) -> bool {
        let next = || self.search.schedule.play(node.position, node.left, ply);
        match self.map {
            Some(Map::Graph(state_graph)) => !state_graph.is_near(&next(), node.left.less_one()),
            Some(Map::Shares(saved)) => node.left.0 > 2 && !is_on_line(saved, &next(), node.left.less_one()),
            None => false,
        }
    }

    /// The number of solutions that go on from the node with this ply, which is not the last.
    #[inline]
    pub fn count_after(
        &mut self,
        node: &LineNode,
        Successor { ply, slot }: Successor,
    ) -> Result<Count, Stop> {
        if self.is_too_far(node, ply) {
            return Ok(Count::ZERO);
        }
        let slot = (node.left.0 > 2).then_some(slot);
        match slot.and_then(|slot| self.search.table.get(slot)) {
            Some(count) => Ok(count),
            None if self.search.control.saved.is_some() => self.search_and_note(node, ply, slot),
            None => self.search_after(node, ply, slot),
        }
    }

    #[inline(never)]
    fn search_and_note(&mut self, node: &LineNode, ply: Ply, slot: Option<Slot>) -> Result<Count, Stop> {
        let (progress, saved) = (self.search.control.progress, self.search.control.saved);
        let started = progress.nodes();
        let count = self.search_after(node, ply, slot)?;
        if let Some((saved, slot)) = saved.zip(slot) {
            saved.offer(slot, progress.nodes() - started, || SavedEntry::Count(count.clone()));
        }
        Ok(count)
    }

    #[inline(never)]
    fn search_after(&mut self, node: &LineNode, ply: Ply, slot: Option<Slot>) -> Result<Count, Stop> {
        self.descend(node, ply, Searcher::count).unwrap_or_else(|| {
            // This holds whatever line leads here: with any way on, this line would have fitted a picture.
            if let Some(slot) = slot.filter(|_| node.guide.is_some_and(|guide| guide.fits.len() > FEW_FITS)) {
                self.store(slot, &Count::ZERO);
            }
            Ok(Count::ZERO)
        })
    }

    #[inline]
    fn store(&self, slot: Slot, count: &Count) {
        if self.search.control.cuts.table {
            self.search.table.put(slot, count);
        }
    }

    /// Calls `then` on the node after the ply, unless no picture fits there.
    #[inline]
    pub fn descend<T>(
        &mut self,
        node: &LineNode,
        ply: Ply,
        then: impl FnOnce(&mut Self, &LineNode) -> T,
    ) -> Option<T> {
        let LineSearch { schedule, distances, control, .. } = self.search;
        let (us, left) = (schedule.mover(node.left), node.left.less_one());
        let enter = |searcher: &mut Self, position: &Position, guide: Option<Guide<'_>>| {
            searcher.line.push(ply);
            let result = then(searcher, &LineNode { position, left, guide });
            searcher.line.pop();
            result
        };
        let Some(guide) = node.guide.as_ref().filter(|guide| guide.covers(ply)) else {
            return Some(enter(self, &schedule.play(node.position, node.left, ply), None));
        };
        if ply == Ply::SKIP {
            let (fits, position) = (guide.fits_after_skip(us), &schedule.play(node.position, node.left, ply));
            return (!fits.is_empty()).then(|| enter(self, position, Some(Guide { fits: &fits, ..*guide })));
        }
        let (step, mut fits) =
            (guide.trail.step(node.position, us, ply), self.buffers.fits.pop().unwrap_or_default());
        fits.clear();
        self.buffers.filter.prepare(guide, &control.memory).retain(distances, guide, &step, &mut fits);
        let mut result = None;
        if !fits.is_empty() {
            let (mut captures, mut trail) = (None, *guide.trail);
            trail.play(&step, &mut captures);
            let (trail, position) = (&trail, &schedule.play(node.position, node.left, ply));
            let pictured = &self.search.pictured;
            if pictured.goal == Goal::Stalemate && control.cuts.capture_bound {
                let (guide, plies) =
                    (Guide { trail, ..*guide }, schedule.budget(pictured.attacker, left).0 as Steps);
                fits.retain(|fit| {
                    self.buffers.capture_bound.allows(distances, &guide, fit, pictured.attacker, plies)
                });
            }
            if schedule.laws.rounds && control.cuts.rounds && left.0 > 1 {
                let round = Round::new(position, trail, us, &schedule.laws, left);
                fits.retain(|fit| round.allows(fit));
            }
            if !fits.is_empty() {
                result = Some(enter(self, position, Some(Guide { trail, fits: &fits, ..*guide })));
            }
        }
        self.buffers.fits.push(fits);
        result
    }

    fn count_last_plies(&mut self, position: &Position, span: Span) -> Result<u64, Stop> {
        self.tick()?;
        let schedule = self.search.schedule;
        if self.search.is_forcing && forcing::has_harmless_step(position.men(), schedule.attacker) {
            return Ok(0);
        }
        let count = self.search.endings_among(position, span);
        if count > 0 && !self.has_enough {
            self.has_enough = !self.search.witness(&self.line, position)?;
        }
        Ok(count.into())
    }

    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        self.nodes += 1;
        if self.nodes < NODES_PER_TICK { Ok(()) } else { self.report() }
    }

    fn report(&mut self) -> Result<(), Stop> {
        self.search.tick(std::mem::take(&mut self.nodes))
    }
}

impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        let _ = self.report();
        if let Ok(mut idle) = self.search.idle.lock() {
            idle.push(std::mem::take(&mut self.buffers));
        }
    }
}
