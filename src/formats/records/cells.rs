//! From named values, such as the cells of a row or the fields of an object, to a problem's fields.

use super::lichess;
use crate::formats::caption::names_fairy_chess;
use crate::problem::{Fields, InputError};

/// Other names for the fields.
const SYNONYMS: [(&str, &str); 8] = [
    ("stipulation", "stip"),
    ("stipulations", "stip"),
    ("forderung", "stip"),
    ("composer", "author"),
    ("composers", "author"),
    ("authors", "author"),
    ("intendedsolutions", "solutions"),
    ("puzzleid", "id"),
];

const CONDITIONS: [&str; 11] = [
    "condition",
    "conditions",
    "cond",
    "bedingung",
    "bedingungen",
    "option",
    "options",
    "fairy",
    "fairycondition",
    "fairyconditions",
    "variant",
];
const TWINS: [&str; 6] = ["twin", "twins", "twinning", "twinnings", "zwilling", "zwillinge"];

/// Popeye's options that change the problem, and so may be the name of a field that is true or has squares.
const SWITCHES: [&str; 7] =
    ["duplex", "halfduplex", "setplay", "whitetoplay", "postkeyplay", "nocastling", "enpassant"];

/// Names for men that no FEN can hold.
const FAIRY_MEN: [&str; 5] = ["fairypieces", "fairymen", "fairypiece", "neutral", "neutrals"];

/// Names for a part of a FEN, each with the number of fields that a FEN has if it has that part.
const FEN_PARTS: [(&str, usize); 6] =
    [("side", 2), ("sidetomove", 2), ("tomove", 2), ("stm", 2), ("turn", 2), ("castling", 3)];

/// Values that say that there is nothing.
const NOTHING: [&str; 15] = [
    "",
    "-",
    "?",
    "0",
    "no",
    "none",
    "false",
    "null",
    "n/a",
    "orthodox",
    "standard",
    "normal",
    "chess",
    "classical",
    "fromposition",
];

/// A name in lower case, without what parts its words.
pub fn bare(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

/// What a field that is not among [`Fields::NAMES`] does to its problem.
pub enum Effect {
    None,
    /// Conditions or options.
    Conditions(String),
    Twins(String),
}

/// It is an error if the field may change the problem and cannot be followed.
pub fn effect(name: &str, value: &str) -> Result<Effect, InputError> {
    let (key, is_true) = (&*bare(name), ["true", "yes", "1", "x", "y"].contains(&&*bare(value)));
    let is_misspelling = |known: &&str| strsim::osa_distance(key, known) == 1;
    let meant = ["conditions", "condition", "stipulation", "options", "rules", "solutions"]
        .into_iter()
        .find(is_misspelling);
    let refuse = |why: String| Err(InputError::new(why).about(name));
    Ok(match meant {
        _ if NOTHING.contains(&&*bare(value)) || key == "solution" => Effect::None,
        _ if is_true && (key == "fairy" || names_fairy_chess(key)) || FAIRY_MEN.contains(&key) => {
            return refuse(format!("the field `{name}` asks for fairy chess, which is not supported"));
        }
        _ if CONDITIONS.contains(&key) => Effect::Conditions(value.into()),
        // A table with a row for each twin may have a column of their letters.
        _ if TWINS.contains(&key) && matches!(value.trim_end_matches(')').as_bytes(), [b'a'..=b'z']) => {
            Effect::None
        }
        _ if TWINS.contains(&key) => Effect::Twins(value.into()),
        _ if key == "zeroposition" && is_true => Effect::Conditions(key.into()),
        _ if key == "zeroposition" => Effect::Twins(format!("a) {value}")),
        _ if SWITCHES.contains(&key) && (is_true || bare(value) == key) => Effect::Conditions(key.into()),
        _ if SWITCHES.contains(&key) => Effect::Conditions(format!("{key} {value}")),
        // A column for each twin: `twin b`.
        _ if key.len() == 5 && key.starts_with("twin") => match &key[4..] {
            letter if letter.starts_with(char::is_alphabetic) => Effect::Twins(format!("{letter}) {value}")),
            _ => Effect::Twins(value.into()),
        },
        Some(meant) => return refuse(format!("the field `{name}` is not known (did you mean `{meant}`?)")),
        None => Effect::None,
    })
}

impl Fields {
    /// Takes a field that is not among [`Fields::NAMES`], and says whether it bears on the problem.
    pub(in crate::formats) fn add_other(&mut self, name: &str, value: &str) -> Result<bool, InputError> {
        match effect(name, value)? {
            Effect::Conditions(text) => self.conditions.push(text),
            Effect::Twins(text) => self.twins.push(text),
            Effect::None => return Ok(false),
        }
        Ok(true)
    }
}

/// The name of the field that `name` stands for.
pub fn field_name(name: &str) -> String {
    let key = bare(name);
    SYNONYMS.iter().find(|(other, _)| *other == key).map_or(key, |&(_, field)| field.into())
}

/// Fills in `fields`. Every cell is read even after a fault, so that the error can name its problem. A score beside
/// a position is only the game that it came from, except in a puzzle of lichess's.
pub fn read(cells: &[(String, String)], fields: &mut Fields) -> Result<(), InputError> {
    let value_of = |key: &str| cells.iter().find(|(name, _)| bare(name) == key).map(|(_, value)| &**value);
    let fen = value_of("fen");
    let mut read = |(name, value): &(String, String)| {
        let field = match &*field_name(name) {
            "start" if fen.is_none() && value_of("moves").is_some() => "fen".into(),
            "moves" | "language" if fen.is_some() => String::new(),
            // A synonym beside the field itself is only a caption for people, unless it is the stipulation.
            field
                if field != bare(name)
                    && value_of(field).is_some_and(|own| field != "stip" || own == value) =>
            {
                String::new()
            }
            "stip" if fields.stip.is_some() => {
                return Err(InputError::new("the stipulation is given twice").about(name));
            }
            field => field.into(),
        };
        let lacks = |&(part, length): &(&str, usize)| {
            part == field && fen.is_some_and(|fen| fen.split_whitespace().count() < length)
        };
        if FEN_PARTS.iter().any(lacks) {
            return Err(InputError::new(format!("`{name}` is not read, so put it into the FEN")).about(name));
        }
        if !fields.set(&field, value)? && (field.is_empty() || !fields.add_other(name, value)?) {
            fields.ignored.push(name.to_lowercase());
        }
        Ok(())
    };
    cells.iter().map(&mut read).fold(Ok(()), Result::and)?;
    match value_of("moves").filter(|_| value_of("puzzleid").is_some()) {
        Some(moves) => lichess::set_up(fields, moves),
        None => Ok(()),
    }
}
