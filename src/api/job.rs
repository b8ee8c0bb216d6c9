//! One search of the board's while it runs, and what it tells the page.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::analysis::{Mistakes, PuzzleGame};
use super::composing::{Marks, PartVerdict, Settings};
use super::{Refusal, Search};
use crate::play::Advice;
use crate::solve::{Card, Options, Solver};

/// What a search tells the page. In JSON it is an object whose first key tells the kind.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// The number by which the page can stop the search. It comes first.
    Search(u64),
    /// How far the search has got.
    Progress {
        /// The time so far.
        #[serde(serialize_with = "super::seconds")]
        seconds: Duration,
        /// The positions that it has examined.
        nodes: u64,
        /// How much of its present stage is done, from 0 to 1.
        fraction: f64,
        /// That stage, in words.
        stage: String,
    },
    /// The best advice so far.
    Advice(Box<Advice>),
    /// The puzzles of a game.
    Puzzles(Vec<PuzzleGame>),
    /// How many cards will follow: one for each twin, set play and duplex of the problem.
    Parts(usize),
    /// The solutions that have been found of the part in hand.
    SoFar(Box<Card>),
    /// The lines and remarks of one of those parts.
    Card(Box<Card>),
    /// The verdict on the part whose card came last.
    Verdict(PartVerdict),
    /// What a search that was cut short has proved, for another to go on from.
    Work(String),
    /// The search is over. Either this or an error comes last.
    End(JobEnd),
    /// The request is refused.
    Error(Refusal),
    /// The mistakes of a game.
    #[serde(untagged)]
    Mistakes(Mistakes),
    /// The verdicts on one problem of a collection.
    #[serde(untagged)]
    Verdicts(Marks),
    /// The sound settings of a problem.
    #[serde(untagged)]
    Mended(Settings),
}

/// Why a search is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JobEnd {
    /// It has done its work.
    Done,
    /// It was cancelled.
    Stopped,
    /// Its time ran out.
    Time,
}

/// One [`Search`]. One thread runs it, and another may watch its progress.
pub struct Job {
    options: Options,
    listener: Box<dyn Fn(Event) + Send + Sync>,
    started: Instant,
    /// The solver that is at work now.
    solver: Mutex<Option<Arc<Solver>>>,
}

impl Job {
    /// A job that keeps within `options`, and hands each event to `listener`.
    pub fn new(options: Options, listener: impl Fn(Event) + Send + Sync + 'static) -> Job {
        Job { options, listener: Box::new(listener), started: Instant::now(), solver: Mutex::default() }
    }

    /// Does the search, and gives its last event.
    pub fn run(&self, search: Search) -> Event {
        match search.run(self) {
            Err(refusal) => Event::Error(refusal),
            Ok(()) if self.options.time_limit.is_some_and(|it| self.started.elapsed() >= it) => {
                Event::End(JobEnd::Time)
            }
            Ok(()) => Event::End(if self.is_stopped() { JobEnd::Stopped } else { JobEnd::Done }),
        }
    }

    /// An [`Event::Progress`] for this moment.
    pub fn progress(&self) -> Event {
        let solver = self.solver.lock().expect("no holder panics");
        let progress = solver.as_ref().map(|solver| solver.progress());
        let (nodes, fraction, stage) =
            progress.map(|it| (it.nodes(), it.fraction(), it.stage())).unwrap_or_default();
        Event::Progress { seconds: self.started.elapsed(), nodes, fraction, stage }
    }

    /// A solver with the job's options as `adjust` changes them. Its time limit can be shortened, but not lengthened.
    pub(super) fn solver(&self, adjust: impl FnOnce(&mut Options)) -> Arc<Solver> {
        let mut options = self.options.clone();
        adjust(&mut options);
        options.time_limit = options.time_limit.into_iter().chain(self.options.time_limit).min();
        self.solver.lock().expect("no holder panics").insert(Arc::new(Solver::new(options))).clone()
    }

    pub(super) fn send(&self, event: Event) {
        (self.listener)(event);
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.options.cancel.is_cancelled()
    }
}
