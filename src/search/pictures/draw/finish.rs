//! Sorting solutions by how they finish, so that a search can be held to some of them.
//!
//! A finish depends on the final position alone. A drawing settles its mate first and its changed squares last, each
//! by a branching that lists every possibility. So it can leave out every other finish, and the solutions that it is
//! held to still each fit a picture.

use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Color, Men, Square};

/// The square of the defender's king in a final position, and the square and role of the first man who checks him.
/// Mates that are alike have numbers that are near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MateKind(pub u16);

impl MateKind {
    pub(in crate::search::pictures) fn new(men: &Men, king: Square, checkers: Bitboard) -> MateKind {
        let checker =
            checkers.first().and_then(|square| Some((men.role_at(square)? as u16) << 6 | square as u16));
        MateKind((king as u16) << 9 | checker.unwrap_or(0))
    }
}

/// How a solution ends. Finishes are in the order of their mates, and then of their changed squares as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    pub mate: MateKind,
    /// The squares that start with a man, and do not end with one of his colour and role. They tell where the spare
    /// plies went, and so divide a mate that has most of the work.
    pub changed: Bitboard,
}

impl Finish {
    pub const FIRST: Finish = Finish::first_of(MateKind(0));
    /// It comes after every finish.
    pub const END: Finish = Finish::first_of(MateKind(64 << 9));

    pub const fn first_of(mate: MateKind) -> Finish {
        Finish { mate, changed: Bitboard::EMPTY }
    }

    pub fn of(start: &Men, end: &Men, defender: Color) -> Finish {
        let mate =
            end.king(defender).map_or(MateKind(0), |king| MateKind::new(end, king, end.checkers(defender)));
        Finish { mate, changed: start.missing_from(end) }
    }
}

/// The finishes from one up to another, which is not among them, of a play that starts with these men.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finishes {
    pub start: Men,
    pub from: Finish,
    pub to: Finish,
}

impl Finishes {
    pub fn all(start: &Men) -> Finishes {
        Finishes { start: *start, from: Finish::FIRST, to: Finish::END }
    }

    #[inline]
    pub fn are_all(&self) -> bool {
        (self.from, self.to) == (Finish::FIRST, Finish::END)
    }

    #[inline]
    pub fn has(&self, end: &Men, defender: Color) -> bool {
        (self.from..self.to).contains(&Finish::of(&self.start, end, defender))
    }

    /// Whether some of them may have the king on this square.
    pub(in crate::search::pictures) fn has_king(&self, king: Square) -> bool {
        (self.from.mate.0 >> 9..=self.to.mate.0 >> 9).contains(&(king as u16))
    }

    pub(in crate::search::pictures) fn has_mate(&self, mate: MateKind) -> bool {
        self.verdict(Finish::first_of(mate), self.start.occupied()) != Some(false)
    }

    /// Whether they have a finish with any of the `unknown` squares changed too, if that makes no difference.
    fn verdict(&self, least: Finish, unknown: Bitboard) -> Option<bool> {
        let most = Finish { changed: least.changed | unknown, ..least };
        if most < self.from || least >= self.to {
            return Some(false);
        }
        (least >= self.from && most < self.to).then_some(true)
    }
}

impl Refiner<'_> {
    /// The partial picture may have a finish that is not wanted. The last square whose fate is unknown either ends with
    /// a man like the one who started there, or is changed. Then an open man of that kind cannot stay on it.
    pub fn other_finish(&mut self, partial: &PartialPicture) -> bool {
        let finishes = &self.drawing.finishes;
        let (start, known) = (&finishes.start, partial.fixed | partial.empty);
        let missing = start.missing_from(&partial.board);
        let least = Finish { mate: self.mate, changed: missing & known | self.changed };
        let unknown = start.occupied() & !known & !self.changed;
        if let Some(is_wanted) = finishes.verdict(least, unknown) {
            return !is_wanted;
        }
        let Some((square, piece)) = unknown.last().and_then(|last| Some((last, start.piece_at(last)?)))
        else {
            return false;
        };
        self.put_any(partial, self.pieces.sides[piece.color], None, |role| {
            if role == piece.role { square.into() } else { Bitboard::EMPTY }
        });
        let mut next = partial.clone();
        next.evict(self.pieces, Bitboard::from(square) & !missing);
        self.changed.add(square);
        self.refine(&mut next);
        self.changed.discard(square);
        true
    }
}
