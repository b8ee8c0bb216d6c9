//! One share of a forced win: the first turns are dealt out, and each share notes its verdicts as saved.

use super::Prover;
use super::worker::{Pick, Worker};
use crate::rules::{State, Turns};
use crate::search::table::Slot;
use crate::search::table::{ALWAYS_KEPT, SavedEntry};
use crate::search::{Share, Stop};

/// So many turns are taken at a time. The verdicts of the first batch are kept whatever they cost.
const BATCH: usize = 4096;

impl Prover<'_> {
    /// Searches the share's first turns at each depth. If `is_exhaustive`, it does not stop at one that serves.
    pub fn search_share(
        &self,
        state: &State,
        within: Turns,
        share: Share,
        is_exhaustive: bool,
    ) -> Result<(), Stop> {
        let Some(saved) = self.control.saved else { return Ok(()) };
        let is_his = self.game.chooser(state) == self.player;
        for turns in self.chances(state, Turns(0), within) {
            self.begin(state, turns);
            let (mut ends, mut claim, mut places) = (self.game.ends(state), self.control.memory.open(), 0..);
            let mut is_first = true;
            let serves = loop {
                let own = ends.by_ref().filter(|_| places.next().is_some_and(|place| share.has(place)));
                let batch = Vec::from_iter(own.map(|(_, end)| end).take(BATCH));
                // What there is no room for is left to the merge.
                if batch.is_empty() || !claim.grow_to(ends.bytes()) {
                    break false;
                }
                let judge = |worker: &mut Worker, end: &State| {
                    let (serves, slot) = (worker.serves(end, turns, is_his)?, Slot::of_state(end.key()));
                    if let Some(note) = self.table.note(slot).filter(|_| is_first) {
                        saved.offer(slot, ALWAYS_KEPT, || SavedEntry::Note(note));
                    }
                    worker.report().map(|()| (serves && !is_exhaustive).then_some(()))
                };
                if self.with_worker(|worker| worker.find(&batch, Pick::Any, true, judge))?.is_some() {
                    break true;
                }
                is_first = false;
            };
            if serves && is_his {
                break;
            }
        }
        Ok(())
    }
}
