//! The transposition table: how many solutions there are from a position with so many plies left.
//!
//! It is only a cache. A lost entry costs a second search and never changes an answer.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::*};
use std::sync::{Mutex, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::Count;
use super::memory::{Claim, Memory};
use crate::board::{Key, Plies};

/// Two words. `data` holds 32 bits of the key, the plies left and the count; `check` holds 64 more bits
/// of the key, exclusive-ored with `data`, so that halves of different writes do not pass for an entry.
#[derive(Default)]
struct Entry {
    check: AtomicU64,
    data: AtomicU64,
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

const _: () = assert!(size_of::<Bucket>() == 64);

/// The count that stands for any count too large for an entry, and the mask of the count's bits.
const LARGE: u64 = (1 << 24) - 1;
const TAG: u64 = !0 << 32;

/// The buckets of the first segment. Each later one doubles the table.
const FIRST: usize = 256;

/// One store in so many is counted, on behalf of all.
const SAMPLE: usize = 32;

impl Entry {
    /// The key's bits and the data. The data of an unused entry is zero.
    #[inline]
    fn read(&self) -> (u64, u64) {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data, data)
    }

    #[inline]
    fn write(&self, hash: u64, data: u64) {
        self.data.store(data, Relaxed);
        self.check.store(hash ^ data, Relaxed);
    }
}

/// A lock-free table that starts small and doubles, up to a fixed size, as the search fills it.
pub struct Table {
    segments: [OnceLock<Box<[Bucket]>>; 32],
    buckets: AtomicUsize,
    stores: AtomicUsize,
    /// Held while the table grows; `None` once it cannot.
    growth: Mutex<Option<usize>>,
    claim: Mutex<Claim>,
    /// The exact counts that do not fit an entry, while memory lasts.
    large: DashMap<Key, Count, FxBuildHasher>,
    large_claim: Mutex<(usize, Claim)>,
}

/// A generous size for an entry of `Table::large`, with its share of a map that doubles.
const LARGE_ENTRY: usize = 160;

impl Table {
    pub fn new(memory: &Memory) -> Table {
        let segments: [OnceLock<_>; 32] = Default::default();
        segments[0].get_or_init(|| (0..FIRST).map(|_| Bucket::default()).collect());
        // The rest of the memory is left for pictures and for the graph of solutions.
        let most = memory.total() / 8 * 5 / size_of::<Bucket>();
        Table {
            segments,
            buckets: AtomicUsize::new(FIRST),
            stores: AtomicUsize::new(0),
            growth: Mutex::new(Some(most)),
            claim: Mutex::new(memory.open()),
            large: DashMap::default(),
            large_claim: Mutex::new((0, memory.open())),
        }
    }

    /// Linear hashing: a bucket that a part-size last segment lacks stays where it was before.
    #[inline]
    fn index(hash: u64, buckets: usize) -> usize {
        let mask = usize::MAX >> (buckets - 1).leading_zeros();
        let index = hash as usize & mask;
        if index < buckets { index } else { index & mask >> 1 }
    }

    #[inline]
    fn at(&self, index: usize) -> &[Entry; 4] {
        let segment = (usize::BITS - (index / FIRST).leading_zeros()) as usize;
        let start = ((FIRST / 2) << segment) & !(FIRST - 1);
        &self.segments[segment].get().expect("a segment is made before it is counted")[index - start].0
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &[Entry; 4] {
        self.at(Table::index(hash, self.buckets.load(Acquire)))
    }

    #[inline]
    pub fn get(&self, position: Key, left: Plies) -> Option<Count> {
        let key = position.with(left.0.into());
        let (hash, tag) = (key.0 as u64, (key.0 >> 64) as u64 & TAG);
        let (_, data) = self
            .bucket(hash)
            .iter()
            .map(Entry::read)
            .find(|&(found, data)| found == hash && data & TAG == tag)?;
        match data & LARGE {
            LARGE => self.large.get(&key).map(|count| count.clone()),
            count => Some(count.into()),
        }
    }

    /// Stores the result of a search that ran to its end.
    #[inline]
    pub fn put(&self, position: Key, left: Plies, count: &Count) {
        let key = position.with(left.0.into());
        let (hash, tag) = (key.0 as u64, (key.0 >> 64) as u64 & TAG);
        let small = count.to_u64().map_or(LARGE, |count| count.min(LARGE));
        if small == LARGE && !self.put_large(key, count) {
            return;
        }
        // The entry that was cheapest to find gives way: the one with the fewest plies left.
        let worth = |entry: &&Entry| match entry.read() {
            (found, _) if found == hash => 0,
            (_, data) => data as u32 >> 24,
        };
        if let Some(entry) = self.bucket(hash).iter().min_by_key(worth) {
            entry.write(hash, tag | u64::from(left.0.min(255)) << 24 | small);
        }
        if ((tag >> 32) as usize).is_multiple_of(SAMPLE)
            && self.stores.fetch_add(SAMPLE, Relaxed) > self.buckets.load(Relaxed) * 3 / 2
        {
            self.grow();
        }
    }

    #[cold]
    fn put_large(&self, key: Key, count: &Count) -> bool {
        let mut guard = self.large_claim.lock().expect("no holder panics");
        let (entries, claim) = &mut *guard;
        let fits = claim.grow_to((*entries + 1) * LARGE_ENTRY);
        if fits && self.large.insert(key, count.clone()).is_none() {
            *entries += 1;
        }
        fits
    }

    /// Adds a segment and moves into it the entries that now belong there. Other threads go on
    /// meanwhile; what they store in a bucket that has been copied may be lost.
    #[cold]
    fn grow(&self) {
        let Ok(mut growth) = self.growth.try_lock() else { return };
        let old = self.buckets.load(Relaxed);
        if self.stores.load(Relaxed) <= old * 3 / 2 {
            return;
        }
        let Some(most) = growth.take() else { return };
        let new = most.min(2 * old);
        let mut segment = Vec::new();
        if new <= old
            || !self.claim.lock().expect("no holder panics").grow_to(new * size_of::<Bucket>())
            || segment.try_reserve_exact(new - old).is_err()
        {
            return;
        }
        let moves = |entry: &&Entry| entry.read().0 as usize & old != 0;
        segment.extend((0..new - old).map(|index| {
            let bucket = Bucket::default();
            for (from, to) in self.at(index).iter().filter(moves).zip(&bucket.0) {
                let (hash, data) = from.read();
                to.write(hash, data);
            }
            bucket
        }));
        self.segments[(old / FIRST).ilog2() as usize + 1].get_or_init(|| segment.into_boxed_slice());
        self.buckets.store(new, Release);
        (0..new - old).flat_map(|index| self.at(index)).filter(moves).for_each(|entry| entry.write(0, 0));
        *growth = (new < most).then_some(most);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(table: &Table, keys: u32) -> usize {
        let key = |n: u32| Key::default().with(n + 2000);
        (0..keys).for_each(|n| table.put(key(n), Plies(3), &u64::from(n).pow(2).into()));
        let found = (0..keys).filter_map(|n| Some((n, table.get(key(n), Plies(3))?)));
        assert!((0..keys).all(|n| table.get(key(n), Plies(4)).is_none()));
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
        assert!(table.buckets.load(Relaxed) * size_of::<Bucket>() <= 100_000);
    }
}
