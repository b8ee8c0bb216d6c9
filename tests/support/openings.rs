//! Seeded starts for the games: a small position, and some plies played from it.

use std::ops::RangeInclusive;

use fastrand::Rng;
use seriatim::Fields;
use shakmaty::{Bitboard, Board, Color, Piece, Rank, Role, Square, attacks};

use super::plain::{State, ahead};
use super::referee::{Family, Node, Rules, uci};

/// Ra5 mates unless a double step may parry.
pub const DOUBLE_STEP_PARRY: &str = "8/3p4/7p/7k/7p/8/8/R5RK";
/// g4 mates unless it may be taken en passant.
pub const EN_PASSANT_PARRY: &str = "8/8/6pp/6pk/7p/7P/6P1/K7";

/// Boards on which White's moves meet a corner of the rules that chance seldom finds.
const FRAMES: [&str; 6] = [
    DOUBLE_STEP_PARRY,
    EN_PASSANT_PARRY,
    "r3k3/8/8/8/8/8/8/4K2R",
    "2rkr3/2p1p3/8/8/8/8/8/R3K3",
    "7k/5p1p/8/6P1/1p6/8/P1P5/K7",
    "6bk/6pp/8/4Pp2/8/8/1B6/K7",
];

#[derive(Clone, Debug)]
pub struct Opening {
    pub rules: Rules,
    pub first: Node,
    pub moves: Vec<String>,
    /// Where the moves lead.
    pub node: Node,
}

impl Opening {
    /// A start with every castling right that the board and the rules allow.
    pub fn new(rules: &Rules, board: Board, mover: Color, number: usize) -> Opening {
        let at_home = |&rook: &Square| {
            let color = Color::from_white(rook.rank() == Rank::First);
            board.piece_at(rook) == Some(color.rook())
                && board.king_of(color) == Some(color.fold_wb(Square::E1, Square::E8))
        };
        let may_castle = rules.has_checks() && !rules.logical;
        let castling = Bitboard::CORNERS.into_iter().filter(|rook| may_castle && at_home(rook)).collect();
        let first = Node::new(State { board, castling, liable: Bitboard::EMPTY }, mover, number);
        Opening { rules: rules.clone(), node: first.clone(), first, moves: Vec::new() }
    }

    /// A start whose series or move number is in `numbers`, before any plies.
    pub fn random(rules: &Rules, rng: &mut Rng, numbers: RangeInclusive<usize>) -> Opening {
        loop {
            let number = rng.usize(numbers.clone());
            let mover =
                Color::from_white(if rules.family == Family::Poc { number % 4 < 2 } else { rng.bool() });
            let mut board =
                if rules.has_checks() { royal_board(rules, rng) } else { common_board(rules, rng) };
            // The boards favour White, and mostly it is the mover who should be favoured.
            if mover.is_black() == (rng.u8(..4) > 0) {
                board.mirror();
            }
            let mut opening = Opening::new(rules, board, mover, number);
            let state = &mut opening.first.state;
            if rules.en_passant && rng.bool() {
                let is_free = |pawn, ranks| state.board.role_at(ahead(pawn, mover, ranks).unwrap()).is_none();
                let pawns = state.board.by_piece((!mover).pawn()) & mover.relative_rank(Rank::Fifth);
                let liable = pawns.into_iter().filter(|&pawn| is_free(pawn, 1) && is_free(pawn, 2));
                state.liable = liable.take(if rules.is_progressive() { 8 } else { 1 }).collect();
            }
            let is_possible = !rules.has_checks() || !state.in_check(!mover);
            if is_possible && Color::ALL.iter().all(|&color| state.board.by_color(color).any()) {
                return Opening { node: opening.first.clone(), ..opening };
            }
        }
    }

    /// Plays up to so many random plies, and stops short of the end of the game.
    pub fn advanced(mut self, rng: &mut Rng, plies: usize) -> Opening {
        for _ in 0..plies {
            let goes_on = |(_, next): &(_, Node)| self.rules.outcome(next).is_none();
            let Some((ply, next)) = rng.choice(self.rules.plies(&self.node)).filter(goes_on) else { break };
            self.moves.push(uci(ply));
            self.node = next;
        }
        self
    }

