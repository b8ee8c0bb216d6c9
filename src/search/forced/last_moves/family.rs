//! The last moves of the other problems for mate: exact, reflex and parry series.

use arrayvec::ArrayVec;

use super::candidates::{Candidates, find};
use super::series_in_two::SeriesInTwo;
use super::{mate_in_one, mate_in_two, selfmate_in_one};
use crate::board::{Bitboard, Color, Mover, Passing, Ply, Position, Role};
use crate::rules::{LastMoves, State, Turns};
use crate::search::forced::worker::Worker;
use crate::search::helping_targets;

impl Worker<'_> {
    /// Whether the player wins within so many turns, with the last of which he may, if these searches can tell.
    #[inline]
    pub fn wins_last_moves(&mut self, state: &State, turns: Turns) -> Option<bool> {
        let (game, position, us) = (self.prover.game, &state.position, state.mover);
        let ending =
            game.last_moves(state).filter(|_| turns.0 <= 3 && self.prover.control.forced_cuts.last_moves)?;
        match (ending, turns.0) {
            (LastMoves::Direct | LastMoves::ParrySeries, 1) => Some(mate_in_one(position, us).is_some()),
            // A mate in just two moves is a mate within two.
            (LastMoves::Direct, 3) => {
                let key = mate_in_two(position, us, &mut self.history.replies);
                self.history.nodes += std::mem::take(&mut self.history.replies.nodes);
                key.is_none().then_some(false)
            }
            (LastMoves::ParrySeries, 3) => {
                let wins = |ply| self.wins_at_once(&game.after(state, ply), Turns(2)) == Some(true);
                Some(find_first_of_two(position, us, wins).is_some())
            }
            (LastMoves::Selfmate, 2) => {
                Some(selfmate_in_one(position, us, &mut self.history.nodes).is_some())
            }
            (LastMoves::Reflex { is_bound }, 2) => {
                self.history.nodes += 2;
                Some(allows_mate(position, us) && !(is_bound && mate_in_one(position, us).is_some()))
            }
            _ => None,
        }
    }
}

/// Whether `us` has a ply after which the other side can mate.
fn allows_mate(position: &Position, us: Color) -> bool {
    let helps = helping_targets(position, !us);
    let wanted = |role, _| if role == Role::King { Bitboard::FULL } else { helps };
    let is_mated = |ply| mate_in_one(&position.play(us, ply, Passing::LastPly), !us).is_some();
    find(&Mover::new(position, us), wanted, is_mated).is_some()
}

/// The first ply that passes `test`, of those that check, promote, or could be followed at once by a mate. No reply comes
/// between, so the mate is never en passant.
fn find_first_of_two(position: &Position, us: Color, mut test: impl FnMut(Ply) -> bool) -> Option<Ply> {
    let mover = Mover::new(position, us);
    let mut candidates = Candidates::new(position, us, &mover);
    let is_plain = position.castling(us).is_empty() && !position.in_check(us);
    if let Some(king) = position.men().king(!us).filter(|_| is_plain) {
        let mut kept = ArrayVec::<_, 64>::from_iter(candidates.0.iter().map(|_| Bitboard::EMPTY));
        SeriesInTwo::new(position.men(), us, king).keep(&candidates, &mut kept);
        candidates.0.iter_mut().zip(kept).for_each(|(man, kept)| man.plain &= kept);
    }
    let forcing = candidates.find_forcing(&mover, &mut test);
    forcing.or_else(|| std::iter::from_fn(|| candidates.pop_plain()).find(|&ply| test(ply)))
}
