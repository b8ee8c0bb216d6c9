//! Where input comes from: flags, files and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use seriatim::{Check, Entry, Fields, InputError, Problem, Score, read_problems, read_scores};

use super::fault::{Fault, Place};
use super::signal::{Awaited, CANCEL};

/// Something to read.
#[derive(Clone)]
pub enum Source {
    Stdin,
    Path(PathBuf),
    Example,
    /// A copy that can be read more than once, with the name of what it is a copy of.
    Copy(String, Arc<File>),
}

impl Source {
    /// The files, or standard input if none is named.
    pub fn all(files: &[PathBuf]) -> Vec<Source> {
        let source =
            |path: &PathBuf| if path == Path::new("-") { Source::Stdin } else { Source::Path(path.clone()) };
        if files.is_empty() && !io::stdin().is_terminal() {
            vec![Source::Stdin]
        } else {
            files.iter().map(source).collect()
        }
    }

    pub fn name(&self) -> String {
        match self {
            Source::Stdin => "standard input".into(),
            Source::Path(path) => path.display().to_string(),
            Source::Example => "the example".into(),
            Source::Copy(name, _) => name.clone(),
        }
    }

    pub fn open(&self) -> Result<Box<dyn BufRead>, Fault> {
        let file = match self {
            Source::Stdin => return Ok(Box::new(BufReader::new(Awaited(io::stdin())))),
            Source::Example => return Ok(Box::new(include_str!("../../problems/example.epd").as_bytes())),
            Source::Path(path) => File::open(path),
            Source::Copy(_, file) => (&**file).rewind().and_then(|()| file.try_clone()),
        };
        let file =
            file.map_err(|error| Place::File(self.name()).fault(format!("cannot open it: {error}")))?;
        Ok(Box::new(BufReader::new(Awaited(file))))
    }

    /// Whether reading it does not use it up.
    pub fn is_lasting(&self) -> bool {
        !matches!(self, Source::Stdin) && !matches!(self, Source::Path(path) if !path.is_file())
    }
}

/// A thing that was read, with its place.
pub type Located<T> = Result<(T, Place), Fault>;

/// Things as they are read. They end early at a signal, even while input is awaited.
/// They come boxed, since the channel writes all its places when it is made.
pub struct Items<T>(Receiver<Box<Located<T>>>);

/// A thing whose reader may have something to say of it.
pub trait Noticed {
    fn notices(&self) -> Vec<InputError> {
        Vec::new()
    }
}

impl Noticed for Check {}

impl Noticed for Problem {
    fn notices(&self) -> Vec<InputError> {
        Problem::notices(self).into()
    }
}

impl Noticed for Score {
    fn notices(&self) -> Vec<InputError> {
        self.notices.clone()
    }
}

impl Noticed for Entry {
    fn notices(&self) -> Vec<InputError> {
        Entry::notices(self)
    }
}

/// So many things are read ahead, and a wait for one looks for a signal so often.
const AHEAD: usize = 256;
const POLL: Duration = Duration::from_millis(50);

/// What is passed over is told of on standard error, and is not among the things.
impl<T: Noticed> Iterator for Items<T> {
    type Item = Located<T>;

    fn next(&mut self) -> Option<Located<T>> {
        loop {
            match self.wait()? {
                Err(fault) if fault.is_notice => _ = fault.complain(),
                item => return Some(noticed(item)),
            }
        }
    }
}

fn noticed<T: Noticed>(item: Located<T>) -> Located<T> {
    item.inspect(|(thing, place)| {
        thing.notices().iter().for_each(|notice| _ = Fault::new(place, notice).complain())
    })
}

