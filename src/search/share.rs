//! One share of a search, for one of several machines.
//!
//! The positions a few plies from the start are dealt out, and each share proves the counts of its own as
//! [`Facts`]. A search that is given them all adds them up, and has only to trace its solutions.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::facts::{Fact, PRICELESS};
use super::scout::Scout;
use super::table::{Slot, Table};
use super::walk::{Quota, Walk};
use super::walker::{Child, Node, Walker};
use super::{Control, Count, Extent, Facts, Halt};
use crate::board::{Plies, Ply, Position};
use crate::rules::Schedule;

/// One of so many fixed shares of some work. It is written as `3/8`, and the first is `1/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    number: u16,
    of: u16,
}

const MOST_SHARES: u16 = 1024;

impl Share {
    /// Which it is, from 1.
    pub fn number(self) -> usize {
        self.number.into()
    }

    /// How many there are.
    pub fn of(self) -> usize {
        self.of.into()
    }

    /// Whether it has the piece of work with this place, counted from 0.
    pub fn has(self, place: usize) -> bool {
        place % self.of() + 1 == self.number()
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Share, String> {
        let numbers = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
        let share = numbers.filter(|&(number, of)| 1 <= number && number <= of && of <= MOST_SHARES);
        share
            .map(|(number, of)| Share { number, of })
            .ok_or_else(|| format!("give I/N, such as 3/8, with I from 1 to N, and N at most {MOST_SHARES}"))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// Subtrees are very uneven, so each share gets at least so many, if they are within so many plies of the start
/// and have so many left.
const PIECES: usize = 32;
const DEEPEST: usize = 8;
const SHORTEST: Plies = Plies(3);

fn children(schedule: &Schedule, position: &Position, left: Plies) -> Vec<(Ply, Position)> {
    let plies = schedule.all_plies(position, left);
    plies.into_iter().map(|ply| (ply, schedule.play(position, left, ply))).collect()
}

/// A line to a position that is dealt out.
type Piece = (Vec<Ply>, Slot);

/// Each distinct position at the depth of the deal, in a fixed order that keeps lines with one start together.
fn deal(start: &Position, schedule: &Schedule, length: Plies, shares: usize) -> Vec<Piece> {
    let (mut layer, mut left) = (vec![(Vec::new(), *start)], length);
    while layer.len() < PIECES * shares && left > SHORTEST && length.get() - left.get() < DEEPEST {
        let mut seen = FxHashSet::default();
        let deeper = layer.iter().flat_map(|(line, position)| {
            children(schedule, position, left)
                .into_iter()
                .map(move |(ply, next)| ([&line[..], &[ply]].concat(), next))
        });
        layer = deeper.filter(|(_, next)| seen.insert(next.key())).collect();
        left = left.less_one();
    }
    let pieces = layer.into_iter().filter(|(line, _)| !line.is_empty());
    pieces.map(|(line, position)| (line, Slot::new(position.key(), left))).collect()
}

/// Proves a share's counts at each length, and notes them in the control's facts. Unless all solutions are
/// wanted, it ends with the first length at which it has any.
pub fn search_share(
    start: &Position,
    schedule: &Schedule,
    extent: Extent,
    share: Share,
    control: &Control,
) -> Result<(), Halt> {
    let Some(facts) = control.facts else { return Ok(()) };
    let table = Table::new(&control.memory);
    let walk = &Walk::new(start, schedule, control, &table, Quota::Some(0));
    facts.fill(&table, false);
    let mut scout = Scout::new(walk, start, if extent == Extent::All { extent } else { Extent::Shortest });
    for length in schedule.lengths() {
        control.progress.begin_length(schedule.written(length));
        let pieces = deal(start, schedule, length, share.of()).into_iter().enumerate();
        let pieces = Vec::from_iter(pieces.filter(|&(place, _)| share.has(place)).map(|(_, piece)| piece));
        let open = Vec::from_iter(pieces.iter().filter(|(_, slot)| facts.count(*slot).is_none()).cloned());
        if !open.is_empty() {
            control.progress.begin_first_plies(open.len());
            // A survey settles a length for all the shares at once, so there is nothing to deal out.
            let work = |walker: &mut Walker, root: &Node, known: Option<Count>| match known {
                Some(_) => Ok(()),
                None => prove(walker, root, &open, facts),
            };
            scout.with_root(length, work).transpose()?;
        }
        control.tick(0)?;
        let has_solutions = |(_, slot): &Piece| facts.count(*slot).is_some_and(|count| !count.is_zero());
        if extent != Extent::All && pieces.iter().any(has_solutions) {
            break;
        }
    }
    Ok(())
}

/// Counts the pieces whose lines pass through a node.
fn prove(walker: &mut Walker, node: &Node, pieces: &[Piece], facts: &Facts) -> Result<(), Halt> {
    let (depth, control) = (walker.depth(), walker.walk.control);
    let settle = |slot, count| {
        facts.offer(slot, PRICELESS, || Fact::Count(count));
        control.progress.finish_first_ply();
    };
    let groups = Vec::from_iter(pieces.chunk_by(|a, b| a.0[depth] == b.0[depth]));
    walker.with_guide(node, |walker, node| {
        let follow = |walker: &mut Walker, group: &[Piece]| {
            let (line, slot) = &group[0];
            if line.len() == depth + 1 {
                settle(*slot, walker.count_after(node, Child { ply: line[depth], slot: *slot })?);
                return Ok(());
            }
            // If a position had a solution, every line to it would fit some picture.
            walker
                .descend(node, line[depth], |walker, next| prove(walker, next, group, facts))
                .unwrap_or_else(|| {
                    group.iter().for_each(|&(_, slot)| settle(slot, Count::ZERO));
                    Ok(())
                })
        };
        if control.threads == 1 {
            return groups.iter().try_for_each(|group| follow(walker, group));
        }
        groups.par_iter().with_max_len(1).try_for_each(|group| follow(&mut walker.fork(groups.len()), group))
    })
}

/// The count of a position, if the facts have it, or have those of all the positions that it leads to.
pub(super) fn gather(
    walk: &Walk,
    facts: &Facts,
    position: &Position,
    left: Plies,
    depth: usize,
) -> Option<Count> {
    let slot = Slot::new(position.key(), left);
    if let Some(count) = facts.count(slot) {
        return Some(count);
    }
    if left <= SHORTEST || depth == DEEPEST {
        return None;
    }
    let mut sum = Count::ZERO;
    for (_, next) in children(walk.schedule, position, left) {
        sum += &gather(walk, facts, &next, left.less_one(), depth + 1)?;
    }
    facts.offer(slot, PRICELESS, || Fact::Count(sum.clone()));
    if sum.is_zero() || !walk.is_first() {
        walk.table.put(slot, &sum);
    }
    Some(sum)
}
