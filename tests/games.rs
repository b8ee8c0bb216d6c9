//! Every game against the plain referee and minimax, on seeded positions.
//!
//! `CASES`, `SEED` and `EFFORT` in the environment set how many positions each test takes for each set of
//! rules, the first seed, and how many nodes the plain search may spend on one.

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use fastrand::Rng;
use seriatim::internals::{Cuts, ForcedCuts, with_cuts, with_forced_cuts};
use seriatim::{
    Check, Defence, Ending, Extent, Fields, Finding, GameResult, Options, Part, Player, Problem, RULE_WORDS,
    Replay, Report, Score, Solution, Solver,
};
use shakmaty::{Board, Color, Square};
use support::minimax::Minimax;
use support::openings::{DOUBLE_STEP_PARRY, EN_PASSANT_PARRY, Opening};
use support::referee::{Family, Node, Outcome, Rules, uci};
use support::{Answer, lines, options, setting, solve};

const SERIES_GAMES: [&str; 20] = [
    "scottish",
    "italian",
    "english",
    "logical",
    "no-en-passant",
    "english,italian",
    "english,no-en-passant",
    "english,logical",
    "logical,italian",
    "no-en-passant,italian",
    "losing",
    "english,losing",
    "logical,losing",
    "no-en-passant,losing",
    "take-all",
    "english,take-all",
    "logical,take-all",
    "no-en-passant,take-all",
    "poc",
    "007",
];

const FIBONACCI_GAMES: [&str; 15] = [
    "fibonacci",
    "one-switch",
    "double-trouble",
    "switch=every-3",
    "switch=primes",
    "switch=4+7+9",
    "double-trouble,switch=every-2",
    "double-trouble,switch=primes",
    "no-forced-captures",
    "no-forced-captures,switch=every-2",
    "double-trouble,no-forced-captures",
    "forced-captures-a",
    "forced-captures-b",
    "double-trouble,forced-captures-a",
    "forced-captures-b,switch=every-2",
];

fn games() -> Vec<&'static str> {
    [&SERIES_GAMES[..], &FIBONACCI_GAMES].concat()
}

/// How often each kind of case was met under each set of rules.
struct Tally(BTreeMap<String, BTreeMap<&'static str, u64>>);

impl Tally {
    /// Runs `check` on each seed under each set of rules. It names the kinds of case that it met.
    fn of(
        games: &[&'static str],
        cases: u64,
        check: impl Fn(&Rules, &mut Rng) -> Vec<String> + Sync,
    ) -> Tally {
        let first = setting("SEED", 0);
        let seeds = first..first + setting("CASES", cases);
        let runs = Vec::from_iter(seeds.flat_map(|seed| (0..games.len()).map(move |game| (seed, game))));
        let run = |(seed, game): (u64, usize)| {
            (games[game], check(&Rules::new(games[game]), &mut Rng::with_seed(seed * 100 + game as u64)))
        };
        // Not rayon: a worker that waits for a solver's pool takes on more cases, until its stack overflows.
        let runs = Mutex::new(runs.into_iter());
        let work = || Vec::from_iter(std::iter::from_fn(|| runs.lock().unwrap().next()).map(run));
        let met = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(work)).map(|thread| thread.join().unwrap())
        });
        let mut tally = Tally(BTreeMap::new());
        for (words, kinds) in met.into_iter().flatten() {
            for kind in kinds {
                *tally.0.entry(kind).or_default().entry(words).or_default() += 1;
            }
        }
        println!("{:?}", BTreeMap::from_iter(tally.0.keys().map(|kind| (kind, tally.total(kind)))));
        tally
    }

    fn total(&self, kind: &str) -> u64 {
        self.0.get(kind).map_or(0, |games| games.values().sum())
    }

    fn assert_met(&self, least: u64, kinds: &[&str]) {
        for kind in kinds {
            assert!(self.total(kind) >= least, "only {} of `{kind}`", self.total(kind));
        }
    }

    fn assert_met_in_each(&self, games: &[&str], kinds: &[&str]) {
        for (kind, words) in kinds.iter().flat_map(|kind| games.iter().map(move |words| (kind, words))) {
            assert!(self.0.get(*kind).is_some_and(|met| met.contains_key(words)), "no `{kind}` in {words}");
        }
    }
}

