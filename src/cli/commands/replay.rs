//! The `replay` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use seriatim::{PlayedTurn, Replay, Score, Solution, Solver, Win, read_scores};

use super::advise::candidate;
use crate::cli::atomic_file::{self, AtomicFile};
use crate::cli::fault::Fault;
use crate::cli::flags::{GameFlags, SearchFlags};
use crate::cli::input;
use crate::cli::page::{Card, Page};
use crate::cli::progress::with_bar;
use crate::cli::wording::printable;
use crate::cli::{Exit, json};

const HELP: &str = "\
Examples:
  seriatim replay game.txt --rules poc
  seriatim replay --moves '1. d4 2. c5 cxd4 3. e4 Bd3 Ke2 4. dxe3 Qc7 Qf4 Qxf2#' --analyse
  seriatim replay game.txt --rules scottish --analyse --pgn annotated.pgn

Exit status, the first that applies: 2 bad input, 3 an analysis was cut short, 1 a game has an
illegal ply, 0 otherwise.";

/// Each search of an analysis gets so long, unless there is a time limit.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(after_help = HELP)]
pub struct ReplayArgs {
    /// Plain scores or PGN; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with = "moves")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setting: GameFlags,
    /// Find the turn that lost the game, and mark each that missed a mate, allowed one or threw away much. Each search
    /// gets 10 s, or --time-limit
    #[arg(long, alias = "analyze")]
    analyse: bool,
    /// Look so many turns ahead at every turn, counting that one [default: until the opponent has replied]
    #[arg(long, value_name = "K", requires = "analyse", value_parser = clap::value_parser!(u8).range(1..=250))]
    within: Option<u8>,
    /// Write the games to this file as PGN, with the analysis as comments and variations
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Print one JSON object a line, one for each game
    #[arg(long)]
    json: bool,
    /// Write a self-contained page with each game to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    means: SearchFlags,
}

pub fn run(out: &mut impl Write, args: &ReplayArgs) -> io::Result<Exit> {
    let (mut options, fields) = (args.means.options(), args.setting.fields());
    options.time_limit = options.time_limit.or(args.analyse.then_some(PATIENCE));
    let sources = if fields.moves.is_some() { Vec::new() } else { input::Source::all(&args.files) };
    atomic_file::distinct([&args.html, &args.pgn])?;
    let mut pgn = args.pgn.as_ref().map(|path| AtomicFile::apart_from(&sources, path)).transpose()?;
    let mut page = args.html.as_ref().map(|path| Page::new(&sources, path)).transpose()?;
    let scores = match fields.moves {
        Some(_) => input::of_flags(fields, Score::from_fields),
        None => input::read(sources, "game", move |input| read_scores(input, fields.clone())),
    };
    let (solver, mut outcome) = (Solver::new(options), Exit::Success);
    with_bar(solver.progress(), |bar| {
        for (number, item) in (1..).zip(scores) {
            let (score, place) = match item {
                Ok(item) => item,
                Err(fault) => {
                    page.iter_mut().try_for_each(|page| page.fault(&fault))?;
                    outcome = fault.report(out, args.json)?;
                    continue;
                }
            };
            let replay = bar.during(score.id(), || match (args.analyse, args.within) {
                (true, Some(turns)) => solver.analyse_within(&score, turns.into()).map_err(io::Error::other),
                (true, None) => Ok(solver.analyse(&score)),
                (false, _) => Ok(solver.replay(&score)),
            })?;
            pgn.iter_mut().try_for_each(|file| file.write_all(replay.to_pgn().as_bytes()))?;
            let fault = replay.illegal.as_ref().map(|error| Fault::new(&place, error));
            if args.json {
                writeln!(out, "{}", object(&score, &replay, fault.as_ref(), args.analyse))?;
            } else {
                text(out, &score, &replay)?;
            }
            out.flush()?;
            page.iter_mut().try_for_each(|page| card(number, &score, &replay).write(page))?;
            if let Some(fault) = fault {
                fault.complain();
                outcome = outcome.max(Exit::NoSolution);
            }
            if replay.turns.iter().any(|turn| turn.remarks.unfinished) {
                outcome = outcome.max(Exit::CutShort);
            }
        }
        page.map(Page::finish).transpose()?;
        pgn.map(AtomicFile::finish).transpose()?;
        Ok(outcome)
    })
}

fn plies(replay: &Replay) -> usize {
    replay.turns.iter().map(|turn| turn.line.uci().len()).sum()
}

fn win(line: &Solution, win: Option<Win>) -> Value {
    let mut object = json::line(line);
    object["depth"] = win.map(|win| win.turns.get()).into();
    object["italian_mate"] = win.is_some_and(|win| win.is_italian_mate).into();
    object
}

