//! Positions in Forsyth-Edwards Notation, of one to six fields, and the form `BOARD w 7`.

use super::InputError;
use crate::board::{
    Bitboard, Color, File, Men, Passing, Piece, Plies, Position, Rank, Role, Square, castling_king, forward,
};
use crate::rules::{Game, IdleCount, Laws, State, Turn, player_name};

/// A FEN as written, before it is known to make sense.
pub struct Fen<'a> {
    pub men: Men,
    pub side: Option<Color>,
    /// The third field of `BOARD w 7`.
    pub series: Option<&'a str>,
    pub castling: Option<Bitboard>,
    pub passed: Bitboard,
    /// The fifth field: the plies since a capture or a pawn move.
    clock: u16,
    /// The sixth field.
    pub move_number: Option<&'a str>,
}

pub const INITIAL_ARRAY: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The state in which a game begins.
pub fn initial_array(laws: &Laws) -> State {
    let position = Fen::parse(INITIAL_ARRAY).ok().and_then(|fen| fen.position(Color::White, laws).ok());
    State::new(position.expect("the initial array is possible"), Color::White, Turn::FIRST)
}

const CASTLINGS: [(char, Square); 4] =
    [('K', Square::H1), ('Q', Square::A1), ('k', Square::H8), ('q', Square::A8)];

const BY_FILE: [(char, Square); 4] =
    [('H', Square::H1), ('A', Square::A1), ('h', Square::H8), ('a', Square::A8)];

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word was meant for a board, however badly it is typed. A date or an address is none.
pub fn is_board(word: &str) -> bool {
    let of_board = word.chars().filter(|&letter| "12345678/pnsbrqkPNSBRQK".contains(letter)).count();
    let is_mostly_board = 4 * of_board >= 3 * word.len();
    let is_date =
        word.matches('/').count() < 3 && word.chars().all(|letter| letter.is_ascii_digit() || letter == '/');
    is_mostly_board && !is_date && (word.matches('/').count() > 1 || word.len() > 14)
}

