//! The first branchings: who castles, where the king ends, and what the last ply is.

use arrayvec::ArrayVec;

use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{
    Bitboard, Color, Rank, Role, Square, attacks, castling_king, castling_rook, checking_squares, forward,
    slides,
};
use crate::rules::Goal;
use crate::search::pictures::assignment::{Assignment, End, Finale};
use crate::search::pictures::distances::Spot;
use crate::search::pictures::piece_list::ManId;

impl Refiner<'_> {
    /// Draws this thread's share of all the pictures.
    pub fn draw(&mut self) {
        let Some(king) = self.pieces.king(self.defender) else { return };
        let blank = PartialPicture::blank(
            self.drawing.position.men(),
            self.pieces,
            self.drawing.budget,
            self.drawing.later,
        );
        for partial in self.castlings(blank, self.attacker) {
            for partial in self.castlings(partial, self.defender) {
                self.reach.measure(self.distances, self.pieces, &partial);
                for square in self.reach(&partial, king, Role::King) {
                    if !self.drawing.finishes.has_king(square) {
                        continue;
                    }
                    self.king = square;
                    self.cover.forget();
                    self.put(&partial, king, Spot::new(Role::King, square), Refiner::last_plies);
                }
            }
        }
        self.report();
    }

    /// A colour castles on one wing, on the other, or not at all. After this no distance involves castling.
    fn castlings(&self, partial: PartialPicture, color: Color) -> ArrayVec<PartialPicture, 3> {
        let castle = |rook: Square| {
            let king = self.pieces.king(color)?;
            let (from, to) = castling_king(rook);
            let assignment = |square| Assignment { castles: Some(square), ..Assignment::default() };
            let next = self.assign(&partial, king, assignment(to))?;
            let mut next = self.assign(&next, self.pieces.resident(rook), assignment(castling_rook(to).1))?;
            next.evict(self.pieces, attacks::between(from, rook));
            Some(next)
        };
        let mut partials: ArrayVec<_, 3> =
            self.drawing.position.castling(color).into_iter().filter_map(castle).collect();
        partials.push(partial);
        partials
    }

    /// The king is not in check before the last ply. So a mating ply either uncovers a line, or gives
    /// the only check with the man that it moves.
    fn last_plies(&mut self, partial: &mut PartialPicture) {
        if self.drawing.schedule.goal == Goal::Stalemate {
            return self.refine(partial);
        }
        let checks = self.checks(partial);
        for man in partial.free(self.pieces.sides[self.attacker] - self.pieces.kings) {
            // A discovery is another man's ply, and none owes one yet but for castling. So the checker must spare one.
            let early = (partial.assignments[man].plies + partial.slack[self.attacker]).checked_sub(1);
            for &role in self.pieces.roles(man) {
                let ambushes =
                    early.filter(|_| slides(role)).map(|plies| self.reach.within(man, Some(role), plies));
                let ambushes = ambushes.unwrap_or_default() & !attacks::king_attacks(self.king);
                for square in checks[role as usize - 1] & self.reach(partial, man, role) {
                    // A rook can give check by castling, which is no ply of his own.
                    let castles = partial.assignments[man].castles.is_some();
                    let finale = if castles { Finale::Unknown } else { Finale::Arrives };
                    self.last_checker(partial, man, Spot::new(role, square), finale);
                    if ambushes.contains(square) {
                        self.put_checker(partial, man, Spot::new(role, square), |refiner, next| {
                            refiner.discoveries(next, square)
                        });
                    }
                }
            }
        }
    }

    /// The squares from which each role would check, past the placed men. For the king, those on which he may not stand.
    #[inline]
    fn checks(&self, partial: &PartialPicture) -> [Bitboard; 6] {
        let mut squares = checking_squares(self.king, self.attacker, partial.fixed);
        squares[Role::King as usize - 1] = attacks::king_attacks(self.king);
        squares
    }

    fn put_checker(
        &mut self,
        partial: &PartialPicture,
        man: ManId,
        spot: Spot,
        mut then: impl FnMut(&mut Self, &mut PartialPicture),
    ) {
        self.put(partial, man, spot, |refiner, next| {
            next.add_checker(refiner.pieces, spot.square, refiner.king);
            then(refiner, next);
        });
    }

    /// The last ply brings the man to `spot`, where he gives check. Any other checker is placed.
    fn last_checker(&mut self, partial: &PartialPicture, man: ManId, spot: Spot, finale: Finale) {
        if self.may_cover_with(partial, man, spot) {
            self.move_to(partial, man, spot, finale, |refiner, next| {
                next.add_checker(refiner.pieces, spot.square, refiner.king);
                refiner.refine(next);
            });
        }
    }

    /// The last ply takes a man off the line from `checker`: the man that moves, or a pawn taken en
    /// passant. Castling uncovers nothing, since no line passes through a corner, and the rook
    /// lands on the only line through the king's home.
    fn discoveries(&mut self, partial: &mut PartialPicture, checker: Square) {
        let (line, checks) = (attacks::between(checker, self.king), self.checks(partial));
        // He cannot have stood where he gave check himself.
        let screens = checks.map(|squares| line & !squares);
        let mut may_be_single = None;
        for man in partial.free(self.pieces.sides[self.attacker]) {
            let plies = self.allowance(partial, man).checked_sub(1);
            let Some(plies) = plies.filter(|&plies| self.reach.meets(man, plies, &screens)) else { continue };
            for &role in self.pieces.roles(man) {
                for square in screens[role as usize - 1] & self.reach.within(man, Some(role), plies) {
                    let from = Spot::new(role, square);
                    self.double_checks(partial, man, from, &checks);
                    if *may_be_single.get_or_insert_with(|| self.may_cover(partial)) {
                        let assignment =
                            Assignment { finale: Finale::Leaves(from), ..partial.assignments[man] };
                        self.with_assignment(partial, man, assignment, Refiner::refine);
                    }
                }
            }
        }
        for square in line & self.attacker.relative_rank(Rank::Fifth) {
            self.en_passant_discoveries(partial, square);
        }
    }

    /// The man who leaves `from` gives a second check.
    fn double_checks(&mut self, partial: &PartialPicture, man: ManId, from: Spot, checks: &[Bitboard; 6]) {
        let roles = if from.role == Role::Pawn { self.pieces.roles(man) } else { &[from.role] };
        for &role in roles.iter().filter(|&&role| role != Role::King) {
            let landings =
                self.distances.within(self.attacker, from, Some(role), 1) & !(partial.fixed | partial.empty);
            for square in landings & checks[role as usize - 1] {
                self.last_checker(partial, man, Spot::new(role, square), Finale::Leaves(from));
            }
        }
    }

    /// The last ply takes en passant a pawn on `square`.
    fn en_passant_discoveries(&mut self, partial: &PartialPicture, square: Square) {
        let Some(passed) = forward(self.attacker, square.into()).first() else { return };
        let home =
            forward(self.attacker, passed.into()) & self.drawing.position.men().of(self.defender, Role::Pawn);
        let Some(victim) = home.first().map(|home| self.pieces.resident(home)) else { return };
        if (partial.fixed | partial.empty).contains(passed) {
            return;
        }
        let Some(partial) = self.fall_after_moving(partial, victim, End::Falls(passed)) else { return };
        for man in partial.free(self.pieces.sides[self.attacker]) {
            if self.pieces.homes[man].role != Role::Pawn {
                continue;
            }
            for from in attacks::pawn_attacks(self.defender, passed) {
                let finale = Finale::Leaves(Spot::new(Role::Pawn, from));
                let assignment = Assignment { finale, stops: passed.into(), ..partial.assignments[man] };
                let Some(next) = self.assign(&partial, man, assignment) else { continue };
                self.put(&next, man, Spot::new(Role::Pawn, passed), |refiner, next| {
                    refiner.second_discoveries(next, from);
                    refiner.refine(next);
                });
            }
        }
    }

    /// The pawn that takes en passant uncovers a second line, through `from`. He cannot give check
    /// himself: a king that he attacked would be a knight's move from his victim, on no line.
    fn second_discoveries(&mut self, partial: &PartialPicture, from: Square) {
        for man in partial.free(self.pieces.sides[self.attacker]) {
            for &role in self.pieces.roles(man).iter().filter(|&&role| slides(role)) {
                for square in self.checks(partial)[role as usize - 1] & self.reach(partial, man, role) {
                    if attacks::between(square, self.king).contains(from) {
                        self.put_checker(partial, man, Spot::new(role, square), Refiner::refine);
                    }
                }
            }
        }
    }
}
