//! The two neural nets that judge a game played in series. `examples/train` trains them, and writes their file.
//!
//! Each adds up one row of weights for each [fact](super::facts) that holds, and has one hidden layer. The value net says what a
//! state is worth. The trip net says which trips from it are worth asking about: a trip adds only a few rows to those of the
//! state, and so costs it a few nanoseconds. All sums are of integers, so every processor gives the same result.

use std::sync::LazyLock;

use super::facts::{FACTS, FACTS_WITH_TRIPS, LONGEST, View};
use crate::rules::{Game, Goal, State};
use crate::search::series::{Trip, list_trips};

/// The value net's hidden units.
pub const VALUE_UNITS: usize = 128;
/// Its rows: first those of the facts, and then those that weigh the units for an output.
pub const VALUE_ROWS: usize = FACTS + 2 + 4 * LONGEST;

/// The trip net's hidden units.
pub const TRIP_UNITS: usize = 32;
/// Its rows, in the same order.
pub const TRIP_ROWS: usize = FACTS_WITH_TRIPS + LONGEST;

/// A weight is an integer of 16 bits, in this many parts of 1.
pub const PARTS: i16 = 2048;

/// A trip that the trip net rates lower by 1 is expected to lose so much of the logarithm of the odds.
pub const ODDS_PER_RATING: f32 = 0.25;

/// One number for each hidden unit.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row<const UNITS: usize>([i16; UNITS]);

impl<const UNITS: usize> Row<UNITS> {
    /// The output for these sums. A unit passes on the square of its sum, once that is held to between 0 and 1.
    #[inline(always)]
    fn output(&self, weights: &Row<UNITS>) -> f32 {
        let mut total = 0_i32;
        for unit in 0..UNITS {
            // The level is in 2^14 parts, so the high half of its square is in 2^12.
            let level = self.0[unit].clamp(0, PARTS) << 3;
            let square = ((i32::from(level) * i32::from(level)) >> 16) as i16;
            total = total.wrapping_add(i32::from(square) * i32::from(weights.0[unit]));
        }
        total as f32 / (4096.0 * f32::from(PARTS))
    }
}

#[derive(Clone, Debug)]
struct Net<const UNITS: usize>(Vec<Row<UNITS>>);

impl<const UNITS: usize> Net<UNITS> {
    const ZERO: Row<UNITS> = Row([0; UNITS]);

    fn of(weights: &[[u8; 2]]) -> Self {
        Net(weights.as_chunks().0.iter().map(|row| Row(row.map(i16::from_le_bytes))).collect())
    }

    #[inline(always)]
    fn add(&self, mut sums: Row<UNITS>, rows: &[u16]) -> Row<UNITS> {
        for &row in rows {
            let row = &self.0[usize::from(row)];
            for unit in 0..UNITS {
                sums.0[unit] = sums.0[unit].wrapping_add(row.0[unit]);
            }
        }
        sums
    }
}

/// Both nets.
#[derive(Clone, Debug)]
pub struct Nets {
    value: Net<VALUE_UNITS>,
    trip: Net<TRIP_UNITS>,
}

/// An output of the value net, which is the logarithm of some odds for the chooser.
#[derive(Clone, Copy, Debug)]
pub enum Output {
    /// At the start of a series: that he can mate in it.
    Mate,
    /// That he wins if he cannot.
    Otherwise,
    /// Anywhere in a series: that he wins, if he plays the rest of it well.
    Rest,
}

impl Output {
    /// The two rows whose sum weighs the units for it. One is for the series. The other serves every series, and for the rest of a
    /// series it depends on the plies left.
    #[inline(always)]
    pub fn rows(self, game: &Game, state: &State) -> [u16; 2] {
        let place = |group: usize, number: usize| 2 + group * LONGEST + number.min(LONGEST) - 1;
        let other = match self {
            Output::Mate | Output::Otherwise => self as usize,
            Output::Rest => place(3, game.plies_left(state).get()),
        };
        [place(self as usize, state.turn.get()), other].map(|row| (FACTS + row) as u16)
    }
}

/// The trip net's row of weights for a trip that leaves so many plies.
#[inline(always)]
pub fn rating_row(left: usize) -> u16 {
    (FACTS_WITH_TRIPS + left) as u16
}

/// What the value net makes of the start of a series, as the logarithms of odds.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    /// That the chooser can mate in his series.
    pub mate: f32,
    /// That he wins if he cannot.
    pub otherwise: f32,
}

impl Odds {
    /// That he wins either way.
    #[inline]
    pub fn in_all(self) -> f32 {
        let [mate, otherwise] = [self.mate, self.otherwise].map(f32::exp);
        (otherwise + mate * (1.0 + otherwise)).ln()
    }
}

static PROGRESSIVE: LazyLock<Nets> = LazyLock::new(|| Nets::of_file(include_bytes!("progressive.net")));
static POC: LazyLock<Nets> = LazyLock::new(|| Nets::of_file(include_bytes!("poc.net")));

