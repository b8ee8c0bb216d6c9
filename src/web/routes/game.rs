//! Playing plies. The page keeps the game, and sends all of it each time.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use seriatim::{Fields, InputError, Position, Problem, Replay, Score, Square, Uci, draw_board};

use super::{Answer, Context, player};
use crate::web::refusal::Refusal;

/// The most plies in a game, and the most bytes typed at once.
const LONGEST_GAME: usize = 2000;
const LONGEST_TEXT: usize = 10_000;

#[derive(Deserialize, Serialize)]
pub struct Game {
    rules: String,
    /// Where it starts, unless that is the initial array.
    fen: Option<String>,
    series: Option<usize>,
    plies: Vec<String>,
}

impl Game {
    /// As far as its score is legal.
    pub fn of(score: &Score, replay: &Replay) -> Game {
        let start = score.start();
        let is_array = replay.rules.parse().is_ok_and(|rules| Position::initial(&rules).fen() == start.fen());
        let is_first = start.series().is_none_or(|series| series.get() == 1);
        let fen = (!is_array || !is_first).then(|| start.fen());
        Game {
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
            return Err(Refusal::of_input(why));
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

fn describe(position: &Position) -> Value {
    let squares = |squares: Vec<Square>| Vec::from_iter(squares.iter().map(Square::to_string));
    json!({
        "fen": position.fen(),
        "series": position.series().map(|series| series.get()),
        "chooser": player(position.chooser()),
        "mover": player(position.mover()),
        "played": position.plies_played().get(),
        "left": position.plies_left().get(),
        "legal": Vec::from_iter(position.plies().iter().map(Uci::as_str)).join(" "),
        "check": position.checked_king().map(|square| square.to_string()),
        "moved": squares(position.moved_in_round()),
        "shielded": squares(position.shielded()),
        "result": position.result().to_string(),
    })
}

#[derive(Deserialize)]
pub struct Play {
    game: Game,
    /// Plies to follow, as a score has them.
    text: String,
}

/// The position after the game, a step for each legal ply of the text, and why the next is refused.
pub fn play(context: &Context, Play { game, text }: Play) -> Answer {
    let mut position = game.score()?.position();
    let score = Score::from_fields(game.fields(&text)?)?;
    let replay = context.solver.replay(&score);
    let plies = replay.turns.iter().flat_map(|turn| turn.line.uci().iter().zip(turn.line.text().split(' ')));
    let (mut start, mut steps) = (describe(&position), Vec::new());
    for (&ply, name) in plies.skip(game.plies.len()) {
        position = position.play(ply)?;
        steps.push(json!({"uci": ply.as_str(), "text": name, "position": describe(&position)}));
    }
    // Only the whole game shows the draw by idle turns.
    let last = steps.last_mut().map_or(&mut start, |step| &mut step["position"]);
    if replay.result != position.result() {
        (last["result"], last["note"]) = (replay.result.to_string().into(), replay.note.clone().into());
        (last["legal"], last["left"]) = ("".into(), 0.into());
    }
    let is_talk = steps.is_empty() && !text.trim().is_empty();
    let talk = is_talk.then(|| format!("`{}` is no ply, such as Nf3 or e7e8q", text.trim()));
    let refusal = replay.illegal.as_ref().or(score.notices().first()).map(InputError::to_string).or(talk);
    Ok(json!({"start": start, "steps": steps, "refusal": refusal}))
}

#[derive(Deserialize)]
pub struct Draw {
    fen: String,
    arrows: Vec<String>,
}

pub fn draw(_: &Context, Draw { fen, arrows }: Draw) -> Answer {
    let arrows = arrows.iter().take(LONGEST_GAME).map(|ply| ply.parse()).collect::<Result<Vec<Uci>, _>>()?;
    Ok(json!({"svg": draw_board(&fen, &arrows)?}))
}
