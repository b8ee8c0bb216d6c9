//! The exact census: every position in which an early series can begin.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde_json::{Value, json};

use super::figure::Subject;
use super::{Figure, Plan, Sample};
use crate::board::{Bitboard, Plies, Position};
use crate::problem::{InputError, initial_array};
use crate::rules::{Game, Order, Schedule, State, Turn};
use crate::search::{Control, KeySet, Pass, Progress, Sought, Stop, Table};
use crate::search::{each_start, search_mate, with_solvable};
use crate::solve::Solver;
use crate::solve::journal::Stored;

/// The positions are dealt into this many slices by where their men stand, and each slice is a job.
pub const SLICES: usize = 256;

/// Each pass repeats the way to the positions. So there are several passes, of `SLICES_IN_A_PASS` slices each, only
/// from `LONG_SERIES` on, and only if a journal can keep their results.
const SLICES_IN_A_PASS: usize = 32;
const LONG_SERIES: Turn = Turn(4);

/// The positions of a slice, and how many of them have a shortest mate of each length.
#[derive(Clone, Default)]
pub struct Tally {
    pub positions: u64,
    by_length: BTreeMap<Plies, u64>,
}

impl Stored for Tally {
    fn store(&self) -> Value {
        json!([
            self.positions,
            Vec::from_iter(self.by_length.iter().map(|(length, count)| (length.0, count)))
        ])
    }

    fn restore(value: Value) -> Option<Tally> {
        let (positions, counts): (u32, Vec<(u16, u32)>) = serde_json::from_value(value).ok()?;
        let by_length = counts.into_iter().map(|(length, count)| (Plies(length), count.into())).collect();
        Some(Tally { positions: positions.into(), by_length })
    }
}

fn slice(position: &Position) -> usize {
    (Position::new(*position.men(), Bitboard::EMPTY, Bitboard::EMPTY).key().0 >> 80) as usize % SLICES
}

pub fn census(solver: &Solver, plan: &Plan, game: &Game) -> Result<Vec<Figure>, InputError> {
    let (journal, mut figures) = (solver.options.journal.as_ref(), Vec::new());
    for series in
        plan.turns().filter(|series| series.get() <= plan.exact && plan.series.contains(&series.get()))
    {
        let stage = &format!("{game}: every position of series {series}");
        let mut tallies = Vec::from_iter((0..SLICES).map(|slice| journal?.recall::<Tally>(stage, slice)));
        let due =
            Vec::from_iter((0..SLICES).filter(|&slice| tallies[slice].is_none() && solver.is_to_do(slice)));
        let size = if journal.is_some() && series >= LONG_SERIES { SLICES_IN_A_PASS } else { SLICES };
        let ended = solver.with_control(None, |control| {
            control.progress.begin_stage(stage.clone(), 0);
            let mut finish = |slice, tally: Tally| {
                journal.inspect(|journal| journal.note(stage, slice, &tally.store()));
                tallies[slice] = Some(tally);
            };
            each_mate(game, series, control, &Vec::from_iter(due.chunks(size)), &|_, _| (), &mut finish)
        });
        if ended.is_err() && !solver.options.cancel.is_cancelled() {
            return Err(InputError::new(format!(
                "the exact census of {game} series {series} needs more memory"
            )));
        }
        let add = |mut sum: Tally, tally: Option<Tally>| {
            let Tally { positions, by_length } = tally?;
            sum.positions += positions;
            by_length
                .into_iter()
                .for_each(|(length, count)| *sum.by_length.entry(length).or_default() += count);
            Some(sum)
        };
        let (subject, sum) = (Subject { game, sample: Sample::Exact, series }, Tally::default());
        figures.extend(
            tallies.into_iter().try_fold(sum, add).map(|sum| subject.exactly(sum.positions, sum.by_length)),
        );
    }
    Ok(figures)
}

/// Makes a pass for each list of slices. It hands `note` each position in which the series can begin and holds a
/// mate, with the length of the shortest; and at the end of each pass it hands `finish` the tally of each slice.
pub fn each_mate(
    game: &Game,
    series: Turn,
    control: &Control,
    passes: &[&[usize]],
    note: &(impl Fn(&State, Plies) + Sync),
    finish: &mut impl FnMut(usize, Tally),
) -> Result<(), Stop> {
    let array = &initial_array(&game.laws);
    let first = State::new(array.position, game.usual_starter(series), series);
    let schedule = game.schedule(&first);
    let slices: [(AtomicU64, Mutex<BTreeMap<Plies, u64>>); SLICES] =
        std::array::from_fn(|_| Default::default());
    let by_length = |slice: usize| slices[slice].1.lock().expect("no holder panics");
    let note = |state: &State, length| {
        *by_length(slice(&state.position)).entry(length).or_default() += 1;
        note(state, length);
    };
    let mut finish = |pass: &[usize]| {
        for &slice in pass {
            finish(
                slice,
                Tally { positions: slices[slice].0.load(Relaxed), by_length: by_length(slice).clone() },
            );
        }
    };
    let wanted = |pass: &[usize]| -> [bool; SLICES] { std::array::from_fn(|slice| pass.contains(&slice)) };
    if schedule.order != Order::Alternate || passes.is_empty() {
        let table = &Table::of_size(&control.memory, control.memory.total() / 8);
        for pass in passes {
            let wanted = wanted(pass);
            each_start(game, array, series, control, &|state| {
                let slice = slice(&state.position);
                if wanted[slice] {
                    slices[slice].0.fetch_add(1, Relaxed);
                    let mate = search_mate(
                        game,
                        state,
                        Sought::Shortest,
                        &control.inner(1, &Progress::default()),
                        table,
                    )?;
                    mate.inspect(|mate| note(state, Plies(mate.len() as u16)));
                }
                Ok(())
            })?;
            finish(pass);
        }
        return Ok(());
    }
    each_start(game, array, series, control, &|state| {
        slices[slice(&state.position)].0.fetch_add(1, Relaxed);
        Ok(())
    })?;

    // The colours alternate from the first ply on, so the game so far and the mate are one helpmate.
    control.progress.begin_stage(format!("{game}: every mate of series {series}"), 0);
    let opening = Plies(series.plies_before() as u16);
    let [shortest, longest] = [schedule.shortest, schedule.longest].map(|length| Plies(opening.0 + length.0));
    with_solvable(
        &array.position,
        &Schedule { shortest, longest, ..schedule },
        opening,
        control,
        |make_pass| {
            for pass in passes {
                let (wanted, mated) = (wanted(pass), KeySet::new(&control.memory));
                make_pass(&Pass {
                    wants: &|position| pass.len() == SLICES || wanted[slice(position)],
                    each: &|position, length| {
                        let state = game.without_idle_rights(&State::new(*position, first.mover, series));
                        if mated.insert(state.key())? {
                            note(&state, length);
                        }
                        Ok(())
                    },
                })?;
                finish(pass);
            }
            Ok(())
        },
    )
}
