//! A problem's fields as they are written, and the question that they ask.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::fen::is_number;
use super::{InputError, caption};
use crate::board::{Color, Plies};
use crate::rules::{Game, MAX_PLIES, Stipulation, Turn, Turns, suggestion};

/// A problem's fields as text. `docs/formats.md` describes each.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fields {
    /// A name.
    pub id: Option<String>,
    /// The position: a FEN of one to six fields, or `BOARD w 7`.
    pub fen: Option<String>,
    /// A game score, played from `fen` or else from the initial array.
    pub moves: Option<String>,
    /// The language of the score's letters.
    pub language: Option<String>,
    /// Rule words, joined by commas.
    pub rules: Option<String>,
    /// The number of the series, which is its length.
    pub series: Option<String>,
    /// The most turns for a forced win.
    pub within: Option<String>,
    /// Who is to force it: `white` or `black`.
    pub player: Option<String>,
    /// A stipulation such as `h#3`.
    pub stip: Option<String>,
    /// A helpmate's length in plies.
    pub hm: Option<String>,
    /// The number of solutions that the composer intends.
    pub solutions: Option<String>,
    /// The composer.
    pub author: Option<String>,
    /// Where it was published or played.
    pub source: Option<String>,
    /// The solution that the composer intends, as he wrote it.
    pub solution: Option<String>,
    /// For a direct problem or a selfmate, restrictions on the attack in Popeye's words, such as `Threat 2`.
    pub restrictions: Option<String>,
    /// The diagram, options and twins that this problem and the next ones were made from, in Popeye's words.
    pub(crate) composition: Option<String>,
    /// The names of what was given besides, and is not kept.
    pub(crate) ignored: Vec<String>,
}

/// The rules that a problem is under.
#[derive(Clone, Debug)]
pub enum Question {
    /// A game, and the series if one is given.
    Game(Game, Option<Turn>),
    Composed(Stipulation),
}

impl Fields {
    /// Every name but `fen`.
    pub(crate) const NAMES: [&str; 15] = [
        "id",
        "rules",
        "series",
        "within",
        "player",
        "moves",
        "language",
        "stip",
        "hm",
        "solutions",
        "author",
        "source",
        "solution",
        "restrictions",
        "composition",
    ];

    /// The field of this name, if there is one.
    pub(crate) fn named(&mut self, name: &str) -> Option<&mut Option<String>> {
        Some(match name {
            "id" => &mut self.id,
            "fen" => &mut self.fen,
            "moves" => &mut self.moves,
            "language" => &mut self.language,
            "rules" => &mut self.rules,
            "series" => &mut self.series,
            "within" => &mut self.within,
            "player" => &mut self.player,
            "stip" => &mut self.stip,
            "hm" => &mut self.hm,
            "solutions" => &mut self.solutions,
            "author" => &mut self.author,
            "source" => &mut self.source,
            "solution" => &mut self.solution,
            "restrictions" => &mut self.restrictions,
            "composition" => &mut self.composition,
            _ => return None,
        })
    }

    /// The name and text of each field that is given, `fen` first.
    pub(crate) fn given(&self) -> Vec<(&'static str, String)> {
        let mut fields = self.clone();
        let take = |name| Some((name, fields.named(name)?.take()?));
        ["fen"].into_iter().chain(Fields::NAMES).filter_map(take).collect()
    }

    /// Takes from `defaults` what the fields leave out. A problem with a stipulation of its own takes
    /// nothing but restrictions.
    pub(crate) fn fill(&mut self, defaults: &Fields, has_series_in_fen: bool) {
        self.restrictions = self.restrictions.take().or_else(|| defaults.restrictions.clone());
        if self.stip.is_some() && self.rules.is_none() || self.hm.is_some() {
            return;
        }
        let has_no_series = |rules: &str| rules.parse().is_ok_and(|game: Game| !game.has_series());
        if self.series.is_none()
            && self.stip.is_none()
            && !has_series_in_fen
            && !self.rules.as_deref().is_some_and(has_no_series)
        {
            (self.series, self.stip, self.hm) =
                (defaults.series.clone(), defaults.stip.clone(), defaults.hm.clone());
        }
        let Fields { rules, within, player, language, .. } = defaults;
        for (field, default) in [
            (&mut self.rules, rules),
            (&mut self.within, within),
            (&mut self.player, player),
            (&mut self.language, language),
        ] {
            *field = field.take().or_else(|| default.clone());
        }
    }

