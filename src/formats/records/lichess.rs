//! The puzzles of lichess's database. A puzzle's FEN is the position before the opponent's move, which is the first
//! of its moves. The others are the solution.

use crate::formats::render::notation::write_move;
use crate::problem::fen::{Fen, is_board, write_fen};
use crate::problem::uci::read_plies;
use crate::problem::{Fields, InputError, Uci, game_start};
use crate::rules::{Game, Outcome};

/// The headings of the database, whose older copies have no line of them.
pub const HEADINGS: [&str; 10] = [
    "puzzleid",
    "fen",
    "moves",
    "rating",
    "ratingdeviation",
    "popularity",
    "nbplays",
    "themes",
    "gameurl",
    "openingtags",
];

/// Whether the cells are a row of the database.
pub fn is_row(cells: &[String]) -> bool {
    matches!(cells, [_, fen, moves, ..] if fen.split(' ').next().is_some_and(is_board)
        && moves.contains(' ') && moves.split(' ').all(|ply| ply.parse::<Uci>().is_ok()))
}

/// Plays the first move, and takes the rest for the solution. A puzzle that ends in mate is a direct mate in as many
/// moves. Any other is marked as one that asks for no mate.
pub fn set_up(fields: &mut Fields, moves: &str) -> Result<(), InputError> {
    fields.straighten();
    let (game, text) = (Game::orthodox_record(), fields.fen.clone().unwrap_or_default());
    let start = game_start(&Fen::parse(&text).map_err(|why| why.under("bad FEN"))?, &game, None)?;
    let line = read_plies(&game, &start, &Vec::from_iter(moves.split_whitespace()).join(" "))
        .filter(|line| line.len() > 1);
    let line = line.ok_or_else(|| {
        InputError::new("a puzzle's moves must be two or more legal plies in UCI").about(moves)
    })?;
    let mut state = game.after(&start, line[0]);
    fields.fen = Some(write_fen(&state));
    let mut words = Vec::new();
    for (place, &ply) in line[1..].iter().enumerate() {
        let mut word = if place % 2 == 0 { format!("{}.", place / 2 + 1) } else { String::new() };
        write_move(&mut word, &game.laws, &state.position, state.mover, ply);
        words.push(word);
        state = game.after(&state, ply);
    }
    if matches!(game.outcome(&state), Some(Outcome::Win(_))) && line.len() % 2 == 0 {
        fields.stip.get_or_insert(format!("#{}", line.len() / 2));
        fields.solution = Some(words.join(" ") + "#");
    }
    fields.ignored.retain(|name| name != "moves");
    fields.is_puzzle = true;
    Ok(())
}
