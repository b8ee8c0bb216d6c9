//! The two neural nets that judge a game played in series. `examples/train.rs` trains them, and writes their file.
//!
//! Each adds up one row of weights for each [fact](super::facts) that holds, and has one hidden layer. The small one sees only
//! where the men stand, so a trip changes just a few rows and costs it a few nanoseconds. It picks the positions that the large
//! one then judges.

use std::ops::{AddAssign, SubAssign};
use std::sync::LazyLock;

use super::Value;
use super::facts::{FACTS, IN_CHECK, LAST_SERIES, SIMPLE_FACTS, View};
use crate::board::{Color, worth};
use crate::rules::{Game, Goal, State, Turn};
use crate::search::series::{Trip, list_trips};

/// One number for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub struct Row<const UNITS: usize>(pub [f32; UNITS]);

impl<const UNITS: usize> AddAssign<&Row<UNITS>> for Row<UNITS> {
    #[inline(always)]
    fn add_assign(&mut self, other: &Row<UNITS>) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours += theirs);
    }
}

impl<const UNITS: usize> SubAssign<&Row<UNITS>> for Row<UNITS> {
    #[inline(always)]
    fn sub_assign(&mut self, other: &Row<UNITS>) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours -= theirs);
    }
}

impl<const UNITS: usize> Row<UNITS> {
    /// The output for these sums. A unit passes on the square of its sum, once that is held to between 0 and 1.
    #[inline(always)]
    pub fn output(&self, weights: &Row<UNITS>) -> f32 {
        // Eight sums side by side, in a fixed order, so that every processor gives the same result.
        let mut lanes = [0.0; 8];
        for (sums, weights) in self.0.as_chunks::<8>().0.iter().zip(weights.0.as_chunks::<8>().0) {
            for lane in 0..8 {
                let level = if sums[lane] > 0.0 { sums[lane] } else { 0.0 };
                let level = if level < 1.0 { level } else { 1.0 };
                lanes[lane] += level * level * weights[lane];
            }
        }
        let halves: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
        (halves[0] + halves[2]) + (halves[1] + halves[3])
    }
}

/// A net with one hidden layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Net<const UNITS: usize, const OUTPUTS: usize> {
    /// What each fact gives the units.
    pub facts: Vec<Row<UNITS>>,
    /// For each series, what the units give each output.
    pub outputs: [[Row<UNITS>; OUTPUTS]; LAST_SERIES],
}

impl<const UNITS: usize, const OUTPUTS: usize> Net<UNITS, OUTPUTS> {
    fn new(facts: usize, weights: &mut impl FnMut() -> f32) -> Self {
        let mut row = || Row(std::array::from_fn(|_| weights()));
        let facts = (0..facts).map(|_| row()).collect();
        Net { facts, outputs: std::array::from_fn(|_| std::array::from_fn(|_| row())) }
    }

    /// What each unit is given.
    #[inline(always)]
    pub fn sums(&self, facts: &[u16]) -> Row<UNITS> {
        let mut sums = Row([0.0; UNITS]);
        for &fact in facts {
            sums += &self.facts[usize::from(fact)];
        }
        sums
    }
}

#[cfg(feature = "internals")]
impl<const UNITS: usize, const OUTPUTS: usize> Net<UNITS, OUTPUTS> {
    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.facts.iter_mut().chain(self.outputs.as_flattened_mut()).flat_map(|row| &mut row.0)
    }

    /// A unit whose sum is below 0 learns nothing. So each starts above that, and speaks for or against each output with this weight.
    fn wake(&mut self, weight: f32) {
        self.facts[super::facts::SERIES..][..LAST_SERIES]
            .iter_mut()
            .for_each(|row| *row += &Row([0.3; UNITS]));
        let row = |output: usize| Row(std::array::from_fn(|unit| [weight, -weight][unit >> output & 1]));
        self.outputs = [std::array::from_fn(row); LAST_SERIES];
    }
}

/// Both nets. Each output is the logarithm of some odds for the player who has the coming series.
#[derive(Clone, Debug, PartialEq)]
pub struct Nets {
    /// His odds of winning.
    pub small: Net<32, 1>,
    /// Those of [`Odds`], in order.
    pub large: Net<64, 2>,
}

/// What the large net makes of a position, as the logarithms of odds for the player who has the coming series.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    /// That he can mate in it.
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

/// The nets judge a state in mid-series as if the series stopped there, which makes too little of a raid. So the small net's value
/// has the lead in material added, this many times.
const GREED: f32 = 1.2;

/// A weight in the file is a little-endian integer of 16 bits, in this many parts of 1.
const PARTS: f32 = 2048.0;

static PROGRESSIVE: LazyLock<Nets> = LazyLock::new(|| Nets::of_file(include_bytes!("progressive.net")));
static POC: LazyLock<Nets> = LazyLock::new(|| Nets::of_file(include_bytes!("poc.net")));

