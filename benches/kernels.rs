//! Times the generator, and each class of `problems/benchmark.epd`, of forced wins and of defences, on one thread.

mod cases;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use seriatim::internals::perft;
use seriatim::{Options, Problem};

fn generator(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("generator");
    for (name, fen) in [
        ("opening", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"),
        ("middle game", "r3k2r/pq1nbppp/2b5/1B2Q3/1b2q3/2N5/PP1BNPPP/R3K2R w"),
    ] {
        let problem = Problem::composed(fen, "h#1").expect("the position is possible");
        group.throughput(Throughput::Elements(perft(&problem, 4) as u64));
        group.bench_function(name, |bencher| bencher.iter(|| perft(black_box(&problem), 4)));
    }
}

fn searches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    for (class, cases) in cases::with_games(&["problems/benchmark.epd"]) {
        let run_all = || cases.iter().map(|case| case.run(Options::default())).sum::<u64>();
        group.bench_function(class, |bencher| bencher.iter(run_all));
    }
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut criterion = criterion.measurement_time(Duration::from_secs(3)).configure_from_args();
    generator(&mut criterion);
    searches(&mut criterion);
}
