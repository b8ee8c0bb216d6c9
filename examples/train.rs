//! Trains the engine's nets by self-play, from nothing. `docs/engine.md` gives the method.
//!
//! ```sh
//! cargo run --release --example train -- src/search/engine/progressive.net --rules italian --rules scottish
//! ```

use std::path::PathBuf;
use std::{fs, io};

use clap::Parser;
use fastrand::Rng;
use rayon::prelude::*;
use seriatim::Rules;
use seriatim::internals::engine::{self, Lesson, Net, Nets, Odds, Row, chance, lessons};

/// Trains the nets of one kind of game by self-play.
#[derive(Parser)]
struct Args {
    /// The file for the nets, which is written after each generation
    file: PathBuf,
    /// A game to play; repeat the flag for more of the same kind
    #[arg(long, required = true)]
    rules: Vec<Rules>,
    /// How many times to play and learn
    #[arg(long, default_value_t = 120)]
    generations: u64,
    /// The games of each generation
    #[arg(long, default_value_t = 500)]
    games: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// The first generations learn that each pawn of a lead is worth these odds. Nets that know nothing would never capture.
const FIRST_GENERATIONS: u64 = 3;
const ODDS_OF_A_PAWN: f32 = 0.2;

/// For each new lesson, so many are drawn from the newest of all: the older ones come from weaker play.
const REPEATS: usize = 10;
const NEWEST_PERCENT: usize = 70;

/// The size of a step: in the first generation, and in the last. The small net's are so many times as large.
const RATES: [f32; 2] = [0.005, 0.001];
const SMALL_NET_RATE: f32 = 4.0;

/// Each step pulls the large net's weights toward zero by this over the number of lessons, or by the second number if that is
/// less. Otherwise it learns the lessons by heart.
const DECAY: [f32; 2] = [400.0, 0.0012];

/// The nets that play are a running mean of those that learn. It moves by this share after each batch of steps.
const MEAN_SHARE: f32 = 0.1;
const BATCH: usize = 10_000;

fn main() -> io::Result<()> {
    let args = Args::parse();
    if let Some(other) = args.rules.iter().find(|rules| engine::nets(rules).is_none()) {
        return Err(io::Error::other(format!("nets cannot judge `{other}`")));
    }
    let dice = &mut Rng::with_seed(args.seed);
    let mut nets = Nets::untrained(|| dice.f32());
    let (mut mean, mut all) = (nets.clone(), Vec::new());
    for generation in 0..args.generations {
        let seeds = (0..args.games).into_par_iter().map(|game| args.seed << 40 | generation << 20 | game);
        let play = |seed| lessons(&args.rules[seed as usize % args.rules.len()], &mean, seed);
        let mut new: Vec<_> = seeds.flat_map_iter(play).collect();
        if generation < FIRST_GENERATIONS {
            new.iter_mut().for_each(|lesson| lesson.points = Some(chance(ODDS_OF_A_PAWN * lesson.lead())));
        }
        let ([mates, points], steps) = (errors(&mean, &new), REPEATS * new.len());
        all.extend(new);
        println!(
            "generation {generation}: errors {mates:.4} on mates, {points:.4} on points; {} lessons",
            all.len()
        );

        let rate = RATES[0] * (RATES[1] / RATES[0]).powf(generation as f32 / args.generations as f32);
        let newest = &all[all.len() * (100 - NEWEST_PERCENT) / 100..];
        for _ in 0..steps.div_ceil(BATCH) {
            for lesson in Vec::from_iter((0..BATCH).filter_map(|_| dice.choice(newest))) {
                learn(&mut nets, lesson, dice.bool(), rate);
            }
            let kept = 1.0 - (DECAY[0] / newest.len() as f32).min(DECAY[1]) * rate * BATCH as f32;
            nets.large.facts.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight *= kept);
            mean.weights()
                .zip(nets.weights())
                .for_each(|(mean, weight)| *mean += MEAN_SHARE * (*weight - *mean));
        }
        fs::write(&args.file, mean.clone().into_file())?;
    }
    Ok(())
}

/// The mean squares of the large net's errors: in the chance of a mate, and in the points if there is none.
fn errors(nets: &Nets, lessons: &[Lesson]) -> [f32; 2] {
    let mut squares = [Vec::new(), Vec::new()];
    for lesson in lessons {
        let Odds { mate, otherwise } = lesson.odds(nets);
        squares[0].push((chance(mate) - f32::from(lesson.has_mate)).powi(2));
        squares[1].extend(lesson.points.map(|points| (chance(otherwise) - points).powi(2)));
    }
    squares.map(|squares| squares.iter().sum::<f32>() / squares.len() as f32)
}

/// The large net learns the lesson, and the small one learns what the large one made of it.
fn learn(nets: &mut Nets, lesson: &Lesson, is_mirrored: bool, rate: f32) {
    let (stage, targets) = (lesson.stage(), [Some(f32::from(lesson.has_mate)), lesson.points]);
    let [mate, otherwise] = descend(&mut nets.large, &lesson.facts(), stage, targets, rate);
    let target = Some(chance(Odds { mate, otherwise }.in_all()));
    descend(&mut nets.small, &lesson.simple_facts(is_mirrored), stage, [target], SMALL_NET_RATE * rate);
}

/// One step of gradient descent on the cross-entropy, toward the chances that are given. It returns the outputs before the step.
fn descend<const UNITS: usize, const OUTPUTS: usize>(
    net: &mut Net<UNITS, OUTPUTS>,
    facts: &[u16],
    stage: usize,
    targets: [Option<f32>; OUTPUTS],
    rate: f32,
) -> [f32; OUTPUTS] {
    let (sums, mut change) = (net.sums(facts), Row([0.0; UNITS]));
    let outputs = net.outputs[stage].each_ref().map(|weights| sums.output(weights));
    for ((weights, target), output) in net.outputs[stage].iter_mut().zip(targets).zip(outputs) {
        let step = target.map_or(0.0, |target| 2.0 * rate * (target - chance(output)));
        for ((weight, change), sum) in weights.0.iter_mut().zip(&mut change.0).zip(sums.0) {
            let level = sum.clamp(0.0, 1.0);
            *change += if level < 1.0 { step * level * *weight } else { 0.0 };
            *weight += step * level * level;
        }
    }
    facts.iter().for_each(|&fact| net.facts[usize::from(fact)] += &change);
    outputs
}
