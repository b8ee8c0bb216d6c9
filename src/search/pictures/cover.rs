//! The bound that drops a sketch whose king has more flights than the free men can guard or block.
//!
//! It loses no solution because it is generous in every way: lines pass through any man who is not
//! placed, men travel on an empty board, and the plies that a free man already owes count toward his
//! trip. In a solution each flight is guarded, blocked, or forbidden as a check, which the decoys allow
//! for. Each man ends on one spot, and those spots are among the offers here, at no greater price.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::artist::Artist;
use super::atlas::{LONGEST_TRIP, Spot, Steps};
use super::roster::{Cast, Man, final_roles};
use super::sketch::Sketch;
use crate::board::{Bitboard, ByColor, Role, Square, attacks, attacks_of};

/// Some of the eight squares around the king.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Flights(u8);

impl Flights {
    #[inline]
    fn of(king: Square, squares: Bitboard) -> Flights {
        let ring = (squares & attacks::king_attacks(king)).0.rotate_right(king as u32).rotate_left(9);
        Flights((ring & 0x07 | ring >> 5 & 0x08 | ring >> 6 & 0x10 | ring >> 11 & 0xe0) as u8)
    }

    fn index(king: Square, square: Square) -> usize {
        Flights::of(king, square.into()).0.trailing_zeros() as usize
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

/// Can `men` see to the `flights`, if the defender has `blocking` plies to block the `blockable` ones?
#[derive(Clone, Copy)]
struct Question {
    men: Cast,
    flights: Flights,
    blockable: Flights,
    blocking: Steps,
}

impl Question {
    #[inline]
    fn less(self, flights: Flights) -> Question {
        Question { flights: Flights(self.flights.0 & !flights.0), ..self }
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

/// The offers for one square of the king.
pub struct Cover {
    /// By flight, cheapest first.
    guards: [Vec<Offer>; 8],
    blocks: [Vec<Offer>; 8],
    /// The king's steps, those with the fewest offers first.
    pub hardest: ArrayVec<Square, 8>,
    /// The same, as indices of flights.
    order: ArrayVec<usize, 8>,
    /// Where the attacker's king makes steps illegal, because they would uncover a check on him.
    decoys: ArrayVec<(Bitboard, Bitboard), 8>,
    /// For each role, the squares from which an attacker might see to some flight without giving check.
    posts: [Bitboard; 6],
    /// What attackers can guard and in how many plies, with the range of these for each starting spot.
    trips: Vec<(Flights, Steps)>,
    trips_from: [Option<(u32, u32)>; 6 * 64],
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
            order: ArrayVec::new(),
            decoys: ArrayVec::new(),
            posts: Default::default(),
            trips: Vec::new(),
            trips_from: [None; 6 * 64],
            memo: vec![Memo::default(); 1 << (4 + budget.white + budget.black).min(13)],
            generation: 0,
            ready: false,
        }
    }

    /// Call this when the king's square or the castlings change.
    pub fn forget(&mut self) {
        self.ready = false;
    }

    /// Whether the answer is yes with so many plies of the attacker.
    #[inline]
    fn holds(&mut self, question: Question, plies: Steps) -> bool {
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
    fn try_offers(&mut self, question: Question, plies: Steps) -> bool {
        let Some(&flight) = self.order.iter().find(|&&flight| question.flights.0 >> flight & 1 != 0) else {
            return true;
        };
        let after =
            |offer: Offer| Question { men: question.men.without(offer.man), ..question.less(offer.flights) };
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
            if question.men.has(offer.man) && self.holds(Question { blocking, ..after(offer) }, plies) {
                return true;
            }
        }
        false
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
            self.collect_offers();
        }
        if !self.studio.cuts.cover {
            return true;
        }
        let mut flights = attacks::king_attacks(king) & !board.side(self.defender);
        let guards = board.side(self.attacker) & sketch.fixed;
        for role in Role::ALL {
            for guard in guards & board.role(role) {
                flights &= !attacks_of(guard, role.of(self.attacker), sketch.fixed.without(king));
                if role == Role::King {
                    flights &= !self.cover.decoyed(guard);
                }
            }
        }
        if flights.is_empty() {
            return true;
        }
        let men = sketch.free(self.roster.everyone());
        let mut blocking = sketch.slack[self.defender];
        let movers = men - sketch.open - sketch.evicted;
        for man in movers & self.roster.sides[self.defender] {
            blocking += sketch.tasks[man].plies;
        }
        let movers = movers & self.roster.sides[self.attacker];
        let blockable = Flights::of(king, !(sketch.fixed | sketch.empty));
        let question =
            Question { men: men - movers, flights: Flights::of(king, flights), blockable, blocking };
        self.holds_with(sketch, movers, question, sketch.slack[self.attacker])
    }

    /// Tries the offers of the attackers who already owe plies, and leaves the rest to the other men.
    /// Such a man pays only for plies beyond those, but he sets out from one of his stops.
    fn holds_with(&mut self, sketch: &Sketch, mut movers: Cast, question: Question, plies: Steps) -> bool {
        let Some(man) = movers.next() else { return self.cover.holds(question, plies) };
        let task = &sketch.tasks[man];
        let start = task.start(self.roster.homes[man]).0;
        let stop = task.stops.last();
        for &role in if stop.is_some() { self.roster.roles(man) } else { std::slice::from_ref(&start.role) } {
            let spot = stop.map_or(start, |stop| Spot::new(role, stop));
            let lead =
                if stop.is_some() { self.atlas.capture_distance(self.attacker, start, spot) } else { 0 };
            if lead > task.plies + plies {
                continue;
            }
            for index in self.guards_from(spot) {
                let (flights, trip) = self.cover.trips[index];
                let Some(rest) = plies.checked_sub((lead + trip).saturating_sub(task.plies)) else { break };
                if flights.0 & question.flights.0 != 0
                    && self.holds_with(sketch, movers, question.less(flights), rest)
                {
                    return true;
                }
            }
        }
        self.holds_with(sketch, movers, question, plies)
    }

    /// The offers serve all the sketches with this square for the king and these castlings.
    fn collect_offers(&mut self) {
        let (king, start) = (self.king, self.studio.position.men());
        let ring = attacks::king_attacks(king);
        self.cover.ready = true;
        self.cover.generation += 1;
        self.cover.guards.iter_mut().chain(&mut self.cover.blocks).for_each(Vec::clear);
        self.cover.decoys.clear();
        if self.studio.schedule.laws.quiet {
            let mut sliders = start.sliders(king, self.defender, Bitboard::EMPTY);
            while let Some(slider) = sliders.first() {
                let ray = attacks::ray(slider, king);
                let beyond = attacks::queen_attacks(slider, Bitboard::EMPTY)
                    & !attacks::queen_attacks(slider, king.into());
                self.cover.decoys.push((beyond, ring & !ray));
                sliders &= !ray | beyond;
            }
        }
        self.cover.trips.clear();
        self.cover.trips_from.fill(None);
        self.cover.posts = Role::ALL.map(|role| {
            let aims = ring.into_iter().map(|flight| attacks_of(flight, role.of(self.defender), king.into()));
            let decoys = self.cover.decoys.iter().filter(|_| role == Role::King).map(|&(squares, _)| squares);
            let checks = attacks_of(king, role.of(self.defender), Bitboard::FULL).with(king);
            aims.chain(decoys).fold(Bitboard::EMPTY, |all, squares| all | squares) & !checks
        });
        for man in self.roster.sides[self.attacker] {
            for index in self.guards_from(self.roster.homes[man]) {
                let (flights, plies) = self.cover.trips[index];
                flights
                    .indices()
                    .for_each(|flight| self.cover.guards[flight].push(Offer { man, flights, plies }));
            }
        }
        for man in self.roster.sides[self.defender] - self.roster.kings {
            let mut unseen = ring;
            for plies in 0..=self.studio.budget[self.defender].min(LONGEST_TRIP) {
                for square in unseen & self.ranges.within(man, None, plies) {
                    let flights = Flights::of(king, square.into());
                    self.cover.blocks[Flights::index(king, square)].push(Offer { man, flights, plies });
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
            let flight = Flights::index(king, square);
            let weight = |offer: &Offer| 4096_u32 >> (2 * offer.plies.min(6));
            cover.guards[flight].iter().chain(&cover.blocks[flight]).map(weight).sum::<u32>()
        });
        cover.order = cover.hardest.iter().map(|&square| Flights::index(king, square)).collect();
    }

    /// What an attacker on `spot` can guard without giving check, as a range of `Cover::trips`.
    #[inline]
    fn guards_from(&mut self, spot: Spot) -> Range<usize> {
        let slot = (spot.role as usize - 1) * 64 + spot.square as usize;
        if self.cover.trips_from[slot].is_none() {
            let start = self.cover.trips.len();
            self.add_trips(spot);
            self.cover.trips_from[slot] = Some((start as u32, self.cover.trips.len() as u32));
        }
        self.cover.trips_from[slot].map_or(0..0, |(start, end)| start as usize..end as usize)
    }

    /// Cheapest first, and without those that a no dearer one includes.
    fn add_trips(&mut self, spot: Spot) {
        let mut trips: ArrayVec<(Flights, Steps), 256> = ArrayVec::new();
        let roles = final_roles(spot.role);
        let mut unseen = self.cover.posts;
        for plies in 0..=self.studio.budget[self.attacker].min(LONGEST_TRIP) {
            for &role in roles {
                let squares =
                    self.atlas.within(self.attacker, spot, Some(role), plies) & unseen[role as usize - 1];
                unseen[role as usize - 1] ^= squares;
                for square in squares {
                    let mut guarded = attacks_of(square, role.of(self.attacker), self.king.into());
                    if role == Role::King {
                        guarded |= self.cover.decoyed(square);
                    }
                    let flights = Flights::of(self.king, guarded);
                    if flights.0 != 0 && trips.iter().all(|(other, _)| flights.0 & !other.0 != 0) {
                        trips.retain(|(other, price)| *price < plies || other.0 & !flights.0 != 0);
                        trips.push((flights, plies));
                    }
                }
            }
        }
        self.cover.trips.extend(trips);
    }
}
