//! What the engine says of a position or of a game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::game::PageGame;
use super::{Event, Job, Refusal};
use crate::game::{GameRecord, Player, Rules};
use crate::play::{Advice, Grade, PlayedTurn, Puzzle, Puzzles, Replay, Request, Strength, Win};
use crate::rules::Turns;
use crate::solve::Solution;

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
    let request = Request {
        top: top.min(MOST_CANDIDATES),
        strength: strength.unwrap_or_default(),
        seed,
        ..Request::default()
    };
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
    let replay =
        Replay::analysed(&job.solver(|options| options.time_limit = Some(PATIENCE)), &game.record()?, None);
    let win = |win: &Win| WinningTurn { line: win.line.clone(), turns: win.turns };
    let (mut mistakes, mut end) = (Vec::new(), 0);
    for (place, turn @ PlayedTurn { line, remarks, .. }) in replay.turns.iter().enumerate() {
        let (first, is_decisive) = (end, replay.decisive == Some(place));
        end += line.uci().len();
        mistakes.extend((remarks.is_mistake || is_decisive).then(|| Mistake {
            first,
            end,
            name: turn.name(),
            player: turn.player(),
            text: line.text().into(),
            is_decisive,
            better: remarks.instead().cloned(),
            missed: remarks.missed.as_ref().map(win),
            allowed: remarks.allowed.as_ref().map(win),
        }));
    }
    let is_complete = !job.is_stopped() && !replay.is_cut_short();
    job.send(Event::Mistakes(Mistakes { mistakes, is_complete }));
    Ok(())
}

#[derive(Deserialize)]
pub struct AskPuzzles {
    rules: Rules,
    seed: u64,
    /// With none, the engine plays one under those rules, at this strength.
    game: Option<PageGame>,
    strength: Strength,
}

/// A win within so many `turns`, of which `solution` is the first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PuzzleGame {
    game: PageGame,
    turns: usize,
    solution: Solution,
    grade: Grade,
    is_unique: bool,
}

impl From<Puzzle> for PuzzleGame {
    fn from(Puzzle { problem, solution, grade, is_unique, .. }: Puzzle) -> PuzzleGame {
        let (turns, record) = (problem.within().map_or(1, Turns::get), problem.record());
        PuzzleGame { game: PageGame::new(&record.start, record.plies()), turns, solution, grade, is_unique }
    }
}

/// Sends the puzzles of one game.
pub fn puzzles(job: &Job, AskPuzzles { rules, seed, game, strength }: AskPuzzles) -> Result<(), Refusal> {
    let (solver, own) = (job.solver(|_| ()), game.as_ref().map(PageGame::record).transpose()?);
    let seeds = (0..MOST_GAMES).take_while(|_| game.is_none()).map(|more| seed.wrapping_add(more));
    let played = seeds.map_while(|seed| GameRecord::self_play(&solver, &rules, strength, seed));
    let mut found = own.into_iter().chain(played).map(|record| Puzzles::of(&solver, &record).found);
    match found.find(|found| !found.is_empty()) {
        Some(found) => {
            job.send(Event::Puzzles(found.into_iter().map(Into::into).collect()));
            Ok(())
        }
        None if job.is_stopped() => Ok(()),
        None => Err(Refusal::new("no turn was found in which a player can win")),
    }
}
