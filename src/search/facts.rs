//! The costliest things that a search has proved, kept for another run.
//!
//! They go back into the table, which is only a cache. So however few of them a run is given, it finds the
//! answer of a run that had none, and a checkpoint or a shard can cost time but never a solution.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::Count;
use super::table::{Slot, Table};

/// An entry of the table.
#[derive(Clone, Debug)]
pub enum Fact {
    Count(Count),
    Note(u32),
}

/// The nodes that a fact took to prove.
pub type Cost = u64;

/// The cost of a fact that is never to be dropped.
pub const PRICELESS: Cost = Cost::MAX;

/// At first a fact is kept if it cost so much. The price doubles whenever there are too many.
const FIRST_PRICE: Cost = 4096;
const MOST: usize = 8192;

#[derive(Debug)]
pub struct Facts {
    price: AtomicU64,
    /// With how many of them are priceless.
    known: Mutex<(Known, usize)>,
}

type Known = FxHashMap<Slot, (Fact, Cost)>;

impl Default for Facts {
    fn default() -> Facts {
        Facts { price: FIRST_PRICE.into(), known: Mutex::default() }
    }
}

impl Facts {
    /// Keeps a fact if it is worth keeping. It replaces one about the same slot, which it must imply.
    #[inline]
    pub(super) fn offer(&self, slot: Slot, cost: Cost, fact: impl FnOnce() -> Fact) {
        if cost >= self.price.load(Relaxed) {
            self.keep(slot, fact(), cost);
        }
    }

    fn keep(&self, slot: Slot, fact: Fact, cost: Cost) {
        let (known, priceless) = &mut *self.known.lock().expect("no holder panics");
        let before = known.get(&slot).map_or(0, |&(_, cost)| cost);
        *priceless += usize::from(cost == PRICELESS && before != PRICELESS);
        known.insert(slot, (fact, cost.max(before)));
        while known.len() > MOST + *priceless {
            let price = self.price.load(Relaxed).saturating_mul(2);
            self.price.store(price, Relaxed);
            known.retain(|_, (_, cost)| *cost >= price);
        }
    }

    pub(super) fn count(&self, slot: Slot) -> Option<Count> {
        match self.known.lock().expect("no holder panics").0.get(&slot)? {
            (Fact::Count(count), _) => Some(count.clone()),
            (Fact::Note(_), _) => None,
        }
    }

    /// Fills a table. A search that stops at its first solution must meet that itself, so it is only told
    /// where there is none.
    pub(super) fn fill(&self, table: &Table, is_first: bool) {
        for (&slot, (fact, _)) in &self.known.lock().expect("no holder panics").0 {
            match fact {
                Fact::Count(count) if is_first && !count.is_zero() => {}
                Fact::Count(count) => table.put(slot, count),
                Fact::Note(note) => table.put_note(slot, *note),
            }
        }
    }

    /// Each fact with the key that it is about.
    pub fn list(&self) -> Vec<(u128, Fact, Cost)> {
        let (known, _) = &*self.known.lock().expect("no holder panics");
        known.iter().map(|(slot, (fact, cost))| (slot.bits(), fact.clone(), *cost)).collect()
    }

    /// Takes in what [`Facts::list`] gave. Of two notes about one state, the costlier knows more.
    pub fn learn(&self, key: u128, fact: Fact, cost: Cost) {
        let slot = Slot::of_bits(key);
        let known = self.known.lock().expect("no holder panics").0.get(&slot).map(|&(_, cost)| cost);
        if known.is_none_or(|known| known < cost) {
            self.offer(slot, cost, || fact);
        }
    }
}
