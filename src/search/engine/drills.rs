//! Series played by the nets alone, from which they learn what the rest of a series is worth, and which trips are good.
//!
//! At each state the value net judges where a few trips lead. That takes microseconds, so there can be dozens of drills for
//! each lesson from a game.

use arrayvec::ArrayVec;
use oorandom::Rand32;

use super::net::Nets;
use crate::rules::{Game, Outcome, State};
use crate::search::series::Trip;

/// A state, and what its chooser can make of it. Each value is the logarithm of his odds.
pub struct Drill {
    pub state: State,
    /// The best first.
    pub trips: ArrayVec<(Trip, f32), TRIED>,
    pub value: f32,
}

/// The trips that are judged: those that the trip net expects to lose least, when each is let off up to `DOUBT` at random.
pub const TRIED: usize = 10;
const DOUBT: f32 = 1.5;

/// No value is further from 0.
const SURE: f32 = 8.0;

/// The share of the trips that are played although another was judged better. A beam keeps such states too.
const SECOND_BEST: f32 = 0.3;

/// After the best trip, this much of what a state is worth comes from how the series went on.
const LAMBDA: f32 = 0.7;

/// The drills of one series, and its end if the game goes on.
pub fn drills(game: &Game, nets: &Nets, start: &State, dice: &mut Rand32) -> (Vec<Drill>, Option<State>) {
    let (us, mut state) = (game.chooser(start), *start);
    let after = |state: &State, trip: Trip| game.after_line(state, &trip.route(game, state));
    let (mut drills, mut played, mut trips, mut losses) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    while state.turn == start.turn {
        nets.rate(game, &state, &mut trips, &mut losses);
        losses.iter_mut().for_each(|loss| *loss -= DOUBT * dice.rand_float().powi(8));
        let mut likely = Vec::from_iter(0..trips.len());
        if likely.len() > TRIED {
            likely.select_nth_unstable_by(TRIED, |&a, &b| losses[a].total_cmp(&losses[b]));
        }
        let judged = |&place: &usize| {
            let next = after(&state, trips[place]);
            let value = match game.outcome(&next) {
                Some(Outcome::Win(winner)) => [-SURE, SURE][usize::from(winner == us)],
                Some(Outcome::Draw) => 0.0,
                None if next.starts_turn() => -nets.odds(game, &next).in_all(),
                None => nets.rest(game, &next),
            };
            (trips[place], value.clamp(-SURE, SURE))
        };
        let mut trips = ArrayVec::from_iter(likely.iter().take(TRIED).map(judged));
        trips.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&(_, value)) = trips.first() else { break };
        let choice = if dice.rand_float() < SECOND_BEST { dice.rand_range(0..trips.len() as u32) } else { 0 };
        let next = after(&state, trips[choice as usize].0);
        drills.push(Drill { state, trips, value });
        played.push(choice);
        state = next;
    }
    for later in (1..drills.len()).rev().filter(|&later| played[later - 1] == 0) {
        drills[later - 1].value += LAMBDA * (drills[later].value - drills[later - 1].value);
    }
    (drills, game.outcome(&state).is_none().then_some(state))
}
