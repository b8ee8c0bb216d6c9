//! Games of the engine against itself, from the start and after each first move.

use super::results::GameSummary;
use super::{Plan, Results};
use crate::board::{ByColor, Ply};
use crate::play::engine_games::{Contestant, play_out};
use crate::problem::initial_array;
use crate::problem::uci::write_line;
use crate::rules::{Game, Outcome};
use crate::search::engine::{Node, Ranking, Value};
use crate::solve::jobs::JobLimits;
use crate::solve::{Solution, Solver};

/// The engine's values are shifted at random by up to this many pawns, so that the games differ.
const NOISE: f32 = 0.5;

const DECIDED: f64 = 0.9;

/// The free games, and then those after each first move, with White's best first.
pub fn sample(solver: &Solver, plan: &Plan, game: &Game) -> Vec<Results> {
    let (start, side) =
        (initial_array(&game.laws), Contestant::new(game, plan.effort, Value::of_pawns(NOISE)));
    let games = |opening: &[Ply], jobs: usize| {
        let first = (!opening.is_empty()).then(|| Solution::of_turn(game, &start, opening));
        let after = first.as_ref().map(|first| format!(" after {}", first.text())).unwrap_or_default();
        let stage = plan.stage(format!("{game}: engine games{after}"));
        let games =
            solver.run_jobs(stage, jobs, |job, limits| play(game, opening, side, plan, job, limits).0);
        let games: Vec<_> = Option::from_iter(games)?;
        Some(Results { first, ..Results::of(game, Some(plan.effort), &games)? })
    };
    let free = games(&[], plan.self_play);
    let mut set =
        Vec::from_iter(game.plies(&start).into_iter().filter_map(|ply| games(&[ply], plan.first_moves)));
    set.sort_by(|a, b| b.score().value.total_cmp(&a.score().value));
    free.into_iter().chain(set).collect()
}

/// One game, and its plies.
pub fn play(
    game: &Game,
    opening: &[Ply],
    side: Contestant,
    plan: &Plan,
    job: usize,
    limits: &JobLimits,
) -> (GameSummary, Vec<Ply>) {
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
    let plies = played.map(|played| played.plies).unwrap_or_default();
    (GameSummary { win, plies: write_line(&plies) }, plies)
}
