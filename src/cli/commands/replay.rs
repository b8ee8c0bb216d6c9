//! The `replay` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use seriatim::api::Replayed;
use seriatim::{GameResult, PlayedTurn, Replay, Score, Solver, Turns};

use crate::cli::atomic_file::AtomicFile;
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
    #[arg(long, value_name = "K", requires = "analyse")]
    within: Option<Turns>,
    /// Write the games to this file as PGN, with all their tags, comments and variations, and with the analysis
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
    let mut pgn = args.pgn.as_ref().map(|path| AtomicFile::new(path)).transpose()?;
    let mut page = args.html.as_ref().map(|path| Page::new(&sources, path)).transpose()?;
    let scores = input::scores(sources, fields);
    let (solver, mut outcome) = (Solver::new(options), Exit::Success);
    with_bar(solver.progress(), |bar| {
        for (number, item) in (1..).zip(scores) {
            let (Score { record, illegal, .. }, place) = match item {
                Ok(item) => item,
                Err(fault) => {
                    page.iter_mut().try_for_each(|page| page.fault(&fault))?;
                    outcome = fault.report(out, args.json)?;
                    continue;
                }
            };
            let replay = bar.during(record.name().as_deref(), || match args.analyse {
                true => Replay::analysed(&solver, &record, args.within),
                false => Replay::of(&solver, &record),
            });
            pgn.iter_mut().try_for_each(|file| file.write_all(replay.annotated().to_pgn().as_bytes()))?;
            let fault = illegal.as_ref().map(|error| Fault::new(&place, error));
            if args.json {
                json::write(out, &Replayed::new(&replay, args.analyse, fault.as_ref().map(Fault::refusal)))?;
            } else {
                text(out, &replay, fault.is_none())?;
            }
            out.flush()?;
            page.iter_mut().try_for_each(|page| card(number, &replay, fault.as_ref()).write(page))?;
            if let Some(fault) = fault {
                fault.complain();
                outcome = outcome.max(Exit::NoSolution);
            }
            if replay.is_cut_short() {
                outcome = outcome.max(Exit::CutShort);
            }
        }
        page.map(Page::finish).transpose()?;
        pgn.map(AtomicFile::finish).transpose()?;
        Ok(outcome)
    })
}

/// The result by the rules, and the players' if that is another.
fn result(replay: &Replay) -> String {
    match (replay.result(), replay.record.result()) {
        (ruled, stated) if stated == ruled || stated == GameResult::Open => format!("Result {ruled}"),
        (ruled, stated) => format!("Result {ruled} by the rules, and {stated} by the score"),
    }
}

fn text(out: &mut impl Write, replay: &Replay, is_legal: bool) -> io::Result<()> {
    let Replay { record, turns, end, .. } = replay;
    record.name().iter().try_for_each(|name| writeln!(out, "{}", printable(name)))?;
    let width = turns.last().map_or(0, |turn| turn.name().len());
    for (place, turn) in turns.iter().enumerate() {
        writeln!(out, "  {:width$}  {}: {}", turn.name(), turn.player(), turn.line.text())?;
        replay.comments(place).iter().try_for_each(|remark| writeln!(out, "  {:width$}    {remark}", ""))?;
    }
    write!(out, "\n{}{}\n", end.diagram(), end.fen())?;
    if let (Some(series), played @ 1.., GameResult::Open) =
        (end.series(), end.plies_played().get(), end.result())
    {
        writeln!(out, "Series {series} has had {played} of its plies.")?;
    }
    replay.idle_turns.iter().try_for_each(|note| writeln!(out, "{note}."))?;
    let plies = record.plies().count();
    let noun = if plies == 1 { "ply" } else { "plies" };
    let legality = if is_legal { "all legal" } else { "legal, and then an illegal one" };
    writeln!(out, "{}: {plies} {noun}, {legality}. {}\n", end.rules(), result(replay))
}

fn card(number: u64, replay: &Replay, fault: Option<&Fault>) -> Card {
    let mut texts = vec![format!("{}. {}", replay.end.rules(), result(replay))];
    texts.extend(replay.idle_turns.map(|note| note.to_string()));
    texts.extend(fault.map(|fault| fault.refusal().message));
    let name = replay.record.name();
    let (svg, mark) = (replay.record.start().svg(name.as_deref()), fault.map_or("legal", |_| "illegal"));
    let mut card = Card::new(number, &svg, &name.unwrap_or_else(|| format!("Game {number}")), mark, &texts);
    let critical = replay.decisive.or(replay.turns.iter().position(|turn| turn.remarks.is_mistake));
    let mut before = None;
    for (place, played @ PlayedTurn { line, remarks, end, .. }) in replay.turns.iter().enumerate() {
        let note = match (replay.decisive == Some(place), remarks.is_mistake, remarks.is_cut_short) {
            (true, true, _) => "this lost the game",
            (_, true, _) => "a mistake",
            (.., true) => "not fully analysed",
            _ if end.is_italian_mate() => "an Italian mate",
            _ => "",
        };
        let turn =
            Some(card.line(line, before, 0, [&format!("{}, {}:", played.name(), played.player()), note]));
        let better = remarks.better.as_ref().map(|better| &better.line);
        let safe = remarks.safe.as_ref().filter(|_| remarks.missed.is_none() && better.is_none());
        for (label, line, from) in [
            ("missed", remarks.missed.as_ref().map(|win| &win.line), before),
            ("allows", remarks.allowed.as_ref().map(|win| &win.line), turn),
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
