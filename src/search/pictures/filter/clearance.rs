//! The two plies before the last must clear its way.
//!
//! A picture may name the man who makes the last ply, the *finisher*, and where he lands. If he is a line piece, that ply
//! needs an open line. A capture does not empty a square, and no man has two of the plies that are looked at here. So a
//! man stands until then unless he makes this ply, or is a defender who may make the next one. If the finisher makes this
//! ply, he must go where no such man hides the landing. If another does, no such man may be in his way but that one.
//!
//! Castling and en passant empty other squares, but that loses nothing. As this ply they are always generated. As the
//! next, the rook has not moved and so is owing, and a pawn that is taken has only come to his square with this ply.

use super::{Fit, Guide};
use crate::board::{Bitboard, Color, Men, Passing, Plies, attacks, attacks_of, slides};
use crate::rules::{Order, Schedule};
use crate::search::pictures::piece_list::{ManId, ManSet};

/// What comes between a ply and the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interval {
    Nothing,
    OneDefence,
}

impl Interval {
    /// `None` if more comes between. Looking one ply further back costs as much as it saves.
    #[inline]
    pub fn after(schedule: &Schedule, left: Plies) -> Option<Interval> {
        match (left.0, schedule.order) {
            (2, _) => Some(Interval::Nothing),
            (3, Order::Alternate) if schedule.laws.passing != Passing::WholeSeries => {
                Some(Interval::OneDefence)
            }
            _ => None,
        }
    }
}

/// The plies that leave a picture's finisher a way.
pub struct Clearance {
    /// The men that may move.
    pub men: ManSet,
    finisher: ManId,
    /// Where the finisher may go, if he is the one.
    posts: Bitboard,
}

impl Clearance {
    /// The clearance for a ply of `us`, or `None` if the picture's last ply is not known to run along a line.
    #[inline(always)]
    pub fn of(guide: &Guide, fit: &Fit, men: &Men, us: Color, interval: Interval) -> Option<Clearance> {
        let Guide { set, trail, .. } = *guide;
        let picture = set.picture(fit);
        let (finisher, landing) = picture.finisher.zip(picture.landing)?;
        let spot = Some(trail.history(finisher).spot).filter(|spot| slides(spot.role))?;
        let leaving = match interval {
            Interval::Nothing => Bitboard::EMPTY,
            Interval::OneDefence if fit.slack[!us] > 0 => men.side(!us),
            Interval::OneDefence => trail.squares(fit.owing & set.pieces.sides[!us]),
        };
        let standing = men.occupied().without(spot.square) & !leaving;
        let blockers = attacks::between(spot.square, landing) & standing;
        let mut free = if blockers.is_empty() { set.pieces.everyone() } else { ManSet::default() };
        blockers.single_square().inspect(|&square| free.add(trail.occupant(square)));
        free.add(finisher);
        Some(Clearance { men: free, finisher, posts: attacks_of(landing, spot.role.of(us), standing) })
    }

    /// The targets that it leaves to a man.
    #[inline]
    pub fn targets(&self, man: ManId) -> Bitboard {
        match self.men.has(man) {
            true if man == self.finisher => self.posts,
            true => Bitboard::FULL,
            false => Bitboard::EMPTY,
        }
    }
}
