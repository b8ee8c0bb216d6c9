//! The games played in series, and the rule words that name them.

use std::{fmt, str::FromStr};

use super::{Goal, Order, Schedule, player_name};
use crate::board::{Color, Passing, Plies};

/// A game in which series `n` has `n` plies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Game {
    /// Only the last ply of a series may give check.
    #[default]
    Italian,
    /// A check ends the series.
    Scottish,
    /// Progressive Orthodox Chess: colours alternate, and one player chooses for both.
    Poc,
}

/// Each game's first word is the one that is printed.
const WORDS: [(&str, Game); 4] =
    [("italian", Game::Italian), ("scottish", Game::Scottish), ("poc", Game::Poc), ("007", Game::Poc)];

impl Game {
    /// White has the odd series.
    fn player(series: Plies) -> Color {
        Color::from_white(series.0 % 2 == 1)
    }

    pub(super) fn usual_starter(self, series: Plies) -> Color {
        match self {
            Game::Poc => Color::from_white(series.0 % 4 < 2),
            _ => Game::player(series),
        }
    }

    pub(super) fn schedule(self, series: Plies, starter: Color) -> Result<Schedule, String> {
        if self != Game::Poc {
            let shortest = if self == Game::Italian { series } else { Plies(1) };
            return Ok(Schedule {
                passing: Passing::WholeSeries,
                quiet_parries: self == Game::Italian,
                ..Schedule::orthodox(Order::Series, starter, Goal::Mate, shortest, series)
            });
        }
        let due = self.usual_starter(series);
        if starter != due {
            return Err(format!(
                "P.O.C. series {series} begins with a {due} man, but the position has {} to move",
                player_name(starter)
            ));
        }
        // The player mates with a man of his own, so the length has one parity.
        let player = Game::player(series);
        let shortest = if starter == player { 1 } else { 2 };
        let longest = series.0 - (series.0 - shortest) % 2;
        Ok(Schedule::orthodox(Order::Alternate, player, Goal::Mate, Plies(shortest), Plies(longest)))
    }
}

impl FromStr for Game {
    type Err = String;

    /// Reads rule words joined by commas.
    fn from_str(text: &str) -> Result<Game, String> {
        let mut chosen: Option<Game> = None;
        for word in text.split(',').map(str::trim) {
            let Some(&(_, game)) = WORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) else {
                let known = WORDS.map(|(name, _)| name).join(", ");
                return Err(format!("unknown rule word `{word}`: the words are {known}"));
            };
            if let Some(other) = chosen.replace(game).filter(|&other| other != game) {
                return Err(format!("the rule words `{other}` and `{word}` contradict each other"));
            }
        }
        Ok(chosen.unwrap_or_default())
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        WORDS.iter().find(|(_, game)| game == self).map_or(Ok(()), |(name, _)| f.write_str(name))
    }
}