impl Nets {
    /// The trained nets of a game, if it is played in series to a mate and men do not move in rounds.
    pub(crate) fn of(game: &Game) -> Option<&'static Nets> {
        let suits =
            game.has_series() && game.goal == Goal::Mate && game.laws.has_checks() && !game.laws.rounds;
        suits.then(|| &**if game.mixes_colors() { &POC } else { &PROGRESSIVE })
    }

    /// Nets whose weights come from a source, in the order of their file.
    fn new(mut weights: impl FnMut() -> f32) -> Nets {
        Nets { small: Net::new(SIMPLE_FACTS, &mut weights), large: Net::new(FACTS, &mut weights) }
    }

    fn of_file(file: &[u8]) -> Nets {
        let mut weights =
            file.as_chunks().0.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)) / PARTS);
        let nets = Nets::new(|| weights.next().expect("the file has every weight"));
        assert!(weights.next().is_none(), "the file has no other weights");
        nets
    }
}

#[cfg(feature = "internals")]
impl Nets {
    /// Nets to start training from. `dice` gives numbers from 0 to 1.
    pub fn untrained(mut dice: impl FnMut() -> f32) -> Nets {
        let mut nets = Nets::new(|| 0.06 * (dice() - 0.5));
        nets.small.wake(0.7);
        nets.large.wake(0.4);
        nets
    }

    /// Every weight, in the order of their file.
    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.small.weights().chain(self.large.weights())
    }

    /// The bytes of their file.
    pub fn into_file(mut self) -> Vec<u8> {
        self.weights().flat_map(|weight| ((*weight * PARTS).round() as i16).to_le_bytes()).collect()
    }
}

/// The large net's odds, and the prospects that [`View::facts`] gives.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn judge(nets: &Nets, game: &Game, view: &View, spare: usize) -> (Odds, f32) {
    let (facts, prospects) = view.facts(game, spare);
    let (sums, [mate, otherwise]) = (nets.large.sums(&facts), &nets.large.outputs[view.stage()]);
    (Odds { mate: sums.output(mate), otherwise: sums.output(otherwise) }, prospects)
}

/// The small net's value of each trip from a state, for `us` who has the turn. It overlooks the rook's part in castling.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn glance(
    nets: &Nets,
    game: &Game,
    state: &State,
    us: Color,
    trips: &mut Vec<Trip>,
    values: &mut Vec<Value>,
) {
    let (net, men, mover) = (&nets.small, state.position.men(), state.mover);
    let view = View { series: Turn(state.turn.0 + 1), ..View::of(state, !us) };
    let (before, output) = (net.sums(&view.placement(game)), &net.outputs[view.stage()][0]);
    let (lead, greed) =
        (men.material(mover) - men.material(!mover), if mover == us { GREED } else { -GREED });
    list_trips(game, state, trips);
    values.clear();
    for trip in trips {
        let (ply, mut sums) = (trip.span, before);
        let mut lead = lead + worth(ply.becomes) - worth(ply.role);
        sums -= &net.facts[view.man(ply.role.of(mover), ply.from)];
        sums += &net.facts[view.man(ply.becomes.of(mover), ply.to)];
        if let Some(victim) = state.position.victim(mover, ply) {
            sums -= &net.facts[view.man(victim.of(!mover), ply.victim_square())];
            lead += worth(victim);
        }
        if trip.checks {
            sums += &net.facts[IN_CHECK];
        }
        let greed = if trip.ends_turn(game, state) { 0.0 } else { greed };
        values.push(Value::of_pawns(greed * lead as f32) - Value::of_odds(sums.output(output)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Men, PlyKind};
    use crate::problem::initial_array;

    /// Hands `each` the states of some random games, with their nets.
    fn each_state(mut each: impl FnMut(&Game, &Nets, &State)) {
        let mut dice = fastrand::Rng::with_seed(1);
        for words in ["italian", "scottish", "poc"].repeat(3) {
            let game: Game = words.parse().unwrap();
            let mut state = initial_array(&game.laws);
            while let Some(ply) = dice.choice(game.plies(&state)).filter(|_| state.turn.0 < 16) {
                each(&game, Nets::of(&game).unwrap(), &state);
                state = game.after(&state, ply);
            }
        }
    }

    #[test]
    fn a_position_is_judged_alike_for_either_colour() {
        each_state(|game, nets, state| {
            let (view, mut men) = (View::of(state, game.chooser(state)), Men::default());
            view.men
                .iter()
                .for_each(|(square, man)| men.toggle(man.role.of(!man.color), square.flip_vertical()));
            let [ours, theirs] =
                [view, View { men, next: !view.next, ..view }].map(|it| judge(nets, game, &it, 0).0);
            assert!(
                (ours.mate - theirs.mate).abs() + (ours.otherwise - theirs.otherwise).abs() < 1e-3,
                "{state:?}"
            );
        });
    }

    #[test]
    fn a_glance_at_an_end_is_the_small_nets_value_of_it() {
        let (mut trips, mut values, mut ends) = (Vec::new(), Vec::new(), 0);
        each_state(|game, nets, state| {
            let us = game.chooser(state);
            glance(nets, game, state, us, &mut trips, &mut values);
            for (trip, value) in trips.iter().zip(&values) {
                if trip.ends_turn(game, state) && trip.span.kind != PlyKind::Castling {
                    let view = View::of(&game.after_line(state, &trip.route(game, state)), !us);
                    let mut facts = view.placement(game);
                    facts.extend(trip.checks.then_some(IN_CHECK as u16));
                    let odds = nets.small.sums(&facts).output(&nets.small.outputs[view.stage()][0]);
                    assert!((*value + Value::of_odds(odds)).pawns().abs() < 0.02, "{trip:?} in {state:?}");
                    ends += 1;
                }
            }
        });
        assert!(ends > 1000, "{ends}");
    }
}
