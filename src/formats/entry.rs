//! Converting a file's entries to another format.

use std::collections::VecDeque;
use std::io::BufRead;

use super::popeye::{Language::English, Parser, writer};
use super::reader::{Record, records};
use super::records::{csv, epd, json};
use super::text::typography::flat;
use super::{latex, olive};
use crate::board::{Color, Plies};
use crate::problem::composition::{AND, Composition, Credit, Switch};
use crate::problem::fen::{rooks_at_home, write_fen};
use crate::problem::twin::{Change, letter};
use crate::problem::{Fields, InputError, Problem, Question, caption, intention};
use crate::rules::{Stipulation, Task, Turn};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// EPD, with a line for each twin.
    Epd,
    /// JSON Lines, likewise.
    JsonLines,
    /// CSV, likewise.
    Csv,
    /// Popeye's input, in English.
    Popeye,
    /// An Olive collection.
    Olive,
    /// A LaTeX document with a `diagram` environment for each problem. It cannot be read back.
    Latex,
}

impl Format {
    /// What goes before the first entry of a file, between two, and after the last.
    pub fn frame(self) -> [String; 3] {
        match self {
            Format::Popeye => writer::FRAME.map(String::from),
            Format::Latex => latex::FRAME.map(String::from),
            Format::Csv => [csv::headings() + "\n", String::new(), String::new()],
            _ => Default::default(),
        }
    }
}

/// One entry of a file: a problem with its twins, options and credits.
#[derive(Clone, Debug)]
pub struct Entry {
    record: Record,
    defaults: Fields,
}

/// An entry in some format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Its lines.
    pub text: String,
    /// What the format could not hold.
    pub losses: Vec<InputError>,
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
    credit(composition, &last.fields);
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

fn credit(composition: &mut Composition, fields: &Fields) {
    let authors = fields.author.iter().flat_map(|names| names.split(AND));
    composition.credits.extend(authors.map(|name| (Credit::Author, name.into())));
    composition.credits.extend(fields.source.iter().map(|text| (Credit::Origin, text.clone())));
    (composition.id, composition.intended) =
        (fields.id.clone(), fields.solutions.map(|count| count.to_string()));
    composition.solution = fields.solution.clone();
}

impl From<Problem> for Entry {
    fn from(problem: Problem) -> Entry {
        Entry { record: Record::Problem(Box::new(problem), None), defaults: Fields::default() }
    }
}

