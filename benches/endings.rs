//! Times the tablebases on one thread, beside a plain copy of memory.
//!
//! A table is taken through one ply at a time, and the search counts a node for each 512 bytes of it that go through one.
//! So the rate of the nodes can be set against the rate at which the machine copies bytes.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use seriatim::{EndingStudy, Options, Solver};

const BYTES_PER_NODE: f64 = 512.0;

/// The least time of a few runs, with the result of the last.
fn quickest<T>(mut run: impl FnMut() -> T) -> (f64, T) {
    let (began, mut least) = (Instant::now(), f64::INFINITY);
    loop {
        let started = Instant::now();
        let result = run();
        least = least.min(started.elapsed().as_secs_f64());
        if began.elapsed() > Duration::from_secs(1) {
            return (least, result);
        }
    }
}

fn main() {
    println!("{:28}{:>10}{:>8}", "work", "ms", "GB/s");
    let row = |name: &str, seconds: f64, bytes: f64| {
        println!("{name:28}{:10.2}{:8.1}", 1e3 * seconds, bytes / seconds / 1e9)
    };
    for mebibytes in [2, 256] {
        let (from, mut to) = (vec![1_u8; mebibytes << 20], vec![2_u8; mebibytes << 20]);
        let (seconds, ()) = quickest(|| black_box(&mut to).copy_from_slice(black_box(&from)));
        row(&format!("copy {mebibytes} MiB"), seconds, from.len() as f64);
    }

    let mut options = Options::default();
    options.threads = NonZeroUsize::new(1);
    let (solver, rules) = (Solver::new(options), "italian".parse().expect("it is a rule word"));
    for material in ["KQvK", "KPvK", "KBBvK", "KBNvK", "KNNvK", "KQvKR", "KRvKP", "KPPvK", "KPvKP", "KBNNvK"]
    {
        let materials = [material.parse().expect("it is a material")];
        let (seconds, _) = quickest(|| EndingStudy::of(&solver, &rules, &materials, Some(LONG_SERIES)));
        row(&format!("solve {material}"), seconds, solver.progress().nodes() as f64 * BYTES_PER_NODE);
    }
}

/// White's, and so long that no table still depends on the series.
const LONG_SERIES: usize = 99;
