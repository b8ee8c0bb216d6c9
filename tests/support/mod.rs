//! What the tests share: a plain solver, a maker of problems, and the comparison of the two solvers.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod family;
pub mod maker;
pub mod minimax;
pub mod openings;
pub mod plain;
pub mod referee;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::num::NonZeroUsize;

use rayon::prelude::*;
use seriatim::{Options, Problem, Report, Solver, read_problems};

/// Lines are compared one by one when there are at most so many. Counts are always compared.
pub const LISTED: u64 = 3000;

/// The number of solutions of each length, and the solutions in UCI, sorted, unless they are too many.
#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    pub by_length: BTreeMap<usize, u64>,
    pub lines: Option<Vec<String>>,
}

impl Answer {
    pub fn of(report: &Report) -> Answer {
        assert!(report.is_complete() && report.is_fully_listed());
        let by_length =
            report.by_length().map(|(length, count)| (length.get(), count.to_u64().unwrap())).collect();
        let lines = (report.count().to_u64().unwrap() <= LISTED).then(|| {
            let mut lines = lines(report);
            lines.sort();
            lines
        });
        Answer { by_length, lines }
    }
}

/// The listed solutions in UCI, in the report's order.
pub fn lines(report: &Report) -> Vec<String> {
    let line = |solution: seriatim::Solution| {
        solution.uci().iter().map(|ply| ply.as_str()).collect::<Vec<_>>().join(" ")
    };
    report.solutions().map(line).collect()
}

pub fn options(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(threads);
    options.max_solutions = Some(LISTED);
    options
}

pub fn solve(problem: &Problem, options: Options) -> Report {
    Solver::new(options).solve(problem)
}

/// The problems of a file of `problems/`.
pub fn problems(name: &str) -> Vec<Problem> {
    let file = File::open(format!("{}/problems/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    read_problems(BufReader::new(file), Default::default())
        .map(|read| read.unwrap_or_else(|error| panic!("{name}: {error:?}")))
        .collect()
}

/// The nodes that it takes to list every solution of each problem on one thread: for the cooperative ones, and for
/// those in which the opponent resists.
pub fn nodes(file: &str) -> (u64, u64) {
    let nodes = |problem: &Problem| {
        let mut options = options(1);
        options.max_solutions = None;
        let report = solve(problem, options);
        if report.safe_for().is_some() { (0, report.nodes()) } else { (report.nodes(), 0) }
    };
    problems(file).par_iter().map(nodes).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
}

/// A number from the environment, for the long runs that CI leaves out.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}
