//! A moment in a game, and the counting of turns.

use std::{fmt, str::FromStr};

use serde::Serialize;

use super::MAX_PLIES;
use super::fibonacci::Shields;
use crate::board::{Color, Key, Plies, Position};

/// The number of a turn in its game, from 1: the series' number, or in Fibonacci chess the ply's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Turn(pub(crate) u16);

impl Turn {
    pub(crate) const FIRST: Turn = Turn(1);

    /// The number itself.
    pub fn get(self) -> usize {
        usize::from(self.0)
    }

    /// The plies of all the series before this one, if each is played in full.
    pub(crate) fn plies_before(self) -> usize {
        self.get() * (self.get() - 1) / 2
    }

    /// The turn of a colour's ply on an orthodox move number, where each turn is one ply.
    pub(crate) fn of_move(number: u16, mover: Color) -> Turn {
        Turn(2 * number - u16::from(mover.is_white()))
    }

    /// The reverse of [`Turn::of_move`].
    pub(crate) fn move_number(self) -> u16 {
        self.0.div_ceil(2)
    }
}

/// The series of this number.
impl TryFrom<usize> for Turn {
    type Error = String;

    fn try_from(series: usize) -> Result<Turn, String> {
        let turn = (1..=MAX_PLIES.get()).contains(&series).then_some(Turn(series as u16));
        turn.ok_or_else(|| format!("a series must be from 1 to {MAX_PLIES}, not {series}"))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A number of turns, of both players together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Turns(pub(crate) u8);

impl Turns {
    /// The most that a search can look ahead.
    pub(crate) const MOST: Turns = Turns(250);

    /// The number itself.
    pub fn get(self) -> usize {
        usize::from(self.0)
    }

    /// What is left after one more turn.
    #[inline]
    pub(crate) fn less_one(self) -> Turns {
        Turns(self.0 - 1)
    }
}

impl FromStr for Turns {
    type Err = String;

    fn from_str(text: &str) -> Result<Turns, String> {
        let turns = text.parse().ok().map(Turns).filter(|turns| (Turns(1)..=Turns::MOST).contains(turns));
        turns.ok_or_else(|| {
            format!("the turns must be a whole number from 1 to {}, not `{text}`", Turns::MOST)
        })
    }
}

impl fmt::Display for Turns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// All that the rest of a game depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub position: Position,
    /// The colour of the man that moves next.
    pub mover: Color,
    pub turn: Turn,
    /// The plies of this turn so far.
    pub played: Plies,
    pub(super) shields: Shields,
    /// The last ply reached a problem's goal, where the position alone does not show that.
    pub(super) is_decided: bool,
}

impl State {
    /// The state at the start of a turn.
    pub fn new(position: Position, mover: Color, turn: Turn) -> State {
        State { position, mover, turn, played: Plies(0), shields: Shields::default(), is_decided: false }
    }

    #[inline]
    pub fn starts_turn(&self) -> bool {
        self.played.0 == 0
    }

    pub fn shielded(&self) -> crate::board::Bitboard {
        self.shields.layers().into_iter().flatten().collect()
    }

    /// The state if the mover left out his ply, by which a threat is found.
    pub fn passed(&self) -> State {
        State { position: self.position.skip(), mover: !self.mover, ..*self }
    }

    /// As text, what the state holds beyond a FEN of four fields.
    pub fn remainder(&self) -> String {
        let marked = [self.position.marks()].into_iter().chain(self.shields.layers());
        let marked = Vec::from_iter(marked.map(|men| format!("{:x}", men.0))).join("/");
        format!("turn {}, ply {}, marks {marked}", self.turn, self.played.0 + 1)
    }

    /// Its key in the table. It cannot clash with the key of a position and its plies left, since the turn is mixed
    /// in as a larger number than any count of plies.
    #[inline]
    pub fn key(&self) -> Key {
        let number = u32::from(self.turn.0) << 11 | u32::from(self.played.0) << 1 | self.mover as u32;
        self.shields.mark(self.position.key().with(number | u32::from(self.is_decided) << 31))
    }
}
