//! Where input comes from: flags, files and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use seriatim::{Fields, InputError, Problem, read_problems};

use super::{Outcome, complain, json};

/// Where some input is from.
#[derive(Clone)]
pub enum Place {
    File(String),
    Flag(&'static str),
}

/// Input that cannot be used, and where it stands.
pub struct Fault {
    pub place: Place,
    pub line: Option<usize>,
    pub id: Option<String>,
    pub message: String,
}

impl Fault {
    pub fn new(place: &Place, error: &InputError) -> Fault {
        Fault {
            place: place.clone(),
            line: error.line(),
            id: error.id().map(Into::into),
            message: error.to_string(),
        }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.place, self.line) {
            (Place::File(name), Some(line)) => write!(f, "{name}:{line}"),
            (Place::File(name), None) => f.write_str(name),
            (Place::Flag(name), _) => f.write_str(name),
        }?;
        self.id.iter().try_for_each(|id| write!(f, ": {}", super::text::printable(id)))?;
        write!(f, ": {}", super::text::printable(&self.message))
    }
}

impl Fault {
    /// Reports the fault on standard error, and in the output too if that is JSON.
    pub fn report(&self, out: &mut impl Write, is_json: bool) -> io::Result<Outcome> {
        complain(format_args!("{self}"));
        if is_json {
            json::fault(out, self)?;
        }
        out.flush()?;
        Ok(Outcome::BadInput)
    }
}

/// A thing that was read, with its place.
pub type Item<T> = Result<(T, Place), Fault>;

pub type Items<T> = Box<dyn Iterator<Item = Item<T>>>;

/// The problem of the flags, or else those of the files.
pub fn problems(files: Vec<PathBuf>, fields: Fields) -> Items<Problem> {
    if fields.fen.is_some() || fields.moves.is_some() {
        return of_flags(fields, Problem::from_fields);
    }
    of_files(files, "problem", move |input| read_problems(input, fields.clone()))
}

/// The same in batches of at most `size`. A batch never waits for more input than has come, so a program
/// can write one problem to a pipe and wait for its answer.
pub fn batches(
    files: Vec<PathBuf>,
    fields: Fields,
    size: usize,
) -> Box<dyn Iterator<Item = Vec<Item<Problem>>>> {
    if size == 1 || fields.fen.is_some() {
        return Box::new(problems(files, fields).map(|item| vec![item]));
    }
    let (sender, receiver) = mpsc::sync_channel(size);
    std::thread::spawn(move || problems(files, fields).try_for_each(|item| sender.send(item).ok()));
    Box::new(std::iter::from_fn(move || {
        Some([receiver.recv().ok()?].into_iter().chain(receiver.try_iter()).take(size).collect())
    }))
}

pub fn of_flags<T: 'static>(fields: Fields, read: fn(Fields) -> Result<T, InputError>) -> Items<T> {
    let place = Place::Flag(if fields.moves.is_some() { "--moves" } else { "--fen" });
    Box::new([placed(read(fields), &place)].into_iter())
}

fn placed<T>(read: Result<T, InputError>, place: &Place) -> Item<T> {
    read.map(|thing| (thing, place.clone())).map_err(|error| Fault::new(place, &error))
}

/// What `read` finds in each file, or in standard input if none is named. `noun` names one such thing.
pub fn of_files<T: 'static, I: Iterator<Item = Result<T, InputError>> + 'static>(
    mut files: Vec<PathBuf>,
    noun: &'static str,
    read: impl Fn(Box<dyn BufRead>) -> I + 'static,
) -> Items<T> {
    let fault = |file: &str, message| -> Items<T> {
        Box::new([Err(Fault { place: Place::File(file.into()), line: None, id: None, message })].into_iter())
    };
    if files.is_empty() {
        if io::stdin().is_terminal() {
            return fault("no input", format!("give a {noun}; --help has examples"));
        }
        files.push("-".into());
    }
    Box::new(files.into_iter().flat_map(move |path| {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let input: Box<dyn BufRead> = match (!is_stdin).then(|| File::open(path)) {
            None => Box::new(io::stdin().lock()),
            Some(Ok(file)) => Box::new(BufReader::new(file)),
            Some(Err(error)) => return fault(&name, format!("cannot open it: {error}")),
        };
        let mut things = read(input).peekable();
        if things.peek().is_none() {
            return fault(&name, format!("it holds no {noun}"));
        }
        let place = Place::File(name);
        Box::new(things.map(move |thing| placed(thing, &place)))
    }))
}
