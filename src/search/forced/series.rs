//! Turns that are series.
//!
//! A node first tries the series that served at its like, then those that look best, and only then all.
//! The table holds the states within a turn too, so each distinct end is searched once.

use rustc_hash::FxHashSet;

use super::ordering::score_state;
use super::worker::{Pick, Worker};
use super::{Prover, TurnPlies};
use crate::rules::{State, Turns};
use crate::search::Stop;
use crate::search::table::Slot;

/// The widest beam, and how much wider each is than the one before.
const WIDEST: usize = 2048;
const WIDENING: usize = 4;

/// A generous size for a state of a beam with its children, their keys and their sorting.
const BEAM_BYTES: usize = 6000;

/// So much of a beam comes out of its thread's allowance.
const UNCLAIMED: usize = 32;

/// So many series that served are remembered. Each costs a search to try.
const RECENT: usize = 4;

impl Worker<'_> {
    /// A series that serves its chooser, in a game that is not over.
    pub fn good_series(
        &mut self,
        state: &State,
        turns: Turns,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, player, control, they_may_win, .. } = *self.prover;
        let is_his = game.chooser(state) == player;
        if is_his && turns.0 == 1 {
            return self.winning_series(state, pick);
        }
        // The opponent's own mate is cheaper to find than any proof that he is safe. But where he has seldom had one,
        // the search for it is wasted if a series that has served serves again.
        let hints = control.forced_cuts.hints;
        let (may_mate, recalls) =
            (hints && !is_his && turns.0 > 1 && they_may_win, hints && pick == Pick::Any);
        let mate_first = may_mate && (!recalls || self.seeks_win_first(state));
        if may_mate {
            let mate = if mate_first { self.winning_series(state, pick)? } else { self.recent_win(state)? };
            if mate.is_some() {
                return Ok(mate);
            }
        }
        if recalls && let Some(line) = self.recent_series(state, turns, is_his)? {
            return Ok(Some(line));
        }
        if may_mate
            && !mate_first
            && let Some(line) = self.new_win(state)?
        {
            return Ok(Some(line));
        }
        let found = match self.likely_series(state, turns, is_his, pick)? {
            Some(line) => Some(line),
            None => {
                self.rest_of_series(state, turns, is_his, pick)?.map(|line| line.into_iter().rev().collect())
            }
        };
        if let Some(line) = found.as_ref().filter(|_| recalls) {
            self.history.recent(state, turns).add(line.clone(), RECENT);
        }
        Ok(found)
    }

    /// The first recent series that is legal here and serves.
    fn recent_series(
        &mut self,
        state: &State,
        turns: Turns,
        is_his: bool,
    ) -> Result<Option<TurnPlies>, Stop> {
        let game = self.prover.game;
        let mut recent = std::mem::take(self.history.recent(state, turns));
        let found = recent.find(|line| {
            let Some((end, plies)) = game.play_turn(state, line) else { return Ok(None) };
            Ok(self.serves(&end, turns, is_his)?.then(|| line[..plies].to_vec()))
        });
        *self.history.recent(state, turns) = recent;
        found
    }

    /// Tries the ends of ever wider beams, until they are a fair part of all that the series can reach.
    fn likely_series(
        &mut self,
        state: &State,
        turns: Turns,
        is_his: bool,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, control, .. } = *self.prover;
        if turns.0 == 1 || !control.forced_cuts.hints {
            return Ok(None);
        }
        let widths = std::iter::successors(Some(2), |width| Some(width * WIDENING));
        // The turn that is picked must not depend on the memory, so its beams are those that need no claim.
        let widest = if pick == Pick::Steady { UNCLAIMED } else { WIDEST };
        for width in widths.take(game.plies_left(state).get()).take_while(|&width| width <= widest) {
            let ends = self.beam(state, is_his, width)?;
            let found = self.find(&ends, pick, true, |worker, (_, line)| {
                Ok(worker.serves(&game.after_line(state, line), turns, is_his)?.then(|| line.clone()))
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Whole series, the best-looking first, from the `width` best-looking states at each ply.
    fn beam(&mut self, start: &State, is_his: bool, width: usize) -> Result<Vec<(i32, TurnPlies)>, Stop> {
        let Prover { game, control, .. } = *self.prover;
        let us = game.chooser(start);
        let bytes = width.saturating_sub(UNCLAIMED) * (BEAM_BYTES + 32 * game.plies_left(start).get());
        let Some(_claim) = control.memory.claim(bytes) else { return Ok(Vec::new()) };
        let (mut layer, mut ends) = (vec![(*start, TurnPlies::new())], Vec::new());
        while !layer.is_empty() {
            let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
            for (index, (state, _)) in layer.iter().enumerate() {
                game.each_ply(state, |ply| {
                    let next = game.after(state, ply);
                    if seen.insert(next.key().0 as u64) {
                        children.push((
                            -score_state(game, &next, us, is_his),
                            next.starts_turn(),
                            index,
                            ply,
                        ));
                    }
                });
            }
            self.history.nodes += children.len() as u64;
            self.tick()?;
            children.sort_by_key(|&(score, ..)| score);
            let line = |index: usize, ply| [&layer[index].1[..], &[ply]].concat();
            let (ended, going): (Vec<_>, Vec<_>) = children.into_iter().partition(|&(_, ended, ..)| ended);
            ends.extend(
                ended.into_iter().take(2 * width).map(|(score, _, index, ply)| (score, line(index, ply))),
            );
            ends.sort_by_key(|&(score, _)| score);
            ends.truncate(2 * width);
            let going = going.into_iter().take(width);
            layer =
                going.map(|(.., index, ply)| (game.after(&layer[index].0, ply), line(index, ply))).collect();
        }
        Ok(ends)
    }

    /// Tries every way to end the series. The line comes back reversed.
    fn rest_of_series(
        &mut self,
        state: &State,
        turns: Turns,
        is_his: bool,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, player, ref table, .. } = *self.prover;
        let mut plies = game.plies(state);
        if plies.is_empty() {
            return Ok((game.has_won(state, player) == is_his).then(TurnPlies::new));
        }
        self.tick()?;
        // In the last turn the player wins only if he is handed the game, so nearly any series of the opponent's serves.
        if turns.0 > 1 && game.plies_left(state).0 > 2 && self.prover.control.forced_cuts.hints {
            let us = game.chooser(state);
            plies.sort_by_cached_key(|&ply| -score_state(game, &game.after(state, ply), us, is_his));
        }
        plies.iter().for_each(|&ply| table.prefetch(Slot::of_state(game.after(state, ply).key())));
        let shares = turns.0 > 2 || game.plies_left(state).0 > 1;
        self.find(&plies, pick, shares, |worker, &ply| {
            let next = game.after(state, ply);
            if next.starts_turn() {
                return Ok(worker.serves(&next, turns, is_his)?.then(|| vec![ply]));
            }
            worker.history.nodes += 1;
            let slot = Slot::of_state(next.key());
            let bounds = worker.recall(slot);
            if bounds.answer(turns) == Some(!is_his) {
                return Ok(None);
            }
            let started = worker.cost_so_far();
            let mut rest = worker.rest_of_series(&next, turns, is_his, pick)?;
            match &mut rest {
                Some(rest) => rest.push(ply),
                None => worker.remember(slot, bounds.with(turns, !is_his), started),
            }
            Ok(rest)
        })
    }
}
