//! Trains the engine's nets by self-play, from nothing. `docs/engine.md` gives the method.
//!
//! ```sh
//! cargo run --release --example train -- src/search/engine/progressive.net --rules italian --rules scottish
//! ```

mod learner;

use std::path::PathBuf;
use std::{fs, io};

use clap::Parser;
use fastrand::Rng;
use learner::{Learner, learn_trips, learn_values};
use rayon::prelude::*;
use seriatim::Rules;
use seriatim::internals::training::{self, DrilledState, GameLesson, Nets, Odds, Target, chance};
use seriatim::internals::training::{
    FACTS, FACTS_WITH_TRIPS, TRIP_ROWS, TRIP_UNITS, VALUE_ROWS, VALUE_UNITS,
};

/// Trains the nets of one kind of game by self-play.
#[derive(Parser)]
struct Args {
    /// The file for the nets, which is written after each generation
    file: PathBuf,
    /// A game to play; repeat the flag for more of the same kind
    #[arg(long, required = true)]
    rules: Vec<Rules>,
    /// How many times to play 400 games and learn from them
    #[arg(long, default_value_t = 300)]
    generations: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// A generation has so many games, and then so many batches of steps.
const GAMES: usize = 400;
const BATCHES: usize = 20;

/// A batch draws so many lessons to learn, and so many to drill, from the newest of all: the older ones come from weaker play.
const LEARNT: usize = 4000;
const DRILLED: usize = 1500;
const NEWEST_PERCENT: usize = 85;

/// The first generations learn that each pawn of a lead is worth these odds. Nets that know nothing would never capture.
const FIRST_GENERATIONS: usize = 3;
const ODDS_OF_A_PAWN: f32 = 0.2;

/// The size of a step: in the first generation, and in the last. A drill's are so many times as large: for the value net, and for
/// the trip net.
const RATES: [f32; 2] = [0.003, 0.0002];
const DRILL_RATES: [f32; 2] = [2.0, 4.0];

/// A drill's values count for this share of their size, so that the value net still tells a bad state from a worse one.
const SOFTNESS: f32 = 0.5;

/// Each lesson pulls the value net's weights toward zero by the rate times this over the number of lessons, or times the second
/// number if that is less. Each batch pulls the trip net's by the rate times the third.
///
/// A weaker pull predicts new games as well, but plays worse: the beam seeks out the positions that a rough net misjudges.
const DECAY: [f32; 3] = [1800.0, 0.003, 0.01];

/// Both nets, while they learn.
struct Learners {
    value: Learner<VALUE_UNITS>,
    trip: Learner<TRIP_UNITS>,
}

fn main() -> io::Result<()> {
    let args = Args::parse();
    if let Some(other) = args.rules.iter().find(|rules| training::trained(rules).is_none()) {
        return Err(io::Error::other(format!("nets cannot judge `{other}`")));
    }
    let dice = &mut Rng::with_seed(args.seed);
    let (value, trip) =
        (Learner::new(VALUE_ROWS, FACTS, dice), Learner::new(TRIP_ROWS, FACTS_WITH_TRIPS, dice));
    let (mut learners, mut all) = (Learners { value, trip }, Vec::new());
    for generation in 0..args.generations {
        let nets = &Nets::of_file(&learners.file());
        let games = Vec::from_iter(args.rules.iter().cycle().take(GAMES).map(|rules| (rules, dice.u64(..))));
        let play = |(rules, seed)| training::play(rules, nets, seed);
        let mut new: Vec<_> = games.into_par_iter().flat_map_iter(play).collect();
        if generation < FIRST_GENERATIONS {
            new.iter_mut().for_each(|lesson| lesson.set_points(chance(ODDS_OF_A_PAWN * lesson.lead())));
        }
        let [mates, points] = errors(nets, &new);
        all.extend(new);
        println!(
            "generation {generation}: errors {mates:.4} on mates, {points:.4} on points; {} lessons",
            all.len()
        );

        let rate = RATES[0] * (RATES[1] / RATES[0]).powf(generation as f32 / args.generations as f32);
        for _ in 0..BATCHES {
            learners.learn_batch(nets, &all[all.len() * (100 - NEWEST_PERCENT) / 100..], rate, dice);
        }
        fs::write(&args.file, learners.file())?;
    }
    Ok(())
}

impl Learners {
    fn file(&self) -> Vec<u8> {
        self.value.bytes().chain(self.trip.bytes()).collect()
    }

    /// Learns some of the lessons, and the drills that `nets` make of some others, all in a random order.
    fn learn_batch(&mut self, nets: &Nets, lessons: &[GameLesson], rate: f32, dice: &mut Rng) {
        let starts =
            Vec::from_iter((0..DRILLED).map(|_| (&lessons[dice.usize(..lessons.len())], dice.u64(..))));
        let drills: Vec<_> =
            starts.into_par_iter().flat_map_iter(|(start, seed)| start.drills(nets, seed)).collect();
        let mut steps = Vec::from_iter(drills.iter().map(Some).chain([None; LEARNT]));
        dice.shuffle(&mut steps);
        for step in steps {
            match step {
                Some(drill) => self.learn_drill(drill, rate),
                None => {
                    let lesson = &lessons[dice.usize(..lessons.len())];
                    learn_values(&mut self.value, &lesson.facts(), &lesson.targets(), 1.0, rate);
                }
            }
        }
        self.value.end_batch((DECAY[0] / lessons.len() as f32).min(DECAY[1]) * rate * LEARNT as f32);
        self.trip.end_batch(DECAY[2] * rate);
    }

    fn learn_drill(&mut self, drill: &DrilledState, rate: f32) {
        let target = Target { rows: drill.rows, chance: chance(SOFTNESS * drill.value) };
        learn_values(&mut self.value, &drill.facts, &[Some(target)], SOFTNESS, DRILL_RATES[0] * rate);
        learn_trips(&mut self.trip, drill, DRILL_RATES[1] * rate);
    }
}

/// The mean squares of the value net's errors: in the chance of a mate, and in the points if there is none.
fn errors(nets: &Nets, lessons: &[GameLesson]) -> [f32; 2] {
    let mut squares = [Vec::new(), Vec::new()];
    for lesson in lessons {
        let Odds { mate, otherwise } = lesson.odds(nets);
        for ((squares, odds), target) in squares.iter_mut().zip([mate, otherwise]).zip(lesson.targets()) {
            squares.extend(target.map(|target| (chance(odds) - target.chance).powi(2)));
        }
    }
    squares.map(|squares| squares.iter().sum::<f32>() / squares.len() as f32)
}
