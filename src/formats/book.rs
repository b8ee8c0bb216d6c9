//! The checkpoint of a study of openings: one JSON object, with what is proved of each line.

use std::io::{self, Read, Write};

use serde_json::{Value, json};

use crate::board::{ByColor, Color};
use crate::problem::InputError;
use crate::rules::Turns;

const VERSION: u64 = 1;

/// The most bytes in a checkpoint.
const LARGEST: u64 = 64 << 20;

/// What is proved of one line. The turns count from the study's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Each player has no forced win within so many turns.
    pub safe_for: ByColor<Turns>,
    /// This player has one, in one turn more.
    pub winner: Option<Color>,
}

pub struct Checkpoint {
    pub rules: String,
    /// The start, as a FEN with its turn.
    pub start: String,
    /// Each line in UCI.
    pub lines: Vec<(String, Standing)>,
}

impl Checkpoint {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let line = |(line, Standing { safe_for, winner }): &(String, Standing)| {
            let winner = winner.map(|winner| winner.to_string());
            json!({"line": line, "white": safe_for.white.get(), "black": safe_for.black.get(), "winner": winner})
        };
        let lines = Vec::from_iter(self.lines.iter().map(line));
        writeln!(
            out,
            "{}",
            json!({"openings": VERSION, "rules": self.rules, "start": self.start, "lines": lines})
        )
    }

    pub fn read(input: impl Read) -> Result<Checkpoint, InputError> {
        let damaged =
            |why: &str| InputError::new(format!("it is no checkpoint of `openings`, or is damaged: {why}"));
        let object: Value =
            serde_json::from_reader(input.take(LARGEST)).map_err(|error| damaged(&error.to_string()))?;
        match object["openings"].as_u64() {
            Some(VERSION) => {}
            Some(version) => {
                return Err(InputError::new(format!(
                    "it has version {version}, and this program reads version {VERSION}"
                )));
            }
            None => return Err(damaged("it has no version")),
        }
        let line = |line: &Value| {
            let turns = |color: Color| {
                line[color.to_string()].as_u64().filter(|&turns| turns <= Turns::MOST.0.into())
            };
            let [white, black] = [turns(Color::White)?, turns(Color::Black)?].map(|turns| Turns(turns as u8));
            let winner =
                if line["winner"].is_null() { None } else { Some(line["winner"].as_str()?.parse().ok()?) };
            Some((line["line"].as_str()?.into(), Standing { safe_for: ByColor { white, black }, winner }))
        };
        let whole = || {
            let lines = object["lines"].as_array()?.iter().map(line).collect::<Option<_>>()?;
            Some(Checkpoint {
                rules: object["rules"].as_str()?.into(),
                start: object["start"].as_str()?.into(),
                lines,
            })
        };
        whole().ok_or_else(|| damaged("a field is missing or out of range"))
    }
}
