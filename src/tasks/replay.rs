//! A game score judged: its result, and where a mate was missed or allowed.

use std::fmt;
use std::time::Duration;

use super::{Player, Solution, Solver};
use crate::board::{Color, Ply, Role};
use crate::formats::{Score, draw};
use crate::problem::{InputError, write_fen};
use crate::rules::{Game, Outcome, State, Turn, Turns, player_name};
use crate::search::{Prover, Stop};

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
    start: State,
    end: State,
}

/// Where a turn went wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Remarks {
    /// A win that the player had in this turn, and did not play.
    pub missed: Option<Solution>,
    /// A win that the turn left the opponent in the next. It is empty if the turn lost by itself.
    pub allowed: Option<Solution>,
    /// If it allowed a win, a turn that would not have. With none, all of them lose.
    pub safe: Option<Solution>,
    /// Some search was cut short, so the lack of a remark proves nothing.
    pub unfinished: bool,
}

/// After the idle turns, a forced win is sought so far ahead, and for so long unless there is a time limit.
const IDLE_HORIZON: Turns = Turns(4);
const IDLE_PATIENCE: Duration = Duration::from_secs(2);

impl Solver {
    /// Plays through a score.
    pub fn replay(&self, score: &Score) -> Replay {
        let game = &score.game;
        let (mut state, mut start, mut line) = (score.start, score.start, Vec::new());
        let (mut turns, mut illegal, mut note) = (Vec::new(), score.illegal.clone(), None);
        let (mut idle_plies, mut idle_turns, mut is_drawn) = (0, 0, false);
        for (index, &(ply, _)) in score.plies.iter().enumerate() {
            let is_idle = ply.role != Role::Pawn && state.position.victim(state.mover, ply).is_none();
            idle_plies = if is_idle { idle_plies + 1 } else { 0 };
            state = game.after(&state, ply);
            line.push(ply);
            if !state.starts_turn() && index + 1 < score.plies.len() {
                continue;
            }
            idle_turns = if idle_plies >= line.len() && state.starts_turn() { idle_turns + 1 } else { 0 };
            turns.push(PlayedTurn::new(game, &start, &std::mem::take(&mut line)));
            if game.idle_limit().is_some_and(|limit| idle_turns >= limit) && game.outcome(&state).is_none() {
                let idleness = format!(
                    "{idle_turns} turns to {} had no capture or pawn move",
                    game.turn_name(start.turn)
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
            start = state;
        }
        let result = match game.outcome(&state).or(is_drawn.then_some(Outcome::Draw)) {
            Some(Outcome::Win(color)) => GameResult::Win(Player::of(color)),
            Some(Outcome::Draw) => GameResult::Draw,
            None => GameResult::Open,
        };
        Replay {
            rules: game.to_string(),
            turns,
            illegal,
            fen: format!("{} {idle_plies} {}", write_fen(&state), game.move_number(&state)),
            diagram: draw(state.position.men()),
            series: game.has_series().then_some(state.turn),
            result,
            note,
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

    /// Plays through a score, and remarks on each whole turn. The time limit is for each search.
    pub fn analyse(&self, score: &Score) -> Replay {
        let mut replay = self.replay(score);
        let game = &score.game;
        for turn in
            replay.turns.iter_mut().filter(|turn| turn.end.starts_turn() || game.outcome(&turn.end).is_some())
        {
            let PlayedTurn { start, end, remarks, .. } = turn;
            let us = game.chooser(start);
            if game.has_won(end, us) {
                continue;
            }
            let mut search =
                |state: &State, player: Color, find: &(dyn Fn(&Prover) -> Result<_, Stop> + Sync)| {
                    let found = self.with_control(self.options.time_limit, |control| {
                        find(&Prover::new(game, player, control))
                    });
                    remarks.unfinished |= found.is_err();
                    found.ok().flatten().map(|line: Vec<Ply>| Solution::of_turn(game, state, &line))
                };
            let win = |prover: &Prover, state| Ok(prover.least(state, Turns(1)).win?.map(|(_, line)| line));
            let missed = search(start, us, &|prover| win(prover, start));
            let allowed = search(end, !us, &|prover| win(prover, end));
            let safe = match (&allowed, &missed) {
                (Some(_), None) => search(start, !us, &|prover| prover.good_turn(start, Turns(2))),
                (Some(_), Some(win)) => Some(win.clone()),
                (None, _) => None,
            };
            (remarks.missed, remarks.allowed, remarks.safe) = (missed, allowed, safe);
        }
        replay
    }
}

impl PlayedTurn {
    fn new(game: &Game, start: &State, line: &[Ply]) -> PlayedTurn {
        PlayedTurn {
            name: game.turn_name(start.turn),
            player: Player::of(game.chooser(start)),
            line: Solution::of_turn(game, start, line),
            remarks: Remarks::default(),
            start: *start,
            end: game.after_line(start, line),
        }
    }
}
