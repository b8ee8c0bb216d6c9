//! A series backwards over a whole family: from the level at its end to the level at its start.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrayvec::ArrayVec;

use super::batch::{Batch, Mobile, Series, Target, Waiter, Workspace};
use super::family::{Address, Family, king_number};
use super::lanes::{LANES, Lanes};
use super::level::{Level, Results, Set, claimed, turn_over};
use super::material::{Placement, without_digit};
use super::trail::Repeating;
use crate::board::{ByColor, Color};
use crate::search::runtime::{Claim, Limits, Stop};

/// A thread takes batches of about so many cells at a time.
const CELLS_PER_TASK: usize = 2048;

/// One ply of so many cells takes about as long as a node of a search.
const CELLS_PER_NODE: usize = 8;

/// Less work than this, in cells, is not worth starting a thread for.
const CELLS_PER_THREAD: usize = 4096;

/// The results of all the batches with one army of the waiter's: by his placement, then by group, then by cell among
/// those of all the mover's armies.
struct ArmyRow {
    cells: Vec<Lanes>,
    _claim: Claim,
}

/// Where a colour has a legal ply. It tells mate and stalemate.
pub struct Mobility {
    /// By the waiter's army.
    any: Vec<ArmyRow>,
    /// Under Italian rules, the same for plies that give no check.
    quiet: Option<Vec<ArmyRow>>,
}

/// For one placement of the waiter's men and one square of his king: the positions in mid-series that serve the chooser.
pub struct Route {
    mover: Color,
    /// By the mover's army.
    trails: Vec<Repeating<u64>>,
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub family: &'a Family,
    pub series: Series,
    pub target: Target,
    /// The level of [`Target::Given`].
    pub next: Option<&'a Level>,
    /// The mover's, if mate or stalemate serves the chooser.
    pub mobility: Option<&'a Mobility>,
    pub limits: &'a Limits<'a>,
    pub shows_progress: bool,
}

/// One thread's part in a step.
struct Hand<'a> {
    step: Step<'a>,
    space: Workspace,
    /// By the mover's army, the aims in its entries.
    promotions: Vec<Repeating<Lanes>>,
    /// The cells that have been through a ply since the limits last heard.
    work: usize,
    /// The greatest [`Repetition::from`](super::batch::Repetition::from), or `usize::MAX` once a batch has not repeated.
    steady_from: usize,
}

/// The waiter's men in one batch, by their numbers.
#[derive(Clone, Copy)]
struct Post {
    army: usize,
    placement: Placement,
    group: usize,
}

/// Hands out the tasks to so many threads. They are not those of the search's pool: its threads may be waiting for this
/// very step, and one that helped here could take up a job that waits for it too.
fn share<T: Send>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut dyn Iterator<Item = T>) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let tasks = Mutex::new(Some(tasks));
    let tasks = || tasks.lock().expect("no holder panics");
    let work = || work(&mut std::iter::from_fn(|| tasks().as_mut()?.next())).inspect_err(|_| *tasks() = None);
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers = Vec::from_iter((1..threads).filter_map(spawn));
        helpers.into_iter().fold(work(), |ended, helper| ended.and(helper.join().expect("no helper panics")))
    })
}

impl Mobility {
    pub fn new(family: &Family, mover: Color, limits: &Limits) -> Result<Mobility, Stop> {
        let rows = |target| {
            let series = Series { mover, plies: 1, defends: false, wants_mate: false };
            let mut rows = Vec::new();
            Step { family, series, target, next: None, mobility: None, limits, shows_progress: false }.rows(
                |_, row| {
                    rows.push(row);
                    Ok(())
                },
            )?;
            Ok(rows)
        };
        Ok(Mobility {
            any: rows(Target::Anywhere)?,
            quiet: family.laws.quiet.then(|| rows(Target::Quiet)).transpose()?,
        })
    }
}

impl Route {
    /// The address must suit the waiter's king, and have his men where the route has them.
    pub fn contains(&self, address: Address, plies_left: usize) -> bool {
        let cells = self.trails[address.army[self.mover]].at(plies_left);
        cells[address.placement[self.mover]] >> address.king[self.mover] & 1 != 0
    }
}