/// The names whose conditions hold.
fn kinds<const N: usize>(conditions: [(&str, bool); N]) -> Vec<String> {
    conditions.into_iter().filter(|(_, holds)| *holds).map(|(kind, _)| kind.into()).collect()
}

fn kinds_of_start(node: &Node) -> Vec<String> {
    kinds([
        ("cases", true),
        ("mid-series", node.played > 0),
        ("mid-round", node.moved.any()),
        ("live shield", !node.shields.is_empty()),
        ("en passant right", !node.fen().ends_with('-')),
    ])
}

/// Draws cases that the plain search can settle until one is wanted, or else settles for the last of a few.
fn draw<T>(mut case: impl FnMut() -> Option<T>, is_wanted: impl Fn(&T) -> bool) -> T {
    let mut drawn = std::iter::repeat_with(&mut case).flatten().enumerate();
    drawn.find(|(index, case)| *index == 12 || is_wanted(case)).unwrap().1
}

fn effort() -> u64 {
    setting("EFFORT", 1500)
}

/// Half of these go on from their position by a few plies.
fn opening(rules: &Rules, rng: &mut Rng, last_series: usize) -> Opening {
    let plies = if rng.bool() { 0 } else { rng.usize(1..=3) };
    Opening::random(rules, rng, 1..=if rules.has_series() { last_series } else { 8 }).advanced(rng, plies)
}

fn problem(fields: Fields) -> Problem {
    Problem::from_fields(fields.clone()).unwrap_or_else(|error| panic!("{fields:?}: {error}"))
}

fn plies(solution: &Solution) -> Vec<String> {
    solution.uci().iter().map(ToString::to_string).collect()
}

fn depth(report: &Report) -> Option<usize> {
    assert_ne!(report.ending(), Ending::OutOfTime);
    report.depth().map(|turns| turns.get())
}

fn cramped(threads: usize) -> Options {
    let mut options = options(threads);
    options.memory = Options::LEAST_MEMORY;
    options
}

/// No cuts. Long plays keep the table, without which their move orders are too many.
fn bare(plies: usize) -> Options {
    let table = plies > 4;
    with_forced_cuts(
        with_cuts(options(1), Cuts { table, ..Cuts::NONE }),
        ForcedCuts { table, ..ForcedCuts::NONE },
    )
}

fn player(color: Color) -> Player {
    color.fold_wb(Player::White, Player::Black)
}

/// The turns that the checker finds in the written proof of a report.
fn proved_turns(solver: &Solver, report: &Report) -> Result<usize, String> {
    let mut proof = Vec::new();
    assert_eq!(solver.write_proof(report, &mut proof).unwrap(), Some(Ending::Complete));
    let checks = Vec::from_iter(Check::each(&Solver::new(options(1)), &proof[..]));
    let [check] = &checks[..] else { return Err(format!("{} proofs", checks.len())) };
    match check.clone().map_err(|error| error.to_string())?.finding {
        Finding::Confirmed(turns) => Ok(turns.get()),
        Finding::Flawed(flaw) => Err(flaw),
        Finding::CutShort(ending) => panic!("nothing limits the check, but it ended as {ending:?}"),
    }
}

#[test]
fn every_rule_word_is_tried() {
    let stem = |word: &'static str| word.split('=').next().unwrap();
    let tried = BTreeSet::from_iter(games().into_iter().flat_map(|words| words.split(',')).map(stem));
    for word in RULE_WORDS {
        assert!(tried.contains(stem(word.name())), "{}", word.name());
    }
}

fn plain_series(opening: &Opening, effort: u64) -> Option<Answer> {
    let Opening { rules, node, .. } = opening;
    Minimax::new(rules, rules.chooser(node), effort).series(node)
}

