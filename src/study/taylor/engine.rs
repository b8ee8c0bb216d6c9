//! The sample of good play: games of the engine against itself, from the start and after each first move.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::Plan;
use super::figure::wilson;
use crate::board::{ByColor, Color, Ply};
use crate::play::engine_games::{Contestant, play_out};
use crate::problem::initial_array;
use crate::problem::uci::write_line;
use crate::rules::{Game, Outcome, Turn};
use crate::search::engine::{Node, Ranking, Value};
use crate::solve::jobs::JobLimits;
use crate::solve::journal::Stored;
use crate::solve::{Solution, Solver};

/// The results of some games of the engine against itself. They are evidence of how this engine fares, and no proof.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelfPlay {
    /// The game's rule words.
    pub rules: String,
    /// White's first move, if it was set.
    pub first: Option<Solution>,
    /// The games that White won.
    pub white_wins: u64,
    /// Those that were drawn by the rules, or were still open after series 40.
    pub draws: u64,
    /// Those that Black won.
    pub black_wins: u64,
    /// How many of the games differ from each other.
    pub distinct: u64,
    /// White's share of the points, from 0 to 1. Black has the rest.
    pub score: f64,
    /// Wilson's 95% interval for it. Games that are the same count as one trial.
    pub interval: (f64, f64),
    /// How many of the wins were completed in each series.
    pub ended: BTreeMap<Turn, u64>,
    /// How many were decided in each: from there on, the engine gave the winner nine points in ten at every turn.
    pub decided: BTreeMap<Turn, u64>,
}

/// The engine's values are shifted at random by up to this many pawns, so that the games differ.
const NOISE: f32 = 0.5;

const DECIDED: f64 = 0.9;

/// One game.
struct GameSummary {
    /// The winner, and the series in which the game was decided and in which it ended.
    win: Option<(Color, Turn, Turn)>,
    plies: String,
}

impl Stored for GameSummary {
    fn store(&self) -> Json {
        json!([self.win.map(|(winner, decided, ended)| (winner.is_white(), decided.0, ended.0)), self.plies])
    }

    fn restore(value: Json) -> Option<GameSummary> {
        let (win, plies): (Option<(bool, u16, u16)>, String) = serde_json::from_value(value).ok()?;
        let win =
            win.map(|(is_white, decided, ended)| (Color::from_white(is_white), Turn(decided), Turn(ended)));
        Some(GameSummary { win, plies })
    }
}

/// The free games, and then those after each first move, with White's best first.
pub fn sample(solver: &Solver, plan: &Plan, game: &Game) -> Vec<SelfPlay> {
    let start = initial_array(&game.laws);
    let games = |opening: &[Ply], jobs: usize| {
        let first = (!opening.is_empty()).then(|| Solution::of_turn(game, &start, opening));
        let after = first.as_ref().map(|first| format!(" after {}", first.text())).unwrap_or_default();
        let stage = plan.stage(format!("{game}: engine games{after}"));
        let records = solver.run_jobs(stage, jobs, |job, limits| play(game, opening, plan, job, limits));
        Option::from_iter(records).and_then(|records: Vec<_>| summarise(game, first, &records))
    };
    let free = games(&[], plan.self_play);
    let mut set =
        Vec::from_iter(game.plies(&start).into_iter().filter_map(|ply| games(&[ply], plan.first_moves)));
    set.sort_by(|a, b| b.score.total_cmp(&a.score));
    free.into_iter().chain(set).collect()
}

fn play(game: &Game, opening: &[Ply], plan: &Plan, job: usize, limits: &JobLimits) -> GameSummary {
    let side = Contestant::new(game, plan.effort, Value::of_pawns(NOISE));
    let mut leader = None;
    let observe = |start: &Node, ranking: &Ranking| {
        let (us, points) = (game.chooser(&start.state), ranking.candidates[0].value().expectation());
        let now = (points.max(1.0 - points) >= DECIDED).then_some(us ^ (points < 0.5));
        leader =
            now.map(|now| leader.filter(|&(before, _)| before == now).unwrap_or((now, start.state.turn)));
    };
    let seed = plan.seed.rotate_left(32) ^ job as u64;
    // A job that is cancelled has its record dropped.
    let played = play_out(game, opening, ByColor::new_with(|_| side), (seed, limits), observe);
    let win = played.as_ref().and_then(|played| {
        let Outcome::Win(winner) = played.outcome else { return None };
        let decided = leader.filter(|&(leader, _)| leader == winner).map_or(played.last, |(_, turn)| turn);
        Some((winner, decided, played.last))
    });
    GameSummary { win, plies: played.map(|played| write_line(&played.plies)).unwrap_or_default() }
}

fn summarise(game: &Game, first: Option<Solution>, records: &[GameSummary]) -> Option<SelfPlay> {
    let (mut wins, mut decided, mut ended) = (ByColor::<u64>::default(), BTreeMap::new(), BTreeMap::new());
    for (winner, turning, last) in records.iter().filter_map(|record| record.win) {
        *wins.get_mut(winner) += 1;
        *decided.entry(turning).or_default() += 1;
        *ended.entry(last).or_default() += 1;
    }
    let (games, distinct) =
        (records.len() as u64, BTreeSet::from_iter(records.iter().map(|it| &it.plies)).len());
    let draws = games - wins.white - wins.black;
    let score = (wins.white as f64 + draws as f64 / 2.0) / games as f64;
    (games > 0).then(|| SelfPlay {
        rules: game.to_string(),
        first,
        white_wins: wins.white,
        draws,
        black_wins: wins.black,
        distinct: distinct as u64,
        score,
        interval: wilson(score, distinct as f64),
        ended,
        decided,
    })
}
