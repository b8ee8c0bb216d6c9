//! A quick look for a solution that fits one picture, while the others are still being drawn.
//!
//! Where one solution is enough, most of a drawing is then never made. This only ever finds a solution: a failure
//! proves nothing, and nothing of it is stored.

use super::searcher::{Node, Searcher};
use crate::board::{Plies, Position};
use crate::search::Stop;
use crate::search::pictures::{Guide, PictureSet, Trail};

/// A picture is followed through so many positions for each ply. A true one seldom needs more.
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
        self.fork(1).follow(&Node { position, left, guide }, &mut (POSITIONS_PER_PLY * left.0)).is_err()
    }

    fn follow(&mut self, node: &Node, patience: &mut u16) -> Result<(), Stop> {
        if node.left.0 == 1 {
            return self.count(node).map(drop);
        }
        self.tick()?;
        self.with_plies(node, |searcher, children| {
            for child in children {
                let Some(less) = patience.checked_sub(1) else { break };
                *patience = less;
                searcher
                    .descend(node, child.ply, |searcher, next| searcher.follow(next, patience))
                    .transpose()?;
            }
            Ok(())
        })
    }
}