    pub(crate) fn question(&self, series_in_fen: Option<&str>) -> Result<Question, InputError> {
        let parse_series = |text| parse_plies("series", text).map(|plies| Turn(plies.0));
        let in_fen = series_in_fen.map(parse_series).transpose()?;
        let series = self.series.as_deref().map(parse_series).transpose()?;
        if let Some((in_fen, series)) = in_fen.zip(series).filter(|(a, b)| a != b) {
            return Err(
                format!("the position says series {in_fen}, but the problem says series {series}").into()
            );
        }
        let game: Option<Game> = self.rules.as_deref().map(parsed).transpose()?;
        let stipulation = match (series.or(in_fen), &self.stip, &self.hm) {
            (series, None, None) => return game_question(game.unwrap_or_default(), series),
            (None, Some(stip), None) => parsed(caption::without_marks(stip).0)?,
            (None, None, Some(plies)) => Stipulation::helpmate(parse_plies("hm", plies)?),
            _ => return Err("the problem must have only one of a series, a stipulation and `hm`".into()),
        };
        let of_games = [("within", &self.within), ("player", &self.player), ("moves", &self.moves)];
        match (game, stipulation.series_mate(), of_games.iter().find(|(_, field)| field.is_some())) {
            (Some(game), Some(series), _) => game_question(game, Some(Turn(series.0))),
            (Some(game), None, _) => {
                Err(format!("the rule word `{game}` does not apply to `{stipulation}`").into())
            }
            (None, _, Some((name, _))) => {
                Err(InputError::new(format!("`{name}` does not apply to `{stipulation}`")).about(name))
            }
            (None, _, None) => Ok(Question::Composed(stipulation)),
        }
    }

    pub(crate) fn within(&self) -> Result<Option<Turns>, InputError> {
        let parse =
            |text| parse_number("within", text, 1..=Turns::MOST.0.into()).map(|turns| Turns(turns as u8));
        self.within.as_deref().map(parse).transpose()
    }

    pub(crate) fn player(&self) -> Result<Option<Color>, InputError> {
        let parse = |text: &str| match text.to_ascii_lowercase().as_str() {
            "white" | "w" => Ok(Color::White),
            "black" | "b" => Ok(Color::Black),
            _ => Err(InputError::new(format!(
                "`player` must be white or black, not `{text}`{}",
                suggestion(text, ["white", "black"])
            ))
            .about(text)),
        };
        self.player.as_deref().map(parse).transpose()
    }
}

/// Parses a field, so that an error is about its text.
pub fn parsed<T: FromStr<Err = String>>(text: &str) -> Result<T, InputError> {
    text.parse().map_err(|why: String| InputError::new(why).about(text))
}

fn game_question(game: Game, series: Option<Turn>) -> Result<Question, InputError> {
    if series.is_some() && !game.has_series() {
        return Err(format!("`{game}` has no series: a FEN's last field gives the move number").into());
    }
    Ok(Question::Game(game, series))
}

fn parse_plies(name: &str, text: &str) -> Result<Plies, InputError> {
    parse_number(name, text, 1..=MAX_PLIES.0).map(Plies)
}

pub fn parse_number(name: &str, text: &str, range: RangeInclusive<u16>) -> Result<u16, InputError> {
    let number = text.parse().ok().filter(|number| is_number(text) && range.contains(number));
    number.ok_or_else(|| {
        let why = format!(
            "`{name}` must be a whole number from {} to {}, not `{text}`",
            range.start(),
            range.end()
        );
        InputError::new(why).about(text).about(name)
    })
}
