//! What pawns need of other men: a victim for each change of file, and a way past a pawn that faces them.

use super::artist::Artist;
use super::roster::Man;
use super::sketch::Sketch;
use super::task::{End, Task};
use crate::board::{Bitboard, Color, Men, Role, Square, attacks, pawn_attacks};
use crate::rules::Order;

/// The squares of each white pawn and a black pawn that faces him on his file.
pub fn facing_pawns(men: &Men) -> Vec<(Square, Square)> {
    let facing = |white: Square| {
        let on_file = men.of(Color::Black, Role::Pawn) & white.file();
        on_file.into_iter().find(|&black| black > white).map(|black| (white, black))
    };
    men.of(Color::White, Role::Pawn).into_iter().filter_map(facing).collect()
}

/// One of two pawns that face each other.
struct Facing {
    man: Man,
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
    /// task allows that he does or is. More than the lane's length means that he cannot stay in it.
    fn advance(&self, other: &Facing, task: &Task) -> Option<u32> {
        match task.end {
            _ if task.stops.intersects(self.exits(other)) => None,
            End::Falls(square) if self.lane.contains(square) => None,
            End::Doomed => None,
            End::Stands(end)
                if task.stops.is_empty() && end.role == Role::Pawn && self.lane.contains(end.square) =>
            {
                Some(end.square.distance(self.home))
            }
            End::Unknown if task.stops.is_empty() => Some(1),
            _ => Some(8),
        }
    }
}

impl Artist<'_> {
    /// Two pawns that face each other both move, and their tasks do not leave them facing. Neither can
    /// pass the other, so one captures his way out of the lane between their homes, or is taken in it.
    pub fn pawns_collide(&mut self, sketch: &Sketch) -> bool {
        debug_assert!(sketch.evicted.first().is_none());
        let movers = self.roster.everyone() - sketch.open - sketch.still;
        let collision =
            self.studio.facing_pawns.iter().find_map(|&(white, black)| {
                let lane = attacks::between(white, black).with(white).with(black);
                let [white, black] = [(Color::White, white), (Color::Black, black)]
                    .map(|(color, home)| Facing { man: self.roster.resident(home), color, home, lane });
                let advance = |pawn: &Facing, other| {
                    movers.has(pawn.man).then(|| pawn.advance(other, &sketch.tasks[pawn.man]))?
                };
                (advance(&white, &black)? + advance(&black, &white)? >= white.home.distance(black.home))
                    .then_some([white, black])
            });
        let Some([white, black]) = &collision else { return false };
        for (pawn, other) in [(white, black), (black, white)] {
            for exit in pawn.exits(other) {
                self.pawn_takes(sketch, pawn.man, exit);
            }
            if sketch.free(movers).has(pawn.man) {
                for square in pawn.lane.without(pawn.home).without(other.home) {
                    if let Some(next) = self.fall_after_moving(sketch, pawn.man, End::Falls(square)) {
                        self.any_taker(&next, !pawn.color, square, |_, _| {});
                    }
                }
            }
        }
        true
    }

    /// Branches on each victim of a capture that the pawn makes on `square`, which is not yet his stop.
    pub fn pawn_takes(&mut self, sketch: &Sketch, pawn: Man, square: Square) {
        debug_assert!(!sketch.tasks[pawn].stops.contains(square));
        let color = self.roster.color(pawn);
        let prey_moves = !(self.studio.schedule.order == Order::Answered && color == self.defender);
        let Some(taking) = self.add_stop(sketch, pawn, square) else { return };
        for victim in self.roster.sides[!color] - self.roster.kings - sketch.placed {
            if sketch.is_undecided(victim) && self.roster.homes[victim].square == square {
                let mut next = taking.clone();
                self.fall_at_home(&mut next, victim);
                self.refine(&mut next);
            }
            // En passant is among these: the victim's double step costs what a single step to
            // the passed square does. A man whose fall is known fell to another, or elsewhere.
            if prey_moves
                && !matches!(sketch.tasks[victim].end, End::Falls(_))
                && self.ranges.within(victim, None, self.allowance(sketch, victim)).contains(square)
                && let Some(next) = &mut self.fall_after_moving(&taking, victim, End::Falls(square))
            {
                self.refine(next);
            }
        }
    }
}
