//! Telling a file's format from its first lines, and a title from a mistyped problem.

use std::collections::VecDeque;

use super::records::csv::Columns;
use super::records::json;
use super::score::{Sheets, is_ply, is_tagged, opens_score};
use super::text::lines::ReadLine;
use super::{latex, olive, popeye};
use crate::problem::fen::is_board;
use crate::problem::{Fields, InputError, SourceLine};

pub enum Syntax {
    /// JSON or EPD.
    Lines,
    /// JSON that is not one problem to a line.
    Json,
    Csv(Columns),
    Latex,
    Scores(Box<Sheets>),
    Popeye(popeye::PopeyeReader),
    Olive,
    /// Nothing more can be read.
    Unknown,
}

/// The data must start within so many lines, besides blank ones and comments.
const HEAD: usize = 8;

pub struct Detected {
    pub syntax: Syntax,
    /// What is wrong with the lines above the data that are no title.
    pub faults: Vec<InputError>,
    /// The lines that were looked at, and are still to be read.
    pub lines: VecDeque<ReadLine>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty())
}

/// The format that a line opens beyond doubt.
fn opened_by(line: &SourceLine) -> Option<Syntax> {
    let text = line.text();
    let is_object = text.starts_with('{') && super::text::typography::plain(text).contains("\":");
    Some(if let Some(language) = popeye::opens_popeye(text) {
        Syntax::Popeye(popeye::PopeyeReader::new(language))
    } else if olive::opens_olive(line) {
        Syntax::Olive
    } else if latex::opens_latex(text) {
        Syntax::Latex
    } else if json::opens_document(text) {
        Syntax::Json
    } else if is_object || words(text).next().is_some_and(is_board) {
        Syntax::Lines
    } else if let Some(columns) = Columns::of_headings(line) {
        Syntax::Csv(columns)
    } else if is_tagged(text) || opens_score(text) && words(text).take(2).any(|word| is_ply(word, true)) {
        Syntax::Scores(Box::default())
    } else {
        return None;
    })
}

/// The error for a line above the data that looks more like a mistyped problem than a title.
fn suspicion(line: &SourceLine) -> Option<InputError> {
    let text = line.text();
    let is_operation = |operation: &str| match Vec::from_iter(words(operation))[..] {
        [.., name, _] => Fields::is_name(&name.to_lowercase()),
        _ => false,
    };
    let has_side =
        |pair: &[&str]| ["w", "b"].contains(&pair[1]) && pair[0].contains(|it: char| it.is_ascii_digit());
    let is_man = |word: &&str| word.len() == 3 && word.starts_with(char::is_uppercase) && is_ply(word, true);
    let why = if popeye::is_command(text) {
        popeye::MUST_OPEN
    } else if words(text).any(is_board)
        || Vec::from_iter(words(text)).windows(2).any(has_side)
        || text.starts_with('{')
        || text.matches(['/', '\\']).count() > 4
        || text.contains(';') && text.split(';').any(is_operation)
        || words(text).filter(is_man).count() > 1
    {
        "this line is no title, and cannot be read as a problem: start it with # if it is a comment"
    } else {
        return None;
    };
    Some(InputError::new(why).shown_in(std::slice::from_ref(line)))
}

/// Reads no further than the first line of data, so that a program can write one problem and wait.
pub fn detect(input: &mut impl Iterator<Item = ReadLine>) -> Detected {
    let mut head = Vec::new();
    let mut last = None;
    let is_blank = |line: &SourceLine| {
        (line.is_blank() || line.text().starts_with('%')) && Columns::of_headings(line).is_none()
    };
    for line in input.filter(|line| !line.as_ref().is_ok_and(is_blank)).take(HEAD) {
        let Ok(line) = line else {
            last = Some(line);
            break;
        };
        match opened_by(&line) {
            // The reader of scores takes a title for the game's name.
            Some(syntax @ Syntax::Scores(_)) => {
                let (suspect, titles): (Vec<_>, Vec<_>) =
                    head.into_iter().partition(|line| suspicion(line).is_some());
                let faults = suspect.iter().filter_map(suspicion).collect();
                return Detected {
                    syntax,
                    faults,
                    lines: titles.into_iter().chain([line]).map(Ok).collect(),
                };
            }
            Some(syntax @ Syntax::Olive) if !olive::yaml::is_marker(&line) => {
                let keys = head.split_off(head.iter().position(olive::may_open_olive).unwrap_or(head.len()));
                let faults = head.iter().filter_map(suspicion).collect();
                return Detected { syntax, faults, lines: keys.into_iter().chain([line]).map(Ok).collect() };
            }
            Some(syntax) => {
                let is_headings = matches!(&syntax, Syntax::Csv(columns) if !columns.lack_headings);
                let lines = (!is_headings).then_some(Ok(line)).into_iter().collect();
                return Detected { syntax, faults: head.iter().filter_map(suspicion).collect(), lines };
            }
            None => head.push(line),
        }
    }
    // No line opened a format beyond doubt, so none is taken for a title: each is read as data, and may be an error.
    let syntax = match head.first() {
        Some(line) if popeye::is_command(line.text()) => {
            let lines = VecDeque::new();
            let faults = Vec::from_iter(suspicion(line));
            return Detected { syntax: Syntax::Unknown, faults, lines };
        }
        Some(line) if olive::may_open_olive(line) => Syntax::Olive,
        Some(line) if opens_score(line.text()) => Syntax::Scores(Box::default()),
        _ => Syntax::Lines,
    };
    Detected { syntax, faults: Vec::new(), lines: head.into_iter().map(Ok).chain(last).collect() }
}