    pub fn fields(&self) -> Fields {
        let (mut fields, number) = (Fields::default(), self.first.number);
        fields.fen =
            Some(format!("{} 0 {}", self.first.fen(), if self.rules.has_series() { 1 } else { number }));
        fields.rules = Some(self.rules.words.into());
        fields.series = self.rules.has_series().then(|| number.try_into().unwrap());
        fields.moves = (!self.moves.is_empty()).then(|| self.moves.join(" "));
        fields
    }
}

impl std::fmt::Display for Opening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Opening { rules, first, moves, .. } = self;
        write!(f, "{} {} at {}, then [{}]", rules.words, first.number, first.fen(), moves.join(" "))
    }
}

fn put(board: &mut Board, rng: &mut Rng, piece: Piece, among: Bitboard) -> Option<Square> {
    let barred = if piece.role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
    let square = rng.choice(among & !board.occupied() & !barred)?;
    board.set_piece_at(square, piece);
    Some(square)
}

/// Adds men whose kinds are drawn from `letters`.
fn scatter(board: &mut Board, rng: &mut Rng, letters: &str, men: RangeInclusive<usize>, among: Bitboard) {
    for _ in 0..rng.usize(men) {
        let piece = Piece::from_char(char::from(*rng.choice(letters.as_bytes()).unwrap())).unwrap();
        put(board, rng, piece, among);
    }
}

fn around(square: Square, distance: u32) -> Bitboard {
    Square::ALL.into_iter().filter(|other| other.distance(square) <= distance).collect()
}

/// A black king that is short of room, with few men about, so that mates are near and searches small.
fn royal_board(rules: &Rules, rng: &mut Rng) -> Board {
    if rng.u8(..5) == 0 {
        let mut board = rng.choice(FRAMES).unwrap().parse().unwrap();
        scatter(&mut board, rng, "PPNBpppnb", 0..=2, Bitboard::FULL);
        return board;
    }
    let mut board = Board::empty();
    let edge = if rng.bool() { Bitboard::CORNERS } else { Bitboard(0xff81_8181_8181_81ff) };
    let king = put(&mut board, rng, Color::Black.king(), edge).unwrap();
    let reach = if rng.bool() { 2 } else { 4 };
    put(&mut board, rng, Color::White.king(), around(king, reach) & !attacks::king_attacks(king));
    scatter(&mut board, rng, "QRRBNPP", 1..=3, around(king, 5));
    scatter(&mut board, rng, "ppppnb", 0..=2, around(king, 2));
    // Where a turn is one ply there is room for the captures that shields and compulsion are about.
    if rules.family == Family::Fibonacci {
        scatter(&mut board, rng, "QRNPqrbn", 0..=3, around(king, 3));
    }
    board
}

/// A few men close together. In losing chess White has mostly pawns, which can run out of plies.
fn common_board(rules: &Rules, rng: &mut Rng) -> Board {
    let mut board = Board::empty();
    let area = around(Square::new(rng.u32(..64)), rng.u32(2..=5));
    let blockade = rules.family == Family::Losing && rng.u8(..3) > 0;
    scatter(&mut board, rng, if blockade { "PPPPPPPPB" } else { "PPPKNBRQ" }, 1..=3, area);
    scatter(&mut board, rng, "ppppknbr", 1..=3, area);
    for pawn in board.by_piece(Color::White.pawn()) {
        // A man in the pawn's way, or a pawn that it could pass or take in passing.
        let (file, ranks) = (Bitboard::from(pawn.file()), Bitboard::from(Rank::Fourth) | Rank::Fifth);
        match rng.u8(..4) {
            0 | 1 if blockade => scatter(&mut board, rng, "ppnb", 1..=1, file),
            2 => scatter(&mut board, rng, "p", 1..=1, around(pawn, 2) & ranks & !file),
            _ => {}
        }
    }
    board
}
