//! Joining the shards of a run, and refusing any set but the whole.

use std::collections::BTreeMap;

use super::head::Head;
use super::{Checkpoint, Retry};
use crate::cli::fault::{Fault, Place};
use crate::cli::input::Source;

/// The checkpoint of the whole run, and its command.
pub fn merge(sources: &[Source]) -> Result<(Checkpoint, Vec<String>), Fault> {
    let (mut whole, mut names): (Option<(Checkpoint, usize, String)>, _) = (None, BTreeMap::new());
    for source in sources {
        let fault = |why: String| Place::File(source.name()).fault(why);
        let (mut head, is_finished, file) = Head::open(source)?;
        let shard = head.shard.take().ok_or_else(|| fault("it is a checkpoint, and no shard".into()))?;
        let (checkpoint, count, first) = match &mut whole {
            Some(whole) => whole,
            none => {
                let checkpoint = Checkpoint::new(head.clone(), &std::env::temp_dir())
                    .map_err(|error| fault(error.to_string()))?;
                none.insert((checkpoint, shard.of(), source.name()))
            }
        };
        let carried = checkpoint.load(&source.name(), file, Retry::None).map_err(fault)?;
        let foreign = head.difference(&checkpoint.head).or_else(|| {
            (shard.of() != *count).then(|| format!("it is one of {} shards, not of {count}", shard.of()))
        });
        if let Some(why) = foreign {
            return Err(fault(format!("it is foreign to {first}: {why}")));
        }
        if let Some(other) = names.insert(shard.number(), source.name()) {
            return Err(fault(format!("shard {shard} is repeated: {other} is that one too")));
        }
        if !is_finished {
            return Err(fault(format!("shard {shard} was cut short: run it again")));
        }
        checkpoint.sources.extend(carried);
    }
    let (checkpoint, count, _) = whole.ok_or_else(|| Place::Flag("merge").fault("give the shards"))?;
    let missing =
        (1..=count).filter(|number| !names.contains_key(number)).map(|number| format!("{number}/{count}"));
    match &Vec::from_iter(missing)[..] {
        [] => {
            let words = checkpoint.head.words.clone();
            Ok((checkpoint, words))
        }
        [one] => Err(Place::Flag("merge").fault(format!("shard {one} is missing"))),
        many => Err(Place::Flag("merge").fault(format!("shards {} are missing", many.join(", ")))),
    }
}