impl<'a> Step<'a> {
    /// The sets of the level at the start of the series. `share_set` may exchange each for an equal one. The number says
    /// from what length on every series of the same parity gives that level, if this one was long enough to show it.
    pub fn level(
        self,
        share_set: impl Fn(usize, Set) -> Arc<Set>,
    ) -> Result<(Vec<Arc<Set>>, Option<usize>), Stop> {
        let Step { family, series: Series { mover, .. }, limits, .. } = self;
        let mut sets = Vec::new();
        let steady_from = self.rows(|army, row| {
            for lineage in &family.sides[mover].armies {
                let (movers, waiters) = (lineage.army.len(), family.army(!mover, army).len());
                let (cells, stride) = (&row.cells[lineage.cells.start..], family.sides[mover].cells);
                let results = &Results { family, cells, stride, movers, waiters };
                let (mut orbits, claim) =
                    claimed(family.orbits(movers + waiters), [Lanes::EMPTY; 8], &limits.memory)?;
                let (sum, size) = (AtomicU64::new(0), CELLS_PER_TASK / 8);
                share(self.threads(8 * orbits.len()), orbits.chunks_mut(size).enumerate(), |tasks| {
                    for (task, orbits) in tasks {
                        sum.fetch_add(turn_over(results, task * size, orbits), Relaxed);
                    }
                    Ok(())
                })?;
                sets.push(share_set(sets.len(), Set::new(orbits, sum.into_inner(), claim)));
            }
            Ok(())
        })?;
        Ok((sets, steady_from))
    }

    /// The route for the waiter's men of an address that suits his king.
    pub fn route(self, address: Address) -> Result<Route, Stop> {
        let (mover, number) = (self.series.mover, king_number(address.king[!self.series.mover]));
        let post =
            Post { army: address.army[!mover], placement: address.placement[!mover], group: number / LANES };
        let (mut results, _claim) =
            claimed(self.family.sides[mover].cells, Lanes::EMPTY, &self.limits.memory)?;
        let trails = Hand::new(self)?.trails(post, &mut results, |lanes| lanes.0[number % LANES])?;
        Ok(Route { mover, trails })
    }

    fn threads(&self, cells: usize) -> usize {
        self.limits.threads.min(cells / CELLS_PER_THREAD)
    }

    fn new_trails<T>(&self, batches: usize) -> Vec<Repeating<T>> {
        let armies = self.family.sides[self.series.mover].armies.len();
        (0..batches * armies).map(|_| Repeating::new(&self.limits.memory)).collect()
    }

    /// Solves every batch, and hands over the row of each of the waiter's armies in turn.
    fn rows(self, mut take: impl FnMut(usize, ArmyRow) -> Result<(), Stop>) -> Result<Option<usize>, Stop> {
        let Step { family, series: Series { mover, .. }, limits, .. } = self;
        let (side, waiters, groups) = (&family.sides[mover], &family.sides[!mover].armies, family.groups());
        let (steady_from, armies) = (AtomicUsize::new(0), side.armies.len());
        let mut kept: Vec<Vec<Repeating<Lanes>>> = Vec::new();
        let (per_task, progress) =
            (CELLS_PER_TASK.div_ceil(side.cells), self.shows_progress.then_some(limits.progress));
        progress.inspect(|it| {
            it.begin_steps(waiters.iter().map(|it| (it.cells.len() * groups).div_ceil(per_task)).sum())
        });
        for (army, lineage) in waiters.iter().enumerate() {
            let batches = lineage.cells.len() * groups;
            let (mut cells, _claim) = claimed(batches * side.cells, Lanes::EMPTY, &limits.memory)?;
            let is_kept = waiters.iter().any(|other| other.after_loss.contains(&army));
            let mut trails = self.new_trails(if is_kept { batches } else { 0 });
            let threads = self.threads(cells.len()).min(batches.div_ceil(per_task));
            let trail_chunks =
                trails.chunks_mut(per_task * armies).chain(std::iter::repeat_with(Default::default));
            share(threads, cells.chunks_mut(per_task * side.cells).zip(trail_chunks).enumerate(), |tasks| {
                let mut hand = Hand::new(self)?;
                for (task, (cells, trails)) in tasks {
                    let mut trails = trails.chunks_mut(armies);
                    for (batch, results) in (task * per_task..).zip(cells.chunks_mut(side.cells)) {
                        let post = Post { army, placement: batch / groups, group: batch % groups };
                        let after_loss = |(man, &army): (usize, &usize)| {
                            &kept[army][(without_digit(post.placement, man) * groups + post.group) * armies..]
                        };
                        let captures = ArrayVec::<_, 3>::from_iter(
                            lineage.after_loss.iter().enumerate().map(after_loss),
                        );
                        hand.solve(post, &captures, results, trails.next(), |lanes| lanes)?;
                    }
                    progress.inspect(|progress| progress.finish_step());
                    limits.tick((std::mem::take(&mut hand.work) / CELLS_PER_NODE) as u64)?;
                }
                steady_from.fetch_max(hand.steady_from, Relaxed);
                Ok(())
            })?;
            kept.push(trails);
            take(army, ArmyRow { cells, _claim })?;
        }
        Ok(Some(steady_from.into_inner()).filter(|&from| from != usize::MAX))
    }
}

