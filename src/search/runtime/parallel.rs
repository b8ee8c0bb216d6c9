//! Sharing work among threads. There is one scheme: they take numbered items from a queue, in order.
//!
//! The caller works too, and a helper joins only if its thread is idle. Calls may nest, so a search shares out
//! every node near its root, and a thread that runs out of work finds more in the subtree of another.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Stop;

/// The numbers of the items that no thread has taken yet.
pub struct Queue {
    next: AtomicUsize,
    end: AtomicUsize,
}

impl Queue {
    /// Hands out no more.
    pub fn close(&self) {
        self.end.store(0, Relaxed);
    }
}

impl Iterator for &Queue {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&item| item < self.end.load(Relaxed))
    }
}

/// Calls `work` on this thread, and on up to `threads - 1` others while any of the items are left.
pub fn share(threads: usize, items: usize, work: impl Fn(&Queue) + Sync) {
    let queue = &Queue { next: AtomicUsize::new(0), end: AtomicUsize::new(items) };
    if threads.min(items) <= 1 {
        return work(queue);
    }
    rayon::in_place_scope(|scope| {
        for _ in 1..threads.min(items) {
            scope.spawn(|_| {
                if queue.next.load(Relaxed) < queue.end.load(Relaxed) {
                    work(queue);
                }
            });
        }
        work(queue);
    });
}

/// Runs `work` on every item until one is stopped. It returns each item's result, if it has one, and the cause of the
/// stop. Each thread makes one `worker` for all its items.
pub fn try_map<W, I: Sync, T: Send>(
    threads: usize,
    items: &[I],
    worker: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, &I) -> Result<T, Stop> + Sync,
) -> (Vec<Option<T>>, Result<(), Stop>) {
    let results = Mutex::new((Vec::from_iter(items.iter().map(|_| None)), Ok(())));
    share(threads, items.len(), |queue| {
        let mut worker = worker();
        for index in queue {
            let result = work(&mut worker, &items[index]).inspect_err(|_| queue.close());
            let (results, ended) = &mut *results.lock().expect("no holder panics");
            (results[index], *ended) = match result {
                Ok(result) => (Some(result), *ended),
                Err(stop) => (None, ended.and(Err(stop))),
            };
        }
    });
    results.into_inner().expect("no holder panics")
}

/// As `try_map`, but a stop discards all the results.
pub fn try_all<W, I: Sync, T: Send>(
    threads: usize,
    items: &[I],
    worker: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, &I) -> Result<T, Stop> + Sync,
) -> Result<Vec<T>, Stop> {
    let (results, ended) = try_map(threads, items, worker, work);
    ended.map(|()| results.into_iter().flatten().collect())
}

/// The result of each item, in order.
pub fn map<I: Sync, T: Send>(threads: usize, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    try_map(threads, items, || (), |(), item| Ok(work(item))).0.into_iter().flatten().collect()
}
