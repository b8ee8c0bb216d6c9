//! Files of problems, in any format.

use std::io::BufRead;
use std::iter::Peekable;

use super::detect::{Detected, Syntax, detect};
use super::lines::lines;
use super::{epd, json, olive, popeye};
use crate::problem::composition::Composition;
use crate::problem::{Fields, InputError, Problem, SourceLine};

/// What a file holds at one place.
#[derive(Clone, Debug)]
pub enum Record {
    /// With the line on which it starts.
    Problem(Box<Problem>, Option<usize>),
    Composition(Box<Composition>),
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
    records(input, defaults.clone()).flat_map(move |record| match record {
        Ok(Record::Problem(problem, _)) => vec![Ok(*problem)],
        Ok(Record::Composition(composition)) => composition.parts(&defaults),
        Err(error) => vec![Err(error)],
    })
}

pub fn records(input: impl BufRead, defaults: Fields) -> impl Iterator<Item = Result<Record, InputError>> {
    // Nothing is read before the first record is asked for.
    std::iter::once((lines(input), defaults)).flat_map(|(mut input, defaults)| {
        let Detected { mut syntax, faults, lines } = detect(&mut input);
        let (mut lines, mut compositions) = (lines.into_iter().chain(input).peekable(), 0);
        let records = std::iter::from_fn(move || next(&mut syntax, &mut lines, &defaults, &mut compositions));
        faults.into_iter().map(Err).chain(records)
    })
}

fn next(
    syntax: &mut Syntax,
    lines: &mut Peekable<impl Iterator<Item = Result<SourceLine, InputError>>>,
    defaults: &Fields,
    compositions: &mut usize,
) -> Option<Result<Record, InputError>> {
    let mut row = |is_blank: &dyn Fn(&SourceLine) -> bool,
                   read: &dyn Fn(&SourceLine) -> Result<Problem, InputError>| {
        let line = lines.find(|line| !line.as_ref().is_ok_and(is_blank))?;
        Some(line.and_then(|line| Ok(Record::Problem(Box::new(read(&line)?), Some(line.number)))))
    };
    let composition = match syntax {
        Syntax::Unknown => return None,
        Syntax::Lines => return row(&SourceLine::is_blank, &|line| read_line(line, defaults)),
        Syntax::Table(columns) => {
            let parse = |line: &SourceLine, fields: &mut Fields| {
                columns.parse(&line.whole, fields).map_err(InputError::new)
            };
            let is_blank = |line: &SourceLine| line.is_blank() || columns.is_empty(line.text());
            return row(&is_blank, &|line| read_with(parse, line, defaults));
        }
        Syntax::Scores(sheets) => {
            return Some(sheets.next(lines)?.and_then(|sheet| {
                let line = sheet.first_line;
                Ok(Record::Problem(Box::new(Problem::of_sheet(sheet, defaults)?), line))
            }));
        }
        Syntax::Popeye(reader) => reader.next(lines)?,
        Syntax::Olive => olive::next(lines)?,
    };
    *compositions += 1;
    Some(composition.map(|composition| {
        Record::Composition(Box::new(Composition { number: *compositions, ..composition }))
    }))
}

/// The problems of Popeye's input, each with its language, up to the first `EndProblem`.
pub fn read_popeye(
    input: impl BufRead,
) -> impl Iterator<Item = Result<(Composition, popeye::Language), InputError>> {
    let mut input = lines(input);
    let Detected { syntax, mut faults, lines } = detect(&mut input);
    let mut reader = if let Syntax::Popeye(reader) = syntax { Some(reader) } else { None };
    if reader.is_none() && faults.is_empty() {
        let unreadable = lines.iter().find_map(|line| line.clone().err());
        faults.push(unreadable.unwrap_or(InputError::new(popeye::MUST_OPEN)));
    }
    let (mut lines, mut numbers) = (lines.into_iter().chain(input), 1..);
    let problems = std::iter::from_fn(move || {
        let (composition, number) = (reader.as_mut()?.next(&mut lines)?, numbers.next()?);
        let language = reader.as_ref()?.language;
        reader.take_if(|reader| !reader.is_open);
        Some(composition.map(|composition| (Composition { number, ..composition }, language)))
    });
    faults.into_iter().map(Err).chain(problems)
}

/// The problem on a line of JSON or EPD.
pub(super) fn read_line(line: &SourceLine, defaults: &Fields) -> Result<Problem, InputError> {
    let epd =
        |line: &SourceLine, fields: &mut Fields| epd::parse(line.text(), fields).map_err(InputError::new);
    read_with(if line.text().starts_with('{') { json::parse } else { epd }, line, defaults)
}

fn read_with(
    parse: impl Fn(&SourceLine, &mut Fields) -> Result<(), InputError>,
    line: &SourceLine,
    defaults: &Fields,
) -> Result<Problem, InputError> {
    let mut fields = Fields::default();
    let parsed = parse(line, &mut fields);
    let id = fields.id.clone();
    parsed
        .and_then(|()| Problem::resolve(fields, defaults))
        .map_err(|error| error.of(id).at(Some(line.number)).shown_in(std::slice::from_ref(line)))
}
