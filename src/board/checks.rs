//! Which plies give check.

use super::{Bitboard, Color, Passing, Ply, PlyKind, Position, Role, Square, attacks, forward, pawn_attacks};

/// For each role, the squares from which a man of `us` checks the king on `king`, when `occupied` cuts his lines.
#[inline(always)]
pub fn checking_squares(king: Square, us: Color, occupied: Bitboard) -> [Bitboard; 6] {
    let (diagonal, straight) =
        (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
    let (pawn, knight) = (attacks::pawn_attacks(!us, king), attacks::knight_attacks(king));
    [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY]
}

/// The ways in which one colour can check a king that is not in check now.
pub struct Checks<'a> {
    position: &'a Position,
    us: Color,
    king: Option<Square>,
    /// For each role, the squares from which it gives check.
    squares: [Bitboard; 6],
    /// The men that give discovered check by leaving their line.
    screens: Bitboard,
}

impl<'a> Checks<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, us: Color) -> Checks<'a> {
        let men = position.men();
        let king = men.king(!us);
        let (mut squares, mut screens) = ([Bitboard::EMPTY; 6], Bitboard::EMPTY);
        if let Some(king) = king {
            squares = checking_squares(king, us, men.occupied());
            screens = men.screens(king, us);
        }
        Checks { position, us, king, squares, screens }
    }

    /// The targets on which the man gives check, castling, en passant and promotion aside.
    #[inline(always)]
    pub fn targets(&self, role: Role, from: Square) -> Bitboard {
        let direct = self.squares[role as usize - 1];
        match self.king {
            Some(king) if self.screens.contains(from) => direct | !attacks::ray(king, from),
            _ => direct,
        }
    }

    /// The men that might give check, apart from castling and en passant. These are every piece, a pawn or king that
    /// could discover a check, and a pawn that is one step from a checking square or from promotion.
    #[inline(always)]
    pub fn candidates(&self) -> Bitboard {
        let (men, them) = (self.position.men(), !self.us);
        let goals = self.squares[0] | them.backrank();
        let origins = pawn_attacks(them, goals) | forward(them, goals | forward(them, self.squares[0]));
        !(men.role(Role::Pawn) & !origins | men.role(Role::King)) | self.screens
    }

    #[inline(always)]
    pub fn given_by(&self, ply: Ply) -> bool {
        if ply.kind == PlyKind::Plain && ply.becomes == ply.role {
            self.targets(ply.role, ply.from).contains(ply.to)
        } else {
            self.given_by_playing(ply)
        }
    }

    fn given_by_playing(&self, ply: Ply) -> bool {
        self.position.play(self.us, ply, Passing::LastPly).in_check(!self.us)
    }
}
