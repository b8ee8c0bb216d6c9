//! Times the generator, and the solves of `problems/benchmark.epd` by class, on one thread.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use seriatim::internals::perft;
use seriatim::{Options, Problem, Solver, read_problems};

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

fn solves(criterion: &mut Criterion) {
    let mut classes: BTreeMap<String, Vec<Problem>> = BTreeMap::new();
    for problem in read_problems(&include_bytes!("../problems/benchmark.epd")[..], Default::default()) {
        let problem = problem.expect("the benchmark's problems are good");
        let (class, _) =
            problem.id().and_then(|id| id.rsplit_once('-')).expect("an id is a class and a number");
        classes.entry(class.into()).or_default().push(problem);
    }
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(1);
    let solver = Solver::new(options);
    let mut group = criterion.benchmark_group("solve");
    for (class, problems) in classes {
        let solve_all = || problems.iter().map(|problem| solver.solve(problem).nodes()).sum::<u64>();
        group.bench_function(class, |bencher| bencher.iter(solve_all));
    }
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut criterion = criterion.measurement_time(Duration::from_secs(3)).configure_from_args();
    generator(&mut criterion);
    solves(&mut criterion);
}
