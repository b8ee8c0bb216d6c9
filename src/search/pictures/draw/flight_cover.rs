//! The bound that drops a partial picture whose king has more flights than the free men can guard or block.
//!
//! It loses no solution because it is generous in every way: lines pass through any man who is not
//! placed, men travel on an empty board, and the plies that a free man already owes count toward his
//! trip. In a solution each flight is guarded, blocked, or forbidden as a check, which the decoys allow
//! for. Each man ends on one spot, and those spots are among the offers here, at no greater price.

use arrayvec::ArrayVec;

use crate::board::{Bitboard, ByColor, Square, attacks};
use crate::search::pictures::distances::{LONGEST_TRIP, Steps};
use crate::search::pictures::piece_list::{ManId, ManSet};

/// Some of the eight squares around the king.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flights(pub u8);

impl Flights {
    #[inline]
    pub fn of(king: Square, squares: Bitboard) -> Flights {
        let ring = (squares & attacks::king_attacks(king)).0.rotate_right(king as u32).rotate_left(9);
        Flights((ring & 0x07 | ring >> 5 & 0x08 | ring >> 6 & 0x10 | ring >> 11 & 0xe0) as u8)
    }

    pub fn index(king: Square, square: Square) -> usize {
        Flights::of(king, square.into()).0.trailing_zeros() as usize
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..8).filter(move |index| self.0 >> index & 1 != 0)
    }
}

/// Some of the 256 sets of flights.
#[derive(Clone, Copy, Default)]
pub struct FlightSets([u64; 4]);

impl FlightSets {
    /// Every subset of these flights.
    #[inline]
    pub fn within(flights: Flights) -> FlightSets {
        static LOW: [u64; 64] = {
            let (mut subsets, mut pair) = ([0; 64], 0);
            while pair < 64 * 64 {
                subsets[pair / 64] |= (((pair % 64) & !(pair / 64) == 0) as u64) << (pair % 64);
                pair += 1;
            }
            subsets
        };
        let (low, high) = (LOW[usize::from(flights.0 % 64)], usize::from(flights.0 / 64));
        FlightSets(std::array::from_fn(|word| if word & !high == 0 { low } else { 0 }))
    }

    #[inline]
    pub fn add(&mut self, flights: Flights) {
        self.0[usize::from(flights.0 / 64)] |= 1 << (flights.0 % 64);
    }

    #[inline]
    pub fn join(&mut self, other: &FlightSets) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Of its sets that the other lacks, the one with the highest number. No other of them includes that one.
    #[inline]
    pub fn last_outside(&self, other: &FlightSets) -> Option<Flights> {
        let last = |word: usize| {
            (self.0[word] & !other.0[word]).checked_ilog2().map(|bit| 64 * word as u8 + bit as u8)
        };
        (0..4).rev().find_map(last).map(Flights)
    }
}

/// One man can guard or block these flights, at a cost of `plies`.
#[derive(Clone, Copy)]
pub struct FlightOffer {
    pub man: ManId,
    pub flights: Flights,
    pub plies: Steps,
}

/// Can `men` guard or block the `flights`, if the defender has `blocking` plies to block the `blockable` ones?
#[derive(Clone, Copy)]
pub struct CoverQuestion {
    pub men: ManSet,
    pub flights: Flights,
    pub blockable: Flights,
    pub blocking: Steps,
}

impl CoverQuestion {
    #[inline]
    pub fn less(self, flights: Flights) -> CoverQuestion {
        CoverQuestion { flights: Flights(self.flights.0 & !flights.0), ..self }
    }

    #[inline]
    fn code(self) -> u64 {
        let rest = u32::from_le_bytes([self.flights.0, self.blockable.0 & self.flights.0, self.blocking, 0]);
        u64::from(self.men.0) << 32 | u64::from(rest)
    }
}

/// What is known of one question: the attacker's plies below which it fails, and from which it succeeds.
#[derive(Clone, Copy, Default)]
struct Memo {
    question: u64,
    generation: u32,
    fails_below: Steps,
    holds_from: Steps,
}

/// The memo has at most 2 to this power entries. It serves one square of the king at a time, so more gain nothing.
const LARGEST_MEMO: u8 = 10;

/// The offers for one square of the king.
pub struct FlightCover {
    /// By flight, cheapest first.
    pub guards: [Vec<FlightOffer>; 8],
    pub blocks: [Vec<FlightOffer>; 8],
    /// The king's steps, those with the fewest offers first.
    pub hardest: ArrayVec<Square, 8>,
    /// `hardest`, as indices of flights.
    pub order: ArrayVec<usize, 8>,
    /// Where the attacker's king makes steps illegal, because they would uncover a check on him.
    pub decoys: ArrayVec<(Bitboard, Bitboard), 8>,
    /// For each role, the squares from which an attacker might see to some flight without giving check.
    pub posts: [Bitboard; 6],
    /// The flights that each role guards from each square.
    pub guarded: [[u8; 64]; 6],
    /// What attackers can guard and in how many plies, with the range of these for each starting spot. The first is a dummy, so
    /// a range that starts at 0 is not yet known.
    pub trips: Vec<(Flights, Steps)>,
    pub trips_from: [[(u16, u16); 64]; 6],
    /// The defenders that can block some flight within each number of plies.
    blockers: [ManSet; LONGEST_TRIP as usize + 1],
    memo: Vec<Memo>,
    pub generation: u32,
    pub ready: bool,
}

