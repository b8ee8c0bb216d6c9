//! The attacker's moves that leave the defender few replies. Bitboards rule out most of the others before they are played.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::last_moves::pin_line;
use crate::board::{
    Bitboard, Checks, Color, Men, Mover, Passing, Ply, PlyKind, Position, Rank, Role, Square,
};
use crate::board::{attacks, attacks_of, pawn_attacks, slides};

/// The greatest limit on the replies that [`each_forcing`] takes.
pub const MOST_REPLIES: usize = 64;

/// With a greater limit than this, so many moves pass that the sieve does not pay.
const MOST_SIFTED: usize = 4;

/// A move that leaves few replies.
pub struct Forcing<'a> {
    pub ply: Ply,
    pub after: &'a Position,
    /// The [guards](Men::guards) of the side that has moved.
    pub guarded: Bitboard,
    pub replies: &'a [Ply],
}

/// Hands `each` every orthodox move of `us` that leaves at most `most` legal replies, until it breaks.
#[inline(always)]
pub fn each_forcing<B>(
    position: &Position,
    us: Color,
    (most, uses_sieve): (usize, bool),
    mut each: impl FnMut(Forcing) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let sieve = (uses_sieve && most <= MOST_SIFTED).then(|| Sieve::new(position, us, most));
    let wanted = |role, from| sieve.as_ref().map_or(Bitboard::FULL, |sieve| sieve.targets(role, from));
    let mut replies = ArrayVec::<Ply, MOST_REPLIES>::new();
    Mover::new(position, us).visit(wanted, |ply| {
        let after = &position.play(us, ply, Passing::LastPly);
        let (men, guarded) = (after.men(), after.men().guards(us));
        replies.clear();
        if let Some(king) = men.king(!us) {
            let flights = attacks::king_attacks(king) & !men.side(!us) & !guarded;
            replies.extend(flights.into_iter().map(|to| Ply::new(Role::King, king, to, PlyKind::Plain)));
        }
        let is_too_free = replies.len() > most
            || Mover::new(after, !us)
                .only(!men.role(Role::King))
                .any(|reply| replies.len() == most || replies.try_push(reply).is_err());
        if is_too_free {
            ControlFlow::Continue(())
        } else {
            each(Forcing { ply, after, guarded, replies: &replies })
        }
    })
}

/// A count for each square of the board: entry `i` holds the squares whose count is above `i`.
#[derive(Clone, Copy, Default)]
struct SquareCounts([Bitboard; MOST_SIFTED + 1]);

impl SquareCounts {
    #[inline(always)]
    fn add(&mut self, squares: Bitboard) {
        for count in (1..=MOST_SIFTED).rev() {
            self.0[count] |= self.0[count - 1] & squares;
        }
        self.0[0] |= squares;
    }
}

/// Counts, for every target of a man at once, the replies that are sure to be legal after he moves there.
///
/// A step of the king is counted unless its square is guarded afterwards: by another man as he stands, by a line through
/// the square that was left, or by the man who moved. Another man's reply is counted only after a move that gives no
/// check, and only if the move does not take that man, stand in his way, touch a line on which he could be pinned, or
/// leave a square on which he takes as a pawn. So the true number is never less, and no move within the limit is lost.
/// Promotions, castling and en passant change more than that, and are always played.
struct Sieve<'a> {
    men: &'a Men,
    us: Color,
    most: usize,
    checks: Checks<'a>,
    /// The men that cut lines, which the defender's king does not.
    occupied: Bitboard,
    /// The squares beside the defender's king that his own men leave free.
    steps: Bitboard,
    /// The squares that the attacker guards at least once, at least twice, and with a line piece.
    once: Bitboard,
    twice: Bitboard,
    lines: Bitboard,
    /// By the target of a quiet move, the replies of other men than the king that it leaves.
    free: SquareCounts,
    /// The attacker's men for whom `free` does not hold: by leaving, they may uncover a pin or escape a pawn.
    spoilers: Bitboard,
}

impl<'a> Sieve<'a> {
    #[inline(always)]
    fn new(position: &'a Position, us: Color, most: usize) -> Sieve<'a> {
        let (men, them) = (position.men(), !us);
        let king = men.king(them);
        let occupied = men.occupied() & !men.of(them, Role::King);
        let pawns = pawn_attacks(us, men.of(us, Role::Pawn));
        // A square that a pawn guards counts as guarded twice, so a pawn's own move never unguards it.
        let (mut once, mut twice, mut lines) = (pawns, pawns, Bitboard::EMPTY);
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            for from in men.of(us, role) {
                let guards = attacks_of(from, role.of(us), occupied);
                (twice, once) = (twice | once & guards, once | guards);
                lines |= if slides(role) { guards } else { Bitboard::EMPTY };
            }
        }
        let (mut free, mut spoilers) = (SquareCounts::default(), Bitboard::EMPTY);
        let others = men.side(them) & !men.role(Role::King);
        let line_pieces = men.of(us, Role::Bishop) | men.of(us, Role::Rook) | men.of(us, Role::Queen);
        let mover = Mover::new(position, them);
        'men: for role in [Role::Knight, Role::Pawn, Role::Bishop, Role::Rook, Role::Queen] {
            for from in men.role(role) & others {
                let targets = mover.targets(role, from, !men.role(Role::King));
                if targets.is_empty() {
                    continue;
                }
                let line = pin_line(men, them, from);
                if line.intersects(line_pieces) && (line & men.side(us)).more_than_one() {
                    spoilers |= line;
                }
                for to in targets.into_iter().take(most + 1) {
                    let mut stops = attacks::between(from, to).with(from) | line;
                    if role == Role::Pawn {
                        stops.add(to);
                        spoilers.add(to);
                    }
                    free.add(!stops);
                }
                if free.0[most] == Bitboard::FULL {
                    break 'men;
                }
            }
        }
        let steps = king.map_or(Bitboard::EMPTY, attacks::king_attacks) & !men.side(them);
        Sieve {
            men,
            us,
            most,
            checks: Checks::new(position, us),
            occupied,
            steps,
            once,
            twice,
            lines,
            free,
            spoilers,
        }
    }

    /// The targets on which a man may leave few enough replies.
    #[inline(always)]
    fn targets(&self, role: Role, from: Square) -> Bitboard {
        let Sieve { men, us, most, occupied, .. } = *self;
        if role == Role::Pawn && us.relative_rank(from.rank()) == Rank::Seventh {
            return Bitboard::FULL;
        }
        let mut guarded = self.twice | self.once & !attacks_of(from, role.of(us), occupied);
        if self.lines.contains(from) {
            for slider in men.sliders(from, us, occupied) {
                guarded |= attacks::ray(slider, from);
            }
        }
        let exempt =
            if self.spoilers.contains(from) { Bitboard::FULL } else { self.checks.targets(role, from) };
        let mut replies = SquareCounts(self.free.0.map(|squares| squares & !exempt));
        for flight in self.steps & !guarded {
            replies.add(!attacks_of(flight, role.of(!us), occupied.without(from)));
        }
        !replies.0[most]
    }
}
