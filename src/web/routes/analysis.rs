//! What the engine says of a position or of a game.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use seriatim::{
    Advice, Candidate, Entry, PlayedTurn, Puzzle, Request, Rules, Solution, Solver, Status, Strength, Turns,
    Win,
};

use super::game::Game;
use super::{line, player};
use crate::web::refusal::Refusal;
use crate::web::searches::Search;

const MOST_CANDIDATES: usize = 10;

/// Each search in the analysis of a game gets so long.
const PATIENCE: Duration = Duration::from_secs(10);

/// So many games are played in search of a puzzle.
const MOST_GAMES: u64 = 50;

#[derive(Deserialize)]
pub struct Question {
    game: Game,
    seconds: f64,
    top: usize,
    strength: Option<String>,
    #[serde(default)]
    seed: u64,
}

fn describe(advice: &Advice) -> Value {
    let candidate = |Candidate { line: turn, outlook, score, reply, .. }: &Candidate| {
        json!({
            "line": line(turn), "outlook": outlook.name(), "turns": outlook.turns().map(Turns::get),
            "words": outlook.to_string(), "score": score, "reply": reply.as_ref().map(line),
        })
    };
    let mate = match advice.mate {
        Status::Solved => "solved",
        Status::None => "none",
        Status::Unknown => "unknown",
    };
    json!({"advice": {
        "candidates": Vec::from_iter(advice.candidates.iter().map(candidate)),
        "threat": advice.threat.as_ref().map(|threat| json!({"line": line(&threat.line), "wins": threat.wins})),
        "mate": mate, "isLost": advice.is_lost,
    }})
}

/// Sends the advice each time that it improves.
pub fn advice(
    search: &Search,
    Question { game, seconds, top, strength, seed }: Question,
) -> Result<(), Refusal> {
    let limit =
        Duration::try_from_secs_f64(seconds).map_err(|_| Refusal::of_input("`seconds` is no time"))?;
    let mut request = Request::default();
    (request.top, request.seed) = (top.min(MOST_CANDIDATES), seed);
    request.strength = strength.as_deref().map(str::parse).transpose()?.unwrap_or_default();
    let solver = search.solver(|options| options.time_limit = Some(limit));
    let last = solver.advise_with(&game.problem()?, &request, |advice| search.send(describe(advice)))?;
    search.send(describe(&last));
    Ok(())
}

/// Sends the game's mistakes, once.
pub fn mistakes(search: &Search, game: Game) -> Result<(), Refusal> {
    let replay = search.solver(|options| options.time_limit = Some(PATIENCE)).analyse(&game.score()?);
    let win = |turn: &Option<Solution>, win: Option<Win>| {
        turn.as_ref().zip(win).map(|(turn, win)| json!({"line": line(turn), "turns": win.turns.get()}))
    };
    let (mut mistakes, mut end) = (Vec::new(), 0);
    for (place, PlayedTurn { name, player: chooser, line: turn, remarks, .. }) in
        replay.turns.iter().enumerate()
    {
        let (first, is_decisive) = (end, replay.decisive == Some(place));
        end += turn.uci().len();
        let better = remarks.better.as_ref().map(|better| &better.line).or(remarks.safe.as_ref());
        mistakes.extend((remarks.is_mistake || is_decisive).then(|| {
            json!({
                "first": first, "end": end, "name": name, "player": player(*chooser), "text": turn.text(),
                "isDecisive": is_decisive, "better": better.map(line),
                "missed": win(&remarks.missed, remarks.missed_win),
                "allowed": win(&remarks.allowed, remarks.allowed_win),
            })
        }));
    }
    let is_complete = !search.is_stopped() && replay.turns.iter().all(|turn| !turn.remarks.unfinished);
    search.send(json!({"mistakes": mistakes, "isComplete": is_complete}));
    Ok(())
}

#[derive(Deserialize)]
pub struct Source {
    rules: String,
    seed: u64,
    /// With none, the engine plays one under those rules.
    game: Option<Game>,
}

fn puzzle(solver: &Solver, puzzle: Puzzle) -> Option<Value> {
    let turns = puzzle.problem.within().map_or(1, Turns::get);
    let score = Entry::from(puzzle.problem).score()?.ok()?;
    Some(json!({
        "game": Game::of(&score, &solver.replay(&score)), "turns": turns, "solution": line(&puzzle.solution),
        "grade": puzzle.grade.to_string(), "isUnique": puzzle.is_unique,
    }))
}

/// Sends the puzzles of one game.
pub fn puzzles(search: &Search, Source { rules, seed, game }: Source) -> Result<(), Refusal> {
    let (solver, rules) = (search.solver(|_| ()), rules.parse::<Rules>()?);
    let own = game.as_ref().map(Game::score).transpose()?;
    let seeds = (0..MOST_GAMES).take_while(|_| game.is_none()).map(|more| seed.wrapping_add(more));
    let played = seeds.map_while(|seed| solver.self_play(&rules, Strength::Casual, seed));
    match own
        .into_iter()
        .chain(played)
        .map(|score| solver.puzzles(&score).found)
        .find(|found| !found.is_empty())
    {
        Some(found) => {
            search.send(
                json!({"puzzles": Vec::from_iter(found.into_iter().filter_map(|it| puzzle(&solver, it)))}),
            );
            Ok(())
        }
        None if search.is_stopped() => Ok(()),
        None => Err(Refusal::of_input("no turn was found in which a player can win")),
    }
}
