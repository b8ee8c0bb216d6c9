//! The evaluation of the games that have no nets: a weighted sum of the features. `examples/fit.rs` fits the weights and writes `weights.csv`.

use std::sync::LazyLock;

use super::Value;
use super::features::{Features, NAMES, features};
use crate::board::Color;
use crate::rules::{Game, Goal, State};

/// What each feature is worth to the player who has it, in pawns.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub Features);

/// The kinds of game that have weights of their own, each with two columns of the file.
const KINDS: usize = 4;

static FITTED: LazyLock<[Weights; KINDS]> = LazyLock::new(|| Weights::parse(include_str!("weights.csv")));

/// The share of what the rest of a series may gain that is counted before it is gained.
const HOPE: f32 = 0.65;

impl Weights {
    /// The fitted weights of a game.
    pub fn of(game: &Game) -> &'static Weights {
        &FITTED[Weights::kind(game)]
    }

    /// Which pair of columns serves a game.
    pub fn kind(game: &Game) -> usize {
        match game.goal {
            _ if !game.has_series() => 3,
            Goal::Sweep => 2,
            Goal::Stuck => 1,
            _ => 0,
        }
    }

    /// The weights of each kind, from a table in the form of `weights.csv`.
    pub fn parse(table: &str) -> [Weights; KINDS] {
        let mut all = std::array::from_fn(|_| Weights([[0.0; NAMES.len()]; 2]));
        for (feature, row) in table.lines().skip(1).enumerate() {
            let mut cells = row.split(',');
            assert_eq!(cells.next(), Some(NAMES[feature]), "the rows are the features, in order");
            for (column, cell) in cells.enumerate() {
                all[column / 2].0[column % 2][feature] = cell.parse().expect("a weight is a number");
            }
        }
        all
    }

    /// What the weights multiply at the start of a turn. The sum is for its chooser.
    #[cfg(feature = "internals")]
    pub fn terms(game: &Game, state: &State) -> Features {
        let [next, other] = features(game, state, game.chooser(state)).0;
        [next, other.map(|feature| -feature)]
    }

    /// The value of a state for a player. If a turn is in progress, it must be his.
    #[inline]
    pub fn value(&self, game: &Game, state: &State, us: Color) -> Value {
        let next = if state.starts_turn() { game.chooser(state) } else { !us };
        let (features, prospects) = features(game, state, next);
        let lead = self.sum(&features, 0) - self.sum(&features, 1);
        let hope = if game.goal == Goal::Stuck { 0.0 } else { HOPE * prospects };
        Value::of_pawns(if next == us { lead } else { -lead } + hope)
    }

    #[inline]
    fn sum(&self, features: &Features, side: usize) -> f32 {
        // Four sums side by side, since the compiler may not reorder one.
        let mut sums = [0.0; 4];
        for (index, (weight, feature)) in self.0[side].iter().zip(&features[side]).enumerate() {
            sums[index % 4] += weight * feature;
        }
        sums.iter().sum()
    }
}
