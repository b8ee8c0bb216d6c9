//! An exact set of positions.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::DashSet;
use rustc_hash::FxBuildHasher;

use crate::board::Key;
use crate::search::runtime::{Claim, Memory, Stop};

/// A set of keys that threads share, within the search's memory.
pub struct KeySet {
    keys: DashSet<Key, FxBuildHasher>,
    /// One key in `SAMPLE` is counted, on behalf of all.
    size: AtomicUsize,
    claim: Mutex<Claim>,
}

const SAMPLE: usize = 1024;

/// A key in a shard that has just doubled.
const KEY_BYTES: usize = 40;

impl KeySet {
    pub fn new(memory: &Memory) -> KeySet {
        KeySet { keys: DashSet::default(), size: AtomicUsize::new(0), claim: Mutex::new(memory.open()) }
    }

    /// Whether the key is new. It stops when the memory is full.
    #[inline]
    pub fn insert(&self, key: Key) -> Result<bool, Stop> {
        let is_new = self.keys.insert(key);
        if is_new && ((key.0 >> 64) as usize).is_multiple_of(SAMPLE) {
            let size = self.size.fetch_add(SAMPLE, Relaxed) + SAMPLE;
            self.claim.lock().expect("no holder panics").require(size * KEY_BYTES)?;
        }
        Ok(is_new)
    }
}
