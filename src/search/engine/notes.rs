//! What the engine remembers of the states that it has seen. A lost note costs only time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::TurnPlies;
use super::mates::MateAnswer;
use crate::board::{Key, Ply};
use crate::rules::State;
use crate::search::runtime::{Claim, Memory};

#[derive(Clone, Default)]
pub struct Note {
    /// Whether the chooser can win in this turn.
    pub mate: MateAnswer,
    /// The turn that was best when the state was last searched.
    pub best: Option<TurnPlies>,
}

pub struct Notes {
    map: DashMap<Key, Note, FxBuildHasher>,
    count: AtomicUsize,
    most: usize,
    _claim: Option<Claim>,
}

/// A generous size for a note without its plies, with its share of a map that doubles.
const NOTE_BYTES: usize = 320;

impl Notes {
    /// Notes in an eighth of the memory. `plies` is about the length of a turn.
    pub fn new(memory: &Memory, plies: usize) -> Notes {
        let bytes = memory.total() / 8;
        Notes {
            map: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 64),
            count: AtomicUsize::new(0),
            most: bytes / (NOTE_BYTES + 2 * plies * size_of::<Ply>()),
            _claim: memory.claim(bytes),
        }
    }

    pub fn get(&self, state: &State) -> Note {
        self.map.get(&state.key()).map(|note| note.clone()).unwrap_or_default()
    }

    /// When the notes are full they start again, since the latest are the likeliest to serve.
    pub fn change(&self, state: &State, change: impl FnOnce(&mut Note)) {
        let key = state.key();
        if !self.map.contains_key(&key) && self.count.fetch_add(1, Relaxed) >= self.most {
            self.count.store(0, Relaxed);
            self.map.clear();
        }
        change(&mut self.map.entry(key).or_default());
    }
}
