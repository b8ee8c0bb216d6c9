//! Where problems come from: `--fen`, files and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use seriatim::{Fields, InputError, Problem, read_problems};

/// Input that is no problem, and where it stands.
pub struct Fault {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub id: Option<String>,
    pub message: String,
}

impl Fault {
    fn new(file: Option<&str>, error: &InputError) -> Fault {
        Fault {
            file: file.map(Into::into),
            line: error.line(),
            id: error.id().map(Into::into),
            message: error.to_string(),
        }
    }

    fn of_file(file: &str, message: String) -> Fault {
        Fault { file: Some(file.into()), line: None, id: None, message }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.file.as_deref().unwrap_or("--fen"))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        self.id.iter().try_for_each(|id| write!(f, ": {}", super::text::printable(id)))?;
        write!(f, ": {}", super::text::printable(&self.message))
    }
}

pub type Item = Result<Problem, Fault>;

/// The input in order, in batches of at most `size`. A batch never waits for more input than has come,
/// so a program can write one problem to a pipe and wait for its answer.
pub fn batches(mut files: Vec<PathBuf>, fields: Fields, size: usize) -> Box<dyn Iterator<Item = Vec<Item>>> {
    if fields.fen.is_some() {
        return Box::new(
            [vec![Problem::from_fields(fields).map_err(|error| Fault::new(None, &error))]].into_iter(),
        );
    }
    if files.is_empty() {
        if io::stdin().is_terminal() {
            let message = "give a file or --fen; `seriatim solve --help` has examples".into();
            return Box::new([vec![Err(Fault::of_file("no input", message))]].into_iter());
        }
        files.push("-".into());
    }
    let items = move || files.into_iter().flat_map(move |path| read_file(&path, fields.clone()));
    if size == 1 {
        return Box::new(items().map(|item| vec![item]));
    }
    let (sender, receiver) = mpsc::sync_channel(size);
    std::thread::spawn(move || items().try_for_each(|item| sender.send(item).ok()));
    Box::new(std::iter::from_fn(move || {
        Some([receiver.recv().ok()?].into_iter().chain(receiver.try_iter()).take(size).collect())
    }))
}

fn read_file(path: &Path, defaults: Fields) -> Box<dyn Iterator<Item = Item>> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let input: Box<dyn BufRead> = match (!is_stdin).then(|| File::open(path)) {
        None => Box::new(io::stdin().lock()),
        Some(Ok(file)) => Box::new(BufReader::new(file)),
        Some(Err(error)) => {
            return Box::new([Err(Fault::of_file(&name, format!("cannot open it: {error}")))].into_iter());
        }
    };
    let mut problems = read_problems(input, defaults).peekable();
    if problems.peek().is_none() {
        return Box::new([Err(Fault::of_file(&name, "it holds no problem".into()))].into_iter());
    }
    Box::new(problems.map(move |problem| problem.map_err(|error| Fault::new(Some(&name), &error))))
}
