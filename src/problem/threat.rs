//! The questions that a turn raises: what the opponent threatens, and whether he wins after it.

use super::uci::write_line;
use super::validated::contest;
use super::{Fields, InputError, Problem};
use crate::board::Ply;
use crate::game::Player;
use crate::rules::{Contest, Task, player_name};

impl Problem {
    /// The win that whoever has this turn must prevent: within the problem's `within`, or else by the end of
    /// the opponent's next run.
    pub(crate) fn threat(&self) -> Result<Contest, InputError> {
        let game = self.game()?;
        let threat = || {
            let us = game.chooser(&self.start);
            if game.outcome(&self.start).is_some() {
                return Err("the game is already over".into());
            }
            if self.named_player().is_some_and(|player| player != us) {
                return Err(format!("it is {}'s turn, so only he can defend", player_name(us)));
            }
            let (game, within) = match self.fields.within {
                Some(within) => (game.clone(), within),
                None => game.until_safe(&self.start),
            };
            contest(&game, &self.start, !us, within)
        };
        threat().map_err(|why: String| InputError::new(why).of(self.fields.id.clone()))
    }

    /// The question whether a player wins after a legal line of this problem's game.
    pub(crate) fn after_line(&self, line: &[Ply], contest: Contest) -> Problem {
        let moves = format!("{} {}", self.fields.moves.as_deref().unwrap_or_default(), write_line(line));
        let fields = Fields {
            moves: Some(moves.trim().into()),
            series: self.fields.series.filter(|_| self.fields.fen.is_some()),
            player: Some(Player::of(contest.player)),
            within: Some(contest.within),
            solutions: None,
            solution: None,
            ..self.fields.clone()
        };
        let (question, start) = (self.question.clone(), contest.start);
        Problem::of_task(fields, question, start, Task::Win(contest))
    }
}
