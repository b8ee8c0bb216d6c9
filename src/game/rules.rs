//! The rules of a game, as a user sees them.

use std::{fmt, str::FromStr};

use serde::Serialize;

use crate::board::Color;
use crate::problem::InputError;
use crate::rules::{Game, RuleWord, Turn, player_name};

/// One of the two players, or the colour of his men.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// He has the first series.
    White,
    /// He has the second.
    Black,
}

impl Player {
    pub(crate) fn of(color: Color) -> Player {
        color.fold_wb(Player::White, Player::Black)
    }
}

/// `White` or `Black`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(player_name(Color::from_white(*self == Player::White)))
    }
}

/// A game, parsed from its rule words.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) game: Game,
    words: Vec<&'static RuleWord>,
}

impl Rules {
    /// Its words, as they were given.
    pub fn words(&self) -> &[&'static RuleWord] {
        &self.words
    }

    /// Each turn of a game from the initial array: its name, who is due to choose it, and the colour of each
    /// of its plies.
    pub fn turns(&self) -> impl Iterator<Item = (String, Player, Vec<Player>)> {
        (1..=self.game.last_turn().0).map(Turn).map(|turn| {
            let (chooser, colors) = self.game.choosers(turn);
            (self.game.turn_name(turn), Player::of(chooser), colors.into_iter().map(Player::of).collect())
        })
    }
}

impl FromStr for Rules {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Rules, InputError> {
        let words = RuleWord::parse_all(text).map_err(InputError::new)?.into_iter().map(|(word, _)| word);
        Ok(Rules { game: text.parse().map_err(InputError::new)?, words: words.collect() })
    }
}

/// Its words, joined by commas.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.fmt(f)
    }
}
