//! The bound that drops a sketch whose king has more flights than the free men can guard or block.
//!
//! It loses no solution because it is generous in every way: lines pass through any man who is not
//! placed, men travel on an empty board, and the plies that a free man already owes count as his to
//! spend. In a solution each flight is guarded or blocked, and each man ends on one spot; those spots
//! are among the offers here, at no greater price.

use arrayvec::ArrayVec;

use super::artist::Artist;
use super::atlas::Steps;
use super::roster::{Cast, Man};
use super::sketch::Sketch;
use crate::board::{Bitboard, ByColor, Role, Square, attacks};

/// Some of the eight squares around the king.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Flights(u8);

impl Flights {
    #[inline]
    fn of(king: Square, squares: Bitboard) -> Flights {
        let ring = (squares & attacks::king_attacks(king)).0.rotate_right(king as u32).rotate_left(9);
        Flights((ring & 0x07 | ring >> 5 & 0x08 | ring >> 6 & 0x10 | ring >> 11 & 0xe0) as u8)
    }

    fn indices(self) -> impl Iterator<Item = usize> {
        (0..8).filter(move |index| self.0 >> index & 1 != 0)
    }
}

/// One man can see to these flights for so many plies.
#[derive(Clone, Copy)]
struct Offer {
    man: Man,
    flights: Flights,
    plies: Steps,
}

/// What is known of one question: the attacker's plies below which it fails, and from which it succeeds.
#[derive(Clone, Copy, Default)]
struct Memo {
    question: u64,
    generation: u32,
    fails_below: Steps,
    holds_from: Steps,
}

/// The offers for one square of the king.
pub struct Cover {
    /// By flight, cheapest first.
    guards: [Vec<Offer>; 8],
    blocks: [Vec<Offer>; 8],
    /// The king's steps, those with the fewest offers first.
    pub hardest: ArrayVec<Square, 8>,
    /// Where the attacker's king makes steps illegal, because they would uncover a check on him.
    decoys: ArrayVec<(Bitboard, Bitboard), 8>,
    memo: Vec<Memo>,
    generation: u32,
    ready: bool,
}

impl Cover {
    pub fn new(budget: ByColor<Steps>) -> Cover {
        Cover {
            guards: Default::default(),
            blocks: Default::default(),
            hardest: ArrayVec::new(),
            decoys: ArrayVec::new(),
            memo: vec![Memo::default(); 1 << (4 + budget.white + budget.black).min(13)],
            generation: 0,
            ready: false,
        }
    }

    /// Call this when the king's square or the castlings change.
    pub fn forget(&mut self) {
        self.ready = false;
    }

    /// Whether `men` can see to the flights with so many plies of the attacker and of the defender.
    fn holds(
        &mut self,
        men: Cast,
        flights: Flights,
        blockable: Flights,
        plies: Steps,
        blocking: Steps,
    ) -> bool {
        if flights.0 == 0 {
            return true;
        }
        let question = u64::from(men.0) << 32
            | u64::from_le_bytes([flights.0, blockable.0 & flights.0, blocking, 0, 0, 0, 0, 0]);
        let slot = (question.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize & (self.memo.len() - 1);
        let mut memo = self.memo[slot];
        if (memo.question, memo.generation) != (question, self.generation) {
            memo = Memo { question, generation: self.generation, fails_below: 0, holds_from: Steps::MAX };
        } else if plies < memo.fails_below || plies >= memo.holds_from {
            return plies >= memo.holds_from;
        }
        let flight = flights.0.trailing_zeros() as usize;
        let mut holds = false;
        for index in 0..self.guards[flight].len() {
            let offer = self.guards[flight][index];
            let Some(rest) = plies.checked_sub(offer.plies).filter(|_| !holds) else { break };
            holds = men.has(offer.man)
                && self.holds(
                    men.without(offer.man),
                    Flights(flights.0 & !offer.flights.0),
                    blockable,
                    rest,
                    blocking,
                );
        }
        for index in 0..self.blocks[flight].len() * usize::from(blockable.0 >> flight & 1) {
            let offer = self.blocks[flight][index];
            let Some(rest) = blocking.checked_sub(offer.plies).filter(|_| !holds) else { break };
            holds = men.has(offer.man)
                && self.holds(
                    men.without(offer.man),
                    Flights(flights.0 & !offer.flights.0),
                    blockable,
                    plies,
                    rest,
                );
        }
        if holds {
            memo.holds_from = plies;
        } else {
            memo.fails_below = plies + 1;
        }
        self.memo[slot] = memo;
        holds
    }

    /// The steps that the attacker's king makes illegal from `square` without guarding them.
    #[inline]
    fn decoyed(&self, square: Square) -> Bitboard {
        let decoys = self.decoys.iter().filter(|(squares, _)| squares.contains(square));
        decoys.fold(Bitboard::EMPTY, |all, &(_, steps)| all | steps)
    }
}

impl Artist<'_> {
    /// Whether the flights can still be seen to. Every checker must be placed.
    #[inline]
    pub fn may_cover(&mut self, sketch: &Sketch) -> bool {
        let (board, king) = (&sketch.board, self.king);
        // Each capture takes a ply.
        if (sketch.gone & self.roster.sides[self.defender]).size() > self.studio.budget[self.attacker] {
            return false;
        }
        if !self.cover.ready {
            self.collect_offers(sketch);
        }
        if !self.studio.cuts.cover {
            return true;
        }
        let mut flights = attacks::king_attacks(king) & !board.side(self.defender);
        let guards = board.side(self.attacker) & sketch.fixed;
        for role in Role::ALL {
            for guard in guards & board.role(role) {
                flights &= !attacks::attacks(guard, role.of(self.attacker), sketch.fixed.without(king));
                if role == Role::King {
                    flights &= !self.cover.decoyed(guard);
                }
            }
        }
        if flights.is_empty() {
            return true;
        }
        let men = sketch.free(self.roster.everyone());
        let mut plies = sketch.slack;
        for man in men - sketch.open {
            plies[self.roster.color(man)] += sketch.tasks[man].plies;
        }
        let blockable = Flights::of(king, !(sketch.fixed | sketch.empty));
        self.cover.holds(
            men,
            Flights::of(king, flights),
            blockable,
            plies[self.attacker],
            plies[self.defender],
        )
    }

