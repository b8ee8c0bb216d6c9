//! The first branchings: who castles, where the king ends, and what the last ply is.

use arrayvec::ArrayVec;

use super::artist::Artist;
use super::atlas::Spot;
use super::roster::Man;
use super::sketch::Sketch;
use super::task::{End, Finale, Task};
use crate::board::{
    Bitboard, Color, Rank, Role, Square, attacks, attacks_of, castling_king, castling_rook, forward, slides,
};
use crate::rules::Goal;

impl Artist<'_> {
    /// Draws this artist's share of all the pictures.
    pub fn draw(&mut self) {
        let Some(king) = self.roster.king(self.defender) else { return };
        let blank = Sketch::blank(self.studio.position.men(), self.roster, self.studio.budget);
        for sketch in self.castlings(blank, self.attacker) {
            for sketch in self.castlings(sketch, self.defender) {
                self.ranges.measure(self.atlas, self.roster, &sketch);
                for square in self.reach(&sketch, king, Role::King) {
                    self.king = square;
                    self.cover.forget();
                    self.put(&sketch, king, Spot::new(Role::King, square), Artist::last_plies);
                }
            }
        }
        self.report();
    }

    /// A colour castles on one wing, on the other, or not at all. After this no distance involves castling.
    fn castlings(&self, sketch: Sketch, color: Color) -> ArrayVec<Sketch, 3> {
        let castle = |rook: Square| {
            let king = self.roster.king(color)?;
            let (from, to) = castling_king(rook);
            let task = |square| Task { castles: Some(square), ..Task::default() };
            let next = self.assign(&sketch, king, task(to))?;
            let mut next = self.assign(&next, self.roster.resident(rook), task(castling_rook(to).1))?;
            next.evict(self.roster, attacks::between(from, rook));
            Some(next)
        };
        let mut sketches: ArrayVec<_, 3> =
            self.studio.position.castling(color).into_iter().filter_map(castle).collect();
        sketches.push(sketch);
        sketches
    }

    /// The king is not in check before the last ply. So a mating ply either uncovers a line, or gives
    /// the only check with the man that it moves.
    fn last_plies(&mut self, sketch: &mut Sketch) {
        if self.studio.schedule.goal == Goal::Stalemate {
            return self.refine(sketch);
        }
        for man in sketch.free(self.roster.sides[self.attacker] - self.roster.kings) {
            for &role in self.roster.roles(man) {
                for square in self.checking_squares(sketch, role) & self.reach(sketch, man, role) {
                    self.direct_check(sketch, man, Spot::new(role, square));
                    if slides(role) && square.distance(self.king) > 1 {
                        self.put_checker(sketch, man, Spot::new(role, square), |artist, next| {
                            artist.discoveries(next, square)
                        });
                    }
                }
            }
        }
    }

    fn checking_squares(&self, sketch: &Sketch, role: Role) -> Bitboard {
        attacks_of(self.king, role.of(self.defender), sketch.fixed)
    }

    fn put_checker(
        &mut self,
        sketch: &Sketch,
        man: Man,
        spot: Spot,
        mut then: impl FnMut(&mut Self, &mut Sketch),
    ) {
        self.put(sketch, man, spot, |artist, next| {
            next.checkers.add(spot.square);
            next.clear(artist.roster, attacks::between(spot.square, artist.king));
            then(artist, next);
        });
    }

    fn direct_check(&mut self, sketch: &Sketch, man: Man, spot: Spot) {
        let task = sketch.tasks[man];
        // A rook can give check by castling, which is no ply of his own.
        let finale = if task.castles.is_some() { Finale::Unknown } else { Finale::Arrives };
        if let Some(next) = self.assign(sketch, man, Task { finale, ..task }) {
            self.put_checker(&next, man, spot, Artist::refine);
        }
    }

    /// The last ply takes a man off the line from `checker`: the man that moves, or a pawn taken en
    /// passant. Castling uncovers nothing, since no line passes through a corner, and the rook
    /// lands on the only line through the king's home.
    fn discoveries(&mut self, sketch: &mut Sketch, checker: Square) {
        let may_be_single = self.may_cover(sketch);
        let line = attacks::between(checker, self.king);
        for man in sketch.free(self.roster.sides[self.attacker]) {
            let Some(plies) = self.allowance(sketch, man).checked_sub(1) else { continue };
            for &role in self.roster.roles(man) {
                // He cannot have stood where he gave check himself.
                let screens = line & !self.checking_squares(sketch, role);
                for square in screens & self.ranges.within(man, Some(role), plies) {
                    let from = Spot::new(role, square);
                    self.double_checks(sketch, man, from);
                    if may_be_single && let Some(next) = &mut self.leave(sketch, man, from) {
                        self.refine(next);
                    }
                }
            }
        }
        for square in line & self.attacker.relative_rank(Rank::Fifth) {
            self.en_passant_discoveries(sketch, square);
        }
    }

    /// The man who leaves `from` gives a second check.
    fn double_checks(&mut self, sketch: &Sketch, man: Man, from: Spot) {
        let roles = if from.role == Role::Pawn { self.roster.roles(man) } else { &[from.role] };
        for &role in roles.iter().filter(|&&role| role != Role::King) {
            let landings =
                self.atlas.within(self.attacker, from, Some(role), 1) & !(sketch.fixed | sketch.empty);
            for square in landings & self.checking_squares(sketch, role) {
                if let Some(next) = self.leave(sketch, man, from) {
                    self.put_checker(&next, man, Spot::new(role, square), Artist::refine);
                }
            }
        }
    }

    /// The sketch in which the man makes the last ply, from this spot.
    fn leave(&self, sketch: &Sketch, man: Man, from: Spot) -> Option<Sketch> {
        self.assign(sketch, man, Task { finale: Finale::Leaves(from), ..sketch.tasks[man] })
    }

    /// The last ply takes en passant a pawn on `square`.
    fn en_passant_discoveries(&mut self, sketch: &Sketch, square: Square) {
        let Some(passed) = forward(self.attacker, square.into()).first() else { return };
        let home =
            forward(self.attacker, passed.into()) & self.studio.position.men().of(self.defender, Role::Pawn);
        let Some(victim) = home.first().map(|home| self.roster.resident(home)) else { return };
        if (sketch.fixed | sketch.empty).contains(passed) {
            return;
        }
        let Some(sketch) = self.fall_after_moving(sketch, victim, End::Falls(passed)) else { return };
        for man in sketch.free(self.roster.sides[self.attacker]) {
            if self.roster.homes[man].role != Role::Pawn {
                continue;
            }
            for from in attacks::pawn_attacks(self.defender, passed) {
                let finale = Finale::Leaves(Spot::new(Role::Pawn, from));
                let task = Task { finale, stops: passed.into(), ..sketch.tasks[man] };
                let Some(next) = self.assign(&sketch, man, task) else { continue };
                self.put(&next, man, Spot::new(Role::Pawn, passed), |artist, next| {
                    artist.second_discoveries(next, from);
                    artist.refine(next);
                });
            }
        }
    }

    /// The pawn that takes en passant uncovers a second line, through `from`. He cannot give check
    /// himself: a king that he attacked would be a knight's move from his victim, on no line.
    fn second_discoveries(&mut self, sketch: &Sketch, from: Square) {
        for man in sketch.free(self.roster.sides[self.attacker]) {
            for &role in self.roster.roles(man).iter().filter(|&&role| slides(role)) {
                for square in self.checking_squares(sketch, role) & self.reach(sketch, man, role) {
                    if attacks::between(square, self.king).contains(from) {
                        self.put_checker(sketch, man, Spot::new(role, square), Artist::refine);
                    }
                }
            }
        }
    }
}
