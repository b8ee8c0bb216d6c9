//! Zobrist keys of 128 bits.

use super::{Bitboard, Piece, Square};

/// A hash of a position: the exclusive or of a random number for each of its features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u128);

const ROWS: usize = 17;

/// Rows 0 to 11 are the men, row 12 is castling and en passant rights, and the rest are layers of marks.
static FEATURES: [[u128; 64]; ROWS] = {
    let mut table = [[0; 64]; ROWS];
    let mut i = 0;
    while i < ROWS * 64 {
        table[i / 64][i % 64] = random(i as u64);
        i += 1;
    }
    table
};

/// The `index`th pair of outputs of the SplitMix64 generator.
const fn random(index: u64) -> u128 {
    const fn output(step: u64) -> u64 {
        let mut z = step.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }
    (output(2 * index + 1) as u128) << 64 | output(2 * index + 2) as u128
}

impl Key {
    #[inline]
    pub(super) fn toggle_man(&mut self, piece: Piece, square: Square) {
        let row = (piece.role as usize - 1) * 2 + piece.color as usize;
        self.0 ^= FEATURES[row][square as usize];
    }

    /// Castling rights lie on the back ranks and en passant rights never do, so one row serves both.
    #[inline]
    pub(super) fn toggle_rights(&mut self, squares: Bitboard) {
        for square in squares {
            self.0 ^= FEATURES[12][square as usize];
        }
    }

    /// The key with the marks of these squares toggled, in one of four layers. A position uses layer 0.
    #[inline]
    pub fn marked(self, layer: usize, squares: Bitboard) -> Key {
        squares.into_iter().fold(self, |key, square| Key(key.0 ^ FEATURES[13 + layer][square as usize]))
    }

    /// A key for a number of at most 48 bits. It is unrelated to the key of any position or of any other number.
    pub fn salt(number: u64) -> Key {
        Key(random(1 << 48 | number))
    }

    /// The key of the same position with a number, such as the plies left, as one more feature.
    #[inline]
    pub fn with(self, number: u32) -> Key {
        const FACTOR: u128 = random(ROWS as u64 * 64) | 1;
        Key(self.0 ^ FACTOR.wrapping_mul(u128::from(number) + 1))
    }
}
