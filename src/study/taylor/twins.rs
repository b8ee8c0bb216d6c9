//! The chance of mate under each series' budget, on the same positions for all.
//!
//! A position serves once with White to give the mate and once with Black. By symmetry the second is its
//! colour-flipped twin with White to give it, so neither colour's lead in the position counts. No king is in
//! check and there is no en passant right, so either colour can have the first ply.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::figure::Subject;
use super::play::{Purpose, RandomPlay, Shortest};
use super::{Figure, Measure, Plan, Sample};
use crate::board::{Color, Plies, Position};
use crate::rules::{Game, State, Turn, taylor};
use crate::solve::Solver;
use crate::solve::journal::Stored;

/// How many random orthodox plies lead to a position: from the start of P.O.C. series 4 to that of 10.
const PLIES: RangeInclusive<usize> = 6..=45;

pub fn position(seed: u64, job: usize, game: &Game) -> Position {
    let orthodox = taylor::game();
    let random = &mut RandomPlay::new(seed, Purpose::Twins, job);
    loop {
        // On a full board six plies nearly always mate, so the longer budgets are told apart only where many
        // men are gone. The games range from no liking for captures to taking whatever can be taken.
        let (plies, greed) = (PLIES.start() + random.roll(PLIES.count()), random.roll(101));
        if let Some((_, end)) =
            random.game(&orthodox, plies, greed).filter(|(_, end)| !end.position.in_check(end.mover))
        {
            let rooks = end.position.castling(Color::White) | end.position.castling(Color::Black);
            return Position::new(
                *end.position.men(),
                if game.laws.castling { rooks } else { Default::default() },
                Default::default(),
            );
        }
    }
}

/// For each colour as the attacker and each series, whether there is a mate.
type Answers = [Vec<Option<bool>>; 2];

impl Stored for Answers {
    fn store(&self) -> Value {
        json!(self)
    }

    fn restore(value: Value) -> Option<Answers> {
        serde_json::from_value(value).ok()
    }
}

/// A state in which `attacker` has the plies of a series. If that is the other player's series, the next series after
/// its first ply has the same plies with the colours exchanged.
fn series_of(game: &Game, position: Position, series: Turn, attacker: Color) -> State {
    let mut state = State::new(position, game.usual_starter(series), series);
    if game.chooser(&state) != attacker {
        (state.mover, state.turn, state.played) = (!state.mover, Turn(series.0 + 1), Plies(1));
    }
    state
}

pub fn compare(solver: &Solver, plan: &Plan, game: &Game) -> Vec<Figure> {
    let answers = solver.run_jobs(plan.stage(format!("{game}: twins")), plan.samples, |job, limits| {
        let position = position(plan.seed, job, game);
        Color::ALL.map(|attacker| {
            // Series with the same shortest length differ only in their longest, so one search serves them all.
            let mut known = BTreeMap::new();
            let answer = |series| {
                let state = &series_of(game, position, series, attacker);
                let schedule = game.schedule(state);
                let found = known
                    .entry(schedule.shortest)
                    .or_insert_with(|| Shortest::find(limits, plan.effort, game, state).0);
                found.is_within(schedule.longest)
            };
            let mut answers = Vec::from_iter(plan.turns().rev().map(answer));
            answers.reverse();
            answers
        })
    });
    let Some(answers): Option<Vec<Answers>> = answers.into_iter().collect() else { return Vec::new() };
    let of_series = |index: usize| {
        Vec::from_iter(answers.iter().flatten().map(|answers| answers.get(index).copied().flatten()))
    };
    let subjects = || plan.turns().map(|series| Subject { game, sample: Sample::Twins, series }).enumerate();
    let chances =
        subjects().filter_map(|(index, subject)| subject.share(Measure::Mate, &of_series(index), 2));
    let gains = subjects()
        .skip(1)
        .filter_map(|(index, subject)| subject.gain(&of_series(index - 1), &of_series(index), 2));
    chances.chain(gains).collect()
}
