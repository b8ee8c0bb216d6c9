//! One move of one man, and a number of them.

use std::fmt;

use serde::Serialize;

use super::{Bitboard, File, Role, Square};

/// A number of plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Plies(pub(crate) u16);

impl Plies {
    /// The number itself.
    pub fn get(self) -> usize {
        usize::from(self.0)
    }

    /// What is left after one more ply.
    #[inline]
    pub(crate) fn less_one(self) -> Plies {
        Plies(self.0 - 1)
    }
}

impl fmt::Display for Plies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a ply does beyond moving a man and taking whatever stands on his target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlyKind {
    Plain,
    EnPassant,
    Castling,
    /// No man moves. Only [`Ply::SKIP`] has this kind, and a position cannot play it.
    Skip,
}

/// One move of one man. Castling is the king's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ply {
    pub from: Square,
    pub to: Square,
    pub role: Role,
    /// The man's role after the ply: it differs from `role` in a promotion.
    pub becomes: Role,
    pub kind: PlyKind,
}

impl Ply {
    /// The ply that is left out.
    pub const SKIP: Ply =
        Ply { from: Square::A1, to: Square::A1, role: Role::King, becomes: Role::King, kind: PlyKind::Skip };

    #[inline]
    pub fn new(role: Role, from: Square, to: Square, kind: PlyKind) -> Ply {
        Ply { from, to, role, becomes: role, kind }
    }

    pub fn promotion(self) -> Option<Role> {
        (self.becomes != self.role).then_some(self.becomes)
    }

    /// The squares on which the men moved now stand: two after castling.
    #[inline]
    pub fn arrivals(self) -> Bitboard {
        let rook = (self.kind == PlyKind::Castling).then(|| castling_rook(self.to).1);
        Bitboard::from_iter(rook).with(self.to)
    }

    /// The square of the man taken, if the ply takes one.
    #[inline]
    pub fn victim_square(self) -> Square {
        match self.kind {
            PlyKind::EnPassant => Square::from_coords(self.to.file(), self.from.rank()),
            _ => self.to,
        }
    }
}

/// The plies from some squares to some others, with every castling and en passant capture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub from: Bitboard,
    pub to: Bitboard,
}

impl Span {
    pub const ALL: Span = Span { from: Bitboard::FULL, to: Bitboard::FULL };
}

/// Where the king starts and ends when he castles with the rook on `rook`.
#[inline]
pub fn castling_king(rook: Square) -> (Square, Square) {
    let to = if rook.file() == File::H { File::G } else { File::C };
    (Square::from_coords(File::E, rook.rank()), Square::from_coords(to, rook.rank()))
}

/// Where the rook starts and ends when the king castles to `king_to`.
#[inline]
pub fn castling_rook(king_to: Square) -> (Square, Square) {
    let (from, to) = if king_to.file() == File::G { (File::H, File::F) } else { (File::A, File::D) };
    (Square::from_coords(from, king_to.rank()), Square::from_coords(to, king_to.rank()))
}
