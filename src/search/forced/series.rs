//! Turns that are series.
//!
//! A node first tries the series that served at its like, then those that look best, and only then all.
//! The table holds the states within a turn too, so each distinct end is searched once.

use std::ops::RangeInclusive;

use super::ordering::score_state;
use super::worker::{Pick, Worker};
use super::{Prover, TurnPlies};
use crate::board::{Color, Ply};
use crate::rules::{State, Turns};
use crate::search::Stop;
use crate::search::series::{Beam, Judge, Safest, SafestSearch};
use crate::search::table::Slot;

/// The widest beam, and how much wider each is than the one before.
const WIDEST: usize = 2048;
const WIDENING: usize = 4;

/// In P.O.C. a safe series of these lengths is also sought by the number of mates that it allows. After a longer one they take
/// too long to count.
const COUNTED_LENGTHS: RangeInclusive<u16> = 6..=9;

/// At the least of those lengths so many series are counted, and twice as many for each further ply: a small part of what
/// trying all would cost.
const COUNTED: usize = 1024;

/// At the greater ones, counting does better than any beam wider than this.
const WIDEST_IF_COUNTED: usize = 32;

/// How many series that served are remembered. Each costs a search to try.
const RECENT: usize = 4;

/// Rates the states of a beam for the player `us`.
struct Guess<'a, 'w> {
    worker: &'a mut Worker<'w>,
    us: Color,
}

impl Judge for Guess<'_, '_> {
    type Place = State;
    type Score = i32;

    fn state(state: &State) -> &State {
        state
    }

    fn after(&self, state: &State, ply: Ply) -> State {
        self.worker.prover.game.after(state, ply)
    }

    fn score(&self, state: &State) -> i32 {
        score_state(self.worker.prover.game, state, self.us, self.us == self.worker.prover.player)
    }

    fn tick(&mut self, nodes: u64) -> Result<(), Stop> {
        self.worker.history.nodes += nodes;
        self.worker.tick()
    }
}

