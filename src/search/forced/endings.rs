//! When the prover asks the tablebases.

use super::Prover;
use super::worker::Worker;
use crate::rules::{State, Turns};
use crate::search::Stop;
use crate::search::endgame::{Horizon, MOST_MEN, Probe, QUICK_MEN};

/// About how many nodes a state costs by itself. At the start of a series it is a search for a mate, which costs this
/// many times the cube of the series' length.
const SERIES_NODES: usize = 2;
const PLY_NODES: usize = 8;

/// A play of no more plies than this is searched sooner than a table is made.
const SHORT_PLAY: usize = 9;

impl Prover<'_> {
    /// The tablebases, if they are sure to be the quickest way to the root's wins in so many turns or more. A mate in
    /// this series is the oracle's business.
    pub(super) fn root_probe(&self, state: &State, turns: Turns) -> Option<Probe<'_>> {
        let Prover { game, control, .. } = *self;
        let is_long = turns.0 > 1 && game.plies_within(state, turns) > SHORT_PLAY;
        let probe = control.probe(game, state, QUICK_MEN, 0);
        probe.filter(|_| is_long && game.has_series() && !game.mixes_colors()).map(Probe::insisting)
    }
}

impl Worker<'_> {
    /// Whether the player wins within so many turns, if the state has few men and its table has been worth making.
    #[inline]
    pub fn wins_by_table(&self, state: &State, turns: Turns) -> Result<Option<bool>, Stop> {
        let Prover { game, player, control, .. } = *self.prover;
        let plies = if state.starts_turn() { game.plies_left(state).get() } else { 0 };
        let saving = PLY_NODES.max(SERIES_NODES * plies.pow(3));
        // A table knows no restrictions. In a problem it is asked for the attacker's moves only, which halves its memory.
        let is_wanted =
            || self.prover.restrictions.is_none() && (game.mate_problem().is_none() || state.mover == player);
        let probe = control.probe(game, state, MOST_MEN, saving).filter(|_| is_wanted());
        probe.map_or(Ok(None), |probe| probe.wins(state, player, Horizon::Within(turns)))
    }
}
