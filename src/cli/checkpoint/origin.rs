//! Where a run starts from: the command line, or the shards of an earlier one.

use std::fs::File;
use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use sha2::{Digest, Sha256};

use super::head::Head;
use super::{Checkpoint, Retry};
use crate::cli::atomic_file;
use crate::cli::fault::{Fault, Place};
use crate::cli::flags::CheckpointFlags;
use crate::cli::input::Source;

pub enum Origin {
    /// The command, with the flags that bear on its answer.
    Words(Vec<String>),
    Merged(Box<Checkpoint>),
}

/// The flags that say only where the input and the output are, how much is printed, or what a run may spend.
const MEANS: [&str; 14] = [
    "popeye",
    "files",
    "games",
    "example",
    "html",
    "csv",
    "full",
    "plot",
    "proof",
    "checkpoint",
    "shard",
    "threads",
    "memory",
    "time_limit",
];

impl Origin {
    pub fn of(program: &Command, matches: &ArgMatches) -> Origin {
        let Some((name, matches)) = matches.subcommand() else { return Origin::Words(Vec::new()) };
        let mut words = vec![name.to_string()];
        if !matches.try_contains_id("shard").is_ok_and(|has| has || matches.contains_id("checkpoint")) {
            return Origin::Words(words);
        }
        for flag in program.find_subcommand(name).into_iter().flat_map(|command| command.get_arguments()) {
            let (id, long) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
            if MEANS.contains(&id) || matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            words.extend(matches.get_raw(id).into_iter().flatten().map(|value| {
                match flag.get_action().takes_values() {
                    true => format!("--{long}={}", value.display()),
                    false => format!("--{long}"),
                }
            }));
        }
        words[1..].sort_by_key(|word| word.split('=').next().map(String::from));
        Origin::Words(words)
    }

    /// The checkpoint of the run, if it is to keep one, with what its file holds. The sources become those that
    /// the run is to read.
    pub fn checkpoint(
        self,
        saving: &CheckpointFlags,
        sources: &mut Vec<Source>,
        has_page: bool,
        time_limit: Option<Duration>,
    ) -> Result<Option<Checkpoint>, Fault> {
        let words = match self {
            Origin::Merged(checkpoint) => {
                sources.clone_from(&checkpoint.sources);
                return Ok(Some(*checkpoint));
            }
            Origin::Words(_) if saving.checkpoint.is_none() && saving.shard.is_none() => return Ok(None),
            Origin::Words(words) => words,
        };
        let path = saving.checkpoint.as_deref();
        let place = path.map_or(Place::Flag("--shard"), Place::of);
        if path.is_some_and(|path| path.exists() && !path.is_file()) {
            return Err(place.fault("a checkpoint must be a plain file"));
        }
        let folder = path.map_or_else(std::env::temp_dir, |path| atomic_file::folder(path).into());
        let no_room =
            |error: io::Error| place.fault(format!("cannot keep the work in {}: {error}", folder.display()));
        // The copies can be read twice, and cannot change while the run lasts.
        let mut digests = Sha256::new();
        for source in sources.iter_mut() {
            let file = tempfile::tempfile_in(&folder).map_err(no_room)?;
            let failed =
                |error| Place::File(source.name()).fault(format!("cannot make a copy of it: {error}"));
            digests.update(copy(source.open()?, &file).map_err(failed)?);
            *source = Source::Copy(source.name(), Arc::new(file));
        }
        let head = Head { words, input: hex(digests), has_page, shard: saving.shard };
        let mut checkpoint = Checkpoint::new(head, &folder).map_err(no_room)?;
        (checkpoint.sources, checkpoint.path) = (sources.clone(), path.map(Into::into));
        if let Some(path) = path.filter(|path| path.exists()) {
            let source = Source::Path(path.into());
            let (head, is_finished, file) = Head::open(&source)?;
            let retry = if is_finished {
                Retry::CutShort
            } else {
                Retry::Shorter(time_limit.unwrap_or(Duration::MAX))
            };
            // Damage goes first, since it may be what makes the heads differ.
            checkpoint.load(&source.name(), file, retry).map_err(|why| place.fault(why))?;
            head.difference(&checkpoint.head).map_or(Ok(()), |why| Err(place.fault(why)))?;
        }
        Ok(Some(checkpoint))
    }
}

fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Copies the input, and gives its SHA-256.
fn copy(mut input: impl BufRead, mut file: &File) -> io::Result<String> {
    let mut hash = Sha256::new();
    while let bytes @ [_, ..] = input.fill_buf()? {
        hash.update(bytes);
        let length = file.write_all(bytes).map(|()| bytes.len())?;
        input.consume(length);
    }
    Ok(hex(hash))
}
