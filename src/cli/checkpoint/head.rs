//! Which run a checkpoint or a shard is from.

use serde_json::{Value, json};
use seriatim::{SavedWork, Share};

use crate::cli::fault::{Fault, Place};
use crate::cli::input::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// The command, with the flags that bear on its answer.
    pub words: Vec<String>,
    /// The SHA-256 of its input.
    pub input: String,
    pub has_page: bool,
    pub shard: Option<Share>,
}

impl Head {
    pub fn command(&self) -> String {
        let shard = self.shard.map(|shard| format!(" --shard={shard}")).unwrap_or_default();
        format!("seriatim {}{shard}{}", self.words.join(" "), if self.has_page { " --html" } else { "" })
    }

    /// How this run differs from another, if it does.
    pub fn difference(&self, other: &Head) -> Option<String> {
        if self.command() != other.command() {
            return Some(format!("it is for another run: `{}`, not `{}`", self.command(), other.command()));
        }
        (self != other).then(|| "it is for other problems: the input is not the same".into())
    }

    /// `is_finished` says that the run has come to its end.
    pub fn to_json(&self, is_finished: bool) -> Value {
        let (Head { words, input, has_page, .. }, shard) = (self, self.shard.map(|shard| shard.to_string()));
        json!({"words": words, "input": input, "page": has_page, "shard": shard, "finished": is_finished})
    }

    /// A file's head, whether its run came to its end, and the rest of it.
    pub fn open(source: &Source) -> Result<(Head, bool, SavedWork<'static>), Fault> {
        let place = Place::File(source.name());
        let file = SavedWork::open(source.open()?).map_err(|error| place.fault(error))?;
        let read = |row: &Value| {
            let shard = row["shard"].as_str().map(str::parse).transpose().ok()?;
            let words = serde_json::from_value(row["words"].clone()).ok()?;
            let head =
                Head { words, input: row["input"].as_str()?.into(), has_page: row["page"].as_bool()?, shard };
            Some((head, row["finished"].as_bool()?))
        };
        let stranger = || place.fault("it is no checkpoint or shard of `solve`, `verify` or `taylor`");
        read(file.head()).map(|(head, is_finished)| (head, is_finished, file)).ok_or_else(stranger)
    }
}
