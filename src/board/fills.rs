//! The attacks of many men of one role at once.

use super::{Bitboard, File, Role};

/// These squares, and those next to any of them.
#[inline(always)]
pub fn king_steps(squares: Bitboard) -> Bitboard {
    let row = squares | squares.without(File::A).shift(-1) | squares.without(File::H).shift(1);
    row | row.shift(8) | row.shift(-8)
}

/// What knights on all these squares attack.
#[inline(always)]
pub fn knight_jumps(squares: Bitboard) -> Bitboard {
    let (left, right) = (squares.without(File::A).shift(-1), squares.without(File::H).shift(1));
    let (near, far) = (left | right, left.without(File::A).shift(-1) | right.without(File::H).shift(1));
    near.shift(16) | near.shift(-16) | far.shift(8) | far.shift(-8)
}

/// What line pieces on all these squares attack along two lines, each given as its step between squares. It is a
/// Kogge-Stone fill.
#[inline(always)]
pub fn slide(squares: Bitboard, empty: Bitboard, lines: [i32; 2]) -> Bitboard {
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

/// What pieces of one role on all these squares attack. For kings it has the squares themselves too. No pawn is a piece.
#[inline(always)]
pub fn piece_attacks(role: Role, squares: Bitboard, empty: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => Bitboard::EMPTY,
        Role::Knight => knight_jumps(squares),
        Role::Bishop => slide(squares, empty, [7, 9]),
        Role::Rook => slide(squares, empty, [1, 8]),
        Role::Queen => slide(squares, empty, [7, 9]) | slide(squares, empty, [1, 8]),
        Role::King => king_steps(squares),
    }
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