impl Nets {
    /// The trained nets of a game, if it is played in series to a mate and men do not move in rounds.
    pub(crate) fn of(game: &Game) -> Option<&'static Nets> {
        let suits =
            game.has_series() && game.goal == Goal::Mate && game.laws.has_checks() && !game.laws.rounds;
        suits.then(|| &**if game.mixes_colors() { &POC } else { &PROGRESSIVE })
    }

    /// A file has the value net's rows and then the trip net's. Each weight has its low byte first.
    pub fn of_file(file: &[u8]) -> Nets {
        let (value, trip) = file.as_chunks().0.split_at(VALUE_ROWS * VALUE_UNITS);
        assert_eq!(trip.len(), TRIP_ROWS * TRIP_UNITS, "the file has every weight, and no other");
        Nets { value: Net::of(value), trip: Net::of(trip) }
    }

    /// The odds at the start of a series.
    #[inline]
    pub(crate) fn odds(&self, game: &Game, state: &State) -> Odds {
        let mut values = [0.0; 2];
        judge(&self.value, game, state, &[Output::Mate, Output::Otherwise], &mut values);
        Odds { mate: values[0], otherwise: values[1] }
    }

    /// The chooser's odds anywhere in a series, if he plays the rest of it well.
    #[inline]
    pub(crate) fn rest(&self, game: &Game, state: &State) -> f32 {
        let mut values = [0.0];
        judge(&self.value, game, state, &[Output::Rest], &mut values);
        values[0]
    }

    /// Lists the trips from a state, and how much each is expected to lose of the logarithm of the odds. The best loses nothing.
    #[inline]
    pub(crate) fn rate(&self, game: &Game, state: &State, trips: &mut Vec<Trip>, losses: &mut Vec<f32>) {
        rate(&self.trip, game, state, trips, losses);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn judge(net: &Net<VALUE_UNITS>, game: &Game, state: &State, outputs: &[Output], values: &mut [f32]) {
    let sums = net.add(Net::ZERO, &View::new(game, state).facts);
    for (value, output) in values.iter_mut().zip(outputs) {
        *value = sums.output(&net.add(Net::ZERO, &output.rows(game, state)));
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn rate(net: &Net<TRIP_UNITS>, game: &Game, state: &State, trips: &mut Vec<Trip>, losses: &mut Vec<f32>) {
    let view = View::new(game, state);
    let (before, mut best) = (net.add(Net::ZERO, &view.facts), f32::MIN);
    list_trips(game, state, trips);
    losses.clear();
    losses.resize(trips.len(), 0.0);
    for (&trip, rating) in trips.iter().zip(losses.iter_mut()) {
        let (facts, left) = view.of_trip(trip);
        *rating = net.add(before, &facts).output(&net.0[usize::from(rating_row(left))]);
        best = if *rating > best { *rating } else { best };
    }
    losses.iter_mut().for_each(|rating| *rating = (best - *rating) * ODDS_PER_RATING);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Bitboard, Men, Position};
    use crate::problem::initial_array;

    /// Hands `each` the states of some random games, with their nets.
    fn each_state(rules: &[&str], mut each: impl FnMut(&Game, &Nets, &State)) {
        let mut dice = fastrand::Rng::with_seed(1);
        for words in rules.repeat(3) {
            let game: Game = words.parse().unwrap();
            let mut state = initial_array(&game.laws);
            while let Some(ply) = dice.choice(game.plies(&state)).filter(|_| state.turn.0 < 16) {
                each(&game, Nets::of(&game).unwrap(), &state);
                state = game.after(&state, ply);
            }
        }
    }

    #[test]
    fn a_position_is_judged_alike_for_either_colour_and_in_a_mirror() {
        each_state(&["italian", "scottish"], |game, nets, state| {
            let (mut men, mut turned) = (Men::default(), *state);
            for (square, man) in state.position.men().iter() {
                men.toggle(man.role.of(!man.color), square.flip_vertical().flip_horizontal());
            }
            (turned.position, turned.mover) =
                (Position::new(men, Bitboard::EMPTY, Bitboard::EMPTY), !state.mover);
            let [ours, theirs] =
                [state, &turned].map(|state| (nets.odds(game, state).in_all(), nets.rest(game, state)));
            assert_eq!(ours, theirs, "{state:?}");
        });
    }

    /// No state of these games was trained on.
    #[test]
    fn the_trip_that_is_rated_best_loses_far_less_than_the_mean_one() {
        for rules in ["italian", "scottish", "poc"] {
            let (mut trips, mut losses, mut of_best, mut of_mean) = (Vec::new(), Vec::new(), 0.0, 0.0);
            each_state(&[rules], |game, nets, state| {
                nets.rate(game, state, &mut trips, &mut losses);
                let values = Vec::from_iter(trips.iter().map(|trip| {
                    let next = game.after_line(state, &trip.route(game, state));
                    if next.starts_turn() { -nets.odds(game, &next).in_all() } else { nets.rest(game, &next) }
                }));
                let most = values.iter().copied().fold(f32::MIN, f32::max);
                of_best += most - values[losses.iter().position(|&loss| loss == 0.0).unwrap()];
                of_mean += most - values.iter().sum::<f32>() / values.len() as f32;
            });
            assert!(1.5 * of_best < of_mean, "{rules}: {of_best} against {of_mean}");
        }
    }
}
