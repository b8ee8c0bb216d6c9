//! Telling the user what is wrong, and where.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use serde_json::json;
use seriatim::InputError;
use seriatim::api::Refusal;
use unicode_width::UnicodeWidthStr;

use super::Exit;
use super::wording::printable;

/// Writes to standard error, where a failure to write has nowhere to be reported.
pub fn complain(message: fmt::Arguments) {
    let _ = io::stderr().write_all(format!("seriatim: {message}\n").as_bytes());
}

/// Where some input is from.
#[derive(Clone)]
pub enum Place {
    File(String),
    Flag(&'static str),
}

impl Place {
    pub fn of(path: &Path) -> Place {
        Place::File(path.display().to_string())
    }

    /// A fault of the whole file or flag.
    pub fn fault(&self, message: impl fmt::Display) -> Fault {
        Fault {
            place: self.clone(),
            line: None,
            id: None,
            message: message.to_string(),
            excerpt: None,
            is_notice: false,
            fairy: None,
        }
    }
}

/// Input that cannot be used, and where it stands.
pub struct Fault {
    pub place: Place,
    pub line: Option<usize>,
    pub id: Option<String>,
    pub message: String,
    excerpt: Option<Box<Excerpt>>,
    /// It tells of something that was passed over, and does not make the input bad.
    pub is_notice: bool,
    /// The refusal itself, if it is of a problem that Popeye can be given.
    pub fairy: Option<Box<InputError>>,
}

/// The text before the place, the place, and the text after it, each cut to fit a screen.
struct Excerpt {
    pieces: [String; 3],
    /// Counted in characters, from 1.
    column: usize,
}

/// The most characters that are shown of each piece of a line, and of a message.
const PIECE: usize = 70;
const MESSAGE: usize = 600;

fn shortened(text: &str, most: usize) -> String {
    let end = text.char_indices().nth(most).map(|(end, _)| end);
    printable(&end.map_or(text.into(), |end| format!("{}...", &text[..end])))
}

impl Excerpt {
    fn new(line: &str, place: Range<usize>) -> Excerpt {
        let (before, marked, after) = (&line[..place.start], &line[place.clone()], &line[place.end..]);
        let start = before.char_indices().nth_back(PIECE).map(|(start, _)| start);
        let lead = printable(&start.map_or(before.into(), |start| format!("...{}", &before[start..])));
        Excerpt {
            pieces: [lead, shortened(marked, PIECE), shortened(after, PIECE)],
            column: before.chars().count() + 1,
        }
    }
}

impl Fault {
    pub fn new(place: &Place, error: &InputError) -> Fault {
        Fault {
            is_notice: error.is_notice(),
            fairy: error.fairy_problem().map(|_| error.clone().into()),
            line: error.line(),
            id: error.id().map(Into::into),
            excerpt: error.excerpt().map(|(line, place)| Box::new(Excerpt::new(line, place))),
            ..place.fault(error)
        }
    }

    pub fn refusal(&self) -> Refusal {
        let mut refusal = Refusal::new(&self.message);
        refusal.file = if let Place::File(name) = &self.place { Some(name.clone()) } else { None };
        (refusal.id, refusal.line) = (self.id.clone(), self.line);
        refusal.column = self.excerpt.as_ref().map(|excerpt| excerpt.column);
        refusal
    }

    pub fn complain(&self) -> Exit {
        if self.is_notice {
            complain(format_args!("{}", self.headline()));
            return Exit::Success;
        }
        complain(format_args!("{self}"));
        Exit::BadInput
    }

    /// Reports the fault on standard error, and in the output too if that is JSON.
    pub fn report(&self, out: &mut impl Write, is_json: bool) -> io::Result<Exit> {
        let outcome = self.complain();
        if is_json && !self.is_notice {
            let (id, error) = (json!(self.id), json!(self.refusal()));
            writeln!(out, r#"{{"id":{id},"status":"error","complete":false,"error":{error}}}"#)?;
        }
        out.flush()?;
        Ok(outcome)
    }

    /// Its first line: the place and the cause.
    pub fn headline(&self) -> String {
        let place = match (&self.place, self.line) {
            (Place::File(name), Some(line)) => format!("{name}:{line}"),
            (Place::File(name), None) => name.clone(),
            (Place::Flag(name), _) => name.to_string(),
        };
        let id = self.id.as_ref().map(|id| format!(": {}", shortened(id, PIECE))).unwrap_or_default();
        format!("{}{id}: {}", printable(&place), shortened(&self.message, MESSAGE))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        let Some(Excerpt { pieces: [before, marked, after], .. }) = self.excerpt.as_deref() else {
            return Ok(());
        };
        let marks = "^".repeat(marked.width().max(1));
        write!(f, "\n  | {before}{marked}{}\n  | {}{marks}", after.trim_end(), " ".repeat(before.width()))
    }
}
