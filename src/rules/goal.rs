//! What wins, and the last plies that bring it about.

use std::ops::ControlFlow;

use super::Schedule;
use crate::board::{
    Bitboard, Checks, Color, Mover, Passing, Plies, Ply, PlyKind, Position, Role, Span, Square,
};

/// What the attacker's last ply must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate,
    Stalemate,
    /// Take the defender's last man.
    Sweep,
    /// Leave the attacker himself with no ply, and the defender with a man.
    Stuck,
    /// Stalemate, and the attacker would have no ply either.
    DoubleStalemate,
    /// Give no check, and leave the attacker himself with no ply if he had to move again.
    SelfStalemate,
    Check,
    Capture,
    /// Land on this square. In castling only the king counts.
    Target(Square),
    Castling,
    EnPassant,
    /// Be legal.
    Any,
}

/// Who must reach the goal whenever he can with one ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reflex {
    No,
    /// The attacker.
    Semi,
    /// Both sides. If the defender must, the play has failed.
    Full,
}

impl Goal {
    /// What is written after the ply that reaches it, unless the ply shows that itself.
    pub fn sign(self) -> Option<&'static str> {
        match self {
            Goal::Mate | Goal::Sweep | Goal::Stuck => Some("#"),
            Goal::Stalemate => Some("="),
            Goal::DoubleStalemate => Some("=="),
            Goal::SelfStalemate => Some("!="),
            Goal::Check | Goal::Capture | Goal::Target(_) | Goal::Castling | Goal::EnPassant | Goal::Any => {
                None
            }
        }
    }

    /// Whether an orthodox ply of `us`, which leads to `next`, reaches a problem's goal.
    #[inline]
    pub fn is_reached(self, before: &Position, us: Color, ply: Ply, next: &Position) -> bool {
        let is_stuck = |color| !next.men().can_step(color) && !Mover::new(next, color).any(|_| true);
        match self {
            Goal::Mate => next.in_check(!us) && is_stuck(!us),
            Goal::Stalemate => is_stuck(!us) && !next.in_check(!us),
            Goal::DoubleStalemate => is_stuck(!us) && is_stuck(us) && !next.in_check(!us),
            Goal::SelfStalemate => is_stuck(us) && !next.in_check(!us),
            Goal::Check => next.in_check(!us),
            Goal::Capture => before.men().side(!us).contains(ply.victim_square()),
            Goal::Target(square) => ply.to == square,
            Goal::Castling => ply.kind == PlyKind::Castling,
            Goal::EnPassant => ply.kind == PlyKind::EnPassant,
            Goal::Any => true,
            Goal::Sweep | Goal::Stuck => unreachable!("no problem has this goal"),
        }
    }
}

impl Schedule {
    /// Hands `each` the attacker's plies that reach the goal at once.
    #[inline(always)]
    pub fn last_plies(&self, position: &Position, mut each: impl FnMut(Ply)) {
        self.find_last_ply(position, |ply| {
            each(ply);
            false
        });
    }

    /// The first of the attacker's plies that reaches the goal at once and passes `test`.
    #[inline(always)]
    pub fn find_last_ply(&self, position: &Position, test: impl FnMut(Ply) -> bool) -> Option<Ply> {
        self.find_last_ply_among(position, Span::ALL, test)
    }

    /// The same, for a caller who knows that only the plies of the span can reach it.
    #[inline(always)]
    pub fn find_last_ply_among(
        &self,
        position: &Position,
        span: Span,
        mut test: impl FnMut(Ply) -> bool,
    ) -> Option<Ply> {
        let checks = Checks::new(position, self.attacker);
        let wanted = |role, from| {
            span.to
                & match (self.goal, role) {
                    (Goal::Mate | Goal::Check, Role::Pawn) => {
                        checks.targets(role, from) | Bitboard::BACKRANKS
                    }
                    (Goal::Mate | Goal::Check, _) => checks.targets(role, from),
                    (Goal::Capture, _) => position.men().side(!self.attacker),
                    (Goal::Target(square), _) => square.into(),
                    _ => Bitboard::FULL,
                }
        };
        let men = match self.goal {
            Goal::Mate | Goal::Check => checks.candidates(),
            Goal::Castling | Goal::EnPassant => Bitboard::EMPTY,
            _ => Bitboard::FULL,
        };
        let found =
            self.laws.mover(position, self.attacker, true).only(men & span.from).visit(wanted, |ply| {
                if self.reaches_goal(position, &checks, ply) && test(ply) {
                    return ControlFlow::Break(ply);
                }
                ControlFlow::Continue(())
            });
        found.break_value()
    }

