//! A small copyable position, and the plies that orthodox men can make in it.

mod checks;
pub mod fills;
mod key;
mod men;
mod mover;
mod ply;
mod position;

pub use checks::{Checks, checking_squares};
pub use key::Key;
pub use men::Men;
pub use mover::Mover;
pub use ply::{Plies, Ply, PlyKind, Span, castling_king, castling_rook};
pub use position::{Passing, Position};
pub use shakmaty::{Bitboard, ByColor, Color, File, Piece, Rank, Role, Square, attacks};

/// The roles to which a pawn promotes, in the order in which plies are listed.
pub const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// The usual worth of a man, in pawns. The king's is his strength as a piece.
#[inline]
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 3][role as usize - 1]
}

/// The squares moved one rank toward the side on which `color` promotes.
#[inline]
pub fn forward(color: Color, squares: Bitboard) -> Bitboard {
    Bitboard(color.fold_wb(squares.0 << 8, squares.0 >> 8))
}

/// The squares that pawns of `color` on `squares` attack.
#[inline]
pub fn pawn_attacks(color: Color, squares: Bitboard) -> Bitboard {
    let ahead = forward(color, squares);
    ahead.without(File::A).shift(-1) | ahead.without(File::H).shift(1)
}

/// The squares to which pawns of `color` on `squares` can step, singly or doubly.
#[inline]
pub fn pawn_pushes(color: Color, squares: Bitboard, occupied: Bitboard) -> Bitboard {
    let single = forward(color, squares) & !occupied;
    single | forward(color, single & color.relative_rank(Rank::Third)) & !occupied
}

/// The squares from which a pawn of `color` can step to `to`, singly or doubly.
#[inline]
pub fn pawn_push_origins(color: Color, to: Square, occupied: Bitboard) -> Bitboard {
    let single = forward(!color, to.into());
    single | forward(!color, single & !occupied & color.relative_rank(Rank::Third))
}

/// The squares that a man attacks. Unlike shakmaty's, this is always inlined, so that a loop over one
/// role keeps no dispatch.
#[inline(always)]
pub fn attacks_of(square: Square, piece: Piece, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => attacks::pawn_attacks(piece.color, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => attacks::bishop_attacks(square, occupied),
        Role::Rook => attacks::rook_attacks(square, occupied),
        Role::Queen => attacks::queen_attacks(square, occupied),
        Role::King => attacks::king_attacks(square),
    }
}

/// Whether men of this role move along lines that another man can cut.
#[inline]
pub fn slides(role: Role) -> bool {
    matches!(role, Role::Bishop | Role::Rook | Role::Queen)
}
