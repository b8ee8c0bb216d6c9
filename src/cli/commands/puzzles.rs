//! The `puzzles` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use seriatim::api::PuzzleProblem;
use seriatim::{InputError, Puzzle, Puzzles, Rules, Solver, Strength};

use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{GameFlags, SearchFlags};
use crate::cli::input::{self, Source};
use crate::cli::page::{Card, Page};
use crate::cli::progress::with_bar;
use crate::cli::wording::{counted, printable};
use crate::cli::{Exit, complain, json};

const HELP: &str = "\
Examples:
  seriatim puzzles games.pgn --rules scottish --html puzzles.html
  seriatim puzzles --play 20 --seed 7 --unique --json

In a game that is given, each search gets 10 s or --time-limit. In its own games each gets a fixed amount of
work, so a seed gives the same puzzles on any machine. There --time-limit is for each game, to play it and to
search it.

Exit status, the first that applies: 2 bad input, 3 the time ran out before all was searched, 1 a game has an
illegal ply, 0 otherwise.";

/// Each search in a game that is given gets so long, unless there is a time limit.
const PATIENCE: Duration = Duration::from_secs(10);

/// With a seed alone, so many games are played.
const USUAL_GAMES: u64 = 10;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct PuzzlesArgs {
    /// Plain scores or PGN; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with = "moves")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setting: GameFlags,
    /// Take so many games of the engine against itself [default with --seed: 10]
    #[arg(long, value_name = "GAMES", conflicts_with_all = GIVEN)]
    play: Option<u64>,
    /// The seed of those games [default with --play: 1]
    #[arg(long, value_name = "N", conflicts_with_all = GIVEN)]
    seed: Option<u64>,
    /// How well they are played: beginner, casual, club or expert. Better play leaves harder mates
    #[arg(long, default_value_t = Strength::Casual, conflicts_with_all = GIVEN)]
    strength: Strength,
    /// Only the puzzles whose mate is unique but for the order of its plies
    #[arg(long)]
    unique: bool,
    /// Print one JSON object a line, one for each puzzle. `solve` reads them
    #[arg(long)]
    json: bool,
    /// Write a self-contained page of the puzzles, with their solutions hidden
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    means: SearchFlags,
}

/// The arguments that give games.
const GIVEN: [&str; 4] = ["files", "moves", "fen", "series"];

pub fn run(out: &mut impl Write, args: &PuzzlesArgs) -> io::Result<Exit> {
    let (mut options, fields) = (args.means.options(), args.setting.fields());
    let plays = args.play.or(args.seed.map(|_| USUAL_GAMES));
    options.time_limit = options.time_limit.or(plays.is_none().then_some(PATIENCE));
    let has_limit = options.time_limit.is_some();
    let sources =
        if plays.is_some() || fields.moves.is_some() { Vec::new() } else { Source::all(&args.files) };
    let mut page = args.html.as_ref().map(|path| Page::new(&sources, path)).transpose()?;
    let (solver, mut outcome, mut number) = (&Solver::new(options), Exit::Success, 0);
    let mut games: Box<dyn Iterator<Item = input::Located<(Puzzles, Option<InputError>)>>> = match plays {
        Some(games) => match fields.rules.as_deref().unwrap_or("italian").parse::<Rules>() {
            Ok(rules) => {
                let first = args.seed.unwrap_or(1).wrapping_mul(1_000_000);
                let play = move |game| {
                    Puzzles::of_self_play(solver, &rules, args.strength, first.wrapping_add(game))
                };
                Box::new(
                    (1..=games).map_while(play).map(|puzzles| Ok(((puzzles, None), Place::Flag("--play")))),
                )
            }
            Err(error) => return Fault::new(&Place::Flag("--rules"), &error).report(out, args.json),
        },
        None => Box::new(input::scores(sources, fields).map(|item| {
            item.map(|(score, place)| ((Puzzles::of(solver, &score.record), score.illegal), place))
        })),
    };
    with_bar(solver.progress(), |bar| {
        while let Some(item) = bar.during(None, || games.next()) {
            let ((puzzles, illegal), place) = match item {
                Ok(item) => item,
                Err(fault) => {
                    page.iter_mut().try_for_each(|page| page.fault(&fault))?;
                    outcome = fault.report(out, args.json)?;
                    continue;
                }
            };
            for puzzle in puzzles.found.iter().filter(|puzzle| puzzle.is_unique || !args.unique) {
                number += 1;
                if args.json {
                    json::write(out, &PuzzleProblem::from(puzzle))
                } else {
                    text(out, number, puzzle)
                }?;
                page.iter_mut().try_for_each(|page| card(number, puzzle).write(page))?;
            }
            out.flush()?;
            if let Some(error) = &illegal {
                complain(format_args!(
                    "{}. The plies before it are used.",
                    Fault::new(&place, error).headline()
                ));
                outcome = outcome.max(Exit::NoSolution);
            }
            if !puzzles.is_complete && has_limit {
                let name = puzzles.name.as_deref().map_or("a game".into(), printable);
                complain(format_args!("{name}: a search was cut short, so a puzzle may be missing"));
                outcome = outcome.max(Exit::CutShort);
            }
        }
        if !args.json {
            writeln!(out, "{}.", counted(&number.into(), "puzzle"))?;
        }
        page.map(Page::finish).transpose()?;
        Ok(outcome)
    })
}

fn notes(puzzle: &Puzzle) -> String {
    let played =
        if puzzle.was_played { "It was played in the game." } else { "It was not played in the game." };
    format!("{}{played}", if puzzle.is_unique { "Unique but for the order of plies. " } else { "" })
}

fn text(out: &mut impl Write, number: u64, puzzle: &Puzzle) -> io::Result<()> {
    let Puzzle { problem, solution, grade, .. } = puzzle;
    writeln!(out, "{number}. {}: {grade}", printable(problem.id().unwrap_or_default()))?;
    writeln!(out, "   {}\n   {problem}. {}", problem.position().fen(), notes(puzzle))?;
    writeln!(out, "   Solution: {}\n", solution.text())
}

fn card(number: u64, puzzle: &Puzzle) -> Card {
    let (problem, grade) = (&puzzle.problem, puzzle.grade.to_string());
    let mut card = Card::of(number, problem.id().unwrap_or_default(), problem, &grade, &[notes(puzzle)]);
    card.line(&puzzle.solution, None, 0, ["", ""]);
    card.hidden()
}
