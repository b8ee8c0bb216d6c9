//! A state of a game, with the part of its past that can draw it.

use super::Value;
use crate::board::Ply;
use crate::rules::{Game, IdleCount, State};

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub state: State,
    pub idle: IdleCount,
}

/// Each idle turn takes this percentage from a lead, so the leader makes progress before the draw is in sight.
const FADING: i32 = 6;

impl Node {
    /// A state that has no past.
    pub fn new(state: State) -> Node {
        Node { state, idle: IdleCount::default() }
    }

    /// The node after a legal ply.
    #[inline]
    pub fn after(&self, game: &Game, ply: Ply) -> Node {
        let state = game.after(&self.state, ply);
        Node { state, idle: self.idle.after(&self.state, ply, &state) }
    }

    /// What is left of the value that the position has in itself.
    #[inline]
    pub fn faded(&self, game: &Game, value: Value) -> Value {
        match game.counts_idle_turns() {
            true if game.is_idle_too_long(self.idle) => Value::DRAW,
            true => value.percent(100 - FADING * i32::from(self.idle.turns)),
            false => value,
        }
    }

    pub fn after_line(&self, game: &Game, line: &[Ply]) -> Node {
        line.iter().fold(*self, |node, &ply| node.after(game, ply))
    }
}
