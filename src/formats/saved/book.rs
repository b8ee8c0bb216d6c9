//! The checkpoint of a study of openings: a file of saved work, with a row for what is proved of each line.

use std::io::{self, Read, Write};

use serde_json::{Value, json};

use super::work;
use super::work::{SavedWork, damaged};
use crate::board::{ByColor, Color};
use crate::problem::InputError;
use crate::rules::Turns;

/// The most bytes in a checkpoint.
const LARGEST: u64 = 64 << 20;

/// What is proved of one line. The turns count from the study's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineBounds {
    /// Each player has no forced win within so many turns.
    pub safe_for: ByColor<Turns>,
    /// This player has one, in one turn more.
    pub winner: Option<Color>,
}

pub struct BookFile {
    pub search_version: u64,
    pub rules: String,
    /// The start, as a FEN with its turn.
    pub start: String,
    /// Each line in UCI.
    pub lines: Vec<(String, LineBounds)>,
}

impl BookFile {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let head = json!({"rules": self.rules, "start": self.start});
        work::write(out, head, self.search_version, |put| {
            self.lines.iter().try_for_each(|(line, LineBounds { safe_for, winner })| {
                let (ByColor { white, black }, winner) =
                    (safe_for.map(Turns::get), winner.map(|it| it.to_string()));
                put(&json!({"line": line, "white": white, "black": black, "winner": winner}).to_string())
            })
        })
    }

    pub fn read(input: impl Read) -> Result<BookFile, InputError> {
        let (mut bytes, mut lines) = (Vec::new(), Vec::new());
        input.take(LARGEST).read_to_end(&mut bytes).map_err(|error| damaged(&error.to_string()))?;
        let mut take = |row: &Value| {
            line(row)
                .map(|line| lines.push(line))
                .ok_or_else(|| damaged("a field is missing or out of range"))
        };
        let head = match serde_json::from_slice::<Value>(&bytes) {
            // The first version is one object, with the rows in it.
            Ok(whole) if whole["openings"] == 1 => whole["lines"]
                .as_array()
                .ok_or_else(|| damaged("it has no lines"))?
                .iter()
                .try_for_each(take)
                .map(|()| whole)?,
            _ => {
                let file = SavedWork::open(&bytes[..])?;
                let head = file.head().clone();
                file.rows(|row| if head["start"].is_null() { Ok(()) } else { take(row) }).map(|()| head)?
            }
        };
        let (rules, start) = head["rules"]
            .as_str()
            .zip(head["start"].as_str())
            .ok_or_else(|| InputError::new("it is no checkpoint of `openings`"))?;
        let search_version = work::search_version(&head).unwrap_or(1);
        Ok(BookFile { search_version, rules: rules.into(), start: start.into(), lines })
    }
}

fn line(row: &Value) -> Option<(String, LineBounds)> {
    let turns =
        |name| u8::try_from(row[name].as_u64()?).ok().map(Turns).filter(|&turns| turns <= Turns::MOST);
    let winner = if row["winner"].is_null() { None } else { Some(row["winner"].as_str()?.parse().ok()?) };
    let safe_for = ByColor { white: turns("white")?, black: turns("black")? };
    Some((row["line"].as_str()?.into(), LineBounds { safe_for, winner }))
}
