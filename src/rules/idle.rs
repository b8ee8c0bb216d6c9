//! The ten-turn rule: ten turns in a row with no capture and no pawn move draw a progressive game, unless a player
//! can force mate.

use super::game::Turning;
use super::{Game, State, Turn};
use crate::board::{Ply, Role};

const IDLE_TURNS: u16 = 10;

/// How long a game has gone without a capture or a pawn move. It is no part of [`State`], because the rule never
/// cuts a search for a forced mate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdleCount {
    /// In whole turns.
    pub turns: u16,
    /// In plies, which is the clock of a FEN.
    pub plies: u16,
    /// The turn in progress has had a capture or a pawn move.
    is_eventful: bool,
}

impl IdleCount {
    /// The count at the start of a series, from a FEN's clock. A series that a check cut short had fewer plies than its
    /// number, so the turns may be too few, but are never too many.
    pub fn of_clock(plies: u16, series: Turn) -> IdleCount {
        let mut left = plies;
        let turns = (1..series.0).rev().map_while(|length| left.checked_sub(length).map(|rest| left = rest));
        IdleCount { turns: turns.count() as u16, plies, is_eventful: false }
    }

    /// The count after a legal ply that leads from `state` to `next`.
    #[inline]
    pub fn after(self, state: &State, ply: Ply, next: &State) -> IdleCount {
        let is_idle = ply.role != Role::Pawn && state.position.victim(state.mover, ply).is_none();
        let is_eventful = self.is_eventful || !is_idle;
        IdleCount {
            turns: if is_eventful { 0 } else { self.turns + u16::from(next.starts_turn()) },
            plies: if is_idle { self.plies.saturating_add(1) } else { 0 },
            is_eventful: is_eventful && !next.starts_turn(),
        }
    }
}

impl Game {
    /// Whether this game has the ten-turn rule.
    pub fn counts_idle_turns(&self) -> bool {
        self.turning == Turning::Progressive
    }

    /// Whether the rule draws the game now, unless a player can force a win.
    pub fn is_idle_too_long(&self, idle: IdleCount) -> bool {
        self.counts_idle_turns() && idle.turns >= IDLE_TURNS
    }
}
