//! The bound for defenders that a stalemate picture has taken on no known square.
//!
//! Each capture is a ply of the attacker, so they cannot outnumber his plies. And each happens on a
//! square where some attacker can capture and still do his assignment with all his colour's slack. So each
//! unplaced victim must get to such a square, and the plies that this adds to the men's needs come out of
//! the defender's slack.

use rustc_hash::FxHashMap;

use super::{Fit, Guide};
use crate::board::{Bitboard, Color, Rank, Role, forward};
use crate::search::pictures::assignment::{Assignment, ManHistory};
use crate::search::pictures::distances::{Distances, Spot, Steps};

/// One thread's memory of where men can capture.
#[derive(Default)]
pub struct CaptureBound {
    grounds: FxHashMap<(Assignment, ManHistory, Steps), Bitboard>,
}

/// The memory is wiped at this size, which keeps it within a thread's allowance.
const REMEMBERED: usize = 3500;

impl CaptureBound {
    /// Whether the attacker, with `plies` left, may yet take every unplaced victim of the picture.
    pub fn allows(
        &mut self,
        distances: &Distances,
        guide: &Guide,
        fit: &Fit,
        attacker: Color,
        plies: Steps,
    ) -> bool {
        let (set, trail) = (guide.set, guide.trail);
        let (picture, alive) = (set.picture(fit), trail.alive());
        let unplaced_victims = picture.unplaced_victims & alive;
        if unplaced_victims.first().is_none() {
            return true;
        }
        if (picture.gone & alive & set.pieces.sides[!attacker]).size() > plies {
            return false;
        }
        let mut ground = Bitboard::EMPTY;
        for man in (set.pieces.sides[attacker] & alive) - picture.still {
            if picture.busy.has(man) || fit.slack[attacker] > 0 {
                ground |= self.ground(
                    distances,
                    attacker,
                    set.assignment(picture, man),
                    &trail.history(man),
                    fit.slack[attacker],
                );
            }
        }
        let passed = forward(!attacker, ground & attacker.relative_rank(Rank::Sixth));
        let mut slack = fit.slack[!attacker];
        unplaced_victims.into_iter().all(|man| {
            let (assignment, done) = (set.assignment(picture, man), &trail.history(man));
            let need = assignment.need(distances, !attacker, done);
            let targets = if done.spot.role == Role::Pawn { ground | passed } else { ground };
            let reaches =
                |&more: &Steps| distances.within(!attacker, done.spot, None, need + more).intersects(targets);
            // A man who has yet to castle is not where his distances start.
            assignment.castles != done.castled
                || (0..=slack).find(reaches).map(|more| slack -= more).is_some()
        })
    }

    /// The squares on which an attacker can capture and still do his assignment, with `slack` plies to spare.
    #[inline]
    fn ground(
        &mut self,
        distances: &Distances,
        color: Color,
        assignment: &Assignment,
        done: &ManHistory,
        slack: Steps,
    ) -> Bitboard {
        let assignment = Assignment { stops: assignment.stops & !done.took, ..*assignment };
        let done = ManHistory { took: Bitboard::EMPTY, ..*done };
        if self.grounds.len() >= REMEMBERED {
            self.grounds.clear();
        }
        *self
            .grounds
            .entry((assignment, done, slack))
            .or_insert_with(|| capture_squares(distances, color, &assignment, &done, slack))
    }
}

fn capture_squares(
    distances: &Distances,
    color: Color,
    assignment: &Assignment,
    done: &ManHistory,
    slack: Steps,
) -> Bitboard {
    let allowance = assignment.need(distances, color, done) + slack;
    let start: Spot =
        if assignment.castles == done.castled { done.spot } else { assignment.start(done.spot).0 };
    let fits = |&square: &_| {
        Assignment { stops: assignment.stops.with(square), ..*assignment }.need(distances, color, done)
            <= allowance
    };
    distances.within(color, start, None, allowance).into_iter().filter(fits).collect()
}
