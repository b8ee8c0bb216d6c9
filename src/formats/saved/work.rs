//! The file format of checkpoints and shards: JSON Lines between a head and a checksum.
//!
//! It is written in ASCII and its checksum takes no note of how lines end, so it survives a shell that recodes what
//! it redirects, as PowerShell does.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::formats::text::encoding::decoded;
use crate::problem::InputError;

/// Version 1 differs in having no `search_version`, and in not being kept to ASCII.
const VERSION: u64 = 2;

/// No line that is written comes near this.
const LONGEST_LINE: u64 = 8 << 20;

/// Takes one line of a file: a JSON object, without the line's end.
pub type RowSink<'a> = &'a mut dyn FnMut(&str) -> io::Result<()>;

fn checksum(hash: &Sha256) -> String {
    hash.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes a file whose head has these fields besides the versions.
pub fn write(
    out: &mut dyn Write,
    mut head: Value,
    search_version: u64,
    rows: impl FnOnce(RowSink) -> io::Result<()>,
) -> io::Result<()> {
    let mut hash = Sha256::new();
    let mut put = |row: &str| {
        // JSON has other characters only inside its strings.
        let escape = |unit| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
        let line =
            if row.is_ascii() { row.into() } else { String::from_iter(row.encode_utf16().map(escape)) }
                + "\n";
        hash.update(&line);
        out.write_all(line.as_bytes())
    };
    (head["checkpoint"], head["search_version"]) = (VERSION.into(), search_version.into());
    put(&head.to_string())?;
    rows(&mut put)?;
    writeln!(out, "{}", json!({"sha256": checksum(&hash)}))
}

pub fn damaged(why: &str) -> InputError {
    InputError::new(format!("it is damaged: {why}"))
}

/// The version of the search that made the work, if the row is a file's head.
pub fn search_version(row: &Value) -> Option<u64> {
    row.get("checkpoint").map(|_| row["search_version"].as_u64().unwrap_or(1))
}

/// A checkpoint or a shard whose first line has been read. [`Journal::read`](crate::Journal::read) reads the rest.
pub struct SavedWork<'a> {
    head: Value,
    input: Box<dyn BufRead + 'a>,
    hash: Sha256,
}

impl<'a> SavedWork<'a> {
    /// It is an error if the input is no such file, or is of a later format.
    pub fn open(input: impl Read + 'a) -> Result<SavedWork<'a>, InputError> {
        let input = Box::new(decoded(input));
        let mut file = SavedWork { head: Value::Null, input, hash: Sha256::new() };
        file.head = file.row().unwrap_or_default();
        match file.head["checkpoint"].as_u64() {
            Some(1..=VERSION) => Ok(file),
            Some(version) => Err(format!("it has version {version}, and this program reads up to {VERSION}")),
            None => Err("it is no checkpoint or shard, or is damaged".into()),
        }
        .map_err(InputError::new)
    }

    /// The object on its first line.
    pub fn head(&self) -> &Value {
        &self.head
    }

    fn row(&mut self) -> Result<Value, InputError> {
        let mut line = String::new();
        self.input
            .by_ref()
            .take(LONGEST_LINE)
            .read_line(&mut line)
            .map_err(|error| damaged(&error.to_string()))?;
        let row = serde_json::from_str(&line).ok().filter(Value::is_object);
        let row = row.ok_or_else(|| {
            damaged(if line.ends_with('\n') { "a line is not JSON" } else { "it is cut off" })
        })?;
        self.hash.update(format!("{}\n", line.trim_end()));
        Ok(row)
    }

    /// Hands `each` the object of every further line. None can be trusted unless this ends well.
    pub(crate) fn rows(
        mut self,
        mut each: impl FnMut(&Value) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        loop {
            let (before, row) = (self.hash.clone(), self.row()?);
            let Some(sum) = row.get("sha256") else {
                each(&row)?;
                continue;
            };
            return if *sum != checksum(&before) {
                Err(damaged("its checksum is wrong"))
            } else if self.input.bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace())) {
                Ok(())
            } else {
                Err(damaged("it goes on after its checksum"))
            };
        }
    }
}
