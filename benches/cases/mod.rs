//! The cases that `kernels` and `cuts` time, sorted into classes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::num::NonZeroUsize;

use seriatim::{Defence, Extent, Fields, Options, Problem, Solver, read_problems};

/// A problem, and what is asked about it.
pub struct Case {
    pub problem: Problem,
    /// With an extent, the question is for safe series. Without one, the problem is solved.
    defence: Option<Extent>,
}

pub type Classes = BTreeMap<String, Vec<Case>>;

impl Case {
    /// Answers the question on one thread, and returns the nodes that it took.
    pub fn run(&self, mut options: Options) -> u64 {
        (options.threads, options.extent) = (NonZeroUsize::new(1), self.defence.unwrap_or_default());
        let solver = Solver::new(options);
        match self.defence {
            Some(_) => Defence::of(&solver, &self.problem).expect("it is a game").nodes,
            None => solver.solve(&self.problem).nodes(),
        }
    }
}

/// The problems of some files. Each id must be a class and a number, as in `helpmate-03`.
pub fn of_files(paths: &[impl AsRef<str>]) -> Classes {
    let mut classes = Classes::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let file = File::open(path).unwrap_or_else(|error| panic!("{path}: {error}"));
        for problem in read_problems(BufReader::new(file), Default::default()) {
            let problem = problem.unwrap_or_else(|error| panic!("{path}: {error}"));
            let class = problem.id().and_then(|id| id.rsplit_once('-')).map_or(path, |(class, _)| class);
            classes.entry(class.into()).or_default().push(Case { problem, defence: None });
        }
    }
    classes
}

/// The problems of some files, and then forced wins and defences from the openings of games.
pub fn with_games(paths: &[&str]) -> Classes {
    let case = |rules: &str, moves: &str, within: usize, defence: Option<Extent>| {
        let mut fields = Fields::default();
        (fields.moves, fields.rules) = (Some(moves.into()), Some(rules.into()));
        (fields.within, fields.player) =
            (Some(within.to_string()), defence.is_none().then(|| "black".into()));
        Case { problem: Problem::from_fields(fields).expect("the score is legal"), defence }
    };
    let wins = |games: &[&str], within| games.iter().map(|rules| case(rules, "", within, None)).collect();
    let every = |rules, moves| case(rules, moves, 2, Some(Extent::All));
    let first = |rules, moves| case(rules, moves, 2, Some(Extent::First));
    let long_game = "e4 e5 d5 d4 Bg5 Bxd8 Bg4 Bxd1 Kxd8 Kd7 Kxd1 Kd2 Ke3 dxe5 exd5";
    let mut classes = of_files(paths);
    classes.extend([
        ("win-by-series".into(), wins(&["italian", "english", "poc"], 4)),
        ("win-by-plies".into(), wins(&["fibonacci", "double-trouble"], 10)),
        ("defend".into(), vec![every("italian", "e4 e5 d5"), every("scottish", "d4 d5 Nc6")]),
        (
            "defend-first".into(),
            vec![first("scottish", long_game), first("poc", "b4 b5 f3 f6 e4 Kf7 Ke2 e6 a3 g6")],
        ),
    ]);
    classes
}
