//! Sharing out the children of a node among threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::lore::Lore;
use super::worker::{Pick, Worker};
use crate::search::Halt;

/// Tells the search of one child when it is no longer needed.
pub struct Watch<'a> {
    above: Option<&'a Watch<'a>>,
    /// The least index of a child that has served.
    best: &'a AtomicUsize,
    /// The child is not needed once `best` is below this.
    bar: usize,
}

impl Watch<'_> {
    pub fn is_settled(&self) -> bool {
        self.best.load(Relaxed) < self.bar || self.above.is_some_and(Watch::is_settled)
    }
}

impl Worker<'_> {
    /// What `try_item` gives for an item, if it gives something for any: with `Pick::Steady`, for the first.
    /// If `shares`, idle threads help with all the items but the first, which most often serves.
    #[inline]
    pub fn find<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        pick: Pick,
        shares: bool,
        try_item: impl Fn(&mut Worker, &I) -> Result<Option<T>, Halt> + Sync,
    ) -> Result<Option<T>, Halt> {
        let shares = shares && self.prover.control.threads > 1 && items.len() > 2;
        let (alone, together) = items.split_at(if shares { 1 } else { items.len() });
        for item in alone {
            if let Some(found) = try_item(self, item)? {
                return Ok(Some(found));
            }
        }
        if shares { self.find_together(together, pick, &try_item) } else { Ok(None) }
    }

    /// Calls `work` on every item, on all threads, and gives the results of those that finished, in order.
    pub fn map<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> Result<T, Halt> + Sync,
    ) -> (Vec<Option<T>>, Result<(), Halt>) {
        let results = Mutex::new(Vec::from_iter(items.iter().map(|_| None)));
        let ended =
            self.find(&Vec::from_iter(items.iter().enumerate()), Pick::Any, true, |worker, (index, item)| {
                let result = work(worker, item)?;
                results.lock().expect("no holder panics")[*index] = Some(result);
                Ok(None::<()>)
            });
        (results.into_inner().expect("no holder panics"), ended.map(|_| ()))
    }

    /// The threads take the items in order, so the likeliest are still tried first.
    fn find_together<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        pick: Pick,
        try_item: &(impl Fn(&mut Worker, &I) -> Result<Option<T>, Halt> + Sync),
    ) -> Result<Option<T>, Halt> {
        let (prover, above) = (self.prover, self.watch);
        let (next, best, halted) = (AtomicUsize::new(0), AtomicUsize::new(NONE), AtomicUsize::new(NONE));
        let found = Mutex::new(None);
        let has_work = || next.load(Relaxed) < items.len() && best.load(Relaxed) == NONE;
        let work = |lore: &mut Lore| {
            while has_work() {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                let watch =
                    Watch { above, best: &best, bar: if pick == Pick::Steady { index } else { NONE } };
                match try_item(&mut Worker { prover, lore, watch: Some(&watch) }, item) {
                    Ok(None) => {}
                    Ok(Some(result)) => {
                        let mut found = found.lock().expect("no holder panics");
                        if best.fetch_min(index, Relaxed) > index {
                            *found = Some(result);
                        }
                    }
                    Err(Halt) => {
                        halted.fetch_min(index, Relaxed);
                        break;
                    }
                }
            }
        };
        rayon::in_place_scope(|scope| {
            for _ in 1..prover.control.threads.min(items.len()) {
                scope.spawn(|_| {
                    if has_work() {
                        prover.with_lore(work);
                    }
                });
            }
            work(self.lore);
        });
        // A child that was stopped is unknown, so it matters unless another has made it needless.
        let (best, halted) = (best.into_inner(), halted.into_inner());
        if halted < best && (best == NONE || pick == Pick::Steady) {
            return Err(Halt);
        }
        Ok(found.into_inner().expect("no holder panics"))
    }
}

const NONE: usize = usize::MAX;
