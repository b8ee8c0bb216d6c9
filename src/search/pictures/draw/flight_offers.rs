//! What each man of a partial picture can offer toward the [cover of the flights](super::flight_cover).

use std::ops::Range;

use arrayvec::ArrayVec;

use super::flight_cover::{CoverQuestion, FlightOffer, Flights};
use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::{Bitboard, Role, attacks, attacks_of};
use crate::search::pictures::distances::{LONGEST_TRIP, Spot, Steps};
use crate::search::pictures::piece_list::{ManSet, final_roles};

impl Refiner<'_> {
    /// Whether the king's flights can still be guarded or blocked. Every checker must be placed.
    #[inline]
    pub fn may_cover(&mut self, partial: &PartialPicture) -> bool {
        let (board, king) = (&partial.board, self.king);
        // Each capture takes a ply.
        if (partial.gone & self.pieces.sides[self.defender]).size() > self.drawing.budget[self.attacker] {
            return false;
        }
        if !self.cover.ready {
            self.collect_offers();
        }
        if !self.drawing.cuts.cover {
            return true;
        }
        let mut flights = attacks::king_attacks(king) & !board.side(self.defender);
        let guards = board.side(self.attacker) & partial.fixed;
        for role in Role::ALL {
            for guard in guards & board.role(role) {
                flights &= !attacks_of(guard, role.of(self.attacker), partial.fixed.without(king));
                if role == Role::King {
                    flights &= !self.cover.decoyed(guard);
                }
            }
        }
        if flights.is_empty() {
            return true;
        }
        let men = partial.free(self.pieces.everyone());
        let mut blocking = partial.slack[self.defender];
        let movers = men - partial.open - partial.evicted;
        for man in movers & self.pieces.sides[self.defender] {
            blocking += partial.assignments[man].plies;
        }
        let movers = movers & self.pieces.sides[self.attacker];
        let blockable = Flights::of(king, !(partial.fixed | partial.empty));
        let question =
            CoverQuestion { men: men - movers, flights: Flights::of(king, flights), blockable, blocking };
        self.holds_with(partial, movers, question, partial.slack[self.attacker])
    }

    /// Tries the offers of the attackers who already owe plies, and leaves the rest to the other men.
    /// Such a man pays only for plies beyond those, but he sets out from one of his stops.
    fn holds_with(
        &mut self,
        partial: &PartialPicture,
        mut movers: ManSet,
        question: CoverQuestion,
        plies: Steps,
    ) -> bool {
        let Some(man) = movers.next() else { return self.cover.holds(question, plies) };
        let assignment = &partial.assignments[man];
        let start = assignment.start(self.pieces.homes[man]).0;
        let stop = assignment.stops.last();
        for &role in if stop.is_some() { self.pieces.roles(man) } else { std::slice::from_ref(&start.role) } {
            let spot = stop.map_or(start, |stop| Spot::new(role, stop));
            let lead =
                if stop.is_some() { self.distances.capture_distance(self.attacker, start, spot) } else { 0 };
            if lead > assignment.plies + plies {
                continue;
            }
            for index in self.guards_from(spot) {
                let (flights, trip) = self.cover.trips[index];
                let Some(rest) = plies.checked_sub((lead + trip).saturating_sub(assignment.plies)) else {
                    break;
                };
                if flights.0 & question.flights.0 != 0
                    && self.holds_with(partial, movers, question.less(flights), rest)
                {
                    return true;
                }
            }
        }
        self.holds_with(partial, movers, question, plies)
    }

    /// The offers serve all the partial pictures with this square for the king and these castlings.
    fn collect_offers(&mut self) {
        let (king, start) = (self.king, self.drawing.position.men());
        let ring = attacks::king_attacks(king);
        self.cover.ready = true;
        self.cover.generation += 1;
        self.cover.guards.iter_mut().chain(&mut self.cover.blocks).for_each(Vec::clear);
        self.cover.decoys.clear();
        if self.drawing.schedule.laws.quiet {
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
        for man in self.pieces.sides[self.attacker] {
            for index in self.guards_from(self.pieces.homes[man]) {
                let (flights, plies) = self.cover.trips[index];
                flights
                    .indices()
                    .for_each(|flight| self.cover.guards[flight].push(FlightOffer { man, flights, plies }));
            }
        }
        for man in self.pieces.sides[self.defender] - self.pieces.kings {
            let mut unseen = ring;
            for plies in 0..=self.drawing.budget[self.defender].min(LONGEST_TRIP) {
                for square in unseen & self.reach.within(man, None, plies) {
                    let flights = Flights::of(king, square.into());
                    self.cover.blocks[Flights::index(king, square)].push(FlightOffer { man, flights, plies });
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
            let weight = |offer: &FlightOffer| 4096_u32 >> (2 * offer.plies.min(6));
            cover.guards[flight].iter().chain(&cover.blocks[flight]).map(weight).sum::<u32>()
        });
        cover.order = cover.hardest.iter().map(|&square| Flights::index(king, square)).collect();
    }

    /// What an attacker on `spot` can guard without giving check, as a range of `FlightCover::trips`.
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
        for plies in 0..=self.drawing.budget[self.attacker].min(self.drawing.later + 1).min(LONGEST_TRIP) {
            for &role in roles {
                let squares =
                    self.distances.within(self.attacker, spot, Some(role), plies) & unseen[role as usize - 1];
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
