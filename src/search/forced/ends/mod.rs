//! All the ends of the defender's series at once.
//!
//! Most ends differ only where it does not matter. So the player's next series is played once for a thousand of them,
//! with one bit for each: a mate refutes the whole class of ends that leave its squares, lines and guards alone, and
//! the ends that no mate touches are safe together.

mod lanes;
mod mates;
mod overlay;

use lanes::EndSet;

use super::bounds::Bounds;
use super::worker::Worker;
use super::{Prover, TurnPlies};
use crate::board::{Plies, Square};
use crate::rules::{Goal, Order, Schedule, State, Turns};
use crate::search::Stop;
use crate::search::series::winning_part;
use crate::search::table::Slot;

/// A longer series has too many attacks to hold, and pictures cut it well.
const LONGEST: Plies = Plies(5);

/// By the length of the series: fewer safe ends are quicker to search one by one.
const FEWEST: [usize; LONGEST.0 as usize + 1] = [1, 1, 4, 4, 12, 160];

/// Before the longest series, one end in this many is searched alone, as a sample.
const SAMPLE: usize = 32;

/// One thread takes this many ends at a time.
const SHARE: usize = 8 * EndSet::MOST;

/// Scottish or Italian checks, and every orthodox ply.
fn is_argued(Schedule { order, goal, laws, .. }: &Schedule) -> bool {
    *order == Order::Series && *goal == Goal::Mate && laws.has_checks() && laws.double_step && !laws.rounds
}

impl Prover<'_> {
    /// Whether the ends of the defender's series at this state can be judged together.
    pub(super) fn judges_together(&self, state: &State) -> bool {
        let cuts = self.control.forced_cuts;
        cuts.ends_together && cuts.table && is_argued(&self.game.schedule(state)) && state.turn.0 < LONGEST.0
    }

    /// Notes in the table, for most of these ends of one series, whether the player mates in the next.
    pub(super) fn judge_together(&self, start: &State, ends: &[(TurnPlies, State)]) -> Result<(), Stop> {
        let us = self.player;
        let is_plain = |end: &&State| {
            end.mover == us && end.position.passed(!us).is_empty() && !end.position.in_check(us)
        };
        let mut ends = Vec::from_iter(ends.iter().map(|(_, end)| end).filter(is_plain));
        let king = |end: &State| end.position.men().king(!us);
        ends.sort_by_key(|end| king(end));
        let groups = ends.chunk_by(|a, b| king(a) == king(b)).flat_map(|group| group.chunks(SHARE));
        let judge = |worker: &mut Worker, group: &&[&State]| {
            king(group[0]).map_or(Ok(()), |king| worker.judge_group(start, group, king))
        };
        self.with_worker(|worker| worker.map(&Vec::from_iter(groups), judge)).1
    }
}

impl Worker<'_> {
    fn judge_group(&mut self, start: &State, ends: &[&State], king: Square) -> Result<(), Stop> {
        let Prover { game, control, .. } = *self.prover;
        let note = |worker: &Worker, end: &State, wins| {
            let slot = Slot::of_state(end.key());
            if worker.recall(slot) == Bounds::NONE {
                worker.remember(slot, Bounds::NONE.with(Turns(1), wins), worker.cost_so_far());
            }
        };
        let schedule = &game.schedule(ends[0]);
        let fewest = FEWEST[schedule.longest.get()];

        // 1. A sample shows whether enough ends are safe, and its mates refute most of those that are not.
        let (mut open, mut safe) = (ends.to_vec(), ends.len());
        if schedule.longest == LONGEST {
            safe = 0;
            for end in ends.iter().step_by(SAMPLE) {
                safe += if self.wins(end, Turns(1))? { 0 } else { SAMPLE };
            }
        }
        while safe >= fewest && !open.is_empty() {
            let mut batch = Vec::new();
            while batch.len() < EndSet::MOST
                && let Some(end) = open.pop()
            {
                match self.recent_win(end) {
                    Some(_) => note(self, end, true),
                    None => batch.push(end),
                }
            }
            if batch.len() < fewest {
                break;
            }

            // 2. A win is noted only where the rules confirm a line. The others are left to the usual search.
            let positions = Vec::from_iter(batch.iter().map(|end| &end.position));
            let mut mates = match mates::possible_mates(&start.position, &positions, king, schedule, control)
            {
                Err(Stop::OutOfMemory) => break,
                mates => mates?,
            };
            mates.sort_by_cached_key(|(_, lanes)| lanes.iter().count());
            let mut is_safe = vec![true; batch.len()];
            for (mut lines, lanes) in mates {
                for lane in lanes.iter() {
                    is_safe[lane] = false;
                    let wins = |line: &TurnPlies| winning_part(game, batch[lane], line).is_some();
                    if let Some(place) = lines.iter().position(wins) {
                        note(self, batch[lane], true);
                        lines.swap(0, place);
                    }
                }
                self.history.oracle.remember(game, batch[0], lines.swap_remove(0));
            }
            batch
                .iter()
                .zip(is_safe)
                .filter(|&(_, is_safe)| is_safe)
                .for_each(|(end, _)| note(self, end, false));
        }
        Ok(())
    }
}