impl Worker<'_> {
    /// A series that serves its chooser, in a game that is not over.
    pub fn good_series(
        &mut self,
        state: &State,
        turns: Turns,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, player, control, they_may_win, .. } = *self.prover;
        let attacker_chooses = game.chooser(state) == player;
        if attacker_chooses && turns.0 == 1 {
            return self.winning_series(state, pick);
        }
        // The opponent's own mate is cheaper to find than any proof that he is safe. But where he has seldom had one,
        // the search for it is wasted if a series that has served serves again.
        let hints = control.forced_cuts.hints;
        let (may_mate, recalls) =
            (hints && !attacker_chooses && turns.0 > 1 && they_may_win, hints && pick == Pick::Any);
        let mate_first = may_mate && (!recalls || self.history.oracle.pays_to_seek(state.turn));
        if may_mate {
            let mate = if mate_first { self.winning_series(state, pick)? } else { self.recent_win(state) };
            if mate.is_some() {
                return Ok(mate);
            }
        }
        if recalls && let Some(line) = self.recent_series(state, turns, attacker_chooses)? {
            return Ok(Some(line));
        }
        if may_mate
            && !mate_first
            && let Some(line) = self.new_win(state)?
        {
            return Ok(Some(line));
        }
        let found = match self.likely_series(state, turns, attacker_chooses, pick)? {
            Some(line) => Some(line),
            None => self
                .rest_of_series(state, turns, attacker_chooses, pick)?
                .map(|line| line.into_iter().rev().collect()),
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
        attacker_chooses: bool,
    ) -> Result<Option<TurnPlies>, Stop> {
        let game = self.prover.game;
        let mut recent = std::mem::take(self.history.recent(state, turns));
        let found = recent.find(|line| {
            let (end, plies) = game.play_turn(state, line)?;
            self.serves(&end, turns, attacker_chooses)
                .map(|serves| serves.then(|| line[..plies].to_vec()))
                .transpose()
        });
        *self.history.recent(state, turns) = recent;
        found.transpose()
    }

    /// Tries the ends of ever wider beams, until they are a fair part of all that the series can reach.
    fn likely_series(
        &mut self,
        state: &State,
        turns: Turns,
        attacker_chooses: bool,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, control, .. } = *self.prover;
        if turns.0 == 1 || !control.forced_cuts.hints {
            return Ok(None);
        }
        let counts_mates = game.mixes_colors()
            && (turns.0, attacker_chooses, pick) == (2, false, Pick::Any)
            && COUNTED_LENGTHS.contains(&game.plies_left(state).0);
        let widest = match pick {
            // The turn that is picked must not depend on the memory, so its beams are those that need no claim.
            Pick::Steady => Beam::<Guess>::UNCLAIMED,
            Pick::Any if counts_mates && game.plies_left(state).0 > *COUNTED_LENGTHS.start() => {
                WIDEST_IF_COUNTED
            }
            Pick::Any => WIDEST,
        };
        let widths = std::iter::successors(Some(2), |width| Some(width * WIDENING));
        for width in widths.take(game.plies_left(state).get()).take_while(|&width| width <= widest) {
            let guess = &mut Guess { worker: self, us: game.chooser(state) };
            let mut beam = Beam::search(game, guess, state, [width, 2 * width], &control.memory)?;
            let ends = Vec::from_iter(beam.take(guess, 2 * width).into_iter().map(|(line, _)| line));
            drop(beam);
            if let Some(line) = self.serving_series(state, &ends, turns, attacker_chooses, pick)? {
                return Ok(Some(line));
            }
        }
        if counts_mates { self.safest_series(state) } else { Ok(None) }
    }

    /// One of these series that serves.
    fn serving_series(
        &mut self,
        state: &State,
        lines: &[TurnPlies],
        turns: Turns,
        attacker_chooses: bool,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let game = self.prover.game;
        self.find(lines, pick, true, |worker, line| {
            Ok(worker.serves(&game.after_line(state, line), turns, attacker_chooses)?.then(|| line.clone()))
        })
    }

    /// A safe series, if the search for the one that allows the fewest mates comes upon one.
    fn safest_series(&mut self, state: &State) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, control, ref safest, .. } = *self.prover;
        let most = COUNTED << (game.plies_left(state).0 - COUNTED_LENGTHS.start());
        let mut search = SafestSearch::new(game, state, control);
        while !search.is_over && search.tried() < most {
            self.report()?;
            let offers = search.round();
            safest.lock().expect("no holder panics").clone_from(&search.best);
            let found = match &search.best {
                Some(Safest { line, mates }) if mates.is_zero() => Some(line.clone()),
                _ => self.serving_series(state, &offers?, Turns(2), false, Pick::Any)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Tries every way to end the series. The line comes back reversed.
    fn rest_of_series(
        &mut self,
        state: &State,
        turns: Turns,
        attacker_chooses: bool,
        pick: Pick,
    ) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, player, ref table, .. } = *self.prover;
        let mut plies = game.plies(state);
        if plies.is_empty() {
            return Ok((game.has_won(state, player) == attacker_chooses).then(TurnPlies::new));
        }
        self.tick()?;
        // In the last turn the player wins only if he is handed the game, so nearly any series of the opponent's serves.
        if turns.0 > 1 && game.plies_left(state).0 > 2 && self.prover.control.forced_cuts.hints {
            let us = game.chooser(state);
            plies
                .sort_by_cached_key(|&ply| -score_state(game, &game.after(state, ply), us, attacker_chooses));
        }
        plies.iter().for_each(|&ply| table.prefetch(Slot::of_state(game.after(state, ply).key())));
        let shares = turns.0 > 2 || game.plies_left(state).0 > 1;
        self.find(&plies, pick, shares, |worker, &ply| {
            let next = game.after(state, ply);
            if next.starts_turn() {
                return Ok(worker.serves(&next, turns, attacker_chooses)?.then(|| vec![ply]));
            }
            worker.history.nodes += 1;
            let slot = Slot::of_state(next.key());
            let bounds = worker.recall(slot);
            if bounds
                .answer(turns)
                .map_or_else(|| worker.wins_by_table(&next, turns), |wins| Ok(Some(wins)))?
                == Some(!attacker_chooses)
            {
                return Ok(None);
            }
            let started = worker.cost_so_far();
            let mut rest = worker.rest_of_series(&next, turns, attacker_chooses, pick)?;
            match &mut rest {
                Some(rest) => rest.push(ply),
                None => worker.remember(slot, bounds.with(turns, !attacker_chooses), started),
            }
            Ok(rest)
        })
    }
}
