//! Bounds for the goals that have no pictures: taking every man, and being left with no ply.
//!
//! Both rest on the enemy's men standing still throughout the series. En passant breaks their arguments,
//! so a position that allows it is never cut.

use arrayvec::ArrayVec;

use super::search::LineSearch;
use crate::board::{Bitboard, Color, Men, Plies, Position, Role, attacks_of, forward};
use crate::rules::Goal;
use crate::search::pictures::{Distances, Spot};

impl LineSearch<'_> {
    /// Whether the plies left are too few for the goal.
    #[inline]
    pub fn is_hopeless(&self, position: &Position, left: Plies) -> bool {
        let us = self.schedule.attacker;
        let applies = || self.control.cuts.losing_bounds && position.passed(!us).is_empty();
        match self.schedule.goal {
            Goal::Sweep => applies() && !may_sweep(&self.distances, position.men(), us, left.get()),
            Goal::Stuck => applies() && !may_stick(&self.distances, position.men(), us, left.get()),
            Goal::Target(_) | Goal::Castling | Goal::EnPassant => {
                self.control.cuts.goal_bounds && !self.is_within_reach(position, left)
            }
            _ => false,
        }
    }
}

fn spots(men: &Men, us: Color) -> impl Iterator<Item = Spot> {
    let of_role = move |role| men.of(us, role).into_iter().map(move |square| Spot::new(role, square));
    Role::ALL.into_iter().flat_map(of_role)
}

/// Each victim is charged the plies that his taker has made since his last capture, or since now, so no
/// ply is charged twice. The taker comes from where one of our men stands, or from another victim's
/// square in a role that one of them can have; and the first capture is of the first kind. A queen is
/// never slower than a king, a rook, a bishop or a pawn, so a pawn counts as a queen and a knight there.
fn may_sweep(distances: &Distances, men: &Men, us: Color, left: usize) -> bool {
    let victims = men.side(!us);
    if victims.count() > left {
        return false;
    }
    let has_pawns = men.of(us, Role::Pawn).any();
    let can_be = |&role: &Role| {
        role != Role::Pawn && men.of(us, role).any()
            || has_pawns && matches!(role, Role::Queen | Role::Knight)
    };
    let roles: ArrayVec<Role, 6> = Role::ALL.into_iter().filter(can_be).collect();
    let (mut plies, mut opening) = (0, usize::MAX);
    for victim in victims {
        let distance = |from| usize::from(distances.distance_as_any(us, from, victim));
        let Some(direct) = spots(men, us).map(distance).min() else { return false };
        let others = victims.without(victim).into_iter();
        let hops = others.flat_map(|square| roles.iter().map(move |&role| Spot::new(role, square)));
        let least = if direct == 1 { 1 } else { hops.map(distance).fold(direct, usize::min) };
        plies += least;
        opening = opening.min(direct - least);
    }
    plies.saturating_add(opening) <= left
}

/// Two conditions on the end, where no man of ours can move, and so no piece of ours is next to an
/// empty square or an enemy.
///
/// 1. A pawn with an empty square ahead must move, or a man must land there. A pawn's ply never lands
///    there: he steps up his own file or takes. So one ply serves one such pawn at most.
/// 2. Each piece goes to some square, and each square next to that needs a ply of another man unless one
///    stands there now.
fn may_stick(distances: &Distances, men: &Men, us: Color, left: usize) -> bool {
    let (ours, pawns) = (men.side(us), men.of(us, Role::Pawn));
    let free_pawns = (forward(us, pawns) & !men.occupied()).count();
    let may_be_walled = |piece: Spot| {
        let others = ours.without(piece.square);
        distances.within(us, piece, None, left.min(8) as u8).into_iter().any(|square| {
            let wall = attacks_of(square, piece.role.of(us), Bitboard::FULL);
            let trip = usize::from(distances.distance_as_any(us, piece, square));
            wall.count() <= others.count() && trip + (wall & !others).count() <= left
        })
    };
    free_pawns <= left && spots(men, us).filter(|man| man.role != Role::Pawn).all(may_be_walled)
}
