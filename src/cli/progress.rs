//! The progress bar, shown on long searches when standard error is a terminal.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use seriatim::Progress;

const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// The search that is running, if one is.
#[derive(Default)]
pub struct Bar(Mutex<Option<Running>>);

struct Running {
    name: String,
    started: Instant,
    shown: Option<ProgressBar>,
}

/// Runs `work` while, on a terminal, another thread keeps its bar up to date.
pub fn with_bar<T>(progress: &Progress, work: impl FnOnce(&Bar) -> T) -> T {
    let bar = &Bar::default();
    if !std::io::stderr().is_terminal() {
        return work(bar);
    }
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                bar.refresh(progress);
            }
        });
        work(bar)
    })
}

impl Bar {
    /// Shows the bar while `solve` runs, if it runs for long, and clears it after.
    pub fn during<T>(&self, name: Option<&str>, solve: impl FnOnce() -> T) -> T {
        let name = super::text::printable(name.unwrap_or("searching"));
        *self.0.lock().expect("no holder panics") =
            Some(Running { name, started: Instant::now(), shown: None });
        let result = solve();
        if let Some(Running { shown: Some(bar), .. }) = self.0.lock().expect("no holder panics").take() {
            bar.finish_and_clear();
        }
        result
    }

    fn refresh(&self, progress: &Progress) {
        let mut running = self.0.lock().expect("no holder panics");
        let Some(running) = running.as_mut().filter(|running| running.started.elapsed() >= DELAY) else {
            return;
        };
        let bar = running.shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{prefix} [{bar:24}] {elapsed} {wide_msg}")
                .expect("the template is valid");
            ProgressBar::new(STEPS)
                .with_style(style.progress_chars("=> "))
                .with_prefix(running.name.clone())
                .with_elapsed(DELAY)
        });
        bar.set_position((progress.fraction() * STEPS as f64) as u64);
        let search = || format!("{} plies, {} nodes", progress.length(), HumanCount(progress.nodes()));
        bar.set_message(Some(progress.stage()).filter(|stage| !stage.is_empty()).unwrap_or_else(search));
    }
}
