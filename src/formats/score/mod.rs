//! Game scores as people type them, and PGN.
//!
//! A file is read in four steps. [`brackets`] and [`tokens`] cut its lines up, and [`talk`] tells plies from remarks.
//! [`sheet`] parts the result into games. [`reading`] plays the plies, and [`variations`] makes the record.

mod brackets;
mod heading;
mod language;
mod pgn;
mod reading;
mod sheet;
mod shorthand;
mod tags;
mod talk;
mod tokens;
mod variations;
mod vocabulary;
mod written;
mod written_line;

use std::io::BufRead;

pub use language::is_man;
use reading::{Reading, ScoreLetters, other_rules, read_plies};
pub use sheet::{Sheet, Sheets, is_tagged};
pub use tokens::{is_ply, opens_score};
use variations::Recorder;
pub use written::{PlyText, is_skip};
use written_line::ScoreWord;

use super::text::lines::lines;
use crate::board::Ply;
use crate::game::{GameRecord, GameResult, Player, Position, Rules};
use crate::problem::fen::{Fen, INITIAL_ARRAY};
use crate::problem::{Fields, InputError, Question, game_start};
use crate::rules::{Game, State, Turn};

/// A game as it was read: its record as far as it is legal, and what the reader has to say of the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The game. Whatever could not be played is kept in its comments.
    pub record: GameRecord,
    /// What is wrong with the first illegal ply of the main line, if it has one.
    pub illegal: Option<InputError>,
    /// They tell of plies that were not played, such as those in a remark.
    pub notices: Vec<InputError>,
}

/// Reads the games of a file as they come: plain scores, or PGN. `defaults` supplies the rules, the language
/// and the first position where a game leaves them out. An illegal ply is no error here: it ends its game.
pub fn read_scores(input: impl BufRead, defaults: Fields) -> impl Iterator<Item = Result<Score, InputError>> {
    let (mut lines, mut sheets) = (lines(input), Sheets::default());
    std::iter::from_fn(move || {
        Some(sheets.next(&mut lines)?.and_then(|mut sheet| Score::of_sheet(&mut sheet, &defaults)))
    })
}

impl Position {
    /// A position of a game. With no `series`, the FEN's move number gives it.
    pub fn of_fen(rules: &Rules, fen: &str, series: Option<Turn>) -> Result<Position, InputError> {
        let fen = Fen::parse(fen).map_err(|why| why.under("bad FEN"))?;
        let in_fen = fen.series.map(str::parse).transpose()?;
        let state = game_start(&fen, &rules.game, series.or(in_fen))?;
        Ok(Position::new(rules.game.clone(), state, fen.idle_count(&rules.game, &state)))
    }
}

impl Score {
    /// The game of the field `moves`.
    pub fn from_fields(fields: Fields) -> Result<Score, InputError> {
        Score::of_sheet(&mut Sheet::of_fields(fields)?, &Fields::default())
    }

    /// The game of a text that goes on from a position, and the text from its first illegal ply on.
    pub(crate) fn played_from(start: Position, text: &str) -> Result<(Score, String), InputError> {
        let sheet = Sheet::of_fields(Fields { moves: Some(text.into()), ..Fields::default() })?;
        let (words, lettering) = (&sheet.main.words, ScoreLetters::Guessed(None));
        let reading = read_plies(&start.game, &start.state, words, lettering);
        let rest = reading.illegal.as_ref().map(|&(_, place)| written_line::text_of(&words[place..]));
        Ok((Score::of_reading(&sheet, start, reading, lettering), rest.unwrap_or_default()))
    }

    /// Plays a sheet, and completes its fields with `defaults`.
    pub(super) fn of_sheet(sheet: &mut Sheet, defaults: &Fields) -> Result<Score, InputError> {
        let score = Score::read(sheet, defaults).map_err(|why| why.at(sheet.first_line));
        let placed = |error: InputError| error.of(sheet.fields.id.clone()).shown_in(&sheet.lines);
        let Score { record, illegal, notices } = score.map_err(placed)?;
        Ok(Score { record, illegal: illegal.map(placed), notices: notices.into_iter().map(placed).collect() })
    }

