//! All that the board's page can ask. In JSON a request is an object whose one key names the kind.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::{Job, Refusal, analysis, composing, files, game, tree};
use crate::formats::Draft;
use crate::search::Cancel;
use crate::solve::{Options, Solver};

/// A request that is answered at once.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Query {
    /// Read a file of games or problems.
    Open(files::Open),
    /// Write a collection with the user's changes.
    Save(files::Save),
    /// Play some plies after a game.
    Play(game::PlayPlies),
    /// Work out every position of a game and its variations.
    Show(tree::Show),
    /// Write a game as PGN.
    Pgn(tree::PageTree),
    /// Draw a position as SVG.
    Draw(game::Draw),
}

/// The answer to the [`Query`] of the same name.
#[derive(Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Answer {
    /// The file's games and problems, and what could not be read.
    Open(files::Opened),
    /// The file's bytes.
    Save(files::Saved),
    /// The position after each ply.
    Play(Box<game::Played>),
    /// The game with its positions.
    Show(tree::PageTree),
    /// The text.
    Pgn(tree::PgnText),
    /// The picture.
    Draw(game::Drawn),
}

impl Query {
    /// Answers it with one thread and little memory, which is enough to replay a game.
    pub fn answer(self, cancel: Cancel) -> Result<Answer, Refusal> {
        let (threads, memory) = (Some(NonZeroUsize::MIN), Options::LEAST_MEMORY);
        let solver = &Solver::new(Options { threads, memory, cancel, ..Options::default() });
        match self {
            Query::Open(request) => files::open(request).map(Answer::Open),
            Query::Save(request) => files::save(request).map(Answer::Save),
            Query::Play(request) => game::play(solver, request).map(|played| Answer::Play(played.into())),
            Query::Show(request) => tree::show(solver, request).map(Answer::Show),
            Query::Pgn(request) => tree::pgn(request).map(Answer::Pgn),
            Query::Draw(request) => game::draw(request).map(Answer::Draw),
        }
    }
}

/// A request that takes time. A [`Job`] runs it, and answers with [events](super::Event).
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Search {
    /// The best turns of a position, each time that they improve.
    Advice(analysis::AskAdvice),
    /// The mistakes of a game.
    Mistakes(game::PageGame),
    /// The puzzles of a game.
    Puzzles(analysis::AskPuzzles),
    /// The verdict on each part of one problem, with its lines.
    Verify(composing::Verify),
    /// A quick verdict on each problem of a collection.
    Verdicts(Vec<Draft>),
    /// The sound settings of an unsound problem.
    Mend(composing::Unsound),
}

impl Search {
    pub(super) fn run(self, job: &Job) -> Result<(), Refusal> {
        match self {
            Search::Advice(request) => analysis::advice(job, request),
            Search::Mistakes(game) => analysis::mistakes(job, game),
            Search::Puzzles(request) => analysis::puzzles(job, request),
            Search::Verify(request) => composing::verify(job, request),
            Search::Verdicts(drafts) => composing::verdicts(job, drafts),
            Search::Mend(request) => composing::mend(job, request),
        }
    }
}
