//! Playing plies. The page keeps the game, and sends all of it each time.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::board::Plies;
use crate::formats::{Score, draw_board};
use crate::game::{Player, Position, Square};
use crate::play::Replay;
use crate::problem::{Fields, InputError, Problem, Uci};
use crate::rules::Turn;
use crate::solve::Solver;

/// The most plies in a game, and the most bytes typed at once.
const LONGEST_GAME: usize = 2000;
const LONGEST_TEXT: usize = 10_000;

#[derive(Deserialize, Serialize)]
pub struct PageGame {
    rules: String,
    /// Where it starts, unless that is the initial array.
    fen: Option<String>,
    series: Option<usize>,
    plies: Vec<String>,
}

impl PageGame {
    /// As far as its score is legal.
    pub fn of(score: &Score, replay: &Replay) -> PageGame {
        let start = score.start();
        let is_array = replay.rules.parse().is_ok_and(|rules| Position::initial(&rules).fen() == start.fen());
        let is_first = start.series().is_none_or(|series| series.get() == 1);
        let fen = (!is_array || !is_first).then(|| start.fen());
        PageGame {
            rules: replay.rules.clone(),
            series: start.series().filter(|_| fen.is_some()).map(|series| series.get()),
            fen,
            plies: replay.turns.iter().flat_map(|turn| turn.line.uci()).map(Uci::to_string).collect(),
        }
    }

    /// In plies.
    pub fn length(&self) -> usize {
        self.plies.len()
    }

    /// With some text after its plies.
    pub fn fields(&self, text: &str) -> Result<Fields, Refusal> {
        if self.plies.len() > LONGEST_GAME || text.len() > LONGEST_TEXT {
            let why =
                format!("the limit is {LONGEST_GAME} plies in a game, and {LONGEST_TEXT} letters at once");
            return Err(Refusal::new(why));
        }
        self.plies.iter().try_for_each(|ply| ply.parse::<Uci>().map(drop))?;
        let mut fields = Fields::default();
        (fields.rules, fields.fen) = (Some(self.rules.clone()), self.fen.clone());
        fields.series = self.series.map(|series| series.to_string());
        fields.moves = Some(format!("{} {text}", self.plies.join(" ")));
        Ok(fields)
    }

    /// It is legal throughout.
    pub fn score(&self) -> Result<Score, Refusal> {
        let score = Score::from_fields(self.fields("")?)?;
        score.illegal().cloned().map_or(Ok(score), |illegal| Err(illegal.into()))
    }

    /// The question of the turn that is due.
    pub fn problem(&self) -> Result<Problem, Refusal> {
        Ok(Problem::from_fields(self.fields("")?)?)
    }
}

/// A position as the page shows it. `page/shell/types.js` describes each field.
#[derive(Serialize)]
struct PagePosition {
    fen: String,
    series: Option<Turn>,
    chooser: Player,
    mover: Player,
    played: Plies,
    left: Plies,
    legal: String,
    check: Option<String>,
    moved: Vec<String>,
    shielded: Vec<String>,
    result: String,
    note: Option<String>,
}

fn describe(position: &Position) -> PagePosition {
    let squares = |squares: Vec<Square>| squares.iter().map(Square::to_string).collect();
    PagePosition {
        fen: position.fen(),
        series: position.series(),
        chooser: position.chooser(),
        mover: position.mover(),
        played: position.plies_played(),
        left: position.plies_left(),
        legal: Vec::from_iter(position.plies().iter().map(Uci::as_str)).join(" "),
        check: position.checked_king().map(|square| square.to_string()),
        moved: squares(position.moved_in_round()),
        shielded: squares(position.shielded()),
        result: position.result().to_string(),
        note: None,
    }
}

#[derive(Serialize)]
pub struct Played {
    start: PagePosition,
    steps: Vec<PlayedPly>,
    refusal: Option<String>,
}

#[derive(Serialize)]
struct PlayedPly {
    uci: Uci,
    text: String,
    position: PagePosition,
}

#[derive(Deserialize)]
pub struct PlayPlies {
    game: PageGame,
    /// Plies to follow, as a score has them.
    text: String,
}

/// The position after the game, a step for each legal ply of the text, and why the next is refused.
pub fn play(solver: &Solver, PlayPlies { game, text }: PlayPlies) -> Result<Played, Refusal> {
    let mut position = game.score()?.position();
    let score = Score::from_fields(game.fields(&text)?)?;
    let replay = solver.replay(&score);
    let plies = replay.turns.iter().flat_map(|turn| turn.line.uci().iter().zip(turn.line.text().split(' ')));
    let (mut start, mut steps) = (describe(&position), Vec::new());
    for (&ply, name) in plies.skip(game.plies.len()) {
        position = position.play(ply)?;
        steps.push(PlayedPly { uci: ply, text: name.into(), position: describe(&position) });
    }
    // Only the whole game shows the draw by idle turns.
    let last = steps.last_mut().map_or(&mut start, |step| &mut step.position);
    if replay.result != position.result() {
        (last.result, last.note) = (replay.result.to_string(), replay.note.clone());
        (last.legal, last.left) = (String::new(), Plies(0));
    }
    let is_talk = steps.is_empty() && !text.trim().is_empty();
    let talk = is_talk.then(|| format!("`{}` is no ply, such as Nf3 or e7e8q", text.trim()));
    let refusal = replay.illegal.as_ref().or(score.notices().first()).map(InputError::to_string).or(talk);
    Ok(Played { start, steps, refusal })
}

#[derive(Deserialize)]
pub struct Draw {
    fen: String,
    arrows: Vec<Uci>,
}

#[derive(Serialize)]
pub struct Picture {
    svg: String,
}

pub fn draw(Draw { fen, mut arrows }: Draw) -> Result<Picture, Refusal> {
    arrows.truncate(LONGEST_GAME);
    Ok(Picture { svg: draw_board(&fen, &arrows)? })
}