fn assert_series(opening: &Opening, expected: &Answer) {
    let problem = problem(opening.fields());
    for (name, options) in [("all", options(1)), ("no", bare(opening.node.number - opening.node.played))] {
        assert_eq!(&Answer::of(&solve(&problem, options)), expected, "{name} cuts: {opening}");
    }
}

#[test]
fn a_series_has_the_referees_solutions() {
    let tally = Tally::of(&SERIES_GAMES, 20, |rules, rng| {
        let least = rng.choice([None, Some(1), Some(2), Some(3)]).unwrap();
        let case = || {
            let opening = opening(rules, rng, if rules.english || !rules.has_checks() { 7 } else { 5 });
            // A mate that is already on the board is no solution of a series.
            if rules.has_checks() && rules.outcome(&opening.node).is_some() {
                return None;
            }
            plain_series(&opening, 2 * effort()).map(|expected| (opening, expected))
        };
        let (opening, expected) =
            draw(case, |(_, expected)| expected.by_length.keys().max().copied() >= least);
        assert_series(&opening, &expected);
        let men = opening.node.state.board.by_color(opening.node.mover).count();
        let longest = expected.by_length.keys().max().copied();
        let met = kinds([
            ("win", longest.is_some()),
            ("no win", longest.is_none()),
            ("second round", rules.english && longest > Some(men)),
            ("long take-all", rules.family == Family::TakeAll && longest >= Some(4)),
            ("long losing", rules.family == Family::Losing && longest >= Some(2)),
            ("several lengths", expected.by_length.len() > 1),
        ]);
        [met, kinds_of_start(&opening.node)].concat()
    });
    tally.assert_met_in_each(&SERIES_GAMES, &["win", "no win", "mid-series"]);
    tally.assert_met(10, &["second round", "long take-all", "several lengths", "mid-round"]);
    tally.assert_met(5, &["long losing"]);
    tally.assert_met(1, &["en passant right"]);
}

#[test]
fn a_parry_counts_only_if_the_rules_have_it() {
    for words in SERIES_GAMES {
        let rules = Rules::new(words);
        if !rules.is_progressive() || !rules.has_checks() {
            continue;
        }
        let mates = [
            (DOUBLE_STEP_PARRY, "a1a5", rules.logical),
            (EN_PASSANT_PARRY, "g2g4", !rules.en_passant && !rules.logical),
        ];
        for (board, ply, is_mate) in mates {
            for series in 1..=3 {
                let opening = Opening::new(&rules, board.parse().unwrap(), Color::White, series);
                let expected = plain_series(&opening, u64::MAX).unwrap();
                assert_series(&opening, &expected);
                assert!(series > 1 || expected.lines.unwrap().contains(&ply.into()) == is_mate, "{opening}");
            }
        }
    }
}

