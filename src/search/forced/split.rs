//! Sharing out the children of a node among threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::worker::{Pick, Watch, Worker};
use crate::search::{Stop, parallel};

impl Worker<'_> {
    /// What `try_item` gives for an item, if it gives something for any: with `Pick::Steady`, for the first.
    /// If `shares`, idle threads help with all the items but the first, which most often serves.
    #[inline]
    pub fn find<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        pick: Pick,
        shares: bool,
        try_item: impl Fn(&mut Worker, &I) -> Result<Option<T>, Stop> + Sync,
    ) -> Result<Option<T>, Stop> {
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
        work: impl Fn(&mut Worker, &I) -> Result<T, Stop> + Sync,
    ) -> (Vec<Option<T>>, Result<(), Stop>) {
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
        try_item: &(impl Fn(&mut Worker, &I) -> Result<Option<T>, Stop> + Sync),
    ) -> Result<Option<T>, Stop> {
        let Worker { prover, watch: above, until, spare, circle, .. } = *self;
        let (best, outcome) = (AtomicUsize::new(NONE), Mutex::new((None, None)));
        let own = Mutex::new(Some(&mut *self.history));
        parallel::share(prover.control.threads, items.len(), |queue| {
            let work = |history: &mut _| {
                for index in queue {
                    let watch =
                        Watch { above, best: &best, bar: if pick == Pick::Steady { index } else { NONE } };
                    let tried = try_item(
                        &mut Worker { prover, history, watch: Some(&watch), until, spare, circle },
                        &items[index],
                    );
                    let Some(tried) = tried.transpose() else { continue };
                    queue.close();
                    let (found, stopped) = &mut *outcome.lock().expect("no holder panics");
                    match tried {
                        Ok(result) if best.fetch_min(index, Relaxed) > index => *found = Some(result),
                        Err(stop) if stopped.is_none_or(|(first, _)| index < first) => {
                            *stopped = Some((index, stop))
                        }
                        _ => {}
                    }
                }
            };
            let history = own.lock().expect("no holder panics").take();
            match history {
                Some(history) => work(history),
                None => prover.with_history(work),
            }
        });
        // A child that was stopped is unknown, so it matters unless another has made it needless.
        match (best.into_inner(), outcome.into_inner().expect("no holder panics")) {
            (best, (_, Some((index, stop)))) if index < best && (best == NONE || pick == Pick::Steady) => {
                Err(stop)
            }
            (_, (found, _)) => Ok(found),
        }
    }
}

const NONE: usize = usize::MAX;
