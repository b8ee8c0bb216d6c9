//! Eight bitboards that are worked on together, and the mirrors of the board.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

pub const LANES: usize = 8;

/// Eight bitboards. Every operation treats them alike, so that the compiler makes vector instructions of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes(pub [u64; LANES]);

/// A mirror of the board, as the number to XOR a square with: 7 swaps the wings, and 56 the sides.
pub type Mirror = usize;

const NOT_FILE_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_FILE_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;

/// Entry `n` has the squares in whose number bit `n` is clear.
const LOW_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

impl Lanes {
    pub const EMPTY: Lanes = Lanes([0; LANES]);

    #[inline(always)]
    pub fn each(word: u64) -> Lanes {
        Lanes([word; LANES])
    }

    /// Full or empty.
    #[inline(always)]
    pub fn only_if(condition: bool) -> Lanes {
        Lanes::each(u64::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn zip(mut self, other: Lanes, op: impl Fn(u64, u64) -> u64) -> Lanes {
        for lane in 0..LANES {
            self.0[lane] = op(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn map(self, op: impl Fn(u64) -> u64) -> Lanes {
        self.zip(self, |word, _| op(word))
    }

    /// The hint keeps the compiler from taking apart the loop that made these lanes, to test them word by word.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        std::hint::black_box(self).0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Full in the lanes that have none of these squares, and empty in the others.
    #[inline(always)]
    pub fn clear_of(self, squares: u64) -> Lanes {
        self.map(|word| u64::from(word & squares == 0).wrapping_neg())
    }

    /// The squares that are a king's step from any of these.
    #[inline(always)]
    pub fn king_steps(self) -> Lanes {
        self.map(|word| {
            let beside = (word & NOT_FILE_H) << 1 | (word & NOT_FILE_A) >> 1;
            let row = word | beside;
            beside | row << 8 | row >> 8
        })
    }

    /// Exchanges the lanes whose numbers differ by XOR with `BITS`.
    #[inline(always)]
    fn shuffled<const BITS: usize>(self) -> Lanes {
        Lanes(std::array::from_fn(|lane| self.0[lane ^ BITS]))
    }

    /// Mirrors both the squares in the words, and those that the lanes stand for, from wing to wing.
    #[inline(always)]
    pub fn wings_swapped(self) -> Lanes {
        self.shuffled::<3>().map(|word| word.reverse_bits().swap_bytes())
    }

    /// The same from side to side.
    #[inline(always)]
    pub fn sides_swapped(self) -> Lanes {
        self.shuffled::<4>().map(u64::swap_bytes)
    }
}

/// The numbers below `count`, for a loop over [`Lanes`]. The compiler would vectorise such a loop across its turns, with
/// gathers that are several times slower than one instruction for the eight lanes. The hint keeps it from that.
#[inline(always)]
pub fn one_by_one(count: usize) -> impl Iterator<Item = usize> {
    (0..count).inspect(|_| std::hint::black_box(()))
}

/// Transposes a matrix that has a word for each square. Each `Lanes` holds a block of four files and two ranks, rank by
/// rank. The four blocks of the queen's wing come first.
#[inline(always)]
pub fn transpose(matrix: &mut [Lanes; 8]) {
    // Each stage exchanges one bit of the row's square with the same bit of the column's.
    #[inline(always)]
    fn across<const BLOCK: usize, const BIT: usize>(matrix: &mut [Lanes; 8]) {
        for pair in one_by_one(4) {
            let low = pair / BLOCK * 2 * BLOCK + pair % BLOCK;
            let moved = matrix[low]
                .zip(matrix[low + BLOCK], |low, high| (low >> (1 << BIT) ^ high) & LOW_HALVES[BIT]);
            matrix[low] = matrix[low] ^ moved.map(|word| word << (1 << BIT));
            matrix[low + BLOCK] = matrix[low + BLOCK] ^ moved;
        }
    }
    #[inline(always)]
    fn within<const LANE: usize, const BIT: usize>(block: Lanes) -> Lanes {
        let is_low = Lanes(std::array::from_fn(|lane| if lane & LANE == 0 { !0 } else { 0 }));
        let other = block.shuffled::<LANE>();
        let moved =
            other.map(|word| word << (1 << BIT)) & is_low | other.map(|word| word >> (1 << BIT)) & !is_low;
        let moves = is_low ^ Lanes::each(LOW_HALVES[BIT]);
        block & !moves | moved & moves
    }
    across::<1, 4>(matrix);
    across::<2, 5>(matrix);
    across::<4, 2>(matrix);
    for block in one_by_one(8) {
        matrix[block] = within::<1, 0>(within::<2, 1>(within::<4, 3>(matrix[block])));
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                self.zip(other, u64::$method)
            }
        }
    )*};
}

lane_by_lane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn not(self) -> Lanes {
        self.map(u64::not)
    }
}

impl BitOrAssign for Lanes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Lanes) {
        *self = *self | other;
    }
}

impl BitAndAssign for Lanes {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Lanes) {
        *self = *self & other;
    }
}

/// Compiles a function once for each width of vector, and picks the widest that the processor has when it is called.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+bmi2+popcnt",
            "x86_64+avx2+bmi2+popcnt"
        ))]
        $function
    };
}

pub(super) use vectorised;
