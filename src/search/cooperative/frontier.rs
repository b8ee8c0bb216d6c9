//! Finds which of the positions a given number of plies from the start have a solution, with one drawing for them all.
//!
//! The opening plies and a solution after them are together a solution from the start, so they fit one of its
//! pictures, by whichever line the position is reached. Each position is therefore entered only once.

use super::buffers::Successor;
use super::recent::{RecentLines, looks_like_mate};
use super::search::{LineSearch, Quota, Sought};
use super::searcher::{LineNode, Searcher};
use crate::board::{Plies, Ply, Position};
use crate::rules::Schedule;
use crate::search::pictures::{Guide, Trail};
use crate::search::table::Table;
use crate::search::{Control, KeySet, Stop, parallel};

/// The threads divide the first this many plies among themselves.
const SHARED_PLIES: u16 = 3;

/// A longer play is given up if its pictures outgrow the memory.
const LONGEST_UNGUIDED: Plies = Plies(6);

/// One pass over the positions.
pub struct Pass<'a> {
    /// Which of them are to be solved.
    pub wants: &'a (dyn Fn(&Position) -> bool + Sync),
    /// For each of the schedule's lengths beyond the opening, shortest first, it is handed those from which the
    /// rest of that length is a solution, with that rest. Some may come twice.
    pub each: &'a (dyn Fn(&Position, Plies) -> Result<(), Stop> + Sync),
}

/// Draws once, and lets `passes` make any number of passes over the positions after `opening` plies.
pub fn with_solvable(
    start: &Position,
    schedule: &Schedule,
    opening: Plies,
    control: &Control,
    passes: impl FnOnce(&dyn Fn(&Pass) -> Result<(), Stop>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let table = Table::of_size(&control.memory, control.memory.total() / 8);
    let drawer = LineSearch::new(start, schedule, control, &table, Quota::Some(0));
    let set = drawer.draw(start, schedule.longest, control.threads, u64::MAX, None);
    if set.is_none() && schedule.longest > LONGEST_UNGUIDED {
        return control.tick(0).and(Err(Stop::OutOfMemory));
    }
    passes(&|pass| {
        for length in schedule.lengths().filter(|&length| length > opening) {
            let drawn = set
                .as_ref()
                .map(|set| (set, Trail::new(set), set.fits_for(schedule, schedule.longest, length)));
            let guide = drawn.as_ref().map(|(set, trail, fits)| Guide { set, trail, fits });
            let (rest, seen) = (Plies(length.0 - opening.0), KeySet::new(&control.memory));
            let frontier = Frontier { drawer: &drawer, start, length, rest, seen, pass };
            let root = LineNode { position: start, left: length, guide };
            frontier.visit(
                &mut Searcher::new(&frontier.search(), None),
                &mut RecentLines::default(),
                &root,
            )?;
        }
        Ok(())
    })
}

struct Frontier<'a> {
    /// The search that drew the pictures.
    drawer: &'a LineSearch<'a>,
    start: &'a Position,
    length: Plies,
    rest: Plies,
    seen: KeySet,
    pass: &'a Pass<'a>,
}

/// A thread replays this many recent solutions before it searches.
const RECENT: usize = 64;

impl Frontier<'_> {
    /// Each thread has a search of its own, since a first solution stops a whole search.
    fn search(&self) -> LineSearch<'_> {
        let LineSearch { schedule, control, table, .. } = *self.drawer;
        LineSearch::new(self.start, schedule, control, table, Quota::First(Sought::Shortest)).alone()
    }

    fn visit(&self, searcher: &mut Searcher, recent: &mut RecentLines, node: &LineNode) -> Result<(), Stop> {
        if node.left == self.rest {
            let is_solvable = is_solvable(searcher, recent, node)?;
            return if is_solvable { (self.pass.each)(node.position, self.rest) } else { Ok(()) };
        }
        let (LineSearch { schedule, control, .. }, depth) = (self.drawer, self.length.0 - node.left.0);
        let follow = |searcher: &mut Searcher, recent: &mut RecentLines, child: &Successor| {
            let next = schedule.play(node.position, node.left, child.ply);
            let is_wanted = node.left.less_one() > self.rest || (self.pass.wants)(&next);
            if is_wanted && self.seen.insert(next.key().with(node.left.0.into()))? {
                searcher
                    .descend(node, child.ply, |searcher, next| self.visit(searcher, recent, next))
                    .transpose()?;
            }
            if depth == 0 {
                control.progress.finish_step();
            }
            Ok(())
        };
        searcher.with_plies(node, |searcher, children| {
            if depth == 0 {
                control.progress.begin_steps(children.len());
            }
            if control.threads == 1 || depth >= SHARED_PLIES {
                return children.iter().try_for_each(|child| follow(searcher, recent, child));
            }
            let worker = || (self.search(), RecentLines::default());
            let work = |(search, recent): &mut (LineSearch, _), child: &_| {
                follow(&mut Searcher::new(search, None), recent, child)
            };
            parallel::try_all(control.threads, children, worker, work).map(drop)
        })
    }
}

fn is_solvable(searcher: &mut Searcher, recent: &mut RecentLines, node: &LineNode) -> Result<bool, Stop> {
    let schedule = searcher.search.schedule;
    let solves = |line: &[Ply]| {
        if !looks_like_mate(node.position.men(), !schedule.attacker, line) {
            return None;
        }
        let before = schedule.after_line(node.position, node.left, line[..line.len() - 1].iter().copied());
        schedule.find_last_ply(&before?, |_| true)
    };
    if recent.find(solves).is_some() {
        return Ok(true);
    }
    Ok(searcher.any_solution(node)?.map(|line| recent.add(line, RECENT)).is_some())
}
