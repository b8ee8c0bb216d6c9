//! Real obstacles: whether a man can do his task in the plies that a sketch gives him.
//!
//! Walls stand throughout the play, so a man's shortest way among the walls alone is a lower bound on
//! his plies. If every way that short meets an open man, that is a reason like any other, and the open
//! man's history is chosen. If it has a pawn change file, the pawn's victim is chosen. Men that move
//! are nobody's obstacles, and stops and ends are passable, so no real way is ever ruled out.

use super::artist::Artist;
use super::atlas::Spot;
use super::roster::Man;
use super::sketch::Sketch;
use super::task::End;
use super::terrain::{Terrain, Way};
use crate::board::{Bitboard, Color, Role, Square, attacks};
use crate::rules::Order;

impl Artist<'_> {
    /// Checks the route of a man who, as a pawn, captures on none of the `barred` squares.
    pub fn route(&mut self, sketch: &mut Sketch, man: Man, barred: Bitboard) {
        let (color, task) = (self.roster.color(man), sketch.tasks[man]);
        let (start, castling) = task.start(self.roster.homes[man]);
        let barriers = sketch.barriers[color].without(self.roster.homes[man].square);
        let open = self.terrain(color, start, barriers, self.atlas.prey(color) & !barred);
        let Some(way) = open.way(start, &task, self.allowance(sketch, man) - castling) else { return };
        let plies = task.plies.max(way.plies + castling);
        sketch.slack[color] -= plies - task.plies;
        sketch.tasks[man].plies = plies;

        let obstacle = self.obstacle(sketch, color, start, &way);
        let unpaid = (way.captures & !task.stops).first();
        let is_clear = || {
            let crowded = self.terrain(color, start, barriers | sketch.open_homes, task.stops);
            crowded.way(start, &task, plies - castling).is_some()
        };
        match (obstacle, unpaid) {
            (_, Some(square)) if !is_clear() => self.pawn_capture(sketch, man, square, barred),
            (Some(obstacle), None) if !is_clear() => self.decide(sketch, obstacle),
            _ => {
                sketch.unrouted.remove(man);
                match sketch.unrouted.first() {
                    _ if plies > task.plies => self.refine(sketch),
                    Some(next) => self.route(sketch, next, Bitboard::EMPTY),
                    None => self.find_reason(sketch),
                }
            }
        }
    }

    /// The board with the residents of `standing` at home throughout. A king also keeps off the
    /// squares that they attack from next door or by a leap, since nothing can shield him there.
    #[inline]
    fn terrain(&self, color: Color, man: Spot, standing: Bitboard, prey: Bitboard) -> Terrain {
        let mut blocked = standing;
        if man.role == Role::King {
            for square in standing & self.studio.position.men().side(!color) {
                blocked |= self.contact_attacks(!color, square);
            }
        }
        Terrain { color, blocked, prey }
    }

    #[inline]
    fn contact_attacks(&self, color: Color, home: Square) -> Bitboard {
        let role = self.roster.homes[self.roster.resident(home)].role;
        attacks::attacks(home, role.of(color), Bitboard::FULL)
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

    /// The pawn takes some enemy on `square`, or he never captures there.
    fn pawn_capture(&mut self, sketch: &mut Sketch, pawn: Man, square: Square, barred: Bitboard) {
        let color = self.roster.color(pawn);
        let prey_moves = !(self.studio.schedule.order == Order::Answered && color == self.defender);
        if let Some(taking) = self.add_stop(sketch, pawn, square) {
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
                    && self.within(sketch, victim, None, self.allowance(sketch, victim)).contains(square)
                    && let Some(next) = &mut self.fall_after_moving(&taking, victim, End::Falls(square))
                {
                    self.refine(next);
                }
            }
        }
        self.route(sketch, pawn, barred.with(square));
    }
}
