//! The depth-first search that counts the solutions of one length.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use rayon::prelude::*;

use super::pictures::{Atlas, Fit, Gallery, Guide, Sieve, Studio, Trail};
use super::table::Table;
use super::{Control, Count, Halt};
use crate::board::{Bitboard, ByColor, Plies, Ply, PlyList, Position};
use crate::rules::Schedule;

/// A position with so many plies left, and the pictures that fit the line to it, if any were drawn.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub position: &'a Position,
    pub left: Plies,
    pub guide: Option<Guide<'a>>,
}

/// What the threads of one search share.
pub struct Walk<'a> {
    pub schedule: &'a Schedule,
    pub control: &'a Control<'a>,
    pub atlas: Atlas,
    table: Table,
    /// A drawing with so many plies left was given up, so none is tried with as many.
    too_rich: AtomicU16,
    /// Stop at the first solution.
    first: bool,
    /// Some solution of the length being searched.
    witness: Mutex<Option<Vec<Ply>>>,
    /// Walkers at rest, kept for their buffers.
    idle: Mutex<Vec<Scratch>>,
}

/// One thread's buffers.
#[derive(Default)]
struct Scratch {
    sieve: Sieve,
    plies: Vec<PlyList>,
    fits: Vec<Vec<Fit>>,
}

/// One thread's place in the search.
pub struct Walker<'a> {
    walk: &'a Walk<'a>,
    scratch: Scratch,
    /// The plies from the start to the node being searched.
    line: Vec<Ply>,
    /// Into about how many parts the search above has been split.
    parts: usize,
    has_witness: bool,
    nodes: u64,
}

/// With fewer plies left, looking is cheaper than drawing.
const SHORTEST_DRAWING: Plies = Plies(3);

/// With fewer plies left, a subtree is not worth sharing out.
const SHORTEST_SPLIT: Plies = Plies(4);

/// Subtrees are very uneven, so each thread gets about so many.
const PARTS_PER_THREAD: usize = 512;

const NODES_PER_TICK: u64 = 1024;

/// Sifting so few fits is cheaper than a look in the table.
const FEW_FITS: usize = 12;

impl<'a> Walk<'a> {
    pub fn new(start: &Position, schedule: &'a Schedule, control: &'a Control<'a>, first: bool) -> Walk<'a> {
        let moves_early = ByColor::new_with(|color| {
            (2..=schedule.longest.0).take(2).any(|left| schedule.mover(Plies(left)) == color)
        });
        Walk {
            schedule,
            control,
            atlas: Atlas::new(start.men(), moves_early),
            table: Table::new(&control.memory),
            too_rich: AtomicU16::new(u16::MAX),
            first,
            witness: Mutex::default(),
            idle: Mutex::default(),
        }
    }

    pub fn walker(&'a self) -> Walker<'a> {
        let scratch = self.idle.lock().expect("no holder panics").pop().unwrap_or_default();
        Walker { walk: self, scratch, line: Vec::new(), parts: 1, has_witness: false, nodes: 0 }
    }

    /// A solution that was met since the last call.
    pub fn take_witness(&self) -> Option<Vec<Ply>> {
        self.witness.lock().expect("no holder panics").take()
    }

    /// The pictures for a position, unless they are not worth having or too many.
    pub fn draw(&self, position: &Position, left: Plies, artists: usize) -> Option<Gallery> {
        if !self.control.cuts.pictures || left < SHORTEST_DRAWING || left.0 >= self.too_rich.load(Relaxed) {
            return None;
        }
        let studio = Studio::new(position, left, self.schedule, &self.atlas, self.control, 20_000_000)?;
        let gallery = studio.draw(artists);
        if gallery.is_none() {
            self.too_rich.fetch_min(left.0, Relaxed);
        }
        gallery
    }
}

impl Walker<'_> {
    /// The number of solutions that go on from the node with exactly its plies left.
    pub fn count(&mut self, node: &Node) -> Result<Count, Halt> {
        if node.left.0 == 1 {
            return self.count_last_plies(node.position);
        }
        let count = self.with_guide(node, Walker::count_plies)?;
        if self.walk.control.cuts.table {
            self.walk.table.put(node.position.key(), node.left, &count);
        }
        Ok(count)
    }

    /// Calls `then` on the node, with pictures drawn for it if it has none.
    #[inline]
    pub fn with_guide<T>(&mut self, node: &Node, then: impl FnOnce(&mut Self, &Node) -> T) -> T {
        match node.guide.is_none().then(|| self.walk.draw(node.position, node.left, 1)).flatten() {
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
    pub fn with_plies<T>(&mut self, node: &Node, then: impl FnOnce(&mut Self, &[Ply]) -> T) -> T {
        let Walk { schedule, atlas, control, .. } = self.walk;
        let mut plies = self.scratch.plies.pop().unwrap_or_default();
        let guide = node.guide.as_ref().filter(|_| control.cuts.wanted);
        let wanted = guide.map(|guide| self.scratch.sieve.wanted(atlas, guide, schedule.mover(node.left)));
        let targets = |_, from| wanted.as_ref().map_or(Bitboard::FULL, |wanted| wanted.targets(from));
        schedule.list(node.position, node.left, targets, &mut plies);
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
                let counts = plies
                    .par_iter()
                    .with_max_len(1)
                    .map(|&ply| count_ply(&mut walker.fork(plies.len()), ply));
                return Ok(counts.collect::<Result<Vec<_>, _>>()?.iter().sum());
            }
            let mut sum = Count::ZERO;
            for &ply in plies {
                sum += &count_ply(walker, ply)?;
            }
            Ok(sum)
        })
    }

