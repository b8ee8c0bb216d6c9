//! The reasons peculiar to selfmates: before the last ply, the attacker must have no ply but a mate.
//!
//! Either he is in check and the last ply parries it, or he is in zugzwang. In both cases a *harmless* ply, which
//! is legal and could give no check however the picture is completed, is a reason. The position before the last ply
//! is the final one, but that the last mover stands on his origin, and his landing is empty or holds his victim.
//! Where either is unknown, it is taken to be whatever stops the most plies.

use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Color, Rank, Role, Square, attacks, attacks_of, forward, slides};
use crate::rules::{Goal, Laws, Order, Reflex, Schedule};
use crate::search::pictures::assignment::{Assignment, End, Finale};
use crate::search::pictures::distances::{Spot, Steps};
use crate::search::pictures::piece_list::ManId;

/// Whether the play ends with an orthodox ply of the defender, after which every ply of the attacker must mate. A
/// reflex duty needs only one that does.
pub fn is_plain_selfmate(schedule: &Schedule) -> bool {
    schedule.forced_answer
        && (schedule.goal, schedule.reflex, schedule.laws) == (Goal::Mate, Reflex::No, Laws::ORTHODOX)
        && matches!(schedule.order, Order::Alternate | Order::Answered)
        && schedule.is_simple()
}

/// Why the attacker has to mate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compulsion {
    Unknown,
    /// He is in check. The last ply's victim, if it has one, may guard these squares.
    Check(Bitboard),
    Zugzwang,
    /// The picture does not say.
    Ignored,
}

/// What a partial picture says of the last ply.
#[derive(Clone, Copy)]
struct LastPly {
    man: ManId,
    origin: Option<Spot>,
    landing: Spot,
    /// The squares that are known to be occupied before it.
    fixed: Bitboard,
    /// Where the attacker's king stands before it.
    king: Option<Square>,
}