#[test]
fn forced_wins_have_the_depth_of_plain_minimax() {
    let tally = Tally::of(&games(), 10, |rules, rng| {
        let least = rng.usize(..4);
        let case = || {
            let opening = opening(rules, rng, 3);
            let within = rng.usize(least.max(1)..=if rules.has_series() { 4 } else { 5 });
            let depth = |color| Minimax::new(rules, color, effort()).depth(&opening.node, within);
            let depths = [(Color::White, depth(Color::White)?), (Color::Black, depth(Color::Black)?)];
            Some((opening, within, depths))
        };
        let (opening, within, depths) =
            draw(case, |(.., depths)| depths.iter().any(|(_, d)| *d >= Some(least)));
        let mut met = kinds_of_start(&opening.node);
        let longest = if rules.has_series() { (opening.node.number..).take(within).sum() } else { within };
        let solvers = [options(1), options(3), cramped(2), bare(longest)].map(Solver::new);
        for (color, expected) in depths {
            let (mut fields, node) = (opening.fields(), &opening.node);
            (fields.within, fields.player) =
                (within.to_string().parse().ok(), color.to_string().parse().ok());
            let (problem, case) = (problem(fields), format!("{color} within {within}: {opening}"));
            let reports = solvers.each_ref().map(|solver| solver.solve(&problem));
            for report in &reports {
                assert_eq!(depth(report), expected, "{case}");
            }
            for report in &reports[1..3] {
                assert_eq!(lines(report), lines(&reports[0]), "{case}");
            }
            met.push(expected.map_or("no win".into(), |turns| format!("depth {turns}")));
            let Some(turns) = expected else { continue };
            let line = plies(&reports[0].solutions().next().unwrap());
            let starts = rules.chooser(node) == color;
            if starts && turns > 0 {
                let end =
                    rules.after_turn(node, &line).unwrap_or_else(|| panic!("{line:?} is no turn: {case}"));
                let wins = Minimax::new(rules, color, u64::MAX).wins(&end, turns - 1);
                assert!(!line.is_empty() && wins == Some(true), "{line:?}: {case}");
            } else {
                assert!(!starts || line.is_empty(), "{line:?}: {case}");
            }
            let prover = rng.usize(..3);
            assert_eq!(proved_turns(&solvers[prover], &reports[prover]), Ok(turns), "{case}");
            met.extend(kinds([("win", true), ("deep win", turns > 1), ("opponent starts", !starts)]));
        }
        met
    });
    tally.assert_met_in_each(&games(), &["win", "no win", "deep win"]);
    tally.assert_met(10, &["depth 1", "depth 2", "depth 3", "depth 4", "opponent starts"]);
    tally.assert_met(5, &["mid-series", "mid-round", "live shield"]);
}

/// Each first move of a problem, with the replies that refute it, or `None` if it is a key.
fn refutations(opening: &Opening, turns: usize) -> Option<BTreeMap<String, Option<Vec<String>>>> {
    let Opening { rules, node, .. } = opening;
    let (mut minimax, mut firsts) = (Minimax::new(rules, node.mover, 4 * effort()), BTreeMap::new());
    for (first, next) in rules.plies(node) {
        let mut refutations = Vec::new();
        for (reply, end) in rules.plies(&next).into_iter().filter(|_| turns > 1) {
            if refutations.len() < 2 && !minimax.wins(&end, turns - 2)? {
                refutations.push(uci(reply));
            }
        }
        firsts.insert(uci(first), (!minimax.wins(&next, turns - 1)?).then_some(refutations));
    }
    Some(firsts)
}

/// Selfmates and selfstalemates do not come by chance, so these are varied a little instead.
const SELF_PLAY: [(&str, &str); 5] = [
    ("s#", "KB3N2/P1P1p1P1/5P1k/4P2p/7P/8/6B1/7b"),
    ("s#", "8/8/8/8/8/5pk1/4Q1p1/5BKR"),
    ("s#", "8/8/8/8/1Q6/6pp/5k1p/6BK"),
    ("s=", "7k/6pp/8/3Q4/8/1pp5/2p5/K7"),
    ("s=", "6k1/6pp/8/8/8/1pp5/2p5/K2Q4"),
];

fn composition(rules: &Rules, rng: &mut Rng) -> Option<Opening> {
    let frames = Vec::from_iter(SELF_PLAY.iter().filter(|(goal, _)| *goal == rules.words));
    let Some((_, frame)) = rng.choice(frames) else { return Some(Opening::random(rules, rng, 1..=1)) };
    let mut board: Board = frame.parse().unwrap();
    for _ in 0..rng.usize(..3) {
        let from = rng.choice(board.occupied() & !board.pawns())?;
        let to = rng.choice(board.attacks_from(from) & !board.occupied())?;
        let man = board.remove_piece_at(from)?;
        board.set_piece_at(to, man);
    }
    let opening = Opening::new(rules, board, Color::White, 1);
    (!opening.node.state.in_check(Color::Black)).then_some(opening)
}

