//! What a run has proved so far, in a form that another run can take up.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::formats::saved::work;
use crate::formats::saved::work::{RowSink, SavedWork, damaged};
use crate::problem::{InputError, Problem};
use crate::search::{Count, SEARCH_VERSION, SavedEntries, SavedEntry, Share};

/// The work done on long searches or a census. Its clones are the same journal.
///
/// A solver that is [given one](super::Options::journal) notes its work there, and skips what is noted already.
/// Another thread may [save](Journal::save) it at any moment. To spread the work, run each
/// [share](Journal::of_share) on its own, [load](Journal::load) them all into one journal, and solve with that.
/// What another version of the search has saved is dropped in loading, and is searched again.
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
    pub(crate) share: Option<Share>,
    work: Arc<Mutex<Contents>>,
}

#[derive(Debug, Default)]
struct Contents {
    /// The searches that were cut short, and then the one that is running.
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

/// Once the journal holds this many searches, a new search replaces the newest one, so that the older ones can still
/// be resumed.
const MOST_SEARCHES: usize = 16;

/// The most digits in a count. A play of 1,000 plies with 1,000 choices at each would need 3,000.
const LONGEST_COUNT: usize = 10_000;

impl SavedWork<'_> {
    /// Whether this version of the search made it. If not, a journal takes nothing from it.
    pub fn is_current(&self) -> bool {
        work::search_version(self.head()) == Some(SEARCH_VERSION.into())
    }
}

/// The result of a job of a census.
pub(crate) trait Stored: Sized {
    fn store(&self) -> Value;
    fn restore(value: Value) -> Option<Self>;
}

impl Journal {
    /// An empty journal, with which [`Solver::solve_share`](super::Solver::solve_share) and
    /// [`Study::new`](crate::taylor::Study::new) do only this share of their work.
    pub fn of_share(share: Share) -> Journal {
        Journal { share: Some(share), ..Journal::default() }
    }

    fn work(&self) -> std::sync::MutexGuard<'_, Contents> {
        self.work.lock().expect("no holder panics")
    }

    /// All that it holds, as lines of JSON that end in a checksum.
    pub fn save(&self) -> String {
        let mut text = Vec::new();
        self.write(&mut text, json!({}), |_| Ok(())).expect("memory takes every write");
        String::from_utf8(text).expect("it is ASCII")
    }

    /// Writes what [`Journal::save`] gives, with work of the caller's own: `head` is an object for the first line,
    /// and `rows` is given a function that takes each further line, a JSON object.
    pub fn write(
        &self,
        out: &mut dyn Write,
        head: Value,
        rows: impl FnOnce(&mut dyn FnMut(&str) -> io::Result<()>) -> io::Result<()>,
    ) -> io::Result<()> {
        // Ours are taken first: if the run moves on meanwhile, its problem is among those that the caller has done.
        let ours = self.rows();
        work::write(out, head, SEARCH_VERSION.into(), |put: RowSink| {
            rows(put)?;
            ours.iter().try_for_each(|row| put(row))
        })
    }

    fn rows(&self) -> Vec<String> {
        let (work, mut rows) = (self.work(), Vec::new());
        for SavedSearch { problem, entries, is_settled } in &work.searches {
            rows.push(json!({"search": problem, "settled": is_settled}).to_string());
            rows.extend(entries.list().into_iter().map(|(key, entry, cost)| match entry {
                SavedEntry::Count(count) => format!(r#"{{"key":"{key:x}","count":"{count}","cost":{cost}}}"#),
                SavedEntry::Note(note) => format!(r#"{{"key":"{key:x}","note":{note},"cost":{cost}}}"#),
            }));
        }
        for (stage, jobs) in &work.jobs {
            let row =
                |(job, result)| format!(r#"{{"stage":{},"job":{job},"result":{result}}}"#, json!(stage));
            rows.extend(jobs.iter().map(row));
        }
        rows
    }

    /// Adds what [`Journal::save`] gave, unless it is damaged.
    pub fn load(&self, text: &str) -> Result<(), InputError> {
        // Version 1 has no head and no checksum, and is from the first version of the search.
        if text.is_empty() || text.starts_with(r#"{"search":"#) || text.starts_with(r#"{"stage":"#) {
            let take = |line| self.take(&serde_json::from_str(line).ok()?, SEARCH_VERSION == 1);
            return text.lines().try_for_each(take).ok_or_else(|| damaged("a line is no part of it"));
        }
        // The checksum is tested first, so that nothing is taken from a damaged text.
        SavedWork::open(text.as_bytes())?.rows(|_| Ok(()))?;
        self.read(SavedWork::open(text.as_bytes())?, |_| Ok(false))
    }

    /// Adds what [`Journal::write`] wrote. `own` is shown each line first, and says whether it is the caller's. After
    /// an error, nothing that was read can be trusted.
    pub fn read(
        &self,
        file: SavedWork,
        mut own: impl FnMut(&Value) -> io::Result<bool>,
    ) -> Result<(), InputError> {
        let is_current = file.is_current();
        file.rows(|row| match own(row) {
            Ok(true) => Ok(()),
            Ok(false) => self.take(row, is_current).ok_or_else(|| damaged("a line is no part of it")),
            Err(error) => Err(InputError::new(error.to_string())),
        })
    }

    /// Takes in one line, or gives `None` if it is no line of a journal. Unless this version of the search made it,
    /// it is only checked.
    fn take(&self, row: &Value, is_current: bool) -> Option<()> {
        if !is_current {
            row.get("search").or(row.get("key")).or(row.get("stage"))?;
        } else if let Some(problem) = row["search"].as_str() {
            self.entries_of(problem);
            if row["settled"] == true {
                self.settle();
            }
        } else if let Some(key) = row["key"].as_str() {
            let count =
                row["count"].as_str().filter(|digits| digits.len() < LONGEST_COUNT).and_then(Count::parse);
            let entry = count
                .map(SavedEntry::Count)
                .or(row["note"].as_u64().map(|note| SavedEntry::Note(note as u32)))?;
            let entries = self.work().searches.last()?.entries.clone();
            entries.learn(u128::from_str_radix(key, 16).ok()?, entry, row["cost"].as_u64()?);
        } else {
            self.note(row["stage"].as_str()?, row["job"].as_u64()?.try_into().ok()?, row.get("result")?);
        }
        Some(())
    }

    /// The entries about a problem, which becomes the running search.
    pub(crate) fn entries(&self, problem: &Problem) -> Arc<SavedEntries> {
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

    /// Notes that the running search has come to its end.
    pub(crate) fn settle(&self) {
        self.work().searches.last_mut().into_iter().for_each(|search| search.is_settled = true);
    }

    pub(crate) fn note(&self, stage: &str, job: usize, result: &Value) {
        self.work().jobs.entry(stage.into()).or_default().insert(job, result.to_string());
    }

    pub(crate) fn recall<T: Stored>(&self, stage: &str, job: usize) -> Option<T> {
        let result = serde_json::from_str(self.work().jobs.get(stage)?.get(&job)?).ok()?;
        T::restore(result)
    }
}
