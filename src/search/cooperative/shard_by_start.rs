//! One share of a search, for one of several machines, where solutions cannot be dealt out by their finish.
//!
//! The positions a few plies from the start are dealt out, and each share proves the counts of its own as
//! [`SavedEntries`]. A search that is given them all adds them up, and has only to trace its solutions.

use rustc_hash::FxHashSet;

use super::buffers::Successor;
use super::search::{LineSearch, Quota};
use super::searcher::{LineNode, Searcher};
use super::strategy::Strategy;
use crate::board::{Plies, Ply, Position};
use crate::rules::Schedule;
use crate::search::table::{ALWAYS_KEPT, SavedEntry};
use crate::search::table::{Slot, Table};
use crate::search::{Control, Count, Extent, SavedEntries, Share, Stop, parallel};

/// Subtrees are very uneven, so each share gets at least `PIECES` of them. They start at most `DEEPEST` plies from the
/// start, and have at least `SHORTEST` plies left.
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

/// Proves a share's counts at each length, and notes them in the control's saved. Unless all solutions are
/// wanted, it ends with the first length at which it has any.
pub fn search_share(
    start: &Position,
    schedule: &Schedule,
    extent: Extent,
    share: Share,
    control: &Control,
) -> Result<(), Stop> {
    let Some(saved) = control.saved else { return Ok(()) };
    // Where each length is a search of its own, only the longest has saved entries.
    let schedule = &schedule.of_length(schedule.longest);
    let table = Table::new(&control.memory);
    let search = &LineSearch::new(start, schedule, control, &table, Quota::Some(0));
    saved.fill(&table, false);
    let mut strategy =
        Strategy::new(search, start, if extent == Extent::All { extent } else { Extent::Shortest });
    for length in schedule.lengths() {
        control.progress.begin_length(schedule.written(length));
        let pieces = deal(start, schedule, length, share.of()).into_iter().enumerate();
        let pieces = Vec::from_iter(pieces.filter(|&(place, _)| share.has(place)).map(|(_, piece)| piece));
        let open = Vec::from_iter(pieces.iter().filter(|(_, slot)| saved.count(*slot).is_none()).cloned());
        if !open.is_empty() {
            control.progress.begin_steps(open.len());
            // A state graph settles a length for all the shares at once, so there is nothing to deal out.
            let work = |searcher: &mut Searcher, root: &LineNode, known: Option<Count>| match known {
                Some(_) => Ok(()),
                None => prove(searcher, root, &open, saved),
            };
            strategy.with_root(length, work).transpose()?;
        }
        control.tick(0)?;
        let has_solutions = |(_, slot): &Piece| saved.count(*slot).is_some_and(|count| !count.is_zero());
        if extent != Extent::All && pieces.iter().any(has_solutions) {
            break;
        }
    }
    Ok(())
}

/// Counts the pieces whose lines pass through a node.
fn prove(
    searcher: &mut Searcher,
    node: &LineNode,
    pieces: &[Piece],
    saved: &SavedEntries,
) -> Result<(), Stop> {
    let (depth, control) = (searcher.depth(), searcher.search.control);
    let settle = |slot, count| {
        saved.offer(slot, ALWAYS_KEPT, || SavedEntry::Count(count));
        control.progress.finish_step();
    };
    let groups = Vec::from_iter(pieces.chunk_by(|a, b| a.0[depth] == b.0[depth]));
    searcher.with_guide(node, |searcher, node| {
        let follow = |searcher: &mut Searcher, group: &[Piece]| {
            let (line, slot) = &group[0];
            if line.len() == depth + 1 {
                settle(*slot, searcher.count_after(node, Successor { ply: line[depth], slot: *slot })?);
                return Ok(());
            }
            // If a position had a solution, every line to it would fit some picture.
            searcher
                .descend(node, line[depth], |searcher, next| prove(searcher, next, group, saved))
                .unwrap_or_else(|| {
                    group.iter().for_each(|&(_, slot)| settle(slot, Count::ZERO));
                    Ok(())
                })
        };
        let fork = || searcher.fork(groups.len());
        parallel::try_all(control.threads, &groups, fork, |searcher, group| follow(searcher, group)).map(drop)
    })
}

/// The count of a position, if the saved have it, or have those of all the positions that it leads to.
pub(super) fn gather(
    search: &LineSearch,
    saved: &SavedEntries,
    position: &Position,
    left: Plies,
    depth: usize,
) -> Option<Count> {
    let slot = Slot::new(position.key(), left);
    if let Some(count) = saved.count(slot) {
        return Some(count);
    }
    if left <= SHORTEST || depth == DEEPEST {
        return None;
    }
    let mut sum = Count::ZERO;
    for (_, next) in children(search.schedule, position, left) {
        sum += &gather(search, saved, &next, left.less_one(), depth + 1)?;
    }
    saved.offer(slot, ALWAYS_KEPT, || SavedEntry::Count(sum.clone()));
    if sum.is_zero() || !search.is_first() {
        search.table.put(slot, &sum);
    }
    Some(sum)
}
