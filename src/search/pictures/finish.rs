//! Sorting solutions by how they finish, so that a search can be held to some of them.
//!
//! A drawing settles the finish first. So it can leave out every other, and the solutions that it is held to still
//! each fit a picture.

use crate::board::{Bitboard, Color, Men, Square};

/// The square of the defender's king in a final position, and the square and role of the first man who checks him.
/// Finishes that are alike have numbers that are near.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish(pub u32);

impl Finish {
    pub const FIRST: Finish = Finish(0);
    /// It comes after every finish.
    pub const END: Finish = Finish(64 << 9);

    pub(super) fn new(men: &Men, king: Square, checkers: Bitboard) -> Finish {
        let checker =
            checkers.first().and_then(|square| Some((men.role_at(square)? as u32) << 6 | square as u32));
        Finish((king as u32) << 9 | checker.unwrap_or(0))
    }

    pub fn of(men: &Men, defender: Color) -> Finish {
        men.king(defender).map_or(Finish::FIRST, |king| Finish::new(men, king, men.checkers(defender)))
    }
}

/// The finishes from one up to another, which is not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finishes {
    pub from: Finish,
    pub to: Finish,
}

impl Finishes {
    pub const ALL: Finishes = Finishes { from: Finish::FIRST, to: Finish::END };

    #[inline]
    pub fn has(self, finish: Finish) -> bool {
        (self.from..self.to).contains(&finish)
    }

    /// Whether some of them have the king on this square.
    pub(super) fn has_king(self, king: Square) -> bool {
        (self.from.0 >> 9..self.to.0.div_ceil(1 << 9)).contains(&(king as u32))
    }
}
