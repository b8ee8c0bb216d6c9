//! Where a run starts from: the command line, or the shards of an earlier one.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use super::file::{CheckpointReader, Hashing, Head};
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

/// The flags that say only where the input and the output are, or what a run may spend.
const MEANS: [&str; 12] = [
    "files",
    "games",
    "example",
    "html",
    "csv",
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

    /// The checkpoint of the run, if it is to keep one, with what its checkpoint holds. The sources become those that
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
        let mut digests = Hashing::new(io::sink());
        for source in sources.iter_mut() {
            let (mut input, mut copy) =
                (source.open()?, Hashing::new(tempfile::tempfile_in(&folder).map_err(no_room)?));
            let failed =
                |error| Place::File(source.name()).fault(format!("cannot make a copy of it: {error}"));
            io::copy(&mut input, &mut copy)
                .and_then(|_| digests.write_all(copy.digest().as_bytes()))
                .map_err(failed)?;
            *source = Source::Copy(source.name(), Arc::new(copy.0));
        }
        let head = Head { words, input: digests.digest(), has_page, shard: saving.shard };
        let mut checkpoint = Checkpoint::new(head, &folder).map_err(no_room)?;
        (checkpoint.sources, checkpoint.path) = (sources.clone(), path.map(Into::into));
        if let Some(path) = path.filter(|path| path.exists()) {
            let reader =
                CheckpointReader::open(Source::Path(path.into()).open()?).map_err(|why| place.fault(why))?;
            let difference = reader.head.difference(&checkpoint.head);
            let retry = if reader.is_finished {
                Retry::All
            } else {
                Retry::Shorter(time_limit.unwrap_or(Duration::MAX))
            };
            // Damage goes first, since it may be what makes the heads differ.
            checkpoint
                .load(reader, retry)
                .and(difference.map_or(Ok(()), Err))
                .map_err(|why| place.fault(why))?;
        }
        Ok(Some(checkpoint))
    }
}
