//! The problems that are made from another: after a turn, or without a man.

use super::fen::{Fen, passable, rooks_at_home, write_board};
use super::problem::contest;
use super::proof::write_line;
use super::{Fields, InputError, Problem, Score};
use crate::board::{Color, Ply, Square};
use crate::rules::{Contest, Laws, Task, Turns, player_name};

impl Problem {
    /// The win that whoever has this turn must prevent: within the problem's `within`, or else by the end of
    /// the next turn.
    pub(crate) fn threat(&self) -> Result<Contest, InputError> {
        let game = self.game()?;
        let threat = || {
            let us = game.chooser(&self.start);
            if game.outcome(&self.start).is_some() {
                return Err("the game is already over".into());
            }
            if self.fields.player()?.is_some_and(|player| player != us) {
                return Err(format!("it is {}'s turn, so only he can defend", player_name(us)));
            }
            contest(game, &self.start, !us, self.fields.within()?.unwrap_or(Turns(2)))
        };
        threat().map_err(|why: String| InputError::new(why).of(self.fields.id.clone()))
    }

    /// The question whether a proposed turn loses: can the opponent then win in the next turn, or in the rest
    /// of the problem's `within`? The turn is written as in a game score, and must be whole.
    pub fn after_turn(&self, turn: &str) -> Result<Problem, InputError> {
        let threat = self.threat()?;
        let line = Score::read_turn(&threat.game, &self.start, turn, self.fields.language.as_deref())
            .map_err(|error| error.of(self.fields.id.clone()))?;
        let (start, within) = (threat.game.after_line(&self.start, &line), threat.within.less_one());
        Ok(self.after_line(&line, Contest { start, within, ..threat }))
    }

    /// The question whether a player wins after a legal line of this problem's game.
    pub(crate) fn after_line(&self, line: &[Ply], contest: Contest) -> Problem {
        let moves = format!("{} {}", self.fields.moves.as_deref().unwrap_or_default(), write_line(line));
        let fields = Fields {
            moves: Some(moves.trim().into()),
            series: self.fields.series.clone().filter(|_| self.fields.fen.is_some()),
            player: Some(contest.player.to_string()),
            within: Some(contest.within.to_string()),
            solutions: None,
            solution: None,
            ..self.fields.clone()
        };
        Problem {
            fields,
            intended: None,
            has_set_play: false,
            is_duplex: false,
            question: self.question.clone(),
            start: contest.start,
            task: Task::Win(contest),
        }
    }

    /// The same problem without the man on a square, if that is a possible one.
    pub(crate) fn without(&self, square: Square) -> Option<Problem> {
        let (position, mut men) = (&self.start.position, *self.start.position.men());
        men.toggle(men.piece_at(square)?, square);
        let rooks = (position.castling(Color::White) | position.castling(Color::Black)) & rooks_at_home(&men);
        let passed = position.passed(!self.start.mover) & passable(&men, self.start.mover);
        let text = write_board(&men, self.start.mover, rooks, passed);
        let laws = self.game().map_or(Laws::ORTHODOX, |game| game.laws);
        let mut start = self.start;
        start.position = Fen::parse(&text).ok()?.position(start.mover, &laws).ok()?;
        start.position.set_marks(position.marks().without(square));
        Problem::new(self.fields.clone(), self.question.clone(), start).ok()
    }
}
