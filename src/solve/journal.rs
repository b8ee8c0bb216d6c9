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
    /// The searches that were cut short, and last the one in hand.
    searches: Vec<SavedSearch>,
    /// For each stage of a census, the result of each job as JSON.
    jobs: BTreeMap<String, BTreeMap<usize, String>>,
    /// The version of the search whose lines are being loaded, once a head has given it.
    loading: Option<u64>,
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

    /// Adds what was saved, unless it is damaged. The lines may also be given one at a time, in their order, and
    /// then they are not held to their checksum.
    pub fn load(&self, text: &str) -> Result<(), InputError> {
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        for file in lines.split_inclusive(|line| line.starts_with(r#"{"sha256""#)) {
            if file.len() > 1 && file[0].starts_with(r#"{"checkpoint""#) {
                SavedWork::open(file.concat().as_bytes())?.rows(|_| Ok(()))?;
            }
        }
        let is_loaded = |line| serde_json::from_str(line).is_ok_and(|row| self.take(&row).is_some());
        lines
            .into_iter()
            .all(is_loaded)
            .then_some(())
            .ok_or(InputError::new("a line is no part of a journal"))
    }

    /// Adds what [`Journal::write`] wrote. `own` is shown each line first, and says whether it is the caller's. After
    /// an error, nothing that was read can be trusted.
    pub fn read(
        &self,
        file: SavedWork,
        mut own: impl FnMut(&Value) -> io::Result<bool>,
    ) -> Result<(), InputError> {
        self.take(file.head());
        let read = file.rows(|row| match own(row) {
            Ok(true) => Ok(()),
            Ok(false) => self.take(row).ok_or_else(|| damaged("a line is no part of it")),
            Err(error) => Err(InputError::new(error.to_string())),
        });
        self.work().loading = None;
        read
    }

    /// Takes in one line. With no head before it, it is from the first version of the search, which wrote none.
    fn take(&self, row: &Value) -> Option<()> {
        let is_trusted = self.work().loading.unwrap_or(1) == u64::from(SEARCH_VERSION);
        if row.get("checkpoint").or(row.get("sha256")).is_some() {
            self.work().loading = work::search_version(row);
        } else if !is_trusted {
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

    /// The entries about a problem, which becomes the one in hand.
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

    /// Notes that the search in hand has come to its end.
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
