//! The transposition table. It holds the number of solutions from a position with a given number of plies left, and
//! what is known of a state in a forced win.
//!
//! It is only a cache. A lost entry costs a second search and never changes an answer.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::Count;
use super::memory::{CacheLine, TableMemory, prefetch};
use crate::board::{Key, Plies};
use crate::search::runtime::{Claim, Memory};

/// What an entry is about: a position, and the number of plies left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// 64 bits of the key. The low ones choose the bucket.
    hash: u64,
    /// 32 more bits of the key, then 8 of the plies left, then 24 zeros where an entry has its count.
    tag: u64,
}

impl Slot {
    #[inline]
    pub fn new(position: Key, left: Plies) -> Slot {
        let key = position.with(left.0.into()).0;
        let slot = Slot::of_state(Key(key));
        Slot { tag: slot.tag | u64::from(left.0.min(255)) << 24, ..slot }
    }

    pub fn bits(self) -> u128 {
        u128::from(self.tag) << 64 | u128::from(self.hash)
    }

    pub fn of_bits(bits: u128) -> Slot {
        Slot { hash: bits as u64, tag: (bits >> 64) as u64 & !LARGE }
    }

    /// The slot for a note. Its tag ends in 32 zeros, where an entry has the note.
    #[inline]
    pub fn of_state(Key(key): Key) -> Slot {
        Slot { hash: key as u64, tag: ((key >> 96) as u64) << 32 }
    }
}

/// Two words: the tag with the count, and the hash exclusive-ored with that, so that halves of
/// different writes do not pass for an entry. A bucket is four entries, in one cache line.
type TableEntry = [AtomicU64; 2];

const _: () = assert!(4 * size_of::<TableEntry>() == size_of::<CacheLine>());

/// The count that stands for any count too large for an entry, and the mask of the count's bits.
const LARGE: u64 = (1 << 24) - 1;

/// A generous size for an entry of `Table::large`, with its share of a map that doubles.
const LARGE_ENTRY: usize = 160;

/// The number of buckets at the start.
const FIRST: usize = 256;

/// Only one store in this many is counted, so that threads seldom touch the shared counter.
const SAMPLE: usize = 32;

/// The hash, and the tag with the count. Both are zero in an unused entry.
#[inline]
fn read([check, data]: &TableEntry) -> (u64, u64) {
    let data = data.load(Relaxed);
    (check.load(Relaxed) ^ data, data)
}

#[inline]
fn write(entry: &TableEntry, (hash, data): (u64, u64)) {
    entry[0].store(hash ^ data, Relaxed);
    entry[1].store(data, Relaxed);
}

/// A lock-free table of fixed greatest size. It starts on a small part of its memory, and doubles that
/// as the search fills it, so that a small search pays for no more.
pub struct Table {
    memory: TableMemory,
    buckets: AtomicUsize,
    stores: AtomicUsize,
    /// Held while the table grows.
    claim: Mutex<Claim>,
    /// The exact counts that do not fit an entry, while memory lasts.
    large: DashMap<Slot, Count, FxBuildHasher>,
    large_claim: Mutex<(usize, Claim)>,
}

impl Table {
    pub fn new(memory: &Memory) -> Table {
        // The rest of the memory is left for pictures and for the graph of solutions.
        Table::of_size(memory, memory.total() / 8 * 5)
    }

