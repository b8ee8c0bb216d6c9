//! The costliest things that a search has proved, kept for another run.
//!
//! They go back into the table, which is only a cache. So however few of them a run is given, it finds the
//! answer of a run that had none, and a checkpoint or a shard can cost time but never a solution.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::{Count, Slot, Table};

/// An entry of the table.
#[derive(Clone, Debug)]
pub enum SavedEntry {
    Count(Count),
    Note(u32),
}

/// The nodes that an entry took to prove.
pub type Cost = u64;

/// The cost of an entry that is never to be dropped.
pub const ALWAYS_KEPT: Cost = Cost::MAX;

/// An entry is kept if it cost at least a threshold of nodes, which doubles whenever there are more than `MOST`
/// entries. That keeps a checkpoint under 1 MB.
const FIRST_THRESHOLD: Cost = 4096;
const MOST: usize = 8192;

#[derive(Debug)]
pub struct SavedEntries {
    threshold: AtomicU64,
    /// The entries, and how many of them are always kept.
    known: Mutex<(Known, usize)>,
}

type Known = FxHashMap<Slot, (SavedEntry, Cost)>;

impl Default for SavedEntries {
    fn default() -> SavedEntries {
        SavedEntries { threshold: FIRST_THRESHOLD.into(), known: Mutex::default() }
    }
}

impl SavedEntries {
    /// Keeps an entry if it is worth keeping. It replaces one about the same slot, which it must imply.
    #[inline]
    pub fn offer(&self, slot: Slot, cost: Cost, entry: impl FnOnce() -> SavedEntry) {
        if cost >= self.threshold.load(Relaxed) {
            self.keep(slot, entry(), cost);
        }
    }

    fn keep(&self, slot: Slot, entry: SavedEntry, cost: Cost) {
        let (known, pinned) = &mut *self.known.lock().expect("no holder panics");
        let before = known.get(&slot).map_or(0, |&(_, cost)| cost);
        *pinned += usize::from(cost == ALWAYS_KEPT && before != ALWAYS_KEPT);
        known.insert(slot, (entry, cost.max(before)));
        while known.len() > MOST + *pinned {
            let threshold = self.threshold.load(Relaxed).saturating_mul(2);
            self.threshold.store(threshold, Relaxed);
            known.retain(|_, (_, cost)| *cost >= threshold);
        }
    }

    pub fn count(&self, slot: Slot) -> Option<Count> {
        match self.known.lock().expect("no holder panics").0.get(&slot)? {
            (SavedEntry::Count(count), _) => Some(count.clone()),
            (SavedEntry::Note(_), _) => None,
        }
    }

    /// Fills a table. A search that stops at its first solution must meet that itself, so it is only told
    /// where there is none.
    pub fn fill(&self, table: &Table, is_first: bool) {
        for (&slot, (entry, _)) in &self.known.lock().expect("no holder panics").0 {
            match entry {
                SavedEntry::Count(count) if is_first && !count.is_zero() => {}
                SavedEntry::Count(count) => table.put(slot, count),
                SavedEntry::Note(note) => table.put_note(slot, *note),
            }
        }
    }

    /// Each entry with the key that it is about.
    pub fn list(&self) -> Vec<(u128, SavedEntry, Cost)> {
        let (known, _) = &*self.known.lock().expect("no holder panics");
        known.iter().map(|(slot, (entry, cost))| (slot.bits(), entry.clone(), *cost)).collect()
    }

    /// Takes in what [`SavedEntries::list`] gave. Of two notes about one state, the costlier knows more.
    pub fn learn(&self, key: u128, entry: SavedEntry, cost: Cost) {
        let slot = Slot::of_bits(key);
        let known = self.known.lock().expect("no holder panics").0.get(&slot).map(|&(_, cost)| cost);
        if known.is_none_or(|known| known < cost) {
            self.offer(slot, cost, || entry);
        }
    }
}
