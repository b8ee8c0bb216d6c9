//! The exact census: every position in which an early series can begin.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::figure::Subject;
use super::{Figure, Plan, Sample};
use crate::board::Plies;
use crate::formats::{InputError, initial_array};
use crate::rules::{Game, Order, Schedule, State, Turn};
use crate::search::{Control, Halt, KeySet, each_solvable, each_start, shortest_solutions};
use crate::tasks::Solver;

pub fn census(solver: &Solver, plan: &Plan, game: &Game) -> Result<Vec<Figure>, InputError> {
    let count = |series: Turn| {
        let by_length = Mutex::new(BTreeMap::new());
        let total = solver.with_control(None, |control| {
            let note = |_: &State, length| {
                *by_length.lock().expect("no holder panics").entry(length).or_default() += 1
            };
            each_mate(game, series, control, &note)
        });
        let total = total.map_err(|Halt| {
            InputError::new(format!("the exact census of {game} series {series} needs more memory"))
        })?;
        let by_length = by_length.into_inner().expect("no holder panics");
        Ok(Subject { game, sample: Sample::Exact, series }.exactly(total, by_length))
    };
    plan.turns()
        .filter(|series| series.get() <= plan.exact && plan.series.contains(&series.get()))
        .map(count)
        .collect()
}

/// Hands `note` each position in which the series can begin and holds a mate, with the length of the
/// shortest; and counts all the positions.
pub fn each_mate(
    game: &Game,
    series: Turn,
    control: &Control,
    note: &(impl Fn(&State, Plies) + Sync),
) -> Result<u64, Halt> {
    let (array, total) = (&initial_array(&game.laws), AtomicU64::new(0));
    let first = State::new(array.position, game.usual_starter(series), series);
    let schedule = game.schedule(&first);
    control.progress.begin_stage(format!("{game}: every position of series {series}"), 0);
    if schedule.order != Order::Alternate {
        let solver = shortest_solutions(&schedule, control);
        each_start(game, array, series, control, &|state| {
            total.fetch_add(1, Relaxed);
            if let Some(length) = solver(&state.position) {
                note(state, length);
            }
        })?;
        return Ok(total.into_inner());
    }
    each_start(game, array, series, control, &|_| _ = total.fetch_add(1, Relaxed))?;

    // The colours alternate from the first ply on, so the game so far and the mate are one helpmate.
    control.progress.begin_stage(format!("{game}: every mate of series {series}"), 0);
    let opening = Plies(series.plies_before() as u16);
    let [shortest, longest] = [schedule.shortest, schedule.longest].map(|length| Plies(opening.0 + length.0));
    let mated = KeySet::new(control);
    each_solvable(
        &array.position,
        &Schedule { shortest, longest, ..schedule },
        opening,
        control,
        &|position, length| {
            let state = game.without_idle_rights(&State::new(*position, first.mover, series));
            if mated.insert(state.key())? {
                note(&state, length);
            }
            Ok(())
        },
    )?;
    Ok(total.into_inner())
}
