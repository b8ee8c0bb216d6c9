//! What a run has proved so far, in a form that another run can take up.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::problem::{InputError, Problem};
use crate::search::{Count, SEARCH_VERSION, SavedEntries, SavedEntry, Share};

/// The work done on long searches or a census. Its clones are the same journal.
///
/// A solver that is [given one](super::Options::journal) notes its work there, and skips what is noted already.
/// Another thread may [save](Journal::save) it at any moment. To spread the work, run each
/// [share](Journal::of_share) on its own, [load](Journal::load) them all into one journal, and solve with that.
///
/// ```
/// use seriatim::{Journal, Options, Problem, Solver};
///
/// let problem = Problem::series("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "italian", 5)?;
/// let solver = |journal: &Journal| {
///     let mut options = Options::default();
///     options.journal = Some(journal.clone());
///     Solver::new(options)
/// };
/// let whole = Journal::default();
/// for share in ["1/2", "2/2"] {
///     let journal = Journal::of_share(share.parse().unwrap());
///     solver(&journal).solve_share(&problem);
///     whole.load(&journal.save())?;
/// }
/// assert_eq!(solver(&whole).solve(&problem).count().to_u64(), Some(1516));
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub(super) share: Option<Share>,
    work: Arc<Mutex<SavedWork>>,
}

#[derive(Debug, Default)]
struct SavedWork {
    /// The searches that were cut short, and last the one in hand.
    searches: Vec<SavedSearch>,
    /// For each stage of a census, the result of each job as JSON.
    jobs: BTreeMap<String, BTreeMap<usize, String>>,
}

#[derive(Debug)]
struct SavedSearch {
    problem: String,
    entries: Arc<SavedEntries>,
    /// It has come to its end, so it is forgotten when another begins.
    is_settled: bool,
}

/// With so many searches, a new one takes the place of the last. The earlier ones can so still be finished.
const MOST_SEARCHES: usize = 16;

/// The result of a job of a census.
pub(super) trait Stored: Sized {
    fn store(&self) -> Value;
    fn restore(value: Value) -> Option<Self>;
}

impl Journal {
    /// An empty journal, with which [`Solver::solve_share`](super::Solver::solve_share) and
    /// [`Solver::taylor`](super::Solver::taylor) do only this share of their work.
    pub fn of_share(share: Share) -> Journal {
        Journal { share: Some(share), ..Journal::default() }
    }

    fn work(&self) -> std::sync::MutexGuard<'_, SavedWork> {
        self.work.lock().expect("no holder panics")
    }

    /// All that it holds, as lines of JSON.
    pub fn save(&self) -> String {
        let (work, mut text) = (self.work(), String::new());
        for SavedSearch { problem, entries, is_settled } in &work.searches {
            let _ = writeln!(
                text,
                "{}",
                json!({"search": problem, "settled": is_settled, "version": SEARCH_VERSION})
            );
            for (key, entry, cost) in entries.list() {
                let _ = match entry {
                    SavedEntry::Count(count) => {
                        writeln!(text, r#"{{"key":"{key:x}","count":"{count}","cost":{cost}}}"#)
                    }
                    SavedEntry::Note(note) => {
                        writeln!(text, r#"{{"key":"{key:x}","note":{note},"cost":{cost}}}"#)
                    }
                };
            }
        }
        for (stage, jobs) in &work.jobs {
            for (job, result) in jobs {
                let _ = writeln!(text, r#"{{"stage":{},"job":{job},"result":{result}}}"#, json!(stage));
            }
        }
        text
    }

    /// Adds lines that were saved, in their order. They are trusted, so keep them where they cannot be damaged.
    pub fn load(&self, text: &str) -> Result<(), InputError> {
        let mut is_trusted = true;
        let mut load = |row: Value| {
            if let Some(problem) = row["search"].as_str() {
                self.entries_of(problem);
                is_trusted = row["version"].as_u64().unwrap_or(1) == u64::from(SEARCH_VERSION);
                if row["settled"] == true {
                    self.settle();
                }
            } else if let Some(key) = row["key"].as_str() {
                if !is_trusted {
                    return Some(());
                }
                let count =
                    row["count"].as_str().filter(|digits| digits.len() < 10_000).and_then(Count::parse);
                let entry = count
                    .map(SavedEntry::Count)
                    .or(row["note"].as_u64().map(|note| SavedEntry::Note(note as u32)))?;
                let entries = self.work().searches.last()?.entries.clone();
                entries.learn(u128::from_str_radix(key, 16).ok()?, entry, row["cost"].as_u64()?);
            } else {
                self.note(row["stage"].as_str()?, row["job"].as_u64()?.try_into().ok()?, row.get("result")?);
            }
            Some(())
        };
        let is_loaded = |line| serde_json::from_str(line).ok().and_then(&mut load).is_some();
        if text.lines().all(is_loaded) {
            Ok(())
        } else {
            Err(InputError::new("a line is no part of a journal"))
        }
    }

    /// The entries about a problem, which becomes the one in hand.
    pub(super) fn entries(&self, problem: &Problem) -> Arc<SavedEntries> {
        self.entries_of(&problem.identity())
    }

    fn entries_of(&self, problem: &str) -> Arc<SavedEntries> {
        let searches = &mut self.work().searches;
        let known = searches.extract_if(.., |search| search.problem == problem).next();
        searches.retain(|search| !search.is_settled);
        searches.truncate(MOST_SEARCHES - 1);
        let entries = known.map(|search| search.entries).unwrap_or_default();
        searches.push(SavedSearch { problem: problem.into(), entries: entries.clone(), is_settled: false });
        entries
    }

    /// Notes that the search in hand has come to its end.
    pub(super) fn settle(&self) {
        self.work().searches.last_mut().into_iter().for_each(|search| search.is_settled = true);
    }

    pub(super) fn note(&self, stage: &str, job: usize, result: &Value) {
        self.work().jobs.entry(stage.into()).or_default().insert(job, result.to_string());
    }

    pub(super) fn recall<T: Stored>(&self, stage: &str, job: usize) -> Option<T> {
        let result = serde_json::from_str(self.work().jobs.get(stage)?.get(&job)?).ok()?;
        T::restore(result)
    }
}
