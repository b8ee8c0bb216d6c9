//! One ply backwards: from a set of aims to the positions in which the mover can reach one of them.

use super::family::true_square;
use super::lanes::{Lanes, one_by_one, vectorised};
use super::material::{digit, with_digit};
use crate::board::{Color, Role, Square, attacks};

/// The cells that differ only in the square of one man.
type Board = [Lanes; 64];

/// What stays the same for the plies of one batch.
pub struct Terrain<'a> {
    pub mover: Color,
    pub roles: &'a [Role],
    /// The squares of the waiter's king.
    pub king: Lanes,
    /// The squares of the waiter's other men.
    pub prey: u64,
    pub double_step: bool,
    pub has_passing: bool,
}

impl Terrain<'_> {
    /// For each square, the positions in which neither king nor any of the waiter's men stands on it.
    #[inline(always)]
    pub fn fill_open(&self, open: &mut Board) {
        for (square, open) in open.iter_mut().enumerate() {
            let bit = 1 << square;
            *open = self.king.clear_of(bit) & Lanes::each(if self.prey & bit == 0 { !bit } else { 0 });
        }
    }
}

vectorised! {
    /// Adds to `reached` the positions from which a man other than the king has a ply to one of the `aims`. Where two men
    /// stand on one square, an aim stands for the capture. `open` is from [`Terrain::fill_open`], and is left as it was.
    pub fn retract_men(terrain: &Terrain, open: &mut Board, aims: &[Lanes], reached: &mut [Lanes]) {
        let [mut some_aims, mut some_reached] = [None; 2];
        for (man, &role) in terrain.roles.iter().enumerate() {
            for others in 0..aims.len() / 64 {
                let first = with_digit(others, man, 0);
                let mut closed = [(0, Lanes::EMPTY); 2];
                let blockers = terrain.roles.iter().enumerate().filter(|&(other, _)| other != man);
                for (closed, (other, role)) in closed.iter_mut().zip(blockers) {
                    let square = true_square(role.of(terrain.mover), digit(first, other)) % 64;
                    *closed = (square, std::mem::replace(&mut open[square], Lanes::EMPTY));
                }

                // The cells of a later man lie a multiple of 4 KiB apart, and would push each other out of the cache.
                let (from, to): (&Board, &mut Board) = if man == 0 {
                    (&aims.as_chunks().0[others], &mut reached.as_chunks_mut().0[others])
                } else {
                    let from = some_aims.get_or_insert([Lanes::EMPTY; 64]);
                    for (square, aim) in from.iter_mut().enumerate() {
                        *aim = aims[first + (square << (6 * man))];
                    }
                    (from, some_reached.insert([Lanes::EMPTY; 64]))
                };
                if matches!(role, Role::Rook | Role::Queen) {
                    slide_straight(from, open, to);
                }
                if matches!(role, Role::Bishop | Role::Queen) {
                    slide_diagonally(from, open, to);
                }
                if role == Role::Knight {
                    leap(from, to);
                }
                if role == Role::Pawn {
                    advance(terrain, from, open, to);
                }
                if let Some(some) = some_reached.as_ref().filter(|_| man > 0) {
                    for (square, &some) in some.iter().enumerate() {
                        reached[first + (square << (6 * man))] |= some;
                    }
                }

                for &(square, was) in closed[..terrain.roles.len() - 1].iter().rev() {
                    open[square] = was;
                }
            }
        }
    }
}

/// Sweeps some lines both ways, carrying along the aims that can be seen from the next square. Each line starts at one of
/// `firsts` and has `LENGTH` squares. With these as constants, a sweep needs no arithmetic on squares.
#[inline(always)]
fn slide<const STEP: usize, const LENGTH: usize>(
    firsts: &[usize],
    aims: &Board,
    open: &Board,
    reached: &mut Board,
) {
    for line in one_by_one(firsts.len()) {
        let first = firsts[line].min(63 - STEP * (LENGTH - 1));
        let last = first + STEP * (LENGTH - 1);
        let (mut behind, mut ahead) = (aims[first], aims[last]);
        for n in one_by_one(LENGTH - 1) {
            let (up, down) = (first + (n + 1) * STEP, last - (n + 1) * STEP);
            reached[up] |= behind;
            behind = aims[up] | behind & open[up];
            reached[down] |= ahead;
            ahead = aims[down] | ahead & open[down];
        }
    }
}

#[inline(always)]
fn slide_straight(aims: &Board, open: &Board, reached: &mut Board) {
    slide::<1, 8>(&[0, 8, 16, 24, 32, 40, 48, 56], aims, open, reached);
    slide::<8, 8>(&[0, 1, 2, 3, 4, 5, 6, 7], aims, open, reached);
}

#[inline(always)]
fn slide_diagonally(aims: &Board, open: &Board, reached: &mut Board) {
    slide::<9, 8>(&[0], aims, open, reached);
    slide::<7, 8>(&[7], aims, open, reached);
    macro_rules! shorter {
        ($($length:literal)*) => {$(
            slide::<9, $length>(&[8 - $length, 8 * (8 - $length)], aims, open, reached);
            slide::<7, $length>(&[$length - 1, 8 * (8 - $length) + 7], aims, open, reached);
        )*};
    }
    shorter!(7 6 5 4 3 2);
}

/// For each square, the eight that a knight leaps to. On the edge some are repeated.
const LEAPS: [[u8; 8]; 64] = {
    let (mut leaps, mut n) = ([[0; 8]; 64], 0);
    while n < 64 * 8 {
        let (mut targets, mut skipped) = (attacks::knight_attacks(Square::ALL[n / 8]).0, 0);
        while skipped < n % 8 && targets.count_ones() > 1 {
            (targets, skipped) = (targets & (targets - 1), skipped + 1);
        }
        leaps[n / 8][n % 8] = targets.trailing_zeros() as u8;
        n += 1;
    }
    leaps
};

#[inline(always)]
fn leap(aims: &Board, reached: &mut Board) {
    for from in one_by_one(64) {
        let aim = |n: usize| aims[usize::from(LEAPS[from][n]) % 64];
        reached[from] |= aim(0) | aim(1) | aim(2) | aim(3) | aim(4) | aim(5) | aim(6) | aim(7);
    }
}

/// The aims on the last rank stand for all four promotions.
#[inline(always)]
fn advance(terrain: &Terrain, aims: &Board, open: &Board, reached: &mut Board) {
    // Squares are counted from the pawn's own side.
    let turned = terrain.mover.fold_wb(0, 56);
    for number in if terrain.has_passing { 0 } else { 8 }..56 {
        let from = true_square(Color::White.pawn(), number);
        let ahead = ((from + 8) ^ turned) % 64;
        let mut any = aims[ahead];
        if from < 16 && terrain.double_step {
            let far = ((from + 16) ^ turned) % 64;
            any |= aims[if terrain.has_passing { far ^ 24 } else { far }] & open[far];
        }
        any &= open[ahead];
        for to in attacks::pawn_attacks(terrain.mover, Square::ALL[(from ^ turned) % 64]) & terrain.prey {
            any |= aims[to as usize];
        }
        reached[(number ^ turned) % 64] |= any;
    }
}
