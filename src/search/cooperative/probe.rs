//! A quick look for a solution that fits one picture.
//!
//! Where one solution is enough, each picture is probed as it is drawn, and most of the drawing is then never made. This
//! only ever finds a solution: a failure proves nothing, and nothing of it is stored.

use super::searcher::{LineNode, Searcher};
use crate::board::{Plies, Position};
use crate::search::Stop;
use crate::search::pictures::{Guide, PictureSet, Trail};

/// A probe visits at most this many positions for each ply. A true picture seldom needs more, and a false one wastes
/// them all.
const POSITIONS_PER_PLY: u16 = 4;

impl Searcher<'_> {
    /// Follows the newest picture of a drawing for `drawn` plies, and says whether the search should stop. It takes `left`
    /// plies, or if any length will do, the fewest from there up that the picture fits.
    pub fn probe_newest(&self, position: &Position, set: &PictureSet, left: Plies, drawn: Plies) -> bool {
        let schedule = self.search.schedule;
        let longest = if self.search.takes_any_length() { drawn } else { left };
        let longer = schedule.lengths().filter(|&length| length > left && length <= longest);
        let mut fitting = [left].into_iter().chain(longer);
        let Some((left, fit)) = fitting.find_map(|left| Some((left, set.newest_fit(schedule, drawn, left)?)))
        else {
            return false;
        };
        let guide = Some(Guide { set, trail: &Trail::new(set), fits: &[fit] });
        let count = |searcher: &mut Self, last: &LineNode| searcher.count(last).map(drop);
        self.fork(1).follow(&LineNode { position, left, guide }, |_| 0, count).is_err()
    }

    /// Follows a few lines, and calls `at_last_ply` on each until it returns a stop. `first` is given the number of
    /// plies at a node, and picks the one to try first.
    pub fn follow(
        &mut self,
        node: &LineNode,
        mut first: impl FnMut(usize) -> usize,
        mut at_last_ply: impl FnMut(&mut Self, &LineNode) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.follow_within(node, &mut (POSITIONS_PER_PLY * node.left.0), &mut first, &mut at_last_ply)
    }

    fn follow_within(
        &mut self,
        node: &LineNode,
        patience: &mut u16,
        first: &mut impl FnMut(usize) -> usize,
        at_last_ply: &mut impl FnMut(&mut Self, &LineNode) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if node.left.0 == 1 {
            return at_last_ply(self, node);
        }
        self.tick()?;
        self.with_plies(node, |searcher, children| {
            let (later, sooner) = children.split_at(first(children.len().max(1)));
            for child in sooner.iter().chain(later) {
                let Some(less) = patience.checked_sub(1) else { break };
                *patience = less;
                let follow = |searcher: &mut Self, next: &LineNode| {
                    searcher.follow_within(next, patience, first, at_last_ply)
                };
                searcher.descend(node, child.ply, follow).transpose()?;
            }
            Ok(())
        })
    }
}
