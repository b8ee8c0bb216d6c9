//! Who moves at each ply, and whether he may give check.

use std::ops::ControlFlow;

use super::{Goal, Laws};
use crate::board::{Bitboard, Checks, Color, Plies, Ply, Position};
use crate::board::{Role, Square};

/// The order in which the colours move. The attacker always has the last ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The attacker has every ply.
    Series,
    /// The colours take turns.
    Alternate,
    /// The defender has a series, and the attacker answers with one ply.
    Answered,
}

/// The play of one problem. Everything about a ply follows from the plies left, counting that one,
/// so what is true of a position with so many plies left is true whatever the line's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub order: Order,
    /// The colour that gives mate or stalemate. The other is the defender.
    pub attacker: Color,
    pub goal: Goal,
    /// The attacker resists: every answer must reach the goal, and a solution stops before it.
    pub forced_answer: bool,
    pub laws: Laws,
    pub shortest: Plies,
    pub longest: Plies,
}

impl Schedule {
    pub(super) fn orthodox(
        order: Order,
        attacker: Color,
        goal: Goal,
        shortest: Plies,
        longest: Plies,
    ) -> Schedule {
        Schedule { order, attacker, goal, forced_answer: false, laws: Laws::ORTHODOX, shortest, longest }
    }

    /// The lengths that the play may have, shortest first.
    pub fn lengths(&self) -> impl Iterator<Item = Plies> + use<> {
        let step = if self.order == Order::Alternate { 2 } else { 1 };
        (self.shortest.0..=self.longest.0).step_by(step).map(Plies)
    }

    /// The length of the play whose solution has so many plies.
    pub fn played(&self, written: usize) -> Plies {
        Plies(written as u16 + u16::from(self.forced_answer))
    }

    /// The length of a solution whose play has `length` plies.
    pub fn written(&self, length: Plies) -> Plies {
        Plies(length.0 - u16::from(self.forced_answer))
    }

    #[inline]
    pub fn mover(&self, left: Plies) -> Color {
        let attacks = match self.order {
            Order::Series => true,
            Order::Alternate => left.0 % 2 == 1,
            Order::Answered => left.0 == 1,
        };
        if attacks { self.attacker } else { !self.attacker }
    }

    /// How many of the plies left are `color`'s.
    #[inline]
    pub fn budget(&self, color: Color, left: Plies) -> Plies {
        let attacker = match self.order {
            Order::Series => left.0,
            Order::Alternate => left.0.div_ceil(2),
            Order::Answered => left.0.min(1),
        };
        Plies(if color == self.attacker { attacker } else { left.0 - attacker })
    }

    /// A ply may give check unless the same colour has the next one too.
    #[inline]
    pub fn may_check(&self, left: Plies) -> bool {
        left.0 == 1 || self.mover(left) != self.mover(left.less_one())
    }

    #[inline(always)]
    pub fn play(&self, position: &Position, left: Plies, ply: Ply) -> Position {
        self.laws.play(position, self.mover(left), ply)
    }

    /// The plies that may be played now, in their fixed order.
    pub fn all_plies(&self, position: &Position, left: Plies) -> Vec<Ply> {
        let mut plies = Vec::new();
        self.plies(position, left, |_, _| Bitboard::FULL, |ply| plies.push(ply));
        plies
    }

    /// The position after plies that may come from anywhere, if they can all be played.
    #[inline]
    pub fn after_line(
        &self,
        start: &Position,
        left: Plies,
        line: impl IntoIterator<Item = Ply>,
    ) -> Option<Position> {
        let (mut position, mut left) = (*start, left);
        for ply in line {
            let mut is_legal = false;
            if position.men().of(self.mover(left), ply.role).contains(ply.from) {
                let wanted = |_, from| if from == ply.from { ply.to.into() } else { Bitboard::EMPTY };
                self.plies(&position, left, wanted, |legal| is_legal |= legal == ply);
            }
            (position, left) = is_legal.then(|| (self.play(&position, left, ply), left.less_one()))?;
        }
        Some(position)
    }

    /// Hands `each` the plies that may be played now, of those that `Mover::visit` gives for `wanted`.
    #[inline(always)]
    pub fn plies(
        &self,
        position: &Position,
        left: Plies,
        wanted: impl FnMut(Role, Square) -> Bitboard,
        mut each: impl FnMut(Ply),
    ) {
        let us = self.mover(left);
        let barred = (self.laws.has_checks() && !self.may_check(left)).then(|| Checks::new(position, us));
        let _ = self.laws.mover(position, us, left.0 == 1).visit(wanted, |ply| {
            if !barred.as_ref().is_some_and(|checks| checks.given_by(ply)) {
                each(ply);
            }
            ControlFlow::<()>::Continue(())
        });
    }
}
