//! Direct questions to the tablebases.

use crate::board::Color;
use crate::problem::Problem;
use crate::problem::uci::read_plies;
use crate::rules::{Task, Turns};
use crate::search::endgame::{Endgames, Horizon, Probe};
use crate::search::{Cancel, Limits, Progress};

/// Tablebases that are kept from one question to the next.
#[derive(Default)]
pub struct Tables {
    endgames: Endgames,
    progress: Progress,
}

impl Tables {
    /// Whether a player wins after some plies in UCI from the position of a problem that asks for a forced win: within
    /// so many turns, counting the one that is then in progress, or with `None` in any number.
    pub fn wins(&self, problem: &Problem, line: &str, player: Color, turns: Option<u8>) -> Option<bool> {
        let (Task::Win(contest) | Task::Keys(contest)) = &problem.task else { return None };
        let (game, cancel) = (&contest.game, Cancel::default());
        let plies = if line.is_empty() { Vec::new() } else { read_plies(game, &contest.start, line)? };
        let state = game.after_line(&contest.start, &plies);
        let limits = &Limits::new(2, 4 << 30, &self.progress, &cancel);
        let probe = Probe { endgames: &self.endgames, game, limits, saving: 0 }.insisting();
        let horizon = turns.map_or(Horizon::Ever, |turns| Horizon::Within(Turns(turns)));
        probe.wins(&state, player, horizon).expect("nothing stops it")
    }
}
