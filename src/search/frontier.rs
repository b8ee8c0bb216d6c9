//! Which of all the positions so many plies from a start have a solution, by one drawing for them all.
//!
//! The opening plies and a solution after them are together a solution from the start, so they fit one of its
//! pictures, by whichever line the position is reached. Each position is therefore entered only once.

use rayon::prelude::*;

use super::pictures::{Guide, Steps, Trail};
use super::table::Table;
use super::walk::Walk;
use super::walker::{Child, Node, Walker};
use super::{Control, Halt, KeySet};
use crate::board::{ByColor, Plies, Position};
use crate::rules::Schedule;

/// So many plies are shared out among the threads.
const SHARED_PLIES: u16 = 3;

/// A longer play is given up if its pictures outgrow the memory.
const LONGEST_UNGUIDED: Plies = Plies(6);

/// For each of the schedule's lengths beyond `opening`, shortest first, hands `each` the positions after
/// `opening` plies from which the rest of that length is a solution, with that rest. Some may come twice.
pub fn each_solvable(
    start: &Position,
    schedule: &Schedule,
    opening: Plies,
    control: &Control,
    each: &(impl Fn(&Position, Plies) -> Result<(), Halt> + Sync),
) -> Result<(), Halt> {
    let table = Table::of_size(&control.memory, control.memory.total() / 4);
    let walk = &Walk::new(start, schedule, control, &table, false);
    let gallery = walk.draw(start, schedule.longest, control.threads);
    if gallery.is_none() && schedule.longest > LONGEST_UNGUIDED {
        return Err(Halt);
    }
    for length in schedule.lengths().filter(|&length| length > opening) {
        let fewer = |color| (schedule.budget(color, schedule.longest).0 - schedule.budget(color, length).0) as Steps;
        let drawn = gallery.as_ref().map(|gallery| (gallery, Trail::new(gallery), gallery.fits(ByColor::new_with(fewer))));
        let guide = drawn.as_ref().map(|(gallery, trail, fits)| Guide { gallery, trail, fits });
        let frontier = Frontier { length, rest: Plies(length.0 - opening.0), seen: KeySet::new(control), each };
        frontier.visit(&mut Walker::new(walk, None), &Node { position: start, left: length, guide })?;
    }
    Ok(())
}

struct Frontier<'a, F> {
    length: Plies,
    rest: Plies,
    seen: KeySet,
    each: &'a F,
}

impl<F: Fn(&Position, Plies) -> Result<(), Halt> + Sync> Frontier<'_, F> {
    fn visit(&self, walker: &mut Walker, node: &Node) -> Result<(), Halt> {
        if node.left == self.rest {
            return if is_solvable(walker, node)? { (self.each)(node.position, self.rest) } else { Ok(()) };
        }
        let (walk, depth) = (walker.walk, self.length.0 - node.left.0);
        let follow = |walker: &mut Walker, child: &Child| {
            let key = walk.schedule.play(node.position, node.left, child.ply).key().with(node.left.0.into());
            if self.seen.insert(key)? {
                walker.descend(node, child.ply, |walker, next| self.visit(walker, next)).transpose()?;
            }
            if depth == 0 {
                walk.control.progress.finish_first_ply();
            }
            Ok(())
        };
        walker.with_plies(node, |walker, children| {
            if depth == 0 {
                walk.control.progress.begin_first_plies(children.len());
            }
            if walk.control.threads > 1 && depth < SHARED_PLIES {
                children.par_iter().try_for_each(|child| follow(&mut Walker::new(walk, None), child))
            } else {
                children.iter().try_for_each(|child| follow(walker, child))
            }
        })
    }
}

/// The table is this search's own, and holds 1 for any number of solutions.
fn is_solvable(walker: &mut Walker, node: &Node) -> Result<bool, Halt> {
    let Walk { schedule, table, .. } = walker.walk;
    walker.tick()?;
    if node.left.0 == 1 {
        return Ok(schedule.find_last_ply(node.position, |_| true).is_some());
    }
    walker.with_plies(node, |walker, children| {
        let is_stored = node.left.0 > 3;
        let known = |child: &Child| is_stored.then(|| table.get(child.slot)).flatten().map(|count| !count.is_zero());
        if children.iter().any(|child| known(child) == Some(true)) {
            return Ok(true);
        }
        for child in children.iter().filter(|child| known(child) != Some(false)) {
            let solves = walker.descend(node, child.ply, is_solvable).transpose()?;
            if let Some(solves) = solves.filter(|_| is_stored) {
                table.put(child.slot, &u64::from(solves).into());
            }
            if solves == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    })
}
