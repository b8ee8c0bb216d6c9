//! One bit for each position of a family, with one colour to move.

use std::sync::Arc;

use super::family::{Address, Family, king_number};
use super::lanes::{LANES, Lanes, Mirror, one_by_one, transpose, vectorised};
use super::material::{Placement, mirrored};
use crate::board::{ByColor, Color};
use crate::search::runtime::{Claim, Memory, Stop};

/// Positions of a family: as a rule, those that the attacker wins within some number of turns.
pub struct Level {
    /// Two levels of one endgame that have the same number are equal.
    pub id: usize,
    pub mover: Color,
    /// For each of the waiter's armies, and within that for each of the mover's.
    pub sets: Vec<Arc<Set>>,
}

/// Positions of one material, laid out for the series that leads to them. So the lanes are the squares of the king who is
/// now to move, and the bits those of the other king. The mirror images of a placement lie together.
pub struct Set {
    orbits: Vec<[Lanes; 8]>,
    /// The sum of the words. It tells most sets apart at once.
    sum: u64,
    _claim: Claim,
}

/// A vector of so many empty items, with its claim.
pub fn claimed<T: Clone>(items: usize, empty: T, memory: &Memory) -> Result<(Vec<T>, Claim), Stop> {
    let claim = memory.claim(items * size_of::<T>()).ok_or(Stop::OutOfMemory)?;
    Ok((vec![empty; items], claim))
}

impl PartialEq for Set {
    fn eq(&self, other: &Set) -> bool {
        std::ptr::eq(self, other) || self.sum == other.sum && self.orbits == other.orbits
    }
}

impl Set {
    pub fn new(orbits: Vec<[Lanes; 8]>, sum: u64, claim: Claim) -> Set {
        Set { orbits, sum, _claim: claim }
    }

    /// The positions with a placement of so many men, of which the mover's have the high digits.
    #[inline(always)]
    pub fn lanes(&self, family: &Family, placement: Placement, men: usize, group: usize) -> Lanes {
        let (orbit, image) = family.orbit(placement, men);
        self.orbits[orbit][(image * family.groups() + group) % 8]
    }
}

impl Level {
    #[inline]
    pub fn set(&self, family: &Family, army: ByColor<usize>) -> &Arc<Set> {
        &self.sets[army[!self.mover] * family.sides[self.mover].armies.len() + army[self.mover]]
    }

    /// The address must suit the mover's king.
    pub fn contains(&self, family: &Family, Address { army, placement, king }: Address) -> bool {
        let (us, them) = (self.mover, !self.mover);
        let [ours, theirs] = [us, them].map(|color| family.army(color, army[color]).len());
        let (placement, number) = (placement[us] << (6 * theirs) | placement[them], king_number(king[us]));
        let lanes = self.set(family, army).lanes(family, placement, ours + theirs, number / LANES);
        lanes.0[number % LANES] >> king[them] & 1 != 0
    }
}

/// The results of the batches of one material, as they lie among those of the mover's other armies.
pub struct Results<'a> {
    pub family: &'a Family,
    /// From this material's first cell on.
    pub cells: &'a [Lanes],
    /// How far apart its batches are.
    pub stride: usize,
    pub movers: usize,
    pub waiters: usize,
}

vectorised! {
    /// Fills some orbits of a set, from the one with the number `first`, and gives the sum of their words. The two kings
    /// change places: one goes from the lanes into the bits, and the other from the bits into the lanes.
    pub fn turn_over(results: &Results, first: usize, orbits: &mut [[Lanes; 8]]) -> u64 {
        let Results { family, cells, stride, movers, waiters } = *results;
        let (groups, men, mut sum) = (family.groups(), movers + waiters, Lanes::EMPTY);
        let mirrors: [usize; 8] = std::array::from_fn(|part| family.mirrors[part / groups]);
        // The block of the whole board that each group of each image shows, and the way between the two.
        let block = |part: usize| part & (groups - 1) ^ mirrors[part] >> 4 | mirrors[part] & 4;
        let mut matrix = [Lanes::EMPTY; 8];
        for (orbit, images) in (first..).zip(orbits) {
            let mut any = Lanes::EMPTY;
            for part in one_by_one(8) {
                let placement = mirrored(Family::first_image(orbit, men), men, mirrors[part]);
                let (cell, waiter) = (placement >> (6 * waiters), placement & ((1 << (6 * waiters)) - 1));
                images[part] = cells[(waiter * groups + (part & (groups - 1))) * stride + cell];
                any |= images[part];
            }
            if any.is_empty() {
                continue;
            }
            for part in one_by_one(8) {
                mirror(&images[part], mirrors[part], &mut matrix[block(part) % 8]);
            }
            transpose(&mut matrix);
            for part in one_by_one(8) {
                mirror(&matrix[block(part) % 8], mirrors[part], &mut images[part]);
                sum = sum.zip(images[part], u64::wrapping_add);
            }
        }
        std::hint::black_box(sum).0.into_iter().fold(0, u64::wrapping_add)
    }
}

#[inline(always)]
fn mirror(from: &Lanes, mirror: Mirror, to: &mut Lanes) {
    *to = *from;
    if mirror & 7 != 0 {
        *to = to.wings_swapped();
    }
    std::hint::black_box(&mut *to);
    if mirror & 56 != 0 {
        *to = to.sides_swapped();
    }
    std::hint::black_box(&mut *to);
}
