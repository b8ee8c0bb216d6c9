//! What one or two plies of ours must do, if the other side is then to mate us with one.
//!
//! Each check that the other side might give has *gaps*: our king's flights, and a square on which a victim is needed. A
//! ply of ours fills one gap at most. It also has *blockers*: our men who stand in its way, of whom a ply moves one at most.
//!
//! The test is generous to the mate. Our men cut none of the other side's guards, and no parry but the king's is counted.
//! Their men do cut lines. Only our last ply may take one, and the taker then stands in his place.
//!
//! A double step that is taken en passant leaves the position of a single step that is taken. So a ply before it has the same
//! duties, and as the only ply it is always kept.

use arrayvec::ArrayVec;

use super::candidates::Spoilers;
use crate::board::{
    Bitboard, Color, Men, Rank, Role, Square, attacks, attacks_of, forward, pawn_attacks, pawn_pushes,
};

/// One of the other side's men, with those of his targets after which the square of our king may be attacked.
struct Striker {
    role: Role,
    from: Square,
    targets: Bitboard,
    /// What the others may guard once he has moved.
    others: Bitboard,
}

/// The other side's ways to attack one square.
#[derive(Clone, Copy)]
struct Aim<'a> {
    men: &'a Men,
    them: Color,
    square: Square,
    /// The men that cut lines.
    solid: Bitboard,
    /// For each role, the targets from which a man attacks it.
    checks: [Bitboard; 6],
}

impl<'a> Aim<'a> {
    #[inline(always)]
    fn new(men: &'a Men, them: Color, square: Square, solid: Bitboard) -> Aim<'a> {
        let (diagonal, straight) =
            (attacks::bishop_attacks(square, solid), attacks::rook_attacks(square, solid));
        let (knight, queen) = (attacks::knight_attacks(square), diagonal | straight);
        let pawn = attacks::pawn_attacks(!them, square) | (queen | knight) & Bitboard::BACKRANKS;
        Aim {
            men,
            them,
            square,
            solid,
            checks: [pawn, knight, diagonal, straight, queen, attacks::king_attacks(square)],
        }
    }

    /// Whether a man may uncover a line to it, or promote on the line that he leaves.
    #[inline(always)]
    fn is_screen(&self, role: Role, from: Square) -> bool {
        let (Aim { men, them, square, solid, .. }, lines) = (*self, self.checks[Role::Queen as usize - 1]);
        lines.contains(from)
            && (role == Role::Pawn && them.relative_rank(from.rank()) == Rank::Seventh
                || men.sliders(square, them, solid.without(from)).intersects(!lines))
    }
}

/// All the plain plies that can be the first of `count` plies before a mate, and perhaps others. Of two, the first must be
/// neither the king's nor a capture, and the second neither castling nor a parry. Nor may the other side have the right to castle.
///
/// It is an error, with the square of the man who would mate, if any ply may be the first.
#[inline(never)]
pub fn helpers(men: &Men, us: Color, count: usize) -> Result<Spoilers, Square> {
    let mut helpers = Spoilers { from: Bitboard::EMPTY, to: [Bitboard::EMPTY; 6] };
    let Some(home) = men.king(us) else { return Ok(helpers) };
    let (them, ours, theirs, mut strikers) =
        (!us, men.side(us).without(home), men.side(!us), ArrayVec::new());
    if count == 1 {
        let skipped = pawn_attacks(them, men.of(them, Role::Pawn)) & forward(us, men.of(us, Role::Pawn));
        helpers.to[Role::Pawn as usize - 1] = forward(us, skipped & us.relative_rank(Rank::Third));
    }
    // The king may take a man beside him, and a line then runs through that square.
    add_strikers(&Aim::new(men, them, home, theirs & !attacks::king_attacks(home)), &mut strikers);
    if strikers.is_empty() {
        return Ok(helpers);
    }
    let steps = attacks::king_attacks(home) & !men.king(them).map_or(Bitboard::EMPTY, attacks::king_attacks);

    // If the last ply is the king's, it fills no gap and moves no blocker.
    let steps = if count == 1 { steps & !ours } else { steps };
    for (king, plies) in [(home, count)].into_iter().chain(steps.into_iter().map(|step| (step, count - 1))) {
        let (ring, solid, aim) =
            (attacks::king_attacks(king), theirs.without(king), Aim::new(men, them, king, theirs));
        for &Striker { role, from, targets, others } in &strikers {
            let is_screen = aim.is_screen(role, from);
            let checks = if role == Role::King { Bitboard::EMPTY } else { aim.checks[role as usize - 1] };
            for to in targets.without(king) & if is_screen { Bitboard::FULL } else { checks } {
                let guards = |role: Role| attacks_of(to, role.of(them), solid.without(from));
                let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
                let guards = if promotes { guards(Role::Queen) | guards(Role::Knight) } else { guards(role) };
                let flights = ring & !others & !guards & !ours.without(to);
                // Nothing can fill the square of the man who checks, nor the one that the king has just left.
                if flights.contains(to) || flights.contains(home) {
                    continue;
                }
                let (mut gaps, mut blockers) = (flights, ours & attacks::between(from, to).with(king));
                let is_push = role == Role::Pawn && from.file() == to.file();
                gaps.set(to, theirs.contains(to) || role == Role::Pawn && !is_push && !ours.contains(to));
                blockers.set(to, is_push && ours.contains(to));
                blockers |= if is_screen { Bitboard::EMPTY } else { ours & attacks::between(to, king) };
                if gaps.count().max(blockers.count()) > plies {
                    continue;
                } else if plies == 0 {
                    helpers.to[Role::King as usize - 1].add(king);
                } else if gaps.count() == plies {
                    helpers.to[..Role::King as usize - 1].iter_mut().for_each(|targets| *targets |= gaps);
                } else if blockers.count() == plies {
                    helpers.from |= blockers;
                } else {
                    return Err(from);
                }
            }
        }
    }
    Ok(helpers)
}

/// After a mate the square on which our king stands now is attacked: he is either still there, or has just left it.
#[inline(always)]
fn add_strikers(home: &Aim, strikers: &mut ArrayVec<Striker, 64>) {
    let Aim { men, them, .. } = *home;
    let (theirs, pawns) = (men.side(them), men.of(them, Role::Pawn));
    // A line that only our men cut may be opened by them.
    let is_watched = men.attackers(home.square, them, home.solid).any();
    let mut add = |role: Role, from, reach: Bitboard| {
        let is_free = is_watched || home.is_screen(role, from);
        let targets =
            reach & !men.of(them, Role::King) & if is_free { reach } else { home.checks[role as usize - 1] };
        if targets.any() {
            strikers.push(Striker { role, from, targets, others: reach });
        }
    };
    // A pawn is taken to go on guarding when he has moved.
    let mut once = pawn_attacks(them, pawns);
    let mut twice = once;
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
        for from in men.of(them, role) {
            let guards = attacks_of(from, role.of(them), theirs);
            (twice, once) = (twice | once & guards, once | guards);
            add(role, from, guards);
        }
    }
    for from in pawns {
        add(Role::Pawn, from, attacks::pawn_attacks(them, from) | pawn_pushes(them, from.into(), theirs));
    }
    for Striker { role, from, others, .. } in strikers {
        *others = if *role == Role::Pawn { once } else { twice | once & !*others };
        if once.contains(*from) {
            men.sliders(*from, them, theirs).for_each(|slider| *others |= attacks::ray(slider, *from));
        }
    }
}
