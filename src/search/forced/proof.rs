//! The whole tree of a win, turn by turn, for the checker in `rules`.

use std::io;

use rustc_hash::FxHashMap;

use super::seek::FIRST_SLICE;
use super::worker::Worker;
use super::{Prover, TurnPlies, Worth, WrittenMove};
use crate::board::{Key, Ply};
use crate::rules::{ProofNode, State, Turns};
use crate::search::runtime::Claim;
use crate::search::{Ending, Stop};

/// One turn of a proof: the position at which it is played, and the one that it leads to unless it wins.
pub struct ProofStep {
    pub at: ProofNode,
    pub line: TurnPlies,
    pub to: Option<ProofNode>,
}

/// Which of the player's wins a proof shows.
#[derive(Clone, Copy)]
pub enum Wins<'a> {
    /// The quickest, in every position.
    Quickest,
    /// Those that are found first. The composer's moves that are known to win show where to look.
    Any(&'a [WrittenMove]),
}

struct ProofWriter<'a> {
    /// The positions whose proofs are worth sharing, each with the most turns that its proof takes.
    forks: FxHashMap<Key, (ProofNode, Turns)>,
    is_quickest: bool,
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
        wins: Wins,
        emit: &mut dyn FnMut(ProofStep) -> io::Result<()>,
    ) -> io::Result<Ending> {
        let mut writer = ProofWriter {
            forks: FxHashMap::default(),
            is_quickest: matches!(wins, Wins::Quickest),
            count: 0,
            claim: self.control.memory.open(),
            emit,
        };
        let written = self.with_worker(|worker| {
            if let Wins::Any(written) = wins {
                let known = written.iter().filter(|it| it.worth == Worth::Wins);
                let mut guides = Vec::from_iter(known.map(|&it| WrittenMove { worth: Worth::Open, ..it }));
                let mut slice = FIRST_SLICE;
                while guides.iter().any(|it| it.worth == Worth::Open) {
                    self.try_written(&mut guides, slice)?;
                    slice = slice.saturating_mul(2);
                }
            }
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

impl Worker<'_> {
    /// For a state of a problem that is won within so many turns: the turns of some win, with its ply if it is the player's.
    fn any_win(&mut self, state: &State, within: Turns) -> Result<Option<(Turns, Option<Ply>)>, Stop> {
        let Prover { game, player, .. } = *self.prover;
        if game.outcome(state).is_some() {
            return Ok(game.has_won(state, player).then_some((Turns(0), None)));
        }
        if game.chooser(state) != player {
            return Ok(Some((self.known_win(state, within).unwrap_or(within), None)));
        }
        let key = self.prover.proved_key(state, within)?;
        Ok(key.map(|(ply, turns)| (turns, Some(ply))))
    }
}

impl ProofWriter<'_> {
    /// Writes the proof of a state that is won within so many turns. It serves wherever else the state
    /// occurs with as many turns left as it takes.
    fn fork(&mut self, worker: &mut Worker, state: &State, within: Turns) -> io::Result<Option<ProofNode>> {
        let Prover { game, player, control, .. } = *worker.prover;
        if let Some(&(fork, _)) = self.forks.get(&state.key()).filter(|&&(_, turns)| turns <= within) {
            return Ok(Some(fork));
        }
        worker.tick()?;
        // Only a first state, whose win was taken from a file, can fail to be won. The checker will say so.
        let won = match self.is_quickest {
            true => worker.least(state, within)?.map(|turns| (turns, None)),
            false => worker.any_win(state, within)?,
        };
        let Some((turns, key)) = won else { return Ok(None) };
        if turns.0 == 0 {
            return Ok(None);
        }
        let at = self.count;
        self.count = at.checked_add(1).ok_or(Stop::OutOfMemory)?;
        if turns.0 > 1 && self.claim.grow_to((self.forks.len() + 1) * FORK_BYTES) {
            self.forks.insert(state.key(), (at, turns));
        }
        if game.chooser(state) == player {
            let line = match key {
                Some(key) => vec![key],
                None => worker.any_turn(state, turns)?.expect("the state is won"),
            };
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
