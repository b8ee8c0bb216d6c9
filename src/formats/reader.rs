//! Files of problems, whose format is recognised from their first line.

use std::collections::VecDeque;
use std::io::BufRead;

use super::lines::{Line, lines};
use super::score::{Sheets, opens_score};
use super::table::Columns;
use super::{Fields, InputError, Problem, epd, json, olive, popeye};

enum Format {
    /// JSON or EPD.
    Lines,
    Table(Columns),
    Scores(Box<Sheets>),
    Popeye(popeye::Reader),
    Olive,
}

impl Format {
    fn opened_by(line: &Line) -> Format {
        if let Some(language) = popeye::opens_popeye(&line.text) {
            Format::Popeye(popeye::Reader::new(language))
        } else if olive::opens_olive(line) {
            Format::Olive
        } else if let Some(columns) = Columns::of_headings(&line.text) {
            Format::Table(columns)
        } else if opens_score(&line.text) {
            Format::Scores(Box::default())
        } else {
            Format::Lines
        }
    }
}

/// Reads problems as they come, from JSON Lines, EPD, bare FENs, CSV, Popeye's input, Olive's collections or
/// game scores. Each twin, set play and duplex is a problem of its own, and a game gives the problem of the turn
/// that is due. `docs/formats.md` describes them all.
///
/// `defaults` supplies the rules and the question where a problem leaves them out. A bad problem gives an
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
    let (mut lines, mut format) = (lines(input).peekable(), None);
    let (mut parts, mut compositions) = (VecDeque::new(), 0);
    std::iter::from_fn(move || {
        while parts.is_empty() {
            if !matches!(format, Some(Format::Scores(_) | Format::Popeye(_))) {
                while lines.next_if(|line| line.as_ref().is_ok_and(is_blank)).is_some() {}
            }
            if format.is_none() {
                format = Some(lines.peek()?.as_ref().map_or(Format::Lines, Format::opened_by));
                if matches!(format, Some(Format::Table(_))) {
                    lines.next();
                    continue;
                }
            }
            let composition = match format.as_mut()? {
                Format::Lines => return Some(lines.next()?.and_then(|line| read_line(&line, &defaults))),
                Format::Table(columns) => {
                    let parse = |text: &str, fields: &mut Fields| columns.parse(text, fields);
                    return Some(lines.next()?.and_then(|line| read_with(parse, &line, &defaults)));
                }
                Format::Scores(sheets) => {
                    return Some(
                        sheets.next(&mut lines)?.and_then(|sheet| Problem::of_sheet(sheet, &defaults)),
                    );
                }
                Format::Popeye(reader) => reader.next(&mut lines)?,
                Format::Olive => olive::next(&mut lines)?,
            };
            compositions += 1;
            match composition {
                Ok((composition, line)) => parts.extend(composition.parts(compositions, line, &defaults)),
                Err(error) => return Some(Err(error)),
            }
        }
        parts.pop_front()
    })
}

/// The problem on a line of JSON or EPD.
pub(super) fn read_line(line: &Line, defaults: &Fields) -> Result<Problem, InputError> {
    read_with(if line.text.starts_with('{') { json::parse } else { epd::parse }, line, defaults)
}

fn read_with(
    parse: impl Fn(&str, &mut Fields) -> Result<(), String>,
    line: &Line,
    defaults: &Fields,
) -> Result<Problem, InputError> {
    let mut fields = Fields::default();
    let parsed = parse(&line.text, &mut fields).map_err(InputError::new);
    let id = fields.id.clone();
    parsed
        .and_then(|()| Problem::resolve(fields, defaults))
        .map_err(|error| error.of(id).at(Some(line.number)))
}
