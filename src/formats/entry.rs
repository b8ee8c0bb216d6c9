//! A file's entries, each kept whole: a problem with its twins, options and credits.

use std::collections::VecDeque;
use std::io::BufRead;

use super::convert::compose;
use super::popeye::Parser;
use super::reader::{Record, records};
use crate::problem::{Composition, Fields, InputError, Problem, SourceLine};

/// One entry of a file: a problem with its twins, options and credits.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) record: Record,
    pub(super) defaults: Fields,
}

/// Reads what [`read_problems`](super::read_problems) does, but keeps each problem whole.
///
/// ```
/// use seriatim::{Format, read_entries};
///
/// let file = "BeginProblem Forsyth k7/8/1K6/8/8/8/8/7R Stipulation #1 Twin Move h1 g1 EndProblem";
/// let entry = read_entries(file.as_bytes(), Default::default()).next().unwrap()?;
/// assert!(entry.write(Format::Olive, 1)?.text.contains("b: Move h1 g1"));
/// assert_eq!(entry.write(Format::Epd, 1)?.text.lines().count(), 2);
/// # Ok::<(), seriatim::InputError>(())
/// ```
pub fn read_entries<'a>(
    input: impl BufRead + 'a,
    defaults: Fields,
) -> impl Iterator<Item = Result<Entry, InputError>> {
    let (mut records, mut ahead, mut number) = (records(input, defaults.clone()), VecDeque::new(), 0);
    std::iter::from_fn(move || {
        let mut record = ahead.pop_front().or_else(|| records.next())?;
        number += 1;
        if let Ok(Record::Problem(first, _)) = &record
            && let Some(mut composition) =
                first.fields.composition.as_deref().map(|text| Parser::of_text(text).composition())
        {
            // The lines are one composition again only if they are still just what it makes.
            let parts = Vec::from_iter(composition.parts(&defaults).into_iter().flatten());
            ahead.extend(records.by_ref().take(parts.len().saturating_sub(1 + ahead.len())));
            let others = ahead.iter().map_while(|record| match record {
                Ok(Record::Problem(problem, _)) => Some(&**problem),
                _ => None,
            });
            let lines = Vec::from_iter([&**first].into_iter().chain(others).take(parts.len()));
            composition.number = number;
            if regroup(&mut composition, &lines, &parts, &defaults) {
                ahead.drain(..parts.len() - 1);
                record = Ok(Record::Composition(Box::new(composition)));
            }
        }
        Some(record.map(|record| Entry { record, defaults: defaults.clone() }))
    })
}

/// Gives a composition the credits of the lines that it was written as, and says whether it then makes them.
fn regroup(composition: &mut Composition, lines: &[&Problem], parts: &[Problem], defaults: &Fields) -> bool {
    let Some(last) = lines.last().filter(|_| lines.len() == parts.len()) else { return false };
    composition.credit(&last.fields);
    let suffix = parts[0].id().unwrap_or_default().trim_start_matches('0');
    let id = lines[0].id().map(|id| id.strip_suffix(suffix).unwrap_or(id));
    composition.id = id.filter(|&id| id != composition.number.to_string()).map(Into::into);
    let mut sections = Vec::from_iter(lines.iter().filter_map(|line| line.written_solution()));
    sections.dedup();
    composition.solution = Some(sections.concat()).filter(|text| !text.is_empty());
    let fields = |problem: &Problem| Fields { composition: None, ..problem.fields.clone() }.given();
    let remade = composition.parts(defaults).into_iter().flatten();
    lines.iter().all(|line| line.fields.ignored.is_empty())
        && remade.map(|part| fields(&part)).eq(lines.iter().map(|line| fields(line)))
}

impl From<Problem> for Entry {
    fn from(problem: Problem) -> Entry {
        Entry { record: Record::Problem(Box::new(problem), None), defaults: Fields::default() }
    }
}

