//! The cases that `kernels` and `cuts` time, sorted into classes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::num::NonZeroUsize;

use seriatim::{Defence, Extent, Fields, Options, Problem, Solver, read_problems};

/// A problem, and what is asked about it.
pub struct Case {
    problem: Problem,
    extent: Extent,
    /// Whether the question is for safe series, and not for solutions.
    defends: bool,
}

pub type Classes = BTreeMap<String, Vec<Case>>;

impl Case {
    /// Answers the question on one thread, and returns the nodes that it took.
    pub fn run(&self, mut options: Options) -> u64 {
        (options.threads, options.extent) = (NonZeroUsize::new(1), self.extent);
        let solver = Solver::new(options);
        match self.defends {
            true => Defence::of(&solver, &self.problem).expect("it is a game").nodes,
            false => solver.solve(&self.problem).nodes(),
        }
    }
}

/// Adds a problem to a class. The class says what is asked: safe series if its name starts with `defend`, and only one
/// answer if it ends with `first`.
fn add(classes: &mut Classes, class: &str, problem: Problem) {
    let extent = if class.ends_with("first") { Extent::First } else { Extent::All };
    classes.entry(class.into()).or_default().push(Case {
        problem,
        extent,
        defends: class.starts_with("defend"),
    });
}

/// The problems of some files. An id is a class and a number, as in `helpmate-03`.
pub fn of_files(paths: &[impl AsRef<str>]) -> Classes {
    let mut classes = Classes::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let file = File::open(path).unwrap_or_else(|error| panic!("{path}: {error}"));
        for problem in read_problems(BufReader::new(file), Default::default()) {
            let problem = problem.unwrap_or_else(|error| panic!("{path}: {error}"));
            let class = problem.id().and_then(|id| id.rsplit_once('-')).map_or(path, |(class, _)| class);
            add(&mut classes, class, problem.clone());
        }
    }
    classes
}

/// The problems of some files, the first keys of some long mates, and forced wins and defences from openings.
pub fn with_games(paths: &[&str]) -> Classes {
    let mut classes = of_files(paths);
    for case in of_files(&["benches/race/long-mates.epd"]).into_values().flatten().take(3) {
        add(&mut classes, "direct-first", case.problem);
    }
    for (class, rules, within, moves) in [
        ("win-by-series", "italian", 4, ""),
        ("win-by-series", "english", 4, ""),
        ("win-by-plies", "fibonacci", 8, ""),
        ("win-by-plies", "double-trouble", 8, ""),
        ("defend-opening", "scottish", 2, "a3 a6 h6"),
        ("defend-first", "scottish", 2, "e4 e5 d5 d4 Bg5 Bxd8 Bg4 Bxd1 Kxd8 Kd7 Kxd1 Kd2 Ke3 dxe5 exd5"),
        ("defend-first", "poc", 2, "b4 b5 f3 f6 e4 Kf7 Ke2 e6 a3 g6"),
    ] {
        let mut fields = Fields::default();
        (fields.moves, fields.rules) = (Some(moves.into()), Some(rules.into()));
        (fields.within, fields.player) =
            (within.to_string().parse().ok(), moves.is_empty().then_some(seriatim::Player::Black));
        add(&mut classes, class, Problem::from_fields(fields).expect("the score is legal"));
    }
    classes
}
