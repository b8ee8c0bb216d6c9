//! Trips: several plies in a row by one man, on a shortest way to some square.
//!
//! In a progressive series the other side stands still. So a search can send a man straight to a capture, a promotion or a
//! post, and need not judge the quiet plies on the way.

use arrayvec::ArrayVec;

use crate::board::fills::piece_attacks;
use crate::board::{Bitboard, Checks, Color, Men, PROMOTIONS, Ply, PlyKind, Role, Square};
use crate::board::{attacks_of, forward, pawn_attacks, pawn_pushes};
use crate::rules::{Game, State};

/// No trip has more.
pub const MOST_PLIES: usize = 6;

/// One legal ply, or several by one man of which only the last may take, promote or check.
#[derive(Clone, Copy, Debug)]
pub struct Trip {
    /// From where he sets out to where he ends.
    pub span: Ply,
    pub plies: u8,
    pub checks: bool,
}

/// One man's view of the board.
struct Traveller {
    role: Role,
    us: Color,
    double_step: bool,
    /// Every man but him.
    occupied: Bitboard,
    /// The squares on which he may land, and those of them on which he gives check.
    landings: Bitboard,
    checks: Bitboard,
}

impl Traveller {
    /// He must not stand between a king and an enemy line piece.
    #[inline(always)]
    fn new(game: &Game, men: &Men, us: Color, role: Role, from: Square) -> Traveller {
        let (occupied, landings) = (men.occupied().without(from), !men.side(us) & !men.role(Role::King));
        let (landings, checks) = match role {
            Role::King => (landings & !men.guards(!us), Bitboard::EMPTY),
            _ => (landings, checks(men, role, us, occupied)),
        };
        Traveller { role, us, double_step: game.laws.double_step, occupied, landings, checks }
    }

    /// Where he can land with one ply from any of these squares.
    #[inline(always)]
    fn targets(&self, squares: Bitboard) -> Bitboard {
        let Traveller { us, occupied, .. } = *self;
        self.landings
            & match self.role {
                Role::Pawn if self.double_step => {
                    pawn_pushes(us, squares, occupied) | pawn_attacks(us, squares) & occupied
                }
                Role::Pawn => forward(us, squares) & !occupied | pawn_attacks(us, squares) & occupied,
                role => piece_attacks(role, squares, !occupied),
            }
    }

    /// Those of his landings from which he can go on.
    #[inline(always)]
    fn stopovers(&self, landings: Bitboard) -> Bitboard {
        let promotions = if self.role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
        landings & !self.occupied & !self.checks & !promotions
    }

    /// The squares that he first gets to with one ply, with two, and so on.
    #[inline(always)]
    fn rings(&self, from: Square) -> impl Iterator<Item = Bitboard> {
        let (mut last, mut seen) = (Bitboard::from(from), Bitboard::from(from));
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let ring = last.any().then(|| self.targets(last) & !seen)?;
                (last, seen) = (self.stopovers(ring), seen | ring);
                Some(ring)
            },
        )
    }
}

/// The squares from which a man of `us` attacks the other king.
#[inline(always)]
fn checks(men: &Men, role: Role, us: Color, occupied: Bitboard) -> Bitboard {
    men.king(!us).map_or(Bitboard::EMPTY, |king| attacks_of(king, role.of(!us), occupied))
}

/// Lists every legal ply, and the longer trips that fit in the series. The kings must be royal, and men must not move in rounds.
/// A man who shields a king has no longer trip. Nor has a side that is in check, or any in a game that mixes the colours.
#[inline(always)]
pub fn list_trips(game: &Game, state: &State, trips: &mut Vec<Trip>) {
    let (men, us, left) = (state.position.men(), state.mover, game.plies_left(state).get());
    let given = Checks::new(&state.position, us);
    trips.clear();
    game.each_ply(state, |span| trips.push(Trip { span, plies: 1, checks: given.given_by(span) }));
    if left < 2 || game.mixes_colors() || state.position.in_check(us) {
        return;
    }
    let screens = |color: Color| men.king(color).map_or(Bitboard::EMPTY, |king| men.screens(king, !color));
    let free = men.side(us) & !screens(us) & !screens(!us);
    for role in Role::ALL {
        for from in men.role(role) & free {
            let man = Traveller::new(game, men, us, role, from);
            for (ring, plies) in man.rings(from).zip(1..=left.min(MOST_PLIES)).skip(1) {
                let promotions =
                    if role == Role::Pawn { ring & Bitboard::BACKRANKS } else { Bitboard::EMPTY };
                let mut land = |becomes, squares: Bitboard, checks: Bitboard| {
                    let barred = if game.laws.quiet && plies < left { checks } else { Bitboard::EMPTY };
                    for to in squares & !barred {
                        let span = Ply { from, to, role, becomes, kind: PlyKind::Plain };
                        trips.push(Trip { span, plies: plies as u8, checks: checks.contains(to) });
                    }
                };
                land(role, ring ^ promotions, man.checks);
                for becomes in PROMOTIONS.into_iter().filter(|_| promotions.any()) {
                    land(becomes, promotions, checks(men, becomes, us, man.occupied));
                }
            }
        }
    }
}

