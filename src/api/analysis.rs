//! What the engine says of a position or of a game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::game::PageGame;
use super::{Event, Job, Refusal};
use crate::formats::Entry;
use crate::game::{Player, Rules};
use crate::play::{Advice, PlayedTurn, Puzzle, Request, Strength, Win};
use crate::rules::Turns;
use crate::solve::{Solution, Solver};

const MOST_CANDIDATES: usize = 10;

/// Each search in the analysis of a game gets so long.
const PATIENCE: Duration = Duration::from_secs(10);

/// So many games are played in search of a puzzle.
const MOST_GAMES: u64 = 50;

#[derive(Deserialize)]
pub struct AskAdvice {
    game: PageGame,
    seconds: f64,
    top: usize,
    strength: Option<Strength>,
    #[serde(default)]
    seed: u64,
}

/// Sends the advice each time that it improves.
pub fn advice(job: &Job, AskAdvice { game, seconds, top, strength, seed }: AskAdvice) -> Result<(), Refusal> {
    let limit = Duration::try_from_secs_f64(seconds).map_err(|_| Refusal::new("`seconds` is no time"))?;
    let request = Request { top: top.min(MOST_CANDIDATES), strength: strength.unwrap_or_default(), seed };
    let solver = job.solver(|options| options.time_limit = Some(limit));
    let send = |advice: &Advice| job.send(Event::Advice(advice.clone().into()));
    send(&Advice::as_it_improves(&solver, &game.problem()?, &request, send)?);
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mistakes {
    mistakes: Vec<Mistake>,
    is_complete: bool,
}

/// What analysis finds wrong with a turn, which is the game's plies from `first` up to `end`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mistake {
    first: usize,
    end: usize,
    name: String,
    player: Player,
    text: String,
    is_decisive: bool,
    better: Option<Solution>,
    missed: Option<WinningTurn>,
    allowed: Option<WinningTurn>,
}

#[derive(Serialize)]
struct WinningTurn {
    line: Solution,
    turns: Turns,
}

/// Sends the game's mistakes, once.
pub fn mistakes(job: &Job, game: PageGame) -> Result<(), Refusal> {
    let replay = job.solver(|options| options.time_limit = Some(PATIENCE)).analyse(&game.score()?);
    let win = |turn: &Option<Solution>, win: Option<Win>| {
        turn.clone().zip(win).map(|(line, win)| WinningTurn { line, turns: win.turns })
    };
    let (mut mistakes, mut end) = (Vec::new(), 0);
    for (place, PlayedTurn { name, player: chooser, line: turn, remarks, .. }) in
        replay.turns.iter().enumerate()
    {
        let (first, is_decisive) = (end, replay.decisive == Some(place));
        end += turn.uci().len();
        let better = remarks.better.as_ref().map(|better| &better.line).or(remarks.safe.as_ref());
        mistakes.extend((remarks.is_mistake || is_decisive).then(|| Mistake {
            first,
            end,
            name: name.clone(),
            player: *chooser,
            text: turn.text().into(),
            is_decisive,
            better: better.cloned(),
            missed: win(&remarks.missed, remarks.missed_win),
            allowed: win(&remarks.allowed, remarks.allowed_win),
        }));
    }
    let is_complete = !job.is_stopped() && replay.turns.iter().all(|turn| !turn.remarks.unfinished);
    job.send(Event::Mistakes(Mistakes { mistakes, is_complete }));
    Ok(())
}

#[derive(Deserialize)]
pub struct AskPuzzles {
    rules: String,
    seed: u64,
    /// With none, the engine plays one under those rules.
    game: Option<PageGame>,
}

/// A win within so many `turns`, of which `solution` is the first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PuzzleGame {
    game: PageGame,
    turns: usize,
    solution: Solution,
    grade: String,
    is_unique: bool,
}

fn puzzle(solver: &Solver, puzzle: Puzzle) -> Option<PuzzleGame> {
    let turns = puzzle.problem.within().map_or(1, Turns::get);
    let score = Entry::from(puzzle.problem).score()?.ok()?;
    let (game, grade) = (PageGame::of(&score, &solver.replay(&score)), puzzle.grade.to_string());
    Some(PuzzleGame { game, turns, solution: puzzle.solution, grade, is_unique: puzzle.is_unique })
}

/// Sends the puzzles of one game.
pub fn puzzles(job: &Job, AskPuzzles { rules, seed, game }: AskPuzzles) -> Result<(), Refusal> {
    let (solver, rules) = (job.solver(|_| ()), rules.parse::<Rules>()?);
    let own = game.as_ref().map(PageGame::score).transpose()?;
    let seeds = (0..MOST_GAMES).take_while(|_| game.is_none()).map(|more| seed.wrapping_add(more));
    let played = seeds.map_while(|seed| solver.self_play(&rules, Strength::Casual, seed));
    match own
        .into_iter()
        .chain(played)
        .map(|score| solver.puzzles(&score).found)
        .find(|found| !found.is_empty())
    {
        Some(found) => {
            job.send(Event::Puzzles(found.into_iter().filter_map(|it| puzzle(&solver, it)).collect()));
            Ok(())
        }
        None if job.is_stopped() => Ok(()),
        None => Err(Refusal::new("no turn was found in which a player can win")),
    }
}
