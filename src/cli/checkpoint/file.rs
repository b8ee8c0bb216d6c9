//! The file of a checkpoint or a shard: JSON Lines between a head and a checksum.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};
use seriatim::Share;
use sha2::{Digest, Sha256};

const VERSION: u64 = 1;

/// No line that is written comes near this.
const LONGEST_LINE: u64 = 8 << 20;

/// Which run a file is from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// The command, with the flags that bear on its answer.
    pub words: Vec<String>,
    /// The SHA-256 of its input.
    pub input: String,
    pub has_page: bool,
    pub shard: Option<Share>,
}

impl Head {
    pub fn command(&self) -> String {
        let shard = self.shard.map(|shard| format!(" --shard={shard}")).unwrap_or_default();
        format!("seriatim {}{shard}{}", self.words.join(" "), if self.has_page { " --html" } else { "" })
    }

    /// How this run differs from another, if it does.
    pub fn difference(&self, other: &Head) -> Option<String> {
        if self.command() != other.command() {
            return Some(format!("it is for another run: `{}`, not `{}`", self.command(), other.command()));
        }
        (self != other).then(|| "it is for other problems: the input is not the same".into())
    }
}

/// Passes on what is written, and keeps its checksum.
pub struct Hashing<W>(pub W, Sha256);

impl<W: Write> Hashing<W> {
    pub fn new(out: W) -> Hashing<W> {
        Hashing(out, Sha256::new())
    }

    pub fn digest(&self) -> String {
        self.1.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `is_finished` says that the run has come to its end.
pub fn write(
    out: &mut dyn Write,
    head: &Head,
    is_finished: bool,
    rows: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let (mut out, Head { words, input, has_page, shard }) = (Hashing::new(out), head);
    let shard = shard.map(|shard| shard.to_string());
    let head = json!({
        "checkpoint": VERSION, "words": words, "input": input, "page": has_page, "shard": shard, "finished": is_finished,
    });
    writeln!(out, "{head}")?;
    rows(&mut out)?;
    let sum = json!({"sha256": out.digest()});
    writeln!(out, "{sum}")
}

/// A file whose head has been read.
pub struct CheckpointReader {
    pub head: Head,
    pub is_finished: bool,
    input: Box<dyn BufRead>,
    hash: Hashing<io::Sink>,
}

pub fn damaged(why: &str) -> String {
    format!("it is damaged: {why}")
}

/// The next line, which must be an object.
fn row(input: &mut dyn BufRead) -> Result<(String, Value), String> {
    let mut line = String::new();
    input.take(LONGEST_LINE).read_line(&mut line).map_err(|error| damaged(&error.to_string()))?;
    if !line.ends_with('\n') {
        return Err(damaged("it is cut off"));
    }
    let row = serde_json::from_str(&line)
        .ok()
        .filter(Value::is_object)
        .ok_or_else(|| damaged("a line is not JSON"))?;
    Ok((line, row))
}

impl CheckpointReader {
    pub fn open(mut input: Box<dyn BufRead>) -> Result<CheckpointReader, String> {
        let stranger =
            || "it is no checkpoint or shard of `solve`, `verify` or `taylor`, or is damaged".to_string();
        let (line, row) = row(&mut input).map_err(|_| stranger())?;
        match row["checkpoint"].as_u64().ok_or_else(stranger)? {
            VERSION => {}
            version => {
                return Err(format!("it has version {version}, and this program reads version {VERSION}"));
            }
        }
        let read = || {
            let shard = row["shard"].as_str().map(str::parse).transpose().ok()?;
            let words = serde_json::from_value(row["words"].clone()).ok()?;
            let head =
                Head { words, input: row["input"].as_str()?.into(), has_page: row["page"].as_bool()?, shard };
            Some((head, row["finished"].as_bool()?))
        };
        let (head, is_finished) = read().ok_or_else(|| damaged("its first line lacks a field"))?;
        let mut hash = Hashing::new(io::sink());
        hash.1.update(&line);
        Ok(CheckpointReader { head, is_finished, input, hash })
    }

    /// Hands `each` every line and its object. None can be trusted unless this ends well.
    pub fn rows(mut self, mut each: impl FnMut(&str, &Value) -> Result<(), String>) -> Result<(), String> {
        loop {
            let (line, row) = row(&mut self.input)?;
            match row.get("sha256") {
                Some(sum) if *sum != self.hash.digest() => return Err(damaged("its checksum is wrong")),
                Some(_) if self.input.fill_buf().is_ok_and(<[u8]>::is_empty) => return Ok(()),
                Some(_) => return Err(damaged("it goes on after its checksum")),
                None => each(&line, &row)?,
            }
            self.hash.1.update(&line);
        }
    }
}
