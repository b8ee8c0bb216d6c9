//! The engine's games at rising efforts, in which nobody overlooks a mate. A share that moves with the effort says more
//! of the engine than of the game.

use serde_json::{Value, json};

use super::census::last_ply_matters;
use super::figure::Subject;
use super::results::{CRITICAL, GameSummary};
use super::{Figure, Measure, Plan, Results, Sample, engine};
use crate::board::Ply;
use crate::play::engine_games::Contestant;
use crate::problem::initial_array;
use crate::rules::{Game, Turn};
use crate::solve::Solver;
use crate::solve::jobs::JobLimits;
use crate::solve::journal::Stored;

/// Each effort is ten times the one before, and has half its games.
const STEP: u64 = 10;
const FEWER: usize = 2;

/// The P.O.C. series whose last ply is weighed. They end with a man of the opponent's, and can be safe.
const WEIGHED: [Turn; 2] = [Turn(3), Turn(6)];

/// A game, and for each weighed series that it got past, whether the last ply mattered.
struct Survival {
    summary: GameSummary,
    last_plies: Vec<Option<bool>>,
}

impl Stored for Survival {
    fn store(&self) -> Value {
        json!([self.summary.store(), self.last_plies])
    }

    fn restore(value: Value) -> Option<Survival> {
        let (summary, last_plies) = serde_json::from_value(value).ok()?;
        Some(Survival { summary: GameSummary::restore(summary)?, last_plies })
    }
}

/// The results at each effort, the least first, and the figures of the last plies at the greatest. The progressive games are
/// far longer, and are played at the middle effort only.
pub fn sample(solver: &Solver, plan: &Plan, game: &Game) -> (Vec<Results>, Vec<Figure>) {
    let is_asked = plan.series.contains(&CRITICAL.get()) && plan.series.contains(&(CRITICAL.get() + 1));
    let (effort, games) = (plan.effort, if is_asked { plan.survival } else { 0 });
    let most = effort.saturating_mul(STEP);
    let steps = match game.mixes_colors() {
        true => vec![(effort / STEP, games * FEWER * FEWER), (effort, games * FEWER), (most, games)],
        false => vec![(effort, games)],
    };
    let (mut results, mut all) = (Vec::new(), Vec::new());
    for (nodes, jobs) in steps {
        let stage = plan.stage(format!("{game}: games at {nodes} nodes"));
        let games = solver.run_jobs(stage, jobs, |job, limits| {
            let (summary, plies) =
                engine::play(game, &[], Contestant::survivor(game, nodes), plan, job, limits);
            let weighed = if nodes == most { &WEIGHED[..] } else { &[] };
            let was_safe = |series: &&Turn| summary.win.is_none_or(|(.., ended)| ended.0 > series.0 + 1);
            let last_plies =
                weighed.iter().filter(was_safe).filter_map(|&it| weigh(game, &plies, it, limits));
            Survival { last_plies: last_plies.collect(), summary }
        });
        let Some(games): Option<Vec<_>> = games.into_iter().collect() else { return Default::default() };
        results.extend(Results::of(game, Some(nodes), games.iter().map(|it| &it.summary)));
        all.extend(games);
    }
    let figure = |(index, series): (usize, Turn)| {
        let answers = Vec::from_iter(all.iter().filter_map(|it| it.last_plies.get(index).copied()));
        Subject { game, sample: Sample::Survival, series }.share(Measure::LastPly, &answers, 1)
    };
    (results, WEIGHED.into_iter().enumerate().filter_map(figure).collect())
}

/// Whether the last ply of a P.O.C. series matters, if the game has that series.
fn weigh(game: &Game, plies: &[Ply], series: Turn, limits: &JobLimits) -> Option<Option<bool>> {
    let (before, rest) = plies.split_at_checked(series.plies_before())?;
    let start = game.after_line(&initial_array(&game.laws), before);
    Some(last_ply_matters(game, &start, rest.get(..series.get())?, u64::MAX, limits))
}
