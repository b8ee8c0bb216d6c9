//! What is wrong with some input, and where.

use std::ops::Range;
use std::sync::Arc;

use super::SourceLine;
use super::fairy::FairyProblem;

/// What is wrong with some input, with its line and the span in that line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    id: Option<String>,
    line: Option<usize>,
    mark: Option<Box<FaultyText>>,
    kind: Severity,
}

#[derive(Clone, Debug)]
enum Severity {
    Fault,
    Notice,
    /// The input is fairy chess, or something else that Popeye has and the solver does not.
    Fairy(Option<Arc<FairyProblem>>),
}

/// The text at fault.
#[derive(Clone, Debug)]
enum FaultyText {
    /// Before its line is known: the text, and then texts that lead up to it, such as the name of its field.
    Texts(Vec<String>),
    /// A line, and the bytes of it that are at fault.
    Span(String, Range<usize>),
}

impl From<String> for InputError {
    fn from(message: String) -> InputError {
        InputError { message, id: None, line: None, mark: None, kind: Severity::Fault }
    }
}

impl From<&str> for InputError {
    fn from(message: &str) -> InputError {
        InputError::new(message)
    }
}

/// The message alone.
impl From<InputError> for String {
    fn from(error: InputError) -> String {
        error.message
    }
}

impl InputError {
    pub(crate) fn new(message: impl Into<String>) -> InputError {
        message.into().into()
    }

    pub(crate) fn notice(message: impl Into<String>) -> InputError {
        InputError { kind: Severity::Notice, ..InputError::new(message) }
    }

    /// The refusal of a fairy man, condition or option. `what` says which of them `name` is.
    pub(crate) fn fairy(what: &str, name: &str) -> InputError {
        InputError::new(format!("the {what} `{name}` is not supported")).about(name).for_popeye(None)
    }

    /// Marks it as the refusal of fairy chess, with the problem for Popeye once that is known.
    pub(crate) fn for_popeye(self, problem: Option<FairyProblem>) -> InputError {
        InputError { kind: Severity::Fairy(problem.map(Arc::new)), ..self }
    }

    /// Ends the message with a hint such as [`suggestion`](crate::rules::suggestion) gives.
    pub(crate) fn hinting(self, hint: &str) -> InputError {
        InputError { message: self.message + hint, ..self }
    }

    /// Makes it a plain error, for input that can be neither passed over nor handed to Popeye.
    pub(crate) fn insisted_on(self) -> InputError {
        InputError { kind: Severity::Fault, ..self }
    }

    /// Adds a sentence to the message.
    pub(crate) fn adding(self, sentence: &str) -> InputError {
        InputError { message: format!("{}. {sentence}", self.message), ..self }
    }

    /// Puts `lead` and a colon before the message.
    pub(crate) fn under(self, lead: &str) -> InputError {
        InputError { message: format!("{lead}: {}", self.message), ..self }
    }

    pub(crate) fn at(self, line: Option<usize>) -> InputError {
        InputError { line, ..self }
    }

    /// Names the problem that the error is in.
    pub(crate) fn of(self, id: Option<String>) -> InputError {
        InputError { id, ..self }
    }

    /// Says which text is at fault, for code that does not know where that text stands. A second call gives a text
    /// that holds the first or stands before it, such as the board for a bad letter, or a field's name for its value.
    pub(crate) fn about(mut self, text: impl ToString) -> InputError {
        if let FaultyText::Texts(texts) =
            &mut **self.mark.get_or_insert(Box::new(FaultyText::Texts(Vec::new())))
        {
            texts.push(text.to_string());
        }
        self
    }

    /// Places the error at these bytes of a line.
    pub(crate) fn marking(self, line: &SourceLine, span: Range<usize>) -> InputError {
        InputError {
            line: Some(line.number),
            mark: Some(Box::new(FaultyText::Span(line.whole.clone(), span))),
            ..self
        }
    }

    /// Places the error at the text that it is [about](InputError::about), in the first of `lines` that holds it,
    /// starting from the error's own line. Without such a text the whole line is marked.
    pub(crate) fn shown_in(self, lines: &[SourceLine]) -> InputError {
        let lines = &lines[lines.partition_point(|line| Some(line.number) < self.line)..];
        let (texts, first) = match (self.mark.as_deref(), lines.first()) {
            (Some(FaultyText::Span(..)), _) | (_, None) => return self,
            (Some(FaultyText::Texts(texts)), Some(first)) => (&texts[..], first),
            (None, Some(first)) => (&[][..], first),
        };
        let find = |line: &SourceLine, as_word| {
            let mut spans = texts.iter().rev().scan(0, |start, text| {
                let span = line.find(text, *start, as_word);
                *start = span.as_ref().map_or(*start, |span| span.start);
                Some(span)
            });
            let outer = spans.by_ref().take(texts.len().saturating_sub(1)).flatten().last();
            spans.next()?.or_else(|| line.find(&texts[0], outer?.start, false))
        };
        let found = |as_word| lines.iter().find_map(|line| Some((line, find(line, as_word)?)));
        let (line, span) = found(true).or_else(|| found(false)).unwrap_or((first, first.span()));
        self.marking(line, span)
    }

    /// Whether it only tells of something that was passed over, such as an endgame study, and is no fault.
    pub fn is_notice(&self) -> bool {
        matches!(self.kind, Severity::Notice)
    }

    /// Whether the problem is refused as fairy chess, or for a stipulation that only Popeye has.
    pub fn is_fairy(&self) -> bool {
        matches!(self.kind, Severity::Fairy(_))
    }

    /// The refused problem as Popeye's input, if it [is fairy chess](InputError::is_fairy) and can be put so.
    pub fn fairy_problem(&self) -> Option<&FairyProblem> {
        if let Severity::Fairy(problem) = &self.kind { problem.as_deref() } else { None }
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
        let FaultyText::Span(text, span) = self.mark.as_deref()? else { return None };
        Some((text, span.clone()))
    }
}