impl<'a> Hand<'a> {
    fn new(step: Step<'a>) -> Result<Hand<'a>, Stop> {
        let largest = step.family.sides[step.series.mover].armies.last().map_or(1, |it| it.cells.len());
        let space = Workspace::new(largest, &step.limits.memory)?;
        Ok(Hand { step, space, promotions: step.new_trails(1), work: 0, steady_from: 0 })
    }

    /// Solves the batches of one post after those that its captures lead to, and gives what `pick` takes of their aims.
    fn trails<T>(
        &mut self,
        post: Post,
        results: &mut [Lanes],
        pick: impl Fn(Lanes) -> T,
    ) -> Result<Vec<Repeating<T>>, Stop> {
        let mut captures = Vec::new();
        let lineage = &self.step.family.sides[!self.step.series.mover].armies[post.army];
        for (man, &army) in lineage.after_loss.iter().enumerate() {
            let post = Post { army, placement: without_digit(post.placement, man), ..post };
            captures.push(self.trails(post, results, std::convert::identity)?);
        }
        let mut trails = self.step.new_trails(1);
        self.solve(
            post,
            &Vec::from_iter(captures.iter().map(Vec::as_slice)),
            results,
            Some(&mut trails),
            pick,
        )?;
        Ok(trails)
    }

    /// Solves the batch of each of the mover's armies. `captures` has for each of the waiter's men the trails without him.
    fn solve<T>(
        &mut self,
        post: Post,
        captures: &[&[Repeating<Lanes>]],
        results: &mut [Lanes],
        mut kept: Option<&mut [Repeating<T>]>,
        pick: impl Fn(Lanes) -> T,
    ) -> Result<(), Stop> {
        let Step { family, series, target, next, mobility, limits, .. } = self.step;
        let (mover, side) = (series.mover, &family.sides[series.mover]);
        let Some(waiter) = &Waiter::new(family, !mover, post.army, post.placement, post.group) else {
            return Ok(());
        };
        // A right to take en passant lasts for the first ply only.
        let settled = if waiter.liable.is_empty() {
            post.placement
        } else {
            family.settled(!mover, family.army(!mover, post.army), post.placement)
        };
        for (army, lineage) in side.armies.iter().enumerate() {
            if let Some(next) = next {
                let set = next
                    .set(family, ByColor::new_with(|color| if color == mover { army } else { post.army }));
                let (first, men) =
                    (settled << (6 * lineage.army.len()), lineage.army.len() + waiter.men.len());
                for (cell, target) in self.space.targets()[..lineage.cells.len()].iter_mut().enumerate() {
                    *target = set.lanes(family, first + cell, men, post.group);
                }
            }
            let mobile = mobility.map(|Mobility { any, quiet }| {
                let part = |rows: &'a [ArmyRow], placement: Placement| {
                    let batch = placement * family.groups() + post.group;
                    &rows[post.army].cells[batch * side.cells + lineage.cells.start..]
                };
                let early = quiet.as_ref().unwrap_or(any);
                let first = part(if series.plies == 1 { any } else { early }, post.placement);
                Mobile { first, middle: part(early, settled), last: part(any, settled) }
            });
            let captures = &ArrayVec::<_, 3>::from_iter(captures.iter().map(|trails| &trails[army]));
            let (promotions, later) = self.promotions.split_at_mut(army);
            let (entries, mut kept) = (&mut later[0], kept.as_mut().map(|trails| &mut trails[army]));
            entries.clear();
            let mut record = |aims: &[Lanes]| {
                if !lineage.entries.is_empty() {
                    entries.push(lineage.entries.iter().map(|&cell| aims[cell as usize]))?;
                }
                kept.as_mut().map_or(Ok(()), |trail| trail.push(aims.iter().map(|&lanes| pick(lanes))))?;
                self.work += aims.len();
                if aims.len() >= CELLS_PER_TASK {
                    limits.tick((std::mem::take(&mut self.work) / CELLS_PER_NODE) as u64)?;
                }
                Ok(())
            };
            let batch = Batch { family, series, target, lineage, waiter, mobile, captures, promotions };
            let repetition =
                batch.solve(&mut self.space, &mut results[lineage.cells.clone()], &mut record)?;
            entries.period = repetition.map(|it| it.period);
            kept.into_iter().for_each(|trail| trail.period = entries.period);
            self.steady_from = self.steady_from.max(repetition.map_or(usize::MAX, |it| it.from));
        }
        Ok(())
    }
}