impl Entry {
    /// Its name. A problem of Popeye's or Olive's that has none goes by its place in its file.
    pub fn name(&self) -> Option<String> {
        match &self.record {
            Record::Problem(problem, _) => problem.fields.id.clone(),
            Record::Composition(composition) => Some(composition.name()),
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

    /// The entry in a format. It is an error if that has no way to ask what the entry does, or if some word of
    /// the entry, such as a fairy condition, was not understood. `place` is where it will stand among the entries
    /// of its file, from 1, since Popeye's and Olive's problems go by that unless they are given a name.
    pub fn write(&self, format: Format, place: usize) -> Result<Written, InputError> {
        let mut lost = Vec::new();
        let (text, id, line) = match &self.record {
            Record::Problem(problem, line) => {
                (write_problem(problem, format, &mut lost), problem.fields.id.clone(), *line)
            }
            Record::Composition(composition) => {
                composition.study().filter(|_| format != Format::Olive).map_or(Ok(()), Err)?;
                let refusals = composition.twins.iter().flat_map(|twin| &twin.changes);
                let mut refusals =
                    refusals.filter_map(|it| if let Change::Refusal(why) = it { Some(why) } else { None });
                if let Some(why) = composition.diagram.refusal.as_ref().or(refusals.next()) {
                    return Err(composition.fault(why.clone(), None));
                }
                let mut named = Composition::clone(composition);
                if place != named.number && matches!(format, Format::Popeye | Format::Olive) {
                    named.id = Some(named.name());
                }
                let text = write_composition(named, format, &self.defaults, &mut lost)?;
                (Ok(text), Some(composition.name()), composition.lines.first().map(|line| line.number))
            }
        };
        let placed = |why: String| InputError::new(why).of(id.clone()).at(line);
        let losses = lost.into_iter().map(|what| placed(format!("not kept: {what}"))).collect();
        Ok(Written { text: text.map_err(placed)?, losses })
    }
}

fn names(kind: &str, names: &[impl AsRef<str>]) -> Option<String> {
    let quoted = Vec::from_iter(names.iter().map(|name| format!("`{}`", name.as_ref())));
    (!names.is_empty())
        .then(|| format!("the {kind}{} {}", if names.len() > 1 { "s" } else { "" }, quoted.join(", ")))
}

fn write_problem(problem: &Problem, format: Format, lost: &mut Vec<String>) -> Result<String, String> {
    let fields = &problem.fields;
    lost.extend(names("field", &fields.ignored));
    lost.extend(fields.composition.as_ref().map(|_| "the twins, since their lines have been changed".into()));
    let fields = &Fields { composition: None, ..fields.clone() };
    match format {
        Format::Csv if fields.moves.is_some() => Err("CSV cannot hold a game score".into()),
        Format::Popeye | Format::Olive | Format::Latex => {
            lost.extend(fields.moves.as_ref().map(|_| "the score that leads to the position".into()));
            let composition = compose(problem)?;
            write_composition(composition, format, &Fields::default(), lost)
                .map_err(|error| error.to_string())
        }
        _ => Ok(row(fields, problem, format)),
    }
}

/// A problem's line in one of the formats that have a line for each.
fn row(fields: &Fields, problem: &Problem, format: Format) -> String {
    let text = match format {
        Format::Csv => csv::write(fields),
        // A score in EPD is played from the position that opens the line.
        Format::Epd if fields.fen.is_none() => {
            let (fen, series) = (
                Some(crate::problem::fen::INITIAL_ARRAY.into()),
                problem.game().is_ok_and(|game| game.has_series()),
            );
            epd::write(&Fields { fen, series: series.then_some(Turn::FIRST), stip: None, ..fields.clone() })
        }
        Format::Epd => epd::write(fields),
        _ => serde_json::Value::Object(json::write(fields)).to_string(),
    };
    text + "\n"
}

/// The composition whose one part is this problem.
fn compose(problem: &Problem) -> Result<Composition, String> {
    let (start, mut composition) = (&problem.start, Composition::default());
    let stipulation = match (&problem.question, &problem.task) {
        (Question::Composed(stipulation), _) => *stipulation,
        (Question::Game(game, _), Task::Lines(_)) if start.starts_turn() => {
            composition.diagram.rules = Some(game.to_string());
            Stipulation::of_series(Plies(start.turn.0))
        }
        _ => {
            return Err(format!(
                "neither Popeye nor Olive has a stipulation for {problem} at {}",
                write_fen(start)
            ));
        }
    };
    credit(&mut composition, &problem.fields);
    let (position, men) = (&start.position, *start.position.men());
    (composition.diagram.men, composition.diagram.stipulation) = (men, Some(stipulation.to_string()));
    composition
        .switches
        .extend((start.mover != stipulation.usual_starter()).then_some((Switch::HalfDuplex, None)));
    composition.restrictions = problem.restrictions.unwrap_or_default();
    composition.switches.extend(problem.has_set_play.then_some((Switch::SetPlay, None)));
    composition.no_castling =
        rooks_at_home(&men) & !(position.castling(Color::White) | position.castling(Color::Black));
    composition.passed = position.passed(!start.mover);
    Ok(composition)
}

/// Spells each stipulation as Popeye does, with an option for the star of set play.
fn in_plain_terms(composition: &mut Composition) {
    let changes = composition.twins.iter_mut().flat_map(|twin| &mut twin.changes);
    let of_twins =
        changes.filter_map(|it| if let Change::Stipulation(text) = it { Some(text) } else { None });
    for text in composition.diagram.stipulation.iter_mut().chain(of_twins) {
        let (bare, has_set_play) = caption::without_marks(text);
        let Ok(stipulation) = bare.parse::<Stipulation>() else { continue };
        if has_set_play && !composition.switches.contains(&(Switch::SetPlay, None)) {
            composition.switches.push((Switch::SetPlay, None));
        }
        *text = stipulation.to_string();
    }
}

fn write_composition(
    mut composition: Composition,
    format: Format,
    defaults: &Fields,
    lost: &mut Vec<String>,
) -> Result<String, InputError> {
    composition.diagram.stipulation = composition.diagram.stipulation.take().or(defaults.stip.clone());
    in_plain_terms(&mut composition);
    if format == Format::Olive {
        return Ok(olive::write(&composition));
    }
    let others = composition.extras.keys().filter(|key| !olive::CREDITS.contains(&key.as_str()));
    lost.extend(names("key", &Vec::from_iter(others)));
    if format == Format::Latex {
        let stipulation = composition.stipulation(&composition.diagram, defaults);
        let stipulation = stipulation.map_err(|why| composition.fault(why, None))?;
        return Ok(latex::write(&composition, &stipulation.to_string()));
    }
    let is_lettered =
        composition.letters().into_iter().enumerate().all(|(place, it)| it.is_empty() || it == letter(place));
    lost.extend((!is_lettered && format == Format::Popeye).then(|| "the letters of the twins".into()));
    if format == Format::Popeye {
        let credits =
            composition.credits.iter().filter(|(kind, _)| *kind != Credit::Remark).map(|(_, text)| text);
        let is_cut = !credits.chain(&composition.id).all(|text| writer::holds(text));
        lost.extend(is_cut.then(|| "a long name or credit as one line".into()));
        // Only a word that is known to be a stipulation is safe from being read as further commands.
        let stipulation =
            composition.diagram.stipulation.as_deref().map(str::parse::<Stipulation>).transpose();
        stipulation.map_err(|why| composition.fault(InputError::new(why), None))?;
        return Ok(writer::problem(&composition));
    }
    lost.extend(composition.credited(Credit::Remark).next().map(|_| "the comments".into()));
    let is_form = |text: &&String| intention::count(text).is_ok_and(|count| count.to_string() != **text);
    lost.extend(
        composition
            .intended
            .iter()
            .filter(is_form)
            .map(|text| format!("the form {text} of the intended solutions")),
    );
    let (parts, faults): (Vec<_>, Vec<_>) = composition.parts(defaults).into_iter().partition(Result::is_ok);
    let mut faults = faults.into_iter().filter_map(Result::err);
    if parts.is_empty() {
        return Err(faults.next().expect("a composition has a part"));
    }
    if parts.iter().flatten().any(Problem::is_after_key) {
        return Err(composition
            .fault(InputError::new("only Popeye and Olive can ask for the play after the key"), None));
    }
    lost.extend(faults.map(|error| format!("the part {}: {error}", error.id().unwrap_or_default())));
    let is_plain = composition.twins.is_empty()
        && composition.switches.is_empty()
        && composition.restrictions == Default::default();
    let mut words = (!is_plain).then(|| flat(&English.lines(English.task(&composition))));
    let row =
        |part: Problem| row(&Fields { composition: words.take(), ..part.fields.clone() }, &part, format);
    Ok(parts.into_iter().flatten().map(row).collect())
}