impl Trip {
    /// Whether the turn is over after it.
    #[inline(always)]
    pub fn ends_turn(self, game: &Game, state: &State) -> bool {
        self.checks && !game.mixes_colors() || usize::from(self.plies) == game.plies_left(state).get()
    }

    /// Its plies, in the state from which it sets out.
    #[inline]
    pub fn route(self, game: &Game, state: &State) -> ArrayVec<Ply, MOST_PLIES> {
        let (mut last, mut route) = (self.span, ArrayVec::new());
        if self.plies > 1 {
            let Ply { from, role, .. } = self.span;
            let man = Traveller::new(game, state.position.men(), state.mover, role, from);
            let rings =
                ArrayVec::<_, MOST_PLIES>::from_iter(man.rings(from).take(usize::from(self.plies) - 1));
            for ring in rings.into_iter().rev() {
                let stopovers = man.stopovers(ring);
                let stopover = match role {
                    Role::Pawn => {
                        stopovers.into_iter().find(|&square| man.targets(square.into()).contains(last.to))
                    }
                    _ => (stopovers & attacks_of(last.to, role.of(man.us), man.occupied)).first(),
                };
                let stopover = stopover.expect("each square of a ring was reached from the ring before");
                route.push(Ply { from: stopover, ..last });
                last = Ply { to: stopover, becomes: role, ..last };
            }
        }
        route.push(last);
        route.reverse();
        route
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::problem::initial_array;

    /// Each landing of one man, with the fewest plies by which the rules get him there.
    fn landings(game: &Game, start: &State, from: Square) -> FxHashSet<(Square, Role, usize)> {
        let (mut layer, mut seen, mut found) =
            (vec![(*start, from)], Bitboard::from(from), FxHashSet::default());
        for plies in 1..=MOST_PLIES {
            let earlier = seen;
            for (state, square) in std::mem::take(&mut layer) {
                let is_his =
                    |ply: &Ply| ply.from == square && ply.kind == PlyKind::Plain && !earlier.contains(ply.to);
                for ply in game.plies(&state).into_iter().filter(is_his) {
                    let next = game.after(&state, ply);
                    found.insert((ply.to, ply.becomes, plies));
                    let is_quiet =
                        state.position.victim(state.mover, ply).is_none() && ply.becomes == ply.role;
                    layer.extend(
                        (is_quiet && !next.starts_turn() && !seen.contains(ply.to)).then_some((next, ply.to)),
                    );
                    seen.add(ply.to);
                }
            }
        }
        found
    }

    fn check(game: &Game, state: &State) -> usize {
        let (men, us, mut trips) = (state.position.men(), state.mover, Vec::new());
        list_trips(game, state, &mut trips);
        for trip in &trips {
            let route = trip.route(game, state);
            let end = route.iter().fold(*state, |now, &ply| {
                assert!(now.turn == state.turn && game.allows(&now, ply), "{trip:?} in {state:?}");
                game.after(&now, ply)
            });
            assert_eq!(end.position.men(), game.after(state, trip.span).position.men());
            assert_eq!(
                (route.len(), end.position.in_check(!us), end.starts_turn()),
                (trip.plies.into(), trip.checks, trip.ends_turn(game, state))
            );
        }
        let shields = Color::ALL.map(|color| men.screens(men.king(color).unwrap(), !color));
        for from in
            (men.side(us) & !shields[0] & !shields[1]).into_iter().filter(|_| !state.position.in_check(us))
        {
            let his = trips.iter().filter(|trip| trip.span.from == from && trip.span.kind == PlyKind::Plain);
            let listed =
                FxHashSet::from_iter(his.map(|trip| (trip.span.to, trip.span.becomes, trip.plies.into())));
            // A check that is barred on the shortest way may be allowed at the end of a longer one.
            let mut due = landings(game, state, from);
            let left = game.plies_left(state).get();
            due.retain(|landing| listed.contains(landing) || !game.laws.quiet || landing.2 != left);
            assert_eq!(listed, due, "from {from} in {state:?}");
        }
        trips.iter().filter(|trip| trip.plies > 2 && trip.checks && game.laws.quiet).count()
    }

    #[test]
    fn trips_are_legal_and_are_the_shortest_ways_of_each_free_man() {
        let (mut dice, mut checks) = (fastrand::Rng::with_seed(1), 0);
        for words in ["italian", "scottish", "logical"].repeat(12) {
            let game: Game = words.parse().unwrap();
            let mut state = initial_array(&game.laws);
            while let Some(ply) = dice.choice(game.plies(&state)).filter(|_| state.turn.0 < 18) {
                checks += check(&game, &state);
                state = game.after(&state, ply);
            }
        }
        assert!(checks > 100, "only {checks} long trips end an Italian series with a check");
    }
}
