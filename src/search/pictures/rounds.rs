//! A bound for men that move in rounds.
//!
//! Each man has one ply at most in what is left of this round, and none if he has moved in it. A picture that
//! needs more must wait for a new round, which opens only when no unmoved man has a legal ply. So the plies
//! that it needs beyond this round must fit in what the round leaves over.

use super::distances::Distances;
use super::filter::{Fit, Guide};
use crate::board::{Bitboard, Color, Plies, Position, Rank, Role, attacks, forward};
use crate::rules::Laws;

/// What is left of a round, after some ply of the series.
pub struct Round {
    us: Color,
    moved: Bitboard,
    /// The most plies that can come after the round.
    later: usize,
}

impl Round {
    /// An unmoved pawn with an empty square ahead has a legal ply until he moves or a man lands there. The
    /// enemy stands still and it is too late for en passant, so that man is a piece, and one ply serves one
    /// such pawn at most. A pawn is not counted if he may come to be pinned, wherever the king's one ply
    /// takes him; nor, where checks are forbidden, if his step may come to give one.
    pub fn new(position: &Position, us: Color, laws: &Laws, left: Plies) -> Round {
        let (men, moved) = (position.men(), position.marks());
        let mut pawns = men.of(us, Role::Pawn) & !moved & forward(!us, !men.occupied());
        if let Some(king) = men.king(us) {
            let castles = if position.castling(us).any() { us.backrank().into() } else { Bitboard::EMPTY };
            let steps =
                if moved.contains(king) { Bitboard::EMPTY } else { attacks::king_attacks(king) | castles };
            for square in steps.with(king) {
                for slider in men.sliders(square, !us, Bitboard::EMPTY) {
                    pawns &= !attacks::between(square, slider);
                }
            }
        }
        if let Some(king) = men.king(!us).filter(|_| laws.quiet) {
            let checkers = forward(!us, attacks::pawn_attacks(!us, king)) | us.relative_rank(Rank::Seventh);
            pawns &= !(checkers | attacks::queen_attacks(king, Bitboard::EMPTY));
        }
        Round { us, moved, later: left.get().saturating_sub(pawns.count()) }
    }

    /// Whether the rounds leave time for the picture.
    pub fn allows(&self, distances: &Distances, guide: &Guide, fit: &Fit) -> bool {
        let Guide { set, trail, .. } = *guide;
        let picture = set.picture(fit);
        let beyond = |man| {
            let done = trail.history(man);
            let now = usize::from(!self.moved.contains(done.spot.square));
            usize::from(set.assignment(picture, man).need(distances, self.us, done)).saturating_sub(now)
        };
        (picture.busy & set.pieces.sides[self.us]).map(beyond).sum::<usize>() <= self.later
    }
}
