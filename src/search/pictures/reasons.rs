//! The reasons why a position is not mate, and every way to remove each.
//!
//! Each finder returns whether it found a reason, and so has branched. Overlooking a reason, such as a
//! parry en passant, only keeps a false picture: the search tests the last ply exactly.

use super::artist::Artist;
use super::atlas::Spot;
use super::sketch::Sketch;
use crate::board::{Bitboard, Role, Square, attacks, pawn_pushes, slides};

impl Artist<'_> {
    /// A check that the final position cannot hold: on the attacker, or by a man who is not a checker.
    pub fn wrong_check(&mut self, sketch: &mut Sketch) -> bool {
        let board = &sketch.board;
        let stray = (board.checkers(self.defender) & !sketch.checkers).first().map(|from| (from, self.king));
        let Some((from, to)) =
            stray.or_else(|| board.checkers(self.attacker).first().zip(board.king(self.attacker)))
        else {
            return false;
        };
        match sketch.open_man(self.roster, from).or(sketch.open_man(self.roster, to)) {
            Some(man) => self.decide(sketch, man),
            None => self.cut(sketch, from, to),
        }
        true
    }

    /// The king can step to a square. An attacker guards it, or a defender blocks it.
    pub fn flight(&mut self, sketch: &Sketch) -> bool {
        let (board, king) = (&sketch.board, self.king);
        let occupied = board.occupied().without(king);
        let steps = attacks::king_attacks(king) & !board.side(self.defender);
        let is_flight = |&to: &Square| {
            steps.contains(to)
                && board.attackers(to, self.attacker, occupied).is_empty()
                && !self.is_forbidden_check(sketch, Spot::new(Role::King, king), to)
        };
        let Some(flight) = self.cover.hardest.iter().copied().find(is_flight) else { return false };

        // 1. A placed line piece guards it, once the open men between are gone.
        for guard in board.sliders(flight, self.attacker, sketch.fixed.without(king)) & sketch.fixed {
            self.clear(&mut sketch.clone(), attacks::between(guard, flight).without(king));
        }
        // 2. Another attacker does. All the checkers are placed, so he does not attack the king.
        let defender = self.defender;
        self.put_any(sketch, self.roster.sides[self.attacker], Some(flight), |role| {
            attacks::attacks(flight, role.of(defender), sketch.fixed)
                & !attacks::attacks(king, role.of(defender), Bitboard::FULL)
        });
        // 3. A defender stands there.
        self.put_any(sketch, self.roster.sides[defender], None, |_| flight.into());
        // 4. The step is a forbidden check.
        self.forbid_by_check(sketch, Spot::new(Role::King, king), flight);
        true
    }

    /// A defender can take the only checker, or step between. If he is open, his history is chosen
    /// first. If he is placed, a man cuts his line, or he is pinned, or the parry is a forbidden check.
    pub fn parry(&mut self, sketch: &mut Sketch) -> bool {
        let Some(checker) = sketch.checkers.single_square() else { return false };
        let line = attacks::between(checker, self.king).with(checker);
        let Some((from, to)) = self
            .defence(sketch, sketch.fixed, line)
            .or_else(|| self.defence(sketch, sketch.open_homes, line))
        else {
            return false;
        };
        if let Some(man) = sketch.open_man(self.roster, from.square) {
            self.decide(sketch, man);
        } else {
            self.cut(sketch, from.square, to);
            self.pin(sketch, from.square);
            self.forbid_by_check(sketch, from, to);
        }
        true
    }

    /// A legal ply to one of `targets` by a defender on one of `squares`, the king aside: one of his shortest.
    pub fn defence(&self, sketch: &Sketch, squares: Bitboard, targets: Bitboard) -> Option<(Spot, Square)> {
        let (board, us) = (&sketch.board, self.defender);
        let occupied = board.occupied();
        let pinned = board.screens(self.king, self.attacker);
        for role in [Role::Knight, Role::Queen, Role::Rook, Role::Bishop, Role::Pawn] {
            for from in board.of(us, role) & squares {
                let mut reach = attacks::attacks(from, role.of(us), occupied);
                if role == Role::Pawn {
                    reach = reach & occupied | pawn_pushes(us, from.into(), occupied);
                }
                reach &= targets & !board.side(us);
                if pinned.contains(from) {
                    reach &= attacks::ray(self.king, from);
                }
                let from = Spot::new(role, from);
                let legal = reach.into_iter().filter(|&to| !self.is_forbidden_check(sketch, from, to));
                if let Some(to) = legal.min_by_key(|&to| to.distance(from.square)) {
                    return Some((from, to));
                }
            }
        }
        None
    }

    /// Any man ends between two squares.
    fn cut(&mut self, sketch: &Sketch, from: Square, to: Square) {
        let line = attacks::between(from, to) & !sketch.empty;
        if line.any() {
            self.put_any(sketch, self.roster.everyone(), None, |_| line);
        }
    }

    /// A line piece pins the placed defender on `square`, who is not pinned now.
    pub fn pin(&mut self, sketch: &Sketch, square: Square) {
        let (king, defender) = (self.king, self.defender);
        let others = sketch.fixed.without(square);
        let behind = attacks::queen_attacks(king, others) & !attacks::queen_attacks(king, sketch.fixed);
        if behind.is_empty() {
            return;
        }
        for pinner in sketch.board.sliders(king, self.attacker, others) & behind & others {
            self.clear(&mut sketch.clone(), attacks::between(pinner, king).without(square));
        }
        self.put_any(sketch, self.roster.sides[self.attacker], Some(king), |role| {
            if slides(role) {
                attacks::attacks(king, role.of(defender), others) & behind
            } else {
                Bitboard::EMPTY
            }
        });
    }

    /// Whether a parry is illegal because it gives check. A promoting pawn is left a pawn here: he
    /// can always choose a role that gives no check of its own.
    #[inline]
    fn is_forbidden_check(&self, sketch: &Sketch, from: Spot, to: Square) -> bool {
        self.studio.schedule.quiet_parries && {
            let mut board = sketch.board;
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
    fn forbid_by_check(&mut self, sketch: &Sketch, from: Spot, to: Square) {
        let Some(king) = self.roster.king(self.attacker).filter(|_| self.studio.schedule.quiet_parries)
        else {
            return;
        };
        let others = sketch.fixed.without(from.square);
        let sliders = sketch.board.sliders(from.square, self.defender, others);
        let discoverers = sliders.into_iter().filter(|&slider| !attacks::aligned(slider, from.square, to));
        let discovered = discoverers.map(|slider| {
            (slider, attacks::queen_attacks(slider, others) & !attacks::queen_attacks(slider, sketch.fixed))
        });
        let direct = (from.role != Role::King)
            .then(|| (to, attacks::attacks(to, from.role.of(self.defender), others)));
        for (checker, squares) in discovered.chain(direct) {
            let line = |square| attacks::between(checker, square).without(from.square);
            if !sketch.placed.has(king) {
                for square in squares & self.reach(sketch, king, Role::King) {
                    self.put(sketch, king, Spot::new(Role::King, square), |artist, next| {
                        artist.clear(next, line(square))
                    });
                }
            } else if let Some(square) = (squares & sketch.board.of(self.attacker, Role::King)).first() {
                self.clear(&mut sketch.clone(), line(square));
            }
        }
    }
}
