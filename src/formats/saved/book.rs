//! An opening book's file: a file of saved work, with a row for each position that has been analysed.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::work::{self, SavedWork, damaged};
use crate::problem::InputError;
use crate::search::SEARCH_VERSION;

const VERSION: u64 = 1;

pub struct BookFile {
    pub rules: String,
    pub rows: Vec<BookRow>,
}

/// One position.
#[derive(Deserialize, Serialize)]
pub struct BookRow {
    /// The plies that lead to it from the initial array, in UCI.
    pub line: String,
    /// The nodes that its analysis had.
    pub nodes: u64,
    /// How many turns were asked for.
    pub top: usize,
    /// The best turns in UCI, each with the score that this analysis gave it, in pawns.
    pub turns: Vec<(String, f64)>,
}

impl BookFile {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        work::write(out, json!({"book": VERSION, "rules": self.rules}), SEARCH_VERSION.into(), |put| {
            self.rows.iter().try_for_each(|row| put(&json!(row).to_string()))
        })
    }

    pub fn read(input: impl Read) -> Result<BookFile, InputError> {
        let no_book = || InputError::new("it is no opening book, or is damaged");
        let file = SavedWork::open(input).map_err(|_| no_book())?;
        let (version, rules) =
            file.head()["book"].as_u64().zip(file.head()["rules"].as_str()).ok_or_else(no_book)?;
        if version > VERSION {
            return Err(InputError::new(format!(
                "it has version {version}, and this program reads up to {VERSION}"
            )));
        }
        let mut book = BookFile { rules: rules.into(), rows: Vec::new() };
        file.rows(|row| {
            book.rows.push(BookRow::deserialize(row).map_err(|error| damaged(&error.to_string()))?);
            Ok(())
        })?;
        Ok(book)
    }
}
