//! A state of a game, with the part of its past that can draw it.

use crate::board::{Ply, Role};
use crate::rules::{Game, State};

/// A state, and how long the game has gone without a capture or a pawn move.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub state: State,
    /// The whole turns in a row that had none.
    pub idle_turns: usize,
    /// The turn in progress has had one.
    is_eventful: bool,
}

impl Node {
    /// A state that has no past.
    pub fn new(state: State) -> Node {
        Node { state, idle_turns: 0, is_eventful: false }
    }

    /// Whether a legal ply neither takes nor moves a pawn.
    #[inline]
    pub fn is_idle(&self, ply: Ply) -> bool {
        ply.role != Role::Pawn && self.state.position.victim(self.state.mover, ply).is_none()
    }

    /// The node after a legal ply.
    #[inline]
    pub fn after(&self, game: &Game, ply: Ply) -> Node {
        let is_eventful = self.is_eventful || !self.is_idle(ply);
        let state = game.after(&self.state, ply);
        let idle_turns = if is_eventful { 0 } else { self.idle_turns + usize::from(state.starts_turn()) };
        Node { state, idle_turns, is_eventful: is_eventful && !state.starts_turn() }
    }

    pub fn after_line(&self, game: &Game, line: &[Ply]) -> Node {
        line.iter().fold(*self, |node, &ply| node.after(game, ply))
    }

    /// Whether the idle turns draw the game here, unless a player can force a win.
    pub fn is_idle_draw(&self, game: &Game) -> bool {
        game.idle_limit().is_some_and(|limit| self.idle_turns >= limit)
    }
}
