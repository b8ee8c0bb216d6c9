//! Plies as UCI writes them.

use std::{fmt, str::FromStr};

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::InputError;
use crate::board::{Ply, Role, Square};
use crate::rules::{Game, State};

/// A ply as UCI writes it: `g1f3`, `e1g1` for castling, `e7e8n` for a promotion, `0000` for a skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Uci(ArrayString<5>);

impl Uci {
    pub(crate) fn new(ply: Ply) -> Uci {
        let mut text = ArrayString::new();
        if ply == Ply::SKIP {
            text.push_str("0000");
            return Uci(text);
        }
        let letters = square_letters(ply.from).into_iter().chain(square_letters(ply.to));
        letters.chain(ply.promotion().map(Role::char)).for_each(|letter| text.push(letter));
        Uci(text)
    }

    /// The squares that its man leaves and reaches, unless it is a skip.
    pub(crate) fn squares(&self) -> Option<(Square, Square)> {
        Some((self.0[..2].parse().ok()?, self.0[2..4].parse().ok()?))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// It need not be legal anywhere.
impl FromStr for Uci {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Uci, InputError> {
        let is_ply =
            |uci: &Uci| uci.squares().is_some() && ["", "n", "b", "r", "q", "k"].contains(&&uci.0[4..]);
        let uci = ArrayString::from(text).ok().filter(|text| text.is_ascii() && text.len() > 3).map(Uci);
        uci.filter(|uci| text == "0000" || is_ply(uci))
            .ok_or_else(|| InputError::new(format!("`{text}` is no ply in UCI, such as e2e4 or e7e8q")))
    }
}

impl fmt::Display for Uci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Uci {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Uci {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Uci, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

pub fn square_letters(square: Square) -> [char; 2] {
    [square.file().char(), square.rank().char()]
}

pub fn write_line(line: &[Ply]) -> String {
    Vec::from_iter(line.iter().map(|&ply| Uci::new(ply).to_string())).join(" ")
}

/// The plies of a line in UCI, if they are legal.
pub fn read_plies(game: &Game, start: &State, line: &str) -> Option<Vec<Ply>> {
    let mut state = *start;
    let read = |text| {
        let ply = game.find_ply(&state, |ply| Uci::new(ply).as_str() == text)?;
        state = game.after(&state, ply);
        Some(ply)
    };
    line.split(' ').map(read).collect()
}
