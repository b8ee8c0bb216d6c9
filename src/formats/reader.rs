//! Files of problems, one to a line.

use std::io::{self, BufRead, Read};

use super::{Fields, InputError, Problem, epd, json};

/// The longest line, in bytes.
const LONGEST_LINE: usize = 1 << 20;

/// Reads problems as they come, a line each: JSON if it starts with `{`, else EPD or a bare FEN.
/// Blank lines and those that start with `#` are skipped.
///
/// `defaults` supplies the rules, series or stipulation that a problem leaves out. A bad line gives an
/// error and reading goes on; it ends at a failed read or at input that is not text.
///
/// ```
/// let file = "k7/8/1K6/8/8/8/8/7R w - - id \"a\"; stip ser-#1;\nnot a problem\n";
/// let read: Vec<_> = seriatim::read_problems(file.as_bytes(), Default::default()).collect();
/// assert_eq!(read[0].as_ref().unwrap().id(), Some("a"));
/// assert_eq!(read[1].as_ref().unwrap_err().line(), Some(2));
/// ```
pub fn read_problems(
    mut input: impl BufRead,
    defaults: Fields,
) -> impl Iterator<Item = Result<Problem, InputError>> {
    let (mut number, mut ended) = (0, false);
    std::iter::from_fn(move || {
        while !ended {
            number += 1;
            let mut fields = Fields::default();
            let parsed = match next_line(&mut input) {
                Ok(None) => break,
                Ok(Some(line)) => match line.trim_start_matches('\u{feff}').trim() {
                    line if line.is_empty() || line.starts_with('#') => continue,
                    line if line.starts_with('{') => json::parse(line, &mut fields),
                    line => epd::parse(line, &mut fields),
                },
                Err(error) => {
                    ended = true;
                    Err(format!("cannot read on: {error}"))
                }
            };
            let id = fields.id.clone();
            let problem = parsed.and_then(|()| Problem::resolve(fields, &defaults));
            return Some(problem.map_err(|message| InputError { message, id, line: Some(number) }));
        }
        None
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
