//! Long plays with few mobile men, as shortest paths.
//!
//! The state graph visits each position once, breadth first, and its measurement then counts the solutions and
//! measures each position's distance from the goal. That loses nothing: every position of a solution
//! lies within the depth built, with all its plies.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::goal_distances::{GoalDistances, LastStop, StateId};
use super::search::LineSearch;
use crate::board::{Bitboard, Key, Plies, Position};
use crate::rules::{EarlyEnd, Order, Schedule};
use crate::search::runtime::Claim;
use crate::search::{Control, Count, Stop, parallel};

/// The positions reached so far.
pub struct StateGraph<'a> {
    search: &'a LineSearch<'a>,
    schedule: &'a Schedule,
    control: &'a Control<'a>,
    ids: DashMap<Key, StateId, FxBuildHasher>,
    size: AtomicU32,
    /// For each number of plies that has been followed, from 0, the positions reached in at most that many.
    layers: Vec<StateId>,
    /// The positions of the last layer, and the number in the layer before.
    frontier: Vec<(StateId, Position)>,
    last_layer: usize,
    /// Each ply, as the positions after and before it.
    plies: Vec<(StateId, StateId)>,
    last_stops: Vec<LastStop>,
    distances: Option<GoalDistances>,
    claim: Claim,
}

/// What some positions of the frontier lead to.
#[derive(Default)]
struct Expansion {
    fresh: Vec<(StateId, Position)>,
    plies: Vec<(StateId, StateId)>,
    last_stops: Vec<LastStop>,
}

/// With each ply, the layers' rate of growth is assumed to fall to this power of itself. On two blocked helpmates that
/// predicted 202,000 positions of 330,000, and 12,000 of 8,000.
const SLOWING: f64 = 0.93;

const CHUNK: usize = 128;

/// Generous sizes, for maps and vectors that double.
const POSITION_BYTES: usize = 160;
const PLY_BYTES: usize = 24;
const FRONTIER_BYTES: usize = 2 * size_of::<(StateId, Position)>();

impl<'a> StateGraph<'a> {
    /// Whether a position's plies are the same wherever in the play it stands, as the graph takes them to be.
    pub fn suits(schedule: &Schedule) -> bool {
        !matches!(schedule.order, Order::Compound(_))
            && schedule.reciprocal.is_none()
            && schedule.early_end != EarlyEnd::StopsAfterStart
    }

