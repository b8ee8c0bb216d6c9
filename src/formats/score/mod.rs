//! Game scores as people type them, checked ply by ply.

mod language;
mod reading;
mod sheet;
mod shorthand;
mod tags;
mod talk;
mod written;

use std::io::BufRead;

pub use language::{Letters, is_man};
use reading::{Reading, other_rules, read_plies};
use sheet::ScoreWord;
pub use sheet::{Sheet, Sheets, is_ply, is_tagged, opens_score};
pub use written::{PlyText, fitting_languages, is_skip};

use super::text::lines::lines;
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
    pub(crate) notices: Vec<InputError>,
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
        super::render::svg::draw(self.start.position.men(), self.id(), &[])
    }

    /// What is wrong with the score's first illegal ply, if it has one.
    pub fn illegal(&self) -> Option<&InputError> {
        self.illegal.as_ref()
    }

    /// The plies that were left out because they stand in talk.
    pub fn notices(&self) -> &[InputError] {
        &self.notices
    }

    /// Its legal plies.
    pub(crate) fn line(&self) -> Vec<Ply> {
        self.plies.iter().map(|&(ply, _)| ply).collect()
    }

    pub(super) fn of_sheet(mut sheet: Sheet, defaults: &Fields) -> Result<Score, InputError> {
        let (id, line, lines) = (sheet.fields.id.clone(), sheet.first_line, std::mem::take(&mut sheet.lines));
        let placed = |error: InputError| error.of(id.clone()).shown_in(&lines);
        let mut score = Score::read(sheet, defaults).map_err(|why| placed(InputError::new(why).at(line)))?;
        score.illegal = score.illegal.map(placed);
        score.notices = score.notices.into_iter().map(placed).collect();
        Ok(score)
    }

    fn read(mut sheet: Sheet, defaults: &Fields) -> Result<Score, String> {
        sheet.take_variant(defaults.rules.is_some(), false)?;
        let Sheet { mut fields, plies: tokens, notices, .. } = sheet;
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
        let plies = plies.into_iter().map(|(ply, word)| (ply, tokens[word].line)).collect();
        let illegal =
            illegal.map(|(error, _)| match other_rules(&fen, first, &tokens, fields.language.as_deref()) {
                Some(hint) => error.adding(&hint),
                None => error,
            });
        if text.is_some() && game.has_series() {
            fields.series = fields.stip.is_none().then(|| start.turn.to_string());
        } else if let Some(series) = series.filter(|&series| series != end.turn && illegal.is_none()) {
            return Err(format!("the score ends at series {}, not {series}", end.turn));
        }
        Ok(Score { fields, game, start, plies, end, illegal, notices })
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
        let words =
            reading.plies.iter().map(|&(_, word)| word).chain(reading.illegal.as_ref().map(|it| it.1));
        let words = Vec::from_iter(words.map(|word| &sheet.plies[word].text));
        match (game.play_turn(start, &line), reading.illegal) {
            (Some((_, plies)), _) if plies < words.len() => {
                Err(InputError::new(format!("{name} is over before `{}`", words[plies])))
            }
            (_, Some((illegal, _))) => Err(illegal.at(None)),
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
