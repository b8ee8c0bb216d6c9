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
    pub(crate) fn color(self) -> Color {
        Color::from_white(self == Player::White)
    }

    pub(crate) fn of(color: Color) -> Player {
        color.fold_wb(Player::White, Player::Black)
    }

    /// The other player.
    pub fn opponent(self) -> Player {
        if self == Player::White { Player::Black } else { Player::White }
    }
}

/// `White` or `Black`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(player_name(self.color()))
    }
}

/// The result of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameResult {
    /// This player has won.
    Win(Player),
    /// It is drawn.
    Draw,
    /// It is not over.
    #[default]
    Open,
}

/// As PGN writes it.
impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            GameResult::Win(Player::White) => "1-0",
            GameResult::Win(Player::Black) => "0-1",
            GameResult::Draw => "1/2-1/2",
            GameResult::Open => "*",
        })
    }
}

/// From PGN's form, and others that people type, such as `1:0` and `½-½`.
impl FromStr for GameResult {
    type Err = InputError;

    fn from_str(text: &str) -> Result<GameResult, InputError> {
        match text.replace(':', "-").as_str() {
            "1-0" => Ok(GameResult::Win(Player::White)),
            "0-1" => Ok(GameResult::Win(Player::Black)),
            "1/2-1/2" | "1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" => Ok(GameResult::Draw),
            "*" => Ok(GameResult::Open),
            _ => Err(InputError::new(format!("`{text}` is no result, such as 1-0 or 1/2-1/2"))),
        }
    }
}

/// A game, parsed from its rule words.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(crate) game: Game,
}

impl Rules {
    /// Its words, as they were given.
    pub fn words(&self) -> Vec<&'static RuleWord> {
        RuleWord::parse_all(&self.to_string()).into_iter().flatten().map(|(word, _)| word).collect()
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
        Ok(Rules { game: text.parse().map_err(InputError::new)? })
    }
}

/// Its words, joined by commas.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.fmt(f)
    }
}
