//! Bill Taylor's table for Progressive Orthodox Chess: as he published it, and as the rules give it.

use serde::Serialize;

use super::{Game, Turn};
use crate::board::Color;

/// His game, and then those with which he compares it.
pub const GAMES: [&str; 3] = ["poc", "italian", "scottish"];

/// His game.
pub fn game() -> Game {
    GAMES[0].parse().expect("it is a rule word")
}

/// What the plies of one series are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// The plies of white men.
    pub white_men: usize,
    /// The plies of black men.
    pub black_men: usize,
    /// The player's plies with his own men.
    pub mate_moves: usize,
    /// His plies with the opponent's men, not counting one that ends the series.
    pub helps: usize,
}

const PUBLISHED: [[usize; 4]; 8] = [
    [1, 0, 1, 0],
    [1, 1, 1, 0],
    [1, 2, 1, 1],
    [2, 2, 2, 1],
    [3, 2, 3, 2],
    [3, 3, 3, 2],
    [3, 4, 3, 3],
    [4, 4, 4, 3],
];

pub fn published(series: Turn) -> Option<Budget> {
    let &[white_men, black_men, mate_moves, helps] = PUBLISHED.get(series.get() - 1)?;
    Some(Budget { white_men, black_men, mate_moves, helps })
}

/// The player of a series, and its plies counted from the game's own schedule.
pub fn derived(game: &Game, series: Turn) -> (Color, Budget) {
    let (player, colors) = game.choosers(series);
    let count = |colors: &[Color], color| colors.iter().filter(|&&other| other == color).count();
    let budget = Budget {
        white_men: count(&colors, Color::White),
        black_men: count(&colors, Color::Black),
        mate_moves: count(&colors, player),
        helps: count(&colors[..colors.len() - 1], !player),
    };
    (player, budget)
}
