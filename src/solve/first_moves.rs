//! What a search for every key has learnt of each first move, when it was cut short.

use serde::Serialize;

use super::{Report, Solution};
use crate::game::Player;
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

/// How far a search for every key went before it was cut short. Both statements are proved, and both are about solutions
/// other than those that were found: another key, or a quicker win after a known key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// There is none in this many moves or fewer.
    pub moves: usize,
    /// There is none in which the defender has at most this many replies to each move after the first.
    pub replies: Option<u8>,
    /// The side that defends.
    #[serde(skip)]
    pub defender: Player,
}

impl Coverage {
    /// `None` if no first move is open.
    pub(crate) fn new(
        Contest { game, start, player, within }: &Contest,
        trials: &[Trial],
    ) -> Option<Coverage> {
        let open = || trials.iter().filter(|trial| trial.is_open(*within));
        let safe_for = open().map(|trial| trial.safe_for).min()?;
        Some(Coverage {
            moves: game.last_chance(start, *player, safe_for).get().div_ceil(2),
            replies: open().map(|trial| trial.circle).min().filter(|&replies| replies > 0),
            defender: Player::of(!*player),
        })
    }
}

impl Report {
    /// If a search for every key ran out of time or memory or was cancelled, how far it went.
    pub fn coverage(&self) -> Option<Coverage> {
        self.forced.as_ref()?.coverage
    }

    /// If a search for every key ran out of time or memory or was cancelled, each first move. Otherwise none.
    pub fn first_moves(&self) -> &[FirstMove] {
        self.forced.as_ref().map_or(&[], |forced| &forced.first_moves)
    }
}
