//! What each man of a partial picture can offer toward the [cover of the flights](super::flight_cover).

use std::ops::Range;

use super::flight_cover::{CoverQuestion, FlightOffer, FlightSets, Flights};
use super::partial::PartialPicture;
use super::refine::Refiner;
use crate::board::fills::{king_steps, knight_jumps};
use crate::board::{Bitboard, Role, attacks, attacks_of, pawn_attacks};
use crate::search::pictures::distances::{LONGEST_TRIP, Spot, Steps};
use crate::search::pictures::piece_list::{ManId, ManSet, final_roles};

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
        let flights = self.unguarded(partial) & !board.side(self.defender);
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
        let men = men & (self.pieces.sides[self.attacker] | self.cover.blockers(blocking));
        let question =
            CoverQuestion { men: men - movers, flights: Flights::of(king, flights), blockable, blocking };
        self.holds_with(partial, movers, question, partial.slack[self.attacker])
    }

    /// The squares next to the king that no placed attacker guards.
    #[inline(always)]
    fn unguarded(&self, partial: &PartialPicture) -> Bitboard {
        let (board, fixed) = (&partial.board, partial.fixed.without(self.king));
        let guards = |role| board.of(self.attacker, role) & partial.fixed;
        let mut guarded = pawn_attacks(self.attacker, guards(Role::Pawn))
            | knight_jumps(guards(Role::Knight))
            | king_steps(guards(Role::King)) ^ guards(Role::King);
        for guard in guards(Role::Bishop) | guards(Role::Queen) {
            guarded |= attacks::bishop_attacks(guard, fixed);
        }
        for guard in guards(Role::Rook) | guards(Role::Queen) {
            guarded |= attacks::rook_attacks(guard, fixed);
        }
        if !self.cover.decoys.is_empty() {
            guarded |= guards(Role::King).first().map_or(Bitboard::EMPTY, |king| self.cover.decoyed(king));
        }
        attacks::king_attacks(self.king) & !guarded
    }

    /// Whether they still can if a free attacker moves to `spot` and is the last checker to be placed. It asks what `may_cover` would,
    /// before that partial picture is made. So it loses nothing: it lets him see through every man, evicts nobody, and charges him
    /// only his distance. It does not judge if some free man already owes plies.
    #[inline]
    pub fn may_cover_with(&mut self, partial: &PartialPicture, man: ManId, spot: Spot) -> bool {
        let (king, men) = (self.king, partial.free(self.pieces.everyone()));
        if !self.drawing.cuts.cover || men != partial.open | partial.evicted {
            return true;
        }
        if !self.cover.ready {
            self.collect_offers();
        }
        let trip = self.distances.distance(self.attacker, self.pieces.homes[man], spot).max(1);
        let guarded = attacks_of(spot.square, spot.role.of(self.attacker), Bitboard::EMPTY);
        let blocking = partial.slack[self.defender];
        let question = CoverQuestion {
            men: men.without(man) & (self.pieces.sides[self.attacker] | self.cover.blockers(blocking)),
            flights: Flights::of(
                king,
                self.unguarded(partial) & !(guarded | partial.board.side(self.defender)),
            ),
            blockable: Flights::of(king, !(partial.fixed | partial.empty).with(spot.square)),
            blocking,
        };
        partial.slack[self.attacker].checked_sub(trip).is_some_and(|plies| self.cover.holds(question, plies))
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
        self.cover.trips.truncate(1);
        self.cover.trips_from = [[(0, 0); 64]; 6];
        self.find_posts();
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
        self.cover.sort(king);
    }

    /// Notes the flights that each role guards from each square, and the squares from which it guards some without giving check.
    fn find_posts(&mut self) {
        let (king, cover) = (self.king, &mut self.cover);
        (cover.guarded, cover.posts) = ([[0; 64]; 6], Default::default());
        let mut note = |role: Role, squares: Bitboard, flights: Flights| {
            cover.posts[role as usize - 1] |= squares;
            squares.for_each(|square| cover.guarded[role as usize - 1][square as usize] |= flights.0);
        };
        for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::King] {
            for flight in attacks::king_attacks(king) {
                note(
                    role,
                    attacks_of(flight, role.of(self.defender), king.into()),
                    Flights::of(king, flight.into()),
                );
            }
        }
        for &(squares, steps) in &cover.decoys {
            note(Role::King, squares, Flights::of(king, steps));
        }
        let [.., bishop, rook, queen, _] = &mut cover.guarded;
        *queen = std::array::from_fn(|square| bishop[square] | rook[square]);
        cover.posts[4] = cover.posts[2] | cover.posts[3];
        for (posts, role) in cover.posts.iter_mut().zip(Role::ALL) {
            *posts &= !attacks_of(king, role.of(self.defender), Bitboard::FULL).with(king);
        }
    }

    /// What an attacker on `spot` can guard without giving check, as a range of `FlightCover::trips`.
    #[inline(always)]
    fn guards_from(&mut self, spot: Spot) -> Range<usize> {
        let (start, end) = match self.cover.trips_from[spot.role as usize - 1][spot.square as usize] {
            (0, _) => self.add_trips(spot),
            known => known,
        };
        start.into()..end.into()
    }

    /// Cheapest first, and without those that a no dearer one includes.
    #[inline(never)]
    fn add_trips(&mut self, spot: Spot) -> (u16, u16) {
        let (cover, roles) = (&mut self.cover, final_roles(spot.role));
        let (start, mut unseen, mut included) =
            (cover.trips.len() as u16, cover.posts, FlightSets::within(Flights(0)));
        for plies in 0..=self.drawing.budget[self.attacker].min(self.drawing.later + 1).min(LONGEST_TRIP) {
            let mut new = FlightSets::default();
            for &role in roles {
                let row = role as usize - 1;
                let squares = self.distances.within(self.attacker, spot, Some(role), plies) & unseen[row];
                unseen[row] ^= squares;
                squares.for_each(|square| new.add(Flights(cover.guarded[row][square as usize])));
            }
            while let Some(flights) = new.last_outside(&included) {
                included.join(&FlightSets::within(flights));
                cover.trips.push((flights, plies));
            }
        }
        let range = (start, cover.trips.len() as u16);
        cover.trips_from[spot.role as usize - 1][spot.square as usize] = range;
        range
    }
}
