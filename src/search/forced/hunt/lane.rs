//! Which positions a hunt visits. Each position has a cost, which guesses how far it is from a selfmate, and a lane admits
//! those whose cost is within a limit that rises from round to round.
//!
//! The weights were fitted to the moves of published selfmates in 6 to 21. None of them can change an answer.

use super::nets::{Gaps, Nets};
use crate::board::{Bitboard, Color, Men, Square, attacks};

pub type LineCost = i16;

/// One way to hunt. No single way suits every problem, so several take turns.
pub struct Lane {
    /// How often the number of the defender's replies may double along a line. With 0 he always has just one.
    pub doublings: u8,
    /// What the limit gains for each move that is left, up to `LAST_MOVES`.
    pub slope: LineCost,
    /// What the limit gains from one round to the next. A round should take about twice as long as the last.
    pub step: LineCost,
    /// The cost of each flight of the attacker's king, and of each step between the kings.
    pub flight: LineCost,
    pub distance: LineCost,
    /// The cost of each doubling of the visits to positions like this one: see [`Crowds`].
    pub crowding: f32,
}

/// The first three run on any machine, and the others if there are threads for them.
pub const LANES: [Lane; 8] = [
    Lane { doublings: 0, slope: 6, step: 21, flight: 12, distance: 5, crowding: 7.0 },
    Lane { doublings: 0, slope: 10, step: 12, flight: 8, distance: 0, crowding: 0.0 },
    Lane { doublings: 2, slope: 7, step: 12, flight: 8, distance: 0, crowding: 1.0 },
    Lane { doublings: 1, slope: 8, step: 15, flight: 10, distance: 2, crowding: 3.5 },
    Lane { doublings: 6, slope: 6, step: 12, flight: 10, distance: 2, crowding: 2.0 },
    Lane { doublings: 0, slope: 4, step: 33, flight: 20, distance: 10, crowding: 14.0 },
    Lane { doublings: 3, slope: 6, step: 21, flight: 12, distance: 5, crowding: 7.0 },
    Lane { doublings: 1, slope: 14, step: 12, flight: 8, distance: 0, crowding: 0.0 },
];
pub const USUAL_LANES: usize = 3;

/// The limit of the first round admits nothing, and that of the last admits everything.
pub const FIRST_LIMIT: LineCost = -36;
pub const LAST_LIMIT: LineCost = 400;

/// Only in the last moves does a position have to look more and more like the mate.
const LAST_MOVES: u8 = 5;

/// The costs of a flight of the defender's king, of a check to the attacker's, and of a man that was just given up.
const DEFENDERS_FLIGHT: LineCost = 10;
const CHECK: LineCost = 23;
const SACRIFICE: LineCost = 15;

/// The costs of a gap in the best net, in the best one that needs only the mating move, and again in the last three moves.
const GAP: LineCost = 6;
const GAP_AT_ONCE: LineCost = 3;
const LATE_GAP: LineCost = 7;

/// The costs of having more gaps than moves, and of having so many more that a step of the king is unlikely to mend it.
const BEHIND: LineCost = 20;
const FAR_BEHIND: LineCost = 50;

/// A position with the attacker to move, and what has been worked out of it already.
pub struct Prospect<'a> {
    pub men: &'a Men,
    pub attacker: Color,
    /// The squares that each side guards.
    pub ours: Bitboard,
    pub theirs: Bitboard,
    pub has_lost_man: bool,
    /// The moves that are left.
    pub moves: u8,
}

impl Lane {
    /// The greatest cost that is admitted with `moves` moves left, in the round whose limit is `limit`.
    #[inline]
    pub fn admits(&self, limit: LineCost, moves: u8) -> LineCost {
        limit + self.slope * LineCost::from(moves.min(LAST_MOVES))
    }

    #[inline(always)]
    pub fn cost(&self, prospect: &Prospect, nets: &mut Nets) -> LineCost {
        let Prospect { men, attacker, ours, theirs, has_lost_man, moves } = *prospect;
        let flights = |color, guarded: Bitboard| {
            let count =
                |king| (attacks::king_attacks(king) & !men.side(color) & !guarded).count() as LineCost;
            men.king(color).map_or(0, count)
        };
        let kings = men.king(attacker).zip(men.king(!attacker));
        let Gaps { least, without_queen, at_once } = nets.gaps(men, attacker, moves);
        let when = |is_so: bool, cost: LineCost| if is_so { cost } else { 0 };
        DEFENDERS_FLIGHT * flights(!attacker, ours)
            + self.flight * flights(attacker, theirs)
            + self.distance * kings.map_or(0, |(one, other)| one.distance(other) as LineCost - 2)
            + when(men.king(attacker).is_some_and(|king| theirs.contains(king)), CHECK)
            + when(has_lost_man, SACRIFICE)
            + GAP * LineCost::from(without_queen)
            + GAP_AT_ONCE * LineCost::from(at_once)
            + when(moves <= 3, LATE_GAP * LineCost::from(least))
            + when(least > moves, BEHIND)
            + when(moves <= 2 && least >= 2 * moves, FAR_BEHIND)
    }
}

/// How often a round has visited positions of each kind. Two positions are of one kind if they have the same moves left,
/// and the defender's men and the attacker's king on the same squares.
///
/// Most positions differ only in idle moves of the attacker's pieces, and those of one cheap kind would take all the time.
/// So a position costs more the more of its kind have been seen, and the more often its rarest man has been seen in them.
pub struct Crowds(Vec<u32>);

impl Crowds {
    /// `counters` must be a power of two.
    pub fn new(counters: usize) -> Crowds {
        Crowds(vec![0; counters])
    }

    pub fn counters(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Counts a visit, unless the crowding would cost more than `spare`.
    #[inline]
    pub fn admit(
        &mut self,
        men: &Men,
        attacker: Color,
        moves: u8,
        (crowding, spare): (f32, LineCost),
    ) -> bool {
        let place = men.king(attacker).map_or(0, u64::from) + 1 + 64 * u64::from(moves);
        let kind = men.side(!attacker).0 ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mask = self.0.len() - 1;
        let kind = (kind.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 44) as usize & mask;
        let counter = |square: Square| (kind + 1 + square as usize) & mask;
        let rarest = men.side(attacker).into_iter().map(|square| self.0[counter(square)]).min().unwrap_or(0);
        let seen = (self.0[kind] as f32 + 1.0) * (rarest as f32 + 1.0);
        if crowding * seen.log2() > f32::from(spare) {
            return false;
        }
        for index in men.side(attacker).into_iter().map(counter).chain([kind]) {
            self.0[index] = self.0[index].saturating_add(1);
        }
        true
    }
}
