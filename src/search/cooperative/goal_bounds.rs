//! Bounds for the problemists' goals that have no pictures: a square, castling and en passant.

use super::search::LineSearch;
use crate::board::{Bitboard, Color, Plies, Position, Rank, Role, Square, attacks, castling_king};
use crate::rules::Goal;
use crate::search::pictures::Spot;

impl LineSearch<'_> {
    /// Whether the goal may be reached in the plies left, which are two at least.
    pub fn is_within_reach(&self, position: &Position, left: Plies) -> bool {
        let us = self.schedule.attacker;
        let budget = |color| self.schedule.budget(color, left).get();
        match self.schedule.goal {
            Goal::Target(square) => self.distance(position, us, square.into()) <= budget(us),
            Goal::Castling => {
                let ways = position
                    .castling(us)
                    .into_iter()
                    .map(|rook| attacks::between(castling_king(rook).0, rook));
                ways.into_iter().any(|way| self.may_clear(position, way, budget(us) - 1, budget(!us)))
            }
            Goal::EnPassant => budget(!us) > 0 && may_meet(position, us, budget(us) - 1),
            _ => true,
        }
    }

    /// The fewest plies in which a man of this colour could stand on one of the squares. The distances know nothing of
    /// castling, or of a capture en passant that can be made at once.
    fn distance(&self, position: &Position, color: Color, squares: Bitboard) -> usize {
        if (position.castling(color) | position.passed(!color)).any() {
            return 0;
        }
        let spots = Role::ALL.into_iter().flat_map(|role| {
            position.men().of(color, role).into_iter().map(move |square| Spot::new(role, square))
        });
        let trips = spots.flat_map(|spot| {
            squares.into_iter().map(move |to| self.distances.distance_as_any(color, spot, to))
        });
        trips.min().map_or(usize::MAX, usize::from)
    }

    /// Whether the way between king and rook can be emptied. A ply empties one square at most. If the attacker has no ply
    /// to spare, the defender must come to take each of his men there, and must leave with each of his own.
    fn may_clear(&self, position: &Position, way: Bitboard, spare: usize, theirs: usize) -> bool {
        let (men, us) = (position.men(), self.schedule.attacker);
        let (victims, intruders) = (way & men.side(us), (way & men.side(!us)).count());
        if spare > 0 || victims.is_empty() {
            return victims.count() + intruders <= spare + theirs;
        }
        // The plies before the first capture and one exit, or else the exits of the intruders.
        self.distance(position, !us, victims).max(intruders).max(1).saturating_add(victims.count()) <= theirs
    }
}

/// Whether a pawn of `us` may, with `spare` plies, come beside the end of an enemy pawn's double step. He changes file
/// by one at most with each rank that he gains.
fn may_meet(position: &Position, us: Color, spare: usize) -> bool {
    let men = position.men();
    let unmoved = men.of(!us, Role::Pawn) & us.relative_rank(Rank::Seventh);
    let may_take = |pawn: Square| {
        let rank = us.relative_rank(pawn.rank());
        let Ok(ranks) = u32::try_from(Rank::Fifth - rank) else { return false };
        let is_near = |victim: Square| victim.file().distance(pawn.file()).abs_diff(1) <= ranks;
        ranks as usize <= spare + usize::from(rank == Rank::Second) && unmoved.into_iter().any(is_near)
    };
    men.of(us, Role::Pawn).into_iter().any(may_take)
}
