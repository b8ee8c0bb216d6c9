//! What one colour's men can get at in a few plies: a quick estimate, which ignores pins and checks.

use crate::board::{Bitboard, Color, File, Men, Rank, Role, attacks_of, forward, pawn_attacks, worth};
use crate::rules::Laws;

/// No pawn is further than this from promotion, unless he is stopped.
const LONGEST_RUN: usize = 6;

/// A king's walk is followed for at most this many steps.
const LONGEST_WALK: usize = 9;

/// The squares that one colour attacks.
pub struct Attacks {
    pub all: Bitboard,
    by_pawns: Bitboard,
    by_knights: Bitboard,
    /// By bishops, by rooks and by queens.
    by_sliders: [Bitboard; 3],
}

impl Attacks {
    #[inline]
    pub fn new(men: &Men, us: Color, laws: &Laws) -> Attacks {
        let their_king = if laws.has_checks() { men.of(!us, Role::King) } else { Bitboard::EMPTY };
        let occupied = men.occupied() & !their_king;
        let of = |role: Role| {
            let men = men.of(us, role).into_iter();
            men.fold(Bitboard::EMPTY, |all, from| all | attacks_of(from, role.of(us), occupied))
        };
        let (by_pawns, by_knights) = (pawn_attacks(us, men.of(us, Role::Pawn)), of(Role::Knight));
        let by_sliders = [of(Role::Bishop), of(Role::Rook), of(Role::Queen)];
        let all = by_pawns | by_knights | by_sliders[0] | by_sliders[1] | by_sliders[2] | of(Role::King);
        Attacks { all, by_pawns, by_knights, by_sliders }
    }

    pub fn by_pieces(&self) -> Bitboard {
        self.by_knights | self.by_sliders[0] | self.by_sliders[1] | self.by_sliders[2]
    }
}

/// How far one colour is from each enemy man, and from a new queen.
pub struct Reach<'a> {
    men: &'a Men,
    victims: Bitboard,
    /// The squares on which it can take in one ply, in two, and in about three.
    within: [Bitboard; 3],
    /// Where its king can walk in its coming turn.
    pub king_range: Bitboard,
    /// The plies that its nearest pawn needs to promote, if the way is open.
    pub promotion: Option<usize>,
    /// The pawns that can promote in its coming turn.
    pub runners: Bitboard,
}

impl<'a> Reach<'a> {
    /// `plies` is how many its coming turn has, and `guarded` is what the other colour attacks.
    #[inline]
    pub fn new(
        men: &'a Men,
        us: Color,
        laws: &Laws,
        plies: usize,
        ours: &Attacks,
        guarded: Bitboard,
    ) -> Self {
        let (own, empty, pawns) = (men.side(us), !men.occupied(), men.of(us, Role::Pawn));
        let (victims, barred) = match laws.has_checks() {
            true => (men.side(!us) & !men.role(Role::King), guarded),
            false => (men.side(!us), Bitboard::EMPTY),
        };
        let walk = |range: Bitboard| range | king_steps(range) & !own & !barred;
        let one_step = walk(men.of(us, Role::King));
        let two_steps = walk(one_step);
        let mut king_range = two_steps;
        for _ in 2..plies.min(LONGEST_WALK) {
            let wider = walk(king_range);
            if wider == king_range {
                break;
            }
            king_range = wider;
        }

        let first = ours.by_pawns | ours.by_pieces() | one_step;
        let [bishops, rooks, queens] = ours.by_sliders.map(|squares| squares & !own);
        let second = slide(bishops | queens, empty, [7, 9])
            | slide(rooks | queens, empty, [1, 8])
            | knight_jumps(ours.by_knights & !own)
            | pawn_attacks(us, forward(us, pawns) & empty | ours.by_pawns & victims)
            | two_steps;
        let mut third = king_range;
        for colour in [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES] {
            third |= if men.of(us, Role::Bishop).intersects(colour) { colour } else { Bitboard::EMPTY };
        }
        if (own & (men.role(Role::Knight) | men.role(Role::Rook) | men.role(Role::Queen))).any() {
            third = Bitboard::FULL;
        }

        // The squares from which a pawn promotes in one ply, then in two, and so on.
        let (mut goals, mut promotion, mut runners) =
            (Bitboard::from((!us).backrank()), None, Bitboard::EMPTY);
        for run in 1..=LONGEST_RUN {
            let steps = forward(!us, goals & empty);
            let double_steps = forward(!us, steps & empty) & us.relative_rank(Rank::Second);
            goals = steps | pawn_attacks(!us, goals & victims);
            goals |= if laws.double_step { double_steps } else { Bitboard::EMPTY };
            promotion = promotion.or(goals.intersects(pawns).then_some(run));
            runners |= if run <= plies { goals & pawns } else { Bitboard::EMPTY };
        }
        let within = [first, first | second, first | second | third];
        Reach { men, victims, within, king_range, promotion, runners }
    }

