//! The bound for defenders that a stalemate picture has taken on no known square.
//!
//! Each capture is a ply of the attacker, so they cannot outnumber his plies. And each happens on a
//! square where some attacker can capture and still do his task with all his colour's slack. So each
//! doomed man must get to such a square, and the plies that this adds to the men's needs come out of
//! the defender's slack.

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Spot, Steps};
use super::sieve::{Fit, Guide};
use super::task::{Progress, Task};
use crate::board::{Bitboard, Color, Rank, Role, forward};

/// One thread's memory of where men can capture.
#[derive(Default)]
pub struct Doom {
    grounds: FxHashMap<(Task, Progress, Steps), Bitboard>,
}

/// The memory is wiped at this size, which keeps it within a thread's allowance.
const REMEMBERED: usize = 3500;

impl Doom {
    /// Whether the attacker, with so many plies left, may yet take every doomed man of the picture.
    pub fn may_strike(
        &mut self,
        atlas: &Atlas,
        guide: &Guide,
        fit: &Fit,
        attacker: Color,
        plies: Steps,
    ) -> bool {
        let (gallery, trail) = (guide.gallery, guide.trail);
        let (picture, alive) = (gallery.picture(fit), trail.alive());
        let doomed = picture.doomed & alive;
        if doomed.first().is_none() {
            return true;
        }
        if (picture.gone & alive & gallery.roster.sides[!attacker]).size() > plies {
            return false;
        }
        let mut ground = Bitboard::EMPTY;
        for man in (gallery.roster.sides[attacker] & alive) - picture.still {
            if picture.busy.has(man) || fit.slack[attacker] > 0 {
                ground |= self.ground(
                    atlas,
                    attacker,
                    gallery.task(picture, man),
                    trail.progress(man),
                    fit.slack[attacker],
                );
            }
        }
        let passed = forward(!attacker, ground & attacker.relative_rank(Rank::Sixth));
        let mut slack = fit.slack[!attacker];
        doomed.into_iter().all(|man| {
            let (task, done) = (gallery.task(picture, man), trail.progress(man));
            let need = task.need(atlas, !attacker, done);
            let graves = if done.spot.role == Role::Pawn { ground | passed } else { ground };
            let reaches =
                |&more: &Steps| atlas.within(!attacker, done.spot, None, need + more).intersects(graves);
            // A man who has yet to castle is not where his distances start.
            task.castles != done.castled || (0..=slack).find(reaches).map(|more| slack -= more).is_some()
        })
    }

    /// The squares on which an attacker can capture and still do his task, with so many plies to spare.
    #[inline]
    fn ground(
        &mut self,
        atlas: &Atlas,
        color: Color,
        task: &Task,
        done: &Progress,
        slack: Steps,
    ) -> Bitboard {
        let task = Task { stops: task.stops & !done.took, ..*task };
        let done = Progress { took: Bitboard::EMPTY, ..*done };
        if self.grounds.len() >= REMEMBERED {
            self.grounds.clear();
        }
        *self
            .grounds
            .entry((task, done, slack))
            .or_insert_with(|| capture_squares(atlas, color, &task, &done, slack))
    }
}

fn capture_squares(atlas: &Atlas, color: Color, task: &Task, done: &Progress, slack: Steps) -> Bitboard {
    let allowance = task.need(atlas, color, done) + slack;
    let start: Spot = if task.castles == done.castled { done.spot } else { task.start(done.spot).0 };
    let fits =
        |&square: &_| Task { stops: task.stops.with(square), ..*task }.need(atlas, color, done) <= allowance;
    atlas.within(color, start, None, allowance).into_iter().filter(fits).collect()
}
