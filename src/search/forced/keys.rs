//! The keys of a direct problem or a selfmate: every first ply that wins.

use super::worker::Pick;
use super::{Prover, Unfinished};
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::{Ending, Extent, Halt};

impl Prover<'_> {
    /// Each key with the turns that it needs, the quickest first; the turns within which no ply wins; and
    /// why the search ended.
    pub fn keys(&self, state: &State, within: Turns, extent: Extent) -> (Vec<(Ply, Turns)>, Turns, Ending) {
        let mut keys = Vec::new();
        let ended = self.find_keys(state, within, extent, &mut keys);
        let safe_for = keys.first().map(|&(_, turns)| turns.less_one());
        match ended {
            Ok(ending) => (keys, safe_for.unwrap_or(within), ending),
            Err(Unfinished(turns)) => (keys, safe_for.unwrap_or(turns), self.control.ending()),
        }
    }

    fn find_keys(
        &self,
        state: &State,
        within: Turns,
        extent: Extent,
        keys: &mut Vec<(Ply, Turns)>,
    ) -> Result<Ending, Unfinished> {
        let mut others = self.game.plies(state);
        for turns in self.chances(state, Turns(0), within) {
            self.begin(state, turns);
            let unfinished = |Halt| Unfinished(turns.less_one());
            if extent == Extent::First {
                let key =
                    self.with_worker(|worker| worker.good_ply(state, turns, Default::default(), Pick::Any));
                let Some(key) = key.map_err(unfinished)? else { continue };
                keys.push((key, turns));
                let _ = self.control.announce(&[key]);
                return Ok(Ending::FoundOne);
            }
            self.control.progress.begin_first_plies(others.len());
            let (wins, ended) = self.with_worker(|worker| {
                worker.map(&others, |worker, &ply| {
                    let wins = worker.serves(&self.game.after(state, ply), turns, true);
                    self.control.progress.finish_first_ply();
                    if let Ok(true) = wins {
                        let _ = self.control.announce(&[ply]);
                    }
                    wins
                })
            });
            let mut wins = wins.into_iter();
            keys.extend(others.extract_if(.., |_| wins.next() == Some(Some(true))).map(|key| (key, turns)));
            ended.map_err(unfinished)?;
            if extent == Extent::Shortest && !keys.is_empty() {
                break;
            }
        }
        Ok(Ending::Complete)
    }
}
