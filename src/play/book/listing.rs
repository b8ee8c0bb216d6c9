//! A book's lines, as a tree and as a game record.

use serde::Serialize;

use super::{Book, BookTurn};
use crate::game::record::RecordedLine;
use crate::game::{GameRecord, Player, Position};
use crate::play::annotation::judged;
use crate::problem::{InputError, Problem};
use crate::rules::State;
use crate::solve::Solution;

/// One turn of a book, with all that follows it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BookLine {
    /// Who chooses it.
    pub player: Player,
    /// Its plies.
    #[serde(flatten)]
    pub line: Solution,
    /// The book's judgement, in pawns for that player, on the scale of a [`Candidate`](crate::Candidate)'s.
    pub score: f64,
    /// The next turns, the best first. There are none if the position after it has not been analysed.
    pub replies: Vec<BookLine>,
}

impl BookLine {
    /// Its score in words.
    pub fn judgement(&self) -> String {
        judged(self.score)
    }

    /// How many analysed positions its score rests on, besides the one before it.
    pub fn positions(&self) -> usize {
        usize::from(!self.replies.is_empty()) + self.replies.iter().map(BookLine::positions).sum::<usize>()
    }
}

impl Book {
    /// Its turns in a problem's position, the best first. There are none if it has not analysed that position.
    pub fn lines(&self, problem: &Problem) -> Result<Vec<BookLine>, InputError> {
        self.line_to(problem).map(|_| self.lines_from(&problem.start))
    }

    fn lines_from(&self, state: &State) -> Vec<BookLine> {
        let line = |turn: &BookTurn| BookLine {
            player: Player::of(self.game.chooser(state)),
            line: Solution::of_turn(&self.game, state, &turn.plies),
            score: turn.value.pawns(),
            replies: self.lines_from(&turn.end),
        };
        self.page(state).into_iter().flat_map(|page| &page.turns).map(line).collect()
    }

    /// The game that leads to a problem and goes on with the book's best line. Every other line is a variation, and each turn has
    /// its score as a comment.
    pub fn record(&self, problem: &Problem) -> Result<GameRecord, InputError> {
        let mut record = GameRecord::of_plies(Position::initial(&self.rules()), self.line_to(problem)?);
        record.tags.insert("Event".into(), "opening book".into());
        record.main.plies.extend(self.recorded(&problem.start).plies);
        Ok(record)
    }

    fn recorded(&self, state: &State) -> RecordedLine {
        let player = Player::of(self.game.chooser(state));
        let mut lines = self.page(state).into_iter().flat_map(|page| &page.turns).map(|turn| {
            let mut line = RecordedLine::from_iter(turn.plies.iter().copied());
            line.last_comment().add(&format!("{} for {player}", judged(turn.value.pawns())));
            line.plies.extend(self.recorded(&turn.end).plies);
            line
        });
        let Some(mut best) = lines.next() else { return RecordedLine::default() };
        best.plies[0].variations.extend(lines);
        best
    }
}
