//! The mates in a game, as problems with grades.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;

use serde::Serialize;

use super::Strength;
use super::engine_games::self_play;
use crate::board::{Bitboard, Plies, Ply, Role};
use crate::game::{GameRecord, Position, Rules};
use crate::problem::uci::write_line;
use crate::problem::{Fields, Problem};
use crate::rules::{Game, Goal, State, Turns};
use crate::search::{Control, Ending, Extent, Prover, Stop, parallel, search};
use crate::solve::jobs::JobLimits;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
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
        f.pad(["easy", "medium", "hard", "fiendish"][*self as usize])
    }
}

/// The puzzles of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzles {
    /// The name of the game.
    pub name: Option<String>,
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
struct FoundWin {
    line: Vec<Ply>,
    turns: Turns,
    /// The sets of plies that win, as far as they were counted.
    ways: usize,
    is_counted: bool,
}

impl Puzzles {
    /// The turns of a game, and the one that is due at its end, in which the player can win. The time limit is for
    /// each search. With none, each gets a fixed amount of work, and the puzzles are the same at every run.
    pub fn of(solver: &Solver, record: &GameRecord) -> Puzzles {
        Finder { solver, limits: solver.job_limits() }.puzzles(record)
    }

    /// The puzzles of [a game that the engine plays](GameRecord::self_play), unless the solver is cancelled. The time
    /// limit is for the whole: the game is broken off when half of it is used, and the searches get the rest.
    pub fn of_self_play(solver: &Solver, rules: &Rules, strength: Strength, seed: u64) -> Option<Puzzles> {
        let limit = solver.options.time_limit;
        let [playing, limits] =
            [limit.map(|limit| limit / 2), limit].map(|it| solver.job_limits().lasting(it));
        let record = solver.on_threads(false, |_| self_play(&playing, rules, strength, seed))?;
        let is_whole = !playing.is_out_of_time();
        let puzzles = Finder { solver, limits }.puzzles(&record);
        Some(Puzzles { is_complete: is_whole && puzzles.is_complete, ..puzzles })
    }
}

struct Finder<'a> {
    solver: &'a Solver,
    limits: JobLimits<'a>,
}

impl Finder<'_> {
    fn puzzles(&self, record: &GameRecord) -> Puzzles {
        let (game, plies) = (&record.start.game, record.line());
        let mut positions = vec![record.start.clone()];
        plies.iter().for_each(|&ply| positions.push(positions[positions.len() - 1].after(ply)));
        let (end, is_due) =
            (&positions[plies.len()].state, |it: &Position| it.state.starts_turn() && it.plies_left().0 > 0);
        let places = Vec::from_iter((0..positions.len()).filter(|&place| is_due(&positions[place])));
        let found = self.solver.on_threads(false, |threads| {
            let threads = threads.min(self.solver.most_jobs());
            parallel::map(threads, &places, |&place| self.find(game, &positions[place].state))
        });
        let puzzle = |(&place, found): (&usize, &Result<Option<FoundWin>, Stop>)| {
            let (state, found) = (&positions[place].state, found.as_ref().ok()?.as_ref()?);
            let ends_in_time = end.turn.get() <= state.turn.get() + found.turns.get();
            Some(Puzzle {
                problem: problem(record, &positions[place], &plies[..place], found),
                solution: Solution::of_turn(game, state, &found.line),
                grade: grade(game, state, found),
                is_unique: found.is_counted && found.ways == 1,
                was_played: ends_in_time && game.has_won(end, game.chooser(state)),
            })
        };
        let is_complete = found.iter().all(Result::is_ok);
        Puzzles {
            name: record.name(),
            found: places.iter().zip(&found).filter_map(puzzle).collect(),
            is_complete,
        }
    }

    /// Runs one search of so many plies on this thread.
    fn alone<T>(&self, plies: Plies, search: impl FnOnce(&Control) -> T) -> T {
        // Where the searches share one deadline, each keeps to its nodes, so that none takes the time of all.
        let own_limit = self.solver.options.time_limit.filter(|_| self.limits.deadline.is_none());
        match own_limit {
            Some(limit) => self.limits.lasting(Some(limit)).with_budget(u64::MAX, search),
            None => self.limits.with_budget(NODES[usize::from(plies > LONG)], search),
        }
    }

    fn find(&self, game: &Game, state: &State) -> Result<Option<FoundWin>, Stop> {
        let us = game.chooser(state);
        let within = match game.goal {
            _ if !game.has_series() => game.runs(state).own.max(PLY_TURNS),
            // Losing chess is nearly always won in the opponent's series, in which he must take everything.
            Goal::Stuck => Turns(2),
            _ => Turns(1),
        };
        let win = self.alone(game.plies_left(state), |control| {
            Prover::new(game, us, control).least(state, within).win
        })?;
        let Some((turns, line)) = win else { return Ok(None) };
        let (ways, is_counted) = if game.has_series() {
            if turns == Turns(1) { self.ways(game, state) } else { (1, false) }
        } else {
            let wins = self.alone(game.plies_left(state), |control| {
                let prover = Prover::new(game, us, control);
                let wins = |ply| prover.wins(&game.after(state, ply), turns.less_one()).map(usize::from);
                game.plies(state).into_iter().map(wins).sum::<Result<usize, _>>()
            });
            (wins.unwrap_or(1), wins.is_ok())
        };
        Ok(Some(FoundWin { line, turns, ways: ways.max(1), is_counted }))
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
            let control = Control { listener: Some(&note), ..control.continued(false) };
            search(&state.position, &game.schedule(state), Extent::All, u64::MAX, &control)
        });
        let is_counted = findings.ending == Ending::Complete && findings.shortfall.is_none();
        (ways.into_inner().expect("no holder panics").len(), is_counted)
    }
}

/// The position as a FEN. A FEN cannot show the shields of `no-forced-captures`, so with those it is the game so far.
fn problem(record: &GameRecord, position: &Position, before: &[Ply], found: &FoundWin) -> Problem {
    let (game, name) = (&position.game, position.game.turn_name(position.state.turn));
    let (start, plies) =
        if position.shielded().is_empty() { (position, &[][..]) } else { (&record.start, before) };
    let is_contest = !game.has_series() || found.turns > Turns(1);
    let fields = Fields {
        id: Some(record.name().map_or(name.clone(), |id| format!("{id}, {name}"))),
        rules: Some(game.to_string()),
        fen: Some(start.fen()),
        series: start.series(),
        source: record.tag("Event").filter(|&event| Some(event) != record.name().as_deref()).map(Into::into),
        solution: Some(write_line(&found.line)),
        within: is_contest.then_some(found.turns),
        player: is_contest.then(|| position.chooser()),
        ..Fields::default()
    };
    let game = GameRecord::of_plies(start.clone(), plies.iter().copied());
    Problem::of_record(game, fields).expect("a win was found, so the question can be asked")
}

/// A point for each ply and each man that moves, half for each ply that neither takes nor promotes, two for an
/// underpromotion, an Italian mate or each further turn; and one off for each doubling of the ways.
fn grade(game: &Game, start: &State, found: &FoundWin) -> Grade {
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
