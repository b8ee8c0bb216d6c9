//! The mates in a game, as problems with grades.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Instant;

use crate::board::{Bitboard, Plies, Ply, Role};
use crate::formats::Score;
use crate::problem::uci::write_line;
use crate::problem::{Fields, Problem, write_fen};
use crate::rules::{Game, Goal, State, Turns};
use crate::search::{Control, Ending, Extent, Progress, Prover, Stop, parallel, search};
use crate::solve::{Solution, Solver};

/// A position of a game in which the player can win.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position and its question, with `solution` as its written solution.
    pub problem: Problem,
    /// One of the shortest wins. Of a win in several turns, it is the first turn.
    pub solution: Solution,
    /// How hard it is.
    pub grade: Grade,
    /// It is proved that every solution has the same plies, in some order.
    pub is_unique: bool,
    /// The player found a win here.
    pub was_played: bool,
}

/// How hard a puzzle is, by a rule of thumb: the length of the win, its quiet plies, and how few ways there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// A few plies, or many ways.
    Easy,
    /// About four plies that count.
    Medium,
    /// About six.
    Hard,
    /// A long win with no ply to spare.
    Fiendish,
}

/// In lower case.
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The puzzles of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzles {
    /// In the order of the game.
    pub found: Vec<Puzzle>,
    /// False if the search of some turn was cut short, so that a puzzle may be missing.
    pub is_complete: bool,
}

/// With no time limit, each search gets so many nodes. A series longer than `LONG` gets few: if it holds a win that
/// is worth a puzzle, that takes far fewer plies, and if not, no proof is in reach.
const NODES: [u64; 2] = [2_000_000, 50_000];
const LONG: Plies = Plies(12);

/// The ways to win are counted up to so many.
const MOST_WAYS: usize = 32;

/// Where a turn is one ply, a win may take so many turns, or the player's whole run if that is longer.
const PLY_TURNS: Turns = Turns(3);

/// The least points of each grade above the first.
const GRADES: [(f64, Grade); 3] = [(14.0, Grade::Fiendish), (10.0, Grade::Hard), (6.0, Grade::Medium)];

/// What was found at one turn.
struct TurnPuzzles {
    line: Vec<Ply>,
    turns: Turns,
    /// The sets of plies that win, as far as they were counted.
    ways: usize,
    is_counted: bool,
}

impl Solver {
    /// The turns of a game, and the one that is due at its end, in which the player can win. The time limit is for
    /// each search. With none, each gets a fixed amount of work, and the puzzles are the same at every run.
    pub fn puzzles(&self, score: &Score) -> Puzzles {
        let (game, plies) = (&score.game, score.line());
        let mut states = vec![score.start];
        plies.iter().for_each(|&ply| states.push(game.after(&states[states.len() - 1], ply)));
        let is_due = |state: &State| {
            state.starts_turn() && game.outcome(state).is_none() && state.turn <= game.last_turn()
        };
        let places = Vec::from_iter((0..states.len()).filter(|&place| is_due(&states[place])));
        let found = self.on_threads(false, |threads| {
            parallel::map(threads.min(self.most_jobs()), &places, |&place| self.find(game, &states[place]))
        });
        let puzzle = |(&place, found): (&usize, &Result<Option<TurnPuzzles>, Stop>)| {
            let (state, found) = (&states[place], found.as_ref().ok()?.as_ref()?);
            let ends_in_time = score.end.turn.get() <= state.turn.get() + found.turns.get();
            Some(Puzzle {
                problem: problem(score, state, &plies[..place], found),
                solution: Solution::of_turn(game, state, &found.line),
                grade: grade(game, state, found),
                is_unique: found.is_counted && found.ways == 1,
                was_played: ends_in_time && game.has_won(&score.end, game.chooser(state)),
            })
        };
        let is_complete = found.iter().all(Result::is_ok);
        Puzzles { found: places.iter().zip(&found).filter_map(puzzle).collect(), is_complete }
    }

    fn alone<T>(&self, plies: Plies, search: impl FnOnce(Control) -> T) -> T {
        let (limit, nodes) = (self.options.time_limit, NODES[usize::from(plies > LONG)]);
        self.job_limits().with_budget(if limit.is_some() { u64::MAX } else { nodes }, |control| {
            let progress = Progress::default();
            let mut control = control.inner(1, &progress);
            control.limits.deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
            search(control)
        })
    }

