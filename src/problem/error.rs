//! What is wrong with some input, and where.

use std::ops::Range;

use super::SourceLine;
use super::fen::is_board;

/// What is wrong with some input.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    id: Option<String>,
    line: Option<usize>,
    excerpt: Option<Box<(String, Range<usize>)>>,
    is_notice: bool,
}

impl InputError {
    /// The message quotes the text at fault in backticks, by which [`InputError::shown_in`] finds it.
    pub(crate) fn new(message: impl Into<String>) -> InputError {
        InputError { message: message.into(), id: None, line: None, excerpt: None, is_notice: false }
    }

    pub(crate) fn notice(message: impl Into<String>) -> InputError {
        InputError { is_notice: true, ..InputError::new(message) }
    }

    /// The same as an error, where what it is about cannot be passed over.
    pub(crate) fn insisted_on(self) -> InputError {
        InputError { is_notice: false, ..self }
    }

    /// Whether it only tells of something that was passed over, such as an endgame study, and is no fault.
    pub fn is_notice(&self) -> bool {
        self.is_notice
    }

    /// With one more sentence.
    pub(crate) fn adding(self, sentence: &str) -> InputError {
        InputError { message: format!("{}. {sentence}", self.message), ..self }
    }

    pub(crate) fn at(self, line: Option<usize>) -> InputError {
        InputError { line, ..self }
    }

    pub(crate) fn of(self, id: Option<String>) -> InputError {
        InputError { id, ..self }
    }

    /// Places the error at these bytes of a line.
    pub(crate) fn marking(self, line: &SourceLine, place: Range<usize>) -> InputError {
        InputError { line: Some(line.number), excerpt: Some(Box::new((line.whole.clone(), place))), ..self }
    }

    /// Places the error at what it quotes, in the first of these lines to hold that, from its own line on.
    /// Failing that it marks the board of a bad position, or the whole line.
    pub(crate) fn shown_in(self, lines: &[SourceLine]) -> InputError {
        let lines = &lines[lines.partition_point(|line| Some(line.number) < self.line)..];
        let Some(first) = lines.first().filter(|_| self.excerpt.is_none()) else { return self };
        let value = self.message.split("not `").nth(1).and_then(|rest| rest.split('`').next());
        let quoted = value.into_iter().chain(self.message.split('`').skip(1).step_by(2));
        let quoted = Vec::from_iter(quoted.filter(|quote| !quote.is_empty()).take(2));
        let among = |lines, is_word| {
            let in_lines = |quote: &&str| find_in(lines, |text| find(text, quote, is_word));
            quoted.iter().find_map(in_lines)
        };
        let is_of_position =
            ["bad FEN", "impossible position"].iter().any(|lead| self.message.starts_with(lead));
        let in_board = |text: &str| {
            let board = text.split([' ', '\t', '"', ',', ';']).find(|word| is_board(word))?;
            let start = text.find(board)?;
            let place = quoted.first().and_then(|quote| find(board, quote, false)).unwrap_or(0..board.len());
            Some(start + place.start..start + place.end)
        };
        let whole = first.whole.len() - first.whole.trim_start().len()..first.whole.trim_end().len();
        let (line, place) = among(lines, true)
            .or_else(|| is_of_position.then(|| find_in(lines, in_board))?)
            .or_else(|| among(lines, false))
            .unwrap_or((first, whole.start.min(whole.end)..whole.end));
        self.marking(line, place)
    }

    /// The problem's name, if it had one that could be read.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The line of the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The text of that line, and the bytes of it that are at fault.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.excerpt.as_deref().map(|(text, place)| (text.as_str(), place.clone()))
    }
}

fn find_in(
    lines: &[SourceLine],
    find: impl Fn(&str) -> Option<Range<usize>>,
) -> Option<(&SourceLine, Range<usize>)> {
    lines.iter().find_map(|line| Some((line, find(&line.whole)?)))
}

fn find(text: &str, quote: &str, is_word: bool) -> Option<Range<usize>> {
    let stands_alone = |place: &Range<usize>| {
        !text[..place.start].ends_with(char::is_alphanumeric)
            && !text[place.end..].starts_with(char::is_alphanumeric)
    };
    let mut places = text.match_indices(quote).map(|(start, _)| start..start + quote.len());
    places.find(|place| !is_word || stands_alone(place))
}
