//! The leaves of the search, where the oracle is asked for a win within one series.

use super::worker::{Pick, Worker};
use super::{Prover, TurnPlies};
use crate::board::Plies;
use crate::rules::State;
use crate::search::series::{Oracle, search_mate};
use crate::search::{Control, Progress, Sought, Stop, Table};

/// The search of a series of at least this length gets all the threads, if they are free.
const LONG: Plies = Plies(7);

impl Worker<'_> {
    /// A series by which the chooser wins. With `Pick::Steady` it is the shortest, and the same in every run.
    pub fn winning_series(&mut self, state: &State, pick: Pick) -> Result<Option<TurnPlies>, Stop> {
        let Prover { game, control, .. } = *self.prover;
        if pick == Pick::Any && control.forced_cuts.hints {
            return self.recent_win(state).map_or_else(|| self.new_win(state), |line| Ok(Some(line)));
        }
        let sought = if pick == Pick::Any { Sought::Any } else { Sought::Shortest };
        let search = |_: &mut Oracle, control: &Control, table: &Table| {
            search_mate(game, state, sought, control, table)
        };
        let threads = self.threads_for(state);
        match self.ask(state, threads, search)? {
            // Only one thread is sure to find the same series each time.
            Some(_) if threads > 1 && pick == Pick::Steady => self.ask(state, 1, search),
            found => Ok(found),
        }
    }

    /// A series that has won elsewhere, and wins here.
    pub fn recent_win(&mut self, state: &State) -> Option<TurnPlies> {
        self.history.oracle.recall(self.prover.game, state).0
    }

    /// Any winning series, once `recent_win` has found none.
    pub fn new_win(&mut self, state: &State) -> Result<Option<TurnPlies>, Stop> {
        let game = self.prover.game;
        self.ask(state, self.threads_for(state), |oracle, control, table| {
            oracle.seek(game, state, control, table)
        })
    }

    fn threads_for(&self, state: &State) -> usize {
        let Prover { game, control, .. } = self.prover;
        let shares = control.threads > 1 && self.watch.is_none() && game.schedule(state).longest >= LONG;
        if shares { control.threads } else { 1 }
    }

    /// Puts a question with the chooser's table, and counts its nodes as this worker's.
    fn ask<T>(
        &mut self,
        state: &State,
        threads: usize,
        question: impl FnOnce(&mut Oracle, &Control, &Table) -> T,
    ) -> T {
        let (Prover { game, control, table, their_table, player, .. }, progress) =
            (self.prover, Progress::default());
        let table = if game.chooser(state) == *player { table } else { their_table };
        let answer = question(&mut self.history.oracle, &control.inner(threads, &progress), table);
        self.history.nodes += progress.nodes();
        answer
    }
}
