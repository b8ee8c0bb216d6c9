//! A problem's fields as they are written, and the question that they ask.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::fen::is_number;
use super::{InputError, caption, intention};
use crate::board::Plies;
use crate::game::Player;
use crate::rules::{Game, MAX_PLIES, Stipulation, Turn, Turns, suggestion};

/// A problem's fields as they are given, before they are known to fit together. `docs/formats.md` describes each.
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
    pub series: Option<Turn>,
    /// The most turns for a forced win.
    pub within: Option<Turns>,
    /// Who is to force it.
    pub player: Option<Player>,
    /// A stipulation such as `h#3`.
    pub stip: Option<String>,
    /// A helpmate's length in plies.
    pub(crate) hm: Option<Plies>,
    /// The number of solutions that the composer intends.
    pub solutions: Option<u64>,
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
    /// Conditions and options, and then twins, as they were written.
    pub(crate) conditions: Vec<String>,
    pub(crate) twins: Vec<String>,
    /// It is one of lichess's puzzles, which need not ask for a mate.
    pub(crate) is_puzzle: bool,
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

    pub(crate) fn is_name(name: &str) -> bool {
        name == "fen" || Fields::NAMES.contains(&name)
    }

    /// Reads `text` into the field of this name, and says whether there is such a field.
    pub(crate) fn set(&mut self, name: &str, text: &str) -> Result<bool, InputError> {
        // A table that has been through a program for statistics has 7.0 for 7.
        let number = text.strip_suffix(".0").filter(|it| is_number(it)).unwrap_or(text).trim();
        match name {
            "series" => self.series = Some(number.parse()?),
            "within" => {
                self.within = Some(Turns(parse_number(name, number, 1..=Turns::MOST.0.into())? as u8))
            }
            "player" => self.player = Some(text.parse()?),
            "hm" => self.hm = Some(Plies(parse_number(name, number, 1..=MAX_PLIES.0)?)),
            "solutions" => self.solutions = Some(intention::count(number)?),
            _ => return Ok(self.text(name).map(|field| *field = Some(text.into())).is_some()),
        }
        Ok(true)
    }

    /// The field of this name, if it holds a text.
    fn text(&mut self, name: &str) -> Option<&mut Option<String>> {
        Some(match name {
            "id" => &mut self.id,
            "fen" => &mut self.fen,
            "moves" => &mut self.moves,
            "language" => &mut self.language,
            "rules" => &mut self.rules,
            "stip" => &mut self.stip,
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
        let mut text = |name| match name {
            "series" => self.series.map(|it| it.to_string()),
            "within" => self.within.map(|it| it.to_string()),
            "player" => self.player.map(|it| it.to_string().to_lowercase()),
            "hm" => self.hm.map(|it| it.to_string()),
            "solutions" => self.solutions.map(|it| it.to_string()),
            _ => fields.text(name)?.take(),
        };
        ["fen"].into_iter().chain(Fields::NAMES).filter_map(|name| Some((name, text(name)?))).collect()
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
            (self.series, self.stip, self.hm) = (defaults.series, defaults.stip.clone(), defaults.hm);
        }
        (self.within, self.player) = (self.within.or(defaults.within), self.player.or(defaults.player));
        self.rules = self.rules.take().or_else(|| defaults.rules.clone());
        self.language = self.language.take().or_else(|| defaults.language.clone());
    }

    /// The series that the fields or their FEN give.
    pub(crate) fn series_with(&self, in_fen: Option<&str>) -> Result<Option<Turn>, InputError> {
        match (in_fen.map(str::parse::<Turn>).transpose()?, self.series) {
            (Some(in_fen), Some(series)) if in_fen != series => {
                Err(format!("the position says series {in_fen}, but the problem says series {series}").into())
            }
            (in_fen, series) => Ok(series.or(in_fen)),
        }
    }

    pub(crate) fn question(&self, series_in_fen: Option<&str>) -> Result<Question, InputError> {
        let game: Option<Game> = self.rules.as_deref().map(parsed).transpose()?;
        let stipulation = match (self.series_with(series_in_fen)?, &self.stip, self.hm) {
            (series, None, None) => return game_question(game.unwrap_or_default(), series),
            (None, Some(stip), None) => parsed(caption::without_marks(stip).0)?,
            (None, None, Some(plies)) => Stipulation::helpmate(plies),
            _ => return Err("the problem must have only one of a series, a stipulation and `hm`".into()),
        };
        let of_games = [
            ("within", self.within.is_some()),
            ("player", self.player.is_some()),
            ("moves", self.moves.is_some()),
        ];
        match (game, stipulation.series_mate(), of_games.iter().find(|(_, is_given)| *is_given)) {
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
}

/// The number of a series.
impl FromStr for Turn {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Turn, InputError> {
        parse_number("series", text, 1..=MAX_PLIES.0).map(Turn)
    }
}

/// `white` or `black`, or the first letter.
impl FromStr for Player {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Player, InputError> {
        match &*text.trim().to_ascii_lowercase() {
            "white" | "w" => Ok(Player::White),
            "black" | "b" => Ok(Player::Black),
            _ => {
                let hint = suggestion(text, ["white", "black"]);
                Err(InputError::new(format!("`player` must be white or black, not `{text}`{hint}"))
                    .about(text))
            }
        }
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
