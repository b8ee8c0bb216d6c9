//! Plays of several parts: an introductory series, a series with parries, or a series before more than an answer.
//!
//! A *place* is a slot for one ply in a line. An optional ply, such as a parry, always has its place, which holds
//! [`Ply::SKIP`] if the ply is not played. So the number of places left tells who moves next, as in every other play.

use crate::board::{Bitboard, Color, Passing, Plies, Ply, Position, Square};

/// The parts of a play. Between the introduction and the ending, one colour has a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compound {
    /// The first places, which are for the colour that does not start the rest.
    pub introduction: Plies,
    /// The last places, in which the colours take turns.
    pub ending: Plies,
    /// Each ply of the series has a place after it for a parry.
    pub has_parries: bool,
    /// The defender has the last ply, and not the attacker. Only pictures are drawn for such a play.
    pub is_reversed: bool,
}

impl Compound {
    /// The ending of a play in which the colours take turns throughout.
    pub(super) const NO_SERIES: Plies = Plies(u16::MAX);

    /// Whether the attacker is due, after the introduction.
    #[inline]
    pub(super) fn attacks(self, left: Plies) -> bool {
        ((if self.has_parries { left } else { left.min(self.ending) }).0 % 2 == 1) != self.is_reversed
    }

    /// Whether this place, which is after the introduction, is for a parry.
    #[inline]
    pub(super) fn is_parry(self, left: Plies) -> bool {
        self.has_parries && left > self.ending && (left.0 - self.ending.0) % 2 == 1
    }
}

/// Marks a position in the middle of an introduction. A short introduction skips only its first places, so that there
/// is just one way to write it as a line.
const BEGUN: Bitboard = Bitboard::from_square(Square::A1);

/// Whether a place of the introduction, other than its last, may be left out.
pub(super) fn may_wait(position: &Position) -> bool {
    position.marks().is_empty()
}

/// The position after a place of the introduction.
pub(super) fn introduce(position: &Position, us: Color, ply: Ply, is_last: bool) -> Position {
    if ply == Ply::SKIP {
        return *position;
    }
    let mut next = position.play(us, ply, Passing::LastPly);
    next.set_marks(if is_last { Bitboard::EMPTY } else { BEGUN });
    next
}
