//! Playing the words of a score, as far as they are legal.

use super::language::Letters;
use super::sheet::ScoreWord;
use super::shorthand::{links, resolve_any_case, with_capital};
use super::written::{fitting_languages, is_skip};
use crate::board::Ply;
use crate::problem::fen::Fen;
use crate::problem::{InputError, game_start};
use crate::rules::{Game, RULE_WORDS, State, Turn};

pub struct Reading {
    /// Each ply with the place of its word.
    pub plies: Vec<(Ply, usize)>,
    pub end: State,
    /// What is wrong with the next ply, and the place of its word.
    pub illegal: Option<(InputError, usize)>,
}

/// Reads in the language given. Otherwise, of those that have every letter used, it takes the first in
/// which the score is legal, or else the one in which it goes furthest.
pub fn read_plies(
    game: &Game,
    start: &State,
    words: &[ScoreWord],
    language: Option<&str>,
) -> Result<Reading, String> {
    let texts =
        Vec::from_iter(words.iter().map(|word| with_capital(&word.text).unwrap_or(word.text.clone())));
    let is_lower = words.iter().zip(&texts).any(|(word, text)| word.text != *text)
        && !words.iter().any(|word| word.text.starts_with(super::is_man));
    if let Some(name) = language {
        return Ok(read_in(game, start, words, &Letters::named(name)?, is_lower));
    }
    let mut best: Option<Reading> = None;
    for language in fitting_languages(&Vec::from_iter(texts.iter().map(String::as_str))) {
        let reading = read_in(game, start, words, &language, is_lower);
        if reading.illegal.is_none() {
            return Ok(reading);
        }
        best = best.filter(|best| best.plies.len() >= reading.plies.len()).or(Some(reading));
    }
    Ok(best.expect("some language has the fewest strange letters"))
}

fn read_in(game: &Game, start: &State, words: &[ScoreWord], language: &Letters, is_lower: bool) -> Reading {
    let mut reading = Reading { plies: Vec::new(), end: *start, illegal: None };
    // If each series so far has had its own number, the numbers show where the writer meant each to end.
    let mut numbers_series = !game.mixes_colors();
    for (place, word) in words.iter().enumerate() {
        // A skip need not be written.
        while !is_skip(&word.text)
            && game.allows(&reading.end, Ply::SKIP)
            && reading.end.turn < game.last_turn()
        {
            reading.plies.push((Ply::SKIP, place));
            reading.end = game.after(&reading.end, Ply::SKIP);
        }
        let left = game.plies_left(&reading.end).get();
        let later = words[place + 1..].iter().take(left).take_while(|word| word.number.is_none()).count();
        let (text, mut number) = (&word.text, word.number);
        for link in links(&reading.end, text, language, later + 2 <= left) {
            let (state, number) = (&reading.end, number.take());
            let name = game.turn_name(state.turn);
            let ply = if game.outcome(state).is_some() {
                Err(format!("`{text}` comes after the end of the game"))
            } else if state.turn > game.last_turn() {
                Err(format!("`{text}` comes after {}, which is the limit", game.turn_name(game.last_turn())))
            } else if numbers_series && !state.starts_turn() && number == Some(state.turn.get() + 1) {
                Err(format!(
                    "{name} stops after {} of its {} plies, before `{text}`",
                    state.played, state.turn
                ))
            } else {
                resolve_any_case(game, state, &link, language, is_lower).map_err(|fault| {
                    let part = if link == *text { String::new() } else { format!("{link} of ") };
                    let fault = format!("{part}`{text}` in {name} {fault}");
                    if !numbers_series || !state.starts_turn() || number.is_some() || reading.plies.is_empty()
                    {
                        return fault;
                    }
                    let cause =
                        if state.position.in_check(state.mover) { "with its check" } else { "in full" };
                    format!("{} has ended {cause}, and {fault}", game.turn_name(Turn(state.turn.0 - 1)))
                })
            };
            numbers_series &= !state.starts_turn() || number == Some(state.turn.get());
            match ply {
                Ok(ply) => {
                    reading.plies.push((ply, place));
                    reading.end = game.after(state, ply);
                }
                Err(message) => {
                    reading.illegal = Some((InputError::new(message).about(&word.text).at(word.line), place));
                    return reading;
                }
            }
        }
    }
    reading
}

/// A score of so many plies is not orthodox by chance, whatever its move numbers count.
const ENOUGH_PLIES: usize = 6;

/// What to say of a score that is not legal in its own game, if it is in another.
pub fn other_rules(
    fen: &Fen,
    first: Option<Turn>,
    words: &[ScoreWord],
    language: Option<&str>,
) -> Option<String> {
    let is_legal = |game: &Game| {
        let reading =
            game_start(fen, game, first).and_then(|start| read_plies(game, &start, words, language));
        reading.is_ok_and(|reading| reading.illegal.is_none())
    };
    let numbered = words.iter().enumerate().filter_map(|(place, word)| Some((place, word.number?)));
    let (numbered, has_checks) =
        (Vec::from_iter(numbered), words.iter().any(|word| word.text.contains(['+', '#'])));
    let counts_pairs = numbered.windows(2).all(|pair| pair[1].1 == pair[0].1 || pair[1].0 - pair[0].0 == 2);
    if (counts_pairs || words.len() >= ENOUGH_PLIES) && is_legal(&Game::orthodox_record()) {
        return Some(
            "The whole score is legal in orthodox chess, and so with --rules poc or --rules fibonacci".into(),
        );
    }
    let mut games = RULE_WORDS.iter().filter_map(|word| word.name().parse::<Game>().ok());
    let game = games
        .find(|game| !game.mixes_colors() && (game.laws.has_checks() || !has_checks) && is_legal(game))?;
    Some(format!("The whole score is legal with --rules {game}"))
}