    pub fn new(start: &Position, search: &'a LineSearch<'a>) -> StateGraph<'a> {
        let LineSearch { schedule, control, .. } = *search;
        let ids =
            DashMap::with_hasher_and_shard_amount(FxBuildHasher, (4 * control.threads).next_power_of_two());
        ids.insert(key(schedule, start, schedule.longest), 0);
        StateGraph {
            search,
            schedule,
            control,
            ids,
            size: AtomicU32::new(1),
            layers: vec![1],
            frontier: vec![(0, *start)],
            last_layer: 1,
            plies: Vec::new(),
            last_stops: Vec::new(),
            distances: None,
            claim: control.memory.open(),
        }
    }

    /// Follows every play of up to `length` plies, unless that looks set to reach more than `most`
    /// positions; and says whether it did. A later call goes on from where this one stopped.
    pub fn extend(&mut self, length: Plies, most: f64) -> Result<bool, Stop> {
        while self.depth() < length {
            let growth = self.frontier.len() as f64 / self.last_layer as f64;
            let ahead =
                self.frontier.len() as f64 * growth.powi(i32::from(length.0 - self.depth().0).min(3) - 1);
            if self.positions() + ahead > most {
                return Ok(false);
            }
            self.add_layer()?;
        }
        Ok(true)
    }

    /// A guess at the positions that plays of up to `length` plies reach, if their growth goes on slowing.
    pub fn expected_positions(&self, length: Plies) -> f64 {
        let [.., earlier, before, middle, last] = self.layers[..] else { return f64::INFINITY };
        let (mut layer, mut total) = (f64::from(last - middle), self.positions());
        // Two plies are compared with two, since one colour may have many more than the other.
        let mut growth = (layer / f64::from((before - earlier).max(1))).sqrt();
        for _ in self.depth().0..length.0 {
            growth = growth.min(growth.powf(SLOWING));
            layer *= growth;
            total += layer;
        }
        total
    }

    pub fn positions(&self) -> f64 {
        self.size.load(Relaxed).into()
    }

    /// The number of plies to which every play has been followed.
    fn depth(&self) -> Plies {
        Plies(self.layers.len() as u16 - 1)
    }

    fn add_layer(&mut self) -> Result<(), Stop> {
        let layer = std::mem::take(&mut self.frontier);
        let threads = self.control.threads;
        for batch in layer.chunks(CHUNK * 8 * threads) {
            let chunks = Vec::from_iter(batch.chunks(CHUNK));
            for expansion in parallel::map(threads, &chunks, |chunk| self.expand(chunk)) {
                self.frontier.extend(expansion.fresh);
                self.plies.extend(expansion.plies);
                self.last_stops.extend(expansion.last_stops);
            }
            let positions = self.size.load(Relaxed) as usize;
            let bytes = positions * POSITION_BYTES
                + self.plies.len() * PLY_BYTES
                + (layer.len() + self.frontier.len()) * FRONTIER_BYTES;
            if self.plies.len() >= 1 << 31 || bytes > self.control.memory.total() / 4 * 3 {
                return Err(Stop::OutOfMemory);
            }
            self.claim.require(bytes)?;
            self.control.tick(batch.len() as u64)?;
        }
        self.last_layer = layer.len().max(1);
        self.layers.push(self.size.load(Relaxed));
        Ok(())
    }

    fn expand(&self, positions: &[(StateId, Position)]) -> Expansion {
        let schedule = self.schedule;
        let due = Plies(schedule.longest.0 - self.depth().0);
        let may_end = schedule.order != Order::Alternate || schedule.mover(due) == schedule.attacker;
        // Any ply of a series may be the one before the last, which is the freest.
        let left = if schedule.order == Order::Alternate { due } else { Plies(2) };
        let mut expansion = Expansion::default();
        for (id, position) in positions {
            let ways = if may_end { self.search.endings(position) } else { 0 };
            if ways > 0 {
                expansion.last_stops.push((*id, ways));
            }
            // A check ends the series.
            if due.0 == 1 || schedule.laws.has_checks() && position.in_check(!schedule.mover(left)) {
                continue;
            }
            schedule.plies(
                position,
                left,
                |_, _| Bitboard::FULL,
                |ply| {
                    let next = schedule.play(position, left, ply);
                    let next_id =
                        *self.ids.entry(key(schedule, &next, left.less_one())).or_insert_with(|| {
                            let id = self.size.fetch_add(1, Relaxed);
                            expansion.fresh.push((id, next));
                            id
                        });
                    expansion.plies.push((next_id, *id));
                },
            );
        }
        expansion
    }

    /// Whether some play within the depth built reaches the goal.
    pub fn has_goal(&self) -> bool {
        !self.last_stops.is_empty()
    }

    pub fn is_measured(&self, length: Plies) -> bool {
        self.distances.as_ref().is_some_and(|distances| distances.horizon >= length)
    }

    /// Measures all that has been built.
    pub fn measure(&mut self) {
        self.distances = None;
        self.distances = Some(GoalDistances::new(&self.plies, &self.last_stops, &self.layers, self.control));
    }

    /// The number of solutions of a measured length, if memory and time allow. Lengths must not decrease.
    pub fn count(&mut self, length: Plies) -> Option<Count> {
        self.distances.as_mut()?.count(length, self.control)
    }

    /// Whether the goal may be within `left` plies of a position. The position must lie on a play of a measured length.
    #[inline]
    pub fn is_near(&self, position: &Position, left: Plies) -> bool {
        let id = self.ids.get(&key(self.schedule, position, left));
        self.distances.as_ref().zip(id).is_none_or(|(distances, id)| distances.is_near(*id, left))
    }
}

/// When the colours take turns, whose turn it is belongs to the position.
#[inline]
fn key(schedule: &Schedule, position: &Position, left: Plies) -> Key {
    if schedule.order == Order::Alternate && left.0 % 2 == 1 {
        position.key().with(0)
    } else {
        position.key()
    }
}
