//! The many small jobs of a study, side by side.

use std::time::Duration;

use web_time::Instant;

use super::journal::Stored;
use super::{Options, Solver};
use crate::search::{Control, Limits, Progress, parallel};

/// The memory of one job.
const JOB_BYTES: usize = 48 << 20;

/// The means of one job.
#[derive(Clone, Copy)]
pub struct JobLimits<'a> {
    pub bytes: usize,
    options: &'a Options,
    pub deadline: Option<Instant>,
}

impl JobLimits<'_> {
    /// Runs a search on this thread, for `budget` nodes at most.
    pub fn with_budget<T>(&self, budget: u64, search: impl FnOnce(&Control) -> T) -> T {
        let progress = Progress::default();
        let mut limits = Limits::new(1, self.bytes, &progress, &self.options.cancel);
        (limits.budget, limits.deadline) = (budget, self.deadline);
        search(&Control::new(limits, self.options.cuts))
    }

    /// The same means, for so long from now.
    pub fn lasting(self, limit: Option<Duration>) -> Self {
        JobLimits { deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..self }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn is_cancelled(&self) -> bool {
        self.options.cancel.is_cancelled()
    }
}

impl Solver {
    /// Does the numbered jobs of a stage side by side. Each has one thread and the same memory however many
    /// threads there are, so what it finds within a budget of nodes is the same too. A job has no result if it was
    /// cancelled, or is another share's. `name` tells the stage from that of any other study in the journal.
    pub(crate) fn run_jobs<T: Stored + Send>(
        &self,
        [stage, name]: [String; 2],
        jobs: usize,
        work: impl Fn(usize, &JobLimits) -> T + Sync,
    ) -> Vec<Option<T>> {
        self.progress().begin_stage(stage, jobs);
        let limits = &self.job_limits();
        let journal = self.options.journal.as_ref();
        let result = |&job: &usize| {
            self.progress().finish_step();
            journal.and_then(|journal| journal.recall(&name, job)).or_else(|| {
                let result = (self.is_to_do(job) && !limits.is_cancelled()).then(|| work(job, limits));
                let result = result.filter(|_| !limits.is_cancelled())?;
                journal.inspect(|journal| journal.note(&name, job, &result.store()));
                Some(result)
            })
        };

        self.on_threads(false, |threads| {
            parallel::map(threads.min(self.most_jobs()), &Vec::from_iter(0..jobs), result)
        })
    }

    pub(crate) fn job_limits(&self) -> JobLimits<'_> {
        JobLimits { bytes: self.bytes.min(JOB_BYTES), options: &self.options, deadline: None }
    }

    /// How many jobs the memory holds at once.
    pub(crate) fn most_jobs(&self) -> usize {
        self.bytes / self.job_limits().bytes
    }

    /// Whether this run is to do the job, and not leave it to another shard.
    pub(crate) fn is_to_do(&self, job: usize) -> bool {
        self.options.journal.as_ref().and_then(|journal| journal.share).is_none_or(|share| share.has(job))
    }
}