impl FlightCover {
    pub fn new(budget: ByColor<Steps>) -> FlightCover {
        FlightCover {
            guards: Default::default(),
            blocks: Default::default(),
            hardest: ArrayVec::new(),
            order: ArrayVec::new(),
            decoys: ArrayVec::new(),
            posts: Default::default(),
            guarded: [[0; 64]; 6],
            trips: vec![(Flights(0), 0)],
            trips_from: [[(0, 0); 64]; 6],
            blockers: Default::default(),
            memo: vec![Memo::default(); 1 << (4 + budget.white + budget.black).min(LARGEST_MEMO)],
            generation: 0,
            ready: false,
        }
    }

    /// Call this when the king's square or the castlings change.
    pub fn forget(&mut self) {
        self.ready = false;
    }

    /// Puts the offers and the flights in order, once all the offers for this square of the king are in.
    pub fn sort(&mut self, king: Square) {
        self.guards
            .iter_mut()
            .chain(&mut self.blocks)
            .for_each(|offers| offers.sort_unstable_by_key(|offer| offer.plies));
        let weight = |offer: &FlightOffer| 4096_u32 >> (2 * offer.plies.min(6));
        let ease: [u32; 8] = std::array::from_fn(|flight| {
            self.guards[flight].iter().chain(&self.blocks[flight]).map(weight).sum()
        });
        self.hardest = attacks::king_attacks(king).into_iter().collect();
        self.hardest.sort_by_key(|&square| ease[Flights::index(king, square)]);
        self.order = self.hardest.iter().map(|&square| Flights::index(king, square)).collect();
        self.blockers = Default::default();
        self.blocks.iter().flatten().for_each(|offer| self.blockers[usize::from(offer.plies)].add(offer.man));
        (1..self.blockers.len())
            .for_each(|plies| self.blockers[plies] = self.blockers[plies] | self.blockers[plies - 1]);
    }

    /// The defenders that can block a flight within so many plies. A question without the others is more often one that is known.
    #[inline]
    pub fn blockers(&self, plies: Steps) -> ManSet {
        self.blockers[usize::from(plies.min(LONGEST_TRIP))]
    }

    /// Whether the answer is yes if the attacker has `plies` to spend.
    #[inline]
    pub fn holds(&mut self, question: CoverQuestion, plies: Steps) -> bool {
        if question.flights.0 == 0 {
            return true;
        }
        let code = question.code();
        let slot = (code.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize & (self.memo.len() - 1);
        let mut memo = self.memo[slot];
        if (memo.question, memo.generation) != (code, self.generation) {
            memo =
                Memo { question: code, generation: self.generation, fails_below: 0, holds_from: Steps::MAX };
        } else if plies < memo.fails_below || plies >= memo.holds_from {
            return plies >= memo.holds_from;
        }
        let holds = self.try_offers(question, plies);
        if holds {
            memo.holds_from = plies;
        } else {
            memo.fails_below = plies + 1;
        }
        self.memo[slot] = memo;
        holds
    }

    #[inline(never)]
    fn try_offers(&mut self, question: CoverQuestion, plies: Steps) -> bool {
        let Some(&flight) = self.order.iter().find(|&&flight| question.flights.0 >> flight & 1 != 0) else {
            return true;
        };
        let after = |offer: FlightOffer| CoverQuestion {
            men: question.men.without(offer.man),
            ..question.less(offer.flights)
        };
        for index in 0..self.guards[flight].len() {
            let offer = self.guards[flight][index];
            let Some(rest) = plies.checked_sub(offer.plies) else { break };
            if question.men.has(offer.man) && self.holds(after(offer), rest) {
                return true;
            }
        }
        for index in 0..self.blocks[flight].len() * usize::from(question.blockable.0 >> flight & 1) {
            let offer = self.blocks[flight][index];
            let Some(blocking) = question.blocking.checked_sub(offer.plies) else { break };
            if question.men.has(offer.man) && self.holds(CoverQuestion { blocking, ..after(offer) }, plies) {
                return true;
            }
        }
        false
    }

    /// The steps that the attacker's king makes illegal from `square` without guarding them.
    #[inline]
    pub fn decoyed(&self, square: Square) -> Bitboard {
        let decoys = self.decoys.iter().filter(|(squares, _)| squares.contains(square));
        decoys.fold(Bitboard::EMPTY, |all, &(_, steps)| all | steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_the_last_set_outside_gives_those_that_no_other_includes() {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let all = Vec::from_iter(
                (0..dice.usize(..20)).map(|_| dice.u8(1..) & dice.u8(1..)).filter(|&it| it != 0),
            );
            let (mut sets, mut included, mut taken) =
                (FlightSets::default(), FlightSets::within(Flights(0)), Vec::new());
            all.iter().for_each(|&flights| sets.add(Flights(flights)));
            while let Some(flights) = sets.last_outside(&included) {
                included.join(&FlightSets::within(flights));
                taken.push(flights.0);
            }
            let is_greatest =
                |it: &u8| all.contains(it) && all.iter().all(|other| other == it || it & !other != 0);
            assert_eq!(taken, Vec::from_iter((0..=u8::MAX).rev().filter(is_greatest)));
        }
    }
}
