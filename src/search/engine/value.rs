//! The engine's judgement of a position, as a number.

use std::ops::{Add, Neg, Sub};

use crate::rules::Turns;

/// Hundredths of a pawn. Beyond every material value lie the wins and losses that a search has seen, which are
/// judgements too: the search tries only some of the turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(i32);

/// A lead of this many pawns makes the odds of winning e to 1.
const PAWNS_PER_LOGIT: f64 = 5.0;

impl Value {
    pub const DRAW: Value = Value(0);
    pub const LEAST_STEP: Value = Value(1);
    pub const INFINITE: Value = Value(1_000_000);
    const WIN: Value = Value(100_000);
    const MOST_MATERIAL: Value = Value(20_000);

    pub fn of_pawns(pawns: f32) -> Value {
        Value((100.0 * pawns) as i32).clamp(-Value::MOST_MATERIAL, Value::MOST_MATERIAL)
    }

    /// The value of these odds of winning, which are given as their logarithm.
    #[inline]
    pub fn of_odds(odds: f32) -> Value {
        Value::of_pawns(PAWNS_PER_LOGIT as f32 * odds)
    }

    /// The value whose [`pawns`](Value::pawns) these are.
    pub fn of_score(pawns: f64) -> Value {
        Value((100.0 * pawns).round() as i32).clamp(-Value::WIN, Value::WIN)
    }

    /// A win after `turns` turns, counted from the root. It is 1,000 pawns, less one for each turn.
    pub fn win(turns: Turns) -> Value {
        Value(Value::WIN.0 - 100 * i32::from(turns.0))
    }

    /// The same value, as seen from so many turns later: a win or a loss is then that much nearer.
    pub fn sooner_by(self, turns: i32) -> Value {
        let is_counted = self.is_decisive() && self.0.abs() < Value::INFINITE.0;
        if is_counted { Value(self.0 + 100 * turns * self.0.signum()) } else { self }
    }

    pub fn pawns(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// The turns in which the search saw the player win, if it did.
    pub fn wins_in(self) -> Option<Turns> {
        (self >= Value::win(Turns::MOST)).then(|| Turns(((Value::WIN.0 - self.0) / 100).max(0) as u8))
    }

    pub fn loses_in(self) -> Option<Turns> {
        (-self).wins_in()
    }

    /// Whether a score in pawns stands for a loss.
    pub fn is_loss(pawns: f64) -> bool {
        pawns < -Value::MOST_MATERIAL.pawns() * 2.0
    }

    pub fn is_decisive(self) -> bool {
        self.wins_in().or(self.loses_in()).is_some()
    }

    /// The points that the player may expect, from 0 to 1.
    pub fn expectation(self) -> f64 {
        1.0 / (1.0 + (-self.pawns() / PAWNS_PER_LOGIT).exp())
    }

    /// `share` percent of it.
    pub fn percent(self, share: i32) -> Value {
        Value(self.0 * share / 100)
    }
}

impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        Value(-self.0)
    }
}

impl Add for Value {
    type Output = Value;

    fn add(self, other: Value) -> Value {
        Value(self.0 + other.0)
    }
}

impl Sub for Value {
    type Output = Value;

    fn sub(self, other: Value) -> Value {
        Value(self.0 - other.0)
    }
}