impl Entry {
    /// The entry that the fields describe. Unlike [`Problem::from_fields`], it may have a stipulation with more
    /// after it, such as `h#2 duplex b) -bQa6`.
    pub fn from_fields(fields: Fields) -> Result<Entry, InputError> {
        let (id, defaults) =
            (fields.id.clone(), Fields { language: fields.language.clone(), ..Fields::default() });
        let mut record = fields.record(&defaults).map_err(|why| why.of(id))?;
        if let Record::Composition(composition) = &mut record {
            composition.number = 1;
        }
        Ok(Entry { record, defaults })
    }

    /// Each of its twins, with its set play and duplex, as a problem. What cannot be solved is an error, even a study.
    pub fn problems(&self) -> Vec<Result<Problem, InputError>> {
        let insist = |why: InputError| if why.is_notice() { why.insisted_on() } else { why };
        self.record.clone().problems(&self.defaults).into_iter().map(|part| part.map_err(insist)).collect()
    }

    /// Its name. A problem of Popeye's or Olive's that has none goes by its place in its file.
    pub fn name(&self) -> Option<String> {
        match &self.record {
            Record::Problem(problem, _) => problem.fields.id.clone(),
            Record::Composition(composition) => {
                (composition.number > 0).then(|| composition.name()).or(composition.id.clone())
            }
        }
    }

    /// The game that leads to its position, unless it is a composed problem.
    pub fn score(&self) -> Option<super::Score> {
        let Record::Problem(problem, _) = &self.record else { return None };
        let score =
            || super::Score { record: problem.record(), illegal: None, notices: problem.notices.clone() };
        (!problem.is_composed()).then(score)
    }

    /// The solution as its composer wrote it.
    pub fn solution(&self) -> Option<&str> {
        match &self.record {
            Record::Problem(problem, _) => problem.written_solution(),
            Record::Composition(composition) => composition.solution.as_deref(),
        }
    }

    /// The line on which it starts.
    pub(crate) fn line(&self) -> Option<usize> {
        match &self.record {
            Record::Problem(_, line) => *line,
            Record::Composition(composition) => composition.lines.first().map(|line| line.number),
        }
    }

    pub(crate) fn defaults(&self) -> &Fields {
        &self.defaults
    }

    /// It as a diagram with a stipulation, if it can be put so.
    pub(crate) fn composition(&self) -> Result<Composition, InputError> {
        match &self.record {
            Record::Composition(composition) => Ok(Composition::clone(composition)),
            Record::Problem(problem, line) => compose(problem).map_err(|_| {
                InputError::new(format!("{problem} is neither a stipulation nor a whole series"))
                    .of(self.name())
                    .at(*line)
            }),
        }
    }

    /// The entry of a changed [composition](Entry::composition), with all that a composition can hold.
    pub(crate) fn whole(&self, mut composition: Composition) -> Entry {
        if let Record::Problem(problem, line) = &self.record {
            composition.unread.clone_from(&problem.fields.ignored);
            composition.lines.extend(line.map(|number| SourceLine { number, whole: String::new() }));
        }
        Entry { record: composition.into(), defaults: self.defaults.clone() }
    }

    /// An entry of the same kind, for a changed [composition](Entry::composition).
    pub(crate) fn with_composition(&self, composition: Composition) -> Entry {
        let record = match (&self.record, composition.parts(&self.defaults).pop()) {
            (Record::Problem(old, line), Some(Ok(mut new))) => {
                new.fields.id.clone_from(&old.fields.id);
                Record::Problem(Box::new(new), *line)
            }
            _ => Record::Composition(Box::new(composition)),
        };
        Entry { record, defaults: self.defaults.clone() }
    }

    /// What was left out or overruled in reading it.
    pub fn notices(&self) -> Vec<InputError> {
        match &self.record {
            Record::Problem(problem, _) => problem.notices.clone(),
            Record::Composition(composition) => composition.placed_notices(),
        }
    }
}
