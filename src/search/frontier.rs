//! Which of all the positions so many plies from a start have a solution, by one drawing for them all.
//!
//! The opening plies and a solution after them are together a solution from the start, so they fit one of its
//! pictures, by whichever line the position is reached. Each position is therefore entered only once.

use rayon::prelude::*;

use super::pictures::{Guide, Trail};
use super::table::Table;
use super::walk::{Quota, Walk};
use super::walker::{Child, Node, Walker};
use super::{Control, Count, Halt, KeySet};
use crate::board::{Plies, Ply, Position};
use crate::rules::Schedule;

/// So many plies are shared out among the threads.
const SHARED_PLIES: u16 = 3;

/// A longer play is given up if its pictures outgrow the memory.
const LONGEST_UNGUIDED: Plies = Plies(6);

/// One pass over the positions.
pub struct Pass<'a> {
    /// Which of them are to be solved.
    pub wants: &'a (dyn Fn(&Position) -> bool + Sync),
    /// For each of the schedule's lengths beyond the opening, shortest first, it is handed those from which the
    /// rest of that length is a solution, with that rest. Some may come twice.
    pub each: &'a (dyn Fn(&Position, Plies) -> Result<(), Halt> + Sync),
}

/// Draws once, and lets `passes` make any number of passes over the positions after `opening` plies.
pub fn with_solvable(
    start: &Position,
    schedule: &Schedule,
    opening: Plies,
    control: &Control,
    passes: impl FnOnce(&dyn Fn(&Pass) -> Result<(), Halt>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let table = Table::of_size(&control.memory, control.memory.total() / 8);
    let walk = &Walk::new(start, schedule, control, &table, Quota::Some(0));
    let gallery = walk.draw(start, schedule.longest, control.threads);
    if gallery.is_none() && schedule.longest > LONGEST_UNGUIDED {
        return Err(Halt);
    }
    passes(&|pass| {
        for length in schedule.lengths().filter(|&length| length > opening) {
            let drawn = gallery.as_ref().map(|gallery| {
                (gallery, Trail::new(gallery), gallery.fits_shorter(schedule, schedule.longest, length))
            });
            let guide = drawn.as_ref().map(|(gallery, trail, fits)| Guide { gallery, trail, fits });
            let frontier =
                Frontier { length, rest: Plies(length.0 - opening.0), seen: KeySet::new(control), pass };
            frontier.visit(
                &mut Walker::new(walk, None),
                &mut Pool::default(),
                &Node { position: start, left: length, guide },
            )?;
        }
        Ok(())
    })
}

struct Frontier<'a> {
    length: Plies,
    rest: Plies,
    seen: KeySet,
    pass: &'a Pass<'a>,
}

impl Frontier<'_> {
    fn visit(&self, walker: &mut Walker, pool: &mut Pool, node: &Node) -> Result<(), Halt> {
        if node.left == self.rest {
            return if pool.solves(walker, node)? {
                (self.pass.each)(node.position, self.rest)
            } else {
                Ok(())
            };
        }
        let (walk, depth) = (walker.walk, self.length.0 - node.left.0);
        let follow = |walker: &mut Walker, pool: &mut Pool, child: &Child| {
            let next = walk.schedule.play(node.position, node.left, child.ply);
            let is_wanted = node.left.less_one() > self.rest || (self.pass.wants)(&next);
            if is_wanted && self.seen.insert(next.key().with(node.left.0.into()))? {
                walker.descend(node, child.ply, |walker, next| self.visit(walker, pool, next)).transpose()?;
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
                children
                    .par_iter()
                    .try_for_each(|child| follow(&mut Walker::new(walk, None), &mut Pool::default(), child))
            } else {
                children.iter().try_for_each(|child| follow(walker, pool, child))
            }
        })
    }
}

/// Solutions of positions met lately, each reversed, the latest first. A neighbour often has the same.
#[derive(Default)]
struct Pool(Vec<Vec<Ply>>);

const POOL: usize = 64;

impl Pool {
    fn solves(&mut self, walker: &mut Walker, node: &Node) -> Result<bool, Halt> {
        if let Some(index) = self.0.iter().position(|line| is_solution(walker.walk.schedule, node, line)) {
            self.0[..=index].rotate_right(1);
            return Ok(true);
        }
        let Some(line) = any_solution(walker, node)? else { return Ok(false) };
        self.0.truncate(POOL - 1);
        self.0.insert(0, line);
        Ok(true)
    }
}

/// Whether the plies are legal, and some last one after them reaches the goal.
fn is_solution(schedule: &Schedule, node: &Node, reversed: &[Ply]) -> bool {
    let brink = schedule.after_line(node.position, node.left, reversed.iter().rev().copied());
    brink.is_some_and(|brink| schedule.find_last_ply(&brink, |_| true).is_some())
}

/// A solution without its last ply, reversed.
fn any_solution(walker: &mut Walker, node: &Node) -> Result<Option<Vec<Ply>>, Halt> {
    let Walk { schedule, table, .. } = walker.walk;
    walker.tick()?;
    if node.left.0 == 1 {
        return Ok(schedule.find_last_ply(node.position, |_| true).map(|_| Vec::new()));
    }
    walker.with_plies(node, |walker, children| {
        // For the last ply, a search costs less than a look in the table.
        let is_stored = node.left.0 > 2;
        for child in children.iter().filter(|child| !is_stored || table.get(child.slot).is_none()) {
            match walker.descend(node, child.ply, any_solution).transpose()? {
                Some(Some(mut line)) => {
                    line.push(child.ply);
                    return Ok(Some(line));
                }
                Some(None) if is_stored => table.put(child.slot, &Count::ZERO),
                _ => {}
            }
        }
        Ok(None)
    })
}
