//! Writing an entry in another format, and naming what that format cannot hold.

use super::Entry;
use super::popeye::{Language::English, writer};
use super::reader::Record;
use super::records::{csv, epd, json};
use super::text::typography::flat;
use super::{latex, olive};
use crate::board::{Color, Plies};
use crate::problem::composition::{Composition, Credit, Switch};
use crate::problem::fen::{Fen, INITIAL_ARRAY, rooks_at_home, write_board, write_fen};
use crate::problem::twin::letter;
use crate::problem::{Fields, InputError, Problem, Question, intention};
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
    /// A LaTeX document with a `diagram` environment for each problem.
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

/// An entry in some format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Its lines.
    pub text: String,
    /// What the format could not hold.
    pub losses: Vec<InputError>,
}

impl Entry {
    /// The entry in a format. It is an error if that has no way to ask what the entry does, or if some word of
    /// the entry was not understood. Fairy chess is kept in Popeye's input, Olive and LaTeX. `place` is where it will stand among the entries
    /// of its file, from 1, since Popeye's and Olive's problems go by that unless they are given a name.
    pub fn write(&self, format: Format, place: usize) -> Result<Written, InputError> {
        let mut lost = Vec::new();
        let (text, id, line) = match &self.record {
            Record::Problem(problem, line) => {
                (write_problem(problem, format, &mut lost), problem.fields.id.clone(), *line)
            }
            Record::Composition(composition) => {
                let is_whole = matches!(format, Format::Olive | Format::Latex);
                composition.study().filter(|_| !is_whole).map_or(Ok(()), Err)?;
                // Fairy words are not translated, and a figure does not say which man it is.
                let keeps_fairy = format == Format::Latex
                    || matches!(format, Format::Olive | Format::Popeye)
                        && composition.language == English
                        && composition.names_its_men();
                if let Some(why) = composition.refusals().find(|why| !(why.is_fairy() && keeps_fairy)) {
                    return Err(composition.fault(why.clone(), None));
                }
                let mut named = Composition::clone(composition);

                if place != named.number && matches!(format, Format::Popeye | Format::Olive) {
                    named.id = Some(named.name());
                }
                let text = write_composition(named, format, &self.defaults, &mut lost)?;
                (Ok(text), self.name(), self.line())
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
        Format::Epd => epd::write(&with_whole_fen(fields, problem)),
        _ => serde_json::Value::Object(json::write(fields)).to_string(),
    };
    text + "\n"
}

/// The fields with a FEN of four fields or more, as EPD needs. A score is played from that position.
fn with_whole_fen(fields: &Fields, problem: &Problem) -> Fields {
    let Some(text) = &fields.fen else {
        let series = problem.game().is_ok_and(|game| game.has_series()).then_some(Turn::FIRST);
        return Fields { fen: Some(INITIAL_ARRAY.into()), series, stip: None, ..fields.clone() };
    };
    let Some(fen) = Fen::parse(text).ok().filter(|_| text.split_whitespace().count() < 4) else {
        return fields.clone();
    };
    let whole = match &problem.history {
        Some(record) => write_fen(&record.start.state),
        None if fields.moves.is_none() => write_fen(&problem.start),
        None => write_board(&fen.men, fen.side.unwrap_or(Color::White), rooks_at_home(&fen.men), fen.passed),
    };
    Fields { fen: Some(whole), series: fields.series_with(fen.series).ok().flatten(), ..fields.clone() }
}

/// The composition whose one part is this problem.
pub(super) fn compose(problem: &Problem) -> Result<Composition, String> {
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
    composition.credit(&problem.fields);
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

fn write_composition(
    mut composition: Composition,
    format: Format,
    defaults: &Fields,
    lost: &mut Vec<String>,
) -> Result<String, InputError> {
    composition.diagram.stipulation = composition.diagram.stipulation.take().or(defaults.stip.clone());
    composition = composition.in_plain_terms();
    lost.extend(names("field", &composition.unread));
    if format != Format::Latex {
        composition.credits.extend(composition.printed_remarks.drain(..).map(|text| (Credit::Remark, text)));
    }
    if format == Format::Olive {
        return Ok(olive::write(&composition));
    }
    let others = composition.extras.keys().filter(|key| !olive::CREDITS.contains(&key.as_str()));
    lost.extend(names("key", &Vec::from_iter(others)));
    if format == Format::Latex {
        // A stipulation that is not known, such as a study's, is printed as it was written.
        let known = composition.stipulation(&composition.diagram, defaults).map(|it| it.to_string());
        let stipulation = known.or_else(|why| composition.diagram.stipulation.clone().ok_or(why));
        return stipulation
            .and_then(|text| latex::write(&composition, &text))
            .map_err(|why| composition.fault(why, None));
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
        let stipulation = composition
            .diagram
            .stipulation
            .as_deref()
            .filter(|text| !Stipulation::is_popeyes_only(text))
            .map(str::parse::<Stipulation>)
            .transpose();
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