fn object(score: &Score, replay: &Replay, fault: Option<&Fault>, is_analysed: bool) -> Value {
    let turn = |PlayedTurn { player, line, remarks, fen, .. }: &PlayedTurn| {
        let mut turn = json::line(line);
        turn["fen"] = fen.as_str().into();
        turn["player"] = json::player(*player).into();
        if is_analysed {
            turn["missed"] = remarks.missed.as_ref().map(|line| win(line, remarks.missed_win)).into();
            turn["allowed"] = remarks.allowed.as_ref().map(|line| win(line, remarks.allowed_win)).into();
            turn["safe"] = remarks.safe.as_ref().map(json::line).into();
            turn["score"] = remarks.score.into();
            turn["mistake"] = remarks.is_mistake.into();
            turn["better"] = remarks.better.as_ref().map(candidate).into();
            turn["complete"] = (!remarks.unfinished).into();
        }
        turn
    };
    let mut object = json!({
        "id": score.id(), "rules": replay.rules, "legal": fault.is_none(), "plies": plies(replay),
        "fen": replay.fen, "series": replay.series.map(|series| series.get()),
        "result": replay.result.to_string(), "note": replay.note, "italian_mate": replay.is_italian_mate,
        "turns": Vec::from_iter(replay.turns.iter().map(turn)),
    });
    if is_analysed {
        object["decisive"] = replay.decisive.into();
    }
    if let Some(fault) = fault {
        object["error"] = fault.to_json();
    }
    object
}

fn text(out: &mut impl Write, score: &Score, replay: &Replay) -> io::Result<()> {
    score.id().iter().try_for_each(|id| writeln!(out, "{}", printable(id)))?;
    let width = replay.turns.last().map_or(0, |turn| turn.name.len());
    for (place, PlayedTurn { name, player, line, .. }) in replay.turns.iter().enumerate() {
        writeln!(out, "  {name:width$}  {player}: {}", line.text())?;
        replay.comments(place).iter().try_for_each(|remark| writeln!(out, "  {:width$}    {remark}", ""))?;
    }
    write!(out, "\n{}{}\n", replay.diagram, replay.fen)?;
    replay.note.iter().try_for_each(|note| writeln!(out, "{note}."))?;
    let (rules, plies, result) = (&replay.rules, plies(replay), replay.result);
    let legality = if replay.illegal.is_some() { "legal, and then an illegal one" } else { "all legal" };
    writeln!(
        out,
        "{rules}: {plies} {}, {legality}. Result {result}\n",
        if plies == 1 { "ply" } else { "plies" }
    )
}

fn card(number: u64, score: &Score, replay: &Replay) -> Card {
    let texts = [Some(format!("{}. Result {}", replay.rules, replay.result)), replay.note.clone()];
    let texts =
        Vec::from_iter(texts.into_iter().flatten().chain(replay.illegal.iter().map(ToString::to_string)));
    let name = score.id().map_or_else(|| format!("Game {number}"), Into::into);
    let mut card = Card::new(
        number,
        &score.svg(),
        &name,
        if replay.illegal.is_some() { "illegal" } else { "legal" },
        &texts,
    );
    let critical = replay.decisive.or(replay.turns.iter().position(|turn| turn.remarks.is_mistake));
    let mut before = None;
    for (place, PlayedTurn { name, player, line, remarks, .. }) in replay.turns.iter().enumerate() {
        let note = match (replay.decisive == Some(place), remarks.is_mistake, remarks.unfinished) {
            (true, true, _) => "this lost the game",
            (_, true, _) => "a mistake",
            (.., true) => "not fully analysed",
            _ if replay.is_italian_mate && place + 1 == replay.turns.len() => "an Italian mate",
            _ => "",
        };
        let turn = Some(card.line(line, before, 0, [&format!("{name}, {player}:"), note]));
        let better = remarks.better.as_ref().map(|better| &better.line);
        let safe = remarks.safe.as_ref().filter(|_| remarks.missed.is_none() && better.is_none());
        for (label, line, from) in [
            ("missed", remarks.missed.as_ref(), before),
            ("allows", remarks.allowed.as_ref(), turn),
            ("safe was", safe, before),
            ("better was", better, before),
        ] {
            line.filter(|line| !line.uci().is_empty())
                .inspect(|line| _ = card.line(line, from, 1, [label, ""]));
        }
        turn.filter(|_| critical == Some(place)).inspect(|&turn| card.open_at(turn));
        before = turn;
    }
    card
}
