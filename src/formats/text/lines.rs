//! Bytes to numbered lines of text.

use std::io::{self, BufRead, BufReader, ErrorKind};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::typography;
use crate::problem::{InputError, SourceLine};

/// The longest line, in bytes.
const LONGEST_LINE: usize = 1 << 20;

/// The lines as they come. They end after a failed read, or input that is not text.
pub fn lines(input: impl BufRead) -> impl Iterator<Item = Result<SourceLine, InputError>> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut splitter = Splitter { input: BufReader::new(decoded), after_return: false };
    let (mut number, mut ended) = (0, false);
    std::iter::from_fn(move || {
        number += 1;
        let line = if ended { Ok(None) } else { splitter.next_line() };
        ended = !matches!(line, Ok(Some(_)));
        let line = line.map_err(|error| InputError::new(format!("cannot read on: {error}")).at(Some(number)));
        Some(line.transpose()?.map(|bytes| SourceLine { number, whole: typography::spaces(decode(bytes)) }))
    })
}

/// A line that is not UTF-8 is taken to be Latin-1, as Windows extends it.
fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into())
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
            if line.len() > LONGEST_LINE {
                return Err(io::Error::other(format!("the line is longer than {LONGEST_LINE} bytes")));
            }
            match end {
                Some(0) => {
                    let why = "this is not UTF-8 or Latin-1 text, nor UTF-16 with a byte order mark";
                    return Err(io::Error::other(why));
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
