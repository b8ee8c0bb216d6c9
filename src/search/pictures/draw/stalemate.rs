//! The reasons peculiar to stalemate: each defender must end taken, blocked or pinned.

use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Role, Square, attacks, attacks_of, forward};
use crate::search::pictures::assignment::End;
use crate::search::pictures::distances::Spot;
use crate::search::pictures::piece_list::ManId;

impl Refiner<'_> {
    /// A defender on one of `squares` has a legal ply. If he is open, his history is chosen first.
    pub fn mobile_man(&mut self, partial: &mut PartialPicture, squares: Bitboard) -> bool {
        let Some((from, to)) = self.some_step(partial, squares) else { return false };
        let pawn_takes = from.role == Role::Pawn && from.square.file() != to.file();
        let victim = partial.open_man(self.pieces, to).filter(|_| pawn_takes);
        if let Some(man) = partial.open_man(self.pieces, from.square).or(victim) {
            self.decide(partial, man);
            return true;
        }
        // 1. The target is blocked: for a pawn's step by any man, else by a defender. The victim of a
        //    pawn's capture is placed by now, so nobody else can end there.
        if from.role == Role::Pawn {
            self.put_any(partial, self.pieces.sides[self.attacker], None, |_| to.into());
        }
        self.block(partial, to);
        // 2. He is pinned, which stops no ply along the pin.
        if !attacks::aligned(self.king, from.square, to) {
            self.pin(partial, from.square);
        }
        true
    }

    /// A legal ply by a defender on one of `squares`, the king aside. It is a leap or a step next door,
    /// so no man can cut it; a man who has a longer ply has such a one too.
    #[inline]
    fn some_step(&self, partial: &PartialPicture, squares: Bitboard) -> Option<(Spot, Square)> {
        let (board, us) = (&partial.board, self.defender);
        let men = squares & board.side(us).without(self.king);
        if men.is_empty() {
            return None;
        }
        let pinned = board.screens(self.king, self.attacker);
        for role in [Role::Knight, Role::Queen, Role::Rook, Role::Bishop, Role::Pawn] {
            for from in board.role(role) & men {
                let mut steps = attacks_of(from, role.of(us), Bitboard::FULL) & !board.side(us);
                if role == Role::Pawn {
                    steps = steps & board.occupied() | forward(us, from.into()) & !board.occupied();
                }
                steps &= !self.plan.filled;
                if pinned.contains(from) {
                    steps &= attacks::ray(self.king, from);
                }
                if let Some(to) = steps.first() {
                    return Some((Spot::new(role, from), to));
                }
            }
        }
        None
    }

    /// A defender moves, and the partial picture does not say where to. He is taken, or he ends somewhere.
    pub fn missing_man(&mut self, partial: &PartialPicture) -> bool {
        debug_assert!(partial.evicted.first().is_none());
        let Some(man) = (partial.free(self.pieces.sides[self.defender]) - partial.open).first() else {
            return false;
        };
        if let Some(next) = &mut self.fall_after_moving(partial, man, End::FallsAnywhere) {
            self.refine(next);
        }
        let blocks = self.possible_blocks(partial, man);
        for &role in self.pieces.roles(man) {
            let pins = self.possible_pins(partial, role);
            for square in self.reach(partial, man, role) {
                let steps = attacks_of(square, role.of(self.defender), Bitboard::FULL);
                if role == Role::Pawn || pins.contains(square) || steps.is_subset(blocks) {
                    self.put(partial, man, Spot::new(role, square), Refiner::refine);
                }
            }
        }
        true
    }

    /// Every square on which a defender other than `man` might end.
    fn possible_blocks(&self, partial: &PartialPicture, man: ManId) -> Bitboard {
        let others = partial.free(self.pieces.sides[self.defender]).without(man);
        let reach = others.map(|other| self.reach.within(other, None, self.allowance(partial, other)));
        let reach = reach.fold(Bitboard::EMPTY, |all, squares| all | squares);
        reach & !(partial.fixed | partial.empty) | partial.board.side(self.defender)
    }

    /// Every square on which a pin might leave a piece of this role without a ply. One that can move
    /// along the pin can always go toward the pinner.
    fn possible_pins(&self, partial: &PartialPicture, role: Role) -> Bitboard {
        attacks::queen_attacks(self.king, partial.fixed)
            & match role {
                Role::Knight => Bitboard::FULL,
                _ => !attacks_of(self.king, role.of(self.defender), partial.fixed),
            }
    }
}