#[test]
fn keys_and_tries_are_those_of_plain_minimax() {
    const GOALS: [&str; 4] = ["#", "=", "s#", "s="];
    let tally = Tally::of(&GOALS, 30, |rules, rng| {
        let (moves, wants_key) = (rng.usize(1..=3), rng.u8(..4) > 0);
        let case = || {
            let opening = composition(rules, rng).filter(|opening| rules.outcome(&opening.node).is_none())?;
            let moves = rng.usize(moves.min(2)..=moves);
            let turns = 2 * moves - usize::from(!rules.words.starts_with('s'));
            refutations(&opening, turns).map(|firsts| (opening, moves, turns, firsts))
        };
        let (opening, moves, turns, firsts) =
            draw(case, |(.., firsts)| firsts.values().any(Option::is_none) == wants_key);
        let keys = Vec::from_iter(firsts.iter().filter(|(_, why)| why.is_none()).map(|(key, _)| key.clone()));
        let tries = BTreeMap::from_iter(
            firsts.into_iter().filter_map(|(first, why)| Some((first, why.filter(|why| why.len() == 1)?))),
        );
        let least = Minimax::new(rules, opening.node.mover, u64::MAX).depth(&opening.node, turns).unwrap();
        let (fen, stipulation) = (opening.node.fen(), format!("{}{moves}", rules.words));
        let (problem, case) =
            (Problem::composed(&fen, &stipulation).unwrap(), format!("{stipulation} {fen}"));
        for mut options in [options(1), cramped(2), bare(turns)] {
            options.variations = 1;
            let solver = Solver::new(options);
            let report = solver.solve(&problem);
            assert_eq!((Answer::of(&report).lines.as_ref(), depth(&report)), (Some(&keys), least), "{case}");
            let listed = report.play().unwrap().iter().filter(|first| first.part == Part::Try).map(|first| {
                let refutations = first.next.iter().filter(|reply| reply.part == Part::Refutation);
                (plies(&first.line).concat(), refutations.flat_map(|reply| plies(&reply.line)).collect())
            });
            // A play of one ply has no reply that could refute it.
            assert!(turns == 1 || BTreeMap::from_iter(listed) == tries, "{tries:?}: {case}");
            if least.is_some() {
                let proved = proved_turns(&solver, &report);
                assert!(proved.as_ref().is_ok_and(|&proved| proved <= turns), "{proved:?}: {case}");
            }
        }
        kinds([
            ("cases", true),
            ("key", !keys.is_empty()),
            ("no key", keys.is_empty()),
            ("try", !tries.is_empty()),
            ("deep key", least > Some(2)),
            ("three moves", least > Some(4)),
        ])
    });
    tally.assert_met_in_each(&GOALS, &["key", "no key", "try", "deep key"]);
    tally.assert_met(1, &["three moves"]);
}

/// What tells one final position from another: the men and the outcome, or else the legal plies too.
fn final_position(rules: &Rules, end: &Node) -> String {
    let board = &end.state.board;
    if let Some(outcome) = rules.outcome(end) {
        return format!("{board} {outcome:?}");
    }
    let mut plies = Vec::from_iter(rules.plies(end).into_iter().map(|(ply, _)| uci(ply)));
    plies.sort();
    format!("{board} {:?} {}", end.state.castling, plies.join(" "))
}

/// Whether the opponent wins in his next run, whatever is played before it. `has_begun` says that it is under way.
fn loses_in_next_run(rules: &Rules, node: &Node, us: Color, has_begun: bool) -> bool {
    if let Some(outcome) = rules.outcome(node) {
        return outcome == Outcome::Win(!us);
    }
    let mut next = rules.plies(node).into_iter().map(|(_, next)| next);
    match rules.chooser(node) == us {
        true => !has_begun && next.all(|next| loses_in_next_run(rules, &next, us, false)),
        false => next.any(|next| loses_in_next_run(rules, &next, us, true)),
    }
}

