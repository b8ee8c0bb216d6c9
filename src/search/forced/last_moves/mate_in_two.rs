//! A mate in two. One reply refutes a whole class of quiet first plies.

use arrayvec::ArrayVec;

use super::candidates::{Candidates, Spoilers, find, is_legal};
use super::mate_in_one;
use super::series_in_two::SeriesInTwo;
use crate::board::{Bitboard, Checks, Color, Mover, Passing, Ply, PlyKind, Position, Role};

/// The defender's replies that have served lately, and the positions examined.
#[derive(Default)]
pub struct Replies {
    /// Those that refuted many plies at once.
    general: [Option<Ply>; 2],
    /// Those that refuted one.
    particular: [Option<Ply>; 2],
    pub nodes: u64,
}

fn remember(recent: &mut [Option<Ply>; 2], reply: Ply) {
    if recent[0] != Some(reply) {
        *recent = [Some(reply), recent[0]];
    }
}

/// With fewer plies left, it is quicker to play them than to work out a reply's class.
const WORTH_A_CLASS: usize = 4;

/// To sort the plies and refute a class takes as long as to play so many.
const NODES_OF_A_CLASS: u64 = 10;

/// An orthodox ply of `us` that mates, or after which every reply allows a mate.
pub fn mate_in_two(position: &Position, us: Color, replies: &mut Replies) -> Option<Ply> {
    replies.nodes += NODES_OF_A_CLASS;
    let mover = Mover::new(position, us);
    let mut candidates = Candidates::new(position, us, &mover);
    let waiting = (!position.in_check(us)).then(|| Mover::new(position, !us));
    let mut tried = ArrayVec::<Ply, 4>::new();
    let mut refute_class = |candidates: &mut Candidates, reply: Ply| {
        let applies = !tried.contains(&reply)
            && waiting.as_ref().is_some_and(|waiting| is_legal(position.men(), !us, waiting, reply))
            && candidates.has_plain(WORTH_A_CLASS)
            && tried.try_push(reply).is_ok();
        applies && drop_refuted(position, us, candidates, reply)
    };
    for reply in replies.general.into_iter().flatten() {
        if refute_class(&mut candidates, reply) {
            remember(&mut replies.general, reply);
        }
    }
    if let Some(ply) = candidates.find_forcing(&mover, |ply| refutation(position, us, ply, replies).is_none())
    {
        return Some(ply);
    }
    while let Some(ply) = candidates.pop_plain() {
        let Some(reply) = refutation(position, us, ply, replies) else { return Some(ply) };
        if reply != Ply::SKIP && refute_class(&mut candidates, reply) {
            remember(&mut replies.general, reply);
        }
    }
    None
}

/// Drops the plain plies that a reply refutes, and says whether they were most of them.
///
/// If a ply does not spoil the reply, then the two lead to the same men in either order. So there is no mate after
/// them unless the ply can be the first of two that mate after the reply alone.
#[inline(never)]
fn drop_refuted(position: &Position, us: Color, candidates: &mut Candidates, reply: Ply) -> bool {
    let after = position.play(!us, reply, Passing::Never);
    let is_double_step = reply.role == Role::Pawn && reply.from.distance(reply.to) == 2;
    // The mate could be by castling or en passant.
    let Some(king) = after.men().king(!us).filter(|_| !is_double_step && after.castling(us).is_empty())
    else {
        return false;
    };
    let spoilers = Spoilers::of(position.men(), !us, reply);
    let mut kept = ArrayVec::<Bitboard, 64>::from_iter(
        candidates.0.iter().map(|man| spoilers.targets(man.role, man.from)),
    );
    SeriesInTwo::new(after.men(), us, king).keep(candidates, &mut kept);
    let mut balance = 0;
    for (man, kept) in candidates.0.iter_mut().zip(kept) {
        balance += i32::from((man.plain & !kept).any()) - i32::from((man.plain & kept).more_than_one());
        man.plain &= kept;
    }
    balance > 0
}

/// A reply after which there is no mate in one. It is [`Ply::SKIP`] if the ply stalemates.
#[inline(never)]
fn refutation(position: &Position, us: Color, ply: Ply, replies: &mut Replies) -> Option<Ply> {
    let (after, them) = (&position.play(us, ply, Passing::LastPly), !us);
    let (men, mover, mut nodes) = (after.men(), Mover::new(after, them), 0);
    let mut holds = |reply| {
        nodes += 1;
        mate_in_one(&after.play(them, reply, Passing::LastPly), us).is_none()
    };
    let recent = replies.particular;
    let mut found =
        recent.into_iter().flatten().find(|&reply| is_legal(men, them, &mover, reply) && holds(reply));
    if found.is_none() {
        // To take the man who moved, or to give check, most often serves.
        let checks = Checks::new(after, them);
        let likely = |role, from| {
            if role == Role::King { Bitboard::FULL } else { checks.targets(role, from).with(ply.to) }
        };
        let mut is_new_and_holds = |reply| !recent.contains(&Some(reply)) && holds(reply);
        let special = |reply: Ply| reply.kind != PlyKind::Plain;
        found = find(&mover, likely, |reply| !special(reply) && is_new_and_holds(reply))
            .or_else(|| find(&mover, |role, from| !likely(role, from), &mut is_new_and_holds));
    }
    replies.nodes += nodes + 1;
    match found {
        Some(reply) if reply.kind == PlyKind::Plain => remember(&mut replies.particular, reply),
        None if nodes == 0 && !after.in_check(them) => return Some(Ply::SKIP),
        _ => {}
    }
    found
}
