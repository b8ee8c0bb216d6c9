//! The play of a composed problem in which the other side moves first: the set play, and what follows the key.

use super::fen::{Fen, passable, write_board};
use super::{Fields, InputError, Problem, Question};
use crate::board::{Color, Position};
use crate::rules::{Contest, Laws, State, Stipulation, Task, Turn};

impl Problem {
    /// The state in which the set play starts, unless a check leaves the first side no move to leave out.
    pub(crate) fn set_start(&self) -> Option<State> {
        let (mut start, position) = (self.start.passed(), &self.start.position);
        let rooks = position.castling(Color::White) | position.castling(Color::Black);
        let passed = self.set_passed & passable(position.men(), start.mover);
        start.position = Position::new(*position.men(), rooks, passed);
        (!position.in_check(self.start.mover)).then_some(start)
    }

    /// Its set play as a problem of its own, if that is asked for, as by `h#2*`, and the play is cooperative.
    /// [`read_problems`](crate::read_problems) gives it before the problem itself.
    pub fn set_play(&self) -> Option<Problem> {
        let Question::Composed(stipulation) = self.question else { return None };
        let (set, start) = (stipulation.set_play().filter(|_| self.has_set_play)?, self.set_start()?);
        let (men, Fields { id, author, source, .. }) = (start.position.men(), self.fields.clone());
        let rooks = start.position.castling(Color::White) | start.position.castling(Color::Black);
        let fields = Fields {
            id: Some(id.map_or("set play".into(), |id| id + " set play")),
            fen: Some(write_board(men, start.mover, rooks, start.position.passed(!start.mover))),
            stip: Some(set.to_string()),
            author,
            source,
            ..Fields::default()
        };
        let borrowed_text = self.solution_text().map(|it| (it.text.into(), it.is_shared));
        let problem = Problem::new(fields, Question::Composed(set), start).ok()?;
        Some(Problem {
            borrowed_text,
            is_set_play: true,
            is_duplex: self.is_duplex,
            letters: self.letters,
            has_chosen_letters: self.has_chosen_letters,
            ..problem
        })
    }

    /// The problem of fields whose position is that after the key.
    pub(super) fn after_key(mut fields: Fields, stipulation: Stipulation) -> Result<Problem, InputError> {
        let fen = Fen::parse(fields.fen.as_deref().unwrap_or_default())?;
        let defender = fen.side.unwrap_or(Color::Black);
        let position = fen.position(defender, &Laws::ORTHODOX);
        let position = position.map_err(|why| InputError::new(format!("impossible position: {why}")))?;
        let contest = match stipulation.task(position, !defender) {
            Task::Keys(contest) if contest.within.get() > 1 => contest,
            _ => return Err(InputError::new(format!("`{stipulation}` has no play after the key"))),
        };
        let start = State::new(position, defender, Turn::FIRST);
        let task = Task::Win(Contest { start, within: contest.within.less_one(), ..contest });
        // No reader takes this for the whole problem.
        fields.stip = Some(format!("{stipulation} after the key"));
        Ok(Problem::of_task(fields, Question::Composed(stipulation), start, task))
    }

    pub(crate) fn is_after_key(&self) -> bool {
        self.is_composed() && matches!(self.task, Task::Win(_))
    }
}
