//! The rows of the table, and a witness for each.

use serde_json::{Value, json};

use super::play::{Purpose, RandomPlay, Shortest};
use super::{Budget, Plan};
use crate::game::Player;
use crate::problem::uci::{read_plies, write_line};
use crate::problem::{Fields, Problem, initial_array, write_fen};
use crate::rules::{Game, State, Turn, taylor};
use crate::solve::jobs::JobLimits;
use crate::solve::journal::Stored;
use crate::solve::{Solution, Solver};

/// One series of Progressive Orthodox Chess.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its number.
    pub series: Turn,
    /// Whose it is.
    pub player: Player,
    /// Its plies, counted from the rules.
    pub derived: Budget,
    /// Its plies as Taylor published them, if his table goes so far.
    pub published: Option<Budget>,
    /// A position that needs the whole budget, unless the search for one was given up.
    pub witness: Option<Witness>,
}

/// A position whose shortest mate in a series needs all of its mate moves and helps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Witness {
    /// The position with its series.
    pub problem: Problem,
    /// The position, as a FEN of four fields.
    pub fen: String,
    /// One of its mates.
    pub mate: Solution,
    /// The plies that lead to it from the initial array.
    pub game: Solution,
    /// They are just as many as come before the series. No game has a mate in the first two series, so their
    /// witnesses come later.
    pub is_on_time: bool,
}

/// `TRIES` games of the right length are tried, and then as many that are `LATER` plies longer. That must be even.
const TRIES: usize = 3000;
const LATER: usize = 30;

/// The nodes that one game's search may take, and those of all the games of a row.
const EFFORT: u64 = 4_000_000;
const WHOLE_EFFORT: u64 = 100 * EFFORT;

pub fn table(solver: &Solver, plan: &Plan) -> Vec<Row> {
    let game = &taylor::game();
    let series = Vec::from_iter(plan.turns().filter(|series| plan.series.contains(&series.get())));
    // The last rows take longest, so they are started first.
    let found = solver.run_jobs(plan.stage("witnesses".into()), series.len(), |job, limits| {
        let series = series[series.len() - 1 - job];
        let derived = taylor::derived(game, series).1;
        find(game, series, derived.mate_moves + derived.helps, plan.seed, limits)
    });
    let row = |(&series, found): (&Turn, Option<WitnessPlies>)| {
        let (player, derived) = taylor::derived(game, series);
        let witness = found.flatten().and_then(|[line, mate]| witness(game, series, &line, &mate));
        Row { series, player: Player::of(player), derived, published: taylor::published(series), witness }
    };
    series.iter().zip(found.into_iter().rev()).map(row).collect()
}

/// A witness's game and its mate, in UCI.
type WitnessPlies = Option<[String; 2]>;

impl Stored for WitnessPlies {
    fn store(&self) -> Value {
        json!(self)
    }

    fn restore(value: Value) -> Option<WitnessPlies> {
        serde_json::from_value(value).ok()
    }
}

fn witness(game: &Game, series: Turn, line: &str, mate: &str) -> Option<Witness> {
    let array = &initial_array(&game.laws);
    let line = read_plies(game, array, line)?;
    let end = game.after_line(array, &line);
    let state = State::new(end.position, end.mover, series);
    let (id, fen) = (Some(format!("witness-{series}")), write_fen(&state));
    let (rules, number) = (Some(game.to_string()), Some(series));
    let problem = Problem::from_fields(Fields {
        id,
        fen: Some(fen.clone()),
        rules,
        series: number,
        ..Fields::default()
    })
    .ok()?;
    let mate = Solution::of(&problem, &read_plies(game, &state, mate)?);
    let (game, is_on_time) = (Solution::of_turn(game, array, &line), line.len() == series.plies_before());
    Some(Witness { problem, fen, mate, game, is_on_time })
}

fn find(game: &Game, series: Turn, length: usize, seed: u64, limits: &JobLimits) -> WitnessPlies {
    let random = &mut RandomPlay::new(seed, Purpose::Witness, series.get());
    let on_time = series.plies_before();
    let mut spent = 0;
    for plies in [on_time, on_time + LATER].into_iter().flat_map(|plies| std::iter::repeat_n(plies, TRIES)) {
        // A mate is long only when most of the men are gone, so the later the series, the more is taken.
        let greed = (12 * series.get()).saturating_sub(random.roll(50));
        let Some((line, end)) = random.game(game, plies, greed) else { continue };
        let state = State::new(end.position, end.mover, series);
        let (_, mate, nodes) = Shortest::find(limits, EFFORT, game, &state);
        spent += nodes;
        if !mate.is_empty() && mate.len() == length {
            return Some([write_line(&line), write_line(&mate)]);
        }
        if spent > WHOLE_EFFORT || limits.is_cancelled() {
            break;
        }
    }
    None
}