    /// Of the sketch this reads only who castles, so the offers serve all the sketches of one king square.
    fn collect_offers(&mut self, sketch: &Sketch) {
        let (king, start) = (self.king, self.studio.position.men());
        let ring = attacks::king_attacks(king);
        self.cover.ready = true;
        self.cover.generation += 1;
        self.cover.guards.iter_mut().chain(&mut self.cover.blocks).for_each(Vec::clear);
        self.cover.decoys.clear();
        if self.studio.schedule.quiet_parries {
            let mut sliders = start.sliders(king, self.defender, Bitboard::EMPTY);
            while let Some(slider) = sliders.first() {
                let ray = attacks::ray(slider, king);
                let beyond = attacks::queen_attacks(slider, Bitboard::EMPTY)
                    & !attacks::queen_attacks(slider, king.into());
                self.cover.decoys.push((beyond, ring & !ray));
                sliders &= !ray | beyond;
            }
        }
        for man in self.roster.sides[self.attacker] {
            for offer in self.guard_offers(sketch, man) {
                offer.flights.indices().for_each(|flight| self.cover.guards[flight].push(offer));
            }
        }
        for man in self.roster.sides[self.defender] - self.roster.kings {
            let mut unseen = ring;
            for plies in 0..=self.studio.budget[self.defender].min(LONGEST_TRIP) {
                for square in unseen & self.within(sketch, man, None, plies) {
                    let flights = Flights::of(king, square.into());
                    self.cover.blocks[flights.0.trailing_zeros() as usize].push(Offer {
                        man,
                        flights,
                        plies,
                    });
                    unseen.discard(square);
                }
            }
        }
        let cover = &mut self.cover;
        cover
            .guards
            .iter_mut()
            .chain(&mut cover.blocks)
            .for_each(|offers| offers.sort_by_key(|offer| offer.plies));
        cover.hardest = ring.into_iter().collect();
        cover.hardest.sort_by_key(|&square| {
            let flight = Flights::of(king, square.into()).0.trailing_zeros() as usize;
            let weight = |offer: &Offer| 4096_u32 >> (2 * offer.plies.min(6));
            cover.guards[flight].iter().chain(&cover.blocks[flight]).map(weight).sum::<u32>()
        });
    }

    /// What an attacker can guard without giving check, less the offers that a no dearer one includes.
    fn guard_offers(&self, sketch: &Sketch, man: Man) -> Vec<Offer> {
        let mut offers: Vec<Offer> = Vec::new();
        let mut seen = Role::ALL
            .map(|role| attacks::attacks(self.king, role.of(self.defender), Bitboard::FULL).with(self.king));
        for plies in 0..=self.studio.budget[self.attacker].min(LONGEST_TRIP) {
            for &role in self.roster.roles(man) {
                let squares = self.within(sketch, man, Some(role), plies) & !seen[role as usize - 1];
                seen[role as usize - 1] |= squares;
                for square in squares {
                    let mut guarded = attacks::attacks(square, role.of(self.attacker), self.king.into());
                    if role == Role::King {
                        guarded |= self.cover.decoyed(square);
                    }
                    let flights = Flights::of(self.king, guarded);
                    if flights.0 != 0 && offers.iter().all(|offer| flights.0 & !offer.flights.0 != 0) {
                        offers.retain(|offer| offer.plies < plies || offer.flights.0 & !flights.0 != 0);
                        offers.push(Offer { man, flights, plies });
                    }
                }
            }
        }
        offers
    }
}

/// No man needs more plies to reach a spot on an empty board: five to promote, six as a knight.
const LONGEST_TRIP: Steps = 11;
