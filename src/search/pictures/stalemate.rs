//! The reasons peculiar to stalemate: each defender must end taken, blocked or pinned.

use super::artist::Artist;
use super::atlas::Spot;
use super::roster::Man;
use super::sketch::Sketch;
use super::task::End;
use crate::board::{Bitboard, Role, attacks};

impl Artist<'_> {
    /// A defender on one of `squares` has a legal ply. If he is open, his history is chosen first.
    pub fn mobile_man(&mut self, sketch: &mut Sketch, squares: Bitboard) -> bool {
        // This is one of his shortest plies, so it passes over no square that could cut it.
        let Some((from, to)) = self.defence(sketch, squares, Bitboard::FULL) else { return false };
        let pawn_takes = from.role == Role::Pawn && from.square.file() != to.file();
        let victim = sketch.open_man(self.roster, to).filter(|_| pawn_takes);
        if let Some(man) = sketch.open_man(self.roster, from.square).or(victim) {
            self.decide(sketch, man);
            return true;
        }
        // 1. The target is blocked: for a pawn's step by any man, else by a defender. The victim of a
        //    pawn's capture is placed by now, so nobody else can end there.
        let blockers =
            if from.role == Role::Pawn { self.roster.everyone() } else { self.roster.sides[self.defender] };
        self.put_any(sketch, blockers, None, |_| to.into());
        // 2. He is pinned, which stops no ply along the pin.
        if !attacks::aligned(self.king, from.square, to) {
            self.pin(sketch, from.square);
        }
        true
    }

    /// A defender moves, and the sketch does not say where to. He is taken, or he ends somewhere.
    pub fn missing_man(&mut self, sketch: &Sketch) -> bool {
        let Some(man) = (sketch.free(self.roster.sides[self.defender]) - sketch.open).first() else {
            return false;
        };
        if let Some(next) = &mut self.fall_after_moving(sketch, man, End::Doomed) {
            self.refine(next);
        }
        let blocks = self.possible_blocks(sketch, man);
        for &role in self.roster.roles(man) {
            let pins = self.possible_pins(sketch, role);
            for square in self.reach(sketch, man, role) {
                let steps = attacks::attacks(square, role.of(self.defender), Bitboard::FULL);
                if role == Role::Pawn || pins.contains(square) || steps.is_subset(blocks) {
                    self.put(sketch, man, Spot::new(role, square), Artist::refine);
                }
            }
        }
        true
    }

    /// Every square on which a defender other than `man` might end.
    fn possible_blocks(&self, sketch: &Sketch, man: Man) -> Bitboard {
        let others = sketch.free(self.roster.sides[self.defender]).without(man);
        let reach = others.map(|other| self.within(sketch, other, None, self.allowance(sketch, other)));
        let reach = reach.fold(Bitboard::EMPTY, |all, squares| all | squares);
        reach & !(sketch.fixed | sketch.empty) | sketch.board.side(self.defender)
    }

    /// Every square on which a pin might leave a piece of this role without a ply. One that can move
    /// along the pin can always go toward the pinner.
    fn possible_pins(&self, sketch: &Sketch, role: Role) -> Bitboard {
        attacks::queen_attacks(self.king, sketch.fixed)
            & match role {
                Role::Knight => Bitboard::FULL,
                _ => !attacks::attacks(self.king, role.of(self.defender), sketch.fixed),
            }
    }
}
