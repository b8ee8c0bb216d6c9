//! How the engine judges a position: by the nets where a game has them, and otherwise by weighted features.

use super::net::{Nets, Odds};
use super::{Node, Value, Weights};
use crate::board::Color;
use crate::rules::Game;

/// One way to judge the positions of a game.
#[derive(Clone, Copy)]
pub enum Evaluation<'a> {
    Weighted(&'a Weights),
    Nets(&'a Nets),
}

/// A position that the value net judges takes as long as so many nodes.
pub const JUDGED_NODES: u64 = 5;

impl Evaluation<'_> {
    /// The best that there is for a game.
    pub fn of(game: &Game) -> Evaluation<'static> {
        Nets::of(game).map_or_else(|| Evaluation::Weighted(Weights::of(game)), Evaluation::Nets)
    }

    /// The value of a node for a player. If a turn is in progress, it must be his.
    #[inline]
    pub fn value(self, game: &Game, node: &Node, us: Color) -> Value {
        let state = &node.state;
        let value = match (self, self.odds(game, node)) {
            (_, Some(odds)) if game.chooser(state) == us => Value::of_odds(odds.in_all()),
            (_, Some(odds)) => -Value::of_odds(odds.in_all()),
            (Evaluation::Weighted(weights), None) => weights.value(game, state, us),
            (Evaluation::Nets(nets), None) => Value::of_odds(nets.rest(game, state)),
        };
        node.faded(game, value)
    }

    /// The chooser's odds at the start of a turn, if the nets judge.
    #[inline]
    pub fn odds(self, game: &Game, node: &Node) -> Option<Odds> {
        let (Evaluation::Nets(nets), true) = (self, node.state.starts_turn()) else { return None };
        Some(nets.odds(game, &node.state))
    }
}
