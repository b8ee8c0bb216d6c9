//! The whole tree of a win, turn by turn, for the checker in `rules`.

use std::io;

use rustc_hash::FxHashMap;

use super::worker::Worker;
use super::{Prover, TurnPlies};
use crate::board::Key;
use crate::rules::{ProofNode, State, Turns};
use crate::search::runtime::Claim;
use crate::search::{Ending, Stop};

/// One turn of a proof: the position at which it is played, and the one that it leads to unless it wins.
pub struct ProofStep {
    pub at: ProofNode,
    pub line: TurnPlies,
    pub to: Option<ProofNode>,
}

struct ProofWriter<'a> {
    /// The positions whose proofs are worth sharing.
    forks: FxHashMap<Key, ProofNode>,
    count: ProofNode,
    claim: Claim,
    emit: &'a mut dyn FnMut(ProofStep) -> io::Result<()>,
}

const FORK_BYTES: usize = 96;

impl Prover<'_> {
    /// Hands `emit` every turn of a win within so many turns, and says whether that was the whole of it. If
    /// the player has the first turn, `firsts` are the winning ones to prove.
    pub fn prove(
        &self,
        state: &State,
        turns: Turns,
        firsts: &[TurnPlies],
        emit: &mut dyn FnMut(ProofStep) -> io::Result<()>,
    ) -> io::Result<Ending> {
        let mut writer =
            ProofWriter { forks: FxHashMap::default(), count: 0, claim: self.control.memory.open(), emit };
        let written = self.with_worker(|worker| {
            if firsts.is_empty() {
                return writer.fork(worker, state, turns).map(drop);
            }
            writer.count = 1;
            firsts.iter().try_for_each(|line| {
                writer.step(worker, 0, line.clone(), &self.game.after_line(state, line), turns)
            })
        });
        Stop::split(written).map(|written| Ending::of(&written))
    }
}

impl ProofWriter<'_> {
    /// Writes the proof of a state that is won within so many turns. It is always the quickest, so it serves
    /// wherever else the state occurs.
    fn fork(&mut self, worker: &mut Worker, state: &State, within: Turns) -> io::Result<Option<ProofNode>> {
        let Prover { game, player, control, .. } = *worker.prover;
        if let Some(&fork) = self.forks.get(&state.key()) {
            return Ok(Some(fork));
        }
        worker.tick()?;
        // Only a first state, whose win was taken from a file, can fail to be won. The checker will say so.
        let Some(turns) = worker.least(state, within)? else { return Ok(None) };
        if turns.0 == 0 {
            return Ok(None);
        }
        let at = self.count;
        self.count = at.checked_add(1).ok_or(Stop::OutOfMemory)?;
        if turns.0 > 1 && self.claim.grow_to((self.forks.len() + 1) * FORK_BYTES) {
            self.forks.insert(state.key(), at);
        }
        if game.chooser(state) == player {
            let line = worker.any_turn(state, turns)?.expect("the state is won");
            let end = game.after_line(state, &line);
            self.step(worker, at, line, &end, turns)?;
        } else {
            let (mut ends, mut claim) = (game.ends(state), control.memory.open());
            while let Some((line, end)) = ends.next() {
                claim.require(ends.bytes())?;
                self.step(worker, at, line, &end, turns)?;
            }
        }
        Ok(Some(at))
    }

    fn step(
        &mut self,
        worker: &mut Worker,
        at: ProofNode,
        line: TurnPlies,
        end: &State,
        turns: Turns,
    ) -> io::Result<()> {
        let to = self.fork(worker, end, turns.less_one())?;
        (self.emit)(ProofStep { at, line, to })
    }
}
