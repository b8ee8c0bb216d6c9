//! Game scores as people type them, checked ply by ply.

mod language;
mod sheet;
mod written;

use std::io::BufRead;

pub use language::{Letters, is_man};
use sheet::ScoreWord;
pub use sheet::{Sheet, Sheets, is_ply, is_tagged, opens_score};
pub use written::{PlyText, fitting_languages};

use super::lines::lines;
use crate::board::Ply;
use crate::problem::fen::{Fen, INITIAL_ARRAY};
use crate::problem::{Fields, InputError, Question, game_start};
use crate::rules::{Game, MAX_PLIES, State, Turn};

/// A game, played as far as its score is legal.
#[derive(Clone, Debug)]
pub struct Score {
    pub(crate) fields: Fields,
    pub(crate) game: Game,
    pub(crate) start: State,
    /// Each ply with its line in the file.
    pub(crate) plies: Vec<(Ply, Option<usize>)>,
    pub(crate) end: State,
    /// What is wrong with the ply after those.
    pub(crate) illegal: Option<InputError>,
}

/// Reads the games of a file as they come: plain scores, or PGN. `defaults` supplies the rules, the language
/// and the first position where a game leaves them out. An illegal ply is no error here: it ends its game.
pub fn read_scores(input: impl BufRead, defaults: Fields) -> impl Iterator<Item = Result<Score, InputError>> {
    let (mut lines, mut sheets) = (lines(input), Sheets::default());
    std::iter::from_fn(move || {
        Some(sheets.next(&mut lines)?.and_then(|sheet| Score::of_sheet(sheet, &defaults)))
    })
}

impl Score {
    /// The game of the field `moves`.
    pub fn from_fields(fields: Fields) -> Result<Score, InputError> {
        Score::of_sheet(Sheet::of_fields(fields)?, &Fields::default())
    }

    /// The players, or the title above the score.
    pub fn id(&self) -> Option<&str> {
        self.fields.id.as_deref()
    }

    /// The position in which it starts, as [`Problem::svg`](crate::Problem::svg) draws it.
    pub fn svg(&self) -> String {
        super::svg::draw(self.start.position.men(), self.id(), &[])
    }

    /// What is wrong with the score's first illegal ply, if it has one.
    pub fn illegal(&self) -> Option<&InputError> {
        self.illegal.as_ref()
    }

    pub(super) fn of_sheet(mut sheet: Sheet, defaults: &Fields) -> Result<Score, InputError> {
        let (id, line, lines) = (sheet.fields.id.clone(), sheet.first_line, std::mem::take(&mut sheet.lines));
        let placed = |error: InputError| error.of(id.clone()).shown_in(&lines);
        let mut score = Score::read(sheet, defaults).map_err(|why| placed(InputError::new(why).at(line)))?;
        score.illegal = score.illegal.map(placed);
        Ok(score)
    }

    fn read(
        Sheet { mut fields, variant, plies: tokens, .. }: Sheet,
        defaults: &Fields,
    ) -> Result<Score, String> {
        match variant.filter(|_| fields.rules.is_none()) {
            Some(variant) if variant.parse::<Game>().is_ok() => fields.rules = Some(variant),
            Some(variant) if defaults.rules.is_none() => {
                return Err(format!("the variant `{variant}` is no rule word, so the rules must be given"));
            }
            _ => {}
        }
        fields.fen = fields.fen.or_else(|| defaults.fen.clone());
        fields.straighten();
        let text = fields.fen.clone();
        let fen =
            Fen::parse(text.as_deref().unwrap_or(INITIAL_ARRAY)).map_err(|why| format!("bad FEN: {why}"))?;
        fields.fill(defaults, fen.series.is_some());
        let Question::Game(game, series) = fields.question(fen.series)? else {
            return Err("a game score takes rules, not a stipulation".into());
        };
        let first = if text.is_none() { Some(Turn::FIRST) } else { series.or(first_series(&game, &tokens)) };
        if first.is_none() && game.has_series() {
            return Err("a score from a position needs the number of its first series".into());
        }
        let start = game_start(&fen, &game, first)?;
        let Reading { plies, end, illegal } = read_plies(&game, &start, &tokens, fields.language.as_deref())?;
        if text.is_some() && game.has_series() {
            fields.series = fields.stip.is_none().then(|| start.turn.to_string());
        } else if let Some(series) = series.filter(|&series| series != end.turn && illegal.is_none()) {
            return Err(format!("the score ends at series {}, not {series}", end.turn));
        }
        Ok(Score { fields, game, start, plies, end, illegal })
    }

