//! The attacker's plies that no reply has yet refuted.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use crate::board::{Bitboard, Checks, Color, Men, Mover, PROMOTIONS, Ply, PlyKind, Position, Role, Square};
use crate::board::{attacks, attacks_of};

/// One man's plies.
#[derive(Clone, Copy)]
pub struct ManPlies {
    pub role: Role,
    pub from: Square,
    /// Plies that neither check nor promote. A reply may refute these without their being played.
    pub plain: Bitboard,
    /// The others.
    pub forcing: Bitboard,
}

/// The legal plies but for castling and en passant, by man.
pub struct Candidates(pub ArrayVec<ManPlies, 64>);

impl Candidates {
    #[inline(always)]
    pub fn new(position: &Position, us: Color, mover: &Mover) -> Candidates {
        let (checks, mut men) = (Checks::new(position, us), ArrayVec::new());
        for role in Role::ALL {
            for from in position.men().of(us, role) {
                let targets = mover.targets(role, from, Bitboard::FULL);
                let promotions = if role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
                let forcing = targets & (checks.targets(role, from) | promotions);
                if targets.any() {
                    men.push(ManPlies { role, from, plain: targets ^ forcing, forcing });
                }
            }
        }
        Candidates(men)
    }

    /// Whether at least so many plain plies are left.
    #[inline]
    pub fn has_plain(&self, least: usize) -> bool {
        self.0.iter().flat_map(|man| man.plain).nth(least - 1).is_some()
    }

    /// Takes a plain ply off the list.
    #[inline]
    pub fn pop_plain(&mut self) -> Option<Ply> {
        self.0
            .iter_mut()
            .find_map(|man| Some(Ply::new(man.role, man.from, man.plain.pop_front()?, PlyKind::Plain)))
    }

    /// The first ply that passes `test`, of those that are not plain.
    #[inline(always)]
    pub fn find_forcing(&self, mover: &Mover, mut test: impl FnMut(Ply) -> bool) -> Option<Ply> {
        for &ManPlies { role, from, forcing, .. } in &self.0 {
            for to in forcing {
                let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
                for &becomes in if promotes { &PROMOTIONS[..] } else { std::slice::from_ref(&role) } {
                    let ply = Ply { from, to, role, becomes, kind: PlyKind::Plain };
                    if test(ply) {
                        return Some(ply);
                    }
                }
            }
        }
        find(&mover.only(Bitboard::EMPTY), |_, _| Bitboard::EMPTY, test)
    }
}

/// The first of the plies that `Mover::visit` gives for `wanted` that passes `test`.
#[inline(always)]
pub fn find(
    mover: &Mover,
    wanted: impl FnMut(Role, Square) -> Bitboard,
    mut test: impl FnMut(Ply) -> bool,
) -> Option<Ply> {
    mover
        .visit(wanted, |ply| if test(ply) { ControlFlow::Break(ply) } else { ControlFlow::Continue(()) })
        .break_value()
}

/// Whether a ply from some other position is legal here. Castling and en passant never pass.
#[inline(always)]
pub fn is_legal(men: &Men, us: Color, mover: &Mover, ply: Ply) -> bool {
    ply.kind == PlyKind::Plain
        && men.of(us, ply.role).contains(ply.from)
        && mover.targets(ply.role, ply.from, ply.to.into()).any()
}

/// The plain plies after which a reply might be illegal, or take another man than it does now.
pub struct Spoilers {
    /// Every ply of these men.
    pub from: Bitboard,
    /// For each role, the plies to these squares.
    pub to: [Bitboard; 6],
}

impl Spoilers {
    /// `reply` is a legal ply of `them` but for its not being their turn, and no castling or en passant.
    ///
    /// A plain ply gives no check. So it stops a king's step only by guarding its target, with the man moved or
    /// with a line that he opens. It stops another man's ply only by taking him, by standing in his way, or by a
    /// pin; and a pin needs a ply from or to the line through him and his king. It changes the victim only by
    /// leaving the target or landing there.
    ///
    /// For a king's step this holds of checks too, since lines are taken to run through him.
    #[inline(always)]
    pub fn of(men: &Men, them: Color, reply: Ply) -> Spoilers {
        let mut from = Bitboard::from(reply.to);
        if reply.role == Role::King {
            let (occupied, mut to) = (men.occupied().without(reply.from), [from; 6]);
            for slider in men.sliders(reply.to, !them, men.side(them).without(reply.from)) {
                from |= attacks::between(reply.to, slider);
            }
            // The man who moves may himself have stood on the line.
            let occupied = occupied & men.side(them);
            for role in Role::ALL {
                to[role as usize - 1] |= attacks_of(reply.to, role.of(them), occupied);
            }
            return Spoilers { from, to };
        }
        let mut to = attacks::between(reply.from, reply.to).with(reply.from).with(reply.to);
        let line = pin_line(men, them, reply.from);
        (from, to) = (from | line, to | line);
        Spoilers { from, to: [to; 6] }
    }

    #[inline(always)]
    pub fn targets(&self, role: Role, from: Square) -> Bitboard {
        if self.from.contains(from) { Bitboard::FULL } else { self.to[role as usize - 1] }
    }
}

/// The line along which one or two plies of the other side might pin a man of `them`, if there is one.
#[inline(always)]
pub fn pin_line(men: &Men, them: Color, man: Square) -> Bitboard {
    match men.king(them) {
        // To take a second defender between them is to stand there.
        Some(king) if attacks::between(king, man).is_disjoint(men.side(them)) => attacks::ray(king, man),
        _ => Bitboard::EMPTY,
    }
}
