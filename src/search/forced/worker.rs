//! The recursion of the adversarial search.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bounds::{Bounds, Hint};
use super::history::History;
use super::{Prover, TurnPlies};
use crate::rules::{State, Turns};
use crate::search::table::Slot;
use crate::search::{SavedEntry, Stop};

/// One thread's place in the search.
pub struct Worker<'a> {
    pub prover: &'a Prover<'a>,
    pub history: &'a mut History,
    /// The nearest node above that was shared out.
    pub watch: Option<&'a Watch<'a>>,
    /// Its slice ends when the whole search has had so many nodes.
    pub until: u64,
    /// Under restrictions, how many more replies that are not trivial the defender may have.
    pub spare: u8,
    /// If set, the player tries only the plies that leave at most so many replies, but for his last.
    pub circle: Option<u8>,
}

/// Tells the search of one child when it is no longer needed.
pub struct Watch<'a> {
    pub above: Option<&'a Watch<'a>>,
    /// The least index of a child that has served.
    pub best: &'a AtomicUsize,
    /// The child is not needed once `best` is below this.
    pub bar: usize,
}

impl Watch<'_> {
    pub fn is_settled(&self) -> bool {
        self.best.load(Relaxed) < self.bar || self.above.is_some_and(Watch::is_settled)
    }
}

