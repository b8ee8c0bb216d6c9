//! Real obstacles: whether a man can do his task in the plies that a sketch gives him.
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

use super::artist::Artist;
use super::atlas::Spot;
use super::roster::{Cast, Man};
use super::sketch::Sketch;
use super::task::{End, Finale, Task};
use super::terrain::{Terrain, Way};
use crate::board::{Bitboard, Color, Role, Square, attacks_of};
use crate::rules::Order;

impl Artist<'_> {
    /// One of `men` has a task whose route is unchecked.
    #[inline]
    pub fn unchecked_route(&mut self, sketch: &mut Sketch, men: Cast) -> bool {
        let man = (sketch.unrouted & men).first().filter(|_| self.studio.cuts.routes);
        man.map(|man| self.route(sketch, man, Bitboard::EMPTY)).is_some()
    }

    /// Checks the route of a man who, as a pawn, captures on none of the `barred` squares.
    fn route(&mut self, sketch: &mut Sketch, man: Man, barred: Bitboard) {
        let (color, task) = (self.roster.color(man), sketch.tasks[man]);
        let (start, castling) = task.start(self.roster.homes[man]);
        let barriers = sketch.barriers[color].without(self.roster.homes[man].square);
        let open = Terrain {
            atlas: self.atlas,
            color,
            blocked: self.denied(color, start, barriers),
            prey: self.atlas.prey(color) & !barred,
            quiet_for: (self.studio.schedule.order == Order::Series).then_some(self.king),
            approaches: self.approaches(sketch, &task),
        };
        let Some(way) = open.way(start, &task, self.allowance(sketch, man) - castling) else { return };
        let plies = task.plies.max(way.plies + castling);
        sketch.slack[color] -= plies - task.plies;
        sketch.tasks[man].plies = plies;

        let obstacle = self.obstacle(sketch, color, start, &way);
        let unpaid = (way.captures & !task.stops).first();
        let is_clear = || {
            let blocked = open.blocked | self.denied(color, start, sketch.open_homes);
            Terrain { blocked, prey: task.stops, ..open }.way(start, &task, plies - castling).is_some()
        };
        match (obstacle, unpaid) {
            (_, Some(square)) if !is_clear() => {
                // The pawn takes some enemy there, or he never captures there.
                self.pawn_takes(sketch, man, square);
                self.route(sketch, man, barred.with(square));
            }
            (Some(obstacle), None) if !is_clear() => self.decide(sketch, obstacle),
            _ => {
                sketch.unrouted.remove(man);
                if plies > task.plies { self.refine(sketch) } else { self.find_reason(sketch) }
            }
        }
    }

    /// The squares from which a man can make the last ply, as a pawn and as a piece. Every other man
    /// but his victim is on his final square by then, and the king is not yet in check. A victim taken
    /// en passant might shield the king from a line, but only a pawn takes so, and he has no line.
    #[inline]
    fn approaches(&self, sketch: &Sketch, task: &Task) -> (Bitboard, Bitboard) {
        let (End::Stands(end), false) = (task.end, task.finale == Finale::Unknown) else {
            return (Bitboard::FULL, Bitboard::FULL);
        };
        // In a series only a man at home can be taken, so he finds any other square empty.
        let finds_empty = self.studio.schedule.order == Order::Series
            && !self.studio.position.men().side(self.defender).contains(end.square);
        let shields = !if finds_empty { sketch.empty.with(end.square) } else { sketch.empty };
        let free = |role: Role| !sketch.fixed & !attacks_of(self.king, role.of(self.defender), shields);
        (free(Role::Pawn), free(end.role) & attacks_of(end.square, end.role.of(self.attacker), sketch.fixed))
    }

    /// The squares denied to a man by the residents of `standing`. A king also keeps off the
    /// squares that they attack from next door or by a leap, since nothing can shield him there.
    #[inline]
    fn denied(&self, color: Color, man: Spot, standing: Bitboard) -> Bitboard {
        let mut blocked = standing;
        if man.role == Role::King {
            for square in standing & self.studio.position.men().side(!color) {
                blocked |= self.contact_attacks(!color, square);
            }
        }
        blocked
    }

    #[inline]
    fn contact_attacks(&self, color: Color, home: Square) -> Bitboard {
        let role = self.roster.homes[self.roster.resident(home)].role;
        attacks_of(home, role.of(color), Bitboard::FULL)
    }

    /// An open man who spoils the way.
    #[inline]
    fn obstacle(&self, sketch: &Sketch, color: Color, man: Spot, way: &Way) -> Option<Man> {
        let watcher = || {
            let enemies = sketch.open_homes & self.studio.position.men().side(!color);
            enemies.into_iter().find(|&home| self.contact_attacks(!color, home).intersects(way.squares))
        };
        let square = (way.squares & sketch.open_homes).first();
        square
            .or_else(|| if man.role == Role::King { watcher() } else { None })
            .map(|home| self.roster.resident(home))
    }
}
