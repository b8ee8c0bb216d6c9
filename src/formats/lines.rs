//! Bytes to numbered lines of text.

use std::io::{self, BufRead, Read};

use super::InputError;

/// The longest line, in bytes.
const LONGEST_LINE: usize = 1 << 20;

/// A line of a file, without the space around it.
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    /// How many spaces went before it.
    pub indent: usize,
}

/// The lines as they come. They end after a failed read, or input that is not text.
pub fn lines(mut input: impl BufRead) -> impl Iterator<Item = Result<Line, InputError>> {
    let (mut number, mut ended) = (0, false);
    std::iter::from_fn(move || {
        number += 1;
        let line = if ended { Ok(None) } else { next_line(&mut input) };
        ended = !matches!(line, Ok(Some(_)));
        match line {
            Ok(text) => {
                let text = text.as_ref()?.trim_start_matches('\u{feff}');
                Some(Ok(Line {
                    number,
                    text: text.trim().into(),
                    indent: text.len() - text.trim_start_matches(' ').len(),
                }))
            }
            Err(error) => Some(Err(InputError::new(format!("cannot read on: {error}")).at(Some(number)))),
        }
    })
}

/// A line that is not UTF-8 is taken to be Latin-1.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)?;
    if bytes.contains(&0) {
        return Err(io::Error::other("this is not UTF-8 or Latin-1 text"));
    }
    if bytes.len() > LONGEST_LINE {
        return Err(io::Error::other(format!("the line is longer than {LONGEST_LINE} bytes")));
    }
    let line = String::from_utf8(bytes)
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
    // Otherwise a file with old Macintosh line ends could pass for one comment.
    if line.trim_end().contains('\r') {
        return Err(io::Error::other("lines must end in LF or CRLF, not in CR alone"));
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}
