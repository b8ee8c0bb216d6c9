//! The depth-first search that counts the solutions of one length.

use rayon::prelude::*;

use super::pictures::{Doom, Fit, Guide, Round, Sieve, Steps, Trail};
use super::survey::Survey;
use super::table::Slot;
use super::walk::Walk;
use super::{Control, Count, Fact, Halt};
use crate::board::{Bitboard, ByColor, Plies, Ply, Position};
use crate::rules::Goal;

/// A position with so many plies left, and the pictures that fit the line to it, if any were drawn.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub position: &'a Position,
    pub left: Plies,
    pub guide: Option<Guide<'a>>,
}

/// A ply, and the table's slot for the node after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub ply: Ply,
    pub slot: Slot,
}

/// One thread's buffers.
#[derive(Default)]
pub struct Scratch {
    sieve: Sieve,
    doom: Doom,
    plies: Vec<Vec<Child>>,
    fits: Vec<Vec<Fit>>,
}

/// One thread's place in the search.
pub struct Walker<'a> {
    pub walk: &'a Walk<'a>,
    survey: Option<&'a Survey<'a>>,
    scratch: Scratch,
    /// The plies from the start to the node being searched.
    line: Vec<Ply>,
    /// Into about how many parts the search above has been split.
    parts: usize,
    /// The walk wants no more witnesses.
    is_sated: bool,
    nodes: u64,
}

/// With fewer plies left, a subtree is not worth sharing out.
const SHORTEST_SPLIT: Plies = Plies(4);

/// Subtrees are very uneven, so each thread gets about so many.
const PARTS_PER_THREAD: usize = 512;

const NODES_PER_TICK: u64 = 1024;

/// That none of so few pictures fits is not worth an entry in the table.
const FEW_FITS: usize = 12;

