//! Squares and men, as a user sees them.

use std::{fmt, str::FromStr};

use super::Player;
use crate::board::{self, Piece, Ply, PlyKind};
use crate::problem::{InputError, Uci};

/// A square of the board. Squares are ordered from a1 to h1, and on to h8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) board::Square);

impl Square {
    /// All 64, in their order.
    pub fn all() -> impl Iterator<Item = Square> {
        board::Square::ALL.into_iter().map(Square)
    }

    /// From `a` to `h`.
    pub fn file(self) -> char {
        self.0.file().char()
    }

    /// From `1` to `8`.
    pub fn rank(self) -> char {
        self.0.rank().char()
    }
}

impl FromStr for Square {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Square, InputError> {
        text.parse().map(Square).map_err(|_| InputError::new(format!("`{text}` is no square, such as e4")))
    }
}

/// Such as `e4`.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a man moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say all")]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    fn of(role: board::Role) -> Role {
        [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King][role as usize - 1]
    }

    fn on_board(self) -> board::Role {
        board::Role::ALL[self as usize]
    }
}

/// A piece or a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Man {
    /// His colour.
    pub color: Player,
    /// How he moves.
    pub role: Role,
}

impl Man {
    pub(crate) fn of(piece: Piece) -> Man {
        Man { color: Player::of(piece.color), role: Role::of(piece.role) }
    }

    /// His letter in a FEN: a capital if he is white.
    pub fn letter(self) -> char {
        self.role.on_board().of(board::Color::from_white(self.color == Player::White)).char()
    }
}

impl Uci {
    /// The ply from one square to another. Castling is the king's move.
    pub fn between(from: Square, to: Square, promotion: Option<Role>) -> Uci {
        let pawn = Ply::new(board::Role::Pawn, from.0, to.0, PlyKind::Plain);
        Uci::new(Ply { becomes: promotion.map_or(pawn.role, Role::on_board), ..pawn })
    }

    /// The square that its man leaves, unless it is a skip.
    pub fn origin(&self) -> Option<Square> {
        self.squares().map(|(from, _)| Square(from))
    }

    /// The square that he reaches, unless it is a skip.
    pub fn target(&self) -> Option<Square> {
        self.squares().map(|(_, to)| Square(to))
    }

    /// What he promotes to, if he does.
    pub fn promotion(&self) -> Option<Role> {
        self.as_str().chars().nth(4).and_then(board::Role::from_char).map(Role::of)
    }
}