#[test]
fn safety_in_the_fibonacci_games_goes_by_runs() {
    let tally = Tally::of(&FIBONACCI_GAMES, 8, |rules, rng| {
        let case = || {
            let opening = opening(rules, rng, 3);
            let (us, plies) = (rules.chooser(&opening.node), rules.plies(&opening.node));
            let is_small = (1..12).contains(&plies.len()) && opening.node.state.board.occupied().count() < 8;
            let judge = |(ply, end): &(_, Node)| (uci(*ply), !loses_in_next_run(rules, end, us, false));
            is_small.then(|| (opening.clone(), Vec::from_iter(plies.iter().map(judge))))
        };
        let (opening, plies) = draw(case, |(_, plies)| plies.iter().any(|(_, is_safe)| !is_safe));
        let (problem, mut met) = (problem(opening.fields()), Vec::new());
        let defence = Defence::of(&Solver::new(options(1)), &problem).unwrap();
        let found =
            BTreeSet::from_iter(defence.refuges.iter().map(|refuge| self::plies(&refuge.example).concat()));
        for (ply, is_safe) in plies {
            let report = solve(&problem.after_turn(&ply).unwrap(), options(1));
            assert_eq!(
                (found.contains(&ply), depth(&report).is_none()),
                (is_safe, is_safe),
                "{ply}: {opening}"
            );
            met.extend(kinds([
                ("safe", is_safe),
                ("lost", !is_safe),
                ("lost later", depth(&report) > Some(1)),
            ]));
        }
        met
    });
    tally.assert_met(10, &["safe", "lost", "lost later"]);
}

#[test]
fn the_safe_turns_are_those_of_plain_minimax() {
    let tally = Tally::of(&games(), 10, |rules, rng| {
        let wants_choice = rng.u8(..8) > 0;
        let case = || {
            let opening = opening(rules, rng, 3);
            let within = *rng.choice(&[1, 2, 2, 2, 3, 4]).unwrap();
            let mut minimax = Minimax::new(rules, !rules.chooser(&opening.node), effort());
            let ends = minimax.ends(&opening.node).filter(|_| rules.outcome(&opening.node).is_none())?;
            // The library counts the lines to each end apart, which is slow where the ends are many.
            if ends.len() > 200 {
                return None;
            }
            let judged = ends.into_iter().map(|end| Some((!minimax.wins(&end.0, within - 1)?, end)));
            judged.collect::<Option<Vec<_>>>().map(|ends| (opening, within, ends))
        };
        let (opening, within, ends) = draw(case, |(.., ends)| {
            ends.iter().any(|(is_safe, _)| !is_safe)
                && ends.iter().any(|(is_safe, _)| *is_safe) == wants_choice
        });
        let mut expected = BTreeMap::<String, u64>::new();
        for (_, (end, count, _)) in ends.iter().filter(|(is_safe, _)| *is_safe) {
            *expected.entry(final_position(rules, end)).or_default() += count;
        }
        let mut fields = opening.fields();
        fields.within = (within != 2 || !rules.has_series()).then(|| within.to_string().parse().unwrap());
        let (problem, case) = (problem(fields), format!("within {within}: {opening}"));
        let defend = |mut options: Options, extent| {
            (options.extent, options.max_solutions) = (extent, None);
            let defence = Defence::of(&Solver::new(options), &problem).unwrap();
            assert_eq!(defence.player, player(rules.chooser(&opening.node)), "{case}");
            assert_eq!(defence.count, defence.refuges.len() as u64, "{case}");
            let mut counted = BTreeMap::<String, u64>::new();
            for refuge in defence.refuges {
                let end = rules.after_turn(&opening.node, &plies(&refuge.example)).expect(&case);
                let fen = final_position(rules, &end);
                assert!(refuge.fen.split(' ').take(3).eq(end.fen().split(' ').take(3)), "{fen}: {case}");
                assert!(expected.contains_key(&fen), "{fen} is not safe: {case}");
                let lines = refuge.lines.map_or(0, |lines| lines.to_u64().unwrap());
                assert!(counted.insert(fen, lines).is_none(), "{} is listed twice: {case}", refuge.fen);
            }
            counted
        };
        for options in [options(1), cramped(2)] {
            assert_eq!(defend(options.clone(), Extent::All), expected, "{case}");
            assert_eq!(defend(options, Extent::First).len(), expected.len().min(1), "{case}");
        }
        for is_safe in [true, false] {
            let alike = Vec::from_iter(ends.iter().filter(|end| end.0 == is_safe));
            let Some((_, (.., line))) = rng.choice(alike) else { continue };
            let after = problem.after_turn(&line.join(" ")).unwrap_or_else(|why| panic!("{why}: {case}"));
            assert_eq!(depth(&solve(&after, options(1))).is_none(), is_safe, "{line:?}: {case}");
        }
        let met = kinds([
            ("choice", !expected.is_empty() && ends.iter().any(|(is_safe, _)| !is_safe)),
            ("safe", !expected.is_empty()),
            ("lost", expected.is_empty()),
            ("transposition", expected.values().any(|&lines| lines > 1)),
            ("ends early", ends.iter().any(|(_, (end, ..))| end.played > 0)),
        ]);
        [met, kinds_of_start(&opening.node)].concat()
    });
    tally.assert_met_in_each(&games(), &["safe"]);
    tally.assert_met(100, &["choice"]);
    tally.assert_met(10, &["lost", "transposition", "mid-series"]);
    tally.assert_met(3, &["ends early", "mid-round", "live shield"]);
}

