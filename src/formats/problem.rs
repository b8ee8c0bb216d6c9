//! A problem: as its fields are written, and once they are known to make sense together.

use std::fmt;

use super::fen::{Fen, is_number};
use crate::board::{Plies, Position};
use crate::rules::{Goal, MAX_PLIES, Question, Schedule, Stipulation, player_name};

/// Why some input is not a problem.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    pub(super) message: String,
    pub(super) id: Option<String>,
    pub(super) line: Option<usize>,
}

impl InputError {
    /// The problem's name, if it had one that could be read.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The line of the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

/// A problem's fields as text. `docs/formats.md` describes each.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fields {
    /// A name.
    pub id: Option<String>,
    /// The position: a FEN of one to six fields, or `BOARD w 7`.
    pub fen: Option<String>,
    /// Rule words, joined by commas.
    pub rules: Option<String>,
    /// The number of the series, which is its length.
    pub series: Option<String>,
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
}

impl Fields {
    /// The field of this name, if there is one.
    pub(super) fn named(&mut self, name: &str) -> Result<Option<&mut Option<String>>, String> {
        Ok(Some(match name {
            "id" => &mut self.id,
            "fen" => &mut self.fen,
            "rules" => &mut self.rules,
            "series" => &mut self.series,
            "stip" => &mut self.stip,
            "hm" => &mut self.hm,
            "solutions" => &mut self.solutions,
            "author" => &mut self.author,
            "source" => &mut self.source,
            "within" | "player" => {
                return Err(format!("`{name}` asks for a forced win across turns, which is not supported"));
            }
            _ => return Ok(None),
        }))
    }

    /// What the fields ask, with `defaults` supplying what they leave out.
    fn question(&self, in_fen: Option<&str>, defaults: &Fields) -> Result<Question, String> {
        let in_fen = in_fen.map(|series| parse_plies("series", series)).transpose()?;
        let series = self.series.as_deref().map(|series| parse_plies("series", series)).transpose()?;
        if let Some((in_fen, series)) = in_fen.zip(series).filter(|(a, b)| a != b) {
            return Err(format!("the position says series {in_fen}, but the problem says series {series}"));
        }
        let game = self.rules.as_deref().map(str::parse).transpose()?;
        let stipulation = match (series.or(in_fen), &self.stip, &self.hm) {
            (Some(series), None, None) => {
                let game = if game.is_some() {
                    game
                } else {
                    defaults.rules.as_deref().map(str::parse).transpose()?
                };
                return Ok(Question::Series(game.unwrap_or_default(), series));
            }
            (None, Some(stip), None) => stip.parse()?,
            (None, None, Some(plies)) => Stipulation::helpmate(parse_plies("hm", plies)?),
            (None, None, None)
                if defaults.series.is_none() && defaults.stip.is_none() && defaults.hm.is_none() =>
            {
                return Err("the problem needs a series or a stipulation".into());
            }
            (None, None, None) => {
                let rules = self.rules.clone().or_else(|| defaults.rules.clone());
                return Fields { rules, ..defaults.clone() }.question(None, &Fields::default());
            }
            _ => return Err("the problem must have only one of a series, a stipulation and `hm`".into()),
        };
        match (game, stipulation.series_mate()) {
            (None, _) => Ok(Question::Composed(stipulation)),
            (Some(game), Some(series)) => Ok(Question::Series(game, series)),
            (Some(game), None) => Err(format!("the rule word `{game}` does not apply to `{stipulation}`")),
        }
    }
}

fn parse_plies(name: &str, text: &str) -> Result<Plies, String> {
    let plies = text
        .parse()
        .ok()
        .map(Plies)
        .filter(|plies| is_number(text) && (Plies(1)..=MAX_PLIES).contains(plies));
    plies.ok_or_else(|| format!("`{name}` must be a whole number from 1 to {MAX_PLIES}, not `{text}`"))
}

/// A possible position, and a question that suits it.
#[derive(Clone, Debug)]
pub struct Problem {
    fields: Fields,
    intended: Option<u64>,
    pub(crate) start: Position,
    pub(crate) question: Question,
    pub(crate) schedule: Schedule,
}

impl Problem {
    /// Series number `series` of the game that the rule words name: `italian`, `scottish` or `poc`.
    pub fn series(fen: &str, rules: &str, series: usize) -> Result<Problem, InputError> {
        let (rules, series) = (Some(rules.into()), Some(series.to_string()));
        Problem::from_fields(Fields { fen: Some(fen.into()), rules, series, ..Fields::default() })
    }

    /// A problem with a stipulation such as `h#3` or `ser-h=7`.
    pub fn composed(fen: &str, stipulation: &str) -> Result<Problem, InputError> {
        Problem::from_fields(Fields {
            fen: Some(fen.into()),
            stip: Some(stipulation.into()),
            ..Fields::default()
        })
    }

    /// The problem that the fields describe.
    pub fn from_fields(fields: Fields) -> Result<Problem, InputError> {
        let id = fields.id.clone();
        Problem::resolve(fields, &Fields::default()).map_err(|message| InputError { message, id, line: None })
    }

    pub(super) fn resolve(fields: Fields, defaults: &Fields) -> Result<Problem, String> {
        let fen = fields.fen.as_deref().ok_or("the problem has no `fen`")?;
        let fen = Fen::parse(fen).map_err(|why| format!("bad FEN: {why}"))?;
        let question = fields.question(fen.series, defaults)?;
        let starter = fen.side.unwrap_or_else(|| question.usual_starter());
        let schedule = question.schedule(starter)?;
        let start = fen.position(starter).map_err(|why| format!("impossible position: {why}"))?;
        if schedule.goal == Goal::Mate && start.men().king(!schedule.attacker).is_none() {
            return Err(format!(
                "impossible position: {} has no king to be mated",
                player_name(!schedule.attacker)
            ));
        }
        let intended = fields.solutions.as_deref().map(|text| {
            text.parse().map_err(|_| format!("`solutions` must be a whole number, not `{text}`"))
        });
        Ok(Problem { intended: intended.transpose()?, fields, start, question, schedule })
    }

    /// Its name.
    pub fn id(&self) -> Option<&str> {
        self.fields.id.as_deref()
    }

    /// Its composer.
    pub fn author(&self) -> Option<&str> {
        self.fields.author.as_deref()
    }

    /// Where it was published or played.
    pub fn source(&self) -> Option<&str> {
        self.fields.source.as_deref()
    }

    /// The number of solutions that its composer intends.
    pub fn intended_solutions(&self) -> Option<u64> {
        self.intended
    }

    /// The position as a diagram in ASCII, with White at the bottom.
    pub fn diagram(&self) -> String {
        super::diagram::draw(self.start.men())
    }
}

/// What is asked, such as `h#3, Black starts`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (starter, attacker) = (self.schedule.starter(), player_name(self.schedule.attacker));
        match self.question {
            Question::Series(..) if starter == self.schedule.attacker => {
                write!(f, "{}, {attacker} to mate", self.question)
            }
            Question::Series(..) => {
                write!(f, "{}, {attacker} to mate, starting with a {starter} man", self.question)
            }
            Question::Composed(_) => write!(f, "{}, {} starts", self.question, player_name(starter)),
        }
    }
}
