//! Times the generator, the solves of `problems/benchmark.epd` by class, forced wins and `defend`, on one
//! thread.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use seriatim::internals::perft;
use seriatim::{Extent, Fields, Options, Problem, Solver, read_problems};

fn solver(extent: Extent) -> Solver {
    let mut options = Options::default();
    (options.threads, options.extent) = (NonZeroUsize::new(1), extent);
    Solver::new(options)
}

fn after(moves: &str, rules: &str, within: usize, player: Option<&str>) -> Problem {
    let mut fields = Fields::default();
    (fields.moves, fields.rules) = (Some(moves.into()), Some(rules.into()));
    (fields.within, fields.player) = (Some(within.to_string()), player.map(Into::into));
    Problem::from_fields(fields).expect("the score is legal")
}

/// The progressive cases spend their time in searches of 3 or 4 plies, which are the leaves of every forced
/// win.
fn forced_wins(criterion: &mut Criterion) {
    let (solver, mut group) = (solver(Extent::All), criterion.benchmark_group("within"));
    for (rules, within) in
        [("italian", 4), ("english", 4), ("poc", 4), ("fibonacci", 10), ("double-trouble", 10)]
    {
        let problem = after("", rules, within, Some("black"));
        group.bench_function(format!("{rules} {within}"), |bencher| {
            bencher.iter(|| solver.solve(&problem).nodes())
        });
    }
    let examples = read_problems(&include_bytes!("../problems/forced.epd")[..], Default::default());
    let examples: Vec<_> = examples.map(|problem| problem.expect("the examples are good")).collect();
    let solve_all = || examples.iter().map(|problem| solver.solve(problem).nodes()).sum::<u64>();
    group.bench_function("examples", |bencher| bencher.iter(solve_all));
}

fn defences(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("defend");
    for (name, extent, rules, moves) in [
        ("every series 3", Extent::All, "italian", "e4 e5 d5"),
        (
            "a series 6",
            Extent::First,
            "scottish",
            "e4 e5 d5 d4 Bg5 Bxd8 Bg4 Bxd1 Kxd8 Kd7 Kxd1 Kd2 Ke3 dxe5 exd5",
        ),
        ("a P.O.C. series 5", Extent::First, "poc", "b4 b5 f3 f6 e4 Kf7 Ke2 e6 a3 g6"),
    ] {
        let (solver, problem) = (solver(extent), after(moves, rules, 2, None));
        group.bench_function(name, |bencher| {
            bencher.iter(|| solver.defend(&problem).expect("it is a game").nodes)
        });
    }
}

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
    let solver = solver(Extent::All);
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
    forced_wins(&mut criterion);
    defences(&mut criterion);
}