    fn fork(&self, parts: usize) -> Self {
        let mut walker = self.walk.walker();
        (walker.line, walker.parts, walker.has_witness) =
            (self.line.clone(), self.parts * parts, self.has_witness);
        walker
    }

    /// The number of solutions that go on from the node with this ply, which is not the last.
    #[inline]
    pub fn count_after(&mut self, node: &Node, ply: Ply) -> Result<Count, Halt> {
        let table = &self.walk.table;
        let left = node.left.less_one();
        let many_fits = node.guide.is_none_or(|guide| guide.fits.len() > FEW_FITS);
        let key = || self.walk.schedule.play(node.position, node.left, ply).key();
        let early_key = (left.0 > 1 && many_fits).then(key);
        if let Some(count) = early_key.and_then(|key| table.get(key, left)) {
            return Ok(count);
        }
        let count = self.descend(node, ply, |walker, child| {
            match (left.0 > 1 && !many_fits).then(|| table.get(child.position.key(), left)).flatten() {
                Some(count) => Ok(count),
                None => walker.count(child),
            }
        });
        count.unwrap_or_else(|| {
            if let Some(key) = early_key.filter(|_| self.walk.control.cuts.table) {
                table.put(key, left, &Count::ZERO);
            }
            Ok(Count::ZERO)
        })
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
        if left.0 == 1 {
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
        let result = (!fits.is_empty())
            .then(|| enter(self, Some(Guide { trail: &guide.trail.after(&step), fits: &fits, ..*guide })));
        fits.clear();
        self.scratch.fits.push(fits);
        result
    }

    fn count_last_plies(&mut self, position: &Position) -> Result<Count, Halt> {
        self.tick()?;
        let schedule = self.walk.schedule;
        let (mut count, mut last) = (0, None);
        if schedule.forced_answer {
            count = u64::from(schedule.goal_is_forced(position));
        } else {
            schedule.last_plies(position, |ply| {
                count += 1;
                last = last.or(Some(ply));
            });
        }
        if count > 0 && !self.has_witness {
            self.witness(last)?;
        }
        Ok(count.into())
    }

    #[cold]
    fn witness(&mut self, last: Option<Ply>) -> Result<(), Halt> {
        self.has_witness = true;
        let mut witness = self.walk.witness.lock().expect("no holder panics");
        witness.get_or_insert_with(|| self.line.iter().copied().chain(last).collect());
        if self.walk.first {
            self.walk.control.halt();
            return Err(Halt);
        }
        Ok(())
    }

    #[inline]
    pub fn tick(&mut self) -> Result<(), Halt> {
        self.nodes += 1;
        if self.nodes < NODES_PER_TICK {
            Ok(())
        } else {
            self.walk.control.tick(std::mem::take(&mut self.nodes))
        }
    }
}

impl Drop for Walker<'_> {
    fn drop(&mut self) {
        let _ = self.walk.control.tick(self.nodes);
        if let Ok(mut idle) = self.walk.idle.lock() {
            idle.push(std::mem::take(&mut self.scratch));
        }
    }
}
