//! The answers of a batch so far, on disk, as the lines of their file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::file::damaged;
use crate::cli::Exit;

/// What is kept of a problem besides what was printed for it.
#[derive(Clone, Debug)]
pub struct Done {
    pub outcome: Exit,
    /// From `verify`.
    pub verdict: Option<String>,
    /// The time limit in seconds, if that cut any part of the work short.
    pub late: Option<f64>,
}

/// Which of the answers that were cut short are to be sought again.
#[derive(Clone, Copy)]
pub enum Retry {
    None,
    /// Those that had less time than this.
    Shorter(Duration),
    All,
}

/// Text and bytes are written in pieces of so many bytes.
pub const PIECE: usize = 32 << 10;

pub struct SavedAnswers {
    file: File,
    /// The end of the last whole answer, and of all that is written.
    whole: u64,
    end: u64,
    /// Where each answer stands, by its problem's place in the input.
    answers: BTreeMap<u64, Range<u64>>,
}

/// Any bytes as a string, each as the character of its number.
pub fn encode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn decode(text: &Value) -> Option<Vec<u8>> {
    text.as_str()?.chars().map(|letter| letter.try_into().ok()).collect()
}

fn done(row: &Value) -> Option<Done> {
    let outcome = Exit::of_status(row["status"].as_u64()?)?;
    Some(Done { outcome, verdict: row["verdict"].as_str().map(Into::into), late: row["late"].as_f64() })
}

impl SavedAnswers {
    pub fn new(folder: &Path) -> io::Result<SavedAnswers> {
        Ok(SavedAnswers { file: tempfile::tempfile_in(folder)?, whole: 0, end: 0, answers: BTreeMap::new() })
    }

    fn append(&mut self, line: &str) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(line.as_bytes())?;
        self.end += line.len() as u64;
        Ok(())
    }

    /// Adds a piece of what is printed for a problem, to the output (`out`) or to the page (`page`).
    pub fn add(&mut self, channel: &str, bytes: &[u8]) -> io::Result<()> {
        self.append(&format!("{}\n", json!({channel: encode(bytes)})))
    }

    /// Ends the answer whose pieces have been added.
    pub fn finish(&mut self, place: u64, Done { outcome, verdict, late }: &Done) -> io::Result<()> {
        self.append(&format!(
            "{}\n",
            json!({"problem": place, "status": outcome.status(), "verdict": verdict, "late": late})
        ))?;
        self.answers.insert(place, self.whole..self.end);
        self.whole = self.end;
        Ok(())
    }

    /// Forgets the pieces since the last whole answer.
    pub fn discard(&mut self) {
        self.end = self.whole;
    }

    /// Takes a line of a file, if it is part of an answer. One that is to be retried is dropped.
    pub fn load(&mut self, line: &str, row: &Value, retry: Retry) -> Result<bool, String> {
        let added = if let Some(place) = row.get("problem") {
            let (place, done) =
                place.as_u64().zip(done(row)).ok_or_else(|| damaged("an answer has no status"))?;
            let is_retried = match retry {
                Retry::None => false,
                Retry::Shorter(limit) => done.late.is_some_and(|late| late + 1e-6 < limit.as_secs_f64()),
                Retry::All => done.late.is_some() || done.outcome == Exit::CutShort,
            };
            if is_retried {
                self.discard();
                return Ok(true);
            }
            self.finish(place, &done)
        } else if row.get("out").or(row.get("page")).is_some() {
            self.append(line)
        } else {
            return Ok(false);
        };
        added.map(|()| true).map_err(|error| format!("cannot make a copy of it: {error}"))
    }

    pub fn has(&self, place: u64) -> bool {
        self.answers.contains_key(&place)
    }

    pub fn is_empty(&self) -> bool {
        self.answers.is_empty()
    }

    fn read(&mut self, bytes: Range<u64>) -> io::Result<impl Read> {
        self.file.seek(SeekFrom::Start(bytes.start))?;
        Ok((&self.file).take(bytes.end - bytes.start))
    }

    /// Prints an answer again.
    pub fn replay(&mut self, place: u64, out: &mut dyn Write, page: &mut dyn Write) -> io::Result<Done> {
        for line in BufReader::new(self.read(self.answers[&place].clone())?).lines() {
            let row: Value = serde_json::from_str(&line?)?;
            out.write_all(&decode(&row["out"]).unwrap_or_default())?;
            page.write_all(&decode(&row["page"]).unwrap_or_default())?;
            if let Some(done) = done(&row) {
                return Ok(done);
            }
        }
        Err(io::Error::other("the copy of an answer has been cut off"))
    }

    /// Writes every whole answer.
    pub fn copy_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        io::copy(&mut self.read(0..self.whole)?, out).map(drop)
    }
}
