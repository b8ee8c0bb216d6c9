//! Why a search stops.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A search has stopped before its end, so what it was working out is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was stopped")]
pub enum Stop {
    /// The deadline has passed, or the budget of nodes is spent.
    OutOfTime,
    OutOfMemory,
    Cancelled,
    /// The work is no longer wanted: its caller has had enough, or another thread has found the answer.
    Enough,
}

/// A search that writes as it goes returns a stop as an I/O error. [`Stop::split`] separates the two again.
impl From<Stop> for io::Error {
    fn from(stop: Stop) -> io::Error {
        io::Error::other(stop)
    }
}

impl Stop {
    pub fn ending(self) -> Ending {
        match self {
            Stop::OutOfTime => Ending::OutOfTime,
            Stop::OutOfMemory => Ending::OutOfMemory,
            Stop::Cancelled => Ending::Cancelled,
            Stop::Enough => Ending::Stopped,
        }
    }

    /// Separates a failure to write, the outer error, from a stop of the search, the inner one.
    pub fn split<T>(result: io::Result<T>) -> io::Result<Result<T, Stop>> {
        result.map(Ok).or_else(|error| error.downcast().map(Err))
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It ran to its end, so its counts are exact, and a count of zero is a proof.
    Complete,
    /// It found the one solution that was asked for.
    FoundOne,
    /// The time ran out. There may be more solutions than were counted.
    OutOfTime,
    /// A list that has to be held whole outgrew the memory. There may be more than was counted.
    OutOfMemory,
    /// It was [cancelled](Cancel). There may be more solutions than were counted.
    Cancelled,
    /// It had found enough: a flaw for [`UntilUnsound`](crate::Extent::UntilUnsound), or all that the caller would take.
    Stopped,
    /// It ran to its end under [restrictions](crate::Fields::restrictions). There may be keys that they rule out.
    Restricted,
}

impl Ending {
    pub(crate) fn of<T>(result: &Result<T, Stop>) -> Ending {
        result.as_ref().map_or_else(|stop| stop.ending(), |_| Ending::Complete)
    }
}

/// A switch by which any thread can stop a solver. Its clones are the same switch.
///
/// ```
/// use seriatim::{Ending, Options, Problem, Solver};
///
/// let endless = Problem::composed("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "h=9.5")?;
/// let options = Options::default();
/// let cancel = options.cancel.clone();
/// let solving = std::thread::spawn(move || Solver::new(options).solve(&endless));
/// cancel.cancel();
/// assert_eq!(solving.join().unwrap().ending(), Ending::Cancelled);
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    is_cancelled: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    poll: Option<fn() -> bool>,
}

impl Cancel {
    /// A switch for a program that has no second thread to throw it. The search calls `poll` very often, and the switch
    /// is thrown once that returns true.
    pub fn polling(poll: fn() -> bool) -> Cancel {
        Cancel { poll: Some(poll), ..Cancel::default() }
    }

    /// Stops the search that is running, and every later one. Each reports what it has found. To stop
    /// just one, give it a [job](crate::Solver::job) of its own.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether that has been done.
    pub fn is_cancelled(&self) -> bool {
        if self.poll.is_some_and(|poll| poll()) {
            self.cancel();
        }
        self.is_cancelled.load(Relaxed) || self.parent.as_deref().is_some_and(Cancel::is_cancelled)
    }

    /// A new switch. It is cancelled when this one is, but cancelling it leaves this one as it was.
    pub fn child(&self) -> Cancel {
        Cancel { parent: Some(Arc::new(self.clone())), ..Cancel::default() }
    }
}
