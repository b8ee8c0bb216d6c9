//! Men on squares, and what they attack.

use super::{Bitboard, Color, Piece, Role, Square, attacks, pawn_attacks, worth};

/// The men on a board, with no rights and no history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Men {
    roles: [Bitboard; 6],
    colors: [Bitboard; 2],
}

impl Men {
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    #[inline]
    pub fn side(&self, color: Color) -> Bitboard {
        self.colors[color as usize]
    }

    #[inline]
    pub fn role(&self, role: Role) -> Bitboard {
        self.roles[role as usize - 1]
    }

    #[inline]
    pub fn of(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.role(role)
    }

    #[inline]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.of(color, Role::King).first()
    }

    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.role(role).contains(square))
    }

    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = Color::from_white(self.side(Color::White).contains(square));
        self.role_at(square).map(|role| role.of(color))
    }

    /// The [worth] of a colour's men together.
    #[inline]
    pub fn material(&self, color: Color) -> i32 {
        Role::ALL.into_iter().map(|role| worth(role) * self.of(color, role).count() as i32).sum()
    }

    /// Every man with his square, from a1 to h8.
    pub fn iter(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The squares of these men on which `other` has no man of the same colour and role.
    #[inline]
    pub fn missing_from(&self, other: &Men) -> Bitboard {
        let sets = self.roles.iter().zip(&other.roles).chain(self.colors.iter().zip(&other.colors));
        sets.fold(Bitboard::EMPTY, |missing, (&ours, &theirs)| missing | ours & !theirs)
    }

    /// Puts the man on an empty square, or takes him off his own.
    #[inline]
    pub fn toggle(&mut self, piece: Piece, square: Square) {
        self.roles[piece.role as usize - 1].toggle(square);
        self.colors[piece.color as usize].toggle(square);
    }

    /// The line pieces of `color` that attack `square` when `occupied` cuts their lines.
    #[inline]
    pub fn sliders(&self, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let queens = self.role(Role::Queen);
        let straight = attacks::rook_attacks(square, occupied) & (self.role(Role::Rook) | queens);
        let diagonal = attacks::bishop_attacks(square, occupied) & (self.role(Role::Bishop) | queens);
        (straight | diagonal) & self.side(color)
    }

    /// The men of `color` that attack `square` when `occupied` cuts their lines.
    #[inline]
    pub fn attackers(&self, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let near = attacks::knight_attacks(square) & self.role(Role::Knight)
            | attacks::king_attacks(square) & self.role(Role::King)
            | attacks::pawn_attacks(!color, square) & self.role(Role::Pawn);
        near & self.side(color) | self.sliders(square, color, occupied)
    }

    /// The men that attack the king of `color`, if he has one.
    #[inline]
    pub fn checkers(&self, color: Color) -> Bitboard {
        self.king(color).map_or(Bitboard::EMPTY, |king| self.attackers(king, !color, self.occupied()))
    }

    /// Whether a colour's king can step anywhere. Most checks are met so, and it needs no pins worked out.
    #[inline(always)]
    pub fn can_step(&self, us: Color) -> bool {
        self.king(us)
            .is_some_and(|king| (attacks::king_attacks(king) & !self.side(us) & !self.guards(!us)).any())
    }

    /// The squares that the men of `color` attack. Their lines go on through the other king, who cannot escape along them.
    #[inline(always)]
    pub fn guards(&self, color: Color) -> Bitboard {
        let (occupied, queens) =
            (self.occupied() & !self.of(!color, Role::King), self.of(color, Role::Queen));
        let mut guarded = pawn_attacks(color, self.of(color, Role::Pawn));
        for from in self.of(color, Role::Knight) {
            guarded |= attacks::knight_attacks(from);
        }
        for from in self.of(color, Role::King) {
            guarded |= attacks::king_attacks(from);
        }
        for from in self.of(color, Role::Bishop) | queens {
            guarded |= attacks::bishop_attacks(from, occupied);
        }
        for from in self.of(color, Role::Rook) | queens {
            guarded |= attacks::rook_attacks(from, occupied);
        }
        guarded
    }

    /// The men, of either colour, that stand alone between `square` and a line piece of `color`.
    #[inline]
    pub fn screens(&self, square: Square, color: Color) -> Bitboard {
        let mut screens = Bitboard::EMPTY;
        for slider in self.sliders(square, color, Bitboard::EMPTY) {
            let between = attacks::between(square, slider) & self.occupied();
            if !between.more_than_one() {
                screens |= between;
            }
        }
        screens
    }
}