    /// The final position of a line, if it is a solution. In self play that is after the first of the answers.
    pub fn finish(&self, start: &Position, line: &[Ply]) -> Option<Position> {
        let length = self.played(line.len());
        let Some(before) = length.get().checked_sub(1) else {
            return self.is_won_at_once(start).then_some(*start);
        };
        let brink = self.of_length(length).after_line(start, length, line[..before].iter().copied())?;
        let is_forced = self.forced_answer && self.goal_is_forced(&brink);
        let last = self.find_last_ply(&brink, |ply| is_forced || line.get(before) == Some(&ply))?;
        Some(self.play(&brink, Plies(1), last))
    }

    /// Whether the attacker has a legal ply, and every one reaches the goal. In reflex play, if one does then no
    /// other is legal.
    pub fn goal_is_forced(&self, position: &Position) -> bool {
        match self.reflex {
            Reflex::No => self.goal_is_forced_among(position, |_| true),
            Reflex::Semi | Reflex::Full => self.can_finish(position),
        }
    }

    /// Whether the attacker can reach the goal at once.
    pub fn can_finish(&self, position: &Position) -> bool {
        self.find_last_ply(position, |_| true).is_some()
    }

    /// The same, if he must choose among the plies that pass `test`.
    #[inline(always)]
    pub fn goal_is_forced_among(&self, position: &Position, test: impl Fn(Ply) -> bool) -> bool {
        let checks = Checks::new(position, self.attacker);
        let mut has_ply = false;
        let escapes = self.laws.mover(position, self.attacker, true).any(|ply| {
            test(ply) && {
                has_ply = true;
                !self.reaches_goal(position, &checks, ply)
            }
        });
        has_ply && !escapes
    }

    /// Whether the attacker has won before his first ply.
    pub fn is_won_at_once(&self, position: &Position) -> bool {
        self.goal == Goal::Stuck && self.is_stuck(position)
    }

    #[inline(always)]
    fn reaches_goal(&self, position: &Position, checks: &Checks, ply: Ply) -> bool {
        if !self.laws.has_checks() {
            return self.commoners_reach_goal(position, ply);
        }
        match self.goal {
            Goal::Mate | Goal::Stalemate => {
                checks.given_by(ply) == (self.goal == Goal::Mate)
                    && !self.defender_can_move(&position.play(self.attacker, ply, self.laws.passing))
            }
            _ => self.reaches_by_playing(position, ply),
        }
    }

    #[inline(never)]
    pub(super) fn reaches_by_playing(&self, position: &Position, ply: Ply) -> bool {
        self.goal.is_reached(
            position,
            self.attacker,
            ply,
            &position.play(self.attacker, ply, self.laws.passing),
        )
    }

    fn commoners_reach_goal(&self, position: &Position, ply: Ply) -> bool {
        let next = position.play(self.attacker, ply, self.laws.passing);
        match self.goal {
            Goal::Stuck => self.is_stuck(&next),
            _ => next.men().side(!self.attacker).is_empty(),
        }
    }

    fn is_stuck(&self, position: &Position) -> bool {
        position.men().side(!self.attacker).any()
            && !self.laws.mover(position, self.attacker, true).any(|_| true)
    }

    #[inline(always)]
    fn defender_can_move(&self, position: &Position) -> bool {
        let (us, men) = (!self.attacker, position.men());
        let discovers = |their_king| men.screens(their_king, us).intersects(men.of(us, Role::King));
        if !men.can_step(us) {
            return self.some_man_can_move(position, false);
        }
        !(self.laws.quiet && men.king(!us).is_some_and(discovers)) || self.some_man_can_move(position, true)
    }

    fn some_man_can_move(&self, position: &Position, can_step: bool) -> bool {
        let us = !self.attacker;
        let is_forbidden = |ply| self.laws.quiet && position.play(us, ply, Passing::Never).in_check(!us);
        let mover = self.laws.mover(position, us, false);
        if can_step { mover } else { mover.without_steps() }.any(|ply| !is_forbidden(ply))
    }
}
