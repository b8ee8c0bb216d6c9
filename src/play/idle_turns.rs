//! The ten-turn rule in a game that was played. It draws only where it is proved that neither player can force mate.

use std::fmt;

use crate::board::Color;
use crate::game::{GameResult, Player, Position};
use crate::rules::{Game, Outcome, State, Turns};
use crate::search::endgame::{Fate, Probe, QUICK_MEN};
use crate::search::{Control, Prover};
use crate::solve::Solver;

/// A game has gone ten turns or more without a capture or a pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdleTurns {
    turns: u16,
    /// The end of the game with best play, if that is proved.
    proved: Option<Outcome>,
}

/// A forced win is sought so many turns ahead, and with so many nodes for each player.
const HORIZON: Turns = Turns(4);
const NODES: u64 = 200_000;

impl IdleTurns {
    /// `None` unless the rule comes into question at this position.
    pub(crate) fn at(solver: &Solver, position: &Position) -> Option<IdleTurns> {
        let Position { game, state, idle, .. } = position;
        (game.is_idle_too_long(*idle) && position.result() == GameResult::Open)
            .then(|| IdleTurns { turns: idle.turns, proved: proved_outcome(solver, game, state) })
    }

    /// Whether the rule draws the game.
    pub fn is_draw(self) -> bool {
        self.proved == Some(Outcome::Draw)
    }
}

/// How the game ends with best play, however long that takes, if it can be proved. A draw means that neither player
/// can ever force a win. The state may be in the middle of a series.
fn proved_outcome(solver: &Solver, game: &Game, state: &State) -> Option<Outcome> {
    // Only the quick tables are made for this, but too few men to mate with are recognised at any number.
    let fate = solver.with_control(solver.options.time_limit, |control| {
        let quick = control.probe(game, state, QUICK_MEN, 0).map(Probe::insisting);
        quick.or(control.probe(game, state, usize::MAX, 0))?.fate(state).ok()?
    });
    match fate {
        Some(Fate::Wins(winner, _)) => return Some(Outcome::Win(winner)),
        Some(Fate::Draw) => return Some(Outcome::Draw),
        None => {}
    }
    let within = game.turns_in_range(state, HORIZON);
    let can_win = |&player: &Color| {
        let wins = |control: &Control| Prover::new(game, player, control).least(state, within).win;
        matches!(solver.job_limits().with_budget(NODES, wins), Ok(Some(_)))
    };
    solver.on_threads(false, |_| [state.mover, !state.mover].into_iter().find(can_win).map(Outcome::Win))
}

/// A sentence for people, without its full stop.
impl fmt::Display for IdleTurns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} turns had no capture or pawn move", self.turns)?;
        match self.proved {
            Some(Outcome::Draw) => write!(f, ", and neither player can force a win"),
            Some(Outcome::Win(color)) => write!(f, ", but {} can force a win", Player::of(color)),
            None => write!(f, ". That is a draw only if neither player can force a win, which is not proved"),
        }
    }
}