    /// A table that grows to `bytes` at most.
    pub fn of_size(memory: &Memory, bytes: usize) -> Table {
        let most = (bytes / size_of::<CacheLine>()).max(FIRST);
        Table {
            memory: TableMemory::reserve(most, FIRST).expect("the system has 16 KiB of memory to spare"),
            buckets: AtomicUsize::new(FIRST),
            stores: AtomicUsize::new(0),
            claim: Mutex::new(memory.open()),
            large: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 64),
            large_claim: Mutex::new((0, memory.open())),
        }
    }

    /// Linear hashing: when the last doubling is only partial, a bucket that it lacks stays where it was.
    #[inline]
    fn line(&self, slot: Slot) -> &CacheLine {
        let buckets = self.buckets.load(Relaxed);
        let mask = usize::MAX >> (buckets - 1).leading_zeros();
        let index = slot.hash as usize & mask;
        &self.memory.lines()[if index < buckets { index } else { index & mask >> 1 }]
    }

    #[inline]
    pub fn prefetch(&self, slot: Slot) {
        prefetch(self.line(slot));
    }

    /// The slot's entry exclusive-ored with its tag, which leaves the high half zero only if it has one.
    #[inline]
    fn find(&self, slot: Slot) -> u64 {
        let pick = |found, entry| {
            let (hash, data) = read(entry);
            std::hint::select_unpredictable(hash == slot.hash, data, found)
        };
        self.line(slot).as_chunks().0.iter().fold(!slot.tag, pick) ^ slot.tag
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<Count> {
        match self.find(slot) {
            count @ ..LARGE => Some(count.into()),
            LARGE => self.large.get(&slot).map(|count| count.clone()),
            _ => None,
        }
    }

    /// As `get`, but `None` for a count that is too large for an entry.
    #[inline]
    pub fn get_small(&self, slot: Slot) -> Option<u64> {
        Some(self.find(slot)).filter(|&count| count < LARGE)
    }

    #[inline]
    pub fn note(&self, slot: Slot) -> Option<u32> {
        u32::try_from(self.find(slot)).ok()
    }

    /// Stores the result of a search that ran to its end.
    #[inline]
    pub fn put(&self, slot: Slot, count: &Count) {
        let small = count.to_u64().map_or(LARGE, |count| count.min(LARGE));
        if small < LARGE || self.put_large(slot, count) {
            self.put_note(slot, small as u32);
        }
    }

    /// The note's highest byte says how much it is worth keeping.
    #[inline]
    pub fn put_note(&self, slot: Slot, note: u32) {
        // The entry that was cheapest to find gives way: the one with the fewest plies or turns left.
        let worth = |entry: &&TableEntry| match read(entry) {
            (hash, _) if hash == slot.hash => -1,
            (_, data) => i32::from((data >> 24) as u8),
        };
        if let Some(entry) = self.line(slot).as_chunks().0.iter().min_by_key(worth) {
            write(entry, (slot.hash, slot.tag | u64::from(note)));
        }
        if ((slot.tag >> 32) as usize).is_multiple_of(SAMPLE) {
            self.stores.fetch_add(SAMPLE, Relaxed);
            if self.is_crowded() {
                self.grow();
            }
        }
    }

    #[cold]
    fn put_large(&self, slot: Slot, count: &Count) -> bool {
        let mut guard = self.large_claim.lock().expect("no holder panics");
        let (bytes, claim) = &mut *guard;
        let size = LARGE_ENTRY + count.bytes();
        let fits = claim.grow_to(*bytes + size);
        if fits && self.large.insert(slot, count.clone()).is_none() {
            *bytes += size;
        }
        fits
    }

    /// The table doubles when half of it is full. Sooner costs more in fresh pages than it saves, and at five eighths some
    /// searches repeat 15% of their work.
    fn is_crowded(&self) -> bool {
        let buckets = self.buckets.load(Relaxed);
        buckets.is_power_of_two() && self.stores.load(Relaxed) > buckets * 2
    }

    /// Moves into the new buckets the entries that now belong there. Other threads go on meanwhile;
    /// what they store in a bucket that has been copied may be lost.
    #[cold]
    fn grow(&self) {
        let Ok(mut claim) = self.claim.try_lock() else { return };
        let (lines, old) = (self.memory.lines(), self.buckets.load(Relaxed));
        let new = lines.len().min(2 * old);
        if !self.is_crowded() || !claim.grow_to(new * size_of::<CacheLine>()) {
            return;
        }
        self.memory.will_use(new);
        let moves = |entry: &&TableEntry| read(entry).0 as usize & old != 0;
        for (from, to) in lines.iter().zip(&lines[old..new]) {
            from.as_chunks()
                .0
                .iter()
                .filter(moves)
                .zip(to.as_chunks().0)
                .for_each(|(from, to)| write(to, read(from)));
        }
        self.buckets.store(new, Relaxed);
        lines[..new - old]
            .iter()
            .flat_map(|line| line.as_chunks().0)
            .filter(moves)
            .for_each(|entry| write(entry, (0, 0)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(table: &Table, keys: u32) -> usize {
        let key = |n: u32| Key::default().with(n + 2000);
        (0..keys).for_each(|n| table.put(Slot::new(key(n), Plies(3)), &u64::from(n).pow(2).into()));
        let found = (0..keys).filter_map(|n| Some((n, table.get(Slot::new(key(n), Plies(3)))?)));
        assert!((0..keys).all(|n| table.get(Slot::new(key(n), Plies(4))).is_none()));
        found.inspect(|(n, count)| assert_eq!(count.to_u64(), Some(u64::from(*n).pow(2)))).count()
    }

    #[test]
    fn a_growing_table_keeps_nearly_everything() {
        assert!(fill(&Table::new(&Memory::new(64 << 20)), 50_000) > 48_000);
    }

    #[test]
    fn a_full_table_forgets_but_never_lies() {
        let table = Table::new(&Memory::new(100_000));
        assert!((1000..4100).contains(&fill(&table, 50_000)));
        assert!(table.buckets.load(Relaxed) * size_of::<CacheLine>() <= 100_000);
    }
}
