//! The keys of a direct problem or a selfmate: every first ply that wins.

use super::Prover;
use super::worker::Pick;
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::{Ending, Extent, Stop};

impl Prover<'_> {
    /// Each key with the turns that it needs, the quickest first; the turns within which no ply wins; and
    /// why the search ended.
    pub fn keys(&self, state: &State, within: Turns, extent: Extent) -> (Vec<(Ply, Turns)>, Turns, Ending) {
        let (mut keys, mut reached) = (Vec::new(), within);
        let ended = self.find_keys(state, within, extent, &mut keys, &mut reached);
        let safe_for = if ended.is_ok() { within } else { reached.less_one() };
        let safe_for = keys.first().map_or(safe_for, |&(_, turns)| turns.less_one());
        (keys, safe_for, ended.unwrap_or_else(Stop::ending))
    }

    fn find_keys(
        &self,
        state: &State,
        within: Turns,
        extent: Extent,
        keys: &mut Vec<(Ply, Turns)>,
        reached: &mut Turns,
    ) -> Result<Ending, Stop> {
        let mut others = self.game.plies(state);
        for turns in self.chances(state, Turns(0), within) {
            self.begin(state, turns);
            *reached = turns;
            if extent == Extent::First {
                let key =
                    self.with_worker(|worker| worker.good_ply(state, turns, Default::default(), Pick::Any));
                let Some(key) = key? else { continue };
                keys.push((key, turns));
                let _ = self.control.announce(&[key]);
                return Ok(Ending::FoundOne);
            }
            self.control.progress.begin_steps(others.len());
            let (wins, ended) = self.with_worker(|worker| {
                worker.map(&others, |worker, &ply| {
                    let wins = worker.serves(&self.game.after(state, ply), turns, true);
                    self.control.progress.finish_step();
                    if let Ok(true) = wins {
                        let _ = self.control.announce(&[ply]);
                    }
                    wins
                })
            });
            let mut wins = wins.into_iter();
            keys.extend(others.extract_if(.., |_| wins.next() == Some(Some(true))).map(|key| (key, turns)));
            ended?;
            if extent == Extent::Shortest && !keys.is_empty() {
                break;
            }
        }
        Ok(Ending::Complete)
    }
}
