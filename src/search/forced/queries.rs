//! The questions that a prover answers of one state.

use super::{Prover, TurnPlies};
use crate::rules::{State, Turns};
use crate::search::Stop;

/// How far a search for the quickest win has come.
pub struct Quickest {
    /// There is no win within so many turns.
    pub safe_for: Turns,
    /// The least turns of a win, with the winning turn if the player has the first.
    pub win: Result<Option<(Turns, TurnPlies)>, Stop>,
}

impl Prover<'_> {
    /// Whether the player wins within so many turns.
    pub fn wins(&self, state: &State, within: Turns) -> Result<bool, Stop> {
        self.with_worker(|worker| worker.wins(state, within))
    }

    /// The least turns in which the player wins, if he does within so many.
    pub fn turns_needed(&self, state: &State, within: Turns) -> Result<Option<Turns>, Stop> {
        self.with_worker(|worker| worker.report().and_then(|()| worker.least(state, within)))
    }

    /// The least turns in which the player wins. If he has the first, the winning one comes too: always the
    /// same, whatever the threads and the memory.
    pub fn least(&self, state: &State, within: Turns) -> Quickest {
        if self.game.outcome(state).is_some() {
            let win = self.game.has_won(state, self.player).then(|| (Turns(0), TurnPlies::new()));
            return Quickest { safe_for: if win.is_some() { Turns(0) } else { within }, win: Ok(win) };
        }
        let is_his = self.game.chooser(state) == self.player;
        let mut least_by_table = None;
        for turns in self.chances(state, Turns(0), within) {
            self.begin(state, turns);
            let found = self.with_worker(|worker| {
                if let Some(probe) = self.root_probe(state, turns) {
                    if least_by_table.is_none() {
                        least_by_table = probe.least(state, self.player, turns.less_one(), within)?;
                    }
                    if least_by_table.is_some_and(|least| least != Some(turns)) {
                        return Ok(None);
                    }
                    if is_his && let Some(line) = probe.winning_trade(state, turns)? {
                        return Ok(Some(line));
                    }
                }
                match is_his {
                    true => worker.steady_turn(state, turns),
                    false => Ok(worker.wins(state, turns)?.then(TurnPlies::new)),
                }
            });
            if found != Ok(None) {
                return Quickest {
                    safe_for: turns.less_one(),
                    win: found.map(|line| line.map(|line| (turns, line))),
                };
            }
        }
        Quickest { safe_for: within, win: Ok(None) }
    }

    /// The player's plies in a row with which he starts to win, in a state that he wins in so many turns at the least.
    pub fn winning_run(&self, start: &State, turns: Turns) -> Result<TurnPlies, Stop> {
        let (mut state, mut run) = (*start, TurnPlies::new());
        for left in (1..=turns.0).rev().map(Turns) {
            if self.game.chooser(&state) != self.player || self.game.outcome(&state).is_some() {
                break;
            }
            let turn = self.with_worker(|worker| worker.steady_turn(&state, left))?.unwrap_or_default();
            state = self.game.after_line(&state, &turn);
            run.extend(turn);
        }
        Ok(run)
    }

    /// Some turn that serves its chooser: a winning one for the player, and for his opponent one after
    /// which the player has no win within the rest of the turns. The game must not be over.
    pub fn good_turn(&self, state: &State, within: Turns) -> Result<Option<TurnPlies>, Stop> {
        self.with_worker(|worker| worker.any_turn(state, within))
    }
}
