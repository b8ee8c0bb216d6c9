//! A set of positions, one bit for each.

use std::ops::{BitAnd, BitOr, Sub};

const WORDS: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct EndSet([u64; WORDS]);

impl EndSet {
    pub const MOST: usize = 64 * WORDS;
    pub const NONE: EndSet = EndSet([0; WORDS]);

    pub fn add(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let bits = |word: u64| std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        self.0.into_iter().zip((0..).step_by(64)).flat_map(move |(word, first)| {
            bits(word).take_while(|&word| word != 0).map(move |word| first + word.trailing_zeros() as usize)
        })
    }

    #[inline(always)]
    fn zip(mut self, other: EndSet, join: impl Fn(u64, u64) -> u64) -> EndSet {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours = join(*ours, theirs));
        self
    }
}

impl BitAnd for EndSet {
    type Output = EndSet;

    #[inline(always)]
    fn bitand(self, other: EndSet) -> EndSet {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for EndSet {
    type Output = EndSet;

    #[inline(always)]
    fn bitor(self, other: EndSet) -> EndSet {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for EndSet {
    type Output = EndSet;

    #[inline(always)]
    fn sub(self, other: EndSet) -> EndSet {
        self.zip(other, |a, b| a & !b)
    }
}