/// The safe final positions that have this board.
fn refuges_with(board: &str, fen: &str, rules: &str, series: usize) -> Vec<String> {
    let defence =
        Defence::of(&Solver::new(options(1)), &Problem::series(fen, rules, series).unwrap()).unwrap();
    defence.refuges.into_iter().map(|refuge| refuge.fen).filter(|fen| fen.starts_with(board)).collect()
}

#[test]
fn a_game_that_ends_at_different_plies_is_one_refuge() {
    let board = "8/8/8/8/8/8/2k5/8";
    assert_eq!(refuges_with(board, "8/8/8/8/8/3k4/2P5/8 b", "take-all", 3).len(), 1);
}

#[test]
fn an_en_passant_right_goes_with_the_pawn_that_could_use_it() {
    let board = "7k/8/8/8/5PP1/8/8/K7";
    let fens = refuges_with(board, "7k/8/8/8/5p2/4P3/6P1/K7 w", "italian", 2);
    assert_eq!(fens, [format!("{board} b - -")]);
}

/// A ply that the rules forbid. Most are ones that the man could make in some other game.
fn illegal_ply(rules: &Rules, node: &Node, rng: &mut Rng) -> Option<String> {
    let legal = Vec::from_iter(rules.plies(node).into_iter().map(|(ply, _)| uci(ply)));
    let mut lax = node.clone();
    lax.state.liable = node.state.board.pawns() & node.mover.relative_rank(shakmaty::Rank::Fifth);
    let mut near = Vec::from_iter(lax.commoner_moves().iter().map(|(m, _)| m.to_string()));
    near.extend(["e1g1", "e1c1", "e8g8", "e8c8", "0000"].map(String::from).into_iter().skip(rng.usize(..20)));
    let (from, to) = (rng.choice(node.state.board.occupied())?, Square::new(rng.u32(..64)));
    near.push(format!("{from}{to}"));
    // A score may leave out a skip or a promotion's letter, and may castle by taking the rook.
    let is_loose = |ply: &str| {
        ply.starts_with('e') && node.state.castling.into_iter().any(|rook| ply.ends_with(&rook.to_string()))
    };
    near.retain(|ply| !is_loose(ply) && !legal.iter().any(|legal| legal == "0000" || legal.starts_with(ply)));
    rng.choice(near)
}

