//! Playing plies. The page keeps the game, and sends all of it each time.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::board::{Plies, Ply};
use crate::formats::{Score, draw_board, write_turn};
use crate::game::{GameRecord, GameResult, Player, Position, Rules, Square};
use crate::play::IdleTurns;
use crate::problem::{Fields, InputError, Problem, Uci};
use crate::rules::Turn;
use crate::solve::Solver;

/// The most plies in a game, and the most bytes typed at once.
const LONGEST_GAME: usize = 2000;
const LONGEST_TEXT: usize = 10_000;

/// Where a game starts, and one line of play from there.
#[derive(Deserialize, Serialize)]
pub struct PageGame {
    rules: Rules,
    /// With none, it starts from the initial array.
    fen: Option<String>,
    series: Option<usize>,
    plies: Vec<Uci>,
}

impl PageGame {
    pub fn new(start: &Position, plies: impl IntoIterator<Item = Uci>) -> PageGame {
        let fen = (!start.is_initial()).then(|| start.fen());
        let series = start.series().filter(|_| fen.is_some() && start.state.starts_turn()).map(Turn::get);
        PageGame { rules: start.rules(), fen, series, plies: plies.into_iter().collect() }
    }

    pub fn record(&self) -> Result<GameRecord, Refusal> {
        if self.plies.len() > LONGEST_GAME {
            return Err(Refusal::new(format!("the limit is {LONGEST_GAME} plies in a game")));
        }
        let series = self.series.map(Turn::try_from).transpose().map_err(Refusal::new)?;
        let start = match &self.fen {
            Some(fen) => Position::of_fen(&self.rules, fen, series)?,
            None => Position::initial(&self.rules),
        };
        Ok(GameRecord::played(start, &self.plies)?)
    }

    /// The question of the turn that is due.
    pub fn problem(&self) -> Result<Problem, Refusal> {
        Ok(Problem::of_record(self.record()?, Fields::default())?)
    }
}

/// A position as the page shows it. `page/shell/types.js` describes each field.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PagePosition {
    fen: String,
    series: Option<Turn>,
    chooser: Player,
    mover: Player,
    played: Plies,
    left: Plies,
    legal: String,
    check: Option<Square>,
    moved: Vec<Square>,
    shielded: Vec<Square>,
    result: GameResult,
    note: Option<String>,
    alternates: bool,
    has_mate: bool,
    italian_mate: bool,
}

impl PagePosition {
    pub fn of(position: &Position) -> PagePosition {
        PagePosition {
            fen: position.fen(),
            series: position.series(),
            chooser: position.chooser(),
            mover: position.mover(),
            played: position.plies_played(),
            left: position.plies_left(),
            legal: Vec::from_iter(position.plies().iter().map(Uci::as_str)).join(" "),
            check: position.checked_king(),
            moved: position.moved_in_round(),
            shielded: position.shielded(),
            result: position.result(),
            note: None,
            italian_mate: position.is_italian_mate(),
            alternates: position.game.mixes_colors(),
            has_mate: position.game.laws.has_checks(),
        }
    }

    /// Applies the ten-turn rule. That may take a search, so it is done only for the last position of a line.
    pub fn judge(&mut self, solver: &Solver, position: &Position) {
        let Some(idle) = IdleTurns::at(solver, position) else { return };
        self.note = Some(idle.to_string());
        self.result = if idle.is_draw() { GameResult::Draw } else { self.result };
    }
}

/// A ply, with the position after it.
#[derive(Serialize)]
struct PlayedPly {
    uci: Uci,
    text: String,
    position: PagePosition,
}

/// A legal ply as the page lists it.
pub fn ply_text(before: &Position, ply: Ply) -> String {
    write_turn(&before.game, &before.state, &[ply])
}

#[derive(Serialize)]
pub struct Played {
    start: PagePosition,
    steps: Vec<PlayedPly>,
    refusal: Option<String>,
    /// The text from its first illegal ply on.
    rest: String,
}

#[derive(Deserialize)]
pub struct PlayPlies {
    game: PageGame,
    /// Plies to follow, as a score has them.
    text: String,
}

/// The position after the game, a step for each legal ply of the text, and why the next is refused.
pub fn play(solver: &Solver, PlayPlies { game, text }: PlayPlies) -> Result<Played, Refusal> {
    if text.len() > LONGEST_TEXT {
        return Err(Refusal::new(format!("the limit is {LONGEST_TEXT} letters at once")));
    }
    let mut position = game.record()?.end();
    let (score, rest) = Score::played_from(position.clone(), &text)?;
    let (mut start, mut steps) = (PagePosition::of(&position), Vec::new());
    for ply in score.record.line() {
        let text = ply_text(&position, ply);
        position = position.after(ply);
        steps.push(PlayedPly { uci: Uci::new(ply), text, position: PagePosition::of(&position) });
    }
    steps.last_mut().map_or(&mut start, |step| &mut step.position).judge(solver, &position);
    let is_talk = steps.is_empty() && !text.trim().is_empty();
    let talk = is_talk.then(|| format!("`{}` is no ply, such as Nf3 or e8=Q", text.trim()));
    let refusal = score.illegal.as_ref().or(score.notices.first()).map(InputError::to_string).or(talk);
    Ok(Played { start, steps, refusal, rest })
}

#[derive(Deserialize)]
pub struct Draw {
    fen: String,
    arrows: Vec<Uci>,
}

#[derive(Serialize)]
pub struct Drawn {
    svg: String,
}

pub fn draw(Draw { fen, mut arrows }: Draw) -> Result<Drawn, Refusal> {
    arrows.truncate(LONGEST_GAME);
    Ok(Drawn { svg: draw_board(&fen, &arrows)? })
}
