//! Measures what each cut gains: it turns one off at a time, and compares the CPU time with that of the usual search.
//!
//! `cargo bench --bench cuts` prints the table of `docs/search.md`. After `--`, a switch's name limits the run to that
//! switch, and a file's path replaces the usual cases with its problems.

mod cases;

use std::sync::mpsc;
use std::time::Duration;

use cases::{Case, Classes};
use cpu_time::ProcessTime;
use seriatim::Options;
use seriatim::internals::{Cuts, ForcedCuts, with_cuts, with_forced_cuts};

/// A run without a cut is stopped once it has taken this many times as long as the usual search.
const CAP: u32 = 8;

/// The usual search and the other take turns, until they have used this much time or have each run `MOST_RUNS` times.
/// Each is then given its best time, which leaves out most of the noise.
const ENOUGH: Duration = Duration::from_millis(60);
const MOST_RUNS: usize = 8;

const CASES_PER_CLASS: usize = 3;
const MOST_NODES: u64 = 250_000;

/// The CPU time and the nodes of one run. It is cancelled once it has used about `cap`.
fn time(case: &Case, options: Options, cap: Duration) -> (Duration, u64) {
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
        let nodes = case.run(options);
        drop(running);
        (started.elapsed(), nodes)
    })
}

/// How many times the usual CPU time and nodes the case takes with these options, up to `CAP`.
fn slowdown(case: &Case, options: &dyn Fn() -> Options) -> [f64; 2] {
    let (started, [mut usual, mut other]) = (ProcessTime::now(), [(Duration::MAX, 0); 2]);
    for _ in (0..MOST_RUNS).take_while(|&run| run == 0 || started.elapsed() < ENOUGH) {
        usual = usual.min(time(case, Options::default(), Duration::MAX));
        other = other.min(time(case, options(), CAP * usual.0));
    }
    [other.0.div_duration_f64(usual.0), other.1.max(1) as f64 / usual.1.max(1) as f64]
        .map(|it| it.min(CAP.into()))
}

/// The first few cases of each class that are quick enough to run with every switch.
fn quick_cases() -> Classes {
    let mut classes =
        cases::with_games(&["problems/benchmark.epd", "problems/families.epd", "problems/cuts.epd"]);
    // Listing safe series takes many nodes even in the opening.
    for (_, cases) in classes.iter_mut().filter(|(class, _)| !class.starts_with("defend")) {
        let quick = cases.drain(..).filter(|case| case.run(Options::default()) <= MOST_NODES);
        *cases = quick.take(CASES_PER_CLASS).collect();
    }
    classes.retain(|_, cases| !cases.is_empty());
    classes
}

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let (paths, asked): (Vec<_>, Vec<_>) = arguments.partition(|argument| argument.contains(['/', '.']));
    let classes = match paths.is_empty() {
        true => quick_cases(),
        false => cases::of_files(&paths),
    };
    println!("| Switch | The classes that gain most: time (nodes) |\n|---|---|");
    let row = |name: &str, options: &dyn Fn() -> Options| {
        if name.starts_with("always") || !(asked.is_empty() || asked.iter().any(|asked| asked == name)) {
            return;
        }
        let gain = |cases: &[Case]| {
            let each = Vec::from_iter(cases.iter().map(|case| slowdown(case, options)));
            [0, 1]
                .map(|column| each.iter().map(|it| it[column]).product::<f64>().powf(1.0 / each.len() as f64))
        };
        let mut gains = Vec::from_iter(classes.iter().map(|(class, cases)| (gain(cases), class)));
        gains.sort_by(|a, b| b.0[0].total_cmp(&a.0[0]));
        let cells = Vec::from_iter(
            gains.iter().map(|([time, nodes], class)| format!("{class} {time:.2} ({nodes:.2})")),
        );
        println!("| `{name}` | {} |", cells[..cells.len().min(3)].join(", "));
    };
    for (name, cuts) in Cuts::NAMES.iter().zip(Cuts::each_thrown()) {
        row(name, &|| with_cuts(Options::default(), cuts));
    }
    for (name, cuts) in ForcedCuts::NAMES.iter().zip(ForcedCuts::each_thrown()) {
        row(&format!("forced::{name}"), &|| with_forced_cuts(Options::default(), cuts));
    }
}