    fn find(&self, game: &Game, state: &State) -> Result<Option<TurnPuzzles>, Stop> {
        let us = game.chooser(state);
        let within = match game.goal {
            _ if !game.has_series() => game.runs(state).own.max(PLY_TURNS),
            // Losing chess is nearly always won in the opponent's series, in which he must take everything.
            Goal::Stuck => Turns(2),
            _ => Turns(1),
        };
        let win = self.alone(game.plies_left(state), |control| {
            Prover::new(game, us, &control).least(state, within).win
        })?;
        let Some((turns, line)) = win else { return Ok(None) };
        let (ways, is_counted) = if game.has_series() {
            if turns == Turns(1) { self.ways(game, state) } else { (1, false) }
        } else {
            let wins = self.alone(game.plies_left(state), |control| {
                let prover = Prover::new(game, us, &control);
                let wins = |ply| prover.wins(&game.after(state, ply), turns.less_one()).map(usize::from);
                game.plies(state).into_iter().map(wins).sum::<Result<usize, _>>()
            });
            (wins.unwrap_or(1), wins.is_ok())
        };
        Ok(Some(TurnPuzzles { line, turns, ways: ways.max(1), is_counted }))
    }

    /// How many sets of plies win in this series, and whether those are all.
    fn ways(&self, game: &Game, state: &State) -> (usize, bool) {
        let ways = Mutex::new(BTreeSet::new());
        let note = |line: &[Ply]| {
            let mut plies = Vec::from_iter(line.iter().map(|ply| (ply.from, ply.to, ply.role, ply.becomes)));
            plies.sort_unstable();
            let ways = &mut *ways.lock().expect("no holder panics");
            ways.insert(plies);
            if ways.len() < MOST_WAYS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let findings = self.alone(game.plies_left(state), |control| {
            let control = Control { listener: Some(&note), ..control };
            search(&state.position, &game.schedule(state), Extent::All, u64::MAX, &control)
        });
        let is_counted = findings.ending == Ending::Complete && findings.shortfall.is_none();
        (ways.into_inner().expect("no holder panics").len(), is_counted)
    }
}

/// The position as a FEN, or if that would not hold all of it, as the game so far.
fn problem(score: &Score, state: &State, before: &[Ply], found: &TurnPuzzles) -> Problem {
    let (game, name) = (&score.game, score.game.turn_name(state.turn));
    let is_contest = !game.has_series() || found.turns > Turns(1);
    let fields = Fields {
        id: Some(score.id().map_or(name.clone(), |id| format!("{id}, {name}"))),
        rules: Some(game.to_string()),
        source: score.fields.source.clone(),
        solution: Some(write_line(&found.line)),
        within: is_contest.then(|| found.turns.to_string()),
        player: is_contest.then(|| game.chooser(state).to_string()),
        ..Fields::default()
    };
    let from = |state: &State| Fields {
        fen: Some(format!("{} 0 {}", write_fen(state), game.move_number(state))),
        series: game.has_series().then(|| state.turn.to_string()),
        ..fields.clone()
    };
    let plain = Problem::from_fields(from(state)).ok();
    plain.filter(|it| game.end_key(&it.start) == game.end_key(state)).unwrap_or_else(|| {
        let fields = Fields { moves: Some(write_line(before)), ..from(&score.start) };
        Problem::from_fields(fields).expect("the game was legal so far")
    })
}

/// A point for each ply and each man that moves, half for each ply that neither takes nor promotes, two for an
/// underpromotion, an Italian mate or each further turn; and one off for each doubling of the ways.
fn grade(game: &Game, start: &State, found: &TurnPuzzles) -> Grade {
    let (mut state, mut moved, mut points) = (*start, Bitboard::EMPTY, 0.0);
    for &ply in &found.line {
        let is_quiet = state.position.victim(state.mover, ply).is_none() && ply.promotion().is_none();
        let underpromotes = ply.promotion().is_some_and(|role| role != Role::Queen);
        points += 1.0
            + f64::from(!moved.contains(ply.from))
            + 0.5 * f64::from(is_quiet)
            + 2.0 * f64::from(underpromotes);
        (state, moved) = (game.after(&state, ply), moved.without(ply.from).with(ply.to));
    }
    points += 2.0 * (f64::from(game.is_italian_mate(&state)) + f64::from(found.turns.0 - 1));
    points -= (found.ways as f64).log2();
    GRADES.into_iter().find(|&(least, _)| points >= least).map_or(Grade::Easy, |(_, grade)| grade)
}