impl<'a> Walker<'a> {
    /// A walker at the start. With a charted survey it needs no pictures.
    pub fn new(walk: &'a Walk<'a>, survey: Option<&'a Survey<'a>>) -> Walker<'a> {
        let scratch = walk.idle.lock().expect("no holder panics").pop().unwrap_or_default();
        Walker { walk, survey, scratch, line: Vec::new(), parts: 1, is_sated: false, nodes: 0 }
    }

    /// The number of solutions that go on from the node with exactly its plies left.
    pub fn count(&mut self, node: &Node) -> Result<Count, Halt> {
        if node.left.0 == 1 {
            return self.count_last_plies(node.position);
        }
        if self.walk.is_hopeless(node.position, node.left) {
            return Ok(Count::ZERO);
        }
        if node.guide.is_none() && self.survey.is_none() && node.left.0 > 2 {
            self.report()?;
        }
        let count = self.with_guide(node, Walker::count_plies)?;
        self.store(Slot::new(node.position.key(), node.left), &count);
        Ok(count)
    }

    /// Calls `then` on the node, with pictures drawn for it if it has none.
    #[inline]
    pub fn with_guide<T>(&mut self, node: &Node, then: impl FnOnce(&mut Self, &Node) -> T) -> T {
        let draws = node.guide.is_none() && self.survey.is_none();
        let threads = self.walk.control.threads;
        let artists = if self.parts <= 2 * threads { threads } else { 1 };
        match draws.then(|| self.walk.draw(node.position, node.left, artists)).flatten() {
            Some(gallery) => {
                let (trail, fits) = (Trail::new(&gallery), gallery.fits(ByColor::default()));
                then(
                    self,
                    &Node { guide: Some(Guide { gallery: &gallery, trail: &trail, fits: &fits }), ..*node },
                )
            }
            None => then(self, node),
        }
    }

    /// Calls `then` with the plies that may lead from the node to a solution, in their fixed order.
    #[inline]
    pub fn with_plies<T>(&mut self, node: &Node, then: impl FnOnce(&mut Self, &[Child]) -> T) -> T {
        let Walk { schedule, atlas, control, table, .. } = self.walk;
        let mut plies = self.scratch.plies.pop().unwrap_or_default();
        let guide = node.guide.as_ref().filter(|_| control.cuts.wanted);
        let wanted = guide.map(|guide| self.scratch.sieve.wanted(atlas, guide, schedule.mover(node.left)));
        let targets = |_, from| wanted.as_ref().map_or(Bitboard::FULL, |wanted| wanted.targets(from));
        schedule.plies(node.position, node.left, targets, |ply| {
            let slot = Slot::new(schedule.play(node.position, node.left, ply).key(), node.left.less_one());
            if node.left.0 > 2 {
                table.prefetch(slot);
            }
            plies.push(Child { ply, slot });
        });
        let result = then(self, &plies);
        plies.clear();
        self.scratch.plies.push(plies);
        result
    }

    fn count_plies(&mut self, node: &Node) -> Result<Count, Halt> {
        self.tick()?;
        self.with_plies(node, |walker, plies| {
            let control = walker.walk.control;
            if walker.line.is_empty() {
                control.progress.begin_first_plies(plies.len());
            }
            let count_ply = |walker: &mut Walker, ply| {
                let count = walker.count_after(node, ply);
                if walker.line.is_empty() {
                    control.progress.finish_first_ply();
                }
                count
            };
            if control.threads > 1
                && node.left >= SHORTEST_SPLIT
                && plies.len() > 1
                && walker.parts < control.threads * PARTS_PER_THREAD
            {
                let walker = &*walker;
                let counts = plies.par_iter().with_max_len(1).map(|&ply| {
                    let mut walker = walker.fork(plies.len());
                    walker.report()?;
                    count_ply(&mut walker, ply)
                });
                return Ok(counts.collect::<Result<Vec<_>, _>>()?.iter().sum());
            }
            let mut sum = Count::ZERO;
            for &ply in plies {
                sum += &count_ply(walker, ply)?;
            }
            Ok(sum)
        })
    }

    /// How many plies it is from the start.
    pub fn depth(&self) -> usize {
        self.line.len()
    }

    /// A walker for one of so many parts of the search from here.
    pub fn fork(&self, parts: usize) -> Self {
        let mut walker = Walker::new(self.walk, self.survey);
        (walker.line, walker.parts, walker.is_sated) = (self.line.clone(), self.parts * parts, self.is_sated);
        walker
    }

    /// Whether some solution may go on from the node with this ply, which is not the last.
    pub fn is_promising(&mut self, node: &Node, child: Child) -> Result<bool, Halt> {
        if self.survey.is_some() || node.left.0 == 2 {
            return Ok(!self.is_too_far(node, child.ply));
        }
        Ok(!self.count_after(node, child)?.is_zero())
    }

    #[inline]
    fn is_too_far(&self, node: &Node, ply: Ply) -> bool {
        self.survey.is_some_and(|survey| {
            !survey.is_near(&self.walk.schedule.play(node.position, node.left, ply), node.left.less_one())
        })
    }

    /// The number of solutions that go on from the node with this ply, which is not the last.
    #[inline]
    pub fn count_after(&mut self, node: &Node, Child { ply, slot }: Child) -> Result<Count, Halt> {
        if self.is_too_far(node, ply) {
            return Ok(Count::ZERO);
        }
        let slot = (node.left.0 > 2).then_some(slot);
        match slot.and_then(|slot| self.walk.table.get(slot)) {
            Some(count) => Ok(count),
            None if self.walk.control.facts.is_some() => self.search_and_note(node, ply, slot),
            None => self.search_after(node, ply, slot),
        }
    }

    #[inline(never)]
    fn search_and_note(&mut self, node: &Node, ply: Ply, slot: Option<Slot>) -> Result<Count, Halt> {
        let Control { progress, facts, .. } = self.walk.control;
        let started = progress.nodes();
        let count = self.search_after(node, ply, slot)?;
        if let Some((facts, slot)) = facts.zip(slot) {
            facts.offer(slot, progress.nodes() - started, || Fact::Count(count.clone()));
        }
        Ok(count)
    }

    #[inline(never)]
    fn search_after(&mut self, node: &Node, ply: Ply, slot: Option<Slot>) -> Result<Count, Halt> {
        self.descend(node, ply, Walker::count).unwrap_or_else(|| {
            // This holds whatever line leads here: with any way on, this line would have fitted a picture.
            if let Some(slot) = slot.filter(|_| node.guide.is_some_and(|guide| guide.fits.len() > FEW_FITS)) {
                self.store(slot, &Count::ZERO);
            }
            Ok(Count::ZERO)
        })
    }

    #[inline]
    fn store(&self, slot: Slot, count: &Count) {
        if self.walk.control.cuts.table {
            self.walk.table.put(slot, count);
        }
    }

    /// Calls `then` on the node after the ply, unless no picture fits there.
    #[inline]
    pub fn descend<T>(
        &mut self,
        node: &Node,
        ply: Ply,
        then: impl FnOnce(&mut Self, &Node) -> T,
    ) -> Option<T> {
        let Walk { schedule, atlas, .. } = self.walk;
        let left = node.left.less_one();
        let enter = |walker: &mut Self, guide: Option<Guide<'_>>| {
            walker.line.push(ply);
            let result =
                then(walker, &Node { position: &schedule.play(node.position, node.left, ply), left, guide });
            walker.line.pop();
            result
        };
        let Some(guide) = node.guide.as_ref().filter(|guide| guide.covers(ply)) else {
            return Some(enter(self, None));
        };
        let step = guide.trail.step(node.position, schedule.mover(node.left), ply);
        let dooms = schedule.goal == Goal::Stalemate && self.walk.control.cuts.doom;
        if left.0 == 1 && !dooms {
            let mut fits = false;
            self.scratch.sieve.sift(atlas, guide, &step, |_| {
                fits = true;
                false
            });
            return fits.then(|| enter(self, None));
        }
        let mut fits = self.scratch.fits.pop().unwrap_or_default();
        self.scratch.sieve.sift(atlas, guide, &step, |fit| {
            fits.push(fit);
            true
        });
        let mut result = None;
        if !fits.is_empty() {
            let trail = &guide.trail.after(&step);
            if dooms {
                let (guide, plies) =
                    (Guide { trail, ..*guide }, schedule.budget(schedule.attacker, left).0 as Steps);
                fits.retain(|fit| self.scratch.doom.may_strike(atlas, &guide, fit, schedule.attacker, plies));
            }
            if schedule.laws.rounds && self.walk.control.cuts.rounds {
                let position = schedule.play(node.position, node.left, ply);
                let round = Round::new(&position, schedule.attacker, &schedule.laws, left);
                fits.retain(|fit| round.allows(atlas, &Guide { trail, ..*guide }, fit));
            }
            if !fits.is_empty() {
                result = Some(enter(self, Some(Guide { trail, fits: &fits, ..*guide })));
            }
        }
        fits.clear();
        self.scratch.fits.push(fits);
        result
    }

    fn count_last_plies(&mut self, position: &Position) -> Result<Count, Halt> {
        self.tick()?;
        let count = self.walk.schedule.endings(position);
        if count > 0 && !self.is_sated {
            self.is_sated = !self.walk.witness(&self.line, position)?;
        }
        Ok(u64::from(count).into())
    }

    #[inline]
    pub fn tick(&mut self) -> Result<(), Halt> {
        self.nodes += 1;
        if self.nodes < NODES_PER_TICK { Ok(()) } else { self.report() }
    }

    fn report(&mut self) -> Result<(), Halt> {
        self.walk.tick(std::mem::take(&mut self.nodes))
    }
}

impl Drop for Walker<'_> {
    fn drop(&mut self) {
        let _ = self.report();
        if let Ok(mut idle) = self.walk.idle.lock() {
            idle.push(std::mem::take(&mut self.scratch));
        }
    }
}