    /// The plies of a text that must be one whole turn.
    pub(super) fn read_turn(
        game: &Game,
        start: &State,
        text: &str,
        language: Option<&str>,
    ) -> Result<Vec<Ply>, InputError> {
        let sheet = Sheet::of_fields(Fields { moves: Some(text.into()), ..Fields::default() })?;
        let reading = read_plies(game, start, &sheet.plies, language).map_err(InputError::new)?;
        let line: Vec<_> = reading.plies.iter().map(|&(ply, _)| ply).collect();
        let name = game.turn_name(start.turn);
        match (game.play_turn(start, &line), reading.illegal) {
            (Some((_, plies)), _) if plies < sheet.plies.len() => {
                Err(InputError::new(format!("{name} is over before `{}`", sheet.plies[plies].text)))
            }
            (_, Some(illegal)) => Err(illegal.at(None)),
            (Some(_), None) => Ok(line),
            (None, None) => {
                let due = game.plies_left(start);
                Err(InputError::new(format!("{name} needs {due} plies, and `{text}` has {}", line.len())))
            }
        }
    }
}

/// The legal ply that a text in English names, or why there is none.
pub fn read_ply(game: &Game, state: &State, text: &str) -> Result<Ply, String> {
    written::resolve(game, state, text, &language::LANGUAGES[0]).map_err(|why| format!("`{text}` {why}"))
}

/// Where move numbers count series, the first gives the series.
fn first_series(game: &Game, tokens: &[ScoreWord]) -> Option<Turn> {
    let number = tokens.first()?.number.filter(|_| !game.mixes_colors())?;
    (1..=MAX_PLIES.get()).contains(&number).then_some(Turn(number as u16))
}

struct Reading {
    plies: Vec<(Ply, Option<usize>)>,
    end: State,
    illegal: Option<InputError>,
}

/// Reads in the language given. Otherwise, of those that have every letter used, it takes the first in
/// which the score is legal, or else the one in which it goes furthest.
fn read_plies(
    game: &Game,
    start: &State,
    tokens: &[ScoreWord],
    language: Option<&str>,
) -> Result<Reading, String> {
    if let Some(name) = language {
        return Ok(read_in(game, start, tokens, &Letters::named(name)?));
    }
    let mut best: Option<Reading> = None;
    for language in fitting_languages(&Vec::from_iter(tokens.iter().map(|token| token.text.as_str()))) {
        let reading = read_in(game, start, tokens, &language);
        if reading.illegal.is_none() {
            return Ok(reading);
        }
        best = best.filter(|best| best.plies.len() >= reading.plies.len()).or(Some(reading));
    }
    Ok(best.expect("some language has the fewest strange letters"))
}

fn read_in(game: &Game, start: &State, tokens: &[ScoreWord], language: &Letters) -> Reading {
    let mut reading = Reading { plies: Vec::new(), end: *start, illegal: None };
    // If each series so far has had its own number, the numbers show where the writer meant each to end.
    let mut numbers_series = !game.mixes_colors();
    for token in tokens {
        // A skip need not be written.
        while !written::is_skip(&token.text)
            && game.allows(&reading.end, Ply::SKIP)
            && reading.end.turn < game.last_turn()
        {
            reading.plies.push((Ply::SKIP, token.line));
            reading.end = game.after(&reading.end, Ply::SKIP);
        }
        let (state, text) = (&reading.end, &token.text);
        let name = game.turn_name(state.turn);
        let lacks_number = state.starts_turn() && token.number.is_none();
        let ply = if game.outcome(state).is_some() {
            Err(format!("`{text}` comes after the end of the game"))
        } else if state.turn > game.last_turn() {
            Err(format!("`{text}` comes after {}, which is the limit", game.turn_name(game.last_turn())))
        } else if numbers_series && !state.starts_turn() && token.number == Some(state.turn.get() + 1) {
            Err(format!("{name} stops after {} of its {} plies, before `{text}`", state.played, state.turn))
        } else {
            written::resolve(game, state, text, language).map_err(|fault| {
                if numbers_series && lacks_number && !reading.plies.is_empty() {
                    let cause =
                        if state.position.in_check(state.mover) { "with its check" } else { "in full" };
                    let last = game.turn_name(Turn(state.turn.0 - 1));
                    format!("{last} has ended {cause}, and `{text}` in {name} {fault}")
                } else {
                    format!("`{text}` in {name} {fault}")
                }
            })
        };
        numbers_series &= !state.starts_turn() || token.number == Some(state.turn.get());
        match ply {
            Ok(ply) => {
                reading.plies.push((ply, token.line));
                reading.end = game.after(state, ply);
            }
            Err(message) => {
                reading.illegal = Some(InputError::new(message).at(token.line));
                break;
            }
        }
    }
    reading
}
