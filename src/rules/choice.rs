//! Which of the orthodox plies the chooser may choose.

use super::Goal;
use crate::board::{Bitboard, Color, Passing, Ply, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Any,
    Capture,
    /// Any that takes none of these men.
    Sparing(Bitboard),
    /// Any that reaches this goal.
    Reaching(Goal),
    /// Any that gives no check, and perhaps none.
    Quiet {
        may_skip: bool,
    },
    /// None: the ply is skipped.
    Skip,
    /// None: the game is over.
    Over,
}

impl Choice {
    #[inline]
    pub fn permits(self, position: &Position, us: Color, ply: Ply) -> bool {
        match self {
            Choice::Any => true,
            Choice::Capture => position.victim(us, ply).is_some(),
            Choice::Sparing(men) => !men.contains(ply.victim_square()),
            Choice::Reaching(_) | Choice::Quiet { .. } => self.permits_result(position, us, ply),
            Choice::Skip | Choice::Over => false,
        }
    }

    fn permits_result(self, position: &Position, us: Color, ply: Ply) -> bool {
        let next = position.play(us, ply, Passing::LastPly);
        match self {
            Choice::Reaching(goal) => goal.is_reached(position, us, ply, &next),
            _ => !next.in_check(!us),
        }
    }

    #[inline]
    pub fn may_skip(self) -> bool {
        matches!(self, Choice::Skip | Choice::Quiet { may_skip: true })
    }
}
