//! Who moves at each ply, and whether he may give check.

use std::ops::ControlFlow;

use super::compound::{introduce, may_wait};
use super::{Compound, Goal, Laws, Reflex};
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
    /// Any other. Either colour may have plies before and after the other's.
    Compound(Compound),
}

/// What happens to a line in which the attacker reaches the goal, or is forced to, before the last ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlyEnd {
    /// It goes on if it can.
    Ignored,
    /// It stops there, as a shorter solution.
    Stops,
    /// The same, but not before the first ply of a series.
    StopsAfterStart,
}

/// The play of one problem. Who moves at a ply, and what he may do, follows from the number of plies left, counting
/// that one. So a result for a position with n plies left holds in a line of any length. The exception is a play
/// whose first places differ from the rest, such as an introduction: [narrow](Schedule::of_length) it to one length
/// first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub order: Order,
    /// The colour that gives mate or stalemate. The other is the defender.
    pub attacker: Color,
    pub goal: Goal,
    /// The attacker resists: every answer must reach the goal, and a solution stops before it.
    pub forced_answer: bool,
    pub reflex: Reflex,
    pub early_end: EarlyEnd,
    /// The goal that the defender must be able to reach with his last ply, instead of helping.
    pub reciprocal: Option<Goal>,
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
        let (reflex, early_end, reciprocal, laws) = (Reflex::No, EarlyEnd::Ignored, None, Laws::ORTHODOX);
        Schedule {
            order,
            attacker,
            goal,
            forced_answer: false,
            reflex,
            early_end,
            reciprocal,
            laws,
            shortest,
            longest,
        }
    }

    /// The lengths that the play may have, shortest first.
    pub fn lengths(&self) -> impl Iterator<Item = Plies> + use<> {
        let step = if self.alternates() { 2 } else { 1 };
        (self.shortest.0..=self.longest.0).step_by(step).map(Plies)
    }

    /// Whether the colours are due in turn throughout, after the introduction.
    pub fn alternates(&self) -> bool {
        match self.order {
            Order::Alternate => true,
            Order::Series | Order::Answered => false,
            Order::Compound(parts) => parts.has_parries || self.is_help_play(),
        }
    }

    /// Whether there is no series after the introduction.
    pub fn is_help_play(&self) -> bool {
        match self.order {
            Order::Compound(parts) => parts.ending == Compound::NO_SERIES,
            order => order == Order::Alternate,
        }
    }

    pub fn has_parries(&self) -> bool {
        matches!(self.order, Order::Compound(parts) if parts.has_parries)
    }

    /// For `==` and `!=`: the play in which the same colours move, and which asks only that one of them be stalemated
    /// at the end. That is the defender in `==`, and the attacker in `!=`. Any other play is returned as it is.
    pub fn as_stalemate(&self) -> Schedule {
        let plain =
            |ending| Compound { introduction: Plies(0), ending, has_parries: false, is_reversed: false };
        let parts = match self.order {
            Order::Series => plain(Plies(1)),
            Order::Answered => plain(Plies(2)),
            Order::Alternate => plain(Compound::NO_SERIES),
            Order::Compound(parts) => parts,
        };
        let stalemate = Schedule { goal: Goal::Stalemate, ..*self };
        match self.goal {
            Goal::DoubleStalemate => stalemate,
            Goal::SelfStalemate => {
                let order = Order::Compound(Compound { is_reversed: true, ..parts });
                Schedule { order, attacker: !self.attacker, ..stalemate }
            }
            _ => *self,
        }
    }

    /// The places of the introduction.
    #[inline]
    pub fn introduction(&self) -> Plies {
        if let Order::Compound(parts) = self.order { parts.introduction } else { Plies(0) }
    }

    /// The places after the introduction.
    #[inline]
    pub fn main_play(&self) -> Plies {
        Plies(self.longest.0 - self.introduction().0)
    }

    /// The schedule that the lines of one length follow.
    pub fn of_length(&self, length: Plies) -> Schedule {
        let has_start = self.introduction().0 > 0 || self.early_end == EarlyEnd::StopsAfterStart;
        if has_start { Schedule { shortest: length, longest: length, ..*self } } else { *self }
    }

    /// The length that the stipulation gives to a solution with this many places. It counts no parry and no
    /// introduction.
    pub fn counted(&self, written: Plies) -> Plies {
        let Order::Compound(parts) = self.order else { return written };
        let main = self.played(written.get()).0 - parts.introduction.0;
        let parries = if parts.has_parries { (main - parts.ending.0) / 2 } else { 0 };
        self.written(Plies(main - parries))
    }

    /// The length of the whole play, given the number of plies in its solution.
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
            Order::Compound(parts) => parts.attacks(left.min(self.main_play())) != (left > self.main_play()),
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
            Order::Compound(_) => {
                (1..=left.0).map(|left| u16::from(self.mover(Plies(left)) == self.attacker)).sum()
            }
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
        match self.order {
            Order::Compound(_) if left > self.main_play() => {
                introduce(position, self.mover(left), ply, left.less_one() == self.main_play())
            }
            Order::Compound(_) if ply == Ply::SKIP => position.skip(),
            _ => self.laws.play(position, self.mover(left), ply),
        }
    }

    /// The last ply of a play in which this colour is to reach this goal.
    fn finish_by(&self, attacker: Color, goal: Goal) -> Schedule {
        Schedule::orthodox(Order::Series, attacker, goal, Plies(1), Plies(1))
    }

    /// In reciprocal play, the finish that the defender must have at his last ply.
    pub fn own_finish(&self) -> Option<Schedule> {
        self.reciprocal.map(|goal| self.finish_by(!self.attacker, goal))
    }

    /// In reflex play, the finish that the defender must never have, if it is his ply.
    pub fn forbidden_finish(&self, left: Plies) -> Option<Schedule> {
        let is_bound =
            self.reflex == Reflex::Full && self.mover(left) != self.attacker && left <= self.main_play();
        is_bound.then(|| self.finish_by(!self.attacker, self.goal))
    }

    /// Whether no place can be skipped, and the only limit on a legal ply is whether it may give check.
    #[inline]
    pub fn is_simple(&self) -> bool {
        !matches!(self.order, Order::Compound(_))
            && self.reflex != Reflex::Full
            && self.early_end == EarlyEnd::Ignored
            && self.reciprocal.is_none()
    }

    /// Whether a self play must end here with the attacker's answer, although more plies are left.
    pub fn is_over_early(&self, position: &Position, left: Plies) -> bool {
        let may_answer = match self.alternates() {
            true => self.mover(left) == self.attacker,
            false => left < self.main_play() || self.early_end == EarlyEnd::Stops,
        };
        self.forced_answer
            && self.early_end != EarlyEnd::Ignored
            && may_answer
            && left.0 > 1
            && self.goal_is_forced(position)
    }

    /// Whether the place may be left out, and whether it may be filled.
    fn options(&self, position: &Position, left: Plies) -> (bool, bool) {
        if left > self.main_play() {
            return (left.less_one() > self.main_play() && may_wait(position), true);
        }
        if self.is_over_early(position, left) {
            return (false, false);
        }
        if matches!(self.order, Order::Compound(parts) if parts.is_parry(left)) {
            let must_parry = position.in_check(self.mover(left));
            return (!must_parry, must_parry);
        }
        let is_bound = self.forbidden_finish(left).is_some_and(|finish| finish.can_finish(position));
        let falls_short = left.0 == 2 && self.own_finish().is_some_and(|finish| !finish.can_finish(position));
        (false, !is_bound && !falls_short)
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
            if ply == Ply::SKIP || position.men().of(self.mover(left), ply.role).contains(ply.from) {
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
        each: impl FnMut(Ply),
    ) {
        self.plies_of(position, left, Bitboard::FULL, wanted, each);
    }

    /// The same, if nothing is wanted of any man but those on the squares `men`.
    #[inline(always)]
    pub fn plies_of(
        &self,
        position: &Position,
        left: Plies,
        men: Bitboard,
        wanted: impl FnMut(Role, Square) -> Bitboard,
        mut each: impl FnMut(Ply),
    ) {
        let (us, mut shuns_goal) = (self.mover(left), false);
        if !self.is_simple() {
            shuns_goal = self.early_end != EarlyEnd::Ignored
                && !self.forced_answer
                && us == self.attacker
                && (2..=self.main_play().0).contains(&left.0);
            let (may_skip, may_move) = self.options(position, left);
            if may_skip {
                each(Ply::SKIP);
            }
            if !may_move {
                return;
            }
        }
        let barred = (self.laws.has_checks() && !self.may_check(left)).then(|| Checks::new(position, us));
        let _ = self.laws.mover(position, us, left.0 == 1).only(men).visit(
            wanted,
            #[inline(always)]
            |ply| {
                let is_barred = barred.as_ref().is_some_and(|checks| checks.given_by(ply));
                if !(is_barred || shuns_goal && self.reaches_by_playing(position, ply)) {
                    each(ply);
                }
                ControlFlow::<()>::Continue(())
            },
        );
    }
}
