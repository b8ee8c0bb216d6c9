//! A game score played through: its turns and its result.

use std::fmt;
use std::time::Duration;

use super::Remarks;
use crate::board::Ply;
use crate::formats::{Score, draw};
use crate::game::Player;
use crate::problem::{InputError, write_fen};
use crate::rules::{Game, Outcome, State, Turn, Turns, player_name};
use crate::search::Prover;
use crate::search::engine::Node;
use crate::solve::{Solution, Solver};

/// The result of a game by its rules. A resignation is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// This player has won.
    Win(Player),
    /// It is drawn.
    Draw,
    /// It is not over.
    Open,
}

/// As PGN writes it.
impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            GameResult::Win(Player::White) => "1-0",
            GameResult::Win(Player::Black) => "0-1",
            GameResult::Draw => "1/2-1/2",
            GameResult::Open => "*",
        })
    }
}

/// A game, as far as its score is legal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The rule words.
    pub rules: String,
    /// The turns. The last may be unfinished.
    pub turns: Vec<PlayedTurn>,
    /// What is wrong with the ply after them.
    pub illegal: Option<InputError>,
    /// The position in which the game stopped.
    pub fen: String,
    /// The same as a diagram in ASCII.
    pub diagram: String,
    /// The series that is due or unfinished there, in a game that has series.
    pub series: Option<Turn>,
    /// The result there.
    pub result: GameResult,
    /// What the draw by idle turns did, if it came into question.
    pub note: Option<String>,
    /// It ends in a mate that is one only because each parry would give check.
    pub is_italian_mate: bool,
    /// The place among the turns of the one that lost the game, if [`Solver::analyse`] found one: the loser's last
    /// with a way out. Every later turn of his is proved to have had none.
    pub decisive: Option<usize>,
    pub(crate) score: Score,
}

/// One turn of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayedTurn {
    /// Such as `series 5` or `move 8`.
    pub name: String,
    /// Who chose it.
    pub player: Player,
    /// Its plies.
    pub line: Solution,
    /// What [`Solver::analyse`] found.
    pub remarks: Remarks,
    /// The position after it, as [`Replay::fen`] has it.
    pub fen: String,
    pub(crate) start: Node,
    pub(crate) plies: Vec<Ply>,
    pub(crate) end: State,
}

/// After the idle turns, a forced win is sought so far ahead, and for so long unless there is a time limit.
const IDLE_HORIZON: Turns = Turns(4);
const IDLE_PATIENCE: Duration = Duration::from_secs(2);

impl Solver {
    /// Plays through a score.
    pub fn replay(&self, score: &Score) -> Replay {
        let game = &score.game;
        let (mut node, mut line) = (Node::new(score.start), Vec::new());
        let (mut turns, mut illegal, mut note) = (Vec::new(), score.illegal.clone(), None);
        let (mut start, mut is_drawn) = (node, false);
        let fen = |state: &State, idle_plies| {
            format!("{} {idle_plies} {}", write_fen(state), game.move_number(state))
        };
        for (index, &(ply, _)) in score.plies.iter().enumerate() {
            node = node.after(game, ply);
            let (state, idle_turns) = (node.state, node.idle.turns);
            line.push(ply);
            if !state.starts_turn() && index + 1 < score.plies.len() {
                continue;
            }
            turns.push(PlayedTurn::new(game, start, std::mem::take(&mut line), fen(&state, node.idle.plies)));
            if state.starts_turn() && game.is_idle_too_long(node.idle) && game.outcome(&state).is_none() {
                let idleness = format!(
                    "{idle_turns} turns to {} had no capture or pawn move",
                    game.turn_name(start.state.turn)
                );
                let reprieve = self.forced_win(game, &state);
                is_drawn = reprieve.is_err();
                note = Some(format!("{idleness}, {}", reprieve.unwrap_or_else(|none| none)));
            }
            if is_drawn {
                let next =
                    score.plies.get(index + 1).map(|&(_, line)| line).or(illegal.map(|error| error.line()));
                let message =
                    format!("the score goes on after a draw: {}", note.as_deref().unwrap_or_default());
                illegal = next.map(|line| InputError::new(message).of(score.fields.id.clone()).at(line));
                break;
            }
            start = node;
        }
        let state = node.state;
        let result = match game.outcome(&state).or(is_drawn.then_some(Outcome::Draw)) {
            Some(Outcome::Win(color)) => GameResult::Win(Player::of(color)),
            Some(Outcome::Draw) => GameResult::Draw,
            None => GameResult::Open,
        };
        Replay {
            rules: game.to_string(),
            turns,
            illegal,
            fen: fen(&state, node.idle.plies),
            diagram: draw(state.position.men()),
            series: game.has_series().then_some(state.turn),
            result,
            note,
            is_italian_mate: game.is_italian_mate(&state),
            decisive: None,
            score: score.clone(),
        }
    }

    /// The end of a sentence that says who can force a win, or else how far none was found.
    fn forced_win(&self, game: &Game, state: &State) -> Result<String, String> {
        let mut safe_for = IDLE_HORIZON;
        for player in [state.mover, !state.mover] {
            let limit = self.options.time_limit.or(Some(IDLE_PATIENCE));
            let quickest = self
                .with_control(limit, |control| Prover::new(game, player, control).least(state, IDLE_HORIZON));
            if let Ok(Some(_)) = quickest.win {
                return Ok(format!("but {} can force a win", player_name(player)));
            }
            safe_for = safe_for.min(quickest.safe_for);
        }
        Err(format!("and no forced win was found: there is none within {safe_for} turns"))
    }
}

impl PlayedTurn {
    fn new(game: &Game, start: Node, plies: Vec<Ply>, fen: String) -> PlayedTurn {
        PlayedTurn {
            name: game.turn_name(start.state.turn),
            player: Player::of(game.chooser(&start.state)),
            line: Solution::of_turn(game, &start.state, &plies),
            remarks: Remarks::default(),
            fen,
            end: game.after_line(&start.state, &plies),
            start,
            plies,
        }
    }
}
