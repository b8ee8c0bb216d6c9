//! The proof of a composer's own solution, which comes before the search for other keys.
//!
//! His moves are proved from the last to the first. Each goes into the table as a win, so that the proof of the move
//! before it has only the defences that he left out to deal with, and those mostly transpose or lose sooner.

use super::Prover;
use super::bounds::Hint;
use super::seek::SliceResult;
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::Stop;

/// A move of the attacker's in a composer's solution.
#[derive(Clone, Copy, Debug)]
pub struct WrittenMove {
    pub before: State,
    pub ply: Ply,
    /// The turns that are left after it.
    pub left: Turns,
    pub worth: Worth,
}

/// What is proved of a written move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    Open,
    Wins,
    /// With a defence that holds out, unless the move ends the play.
    Fails(Option<Ply>),
}

impl Prover<'_> {
    /// Gives each defence to each move that is still open a slice of `slice` nodes.
    pub(super) fn try_written(&self, moves: &mut [WrittenMove], slice: u64) -> Result<(), Stop> {
        let mut open = Vec::from_iter(moves.iter_mut().filter(|it| it.worth == Worth::Open));
        open.sort_by_key(|it| it.left);
        // While a later move is open, an earlier one would mostly search the same play again, with less to guide it.
        let mut slice = slice;
        for written in open {
            written.worth = self.try_move(written, slice)?;
            if written.worth == Worth::Open {
                slice /= 2;
            }
        }
        Ok(())
    }

    fn try_move(
        &self,
        &WrittenMove { ref before, ply, left, .. }: &WrittenMove,
        slice: u64,
    ) -> Result<Worth, Stop> {
        let (game, after) = (self.game, &self.game.after(before, ply));
        let mut needs = Some(Turns(0));
        if game.last_chance(after, self.player, left).0 == 0 || game.outcome(after).is_some() {
            if !game.has_won(after, self.player) {
                return Ok(Worth::Fails(None));
            }
        } else if let Some(known) = self.with_worker(|worker| worker.known_win(after, left)) {
            needs = Some(known);
        } else {
            for defence in game.plies(after) {
                match self.try_defence(&game.after(after, defence), left.less_one(), slice)? {
                    SliceResult::Won(_, turns) => needs = needs.map(|needs| needs.max(Turns(turns.0 + 1))),
                    SliceResult::Lost => return Ok(Worth::Fails(Some(defence))),
                    SliceResult::Open => needs = None,
                }
            }
        }
        let Some(needs) = needs else { return Ok(Worth::Open) };
        self.with_worker(|worker| {
            // With no starting cost, the entries count as the dearest so far, and a checkpoint keeps them.
            worker.remember_win(after, Hint::default(), needs, 0);
            worker.remember_win(before, Hint::of(ply), Turns(needs.0 + 1), 0);
        });
        Ok(Worth::Wins)
    }

    /// Only the turns of a win are of use here, so its ply may be [`Ply::SKIP`].
    fn try_defence(&self, end: &State, left: Turns, slice: u64) -> Result<SliceResult, Stop> {
        if self.game.last_chance(end, self.player, left).0 == 0 || self.game.outcome(end).is_some() {
            let is_won = self.game.has_won(end, self.player);
            return Ok(if is_won { SliceResult::Won(Ply::SKIP, Turns(0)) } else { SliceResult::Lost });
        }
        if let Some(turns) = self.with_worker(|worker| worker.known_win(end, left)) {
            return Ok(SliceResult::Won(Ply::SKIP, turns));
        }
        let sought = self.seek(end, left, slice, &mut Turns(0))?;
        if let SliceResult::Won(ply, turns) = sought {
            self.with_worker(|worker| worker.remember_win(end, Hint::of(ply), turns, 0));
        }
        Ok(sought)
    }
}
