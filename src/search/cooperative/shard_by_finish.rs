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

use rustc_hash::FxHashSet;

use super::search::LineSearch;
use super::solution_graph::{NodeId, SolutionGraph};
use crate::board::{Bitboard, Key, Plies, Position};
use crate::rules::{Goal, Order, Schedule};
use crate::search::pictures::{Drawing, Finish, Finishes, MateKind};
use crate::search::table::{ALWAYS_KEPT, Slot};
use crate::search::{Count, SavedEntries, SavedEntry};

/// The positions on a share's lines are saved only if there are at most this many, which is about 5 MB of text.
const MOST_TRACED: usize = 1 << 16;

/// Generous, for an entry in a map that doubles and for its text.
const SAVED_BYTES: usize = 400;

/// What a key is salted with.
#[derive(Clone, Copy)]
enum Salt {
    Counts(Finishes),
    LinesTraced(Finishes),
    EndMate(Finish),
    EndChanged(Finish),
    OnLine,
}

impl Salt {
    fn key(self) -> Key {
        let (kind, from, to) = match self {
            Salt::Counts(Finishes { from, to, .. }) => (0, from, to),
            Salt::LinesTraced(Finishes { from, to, .. }) => (1, from, to),
            Salt::EndMate(from) => (2, from, Finish::first_of(from.mate)),
            Salt::OnLine => (3, Finish::FIRST, Finish::FIRST),
            Salt::EndChanged(from) => (4, from, Finish::first_of(from.mate)),
        };
        let salt = |kind: u64, high: u64, low: u64| Key::salt(kind << 40 | high << 20 | low).0;
        let squares = |end, changed: Bitboard| {
            changed.into_iter().fold(0, |key, square| key ^ salt(5, end, square as u64))
        };
        Key(salt(kind, from.mate.0.into(), to.mate.0.into())
            ^ squares(0, from.changed)
            ^ squares(1, to.changed))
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
    if finishes.are_all() { *start } else { start.salted(Salt::Counts(finishes).key()) }
}

/// Notes which finishes a share has.
pub fn save_deal(saved: &SavedEntries, start: &Position, finishes: Finishes) {
    let Finishes { from, to, .. } = finishes;
    keep(saved, Salt::EndMate(from).slot(start, Plies(0)), u64::from(to.mate.0).into());
    keep(saved, Salt::EndChanged(from).slot(start, Plies(0)), to.changed.0.into());
}

fn keep(saved: &SavedEntries, slot: Slot, count: Count) {
    saved.offer(slot, ALWAYS_KEPT, || SavedEntry::Count(count));
}

/// Saves a share's count of one length, and the positions of the graph of its first lines.
pub fn save_length(
    search: &LineSearch,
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
    /// How many of the first lines run through [saved positions](is_on_line). `u64::MAX` stands for all.
    pub traced: u64,
}

/// `None` unless the shares that have counted this length cover every finish.
pub fn gather(saved: &SavedEntries, start: &Position, length: Plies) -> Option<Gathered> {
    let (mut sum, mut from) = (Gathered { count: Count::ZERO, traced: u64::MAX }, Finish::FIRST);
    while from < Finish::END {
        let number = |salt: Salt| saved.count(salt.slot(start, Plies(0)))?.to_u64();
        let mate = MateKind(number(Salt::EndMate(from))?.try_into().ok()?);
        let to = Finish { mate, changed: Bitboard(number(Salt::EndChanged(from)).unwrap_or(0)) };
        let finishes = Some(Finishes { start: *start.men(), from, to }).filter(|_| to > from)?;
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

/// Whether some share's line passes through the position with `left` plies to go, which must be at least two.
pub fn is_on_line(saved: &SavedEntries, position: &Position, left: Plies) -> bool {
    saved.count(Salt::OnLine.slot(position, left)).is_some()
}
