//! The generator of legal plies.

use std::ops::ControlFlow;

use super::{Bitboard, Color, File, PROMOTIONS, Passing, Ply, PlyKind, Position, Role, Square};
use super::{attacks, attacks_of, castling_king, castling_rook, pawn_pushes};

/// One colour about to move: its checks and pins, worked out once.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    position: &'a Position,
    us: Color,
    /// The king who must be kept out of check, if there is one.
    king: Option<Square>,
    checkers: Bitboard,
    pinned: Bitboard,
    /// Where a man other than the king may land: anywhere but on his own men, or where he parries.
    landings: Bitboard,
    /// The men that may move.
    movable: Bitboard,
    double_step: bool,
    promotions: &'static [Role],
}

const COMMON_PROMOTIONS: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::King];

impl<'a> Mover<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, us: Color) -> Mover<'a> {
        let men = position.men();
        let (king, checkers) = (men.king(us), men.checkers(us));
        let mut landings = !men.side(us);
        let mut pinned = Bitboard::EMPTY;
        if let Some(king) = king {
            pinned = men.screens(king, !us);
            for checker in checkers {
                landings &= attacks::between(king, checker).with(checker);
            }
        }
        Mover { king, checkers, pinned, landings, promotions: &PROMOTIONS, ..Mover::commoners(position, us) }
    }

    /// A mover whose kings are ordinary men, and whose pawns may become kings.
    #[inline(always)]
    pub fn commoners(position: &'a Position, us: Color) -> Mover<'a> {
        let (ours, none) = (position.men().side(us), Bitboard::EMPTY);
        Mover {
            position,
            us,
            king: None,
            checkers: none,
            pinned: none,
            landings: !ours,
            movable: ours,
            double_step: true,
            promotions: &COMMON_PROMOTIONS,
        }
    }

    /// Only these men move. Castling and en passant are left as they are.
    pub fn only(self, men: Bitboard) -> Mover<'a> {
        Mover { movable: self.movable & men, ..self }
    }

    /// Leaves out the king's steps, and men that plainly cannot parry a check.
    #[inline(always)]
    pub fn without_steps(self) -> Mover<'a> {
        let men = self.position.men();
        let parriers = match self.checkers.single_square() {
            Some(checker) if self.landings == checker.into() => {
                men.attackers(checker, self.us, men.occupied())
            }
            _ => Bitboard::FULL,
        };
        self.only(parriers & !men.role(Role::King))
    }

    pub fn with_double_step(self, double_step: bool) -> Mover<'a> {
        Mover { double_step, ..self }
    }

    /// The same mover, limited to captures. Its kings must be ordinary men.
    pub fn capturing(self) -> Mover<'a> {
        Mover { landings: self.position.men().side(!self.us), ..self }
    }

    /// How many plies there are, with a pawn's promotions on one square counted as one, and without
    /// castling and en passant.
    #[inline]
    pub fn mobility(&self) -> usize {
        let men = |role| (self.position.men().role(role) & self.movable).into_iter();
        let count = |role| men(role).map(|from| self.targets(role, from, Bitboard::FULL).count()).sum();
        Role::ALL.map::<_, usize>(count).iter().sum()
    }

    /// Whether some legal ply passes `test`.
    #[inline(always)]
    pub fn any(&self, mut test: impl FnMut(Ply) -> bool) -> bool {
        let stop = |ply| if test(ply) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.visit(|_, _| Bitboard::FULL, stop).is_break()
    }

    /// Calls `each` with the legal plies until it breaks. `wanted` gives, for each man, the target squares to try.
    /// Castling and en passant are handed over whatever `wanted` says.
    ///
    /// The order is fixed, and is the order in which solutions are listed.
    #[inline(always)]
    pub fn visit<B>(
        &self,
        mut wanted: impl FnMut(Role, Square) -> Bitboard,
        mut each: impl FnMut(Ply) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let men = self.position.men();
        for role in Role::ALL {
            for from in men.role(role) & self.movable {
                let wanted = wanted(role, from);
                if wanted.is_empty() {
                    continue;
                }
                for to in self.targets(role, from, wanted) {
                    let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
                    let roles: &[Role] = if promotes { self.promotions } else { &[role] };
                    for &becomes in roles {
                        each(Ply { from, to, role, becomes, kind: PlyKind::Plain })?;
                    }
                }
            }
        }
        // A rook cannot castle while the man beside him is at home. This quick test rules out castling in most
        // openings.
        let rooks = self.position.castling(self.us)
            & !(men.occupied().shift(1) & File::H | men.occupied().shift(-1) & File::A);
        if (self.position.passed(!self.us) | rooks).any() {
            for ply in self.special_plies() {
                each(ply)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Which of the `wanted` squares the man on `from` can move to, castling and en passant aside.
    #[inline(always)]
    pub fn targets(&self, role: Role, from: Square, wanted: Bitboard) -> Bitboard {
        let men = self.position.men();
        let occupied = men.occupied();
        let reach = match role {
            Role::King if self.king.is_some() => {
                let steps = attacks::king_attacks(from) & wanted & !men.side(self.us);
                let safe = steps.into_iter().filter(|&to| self.is_safe(to, from));
                return safe.fold(Bitboard::EMPTY, Bitboard::with);
            }
            Role::Pawn => {
                let pushes = pawn_pushes(self.us, from.into(), occupied);
                let pushes = if self.double_step { pushes } else { pushes & attacks::king_attacks(from) };
                pushes | attacks::pawn_attacks(self.us, from) & occupied
            }
            _ => attacks_of(from, role.of(self.us), occupied),
        };
        match self.king {
            Some(king) if self.pinned.contains(from) => {
                reach & wanted & self.landings & attacks::ray(king, from)
            }
            _ => reach & wanted & self.landings,
        }
    }

    #[inline(always)]
    fn is_safe(&self, square: Square, king: Square) -> bool {
        let men = self.position.men();
        men.attackers(square, !self.us, men.occupied().without(king)).is_empty()
    }

    /// En passant captures and castling: at most two pawns for each of eight squares, and two rooks.
    fn special_plies(&self) -> arrayvec::ArrayVec<Ply, 18> {
        let (us, men) = (self.us, self.position.men());
        let mut plies = arrayvec::ArrayVec::new();
        for to in self.position.passed(!us) & !men.occupied() {
            for from in attacks::pawn_attacks(!us, to) & men.of(us, Role::Pawn) {
                let ply = Ply::new(Role::Pawn, from, to, PlyKind::EnPassant);
                if self.king.is_none() || !self.position.play(us, ply, Passing::LastPly).in_check(us) {
                    plies.push(ply);
                }
            }
        }
        if let Some(king) = self.king.filter(|_| self.checkers.is_empty()) {
            for rook in self.position.castling(us) {
                let to = castling_king(rook).1;
                if attacks::between(king, rook).is_disjoint(men.occupied())
                    && self.is_safe(castling_rook(to).1, king)
                    && self.is_safe(to, king)
                {
                    plies.push(Ply::new(Role::King, king, to, PlyKind::Castling));
                }
            }
        }
        plies
    }
}
