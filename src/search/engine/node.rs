//! A state of a game, with the part of its past that can draw it.

use crate::board::Ply;
use crate::rules::{Game, IdleCount, State};

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub state: State,
    pub idle: IdleCount,
}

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

    pub fn after_line(&self, game: &Game, line: &[Ply]) -> Node {
        line.iter().fold(*self, |node, &ply| node.after(game, ply))
    }
}
