//! Mate and stalemate, and the last plies that give them.

use std::ops::ControlFlow;

use super::Schedule;
use crate::board::{Bitboard, Checks, Mover, Ply, Position, Role, attacks};

/// What the attacker's last ply must do to the defender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate,
    Stalemate,
}

impl Goal {
    pub fn sign(self) -> char {
        match self {
            Goal::Mate => '#',
            Goal::Stalemate => '=',
        }
    }
}

impl Schedule {
    /// Hands `each` the attacker's plies that reach the goal at once.
    #[inline(always)]
    pub fn last_plies(&self, position: &Position, mut each: impl FnMut(Ply)) {
        let checks = Checks::new(position, self.attacker);
        let wanted = |role, from| match (self.goal, role) {
            (Goal::Mate, Role::Pawn) => checks.targets(role, from) | Bitboard::BACKRANKS,
            (Goal::Mate, _) => checks.targets(role, from),
            (Goal::Stalemate, _) => Bitboard::FULL,
        };
        let _ = Mover::new(position, self.attacker).visit(wanted, |ply| {
            if self.reaches_goal(position, &checks, ply) {
                each(ply);
            }
            ControlFlow::<()>::Continue(())
        });
    }

    /// The number of solutions that end with the attacker's next ply, and the last ply of the first.
    /// A forced answer is no part of its solution.
    #[inline(always)]
    pub fn endings(&self, position: &Position) -> (u16, Option<Ply>) {
        if self.forced_answer {
            return (self.goal_is_forced(position).into(), None);
        }
        let (mut count, mut first) = (0, None);
        self.last_plies(position, |ply| {
            count += 1;
            first = first.or(Some(ply));
        });
        (count, first)
    }

    /// Whether the attacker has a legal ply, and every one reaches the goal.
    pub fn goal_is_forced(&self, position: &Position) -> bool {
        let checks = Checks::new(position, self.attacker);
        let mut has_ply = false;
        let escapes = Mover::new(position, self.attacker).any(|ply| {
            has_ply = true;
            !self.reaches_goal(position, &checks, ply)
        });
        has_ply && !escapes
    }

    #[inline(always)]
    fn reaches_goal(&self, position: &Position, checks: &Checks, ply: Ply) -> bool {
        checks.given_by(ply) == (self.goal == Goal::Mate)
            && !self.defender_can_move(&position.play(self.attacker, ply, self.passing))
    }

    #[inline(always)]
    fn defender_can_move(&self, position: &Position) -> bool {
        let (us, men) = (!self.attacker, position.men());
        // Most checks are met by a step of the king, which needs no pins worked out.
        if let Some(king) = men.king(us) {
            let occupied = men.occupied().without(king);
            let mut steps = (attacks::king_attacks(king) & !men.side(us)).into_iter();
            if steps.any(|to| men.attackers(to, !us, occupied).is_empty()) {
                let discovers = |their_king| men.screens(their_king, us).contains(king);
                if !(self.quiet_parries && men.king(!us).is_some_and(discovers)) {
                    return true;
                }
            }
        }
        self.some_man_can_move(position)
    }

    fn some_man_can_move(&self, position: &Position) -> bool {
        let us = !self.attacker;
        Mover::new(position, us)
            .any(|ply| !(self.quiet_parries && position.play(us, ply, self.passing).in_check(!us)))
    }
}
