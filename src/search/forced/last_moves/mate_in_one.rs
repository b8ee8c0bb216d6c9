//! A mate in one, sought only among the checks that leave the king no flight.

use arrayvec::ArrayVec;

use super::candidates::find;
use crate::board::{Bitboard, Color, Mover, Passing, Ply, PlyKind, Position, Role, Square};
use crate::board::{attacks, attacks_of, forward, pawn_attacks, pawn_pushes};

/// An orthodox ply of `us` that mates.
#[inline(never)]
pub fn mate_in_one(position: &Position, us: Color) -> Option<Ply> {
    find_mate(position, us, |ply| mates(position, us, ply))
}

/// The first ply that `mates` confirms, of those that might check and leave the king no flight. It may be illegal.
///
/// A direct check is played only if every flight is guarded by the man on his new square, by another man as he
/// stands, or perhaps by a line through the square that he left. Nothing else changes what is guarded, but to guard
/// less. Every other kind of ply that can check is played.
#[inline(always)]
pub fn find_mate(position: &Position, us: Color, mates: impl Fn(Ply) -> bool) -> Option<Ply> {
    let (men, them) = (position.men(), !us);
    let king = men.king(them)?;
    let (ours, occupied) = (men.side(us), men.occupied().without(king));
    let (pawns, queens) = (men.of(us, Role::Pawn), men.role(Role::Queen));
    let (diagonal, straight) =
        (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
    let leaps = attacks::knight_attacks(king);

    // 1. What each piece guards, and where he can check.
    let mut once = pawn_attacks(us, pawns) | men.king(us).map_or(Bitboard::EMPTY, attacks::king_attacks);
    let (mut twice, mut lines) = (Bitboard::EMPTY, Bitboard::EMPTY);
    let mut checkers = ArrayVec::<(Role, Square, Bitboard, Bitboard), 64>::new();
    let mut add = |role, from, guards: Bitboard, checks: Bitboard| {
        (twice, once) = (twice | once & guards, once | guards);
        if (guards & checks & !ours).any() {
            checkers.push((role, from, guards, guards & checks & !ours));
        }
        guards
    };
    for from in men.of(us, Role::Knight) {
        add(Role::Knight, from, attacks::knight_attacks(from), leaps);
    }
    for from in men.of(us, Role::Bishop) {
        lines |= add(Role::Bishop, from, attacks::bishop_attacks(from, occupied), diagonal);
    }
    for from in men.of(us, Role::Rook) {
        lines |= add(Role::Rook, from, attacks::rook_attacks(from, occupied), straight);
    }
    for from in queens & ours {
        lines |= add(Role::Queen, from, attacks::queen_attacks(from, occupied), diagonal | straight);
    }
    let field = attacks::king_attacks(king);
    let steps = field & !men.side(them);
    // What the line pieces guard once a man has left his square.
    let opened = |from: Square| {
        let mut guards = Bitboard::EMPTY;
        if lines.contains(from) {
            for slider in men.sliders(from, us, occupied) {
                guards |= attacks::ray(slider, from);
            }
        }
        guards
    };

    // 2. Direct checks by pieces.
    for &(role, from, guards, targets) in &checkers {
        let others = twice | once & !guards | opened(from);
        for to in targets {
            let flights =
                (steps | field & to) & !others & !attacks_of(to, role.of(us), occupied.without(from));
            let ply = Ply::new(role, from, to, PlyKind::Plain);
            if flights.is_empty() && mates(ply) {
                return Some(ply);
            }
        }
    }

    // 3. Pawns' checks, promotions, discoveries, castling and en passant.
    let goals = attacks::pawn_attacks(them, king) | them.backrank();
    let pawn_targets =
        (pawn_pushes(us, pawns, men.occupied()) | pawn_attacks(us, pawns) & men.side(them)) & goals;
    let mut screens = Bitboard::EMPTY;
    if ((diagonal | straight) & ours & lines).any() {
        screens = men.screens(king, us) & ours;
    }
    if (pawn_targets | screens | position.castling(us) | position.passed(them)).is_empty() {
        return None;
    }
    let behind = forward(them, pawn_targets);
    let movers = screens | pawns & (pawn_attacks(them, pawn_targets) | behind | forward(them, behind));
    let wanted = |_, from| if screens.contains(from) { Bitboard::FULL } else { pawn_targets };
    find(&Mover::new(position, us).only(movers), wanted, |ply| {
        let guards =
            once | opened(ply.from) | attacks_of(ply.to, ply.becomes.of(us), occupied.without(ply.from));
        (ply.kind != PlyKind::Plain || steps.is_subset(guards)) && mates(ply)
    })
}

/// Whether a ply that the man can make is legal and mates.
#[inline(never)]
pub fn mates(position: &Position, us: Color, ply: Ply) -> bool {
    let next = position.play(us, ply, Passing::LastPly);
    next.in_check(!us) && !Mover::new(&next, !us).any(|_| true) && !next.in_check(us)
}
