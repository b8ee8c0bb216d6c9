//! The reasons why a position is not mate, and every way to remove each.
//!
//! Each finder returns whether it found a reason, and so has branched. Overlooking a reason, such as a
//! parry en passant, only keeps a false picture: the search tests the last ply exactly.

use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Role, Square, attacks, attacks_of, pawn_push_origins, slides};
use crate::search::pictures::distances::Spot;

impl Refiner<'_> {
    /// A man who is not a checker attacks the defender's king.
    pub fn stray_check(&mut self, partial: &mut PartialPicture) -> bool {
        let stray = (partial.board.checkers(self.defender) & !partial.checkers).first();
        stray.map(|from| self.lift_check(partial, from, self.king)).is_some()
    }

    /// The attacker's king is in check after his own ply.
    pub fn self_check(&mut self, partial: &mut PartialPicture) -> bool {
        let check = partial.board.checkers(self.attacker).first().zip(partial.board.king(self.attacker));
        check.map(|(from, king)| self.lift_check(partial, from, king)).is_some()
    }

    /// If the checking man or the king is open, his history is chosen. Otherwise a man cuts the line.
    fn lift_check(&mut self, partial: &mut PartialPicture, from: Square, king: Square) {
        match partial.open_man(self.pieces, from).or(partial.open_man(self.pieces, king)) {
            Some(man) => self.decide(partial, man),
            None => self.cut(partial, from, king),
        }
    }

    /// The king can step to a square. An attacker guards it, or a defender blocks it.
    pub fn flight(&mut self, partial: &PartialPicture) -> bool {
        let (board, king) = (&partial.board, self.king);
        let occupied = board.occupied().without(king);
        let steps = attacks::king_attacks(king) & !(board.side(self.defender) | self.plan.filled);
        let is_flight = |&to: &Square| {
            steps.contains(to)
                && board.attackers(to, self.attacker, occupied).is_empty()
                && !self.is_forbidden_check(partial, Spot::new(Role::King, king), to)
        };
        let Some(flight) = self.cover.hardest.iter().copied().find(is_flight) else { return false };

        // 1. A placed line piece guards it, once the open men between are gone.
        for guard in board.sliders(flight, self.attacker, partial.fixed.without(king)) & partial.fixed {
            self.clear(&mut partial.clone(), attacks::between(guard, flight).without(king));
        }
        // 2. Another attacker does. All the checkers are placed, so he does not attack the king.
        let defender = self.defender;
        self.put_any(partial, self.pieces.sides[self.attacker], Some(flight), |role| {
            attacks_of(flight, role.of(defender), partial.fixed)
                & !attacks_of(king, role.of(defender), Bitboard::FULL)
        });
        // 3. A defender stands there.
        self.block(partial, flight);
        // 4. The step is a forbidden check.
        self.forbid_by_check(partial, Spot::new(Role::King, king), flight);
        true
    }

    /// A defender can take the only checker, or step between. If he is open, his history is chosen
    /// first. If he is placed, a man cuts his line, or he is pinned, or the parry is a forbidden check.
    pub fn parry(&mut self, partial: &mut PartialPicture) -> bool {
        let Some(checker) = partial.checkers.single_square() else { return false };
        let Some((from, to)) = self.some_parry(partial, checker) else { return false };
        if let Some(man) = partial.open_man(self.pieces, from.square) {
            self.decide(partial, man);
        } else {
            self.cut(partial, from.square, to);
            self.pin(partial, from.square);
            self.forbid_by_check(partial, from, to);
        }
        true
    }

    /// A legal parry by a man other than the king: by a placed man if there is one, since he has the
    /// fewest ways out.
    #[inline]
    fn some_parry(&self, partial: &PartialPicture, checker: Square) -> Option<(Spot, Square)> {
        let (board, us) = (&partial.board, self.defender);
        let (occupied, pawns) = (board.occupied(), board.of(us, Role::Pawn));
        let mut pinned = None;
        let mut by_open_man = None;
        for to in [checker].into_iter().chain(attacks::between(checker, self.king)) {
            let mut men = board.attackers(to, us, occupied).without(self.king);
            if to != checker {
                // With no double step, the square behind is as good as blocked.
                let blocked = if self.drawing.schedule.laws.double_step { occupied } else { Bitboard::FULL };
                men = men & !pawns | pawn_push_origins(us, to, blocked) & pawns;
            }
            if men.is_empty() {
                continue;
            }
            // A pin and a check lie on different lines, so a pinned man cannot parry.
            men &= !*pinned.get_or_insert_with(|| board.screens(self.king, self.attacker));
            for square in men {
                let from = Spot::new(board.role_at(square)?, square);
                if !self.is_forbidden_check(partial, from, to) {
                    if partial.fixed.contains(square) {
                        return Some((from, to));
                    }
                    by_open_man = by_open_man.or(Some((from, to)));
                }
            }
        }
        by_open_man
    }

    /// Any man ends between two squares.
    fn cut(&mut self, partial: &PartialPicture, from: Square, to: Square) {
        let line = attacks::between(from, to) & !partial.empty;
        if line.any() {
            self.put_any(partial, self.pieces.everyone(), None, |_| line);
        }
    }

    /// A line piece pins the placed defender on `square`, who is not pinned now.
    pub fn pin(&mut self, partial: &PartialPicture, square: Square) {
        let (king, defender) = (self.king, self.defender);
        let others = partial.fixed.without(square);
        let behind = attacks::queen_attacks(king, others) & !attacks::queen_attacks(king, partial.fixed);
        if behind.is_empty() {
            return;
        }
        for pinner in partial.board.sliders(king, self.attacker, others) & behind & others {
            self.clear(&mut partial.clone(), attacks::between(pinner, king).without(square));
        }
        self.put_any(partial, self.pieces.sides[self.attacker], Some(king), |role| {
            if slides(role) { attacks_of(king, role.of(defender), others) & behind } else { Bitboard::EMPTY }
        });
    }

    /// Whether a parry is illegal because it gives check. A promoting pawn is left a pawn here: he
    /// can always choose a role that gives no check of its own.
    #[inline]
    fn is_forbidden_check(&self, partial: &PartialPicture, from: Spot, to: Square) -> bool {
        self.drawing.schedule.laws.quiet && {
            let mut board = partial.board;
            if let Some(victim) = board.piece_at(to) {
                board.toggle(victim, to);
            }
            board.toggle(from.role.of(self.defender), from.square);
            board.toggle(from.role.of(self.defender), to);
            board.checkers(self.attacker).any()
        }
    }

    /// The attacker's king ends where a placed defender's parry would check him, directly or by
    /// discovery. Such parries are forbidden only after a series, so every defender is at home or taken.
    fn forbid_by_check(&mut self, partial: &PartialPicture, from: Spot, to: Square) {
        let Some(king) = self.pieces.king(self.attacker).filter(|_| self.drawing.schedule.laws.quiet) else {
            return;
        };
        let others = partial.fixed.without(from.square);
        let sliders = partial.board.sliders(from.square, self.defender, others);
        let discoverers = sliders.into_iter().filter(|&slider| !attacks::aligned(slider, from.square, to));
        let discovered = discoverers.map(|slider| {
            (slider, attacks::queen_attacks(slider, others) & !attacks::queen_attacks(slider, partial.fixed))
        });
        let direct =
            (from.role != Role::King).then(|| (to, attacks_of(to, from.role.of(self.defender), others)));
        for (checker, squares) in discovered.chain(direct) {
            let line = |square| attacks::between(checker, square).without(from.square);
            if !partial.placed.has(king) {
                for square in squares & self.reach(partial, king, Role::King) {
                    self.put(partial, king, Spot::new(Role::King, square), |refiner, next| {
                        refiner.clear(next, line(square))
                    });
                }
            } else if let Some(square) = (squares & partial.board.of(self.attacker, Role::King)).first() {
                self.clear(&mut partial.clone(), line(square));
            }
        }
    }
}