impl<'a> Fen<'a> {
    pub fn parse(text: &'a str) -> Result<Fen<'a>, InputError> {
        let fields: Vec<&str> = text.split_whitespace().collect();
        let men = parse_men(fields.first().ok_or("it is empty")?)?;
        let side = fields.get(1).map(|&side| match side {
            "w" | "W" => Ok(Color::White),
            "b" | "B" => Ok(Color::Black),
            _ => Err(InputError::new(format!("the side to move must be w or b, not `{side}`")).about(side)),
        });
        let mut fen = Fen {
            men,
            side: side.transpose()?,
            series: None,
            castling: None,
            passed: Bitboard::EMPTY,
            clock: fields.get(4).and_then(|clock| clock.parse().ok()).unwrap_or(0),
            move_number: fields.get(5).copied(),
        };
        if let [_, _, series] = fields[..]
            && is_number(series)
        {
            return Ok(Fen { series: Some(series), ..fen });
        }
        if fields.len() > 6 {
            return Err(
                InputError::new(format!("it has {} fields, and six is the most", fields.len())).about(text)
            );
        }
        fen.castling = fields.get(2).map(|field| parse_castling(field)).transpose()?;
        for square in
            fields.get(3).filter(|&&field| field != "-").into_iter().flat_map(|field| field.split(','))
        {
            let fault = |_| {
                InputError::new(format!("the en passant square `{square}` is not a square")).about(square)
            };
            fen.passed.add(square.parse::<Square>().map_err(fault)?);
        }
        match fields.iter().skip(4).find(|counter| !is_number(counter)) {
            Some(counter) => {
                Err(InputError::new(format!("the move counter `{counter}` is not a number")).about(counter))
            }
            None => Ok(fen),
        }
    }

    /// In a game that has series: the series that the move number stands for, and how many of its plies are played.
    /// Programs that keep no count write move 1, so that stands for series 1 only in the initial array.
    pub fn numbered_turn(&self, game: &Game) -> Option<(Turn, Plies)> {
        let numbered = game.turn_of_move_number(self.move_number?.parse().ok()?, self.side?)?;
        (numbered.0 > Turn::FIRST || self.men == *initial_array(&game.laws).position.men())
            .then_some(numbered)
    }

    /// The idle count of a game that starts at this FEN, in `state`.
    pub fn idle_count(&self, game: &Game, state: &State) -> IdleCount {
        let counts_series = self.numbered_turn(game).is_some_and(|(turn, _)| turn == state.turn);
        IdleCount::of_clock(self.clock, if counts_series { state.turn } else { Turn::FIRST })
    }

    /// The position with `starter` to move, or every reason why there can be none. Rights that the laws do
    /// not know are dropped.
    pub fn position(&self, starter: Color, laws: &Laws) -> Result<Position, String> {
        let men = &self.men;
        let mut faults = Vec::new();
        for color in Color::ALL {
            if !laws.has_checks() && men.side(color).is_empty() {
                faults.push(format!("{} has no men, so the game is over", player_name(color)));
            }
            if laws.has_checks() && men.of(color, Role::King).more_than_one() {
                faults.push(format!("{} has more than one king", player_name(color)));
            }
        }
        faults.extend(
            (men.role(Role::Pawn) & Bitboard::BACKRANKS)
                .into_iter()
                .map(|square| format!("a pawn stands on {square}")),
        );
        if laws.has_checks() && men.checkers(!starter).any() {
            faults.push(format!(
                "{} is in check, but {} is to move",
                player_name(!starter),
                player_name(starter)
            ));
        }
        let mut castling = Bitboard::EMPTY;
        for (letter, rook) in CASTLINGS.into_iter().filter(|_| laws.castling) {
            let color = Color::from_white(letter.is_uppercase());
            let (king, at_home) = (castling_king(rook).0, rooks_at_home(men).contains(rook));
            if self.castling.map_or(at_home, |rooks| rooks.contains(rook)) {
                castling.add(rook);
                if !at_home {
                    faults.push(format!(
                        "castling `{letter}` needs a {color} king on {king} and rook on {rook}"
                    ));
                }
            }
        }
        let passed = if laws.passing == Passing::Never { Bitboard::EMPTY } else { self.passed };
        for square in passed & !passable_under(men, starter, laws.passing) {
            faults.push(format!("no {} pawn has passed the en passant square {square}", !starter));
        }
        if faults.is_empty() { Ok(Position::new(*men, castling, passed)) } else { Err(faults.join("; ")) }
    }
}

/// The rooks that stand at home with their kings.
pub fn rooks_at_home(men: &Men) -> Bitboard {
    let is_at_home = |&rook: &Square| {
        let color = Color::from_white(rook.rank() == Rank::First);
        men.of(color, Role::Rook).contains(rook) && men.of(color, Role::King).contains(castling_king(rook).0)
    };
    Bitboard::CORNERS.into_iter().filter(is_at_home).collect()
}

/// The squares that pawns of the side that has just moved may have passed. If the double step was the last ply, the
/// two squares behind the pawn are still empty. In a series, later plies may have filled them.
pub fn passable_under(men: &Men, starter: Color, passing: Passing) -> Bitboard {
    let behind = forward(starter, men.of(!starter, Role::Pawn)) & starter.relative_rank(Rank::Sixth);
    let is_clear = !men.occupied() & forward(!starter, !men.occupied());
    if passing == Passing::WholeSeries { behind } else { behind & is_clear }
}

/// The same in orthodox chess.
pub fn passable(men: &Men, starter: Color) -> Bitboard {
    passable_under(men, starter, Passing::LastPly)
}

/// Problemists write S for the knight.
fn as_knight(letter: char) -> char {
    match letter {
        'S' => 'N',
        's' => 'n',
        _ => letter,
    }
}

pub fn parse_men(field: &str) -> Result<Men, InputError> {
    let rows: Vec<&str> = field.split('/').collect();
    let fault = |text: &str, why: String| InputError::new(why).about(text).about(field);
    if rows.len() != 8 {
        return Err(fault(field, format!("the board `{field}` needs 8 ranks, and has {}", rows.len())));
    }
    let mut men = Men::default();
    for (rank, row) in Rank::ALL.into_iter().rev().zip(rows) {
        let mut squares = 0;
        for letter in row.chars() {
            if let Some(empty) = letter.to_digit(9).filter(|&empty| empty > 0) {
                squares += empty as usize;
                continue;
            }
            let piece = Piece::from_char(as_knight(letter)).ok_or_else(|| {
                fault(
                    &letter.to_string(),
                    format!("`{letter}` in rank {rank} is not a man or a number from 1 to 8"),
                )
            })?;
            if let Some(&file) = File::ALL.get(squares) {
                men.toggle(piece, Square::from_coords(file, rank));
            }
            squares += 1;
        }
        if squares != 8 {
            return Err(fault(row, format!("rank {rank} needs 8 squares, and `{row}` has {squares}")));
        }
    }
    Ok(men)
}

fn parse_castling(field: &str) -> Result<Bitboard, InputError> {
    // A right may be named by its rook's file.
    let rook =
        |letter| CASTLINGS.iter().chain(&BY_FILE).find(|(name, _)| *name == letter).map(|&(_, rook)| rook);
    let rooks = if field == "-" { Some(Bitboard::EMPTY) } else { field.chars().map(rook).collect() };
    rooks.ok_or_else(|| {
        InputError::new(format!("the castling field `{field}` is not - or letters of KQkq or HAha"))
            .about(field)
    })
}

/// The first four fields. The en passant field lists each square next to which an enemy pawn stands.
pub fn write_fen(state: &State) -> String {
    let position = &state.position;
    let rooks = position.castling(Color::White) | position.castling(Color::Black);
    write_board(position.men(), state.mover, rooks, position.passed(!state.mover))
}

/// The first four fields, given the rooks that may castle and the squares that pawns have passed.
pub fn write_board(men: &Men, mover: Color, rooks: Bitboard, passed: Bitboard) -> String {
    let row = |rank| {
        let letter = |file| men.piece_at(Square::from_coords(file, rank)).map_or('1', Piece::char);
        let squares = File::ALL.map(letter);
        let runs = squares.chunk_by(|a, b| *a == '1' && *b == '1');
        runs.map(|run| if run[0] == '1' { char::from(b'0' + run.len() as u8) } else { run[0] }).collect()
    };
    let rows: Vec<String> = Rank::ALL.into_iter().rev().map(row).collect();
    let castling = CASTLINGS.iter().filter(|(_, rook)| rooks.contains(*rook)).map(|(letter, _)| letter);
    let passed: Vec<_> = passed.into_iter().map(|square| square.to_string()).collect();
    let or_dash = |field: String| if field.is_empty() { "-".into() } else { field };
    let (castling, passed) = (or_dash(castling.collect()), or_dash(passed.join(",")));
    format!("{} {} {castling} {passed}", rows.join("/"), mover.char())
}
