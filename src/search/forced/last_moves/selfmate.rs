//! A selfmate in one. Most plies leave the defender a harmless reply, and a few such replies refute them all.

use arrayvec::ArrayVec;

use super::candidates::{Spoilers, find};
use super::help::helpers;
use super::mate_in_one::{find_mate, mates};
use crate::board::{
    Bitboard, Checks, Color, Men, Mover, Passing, Ply, PlyKind, Position, Rank, Role, attacks, attacks_of,
};
use crate::search::cooperative::has_harmless_step;

/// So many harmless replies are set against the plies. Hardly any ply spoils them all.
const WITNESSES: usize = 4;

/// An orthodox ply of `us` after which the other side has a reply, and every one mates.
pub fn selfmate_in_one(position: &Position, us: Color, nodes: &mut u64) -> Option<Ply> {
    let men = position.men();
    let compels = |ply| {
        let next = position.play(us, ply, Passing::LastPly);
        !has_harmless_step(next.men(), !us) && must_mate(&next, !us) && !next.in_check(us)
    };
    *nodes += 2;
    // 1. Most often only a few plies could help toward any mate.
    if position.castling(!us).is_empty()
        && let Ok(helpers) = helpers(men, us, 1)
        && helpers.from.is_empty()
    {
        let is_hopeless = helpers.to.iter().all(|targets| targets.is_empty())
            && (position.castling(us) | position.passed(!us)).is_empty();
        return (!is_hopeless)
            .then(|| find(&Mover::new(position, us), |role, from| helpers.targets(role, from), compels))?;
    }
    if position.in_check(us) {
        return find(&Mover::new(position, us), |_, _| Bitboard::FULL, compels);
    }

    // 2. Checks. A step of the king mates only by discovery, so without a battery the check must leave him no flight.
    let checks = may_uncover(men, us).then(|| Checks::new(position, us));
    if checks.is_none()
        && let Some(ply) = find_mate(position, us, compels)
    {
        return Some(ply);
    }

    // 3. Promotions, castling, en passant, and the plies that spoil every harmless reply.
    let witnesses = harmless_replies(position, us);
    let wanted = |role, from| {
        let spoiling =
            witnesses.iter().fold(Bitboard::FULL, |all, spoilers| all & spoilers.targets(role, from));
        let promotes = role == Role::Pawn && Bitboard::from(us.relative_rank(Rank::Seventh)).contains(from);
        if promotes {
            Bitboard::FULL
        } else {
            checks.as_ref().map_or(spoiling, |checks| spoiling | checks.targets(role, from))
        }
    };
    find(&Mover::new(position, us), wanted, compels)
}

/// Whether a step of the other king might uncover a check after one ply of ours. Our king goes two squares at most.
#[inline]
fn may_uncover(men: &Men, us: Color) -> bool {
    let Some((ours, king)) = men.king(us).zip(men.king(!us)) else { return false };
    men.sliders(king, !us, Bitboard::EMPTY).into_iter().any(|slider| {
        let mut line = attacks::ray(slider, king).into_iter();
        line.any(|square| attacks::between(slider, square).contains(king) && square.distance(ours) <= 2)
    })
}

/// For a reply that gives no check, the plain plies of `us` after which it might be illegal or check.
///
/// A ply that does not spoil such a reply makes it a check only by moving the king to where it attacks him, or by opening
/// a line to the king.
#[inline(always)]
pub fn spoilers_of_harmless(men: &Men, us: Color, reply: Ply) -> Spoilers {
    let (Ply { role, from, to, .. }, mut spoilers) = (reply, Spoilers::of(men, !us, reply));
    let Some(king) = men.king(us) else { return spoilers };
    for square in attacks::queen_attacks(king, Bitboard::EMPTY) & Bitboard::from(from).with(to) {
        spoilers.from |= attacks::ray(king, square).without(king);
    }
    // The king's step is legal, so the reply attacks him with the man moved or by opening a line.
    let opens = men.sliders(from, !us, men.occupied().without(king)).any();
    let opened = if opens { attacks::queen_attacks(from, Bitboard::EMPTY) } else { Bitboard::EMPTY };
    spoilers.to[Role::King as usize - 1] |= opened | attacks_of(to, role.of(!us), Bitboard::EMPTY);
    spoilers
}

/// The spoilers of some replies that give no check.
#[inline(always)]
fn harmless_replies(position: &Position, us: Color) -> ArrayVec<Spoilers, WITNESSES> {
    let (men, them, mut witnesses) = (position.men(), !us, ArrayVec::new());
    let Some(king) = men.king(us) else { return witnesses };
    let (mover, checks) = (Mover::new(position, them), Checks::new(position, them));
    let king_lines = attacks::queen_attacks(king, Bitboard::EMPTY);
    // Replies of different men come first.
    let roles = [Role::Knight, Role::Pawn, Role::Bishop, Role::Rook, Role::Queen, Role::King];
    for (is_second, role) in
        [false, true].into_iter().flat_map(|is_second| roles.map(|role| (is_second, role)))
    {
        for from in men.of(them, role) {
            let promotions = if role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
            let targets = mover.targets(role, from, !(checks.targets(role, from) | promotions));
            let first = (targets & !king_lines).first().or(targets.first());
            let Some(to) =
                (if is_second { first.and_then(|first| targets.without(first).last()) } else { first })
            else {
                continue;
            };
            witnesses.push(spoilers_of_harmless(men, us, Ply::new(role, from, to, PlyKind::Plain)));
            if witnesses.is_full() {
                return witnesses;
            }
        }
    }
    witnesses
}

/// Whether `us` has a ply, and every one mates.
#[inline(never)]
fn must_mate(position: &Position, us: Color) -> bool {
    let (mover, checks) = (Mover::new(position, us), Checks::new(position, us));
    let is_quiet = |ply| !checks.given_by(ply);
    let mut has_ply = false;
    let is_harmless = |ply| {
        has_ply = true;
        !mates(position, us, ply)
    };
    find(&mover, |role, from| !checks.targets(role, from), is_quiet).is_none()
        && find(&mover, |_, _| Bitboard::FULL, is_harmless).is_none()
        && has_ply
}
