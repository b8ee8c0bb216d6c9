//! The answers of a batch so far, on disk, as the lines of their file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Lines, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use seriatim::Verdict;

use crate::cli::Exit;

/// What is kept of a problem besides what was printed for it.
#[derive(Clone, Debug)]
pub struct Done {
    pub outcome: Exit,
    /// From `verify`.
    pub verdict: Option<Verdict>,
    /// Its written solution could not be read, and its answer is Popeye's.
    pub is_unread: bool,
    pub is_popeyes: bool,
    /// The time limit in seconds, if that cut any part of the work short.
    pub late: Option<f64>,
}

/// Which of the answers are to be sought again.
#[derive(Clone, Copy)]
pub enum Retry {
    None,
    /// Those that ran out of less time than this.
    Shorter(Duration),
    CutShort,
    Every,
}

/// The most bytes of output or input that one line of a checkpoint holds.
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
    text.as_str()?.chars().map(|letter| u8::try_from(letter).ok()).collect()
}

fn done(row: &Value) -> Option<Done> {
    let outcome = Exit::of_status(row["status"].as_u64()?)?;
    Some(Done {
        outcome,
        is_unread: row["unread"] == true,
        is_popeyes: row["popeye"] == true,
        verdict: Verdict::deserialize(&row["verdict"]).ok(),
        late: row["late"].as_f64(),
    })
}

impl SavedAnswers {
    pub fn new(folder: &Path) -> io::Result<SavedAnswers> {
        Ok(SavedAnswers { file: tempfile::tempfile_in(folder)?, whole: 0, end: 0, answers: BTreeMap::new() })
    }

    fn append(&mut self, row: &Value) -> io::Result<()> {
        let line = format!("{row}\n");
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(line.as_bytes())?;
        self.end += line.len() as u64;
        Ok(())
    }

    /// Adds a piece of what is printed for a problem, to the output (`out`) or to the page (`page`).
    pub fn add(&mut self, channel: &str, bytes: &[u8]) -> io::Result<()> {
        self.append(&json!({channel: encode(bytes)}))
    }

    /// Ends the answer whose pieces have been added.
    pub fn finish(&mut self, place: u64, done: &Done) -> io::Result<()> {
        let Done { outcome, verdict, is_unread, is_popeyes, late } = done;
        self.append(&json!({"problem": place, "status": outcome.status(), "verdict": verdict, "late": late,
                "unread": is_unread, "popeye": is_popeyes}))?;
        self.answers.insert(place, self.whole..self.end);
        self.whole = self.end;
        Ok(())
    }

    /// Forgets the pieces since the last whole answer.
    pub fn discard(&mut self) {
        self.end = self.whole;
    }

    /// Takes a line of a file, if it is part of an answer. One that is to be retried is dropped.
    pub fn load(&mut self, row: &Value, retry: Retry) -> io::Result<bool> {
        if row.get("out").or(row.get("page")).is_some() {
            return self.append(row).map(|()| true);
        }
        let Some((place, done)) = row["problem"].as_u64().zip(done(row)) else { return Ok(false) };
        match retry {
            Retry::Shorter(limit) if done.late.is_some_and(|late| late + 1e-6 < limit.as_secs_f64()) => {
                self.discard()
            }
            Retry::CutShort if done.late.is_some() || done.outcome == Exit::CutShort => self.discard(),
            Retry::Every => self.discard(),
            _ => self.finish(place, &done)?,
        }
        Ok(true)
    }

    pub fn has(&self, place: u64) -> bool {
        self.answers.contains_key(&place)
    }

    pub fn is_empty(&self) -> bool {
        self.answers.is_empty()
    }

    fn read(&mut self, bytes: Range<u64>) -> io::Result<Lines<impl BufRead>> {
        self.file.seek(SeekFrom::Start(bytes.start))?;
        Ok(BufReader::new((&self.file).take(bytes.end - bytes.start)).lines())
    }

    /// Prints an answer again.
    pub fn replay(&mut self, place: u64, out: &mut dyn Write, page: &mut dyn Write) -> io::Result<Done> {
        for line in self.read(self.answers[&place].clone())? {
            let row: Value = serde_json::from_str(&line?)?;
            out.write_all(&decode(&row["out"]).unwrap_or_default())?;
            page.write_all(&decode(&row["page"]).unwrap_or_default())?;
            if let Some(done) = done(&row) {
                return Ok(done);
            }
        }
        Err(io::Error::other("the copy of an answer has been cut off"))
    }

    /// The lines of every whole answer.
    pub fn rows(&mut self) -> io::Result<Lines<impl BufRead>> {
        self.read(0..self.whole)
    }
}
