//! One share of a search, for one of several machines: the solutions that [finish](Finish) in certain ways.
//!
//! Lines that start apart meet again, but each solution has one finish. So each share draws only its own pictures,
//! and visits only the positions that fit them. It saves, as [`SavedEntries`]:
//! - where its finishes end, under where they begin, so that the shares can be seen to cover them all;
//! - its count of each length, and how many of those lines it traced;
//! - the positions on those lines.
//!
//! The first lines of the whole are among the first lines of the shares, so they run through saved positions only.
//! Every key here is salted, and is never that of a plain count.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::search::{Quota, Search};
use super::solution_graph::{NodeId, SolutionGraph};
use crate::board::{Key, Plies, Position};
use crate::rules::{Goal, Order, Schedule};
use crate::search::pictures::{Drawing, Finish, Finishes};
use crate::search::table::{ALWAYS_KEPT, Slot};
use crate::search::{Count, SavedEntries, SavedEntry, Share};

/// The finishes are weighed by the first drawing, at growing lengths, that has so many partial pictures: a few
/// hundredths of a second. One that has so many more is given up for the one before.
const PILOT: u64 = 20_000;
const PILOT_PATIENCE: u64 = 400_000;

/// The positions of a share's lines are saved only if they are so few, about 5 MB of text.
const MOST_TRACED: usize = 1 << 16;

/// Generous, for an entry in a map that doubles and for its text.
const SAVED_BYTES: usize = 400;

/// What a key is salted with.
#[derive(Clone, Copy)]
enum Salt {
    Counts(Finishes),
    LinesTraced(Finishes),
    End(Finish),
    OnLine,
}

impl Salt {
    fn key(self) -> Key {
        let (kind, Finish(from), Finish(to)) = match self {
            Salt::Counts(Finishes { from, to }) => (0, from, to),
            Salt::LinesTraced(Finishes { from, to }) => (1, from, to),
            Salt::End(from) => (2, from, from),
            Salt::OnLine => (3, Finish::FIRST, Finish::FIRST),
        };
        Key::salt(kind << 40 | u64::from(from) << 20 | u64::from(to))
    }

    fn slot(self, position: &Position, left: Plies) -> Slot {
        Slot::new(position.salted(self.key()).key(), left)
    }
}

/// Whether the play is one search with pictures, and has more than one finish.
pub fn applies(start: &Position, schedule: &Schedule) -> bool {
    schedule.is_simple()
        && Drawing::applies(start, schedule.longest, schedule)
        && (schedule.goal == Goal::Mate || schedule.order != Order::Series)
}

/// The start of a search that is held to these finishes. Its counts are not the whole, so its keys are its own.
pub fn start_of(start: &Position, finishes: Finishes) -> Position {
    if finishes == Finishes::ALL { *start } else { start.salted(Salt::Counts(finishes).key()) }
}

/// The finishes of a share. It draws on one thread, so that every share comes to the same deal.
pub fn deal(search: &Search, start: &Position, share: Share) -> Finishes {
    let Search { schedule, control, table, .. } = *search;
    let pilot = Search::new(start, schedule, control, table, Quota::Some(0));
    let step = if schedule.order == Order::Alternate { 2 } else { 1 };
    let mut weights = BTreeMap::new();
    for length in (1..=schedule.longest.0).rev().step_by(step).rev().map(Plies) {
        let before = control.progress.nodes();
        if let Some(set) = pilot.draw(start, length, 1, PILOT_PATIENCE, None) {
            weights = set.weights();
        }
        if control.progress.nodes() - before >= PILOT {
            break;
        }
    }
    let cuts = even_cuts(&weights, share.of());
    let cut = |number: usize| cuts.get(number).copied().unwrap_or(Finish::END);
    Finishes { from: cut(share.number() - 1), to: cut(share.number()) }
}

/// Where each of at most so many runs of finishes begins, so that the heaviest is light.
fn even_cuts(weights: &BTreeMap<Finish, f64>, runs: usize) -> Vec<Finish> {
    let cuts_under = |most: f64| {
        let (mut cuts, mut sum) = (vec![Finish::FIRST], 0.0);
        for (&finish, &weight) in weights {
            if sum > 0.0 && sum + weight > most {
                cuts.push(finish);
                sum = 0.0;
            }
            sum += weight;
        }
        cuts
    };
    let mut most = weights.values().sum::<f64>() / runs as f64;
    while cuts_under(most).len() > runs {
        most *= 1.02;
    }
    cuts_under(most)
}

/// Notes which finishes a share has.
pub fn save_deal(saved: &SavedEntries, start: &Position, finishes: Finishes) {
    keep(saved, Salt::End(finishes.from).slot(start, Plies(0)), u64::from(finishes.to.0).into());
}

fn keep(saved: &SavedEntries, slot: Slot, count: Count) {
    saved.offer(slot, ALWAYS_KEPT, || SavedEntry::Count(count));
}

/// Saves a share's count of one length, and the positions of the graph of its first lines.
pub fn save_length(
    search: &Search,
    start: &Position,
    length: Plies,
    count: Count,
    graph: Option<&SolutionGraph>,
) {
    let Some(saved) = search.control.saved else { return };
    keep(saved, Salt::Counts(search.finishes).slot(start, length), count);
    let most = MOST_TRACED.min(search.control.memory.total() / 16 / SAVED_BYTES);
    let Some(graph) = graph else { return };
    let (mut slots, mut seen, mut stack) =
        (Vec::new(), FxHashSet::default(), vec![(graph.root(), *start, length)]);
    while let Some((node, position, left)) = stack.pop() {
        slots.push(Salt::OnLine.slot(&position, left));
        if slots.len() > most {
            return;
        }
        for &(ply, next) in graph.edges(node) {
            if left.0 > 2 && next != NodeId::GOAL && seen.insert(next) {
                stack.push((next, search.schedule.play(&position, left, ply), left.less_one()));
            }
        }
    }
    slots.into_iter().for_each(|slot| keep(saved, slot, 1.into()));
    keep(saved, Salt::LinesTraced(search.finishes).slot(start, length), graph.lines.into());
}

/// What all the shares together have saved of one length.
pub struct Gathered {
    pub count: Count,
    /// So many of the first lines run through [saved positions](is_on_line). The greatest number stands for all.
    pub traced: u64,
}

/// `None` unless the shares that have counted this length cover every finish.
pub fn gather(saved: &SavedEntries, start: &Position, length: Plies) -> Option<Gathered> {
    let (mut sum, mut from) = (Gathered { count: Count::ZERO, traced: u64::MAX }, Finish::FIRST);
    while from < Finish::END {
        let to = saved.count(Salt::End(from).slot(start, Plies(0)))?.to_u64()?.try_into().ok()?;
        let finishes = Some(Finishes { from, to: Finish(to) }).filter(|it| it.to > from)?;
        let count = saved.count(Salt::Counts(finishes).slot(start, length))?;
        let traced = saved.count(Salt::LinesTraced(finishes).slot(start, length)).unwrap_or(Count::ZERO);
        if traced < count {
            sum.traced = sum.traced.min(traced.to_u64()?);
        }
        sum.count += &count;
        from = finishes.to;
    }
    Some(sum)
}

/// Whether some share's line passes through the position with so many plies left, which are two at least.
pub fn is_on_line(saved: &SavedEntries, position: &Position, left: Plies) -> bool {
    saved.count(Salt::OnLine.slot(position, left)).is_some()
}