impl<T> Items<T> {
    fn wait(&self) -> Option<Located<T>> {
        while !CANCEL.is_cancelled() {
            match self.0.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                received => return received.ok().map(|item| *item),
            }
        }
        None
    }

    /// At most `size` things, among which those that are passed over keep their places. It never waits for more than
    /// one, so a program can write one problem to a pipe and wait for its answer.
    pub fn batch(&mut self, size: usize) -> Option<Vec<Located<T>>>
    where
        T: Noticed,
    {
        Some(
            [self.wait()?]
                .into_iter()
                .chain(self.0.try_iter().map(|item| *item))
                .take(size)
                .map(noticed)
                .collect(),
        )
    }

    fn of(items: impl IntoIterator<Item = Located<T>>) -> Items<T> {
        let (sender, receiver) = mpsc::channel();
        items.into_iter().for_each(|item| _ = sender.send(Box::new(item)));
        Items(receiver)
    }
}

/// Whether the flags give the problem or the game, so that there is nothing to read.
pub fn is_given(fields: &Fields) -> bool {
    fields.fen.is_some() || fields.moves.is_some()
}

/// The problems that the flags give: one, or more with set play, duplex or twins.
fn given(fields: Fields) -> Vec<Result<Problem, InputError>> {
    Entry::from_fields(fields).map_or_else(|why| vec![Err(why)], |entry| entry.problems())
}

/// The problem of the flags, or else those of the sources.
pub fn problems(sources: Vec<Source>, fields: Fields) -> Items<Problem> {
    if is_given(&fields) {
        let place = flag(&fields);
        return Items::of(given(fields).into_iter().map(|read| placed(read, &place)));
    }
    read(sources, "problem", move |input| read_problems(input, fields.clone()))
}

/// The game of `--moves`, or else those of the sources.
pub fn scores(sources: Vec<Source>, fields: Fields) -> Items<Score> {
    match fields.moves {
        Some(_) => of_flags(fields, Score::from_fields),
        None => read(sources, "game", move |input| read_scores(input, fields.clone())),
    }
}

/// How many problems the sources hold, counting up to `most`; and faults too if `with_faults`.
pub fn count(sources: &[Source], fields: &Fields, with_faults: bool, most: usize) -> usize {
    if is_given(fields) {
        return given(fields.clone()).len();
    }
    let all = sources.iter().flat_map(Source::open).flat_map(|input| read_problems(input, fields.clone()));
    all.take_while(|_| !CANCEL.is_cancelled()).filter(|read| with_faults || read.is_ok()).take(most).count()
}

pub fn of_flags<T>(fields: Fields, read: fn(Fields) -> Result<T, InputError>) -> Items<T> {
    let place = flag(&fields);
    Items::of([placed(read(fields), &place)])
}

fn flag(fields: &Fields) -> Place {
    Place::Flag(if fields.moves.is_some() { "--moves" } else { "--fen" })
}

fn placed<T>(read: Result<T, InputError>, place: &Place) -> Located<T> {
    read.map(|thing| (thing, place.clone())).map_err(|error| Fault::new(place, &error))
}

/// What `read` finds in each source. `noun` names one such thing.
pub fn read<T: Send + 'static, I: Iterator<Item = Result<T, InputError>>>(
    sources: Vec<Source>,
    noun: &'static str,
    read: impl Fn(Box<dyn BufRead>) -> I + Send + 'static,
) -> Items<T> {
    if sources.is_empty() {
        return Items::of([Err(
            Place::File("no input".into()).fault(format!("give a {noun}; --help has examples"))
        )]);
    }
    let (sender, receiver) = mpsc::sync_channel(AHEAD);
    let send_all = move |source: Source| {
        let send = |item| sender.send(Box::new(item)).ok();
        let place = Place::File(source.name());
        let mut things = match source.open() {
            Ok(input) => read(input).peekable(),
            Err(fault) => return send(Err(fault)),
        };
        if things.peek().is_none() {
            return send(Err(place.fault(format!("it holds no {noun}"))));
        }
        things.try_for_each(|thing| send(placed(thing, &place)))
    };
    let reader = std::thread::Builder::new().stack_size(16 << 20);
    match reader.spawn(move || sources.into_iter().try_for_each(send_all)) {
        Ok(_) => Items(receiver),
        Err(error) => Items::of([Err(
            Place::File("the input".into()).fault(format!("cannot start to read it: {error}"))
        )]),
    }
}