impl Refiner<'_> {
    /// `None` until the last mover is placed. A rook who has castled is not named as such, and is never found.
    fn last_ply(&self, partial: &PartialPicture) -> Option<LastPly> {
        let man = self.last_mover(partial)?;
        let Assignment { end: End::Stands(landing), finale, .. } = partial.assignments[man] else {
            return None;
        };
        let origin = if let Finale::Leaves(spot) = finale { Some(spot) } else { None };
        let fixed = partial.fixed.without(landing.square) | Bitboard::from_iter(origin.map(|it| it.square));
        let king = if landing.role == Role::King {
            origin.map(|it| it.square)
        } else {
            partial.board.king(self.attacker)
        };
        Some(LastPly { man, origin, landing, fixed, king })
    }

    fn last_mover(&self, partial: &PartialPicture) -> Option<ManId> {
        self.pieces.sides[self.attacker]
            .into_iter()
            .find(|&man| partial.assignments[man].finale != Finale::Unknown)
    }

    /// The partial picture does not say why the attacker has to mate. The last mover and the attacker's king are
    /// placed first.
    pub fn unknown_compulsion(&mut self, partial: &mut PartialPicture) -> bool {
        if partial.compulsion != Compulsion::Unknown {
            return false;
        }
        let Some(mover) = self.last_mover(partial) else { return false };
        let mut unplaced = [Some(mover), self.pieces.king(self.attacker)].into_iter().flatten();
        if let Some(man) = unplaced.find(|&man| !partial.placed.has(man)) {
            self.put_anywhere(partial, man, &[Bitboard::FULL; 6]);
            return true;
        }
        let Some(last) = self.last_ply(partial) else { return false };
        self.last_ply_en_passant(partial, last);
        if let Some(king) = last.king {
            self.checker_is_taken(partial, last, king);
            partial.compulsion = Compulsion::Check(Bitboard::EMPTY);
            self.checker_remains(partial, last, king);
        }
        partial.compulsion = Compulsion::Zugzwang;
        self.find_reason(partial);
        true
    }

    /// A capture en passant leaves a third square empty, so no more is said of it than who falls.
    fn last_ply_en_passant(&mut self, partial: &PartialPicture, last: LastPly) {
        let Spot { role, square } = last.landing;
        let home = forward(self.attacker, square.into()) & self.defender.relative_rank(Rank::Second);
        let pawn = (home & self.drawing.position.men().of(self.defender, Role::Pawn)).first();
        if let Some(victim) = pawn.filter(|_| role == Role::Pawn).map(|home| self.pieces.resident(home))
            && let Some(next) = &mut self.falls_last(partial, last, victim, 0)
        {
            next.compulsion = Compulsion::Ignored;
            self.refine(next);
        }
    }

    /// The partial picture in which the last ply takes `victim`, who has made at least `plies` plies.
    fn falls_last(
        &self,
        partial: &PartialPicture,
        last: LastPly,
        victim: ManId,
        plies: Steps,
    ) -> Option<PartialPicture> {
        let (assignment, end) = (partial.assignments[victim], End::Falls(last.landing.square));
        let is_possible = match assignment.end {
            End::Unknown => true,
            known => known == end && (plies == 0 || !partial.still.has(victim)),
        };
        let mut next = is_possible.then(|| {
            self.assign(partial, last.man, partial.assignments[last.man].with_stop(last.landing.square))
        })??;
        if !partial.still.has(victim) {
            next = self.assign(
                &next,
                victim,
                Assignment { end, plies: plies.max(assignment.plies), ..assignment },
            )?;
            next.gone.add(victim);
        }
        Some(next)
    }

    /// The last ply takes a man who gives check. Whoever lived on the landing has had his history chosen.
    fn checker_is_taken(&mut self, partial: &PartialPicture, last: LastPly, king: Square) {
        let square = last.landing.square;
        for victim in self.pieces.sides[self.defender] - self.pieces.kings - partial.placed {
            let start = partial.assignments[victim].start(self.pieces.homes[victim]).0;
            let (mut guarded, mut plies) = (Bitboard::EMPTY, Steps::MAX);
            for &role in self.pieces.roles(victim) {
                let (piece, distance) = (
                    role.of(self.defender),
                    self.distances.distance(self.defender, start, Spot::new(role, square)),
                );
                if distance <= self.allowance(partial, victim)
                    && attacks_of(square, piece, partial.fixed).contains(king)
                {
                    guarded |= attacks_of(square, piece, last.fixed.without(king));
                    plies = plies.min(distance);
                }
            }
            if guarded.any()
                && let Some(next) = &mut self.falls_last(partial, last, victim, plies)
            {
                next.compulsion = Compulsion::Check(guarded);
                self.clear(next, attacks::between(square, king));
            }
        }
    }

    /// The checker is still there at the end: the last ply cuts his line, or is the king's own.
    fn checker_remains(&mut self, partial: &PartialPicture, last: LastPly, king: Square) {
        let (attacker, landing) = (self.attacker, last.landing);
        let cut = attacks::queen_attacks(king, last.fixed)
            & !attacks::queen_attacks(king, last.fixed.with(landing.square));
        self.defender_attacks(partial, last, king, |role| match role {
            Role::King => Bitboard::EMPTY,
            _ if landing.role == Role::King => Bitboard::FULL,
            _ if slides(role) => cut & attacks_of(king, role.of(attacker), last.fixed),
            _ => Bitboard::EMPTY,
        });
    }

    /// Branches on each defender who ends where he attacked `target` before the last ply, on one of the squares that
    /// `among` gives for his role.
    fn defender_attacks(
        &mut self,
        partial: &PartialPicture,
        last: LastPly,
        target: Square,
        among: impl Fn(Role) -> Bitboard,
    ) {
        let (attacker, blockers) = (self.attacker, last.fixed & !Bitboard::from_iter(last.king));
        let squares = |role: Role| attacks_of(target, role.of(attacker), blockers) & among(role);
        for role in Role::ALL {
            for square in squares(role) & partial.board.of(self.defender, role) & partial.fixed {
                self.clear(&mut partial.clone(), attacks::between(square, target) & !partial.fixed);
            }
        }
        self.put_any(partial, self.pieces.sides[self.defender], Some(target), squares);
    }

    /// The attacker's king has a harmless step. A defender guards it, or an attacker stands there.
    pub fn harmless_king_step(&mut self, partial: &PartialPicture) -> bool {
        let Some(last) = self.last_ply(partial).filter(|last| last.landing.role != Role::King) else {
            return false;
        };
        let (board, landing) = (&partial.board, last.landing.square);
        let (guarded, Some(king)) = (
            match partial.compulsion {
                Compulsion::Check(guarded) => guarded,
                Compulsion::Zugzwang => self.victims_attacks(last),
                Compulsion::Unknown | Compulsion::Ignored => return false,
            },
            last.king,
        ) else {
            return false;
        };
        let origin = Bitboard::from_iter(last.origin.map(|it| it.square));
        let mut steps =
            attacks::king_attacks(king) & !(board.side(self.attacker).without(landing) | origin | guarded);
        if self.may_screen(partial, last, king, self.king, self.attacker) {
            steps &= attacks::ray(king, self.king);
        }
        let occupied = board.occupied().without(king).without(landing) | origin;
        let is_safe = |&to: &Square| board.attackers(to, self.defender, occupied).is_empty();
        let Some(to) = steps.into_iter().find(is_safe) else { return false };
        self.defender_attacks(partial, last, to, |_| Bitboard::FULL);
        self.block_step(partial, last, to, false);
        true
    }

    /// Whatever a man on the landing might attack.
    fn victims_attacks(&self, last: LastPly) -> Bitboard {
        let has_men = (self.pieces.sides[self.defender] - self.pieces.kings).first().is_some();
        let (square, blockers) = (last.landing.square, last.fixed & !Bitboard::from_iter(last.king));
        if has_men {
            attacks::queen_attacks(square, blockers) | attacks::knight_attacks(square)
        } else {
            Bitboard::EMPTY
        }
    }

    /// Before the last ply an attacker stands on `to`, or any man if it is a pawn's step.
    fn block_step(&mut self, partial: &PartialPicture, last: LastPly, to: Square, is_push: bool) {
        let blockers = if is_push { self.pieces.everyone() } else { self.pieces.sides[self.attacker] };
        self.put_any(partial, blockers, None, |_| to.into());
        if last.origin.is_none() {
            self.origins(partial, last, to.into());
        }
    }

    /// Branches on the last ply coming from each of these squares.
    fn origins(&mut self, partial: &PartialPicture, last: LastPly, squares: Bitboard) {
        let home = self.pieces.homes[last.man].role;
        for role in
            [Some(last.landing.role), (home != last.landing.role).then_some(home)].into_iter().flatten()
        {
            let near = self.reach.within(last.man, Some(role), self.allowance(partial, last.man));
            for square in squares & near & !partial.fixed {
                let finale = Finale::Leaves(Spot::new(role, square));
                if let Some(next) = &mut self.assign(
                    partial,
                    last.man,
                    Assignment { finale, ..partial.assignments[last.man] },
                ) {
                    self.clear(next, square.into());
                }
            }
        }
    }

    /// Whether, before the last ply, the man on `square` may stand alone between `king` and a line piece of `color`.
    fn may_screen(
        &self,
        partial: &PartialPicture,
        last: LastPly,
        square: Square,
        king: Square,
        color: Color,
    ) -> bool {
        let others = last.fixed.without(square);
        let behind =
            attacks::queen_attacks(king, others) & !attacks::queen_attacks(king, others.with(square));
        let along = if attacks::rook_attacks(king, Bitboard::EMPTY).contains(square) {
            Role::Rook
        } else {
            Role::Bishop
        };
        let squares = |man, role| match partial.assignments[man].end {
            End::Stands(spot) if man != last.man => {
                Bitboard::from_iter((spot.role == role).then_some(spot.square))
            }
            End::Falls(square) if square != last.landing.square => Bitboard::EMPTY,
            _ => self.reach.within(man, Some(role), self.allowance(partial, man)),
        };
        behind.any()
            && self.pieces.sides[color].into_iter().any(|man| {
                let mut roles =
                    self.pieces.roles(man).iter().filter(|&&role| role == along || role == Role::Queen);
                roles.any(|&role| squares(man, role).intersects(behind))
            })
    }

    /// In zugzwang, a man other than the king has a harmless leap or step next door. If he is open, his history is
    /// chosen first, and if he is placed, the step is blocked. Failing those, the last mover gets an origin, so that
    /// his steps can be seen.
    pub fn harmless_step(&mut self, partial: &mut PartialPicture) -> bool {
        let Some(last) = self.last_ply(partial).filter(|_| partial.compulsion == Compulsion::Zugzwang) else {
            return false;
        };
        let board = partial.board;
        let ours = board.side(self.attacker).without(last.landing.square);
        let spots = |squares: Bitboard| {
            (squares & ours).into_iter().filter_map(|square| Some(Spot::new(board.role_at(square)?, square)))
        };
        let mut men = last.origin.into_iter().chain(spots(partial.fixed)).chain(spots(partial.open_homes));
        if let Some((from, to)) = men.find_map(|from| Some((from, self.step_of(partial, last, from)?))) {
            match partial.open_man(self.pieces, from.square) {
                Some(man) => self.decide(partial, man),
                None => self.block_step(partial, last, to, from.role == Role::Pawn),
            }
        } else if last.origin.is_none() {
            self.origins(partial, last, Bitboard::FULL);
        } else {
            return false;
        }
        true
    }

    /// A harmless step of an attacker.
    fn step_of(&self, partial: &PartialPicture, last: LastPly, from: Spot) -> Option<Square> {
        let (Spot { role, square }, board) = (from, &partial.board);
        let origin = Bitboard::from_iter(last.origin.map(|it| it.square));
        let steps = match role {
            Role::King => Bitboard::EMPTY,
            Role::Pawn => forward(self.attacker, square.into()) & !(board.occupied() | Bitboard::BACKRANKS),
            _ => attacks_of(square, role.of(self.attacker), Bitboard::FULL) & !board.side(self.attacker),
        };
        let checks = attacks_of(self.king, role.of(self.defender), last.fixed.without(square));
        (steps & !(origin | checks).with(self.king)).first().filter(|_| {
            !self.may_screen(partial, last, square, self.king, self.attacker)
                && !last.king.is_some_and(|king| self.may_screen(partial, last, square, king, self.defender))
        })
    }
}
