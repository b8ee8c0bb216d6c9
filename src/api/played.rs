//! What `replay` and `puzzles` print with `--json`.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Refusal;
use crate::formats::problem_fields;
use crate::game::{GameResult, Player, Rules};
use crate::play::{Grade, PlayedTurn, Puzzle, Remarks, Replay};
use crate::rules::Turn;
use crate::solve::Solution;

/// The answer of `replay`.
#[derive(Serialize)]
pub struct Replayed<'a> {
    id: Option<String>,
    rules: Rules,
    legal: bool,
    plies: usize,
    fen: String,
    series: Option<Turn>,
    result: GameResult,
    recorded_result: GameResult,
    note: Option<String>,
    italian_mate: bool,
    turns: Vec<ReplayedTurn<'a>>,
    /// The outer `None` leaves the field out, in a game that is not analysed.
    #[serde(skip_serializing_if = "Option::is_none")]
    decisive: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost_by: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Refusal>,
}

#[derive(Serialize)]
struct ReplayedTurn<'a> {
    #[serde(flatten)]
    line: &'a Solution,
    fen: String,
    player: Player,
    #[serde(flatten)]
    remarks: Option<&'a Remarks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
}

impl<'a> Replayed<'a> {
    /// `error` is what is wrong with the score's first illegal ply, if it has one.
    pub fn new(replay: &'a Replay, is_analysed: bool, error: Option<Refusal>) -> Replayed<'a> {
        let Replay { record, end, .. } = replay;
        let turn = |turn: &'a PlayedTurn| ReplayedTurn {
            line: &turn.line,
            fen: turn.end.fen(),
            player: turn.player(),
            remarks: is_analysed.then_some(&turn.remarks),
            complete: is_analysed.then_some(!turn.remarks.is_cut_short),
        };
        Replayed {
            id: record.name(),
            rules: end.rules(),
            legal: error.is_none(),
            plies: record.plies().count(),
            fen: end.fen(),
            series: end.series(),
            result: replay.result(),
            recorded_result: record.stated_result,
            note: replay.idle_turns.map(|idle| idle.to_string()),
            italian_mate: end.is_italian_mate(),
            turns: replay.turns.iter().map(turn).collect(),
            decisive: is_analysed.then_some(replay.decisive),
            lost_by: is_analysed.then_some(replay.lost_by),
            error,
        }
    }
}

/// One answer of `puzzles`: a problem that `solve` reads, with more fields.
#[derive(Serialize)]
pub struct PuzzleProblem<'a> {
    #[serde(flatten)]
    problem: Map<String, Value>,
    text: &'a str,
    grade: Grade,
    unique: bool,
    played: bool,
}

impl<'a> From<&'a Puzzle> for PuzzleProblem<'a> {
    fn from(puzzle: &'a Puzzle) -> PuzzleProblem<'a> {
        let (problem, text) = (problem_fields(&puzzle.problem.fields), puzzle.solution.text());
        PuzzleProblem {
            problem,
            text,
            grade: puzzle.grade,
            unique: puzzle.is_unique,
            played: puzzle.was_played,
        }
    }
}
