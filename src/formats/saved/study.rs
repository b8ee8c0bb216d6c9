//! The checkpoint of a study of openings: a file of saved work, with a row for what is proved of each line.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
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

pub struct StudyFile {
    pub search_version: u64,
    pub rules: String,
    /// The start, as a FEN with its turn.
    pub start: String,
    /// Each line in UCI.
    pub lines: Vec<(String, LineBounds)>,
}

/// A line's row in the file.
#[derive(Deserialize, Serialize)]
struct LineRow {
    line: String,
    white: u8,
    black: u8,
    winner: Option<String>,
}

impl StudyFile {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        work::write(out, json!({"rules": self.rules, "start": self.start}), self.search_version, |put| {
            self.lines.iter().cloned().try_for_each(|(line, LineBounds { safe_for, winner })| {
                let (white, black, winner) =
                    (safe_for.white.0, safe_for.black.0, winner.map(|it| it.to_string()));
                put(&json!(LineRow { line, white, black, winner }).to_string())
            })
        })
    }

    pub fn read(input: impl Read) -> Result<StudyFile, InputError> {
        let (mut bytes, mut lines) = (Vec::new(), Vec::new());
        input.take(LARGEST).read_to_end(&mut bytes).map_err(|error| damaged(&error.to_string()))?;
        let mut take = |row: &Value| {
            lines.push(line(row).ok_or_else(|| damaged("a field is missing or out of range"))?);
            Ok(())
        };
        let head = match serde_json::from_slice::<Value>(&bytes) {
            // The first version is one object, with the rows in it.
            Ok(whole) if whole["openings"] == 1 => {
                let rows = whole["lines"].as_array().ok_or_else(|| damaged("it has no lines"))?;
                rows.iter().try_for_each(take).map(|()| whole)?
            }
            _ => {
                let file = SavedWork::open(&bytes[..])?;
                let head = file.head().clone();
                file.rows(|row| if head["start"].is_null() { Ok(()) } else { take(row) }).map(|()| head)?
            }
        };
        let study = head["rules"].as_str().zip(head["start"].as_str());
        let (rules, start) = study.ok_or("it is no checkpoint of `openings`")?;
        let search_version = work::search_version(&head).unwrap_or(1);
        Ok(StudyFile { search_version, rules: rules.into(), start: start.into(), lines })
    }
}

fn line(row: &Value) -> Option<(String, LineBounds)> {
    let row = LineRow::deserialize(row).ok().filter(|row| row.white.max(row.black) <= Turns::MOST.0)?;
    let (safe_for, winner) =
        (ByColor { white: Turns(row.white), black: Turns(row.black) }, row.winner.map(|it| it.parse()));
    Some((row.line, LineBounds { safe_for, winner: winner.transpose().ok()? }))
}