impl Prover<'_> {
    pub(super) fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let spare = self.restrictions.and_then(|it| it.non_trivial).map_or(0, |it| it.more);
        self.with_history(|history| {
            work(&mut Worker { prover: self, history, watch: None, until: u64::MAX, spare, circle: None })
        })
    }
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
    pub fn wins(&mut self, state: &State, turns: Turns) -> Result<bool, Stop> {
        let Prover { game, player, .. } = *self.prover;
        self.history.nodes += 1;
        match game.last_chance(state, player, turns) {
            Turns(0) => Ok(game.has_won(state, player)),
            turns
                if !game.has_series()
                    && let Some(wins) = self.wins_at_once(state, turns) =>
            {
                Ok(wins)
            }
            turns => self.wins_by_search(state, turns),
        }
    }

    fn wins_by_search(&mut self, state: &State, turns: Turns) -> Result<bool, Stop> {
        let prover = self.prover;
        let Prover { game, player, .. } = *prover;
        // A failure under a limit is no proof, so each limit has slots of its own.
        let limits = u32::from(self.circle.unwrap_or(0)) << 8 | u32::from(self.spare);
        let slot = Slot::of_state(if limits > 0 { state.key().with(limits) } else { state.key() });
        let mut bounds = self.recall(slot);
        let unlimited = || self.circle.and_then(|_| self.recall(Slot::of_state(state.key())).answer(turns));
        if let Some(wins) = bounds.answer(turns).or_else(unlimited) {
            return Ok(wins);
        }
        self.tick()?;
        if let Some(wins) = self.wins_by_table(state, turns)? {
            return Ok(wins);
        }
        let started = self.cost_so_far();
        let is_his = game.chooser(state) == player;
        // A short win is far cheaper to find than a long one, so the player deepens at every turn of his.
        let seen_anyway = Turns(if prover.problem.is_some() { 2 } else { 0 });
        let above = if is_his { bounds.safe.max(seen_anyway) } else { turns.less_one() };
        for turns in prover.chances(state, above, turns) {
            let wins = if !game.has_series() {
                self.wins_by_ply(state, turns, &mut bounds.hint)?
            } else if game.outcome(state).is_some() {
                game.has_won(state, player)
            } else {
                self.good_series(state, turns, Pick::Any)?.is_some() == is_his
            };
            bounds = bounds.with(turns, wins);
            if wins {
                break;
            }
        }
        self.remember(slot, bounds, started);
        if let Some(won) = bounds.won.filter(|_| self.circle.is_some()) {
            self.remember_win(state, bounds.hint, won, started);
        }
        Ok(bounds.answer(turns) == Some(true))
    }

    /// Whether a turn that ended in this state serves the one who chose it with so many turns left.
    #[inline]
    pub fn serves(&mut self, end: &State, turns: Turns, is_his: bool) -> Result<bool, Stop> {
        let Prover { game, player, .. } = *self.prover;
        let is_over = is_his && game.ends_with_run() && game.chooser(end) != player;
        Ok(self.wins(end, if is_over { Turns(0) } else { turns.less_one() })? == is_his)
    }

    /// The least turns in which the player wins, if he does within so many.
    pub fn least(&mut self, state: &State, within: Turns) -> Result<Option<Turns>, Stop> {
        for turns in [Turns(0)].into_iter().chain(self.prover.chances(state, Turns(0), within)) {
            if self.wins(state, turns)? {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }

    pub fn any_turn(&mut self, state: &State, turns: Turns) -> Result<Option<TurnPlies>, Stop> {
        self.good_turn(state, turns, Pick::Any)
    }

    pub fn steady_turn(&mut self, state: &State, turns: Turns) -> Result<Option<TurnPlies>, Stop> {
        self.good_turn(state, turns, Pick::Steady)
    }

    fn good_turn(&mut self, state: &State, turns: Turns, pick: Pick) -> Result<Option<TurnPlies>, Stop> {
        if self.prover.game.has_series() {
            self.good_series(state, turns, pick)
        } else {
            Ok(self.good_ply(state, turns, Hint::default(), pick)?.map(|ply| vec![ply]))
        }
    }

    #[inline]
    pub fn recall(&self, slot: Slot) -> Bounds {
        self.prover.table.note(slot).map_or(Bounds::NONE, Bounds::unpack)
    }

    /// The nodes of the whole search, if its work is saved.
    #[inline]
    pub fn cost_so_far(&self) -> u64 {
        self.prover.saved.map_or(0, |_| self.prover.control.progress.nodes())
    }

    /// `started` is the cost so far when the search for the bounds began.
    #[inline]
    pub fn remember(&self, slot: Slot, bounds: Bounds, started: u64) {
        if self.prover.control.forced_cuts.table {
            self.prover.table.put_note(slot, bounds.pack());
        }
        if let Some(saved) = self.prover.saved {
            saved.offer(slot, self.cost_so_far() - started, || SavedEntry::Note(bounds.pack()));
        }
    }

    /// Notes a win that a narrow search has found, unless the table has one that is as quick.
    pub fn remember_win(&self, state: &State, hint: Hint, turns: Turns, started: u64) {
        let slot = Slot::of_state(state.key());
        let bounds = self.recall(slot);
        if turns.0 > 0 && bounds.answer(turns).is_none() {
            self.remember(slot, Bounds { hint, ..bounds.with(turns, true) }, started);
        }
    }

    /// The turns of a win within `within` that the table knows of.
    pub fn known_win(&self, state: &State, within: Turns) -> Option<Turns> {
        self.recall(Slot::of_state(state.key())).won.filter(|&won| won <= within)
    }

    /// This worker, for a search of only the plies that leave at most `replies` replies.
    pub fn in_circle(&mut self, replies: u8) -> Worker<'_> {
        Worker { history: &mut *self.history, circle: Some(replies), ..*self }
    }

    /// Says whether to go on: the time is not up, and no node above has been settled by another thread.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.history.nodes < NODES_PER_TICK { Ok(()) } else { self.report() }
    }

    pub fn report(&mut self) -> Result<(), Stop> {
        self.history.reported += self.history.nodes;
        self.prover.control.tick(std::mem::take(&mut self.history.nodes))?;
        let is_needless = self.watch.is_some_and(Watch::is_settled);
        if is_needless || self.prover.control.progress.nodes() > self.until {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }

    /// What a search comes to, unless it needs more than about so many nodes.
    pub fn within_slice<T>(
        &mut self,
        nodes: u64,
        search: impl FnOnce(&mut Worker) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let until = self.prover.control.progress.nodes().saturating_add(nodes);
        match search(&mut Worker { history: &mut *self.history, until, ..*self }) {
            Err(Stop::Enough) => self.report().map(|()| None),
            result => result.map(Some),
        }
    }
}
