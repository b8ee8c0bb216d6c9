//! Fits the weights of the engine's evaluation by self-play. `docs/engine.md` gives the method.
//!
//! ```sh
//! cargo run --release --example fit -- src/search/engine/weights.csv --rules english
//! ```

use std::path::PathBuf;
use std::{fs, io};

use clap::Parser;
use rayon::prelude::*;
use seriatim::Rules;
use seriatim::internals::engine::{Example, FEATURES, Weights, examples, expectation, kind, pair};
use seriatim::internals::training;

/// Improves the weights of one kind of game in a file, by self-play.
#[derive(Parser)]
struct Args {
    /// The table of weights, which is rewritten
    file: PathBuf,
    /// A game to play; repeat the flag for more of the same kind
    #[arg(long, required = true)]
    rules: Vec<Rules>,
    /// How many times to play and fit
    #[arg(long, default_value_t = 3)]
    generations: u64,
    /// The games of each generation
    #[arg(long, default_value_t = 300)]
    games: u64,
    /// The nodes for each turn
    #[arg(long, default_value_t = 30_000)]
    nodes: u64,
    /// The pairs of games in which the new weights then meet the old
    #[arg(long, default_value_t = 50)]
    pairs: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// How hard each weight is pulled toward its old value, per square pawn. It keeps a feature that the games seldom
/// show from a wild weight.
const RIDGE: f64 = 10.0;

const NEWTON_STEPS: usize = 8;

fn main() -> io::Result<()> {
    let args = Args::parse();
    let (table, rules) =
        (fs::read_to_string(&args.file)?, Vec::from_iter(args.rules.iter().map(Rules::to_string)));
    if let Some(other) = args.rules.iter().find(|rules| training::trained(rules).is_some()) {
        return Err(io::Error::other(format!("nets judge `{other}`, and the example `train` makes those")));
    }
    let column = kind(&rules[0]);
    if let Some(other) = rules.iter().find(|other| kind(other) != column) {
        return Err(io::Error::other(format!("`{other}` has other weights than `{}`", rules[0])));
    }
    let game = |number: u64| &rules[number as usize % rules.len()];
    let old = Weights::parse(&table)[column].clone();
    let (mut weights, mut all) = (old.clone(), Vec::new());
    for generation in 0..args.generations {
        let seeds = (0..args.games).into_par_iter().map(|game| args.seed << 32 | generation << 20 | game);
        let new: Vec<_> =
            seeds.flat_map_iter(|seed| examples(game(seed), &weights, args.nodes, seed)).collect();
        let before = error(&weights, &new);
        all.extend(new);
        weights = fitted(&old, &all);
        println!("generation {generation}: error {before:.4} on its new examples; {} in all", all.len());
    }
    let sides = [(&weights, args.nodes), (&old, args.nodes)];
    let points: f64 = (0..args.pairs).into_par_iter().map(|seed| pair(game(seed), sides, seed)).sum();
    println!("the new weights take {points} points of {} from the old", 2 * args.pairs);
    fs::write(&args.file, rewritten(&table, column, &weights))
}

fn predicted(weights: &[f32], example: &Example) -> f64 {
    expectation(weights.iter().zip(&example.terms).map(|(weight, term)| weight * term).sum())
}

/// The mean square of the errors, in points.
fn error(weights: &Weights, examples: &[Example]) -> f64 {
    let square = |example| (predicted(weights.0.as_flattened(), example) - example.points).powi(2);
    examples.iter().map(square).sum::<f64>() / examples.len() as f64
}

/// Logistic regression by Newton's method.
fn fitted(old: &Weights, examples: &[Example]) -> Weights {
    let (mut weights, size) = (old.clone(), 2 * FEATURES.len());
    let logits_per_pawn = (expectation(1.0) / expectation(-1.0)).ln();
    for _ in 0..NEWTON_STEPS {
        // Each row is one of the Hessian's, and then its part of the gradient.
        let mut rows = vec![vec![0.0; size + 1]; size];
        for example in examples {
            let points = predicted(weights.0.as_flattened(), example);
            for (row, &term) in rows.iter_mut().zip(&example.terms) {
                let term = f64::from(term) * logits_per_pawn;
                let curve = term * logits_per_pawn * (points * (1.0 - points)).max(0.02);
                row.iter_mut()
                    .zip(&example.terms)
                    .for_each(|(cell, &other)| *cell += curve * f64::from(other));
                row[size] += term * (example.points - points);
            }
        }
        for (place, row) in rows.iter_mut().enumerate() {
            row[place] += RIDGE;
            row[size] += RIDGE * f64::from(old.0.as_flattened()[place] - weights.0.as_flattened()[place]);
        }
        let steps = solved(rows);
        weights.0.as_flattened_mut().iter_mut().zip(steps).for_each(|(weight, step)| *weight += step as f32);
    }
    weights
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solved(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for place in 0..rows.len() {
        let pivot = Vec::from_iter(rows[place].iter().map(|cell| cell / rows[place][place]));
        for row in &mut rows {
            let factor = row[place];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        rows[place] = pivot;
    }
    rows.iter().map(|row| row[row.len() - 1]).collect()
}

/// The table with one kind's two columns replaced.
fn rewritten(table: &str, kind: usize, weights: &Weights) -> String {
    let mut rows = Vec::from_iter(table.lines().map(|row| Vec::from_iter(row.split(',').map(String::from))));
    for (side, weights) in weights.0.iter().enumerate() {
        for (row, weight) in rows[1..].iter_mut().zip(weights) {
            row[1 + 2 * kind + side] = format!("{weight:.2}");
        }
    }
    rows.iter().map(|row| row.join(",") + "\n").collect()
}
