//! The reasons peculiar to a series helpstalemate, in which the attacker's only ply is the last, the *answer*.
//!
//! Most ways to wall men in cannot be completed, whichever men are used. So the drawing first makes a *plan*: which
//! squares the defender fills, and with what roles. It chooses the men for them only once the wall is closed. As in
//! `refine`, each branching lists every possibility, apart from those that the `blockade` has ruled out.

use super::blockade::{Blockade, ByRole, PIECES, union};
use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Square, attacks_of, forward};
use crate::search::pictures::assignment::{Assignment, End};
use crate::search::pictures::distances::Spot;
use crate::search::pictures::piece_list::ManId;

/// Facts about the final position that name no man.
#[derive(Clone, Copy, Default)]
pub struct SquarePlan {
    /// A defender ends on each of these squares.
    pub filled: Bitboard,
    /// Those of them on which his role is known.
    pub roles: ByRole,
}

impl Refiner<'_> {
    /// Drops the partial picture, or branches on one reason. If it does neither, every defender is placed or taken,
    /// and the usual reasons take over.
    pub fn blockade_reason(&mut self, partial: &mut PartialPicture) -> bool {
        let Some(blockade) = &self.blockade(partial) else { return true };
        self.evicted_attacker(partial)
            || partial.evicted.first().map(|man| self.decide(partial, man)).is_some()
            || self.unplaced_answer(partial)
            || self.unplanned_square(partial, blockade)
            || self.mobile_man(partial, partial.fixed)
            || self.needed_square(partial, blockade, self.loose_men(partial))
            || self.flight(partial)
            || self.needed_square(partial, blockade, Bitboard::FULL)
            || self.free_man(partial, blockade)
            || self.unknown_taker(partial)
            || self.stray_check(partial)
    }

    /// Branches on a defender ending on `square`. Only a series helpstalemate can leave open which.
    pub fn block(&mut self, partial: &PartialPicture, square: Square) {
        if !self.drawing.is_blockade {
            let men = self.visitors(partial, self.defender, square);
            self.put_any(partial, men, None, |_| square.into());
        } else if !(partial.fixed | partial.empty).contains(square) {
            self.refine_with(partial, SquarePlan { filled: self.plan.filled.with(square), ..self.plan });
        }
    }

    fn refine_with(&mut self, partial: &PartialPicture, plan: SquarePlan) {
        let before = std::mem::replace(&mut self.plan, plan);
        self.refine(&mut partial.clone());
        self.plan = before;
    }

    /// An attacker cannot stay at home. He makes the answer, or is taken there by a man who is chosen last.
    fn evicted_attacker(&mut self, partial: &mut PartialPicture) -> bool {
        let Some(man) = (partial.evicted & self.pieces.sides[self.attacker]).first() else { return false };
        self.with_assignment(partial, man, Assignment::default(), Refiner::refine);
        if !self.pieces.kings.has(man) {
            self.fall_at_home(partial, man);
            self.refine(partial);
        }
        true
    }

    /// An attacker is taken at home, and no defender captures there. No other attacker can be taken on that square,
    /// since none moves before the answer.
    fn unknown_taker(&mut self, partial: &PartialPicture) -> bool {
        let stops = self.pieces.sides[self.defender]
            .fold(Bitboard::EMPTY, |all, man| all | partial.assignments[man].stops);
        let mut homes =
            (partial.gone & self.pieces.sides[self.attacker]).map(|man| self.pieces.homes[man].square);
        let home = homes.find(|&home| !stops.contains(home));
        home.map(|home| self.any_taker(partial, self.defender, home, |_, _| {})).is_some()
    }

    /// The answer is a capture, and the man who makes it is not placed. No ply follows, so he is not taken.
    fn unplaced_answer(&mut self, partial: &PartialPicture) -> bool {
        let man =
            partial.free(self.pieces.sides[self.attacker]).find(|&man| partial.assignments[man].stops.any());
        man.map(|man| self.put_anywhere(partial, man, &[Bitboard::FULL; 6])).is_some()
    }

    /// A needed square has no role yet. The one with the fewest comes first.
    fn unplanned_square(&mut self, partial: &PartialPicture, blockade: &Blockade) -> bool {
        let roles = |square| (0..5).filter(move |&role| blockade.stuck[role].contains(square));
        let squares = (blockade.needed & !union(&self.plan.roles)).into_iter();
        let Some(square) = squares.min_by_key(|&square| roles(square).count()) else { return false };
        for role in roles(square) {
            let mut plan = self.plan;
            plan.filled.add(square);
            plan.roles[role].add(square);
            self.refine_with(partial, plan);
        }
        true
    }

    /// The planned men that rely on a pin or on an attacker's block. They get their men early, so that `mobile_man` can
    /// draw that.
    fn loose_men(&self, partial: &PartialPicture) -> Bitboard {
        let filled = self.plan.filled | partial.fixed & partial.board.side(self.defender);
        let mut loose = self.plan.roles[0] & !forward(self.attacker, filled | partial.fixed);
        for role in PIECES {
            for square in self.plan.roles[role as usize - 1] {
                loose.set(
                    square,
                    !attacks_of(square, role.of(self.defender), Bitboard::FULL).is_subset(filled),
                );
            }
        }
        loose
    }

    /// One of the squares `among` is needed, and some free man ends there. The one with the fewest ways comes first.
    fn needed_square(&mut self, partial: &PartialPicture, blockade: &Blockade, among: Bitboard) -> bool {
        let men = partial.free(self.pieces.sides[self.defender]);
        let ways = |&square: &Square| {
            men.map(|man| self.spots(partial, blockade, man, square.into())).sum::<usize>()
        };
        let Some(square) = (blockade.needed & among).into_iter().min_by_key(ways) else { return false };
        self.put_any(partial, men, None, |role| blockade.stuck[role as usize - 1] & square);
        true
    }

    /// A defender is free. He ends stuck, or the answer takes him. The man with the fewest spots comes first.
    fn free_man(&mut self, partial: &PartialPicture, blockade: &Blockade) -> bool {
        let men = partial.free(self.pieces.sides[self.defender]);
        let Some(man) = men.min_by_key(|&man| self.spots(partial, blockade, man, Bitboard::FULL)) else {
            return false;
        };
        self.put_anywhere(partial, man, &blockade.stuck);
        let home = self.pieces.homes[man].square;
        if partial.is_undecided(man) && blockade.captures.contains(home) {
            self.any_taker(partial, self.attacker, home, |refiner, next| refiner.fall_at_home(next, man));
        }
        for square in blockade.captures & self.reach.within(man, None, self.allowance(partial, man)) {
            if let Some(next) = self.fall_after_moving(partial, man, End::Falls(square)) {
                self.any_taker(&next, self.attacker, square, |_, _| {});
            }
        }
        true
    }

    /// How many spots on the squares `among` the man might be stuck on.
    fn spots(&self, partial: &PartialPicture, blockade: &Blockade, man: ManId, among: Bitboard) -> usize {
        let reach = self.reach.row(man, self.allowance(partial, man));
        reach.iter().zip(blockade.stuck).map(|(&reach, stuck)| (reach & stuck & among).count()).sum()
    }

    /// Branches on a free man ending on each of these spots that he can reach.
    pub fn put_anywhere(&mut self, partial: &PartialPicture, man: ManId, spots: &ByRole) {
        for &role in self.pieces.roles(man) {
            for square in self.reach(partial, man, role) & spots[role as usize - 1] {
                self.put(partial, man, Spot::new(role, square), Refiner::refine);
            }
        }
    }
}
