//! The men with their castling and en passant rights.

use super::{Bitboard, Color, Key, Men, Piece, Ply, PlyKind, Rank, Role, Square};
use super::{attacks, castling_rook, forward};

/// For how long a double step can be taken en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Not at all.
    Never,
    /// Only if it was the last ply.
    LastPly,
    /// If it was any ply of the last series, and the pawn has not moved since.
    WholeSeries,
}

/// A position. It does not know whose ply it is: in a series, that is the schedule's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    men: Men,
    /// On the back ranks, the rooks that may castle. Elsewhere, the squares that a pawn passed over.
    rights: Bitboard,
    /// Men that the rules must remember, such as those who have moved in this round.
    marks: Bitboard,
    key: Key,
}

impl Position {
    /// The caller vouches that each castling rook and his king stand at home, and that a pawn stands
    /// just beyond each passed square.
    pub fn new(men: Men, castling: Bitboard, passed: Bitboard) -> Position {
        let mut key = Key::default();
        men.iter().for_each(|(square, piece)| key.toggle_man(piece, square));
        key.toggle_rights(castling | passed);
        Position { men, rights: castling | passed, marks: Bitboard::EMPTY, key }
    }

    #[inline]
    pub fn men(&self) -> &Men {
        &self.men
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.key
    }

    /// The same position with `salt` mixed into its key. Every position that is played from it keeps the salt.
    pub fn salted(&self, salt: Key) -> Position {
        Position { key: Key(self.key.0 ^ salt.0), ..*self }
    }

    /// The rooks with which `color` may still castle.
    #[inline]
    pub fn castling(&self, color: Color) -> Bitboard {
        self.rights & color.backrank()
    }

    /// The squares that pawns of `color` passed over, and on which they are liable to capture.
    #[inline]
    pub fn passed(&self, color: Color) -> Bitboard {
        self.rights & color.relative_rank(Rank::Third)
    }

    #[inline]
    pub fn marks(&self) -> Bitboard {
        self.marks
    }

    #[inline]
    pub fn set_marks(&mut self, marks: Bitboard) {
        self.key = self.key.marked(0, self.marks ^ marks);
        self.marks = marks;
    }

    /// The position after a ply is left out, which ends every right to take en passant.
    pub fn skip(&self) -> Position {
        let mut next = *self;
        next.rights &= Bitboard::BACKRANKS;
        next.key.toggle_rights(self.rights ^ next.rights);
        next
    }

    /// The man that a ply of `us` takes.
    #[inline]
    pub fn victim(&self, us: Color, ply: Ply) -> Option<Role> {
        let square = ply.victim_square();
        (ply.kind != PlyKind::Skip && self.men.side(!us).contains(square))
            .then(|| self.men.role_at(square))?
    }

    #[inline]
    pub fn in_check(&self, color: Color) -> bool {
        self.men.checkers(color).any()
    }

    /// The position after a legal ply of `us`.
    #[inline(always)]
    pub fn play(&self, us: Color, ply: Ply, passing: Passing) -> Position {
        let mut next = *self;
        let victim = ply.victim_square();
        if self.men.side(!us).contains(victim)
            && let Some(role) = self.men.role_at(victim)
        {
            next.toggle(role.of(!us), victim);
        }
        next.toggle(ply.role.of(us), ply.from);
        next.toggle(ply.becomes.of(us), ply.to);
        if ply.kind == PlyKind::Castling {
            let (from, to) = castling_rook(ply.to);
            next.toggle(us.rook(), from);
            next.toggle(us.rook(), to);
        }
        next.rights = self.rights_after(us, ply, passing);
        next.key.toggle_rights(self.rights ^ next.rights);
        next
    }

    /// The key of the position after a legal ply of `us`, for less than it costs to play it.
    #[inline(always)]
    pub fn key_after(&self, us: Color, ply: Ply, passing: Passing) -> Key {
        if ply.kind != PlyKind::Plain || self.men.occupied().contains(ply.to) {
            return self.play(us, ply, passing).key;
        }
        let mut key = self.key;
        key.toggle_man(ply.role.of(us), ply.from);
        key.toggle_man(ply.becomes.of(us), ply.to);
        key.toggle_rights(self.rights ^ self.rights_after(us, ply, passing));
        key
    }

    #[inline(always)]
    fn rights_after(&self, us: Color, ply: Ply, passing: Passing) -> Bitboard {
        let mut rights = Bitboard::EMPTY;
        if self.rights.any() {
            rights = (self.rights & Bitboard::BACKRANKS).without(ply.from).without(ply.to);
            if ply.role == Role::King {
                rights.discard(us.backrank());
            }
            if passing == Passing::WholeSeries {
                rights |= self.passed(us) & !forward(!us, ply.from.into());
            }
        }
        // A double step that no pawn can take leaves no trace, so that more move orders transpose.
        if ply.role == Role::Pawn && ply.from.abs_diff(ply.to) == 16 && passing != Passing::Never {
            let passed = ply.to.xor(Square::A2);
            if attacks::pawn_attacks(us, passed).intersects(self.men.of(!us, Role::Pawn)) {
                rights.add(passed);
            }
        }
        rights
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.men.toggle(piece, square);
        self.key.toggle_man(piece, square);
    }
}
