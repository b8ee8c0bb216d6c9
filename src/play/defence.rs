//! Safe series: what a player can play so as not to lose in the next turn.

use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use crate::game::Player;
use crate::problem::{InputError, Problem, write_fen};
use crate::rules::{Contest, Turns};
use crate::search::{Count, Ending, Prover};
use crate::solve::{Solution, Solver, Status};

/// The safe turns of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Defence {
    /// The rules and the turn, such as `italian series 5`.
    #[serde(skip)]
    pub setting: String,
    /// Whose turn it is.
    #[serde(skip)]
    pub player: Player,
    /// For how many turns, counting this one, he must be safe.
    #[serde(skip)]
    pub within: Turns,
    /// He need be safe only until the opponent's next run ends, which may be sooner.
    #[serde(skip)]
    pub ends_with_run: bool,
    /// Whether there is a safe turn.
    pub status: Status,
    /// Why the search ended.
    #[serde(flatten, serialize_with = "crate::api::stopped_by")]
    pub ending: Ending,
    /// In how many positions a safe turn can end. It is exact if the search was complete.
    pub count: u64,
    /// The first of them, up to [`Options::max_solutions`](crate::solve::Options::max_solutions). After a complete
    /// search the order depends on the problem alone.
    #[serde(rename = "solutions")]
    pub refuges: Vec<Refuge>,
    /// If no safe turn was found in a long P.O.C. series: the one that came closest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closest: Option<Closest>,
    /// The time that the search took.
    #[serde(rename = "seconds", serialize_with = "crate::api::seconds")]
    pub elapsed: Duration,
    /// The positions and partial pictures that were examined.
    pub nodes: u64,
}

/// A position in which a safe turn ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Refuge {
    /// The position, as a FEN of four fields.
    pub fen: String,
    /// One turn that leads there.
    #[serde(flatten)]
    pub example: Solution,
    /// How many do, if they were counted.
    pub lines: Option<Count>,
}

/// The series that allows the fewest mates, of those that were tried. Another may allow fewer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Closest {
    /// Its plies.
    #[serde(flatten)]
    pub series: Solution,
    /// The exact number of mates that the opponent then has.
    pub mates: Count,
}

impl Defence {
    /// The turns after which the opponent cannot force a win: in his next run, or within the problem's
    /// `within`. A turn that wins or draws at once is safe. It is an error if the problem is not from a game.
    pub fn of(solver: &Solver, problem: &Problem) -> Result<Defence, InputError> {
        let Contest { game, start, player, within } = &problem.threat()?;
        let (started, options) = (Instant::now(), &solver.options);
        let found = solver.with_control(options.time_limit, |control| {
            Prover::new(game, *player, control).safe_turns(start, *within, options.extent, options.wanted())
        });
        let refuge = |(line, lines): (Vec<_>, _)| Refuge {
            fen: write_fen(&game.without_idle_rights(&game.after_line(start, &line))),
            example: Solution::of_turn(game, start, &line),
            lines,
        };
        Ok(Defence {
            setting: problem.setting(),
            player: Player::of(!*player),
            within: *within,
            ends_with_run: game.ends_with_run(),
            status: Status::of(found.count > 0, found.ending),
            ending: found.ending,
            count: found.count,
            refuges: found.listed.into_iter().map(refuge).collect(),
            closest: (found.safest)
                .map(|it| Closest { series: Solution::of_turn(game, start, &it.line), mates: it.mates }),
            elapsed: started.elapsed(),
            nodes: solver.progress().nodes(),
        })
    }
}
