//! Real obstacles: whether a man can do his assignment in the plies that a partial picture gives him.
//!
//! Walls stand throughout the play, so a man's shortest way among the walls alone is a lower bound on
//! his plies. If every way that short meets an open man, that is a reason like any other, and the open
//! man's history is chosen. If it has a pawn change file, the pawn's victim is chosen.
//!
//! No real way is ruled out, because a man is kept only from what stays put during all his plies:
//! - the barriers: walls, and for the defender's series the man who will answer it;
//! - for a king, the squares that barriers attack with nothing between;
//! - in the attacker's series, the squares from which he would check with nothing between;
//! - for the last ply, the final position.

use super::partial::PartialPicture;
use super::pathfinder::{Pathfinder, Way};
use super::refine::Refiner;
use crate::board::{Bitboard, Color, Role, Square, attacks_of};
use crate::rules::Order;
use crate::search::pictures::assignment::{Assignment, End, Finale};
use crate::search::pictures::distances::Spot;
use crate::search::pictures::piece_list::{ManId, ManSet};

impl Refiner<'_> {
    /// One of `men` has an assignment whose route is unchecked.
    #[inline]
    pub fn unchecked_route(&mut self, partial: &mut PartialPicture, men: ManSet) -> bool {
        let man = (partial.unrouted & men).first().filter(|_| self.drawing.cuts.routes);
        man.map(|man| self.route(partial, man, Bitboard::EMPTY)).is_some()
    }

    /// Checks the route of a man who, as a pawn, captures on none of the `barred` squares.
    fn route(&mut self, partial: &mut PartialPicture, man: ManId, barred: Bitboard) {
        let (color, assignment) = (self.pieces.color(man), partial.assignments[man]);
        let (start, castling) = assignment.start(self.pieces.homes[man]);
        let barriers = partial.barriers[color].without(self.pieces.homes[man].square);
        let open = Pathfinder {
            distances: self.distances,
            color,
            blocked: self.denied(color, start, barriers),
            prey: self.distances.prey(color) & !barred,
            quiet_for: (self.drawing.schedule.order == Order::Series).then_some(self.king),
            approaches: self.approaches(partial, &assignment),
        };
        let Some(way) = open.way(start, &assignment, self.allowance(partial, man) - castling) else { return };
        let plies = assignment.plies.max(way.plies + castling);
        self.spend(partial, man, plies);

        let obstacle = self.obstacle(partial, color, start, &way);
        let unpaid = (way.captures & !assignment.stops).first();
        let is_clear = || {
            let blocked = open.blocked | self.denied(color, start, partial.open_homes);
            Pathfinder { blocked, prey: assignment.stops, ..open }
                .way(start, &assignment, plies - castling)
                .is_some()
        };
        match (obstacle, unpaid) {
            (_, Some(square)) if !is_clear() => {
                // The pawn takes some enemy there, or he never captures there.
                self.pawn_takes(partial, man, square);
                self.route(partial, man, barred.with(square));
            }
            (Some(obstacle), None) if !is_clear() => self.decide(partial, obstacle),
            _ => {
                partial.unrouted.remove(man);
                if plies > assignment.plies { self.refine(partial) } else { self.find_reason(partial) }
            }
        }
    }

    /// The squares from which a man can make the last ply, as a pawn and as a piece. Every other man
    /// but his victim is on his final square by then, and the king is not yet in check. A victim taken
    /// en passant might shield the king from a line, but only a pawn takes so, and he has no line.
    #[inline]
    fn approaches(&self, partial: &PartialPicture, assignment: &Assignment) -> (Bitboard, Bitboard) {
        let (End::Stands(end), false) = (assignment.end, assignment.finale == Finale::Unknown) else {
            return (Bitboard::FULL, Bitboard::FULL);
        };
        // In a series only a man at home can be taken, so he finds any other square empty.
        let finds_empty = self.drawing.schedule.order == Order::Series
            && !self.drawing.position.men().side(self.defender).contains(end.square);
        let shields = !if finds_empty { partial.empty.with(end.square) } else { partial.empty };
        let free = |role: Role| !partial.fixed & !attacks_of(self.king, role.of(self.defender), shields);
        (free(Role::Pawn), free(end.role) & attacks_of(end.square, end.role.of(self.attacker), partial.fixed))
    }

    /// The squares denied to a man by the residents of `standing`. A king also keeps off the
    /// squares that they attack from next door or by a leap, since nothing can shield him there.
    #[inline]
    fn denied(&self, color: Color, man: Spot, standing: Bitboard) -> Bitboard {
        let mut blocked = standing;
        if man.role == Role::King {
            for square in standing & self.drawing.position.men().side(!color) {
                blocked |= self.contact_attacks(!color, square);
            }
        }
        blocked
    }

    #[inline]
    fn contact_attacks(&self, color: Color, home: Square) -> Bitboard {
        let role = self.pieces.homes[self.pieces.resident(home)].role;
        attacks_of(home, role.of(color), Bitboard::FULL)
    }

    /// An open man who spoils the way.
    #[inline]
    fn obstacle(&self, partial: &PartialPicture, color: Color, man: Spot, way: &Way) -> Option<ManId> {
        let watcher = || {
            let enemies = partial.open_homes & self.drawing.position.men().side(!color);
            enemies.into_iter().find(|&home| self.contact_attacks(!color, home).intersects(way.squares))
        };
        // For an attacker, the one nearest his start gives up to 9% fewer partial pictures.
        let mut homes = (way.squares & partial.open_homes).into_iter();
        let square = if color == self.attacker {
            homes.min_by_key(|home| home.distance(man.square))
        } else {
            homes.next()
        };
        square
            .or_else(|| if man.role == Role::King { watcher() } else { None })
            .map(|home| self.pieces.resident(home))
    }
}
