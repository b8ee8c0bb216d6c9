//! Files of problems: one to a line, or game scores.

use std::io::BufRead;

use super::lines::{Line, lines};
use super::score::{Sheets, opens_score};
use super::{Fields, InputError, Problem, epd, json};

/// Reads problems as they come, a line each: JSON if it starts with `{`, else EPD or a bare FEN.
/// Blank lines and those that start with `#` are skipped. A file that opens like a game score is read as
/// one, and each game in it gives the problem of the turn that is due.
///
/// `defaults` supplies the rules and the question where a problem leaves them out. A bad line gives an
/// error and reading goes on; it ends at a failed read or at input that is not text.
///
/// ```
/// let file = "k7/8/1K6/8/8/8/8/7R w - - id \"a\"; stip ser-#1;\nnot a problem\n";
/// let read: Vec<_> = seriatim::read_problems(file.as_bytes(), Default::default()).collect();
/// assert_eq!(read[0].as_ref().unwrap().id(), Some("a"));
/// assert_eq!(read[1].as_ref().unwrap_err().line(), Some(2));
/// ```
pub fn read_problems(
    input: impl BufRead,
    defaults: Fields,
) -> impl Iterator<Item = Result<Problem, InputError>> {
    let is_blank = |line: &Line| line.text.is_empty() || line.text.starts_with('#');
    let (mut lines, mut sheets, mut is_score) = (lines(input).peekable(), Sheets::default(), None);
    std::iter::from_fn(move || {
        if is_score != Some(true) {
            while lines.next_if(|line| line.as_ref().is_ok_and(is_blank)).is_some() {}
        }
        let opens =
            || lines.peek().is_some_and(|line| line.as_ref().is_ok_and(|line| opens_score(&line.text)));
        if *is_score.get_or_insert_with(opens) {
            return Some(sheets.next(&mut lines)?.and_then(|sheet| Problem::of_sheet(sheet, &defaults)));
        }
        Some(lines.next()?.and_then(|line| read_line(&line, &defaults)))
    })
}

/// The problem on a line of JSON or EPD.
pub(super) fn read_line(line: &Line, defaults: &Fields) -> Result<Problem, InputError> {
    let mut fields = Fields::default();
    let parse = if line.text.starts_with('{') { json::parse } else { epd::parse };
    let parsed = parse(&line.text, &mut fields).map_err(InputError::new);
    let id = fields.id.clone();
    parsed
        .and_then(|()| Problem::resolve(fields, defaults))
        .map_err(|error| error.of(id).at(Some(line.number)))
}