    fn read(sheet: &mut Sheet, defaults: &Fields) -> Result<Score, InputError> {
        sheet.tags.get("Series").map(|series| series.parse::<Turn>()).transpose()?;
        sheet.take_variant(defaults.rules.is_some(), false)?;
        let (fields, words) = (&mut sheet.fields, &sheet.main.words);
        fields.fen = fields.fen.take().or_else(|| defaults.fen.clone());
        fields.straighten();
        let text = fields.fen.clone();
        let fen = Fen::parse(text.as_deref().unwrap_or(INITIAL_ARRAY)).map_err(|why| why.under("bad FEN"))?;
        fields.fill(defaults, fen.series.is_some());
        let Question::Game(game, series) = fields.question(fen.series)? else {
            return Err("a game score takes rules, not a stipulation".into());
        };
        let first = if text.is_none() { Some(Turn::FIRST) } else { series.or(first_series(&game, words)) };
        if game.has_series() && first.is_none() && fen.numbered_turn(&game).is_none() {
            return Err("a score from a position needs the number of its first series".into());
        }
        let state = game_start(&fen, &game, first)?;
        let lettering = ScoreLetters::named(fields.language.as_deref())?;
        let start = Position::new(game.clone(), state, fen.idle_count(&game, &state));
        let reading = read_plies(&game, &state, words, lettering);
        let mut score = Score::of_reading(sheet, start, reading, lettering);
        score.illegal =
            score.illegal.map(|error| match other_rules(&fen, first, &sheet.main.words, lettering) {
                Some(hint) => error.adding(&hint),
                None => error,
            });
        let (fields, end) = (&mut sheet.fields, score.record.end().state.turn);
        if text.is_some() && game.has_series() {
            fields.series = (fields.stip.is_none() && state.starts_turn()).then_some(state.turn);
        } else if let Some(series) = series.filter(|&series| series != end && score.illegal.is_none()) {
            return Err(format!("the score ends at series {end}, not {series}").into());
        }
        Ok(score)
    }

    fn of_reading(sheet: &Sheet, start: Position, reading: Reading, lettering: ScoreLetters) -> Score {
        let mut recorder = Recorder { game: &start.game, lettering, notices: sheet.notices.clone() };
        let main = recorder.record(&sheet.main, &reading);
        let (mut notices, due) = (recorder.notices, Player::of(start.game.chooser(reading.end())));
        let mut tags = sheet.tags.clone();
        tags.retain(|name, _| !tags::DERIVED.contains(&name.as_str()));
        let mut record = GameRecord { start, tags, main, stated_result: GameResult::Open };
        // The result that is believed comes first. The score's own word goes before the position's.
        let by_position = record.result();
        let stated = sheet.results(reading.illegal.is_none().then_some(due));
        let results = Vec::from_iter(stated.chain([by_position]).filter(|&it| it != GameResult::Open));
        if let Some(other) = results.iter().find(|&other| *other != results[0]) {
            let source = if *other == by_position { "its last position is" } else { "it also gives" };
            let why = format!("the score's result is {}, but {source} {other}", results[0]);
            notices.push(InputError::notice(why).at(sheet.first_line));
        }
        record.stated_result = results.first().copied().unwrap_or_default();
        Score { record, illegal: reading.illegal.map(|(error, _)| error), notices }
    }
}

/// The plies of a text that a user proposes, which must be one whole turn.
pub fn read_turn(
    game: &Game,
    start: &State,
    text: &str,
    language: Option<&str>,
) -> Result<Vec<Ply>, InputError> {
    whole_turn(game, start, text, language).map_err(|error| error.under("the proposed turn"))
}

fn whole_turn(
    game: &Game,
    start: &State,
    text: &str,
    language: Option<&str>,
) -> Result<Vec<Ply>, InputError> {
    let sheet = Sheet::of_fields(Fields { moves: Some(text.into()), ..Fields::default() })?;
    let reading = read_plies(game, start, &sheet.main.words, ScoreLetters::named(language)?);
    let line: Vec<_> = reading.plies.iter().map(|&(ply, _)| ply).collect();
    let name = game.turn_name(start.turn);
    let words = reading.plies.iter().map(|&(_, word)| word).chain(reading.illegal.as_ref().map(|it| it.1));
    let words = Vec::from_iter(words.map(|word| &sheet.main.words[word].text));
    match (game.play_turn(start, &line), reading.illegal) {
        (Some((_, plies)), _) if plies < words.len() => {
            Err(format!("{name} is over before `{}`", words[plies]).into())
        }
        (_, Some((illegal, _))) => Err(illegal.at(None)),
        (Some(_), None) => Ok(line),
        (None, None) => {
            Err(format!("{name} needs {} plies, and `{text}` has {}", game.plies_left(start), line.len())
                .into())
        }
    }
}

/// The legal ply that a text in English names, or why there is none.
pub fn read_ply(game: &Game, state: &State, text: &str) -> Result<Ply, String> {
    written::resolve(game, state, text, &language::LANGUAGES[0]).map_err(|why| format!("`{text}` {why}"))
}

/// Where move numbers count series, the first gives the series.
fn first_series(game: &Game, words: &[ScoreWord]) -> Option<Turn> {
    words.first()?.number.filter(|_| !game.mixes_colors())?.value.try_into().ok()
}

fn talk_notice(plies: &str) -> InputError {
    let plies = plies.trim_end_matches(['?', '!', '.']);
    InputError::notice(format!("`{plies}` stands in talk, so it is not played")).about(plies)
}
