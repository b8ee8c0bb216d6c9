//! Files of problems, in any format.

use std::io::BufRead;

use super::detect::{Detected, Syntax, detect};
use super::records::{epd, json};
use super::text::lines::{Line, lines};
use super::{olive, popeye};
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
/// error and reading goes on, as it does after the [notice](InputError::is_notice) for an endgame study. It ends at a failed read or at input that is not text.
///
/// ```
/// let file = "k7/8/1K6/8/8/8/8/7R w - - id \"a\"; stip ser-#1;\nnot a problem\n";
/// let read: Vec<_> = seriatim::read_problems(file.as_bytes(), Default::default()).collect();
/// assert_eq!(read[0].as_ref().unwrap().id(), Some("a"));
/// assert_eq!(read[1].as_ref().unwrap_err().line(), Some(2));
/// ```
pub fn read_problems<'a>(
    input: impl BufRead + 'a,
    defaults: Fields,
) -> impl Iterator<Item = Result<Problem, InputError>> {
    records(input, defaults.clone()).flat_map(move |record| match record {
        Ok(Record::Problem(problem, _)) => problem.set_play().into_iter().chain([*problem]).map(Ok).collect(),
        Ok(Record::Composition(composition)) => composition.parts(&defaults),
        Err(error) => vec![Err(error)],
    })
}

type Records<'a> = Box<dyn Iterator<Item = Result<Record, InputError>> + 'a>;

pub fn records<'a>(
    input: impl BufRead + 'a,
    defaults: Fields,
) -> impl Iterator<Item = Result<Record, InputError>> {
    // Nothing is read before the first record is asked for.
    let records = std::iter::once((lines(input), defaults)).flat_map(|(mut input, defaults)| {
        let Detected { syntax, faults, lines } = detect(&mut input);
        faults.into_iter().map(Err).chain(records_of(syntax, lines.into_iter().chain(input), defaults))
    });
    let mut number = 0;
    records.map(move |mut record| {
        if let Ok(Record::Composition(composition)) = &mut record {
            number += 1;
            composition.number = number;
        }
        record
    })
}

fn records_of<'a>(
    syntax: Syntax,
    mut lines: impl Iterator<Item = Line> + 'a,
    defaults: Fields,
) -> Records<'a> {
    let record = |problem, line: &SourceLine| Record::Problem(Box::new(problem), Some(line.number));
    let whole = |read: Result<Composition, _>| read.map(|it| Record::Composition(Box::new(it)));
    match syntax {
        Syntax::Unknown => Box::new(std::iter::empty()),
        Syntax::Lines => {
            let lines = lines.filter(|line| !line.as_ref().is_ok_and(SourceLine::is_blank));
            Box::new(
                lines.map(move |line| line.and_then(|line| Ok(record(read_line(&line, &defaults)?, &line)))),
            )
        }
        Syntax::Csv(columns) => Box::new(columns.rows(lines).map(move |row| {
            let (cells, lines) = row?;
            let parse = |fields: &mut Fields| columns.parse(&cells, fields).map_err(InputError::new);
            Ok(record(read_with(parse, &lines, &defaults)?, &lines[0]))
        })),
        Syntax::Scores(mut sheets) => Box::new(std::iter::from_fn(move || {
            Some(sheets.next(&mut lines)?.and_then(|sheet| {
                let line = sheet.first_line;
                Ok(Record::Problem(Box::new(Problem::of_sheet(sheet, &defaults)?), line))
            }))
        })),
        Syntax::Popeye(mut reader) => {
            Box::new(std::iter::from_fn(move || reader.next(&mut lines)).map(whole))
        }
        Syntax::Olive => Box::new(olive::compositions(lines).map(whole)),
    }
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
    let parse = |fields: &mut Fields| match line.text().starts_with('{') {
        true => json::parse(line, fields),
        false => epd::parse(line.text(), fields),
    };
    read_with(parse, std::slice::from_ref(line), defaults)
}

fn read_with(
    parse: impl Fn(&mut Fields) -> Result<(), InputError>,
    lines: &[SourceLine],
    defaults: &Fields,
) -> Result<Problem, InputError> {
    let mut fields = Fields::default();
    let parsed = parse(&mut fields);
    let (id, line) = (fields.id.clone(), Some(lines[0].number));
    let placed = |error: InputError| error.of(id.clone()).at(line).shown_in(lines);
    let mut problem = parsed.and_then(|()| Problem::resolve(fields, defaults)).map_err(placed)?;
    problem.notices = problem.notices.into_iter().map(placed).collect();
    Ok(problem)
}
