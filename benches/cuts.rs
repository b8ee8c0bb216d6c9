//! Measures what each cut gains: it turns one off at a time, and compares the CPU time with that of the usual search.
//!
//! `cargo bench --bench cuts` prints the table of `docs/search.md`. After `--`, a switch's name limits the run to that
//! switch, and a file's path replaces the usual cases with its problems.

mod cases;

use std::sync::mpsc;
use std::time::Duration;

use cases::Case;
use cpu_time::ProcessTime;
use seriatim::Options;
use seriatim::internals::{Cuts, ForcedCuts, with_cuts, with_forced_cuts};

/// A run without a cut is stopped once it has taken this many times as long as the usual search.
const CAP: u32 = 8;

/// The usual search and the other take turns, until they have used this much time or have each run `MOST_RUNS` times.
/// Each is then given its best time, which leaves out most of the noise.
const ENOUGH: Duration = Duration::from_millis(60);
const MOST_RUNS: usize = 8;

/// The CPU time of one run. It is cancelled once it has used about `cap`.
fn time(case: &Case, options: Options, cap: Duration) -> Duration {
    let (cancel, started) = (options.cancel.clone(), ProcessTime::now());
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(cap.saturating_sub(started.elapsed()))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                if started.elapsed() >= cap {
                    return cancel.cancel();
                }
            }
        });
        case.run(options);
        drop(running);
        started.elapsed()
    })
}

/// How many times as long the case takes with these options, up to `CAP`.
fn slowdown(case: &Case, options: &dyn Fn() -> Options) -> f64 {
    let (started, mut usual, mut other) = (ProcessTime::now(), Duration::MAX, Duration::MAX);
    for _ in (0..MOST_RUNS).take_while(|&run| run == 0 || started.elapsed() < ENOUGH) {
        usual = usual.min(time(case, Options::default(), Duration::MAX));
        other = other.min(time(case, options(), CAP * usual));
    }
    other.div_duration_f64(usual).min(CAP.into())
}

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let (paths, asked): (Vec<_>, Vec<_>) = arguments.partition(|argument| argument.contains(['/', '.']));
    let classes = match paths.is_empty() {
        true => cases::with_games(&["problems/benchmark.epd", "problems/families.epd", "problems/cuts.epd"]),
        false => cases::of_files(&paths),
    };
    println!("| Switch | The classes that gain most | The class that gains least |\n|---|---|---|");
    let row = |name: &str, options: &dyn Fn() -> Options| {
        if name.starts_with("always") || !(asked.is_empty() || asked.iter().any(|asked| asked == name)) {
            return;
        }
        let gain = |cases: &[Case]| {
            let logarithms = cases.iter().map(|case| slowdown(case, options).ln());
            (logarithms.sum::<f64>() / cases.len() as f64).exp()
        };
        let mut gains = Vec::from_iter(classes.iter().map(|(class, cases)| (gain(cases), class)));
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        let cells = Vec::from_iter(gains.iter().map(|(gain, class)| format!("{class} {gain:.2}")));
        println!("| `{name}` | {} | {} |", cells[..cells.len().min(3)].join(", "), cells[cells.len() - 1]);
    };
    for (name, cuts) in Cuts::NAMES.iter().zip(Cuts::each_thrown()) {
        row(name, &|| with_cuts(Options::default(), cuts));
    }
    for (name, cuts) in ForcedCuts::NAMES.iter().zip(ForcedCuts::each_thrown()) {
        row(&format!("forced::{name}"), &|| with_forced_cuts(Options::default(), cuts));
    }
}