#[test]
fn random_games_replay_as_the_referee_played_them() {
    let solver = Solver::new(options(1));
    let tally = Tally::of(&games(), 40, |rules, rng| {
        let mut game = match rng.bool() {
            true => Opening::new(rules, Board::new(), Color::White, 1),
            false => Opening::random(rules, rng, 1..=6),
        };
        let (mut met, mut nodes) = (vec!["cases".into()], vec![game.node.clone()]);
        let mut last_busy = game.node.number;
        // The game stops before the draw by idle turns can come into question.
        while game.moves.len() < 120 && game.node.number < last_busy + if rules.has_series() { 9 } else { 4 }
        {
            let (node, mut plies) = (&game.node, rules.plies(&game.node));
            let is_rare = |m: support::plain::Move| {
                node.rook_move(m).is_some() || node.victim(m).is_some_and(|victim| victim != m.to)
            };
            // Checks and rare plies come more often than by chance.
            let sharp = |(ply, next): &(Option<_>, Node)| {
                ply.is_some_and(is_rare) || next.state.in_check(!node.mover)
            };
            if rng.bool() && plies.iter().any(sharp) {
                plies.retain(sharp);
            }
            let Some((ply, next)) = rng.choice(plies) else { break };
            if ply.is_some_and(|m| node.victim(m).is_some() || node.state.board.pawns().contains(m.from)) {
                last_busy = node.number;
            }
            met.extend(kinds([
                ("plies", true),
                ("skip", ply.is_none()),
                ("castling", ply.is_some_and(|m| node.rook_move(m).is_some())),
                ("en passant", ply.is_some_and(|m| is_rare(m) && node.victim(m).is_some())),
            ]));
            game.moves.push(uci(ply));
            nodes.push(next.clone());
            game.node = next;
        }
        // With a line to each ply, the line of an error says which ply it is.
        let replay = |moves: &[String]| {
            let mut fields = game.fields();
            fields.moves = Some(moves.join("\n"));
            let score = Score::from_fields(fields).unwrap_or_else(|why| panic!("{why}: {game}"));
            (Replay::of(&solver, &score.record), score.illegal)
        };
        let ((whole, illegal), outcome) = (replay(&game.moves), rules.outcome(&game.node));
        assert!(illegal.is_none(), "{illegal:?}: {game}");
        assert!(whole.end.fen().starts_with(&format!("{} ", game.node.fen())), "{}: {game}", whole.end.fen());
        let (result, kind) = match outcome {
            Some(Outcome::Win(color)) => (GameResult::Win(player(color)), "won"),
            Some(Outcome::Draw) => (GameResult::Draw, "drawn"),
            None => (GameResult::Open, "open"),
        };
        assert_eq!(whole.result(), result, "{game}");
        let starts = nodes[..game.moves.len()].iter().filter(|node| node.played == 0);
        let choosers = Vec::from_iter(starts.map(|node| player(rules.chooser(node))));
        assert_eq!(Vec::from_iter(whole.turns.iter().map(|turn| turn.player())), choosers, "{game}");
        met.push(kind.into());

        // A shield is seldom in the way, so each node that has one is tried.
        let places = [(); 4].map(|()| rng.usize(..nodes.len()));
        for (at, node) in
            nodes.iter().enumerate().filter(|(at, node)| places.contains(at) || !node.shields.is_empty())
        {
            let Some(ply) = illegal_ply(rules, node, rng) else { continue };
            let (cut, illegal) =
                replay(&[&game.moves[..at], std::slice::from_ref(&ply), &game.moves[at..]].concat());
            assert_eq!(
                illegal.and_then(|error| error.line()),
                Some(at + 1),
                "{ply} after {at} plies: {game}"
            );
            assert!(cut.end.fen().starts_with(&node.fen()), "{ply} after {at} plies: {game}");
            let is_orthodox = node.state.moves(node.mover, false).any(|(m, _)| m.to_string() == ply);
            met.extend(kinds([("refused", true), ("shielded", is_orthodox && !node.shields.is_empty())]));
        }
        met
    });
    tally.assert_met_in_each(&games(), &["won", "refused"]);
    tally.assert_met(10, &["drawn", "open", "skip", "castling", "en passant", "shielded"]);
}
