//! The rows of the table, and a witness for each.

use super::play::{Dice, Purpose};
use super::{Budget, Plan};
use crate::formats::{Fields, Problem, initial_array, write_fen};
use crate::rules::{Game, State, Turn, taylor};
use crate::search::{Extent, search};
use crate::tasks::solutions::Lines;
use crate::tasks::solver::Bench;
use crate::tasks::{Player, Solution, Solver};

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
    /// The same as Taylor published it, if his table goes so far.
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

/// So many games of the right length are tried, and then as many that are longer by an even number of plies.
const TRIES: usize = 3000;
const LATER: usize = 30;

/// The nodes that one game's search may take, and those of all the games of a row.
const EFFORT: u64 = 4_000_000;
const WHOLE_EFFORT: u64 = 100 * EFFORT;

pub fn table(solver: &Solver, plan: &Plan) -> Vec<Row> {
    let game = &taylor::game();
    let series = Vec::from_iter(plan.turns().filter(|series| plan.series.contains(&series.get())));
    // The last rows take longest, so they are started first.
    let mut rows = solver.run_jobs("witnesses".into(), series.len(), |job, bench| {
        let series = series[series.len() - 1 - job];
        let (player, derived) = taylor::derived(game, series);
        let witness = witness(game, series, derived.mate_moves + derived.helps, plan.seed, bench);
        Row { series, player: Player::of(player), derived, published: taylor::published(series), witness }
    });
    rows.reverse();
    rows
}

fn witness(game: &Game, series: Turn, length: usize, seed: u64, bench: &Bench) -> Option<Witness> {
    let (array, dice) = (&initial_array(&game.laws), &mut Dice::new(seed, Purpose::Witness, series.get()));
    let on_time = series.plies_before();
    let mut spent = 0;
    for plies in [on_time, on_time + LATER].into_iter().flat_map(|plies| std::iter::repeat_n(plies, TRIES)) {
        // A mate is long only when most of the men are gone, so the later the series, the more is taken.
        let greed = (12 * series.get()).saturating_sub(dice.roll(50));
        let Some((line, end)) = dice.game(game, plies, greed) else { continue };
        let state = State::new(end.position, end.mover, series);
        let findings = bench.with_budget(EFFORT, |control| {
            let findings = search(&state.position, &game.schedule(&state), Extent::First, 1, control);
            spent += control.progress.nodes();
            findings
        });
        // The lengths are searched in turn, so there is no shorter mate.
        if let Some(&(shortest, _)) = findings.counts.first().filter(|(shortest, _)| shortest.get() == length)
        {
            let (id, fen) = (Some(format!("witness-{series}")), Some(write_fen(&state)));
            let fields = Fields {
                id,
                fen,
                rules: Some(game.to_string()),
                series: Some(series.to_string()),
                ..Fields::default()
            };
            let problem = Problem::from_fields(fields).expect("a game reaches only possible positions");
            let mate = Lines::new(problem.scribe(shortest)?, findings.graphs.first()?).next()?;
            return Some(Witness {
                fen: write_fen(&state),
                mate,
                game: Solution::of_turn(game, array, &line),
                is_on_time: plies == on_time,
                problem,
            });
        }
        if spent > WHOLE_EFFORT {
            break;
        }
    }
    None
}