    /// The worth of the men that `plies` plies can take, the most valuable first.
    #[inline]
    pub fn prey(&self, plies: usize) -> f32 {
        self.take(plies, self.within)
    }

    /// The most that `plies` plies can gain, by captures alone or with a promotion.
    #[inline]
    pub fn gain(&self, plies: usize) -> f32 {
        let with_queen = self.promotion.and_then(|run| plies.checked_sub(run)).map_or(0.0, |left| {
            let queen = worth(Role::Queen) - worth(Role::Pawn);
            queen as f32 + self.take(left, [self.within[0], Bitboard::FULL, Bitboard::FULL])
        });
        self.prey(plies).max(with_queen)
    }

    #[inline]
    fn take(&self, mut plies: usize, mut within: [Bitboard; 3]) -> f32 {
        let mut total = 0;
        for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::King, Role::Pawn] {
            let mut victims = self.victims & self.men.role(role) & within[2];
            while victims.any() {
                let distance = within.iter().position(|squares| squares.intersects(victims)).unwrap_or(2);
                let Some(left) = plies.checked_sub(distance + 1) else { break };
                victims ^= (victims & within[distance]).isolate_first();
                (plies, total) = (left, total + worth(role));
                // A man who has taken stands among the enemy.
                within[1] = within[2];
            }
        }
        total as f32
    }
}

#[inline]
pub fn king_steps(squares: Bitboard) -> Bitboard {
    let row = squares | squares.without(File::A).shift(-1) | squares.without(File::H).shift(1);
    row | row.shift(8) | row.shift(-8)
}

#[inline]
fn knight_jumps(squares: Bitboard) -> Bitboard {
    let (left, right) = (squares.without(File::A).shift(-1), squares.without(File::H).shift(1));
    let (near, far) = (left | right, left.without(File::A).shift(-1) | right.without(File::H).shift(1));
    near.shift(16) | near.shift(-16) | far.shift(8) | far.shift(-8)
}

/// What line pieces on all these squares attack along two lines, each given as its step between squares. It is a
/// Kogge-Stone fill.
#[inline(always)]
fn slide(squares: Bitboard, empty: Bitboard, lines: [i32; 2]) -> Bitboard {
    let ray = |step: i32| {
        let landings = match step.rem_euclid(8) {
            1 => !Bitboard::from(File::A),
            7 => !Bitboard::from(File::H),
            _ => Bitboard::FULL,
        };
        let (mut filled, mut open) = (squares, empty & landings);
        for stride in [step, 2 * step, 4 * step] {
            filled |= open & filled.shift(stride);
            open &= open.shift(stride);
        }
        filled.shift(step) & landings
    };
    ray(lines[0]) | ray(-lines[0]) | ray(lines[1]) | ray(-lines[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::attacks;

    #[test]
    fn the_fills_are_the_attacks_of_each_man_together() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut sparse = |draws| Bitboard((0..draws).fold(u64::MAX, |bits, _| bits & random.u64(..)));
            let (squares, occupied) = (sparse(4), sparse(2));
            let each = |attacks: &dyn Fn(_) -> Bitboard| {
                squares.into_iter().fold(Bitboard::EMPTY, |all, from| all | attacks(from))
            };
            assert_eq!(
                slide(squares, !occupied, [7, 9]),
                each(&|from| attacks::bishop_attacks(from, occupied))
            );
            assert_eq!(
                slide(squares, !occupied, [1, 8]),
                each(&|from| attacks::rook_attacks(from, occupied))
            );
            assert_eq!(knight_jumps(squares), each(&attacks::knight_attacks));
            assert_eq!(king_steps(squares), each(&attacks::king_attacks) | squares);
        }
    }
}
