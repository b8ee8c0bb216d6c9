//! The many small jobs of a study, side by side.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::journal::Stored;
use super::{Options, Solver};
use crate::search::{Control, Progress};

/// The memory of one job.
const JOB_BYTES: usize = 48 << 20;

/// The means of one job.
pub struct Bench<'a> {
    bytes: usize,
    options: &'a Options,
}

impl Bench<'_> {
    /// Runs a search on this thread, for so many nodes at most.
    pub fn with_budget<T>(&self, budget: u64, search: impl FnOnce(&Control) -> T) -> T {
        let progress = Progress::default();
        let mut control =
            Control::new(1, self.bytes, None, self.options.cuts, &progress, &self.options.cancel);
        control.budget = budget;
        search(&control)
    }

    pub fn is_cancelled(&self) -> bool {
        self.options.cancel.is_cancelled()
    }
}

impl Solver {
    /// Does the numbered jobs of a stage side by side. Each has one thread and the same memory however many
    /// threads there are, so what it finds within a budget of nodes is the same too. A job has no result if it was
    /// cancelled, or is another share's. `name` tells the stage from that of any other study in the journal.
    pub(super) fn run_jobs<T: Stored + Send>(
        &self,
        [stage, name]: [String; 2],
        jobs: usize,
        work: impl Fn(usize, &Bench) -> T + Sync,
    ) -> Vec<Option<T>> {
        self.progress().begin_stage(stage, jobs);
        let bench = &Bench { bytes: self.bytes.min(JOB_BYTES), options: &self.options };
        let journal = self.options.journal.as_ref();
        let result = |job| {
            self.progress().finish_first_ply();
            journal.and_then(|journal| journal.recall(&name, job)).or_else(|| {
                let result = (self.is_to_do(job) && !bench.is_cancelled()).then(|| work(job, bench));
                let result = result.filter(|_| !bench.is_cancelled())?;
                journal.inspect(|journal| journal.note(&name, job, &result.store()));
                Some(result)
            })
        };
        let (next, workers) = (AtomicUsize::new(0), self.bytes / bench.bytes);
        let take_jobs = |_| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
            Vec::from_iter(taken.map(|job| (job, result(job))))
        };
        let mut done = self.on_threads(false, |threads| match threads.min(workers) {
            1 => take_jobs(0),
            workers => (0..workers).into_par_iter().with_max_len(1).flat_map_iter(take_jobs).collect(),
        });
        done.sort_by_key(|&(job, _)| job);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// Whether a job is not another share's.
    pub(super) fn is_to_do(&self, job: usize) -> bool {
        self.options.journal.as_ref().and_then(|journal| journal.share).is_none_or(|share| share.has(job))
    }
}
