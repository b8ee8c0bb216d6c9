//! Selfmates: the defender's last ply must leave the attacker no ply but a mate.
//!
//! Nearly every ply leaves him a *harmless* one, which gives no check. These tests find that from bitboards. They
//! are argued for [plain selfmates](crate::search::pictures::is_plain_selfmate) only.

use crate::board::{Bitboard, Checks, Color, Men, Position, Role, Square, attacks, attacks_of, forward};

/// The defender's plies that may force the mate.
pub struct ForcingPlies<'a> {
    men: &'a Men,
    attacker: Color,
    checks: Checks<'a>,
    /// Where a man other than the king must land, unless he gives check.
    landings: Bitboard,
    /// The harmless steps of the attacker's king, all of which the ply must guard.
    flights: Bitboard,
    /// The men that may uncover a guard of one.
    screens: Bitboard,
    /// The squares on which the defender's king may be checked by such a step.
    batteries: Bitboard,
}

impl<'a> ForcingPlies<'a> {
    /// The defender is to move, and is not giving check.
    pub fn new(position: &'a Position, attacker: Color) -> ForcingPlies<'a> {
        let (men, none) = (position.men(), Bitboard::EMPTY);
        let (mut flights, mut screens, mut batteries) = (none, none, none);
        if let Some(king) = men.king(attacker) {
            let (ours, occupied) = (men.side(attacker).without(king), men.occupied().without(king));
            men.sliders(king, attacker, ours).for_each(|slider| batteries |= attacks::ray(slider, king));
            if batteries.is_disjoint(men.of(!attacker, Role::King)) {
                let steps = (attacks::king_attacks(king) & !ours).into_iter();
                flights = steps.filter(|&to| men.attackers(to, !attacker, occupied).is_empty()).collect();
            }
            for flight in flights {
                men.sliders(flight, !attacker, ours)
                    .for_each(|slider| screens |= attacks::between(slider, flight));
            }
        }
        let (checks, landings) = (Checks::new(position, !attacker), landings(men, attacker));
        ForcingPlies { men, attacker, checks, landings, flights, screens, batteries }
    }

    /// The targets of every plain ply of the man that may force the mate, and perhaps others.
    #[inline]
    pub fn targets(&self, role: Role, from: Square) -> Bitboard {
        let mut targets =
            if role == Role::King { Bitboard::FULL } else { self.checks.targets(role, from) | self.landings };
        if !self.screens.contains(from) {
            let occupied = self.men.occupied().without(from) & !self.men.of(self.attacker, Role::King);
            self.flights.for_each(|flight| targets &= attacks_of(flight, role.of(self.attacker), occupied));
        }
        match role {
            Role::King => targets | self.batteries,
            Role::Pawn => targets | Bitboard::BACKRANKS,
            _ => targets,
        }
    }
}

/// A plain ply of the defender never opens a line that an attacker closes: if it takes him, the taker stands there. So
/// take an attacker who is not next to his own king on a line, nor between a line piece and the defender's king, and who
/// has a leap or a step next door that could give no check even if the defender's men were gone. After a ply that gives
/// no check and leaves the defender's king in place, that is still legal and harmless, unless the ply has taken him or
/// blocked him as a pawn. This gives the squares on which a ply does that to all such men.
fn landings(men: &Men, attacker: Color) -> Bitboard {
    let Some(target) = men.king(!attacker) else { return Bitboard::FULL };
    let ours = men.side(attacker);
    let mut free =
        ours & !men.king(attacker).map_or(Bitboard::EMPTY, |king| attacks::queen_attacks(king, ours));
    men.sliders(target, attacker, Bitboard::EMPTY)
        .for_each(|slider| free &= !attacks::between(slider, target));
    let mut landings = Bitboard::FULL;
    for role in [Role::Knight, Role::Pawn, Role::Bishop, Role::Rook, Role::Queen] {
        for from in free & men.role(role) {
            let (steps, blocks) = if role == Role::Pawn {
                let ahead = forward(attacker, from.into());
                (ahead & !men.occupied() & !Bitboard::BACKRANKS, ahead)
            } else {
                (attacks_of(from, role.of(attacker), Bitboard::FULL) & !ours.with(target), Bitboard::EMPTY)
            };
            if (steps & !attacks_of(target, role.of(!attacker), ours.without(from))).any() {
                landings &= blocks.with(from);
                if landings.is_empty() {
                    return landings;
                }
            }
        }
    }
    landings
}

/// Whether the attacker, who is to move, has a legal step of the king that uncovers no line to the defender's.
#[inline]
pub fn has_harmless_step(men: &Men, attacker: Color) -> bool {
    let (Some(king), Some(target)) = (men.king(attacker), men.king(!attacker)) else { return false };
    let occupied = men.occupied().without(king);
    let mut steps = (attacks::king_attacks(king) & !men.side(attacker)).into_iter();
    steps.any(|to| men.attackers(to, !attacker, occupied).is_empty())
        && men.sliders(target, attacker, occupied).is_empty()
}
