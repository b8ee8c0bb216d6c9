//! The record of a long run, which is both its checkpoint and its shard.
//!
//! It holds what was printed for each problem that is done, and the library's journal of the search or census in
//! hand. To resume a run, or to merge its shards, is to run the command again with that record.

mod answers;
mod head;
mod origin;
mod shards;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use seriatim::{Journal, SavedWork, Share};

use super::input::Source;
use super::signal::CANCEL;
use super::{Exit, atomic_file, complain};
pub use answers::Done;
use answers::{PIECE, Retry, SavedAnswers};
use head::Head;
pub use origin::Origin;
pub use shards::merge;

pub struct Checkpoint {
    head: Head,
    pub journal: Journal,
    answers: Mutex<SavedAnswers>,
    /// Copies of the input. The first shard carries them, so that a merge needs no other file.
    sources: Vec<Source>,
    path: Option<PathBuf>,
}

/// The wait between two saves is a twentieth of the run so far, within these bounds. It is also at least ten times as
/// long as the last save took.
const SAVING: (Duration, Duration) = (Duration::from_millis(100), Duration::from_secs(60));

impl Checkpoint {
    fn new(head: Head, folder: &Path) -> io::Result<Checkpoint> {
        let journal = head.shard.map(Journal::of_share).unwrap_or_default();
        Ok(Checkpoint {
            head,
            journal,
            answers: Mutex::new(SavedAnswers::new(folder)?),
            sources: Vec::new(),
            path: None,
        })
    }

    pub fn shard(&self) -> Option<Share> {
        self.head.shard
    }

    /// Whether it is kept for a later run, and not only read.
    pub fn is_kept(&self) -> bool {
        self.path.is_some() || self.shard().is_some()
    }

    pub fn answers(&self) -> MutexGuard<'_, SavedAnswers> {
        self.answers.lock().expect("no holder panics")
    }

    /// Loads a file, and gives the copies of the input that it carries. If another version of the search made the
    /// file, only those copies are used.
    fn load(&self, name: &str, file: SavedWork, retry: Retry) -> Result<Vec<Source>, String> {
        let (mut answers, mut sources, is_current) = (self.answers(), Vec::new(), file.is_current());
        let own = |row: &Value| {
            if let Some(name) = row["file"].as_str() {
                sources.push(Source::Copy(name.into(), Arc::new(tempfile::tempfile()?)));
            } else if let (Some(bytes), Some(Source::Copy(_, file))) =
                (answers::decode(&row["bytes"]), sources.last())
            {
                (&**file).write_all(&bytes)?;
            } else {
                return answers.load(row, if is_current { retry } else { Retry::Every });
            }
            Ok(true)
        };
        self.journal.read(file, own).map_err(|error| error.to_string())?;
        answers.discard();
        if !is_current {
            complain(format_args!(
                "{name}: another version of the search made it, so its work is done again"
            ));
        }
        Ok(sources)
    }

    fn write(&self, out: &mut dyn Write, is_finished: bool, sources: &[Source]) -> io::Result<()> {
        self.journal.write(out, self.head.to_json(is_finished), |put| {
            for source in sources {
                put(&json!({"file": source.name()}).to_string())?;
                let mut input = source.open().map_err(|fault| io::Error::other(fault.headline()))?;
                let mut piece = Vec::new();
                while input.by_ref().take(PIECE as u64).read_to_end(&mut piece)? > 0 {
                    put(&json!({"bytes": answers::encode(&std::mem::take(&mut piece))}).to_string())?;
                }
            }
            self.answers().rows()?.try_for_each(|row| put(&row?))
        })
    }

    /// Runs `work` while another thread saves the checkpoint, and saves it once more however that ends. If it cannot
    /// be saved, the work is stopped.
    fn while_saving(&self, work: impl FnOnce() -> io::Result<Exit>) -> io::Result<Exit> {
        let Some(path) = &self.path else { return work() };
        let save = |is_finished| atomic_file::replace(path, |out| self.write(out, is_finished, &[]));
        save(false)?;
        let (outcome, saved) = std::thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let saver = scope.spawn(move || {
                let (started, mut wait) = (Instant::now(), SAVING.0);
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    let before = Instant::now();
                    save(false).inspect_err(|_| CANCEL.cancel())?;
                    wait = (started.elapsed() / 20).clamp(SAVING.0, SAVING.1).max(10 * before.elapsed());
                }
                io::Result::Ok(())
            });
            let outcome = work();
            drop(working);
            (outcome, saver.join().expect("the saver does not panic"))
        });
        saved.and_then(|()| save(outcome.is_ok() && !CANCEL.is_cancelled())).and(outcome)
    }
}

/// Does the work of a run. A shard's work prints nothing, since its checkpoint is its output, and gives
/// `Exit::CutShort` if it has not done its share.
pub fn keep<W: Write>(
    checkpoint: Option<&Checkpoint>,
    out: &mut W,
    work: impl FnOnce(&mut W) -> io::Result<Exit>,
) -> io::Result<Exit> {
    let Some(checkpoint) = checkpoint else { return work(out) };
    let outcome = checkpoint.while_saving(|| work(out))?;
    if let Some(shard) = checkpoint.shard() {
        let is_finished = outcome == Exit::Success && !CANCEL.is_cancelled();
        checkpoint.write(out, is_finished, if shard.number() == 1 { &checkpoint.sources } else { &[] })?;
    }
    Ok(outcome)
}

/// Passes on what is printed for a problem, and adds it to a checkpoint too.
pub struct Tee<'a> {
    out: &'a mut dyn Write,
    kept: Option<(&'a Checkpoint, &'static str)>,
    piece: Vec<u8>,
}

impl<'a> Tee<'a> {
    pub fn new(out: &'a mut dyn Write, checkpoint: Option<&'a Checkpoint>, channel: &'static str) -> Tee<'a> {
        Tee { out, kept: checkpoint.map(|checkpoint| (checkpoint, channel)), piece: Vec::new() }
    }

    fn spill(&mut self) -> io::Result<()> {
        let Some((checkpoint, channel)) = self.kept else { return Ok(()) };
        let named =
            |error| atomic_file::named(checkpoint.path.as_deref().unwrap_or(&std::env::temp_dir()), error);
        std::mem::take(&mut self.piece)
            .chunks(PIECE)
            .try_for_each(|piece| checkpoint.answers().add(channel, piece))
            .map_err(named)
    }
}

impl Write for Tee<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes)?;
        self.piece.extend(self.kept.map_or(&[][..], |_| bytes));
        if self.piece.len() >= PIECE {
            self.spill()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().and_then(|()| self.spill())
    }
}
