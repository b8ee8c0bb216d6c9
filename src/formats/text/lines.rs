//! Bytes to numbered lines of text.

use std::io::{self, BufRead, ErrorKind};

use super::encoding::decoded;
use super::typography;
use crate::problem::{InputError, SourceLine};

/// The most bytes in a line, and in the lines of one problem.
const LONGEST: usize = 1 << 20;

/// A line, or why reading stops.
pub type ReadLine = Result<SourceLine, InputError>;

/// The lines as they come. They end after a failed read, or input that is not text.
pub fn lines(input: impl BufRead) -> impl Iterator<Item = ReadLine> {
    let mut splitter = Splitter { input: decoded(input), after_return: false };
    let (mut number, mut ended) = (0, false);
    std::iter::from_fn(move || {
        number += 1;
        let line = if ended { Ok(None) } else { splitter.next_line() };
        ended = !matches!(line, Ok(Some(_)));
        let line = line.map_err(|error| InputError::new(format!("cannot read on: {error}")).at(Some(number)));
        let whole = |bytes: Vec<u8>| typography::spaces(String::from_utf8_lossy(&bytes).into());
        Some(line.transpose()?.map(|bytes| SourceLine { number, whole: whole(bytes) }))
    })
}

/// Hands lines to another crate's parser, and keeps them so that an error can be shown in them.
pub struct TakenLines<I> {
    input: I,
    pub lines: Vec<SourceLine>,
    bytes: usize,
    fault: Option<InputError>,
}

impl<I: Iterator<Item = ReadLine>> TakenLines<I> {
    pub fn new(input: I) -> TakenLines<I> {
        TakenLines { input, lines: Vec::new(), bytes: 0, fault: None }
    }

    /// Takes one more line. None comes after a fault, or once the lines that are kept are too long for a problem.
    pub fn pull(&mut self) -> Option<&SourceLine> {
        if self.bytes > LONGEST {
            let why = InputError::new(format!("the problem is longer than {LONGEST} bytes"));
            self.fault = Some(why.at(Some(self.lines.first()?.number)));
            return None;
        }
        let line = self.input.next()?.map_err(|error| self.fault = Some(error)).ok()?;
        self.bytes += line.whole.len() + 1;
        self.lines.push(line);
        self.lines.last()
    }

    /// Gives up the first `count` lines. If they are all the lines and a fault cut them short, it gives the fault.
    pub fn split_off(&mut self, count: usize) -> Result<Vec<SourceLine>, InputError> {
        let lines = Vec::from_iter(self.lines.drain(..count.min(self.lines.len())));
        self.fault.take_if(|_| self.lines.is_empty()).map_or(Ok(()), Err)?;
        self.bytes = self.lines.iter().map(|line| line.whole.len() + 1).sum();
        Ok(lines)
    }
}

/// Ends a line at LF, CRLF or CR, and never waits for more than the line.
struct Splitter<R> {
    input: R,
    after_return: bool,
}

impl<R: BufRead> Splitter<R> {
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(Some(line).filter(|line| !line.is_empty())),
                bytes => bytes?,
            };
            let start = usize::from(std::mem::take(&mut self.after_return) && bytes[0] == b'\n');
            let length = bytes[start..].iter().take_while(|byte| !matches!(byte, b'\n' | b'\r' | 0)).count();
            line.extend(&bytes[start..start + length]);
            let end = bytes.get(start + length).copied();
            self.input.consume(start + length + usize::from(end.is_some()));
            if line.len() > LONGEST {
                return Err(io::Error::other(format!("the line is longer than {LONGEST} bytes")));
            }
            match end {
                Some(0) => {
                    return Err(io::Error::other(
                        "this is not UTF-8 or other text, nor UTF-16 with a byte order mark",
                    ));
                }
                Some(end) => {
                    self.after_return = end == b'\r';
                    return Ok(Some(line));
                }
                None => {}
            }
        }
    }
}
