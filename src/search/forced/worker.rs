//! The recursion of the adversarial search.

use super::lore::Lore;
use super::split::Watch;
use super::verdict::{Hint, Verdict};
use super::{Line, Prover};
use crate::rules::{State, Turns};
use crate::search::table::Slot;
use crate::search::{Fact, Halt};

/// One thread's place in the search.
pub struct Worker<'a> {
    pub prover: &'a Prover<'a>,
    pub lore: &'a mut Lore,
    /// The nearest node above that was shared out.
    pub watch: Option<&'a Watch<'a>>,
}

/// Which of the turns that serve is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Any,
    /// The first in an order that depends on the state alone.
    Steady,
}

const NODES_PER_TICK: u64 = 512;

impl Worker<'_> {
    /// Whether the player wins within so many turns, counting the one in progress.
    #[inline]
    pub fn wins(&mut self, state: &State, turns: Turns) -> Result<bool, Halt> {
        let Prover { game, player, .. } = *self.prover;
        self.lore.nodes += 1;
        match game.last_chance(state, player, turns) {
            Turns(0) => Ok(game.has_won(state, player)),
            // The last two single plies are quicker to search than to look up.
            turns @ Turns(1 | 2) if !game.has_series() => Ok(self.wins_at_once(state, turns)),
            turns => self.wins_by_search(state, turns),
        }
    }

    fn wins_by_search(&mut self, state: &State, turns: Turns) -> Result<bool, Halt> {
        let prover = self.prover;
        let Prover { game, player, .. } = *prover;
        let slot = Slot::of_state(state.key());
        let mut verdict = self.recall(slot);
        if let Some(wins) = verdict.answer(turns) {
            return Ok(wins);
        }
        self.tick()?;
        let started = self.cost_so_far();
        let is_his = game.chooser(state) == player;
        // A short win is far cheaper to find than a long one, so the player deepens at every turn of his.
        let above = if is_his { verdict.safe } else { turns.less_one() };
        for turns in prover.chances(state, above, turns) {
            let wins = if !game.has_series() {
                self.wins_by_ply(state, turns, &mut verdict.hint)?
            } else if game.outcome(state).is_some() {
                game.has_won(state, player)
            } else {
                self.good_series(state, turns, Pick::Any)?.is_some() == is_his
            };
            verdict = verdict.with(turns, wins);
            if wins {
                break;
            }
        }
        self.remember(slot, verdict, started);
        Ok(verdict.answer(turns) == Some(true))
    }

    /// Whether a turn that ended in this state serves the one who chose it with so many turns left.
    #[inline]
    pub fn serves(&mut self, end: &State, turns: Turns, is_his: bool) -> Result<bool, Halt> {
        Ok(self.wins(end, turns.less_one())? == is_his)
    }

    /// The least turns in which the player wins, if he does within so many.
    pub fn least(&mut self, state: &State, within: Turns) -> Result<Option<Turns>, Halt> {
        for turns in [Turns(0)].into_iter().chain(self.prover.chances(state, Turns(0), within)) {
            if self.wins(state, turns)? {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }

    pub fn any_turn(&mut self, state: &State, turns: Turns) -> Result<Option<Line>, Halt> {
        self.good_turn(state, turns, Pick::Any)
    }

    pub fn steady_turn(&mut self, state: &State, turns: Turns) -> Result<Option<Line>, Halt> {
        self.good_turn(state, turns, Pick::Steady)
    }

    fn good_turn(&mut self, state: &State, turns: Turns, pick: Pick) -> Result<Option<Line>, Halt> {
        if self.prover.game.has_series() {
            self.good_series(state, turns, pick)
        } else {
            Ok(self.good_ply(state, turns, Hint::default(), pick)?.map(|ply| vec![ply]))
        }
    }

    #[inline]
    pub fn recall(&self, slot: Slot) -> Verdict {
        self.prover.table.note(slot).map_or(Verdict::NONE, Verdict::unpack)
    }

    /// The nodes of the whole search, if its facts are kept.
    #[inline]
    pub fn cost_so_far(&self) -> u64 {
        let control = self.prover.control;
        control.facts.map_or(0, |_| control.progress.nodes())
    }

    /// `started` is the cost so far when the search for the verdict began.
    #[inline]
    pub fn remember(&self, slot: Slot, verdict: Verdict, started: u64) {
        if self.prover.control.cuts.table {
            self.prover.table.put_note(slot, verdict.pack());
        }
        if let Some(facts) = self.prover.control.facts {
            facts.offer(slot, self.cost_so_far() - started, || Fact::Note(verdict.pack()));
        }
    }

    /// Says whether to go on: the time is not up, and no node above has been settled by another thread.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Halt> {
        if self.lore.nodes < NODES_PER_TICK { Ok(()) } else { self.report() }
    }

    pub fn report(&mut self) -> Result<(), Halt> {
        self.prover.control.tick(std::mem::take(&mut self.lore.nodes))?;
        if self.watch.is_some_and(Watch::is_settled) { Err(Halt) } else { Ok(()) }
    }
}
