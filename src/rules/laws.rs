//! How the men move in one game, whoever chooses their plies.

use crate::board::{Bitboard, Checks, Color, Mover, Passing, Ply, Position};

/// What a king is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kings {
    /// He must be kept out of check.
    Royal,
    /// An ordinary man. A side with no men has ended the game.
    Common { must_take: bool },
}

/// The laws of one ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Laws {
    pub kings: Kings,
    pub castling: bool,
    pub double_step: bool,
    pub passing: Passing,
    /// Only the last ply of a series may give check, so a parry may not.
    pub quiet: bool,
    /// Men move in rounds. The position's marks are the men that have moved in this one.
    pub rounds: bool,
}

impl Laws {
    pub const ORTHODOX: Laws = Laws {
        kings: Kings::Royal,
        castling: true,
        double_step: true,
        passing: Passing::LastPly,
        quiet: false,
        rounds: false,
    };

    #[inline]
    pub fn has_checks(&self) -> bool {
        self.kings == Kings::Royal
    }

    /// The generator of the plies of `us`. It leaves forbidden checks in, for the caller to drop;
    /// `is_last` says that this ply is the series' last, where there are none.
    #[inline(always)]
    pub fn mover<'a>(&self, position: &'a Position, us: Color, is_last: bool) -> Mover<'a> {
        if self.has_checks() && self.double_step && !self.rounds {
            Mover::new(position, us)
        } else {
            self.unorthodox_mover(position, us, is_last)
        }
    }

    fn unorthodox_mover<'a>(&self, position: &'a Position, us: Color, is_last: bool) -> Mover<'a> {
        let mover = self.mover_out_of_rounds(position, us);
        if position.marks().is_disjoint(position.men().side(us)) {
            return mover;
        }
        // A man who may castle has never moved, and en passant comes only at the start of a series,
        // so rounds bar neither.
        let unmoved = mover.only(!position.marks());
        let barred = (self.quiet && !is_last).then(|| Checks::new(position, us));
        let goes_on = unmoved.any(|ply| !barred.as_ref().is_some_and(|checks| checks.given_by(ply)));
        if goes_on { unmoved } else { mover }
    }

    /// The generator, as if no man had moved in this round.
    pub fn mover_out_of_rounds<'a>(&self, position: &'a Position, us: Color) -> Mover<'a> {
        let mover = match self.kings {
            Kings::Royal => Mover::new(position, us),
            Kings::Common { must_take } => {
                let mover = Mover::commoners(position, us);
                if position.men().side(!us).is_empty() {
                    mover.only(Bitboard::EMPTY)
                } else if must_take && mover.capturing().any(|_| true) {
                    mover.capturing()
                } else {
                    mover
                }
            }
        };
        mover.with_double_step(self.double_step)
    }

    /// The position after a legal ply, within its series.
    #[inline(always)]
    pub fn play(&self, position: &Position, us: Color, ply: Ply) -> Position {
        let mut next = position.play(us, ply, self.passing);
        if self.rounds {
            let opens_round = position.marks().contains(ply.from);
            next.set_marks(if opens_round { Bitboard::EMPTY } else { position.marks() } | ply.arrivals());
        }
        next
    }
}
