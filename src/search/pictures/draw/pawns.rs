//! What pawns need of other men: a victim for each change of file, and a way past a pawn that faces them.

use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Color, Role, Square, attacks, pawn_attacks};
use crate::rules::Order;
use crate::search::pictures::assignment::{Assignment, End};
use crate::search::pictures::piece_list::ManId;

/// One of two pawns that face each other.
struct Facing {
    man: ManId,
    color: Color,
    home: Square,
    /// The two homes and the squares between.
    lane: Bitboard,
}

impl Facing {
    /// Where a capture takes him out of the lane.
    fn exits(&self, other: &Facing) -> Bitboard {
        pawn_attacks(self.color, self.lane.without(other.home))
    }

    /// How far he must advance if he never leaves the lane and is not taken in it, or `None` if the
    /// assignment allows that he does or is. More than the lane's length means that he cannot stay in it.
    fn advance(&self, other: &Facing, assignment: &Assignment) -> Option<u32> {
        match assignment.end {
            _ if assignment.stops.intersects(self.exits(other)) => None,
            End::Falls(square) if self.lane.contains(square) => None,
            End::FallsAnywhere => None,
            End::Stands(end)
                if assignment.stops.is_empty()
                    && end.role == Role::Pawn
                    && self.lane.contains(end.square) =>
            {
                Some(end.square.distance(self.home))
            }
            End::Unknown if assignment.stops.is_empty() => Some(1),
            _ => Some(8),
        }
    }
}

impl Refiner<'_> {
    /// Two pawns that face each other both move, and their assignments do not leave them facing. Neither can
    /// pass the other, so one captures his way out of the lane between their homes, or is taken in it.
    pub fn pawns_collide(&mut self, partial: &PartialPicture) -> bool {
        debug_assert!(partial.evicted.first().is_none());
        let movers = self.pieces.everyone() - partial.open - partial.still;
        let collision =
            self.drawing.facing_pawns.iter().find_map(|&(white, black)| {
                let lane = attacks::between(white, black).with(white).with(black);
                let [white, black] = [(Color::White, white), (Color::Black, black)]
                    .map(|(color, home)| Facing { man: self.pieces.resident(home), color, home, lane });
                let advance = |pawn: &Facing, other| {
                    movers.has(pawn.man).then(|| pawn.advance(other, &partial.assignments[pawn.man]))?
                };
                (advance(&white, &black)? + advance(&black, &white)? >= white.home.distance(black.home))
                    .then_some([white, black])
            });
        let Some([white, black]) = &collision else { return false };
        for (pawn, other) in [(white, black), (black, white)] {
            for exit in pawn.exits(other) {
                self.pawn_takes(partial, pawn.man, exit);
            }
            if partial.free(movers).has(pawn.man) {
                for square in pawn.lane.without(pawn.home).without(other.home) {
                    if let Some(next) = self.fall_after_moving(partial, pawn.man, End::Falls(square)) {
                        self.any_taker(&next, !pawn.color, square, |_, _| {});
                    }
                }
            }
        }
        true
    }

    /// Branches on each victim of a capture that the pawn makes on `square`, which is not yet his stop.
    pub fn pawn_takes(&mut self, partial: &PartialPicture, pawn: ManId, square: Square) {
        debug_assert!(!partial.assignments[pawn].stops.contains(square));
        let color = self.pieces.color(pawn);
        let prey_moves = !(self.drawing.schedule.order == Order::Answered && color == self.defender);
        let Some(taking) = self.assign(partial, pawn, partial.assignments[pawn].with_stop(square)) else {
            return;
        };
        for victim in self.pieces.sides[!color] - self.pieces.kings - partial.placed {
            if partial.is_undecided(victim) && self.pieces.homes[victim].square == square {
                let mut next = taking.clone();
                self.fall_at_home(&mut next, victim);
                self.refine(&mut next);
            }
            // En passant is among these: the victim's double step costs what a single step to
            // the passed square does. A man whose fall is known fell to another, or elsewhere.
            if prey_moves
                && !matches!(partial.assignments[victim].end, End::Falls(_))
                && self.reach.within(victim, None, self.allowance(partial, victim)).contains(square)
                && let Some(next) = &mut self.fall_after_moving(&taking, victim, End::Falls(square))
            {
                self.refine(next);
            }
        }
    }
}
