//! A game record played through: its turns and its result.

use super::{IdleTurns, Remarks};
use crate::board::Ply;
use crate::game::{GameRecord, GameResult, Player, Position};
use crate::search::engine::Node;
use crate::solve::{Solution, Solver};

/// The main line of a game, turn by turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The game.
    pub record: GameRecord,
    /// Its turns. The last may be unfinished.
    pub turns: Vec<PlayedTurn>,
    /// The position after them.
    pub end: Position,
    /// What the ten-turn rule says of that position, if it comes into question.
    pub idle_turns: Option<IdleTurns>,
    /// The index in `turns` of the one that lost the game, if [`Replay::analysed`] found one. It is the loser's last
    /// turn that had a way out: every later turn of his is proved to have had none.
    pub decisive: Option<usize>,
    /// If the search for that turn was cut short, the index of the one at which it stopped. The game is proved lost after it.
    pub lost_by: Option<usize>,
}

/// One turn of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayedTurn {
    /// The position before it.
    pub start: Position,
    /// Its plies.
    pub line: Solution,
    /// The position after it.
    pub end: Position,
    /// What [`Replay::analysed`] found.
    pub remarks: Remarks,
    pub(crate) plies: Vec<Ply>,
}

impl Replay {
    /// Plays through a game. The solver is used only if the game ends in ten idle turns.
    pub fn of(solver: &Solver, record: &GameRecord) -> Replay {
        let (mut start, mut end) = (record.start.clone(), record.start.clone());
        let (mut turns, mut plies, line) = (Vec::new(), Vec::new(), record.line());
        for (place, &ply) in line.iter().enumerate() {
            plies.push(ply);
            end = end.after(ply);
            if end.state.starts_turn() || place + 1 == line.len() {
                let (start, plies) = (std::mem::replace(&mut start, end.clone()), std::mem::take(&mut plies));
                let line = Solution::of_turn(&start.game, &start.state, &plies);
                turns.push(PlayedTurn { start, line, end: end.clone(), remarks: Remarks::default(), plies });
            }
        }
        Replay {
            record: record.clone(),
            turns,
            idle_turns: IdleTurns::at(solver, &end),
            end,
            decisive: None,
            lost_by: None,
        }
    }

    /// The result by the rules, which know no resignation. [`GameRecord::result`] is what the players say.
    pub fn result(&self) -> GameResult {
        if self.idle_turns.is_some_and(IdleTurns::is_draw) { GameResult::Draw } else { self.end.result() }
    }

    /// Whether some search of the analysis was cut short.
    pub fn is_cut_short(&self) -> bool {
        self.turns.iter().any(|turn| turn.remarks.is_cut_short)
    }
}

impl PlayedTurn {
    /// Such as `series 5` or `move 8`.
    pub fn name(&self) -> String {
        self.start.game.turn_name(self.start.state.turn)
    }

    /// Who chose it.
    pub fn player(&self) -> Player {
        self.start.chooser()
    }

    pub(crate) fn node(&self) -> Node {
        Node { state: self.start.state, idle: self.start.idle }
    }
}
