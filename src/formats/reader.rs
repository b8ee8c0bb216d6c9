//! Files of problems, in any format.

use std::collections::HashSet;
use std::io::BufRead;

use super::caption::FileLetters;
use super::detect::{Detected, Syntax, detect};
use super::records::cells;
use super::records::{epd, json};
use super::text::lines::{ReadLine, lines};
use super::{latex, olive, popeye};
use crate::problem::composition::Composition;
use crate::problem::{Fields, InputError, Problem, SourceLine};

/// What a file holds at one place.
#[derive(Clone, Debug)]
pub enum Record {
    /// With the line on which it starts.
    Problem(Box<Problem>, Option<usize>),
    Composition(Box<Composition>),
}

/// Reads problems as they come, from JSON, EPD, bare FENs, CSV, Popeye's input, Olive's collections,
/// LaTeX diagrams or game scores. Each twin, set play and duplex is a problem of its own, and a game gives the problem of the turn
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
    records(input, defaults.clone())
        .flat_map(move |record| record.map_or_else(|why| vec![Err(why)], |it| it.problems(&defaults)))
}

impl Record {
    /// Each twin, set play and duplex as a problem of its own.
    pub fn problems(self, defaults: &Fields) -> Vec<Result<Problem, InputError>> {
        match self {
            Record::Problem(problem, _) => problem.set_play().into_iter().chain([*problem]).map(Ok).collect(),
            Record::Composition(composition) => composition.problems(defaults),
        }
    }

    /// Places it and its notices in the lines that it was read from.
    fn read_from(self, lines: &[SourceLine]) -> Record {
        match self {
            Record::Problem(mut problem, _) => {
                let (id, line) = (problem.fields.id.clone(), lines.first().map(|line| line.number));
                problem.notices = problem
                    .notices
                    .into_iter()
                    .map(|it| it.of(id.clone()).at(line).shown_in(lines))
                    .collect();
                Record::Problem(problem, line)
            }
            Record::Composition(composition) => Composition { lines: lines.into(), ..*composition }.into(),
        }
    }
}

impl From<Composition> for Record {
    fn from(composition: Composition) -> Record {
        Record::Composition(Box::new(composition))
    }
}

type Records<'a> = Box<dyn Iterator<Item = Result<Record, InputError>> + 'a>;

pub fn records<'a>(
    input: impl BufRead + 'a,
    defaults: Fields,
) -> impl Iterator<Item = Result<Record, InputError>> {
    // Nothing is read before the first record is asked for.
    std::iter::once((lines(input), defaults)).flat_map(|(mut input, defaults)| {
        let Detected { syntax, faults, lines } = detect(&mut input);
        let records = records_of(syntax, lines.into_iter().chain(input), defaults.clone());
        let records = records.zip(1..).map(move |(mut record, number)| {
            if let Ok(Record::Composition(composition)) = &mut record {
                composition.number = number;
                if let Some(caption) =
                    defaults.stip.as_ref().filter(|_| composition.diagram.stipulation.is_none())
                {
                    composition.add_caption(caption, FileLetters::Popeye);
                }
            }
            record
        });
        faults.into_iter().map(Err).chain(records)
    })
}

fn records_of<'a>(
    syntax: Syntax,
    mut lines: impl Iterator<Item = ReadLine> + 'a,
    defaults: Fields,
) -> Records<'a> {
    let whole = |read: Result<Composition, _>| read.map(Record::from);
    match syntax {
        Syntax::Unknown => Box::new(std::iter::empty()),
        Syntax::Lines => Box::new(lines.flat_map(move |line| match line {
            Err(why) => vec![Err(why)],
            Ok(line) if line.is_blank() => Vec::new(),
            Ok(line) if line.text().starts_with(['{', '[']) => {
                json::objects(&[line]).into_iter().map(|object| read_object(object, &defaults)).collect()
            }
            Ok(line) => vec![read_with(
                |fields| epd::parse(line.text(), fields),
                std::slice::from_ref(&line),
                &defaults,
            )],
        })),
        Syntax::Json => {
            Box::new(json::document(lines).into_iter().map(move |object| read_object(object, &defaults)))
        }
        Syntax::Csv(columns) => Box::new(columns.rows(lines).map(move |row| {
            let (cells, lines) = row?;
            read_with(|fields| columns.parse(&cells, fields), &lines, &defaults)
        })),
        Syntax::Scores(mut sheets) => {
            let (sheets, mut names) = (std::iter::from_fn(move || sheets.next(&mut lines)), HashSet::new());
            Box::new(
                sheets.zip(1..).map(move |(sheet, number)| sheet?.into_record(&defaults, number, &mut names)),
            )
        }
        Syntax::Popeye(mut reader) => {
            Box::new(std::iter::from_fn(move || reader.next(&mut lines)).map(whole))
        }
        Syntax::Olive => Box::new(olive::compositions(lines).map(whole)),
        Syntax::Latex => Box::new(latex::compositions(lines).map(whole)),
    }
}

/// The problems of Popeye's input, each with its language, up to the first `EndProblem`.
pub fn read_popeye(
    input: impl BufRead,
) -> impl Iterator<Item = Result<(Composition, popeye::Language), InputError>> {
    let mut input = lines(input);
    let Detected { syntax, mut faults, lines } = detect(&mut input);
    let mut reader = if let Syntax::Popeye(reader) = syntax { Some(reader) } else { None };
    reader.iter_mut().for_each(|reader| reader.is_for_popeye = true);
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

/// One of our problems, or an entry of YACPDB's, which goes by its number there.
fn read_object((object, lines): json::Object, defaults: &Fields) -> Result<Record, InputError> {
    let object = object.map_err(|why| why.shown_in(&lines))?;
    if !object.keys().any(|key| cells::bare(key) == "algebraic") {
        return read_with(|fields| json::parse(&object, fields), &lines, defaults);
    }
    let id = object.get("id").map(json::text_of).filter(|id| !id.is_empty());
    let composition = olive::composition(Ok(object), lines);
    Ok(Composition { id: composition.id.clone().or(id), ..composition }.into())
}

/// The plain problem on a line of JSON.
pub(super) fn read_line(line: &SourceLine, defaults: &Fields) -> Result<Problem, InputError> {
    let object = json::objects(std::slice::from_ref(line)).pop().ok_or("the line holds no problem")?;
    match read_object(object, defaults)? {
        Record::Problem(problem, _) => Ok(*problem),
        Record::Composition(composition) => {
            Err(composition.fault("it must be one problem, without twins".into(), None))
        }
    }
}

fn read_with(
    parse: impl Fn(&mut Fields) -> Result<(), InputError>,
    lines: &[SourceLine],
    defaults: &Fields,
) -> Result<Record, InputError> {
    let mut fields = Fields::default();
    let (parsed, id) = (parse(&mut fields), fields.id.clone());
    let record = parsed.and_then(|()| fields.record(defaults));
    record.map(|record| record.read_from(lines)).map_err(|why| why.of(id).at(None).shown_in(lines))
}
