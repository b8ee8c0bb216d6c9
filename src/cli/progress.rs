//! The progress bar, shown on long runs when standard error is a terminal.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use seriatim::Progress;

const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

#[derive(Default)]
pub struct Bar {
    /// `None` if there is no terminal to show it on.
    state: Option<Mutex<BarState>>,
}

#[derive(Default)]
struct BarState {
    /// The search that is running, if one is, and when it began.
    search: Option<(Option<String>, Instant)>,
    /// How many problems of a collection are done, of how many, and when it began.
    collection: Option<(usize, usize, Instant)>,
    shown: Option<ProgressBar>,
}

/// Runs `work` while, on a terminal, another thread keeps its bar up to date.
pub fn with_bar<T>(progress: &Progress, work: impl FnOnce(&Bar) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(&Bar::default());
    }
    let bar = &Bar { state: Some(Mutex::default()) };
    let result = std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                bar.state().into_iter().for_each(|mut state| state.refresh(progress));
            }
        });
        work(bar)
    });
    bar.clear();
    result
}

impl Bar {
    fn state(&self) -> Option<MutexGuard<'_, BarState>> {
        self.state.as_ref().map(|state| state.lock().expect("no holder panics"))
    }

    /// Shows the bar while `solve` runs, if that or the collection takes long. Then it makes way for the answer.
    pub fn during<T>(&self, name: Option<&str>, solve: impl FnOnce() -> T) -> T {
        if let Some(mut state) = self.state() {
            state.search = Some((name.map(super::wording::printable), Instant::now()));
        }
        let result = solve();
        let stays = self.state().is_none_or(|mut state| {
            state.search = None;
            state.collection.is_some() && !std::io::stdout().is_terminal()
        });
        if !stays {
            self.clear();
        }
        result
    }

    /// Notes how many problems are done. With more than one in all, the bar is of those.
    pub fn count(&self, done: usize, total: Option<usize>) {
        if let Some((mut state, total)) = self.state().zip(total.filter(|&total| total > 1)) {
            state.collection =
                Some((done, total, state.collection.map_or_else(Instant::now, |(.., began)| began)));
        }
    }

    pub fn clear(&self) {
        self.state().and_then(|mut state| state.shown.take()).inspect(ProgressBar::finish_and_clear);
    }
}

impl BarState {
    fn refresh(&mut self, progress: &Progress) {
        let Some((name, searching)) = &self.search else { return };
        let elapsed = self.collection.map_or(*searching, |(.., began)| began).elapsed();
        if elapsed < DELAY {
            return;
        }
        let bar = self.shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{prefix} [{bar:24}] {elapsed} {wide_msg}")
                .expect("the template is valid");
            ProgressBar::new(STEPS).with_style(style.progress_chars("=> ")).with_elapsed(elapsed)
        });
        let search = || {
            let state = match progress.first_moves() {
                Some([keys, refuted, open]) => format!("keys {keys}, refuted {refuted}, open {open}"),
                None => format!("{} plies", progress.length()),
            };
            format!("{state}, {} nodes", HumanCount(progress.nodes()))
        };
        let doing = Some(progress.stage()).filter(|stage| !stage.is_empty()).unwrap_or_else(search);
        let (prefix, fraction, message) = match (self.collection, name) {
            (Some((done, total, _)), name) => {
                let doing = name.as_ref().map(|name| format!("{name}: {doing}")).unwrap_or_default();
                (format!("{done} of {total}"), done as f64 / total as f64, doing)
            }
            (None, name) => (name.clone().unwrap_or("searching".into()), progress.fraction(), doing),
        };
        bar.set_prefix(prefix);
        bar.set_position((fraction * STEPS as f64) as u64);
        bar.set_message(message);
    }
}
