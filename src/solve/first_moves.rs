//! What a search for every key has learnt of each first move, when it was cut short.

use serde::Serialize;

use super::{Report, Solution};
use crate::rules::{Contest, Turns};
use crate::search::Trial;

/// A first move of a direct problem or a selfmate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move.
    #[serde(flatten)]
    pub line: Solution,
    /// What is proved of it.
    #[serde(rename = "status")]
    pub standing: Standing,
    /// If it is refuted, a reply that holds out. There is none if the move ends the play or is the last.
    pub refutation: Option<Solution>,
    /// It does not win within so many turns, counting itself.
    pub safe_for: Turns,
}

/// Whether a first move solves its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// It does.
    Key,
    /// It does not.
    Refuted,
    /// Neither is proved.
    Open,
}

impl FirstMove {
    pub(crate) fn new(Contest { game, start, within, .. }: &Contest, trial: &Trial) -> FirstMove {
        let standing = match trial.won {
            Some(_) => Standing::Key,
            None if trial.safe_for == *within => Standing::Refuted,
            None => Standing::Open,
        };
        let reply = |ply| Solution::of_turn(game, &game.after(start, trial.ply), &[ply]).numbered(1);
        let line = Solution::of_turn(game, start, &[trial.ply]).numbered(0);
        // A reply that held out against a shorter length refutes nothing.
        let refutation = trial.refutation.filter(|_| standing == Standing::Refuted).map(reply);
        FirstMove { line, standing, refutation, safe_for: trial.safe_for }
    }
}

impl Report {
    /// If a search for every key ran out of time or memory or was cancelled, each first move. Otherwise none.
    pub fn first_moves(&self) -> &[FirstMove] {
        self.forced.as_ref().map_or(&[], |forced| &forced.first_moves)
    }
}
