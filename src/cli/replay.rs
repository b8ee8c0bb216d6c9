//! The `replay` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use seriatim::{PlayedTurn, Remarks, Replay, Score, Solver, read_scores};

use super::flags::{Means, Setting};
use super::input::{self, Fault};
use super::progress::with_bar;
use super::text::printable;
use super::{Outcome, complain, json};

const HELP: &str = "\
Examples:
  seriatim replay game.txt --rules poc
  seriatim replay --moves '1. d4 2. c5 cxd4 3. e4 Bd3 Ke2 4. dxe3 Qc7 Qf4 Qxf2#' --analyse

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
    setting: Setting,
    /// Mark each turn that missed a mate or allowed one. Each search gets 10 s, or --time-limit
    #[arg(long, alias = "analyze")]
    analyse: bool,
    /// Print one JSON object a line, one for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: Means,
}

pub fn run(out: &mut impl Write, args: &ReplayArgs) -> io::Result<Outcome> {
    let (mut options, fields) = (args.means.options(), args.setting.fields());
    options.time_limit = options.time_limit.or(args.analyse.then_some(PATIENCE));
    let scores = match fields.moves {
        Some(_) => input::of_flags(fields, Score::from_fields),
        None => input::of_files(args.files.clone(), "game", move |input| read_scores(input, fields.clone())),
    };
    let (solver, mut outcome) = (Solver::new(options), Outcome::Success);
    with_bar(solver.progress(), |bar| {
        for item in scores {
            let (score, place) = match item {
                Ok(item) => item,
                Err(fault) => {
                    outcome = fault.report(out, args.json)?;
                    continue;
                }
            };
            let play = if args.analyse { Solver::analyse } else { Solver::replay };
            let replay = bar.during(score.id(), || play(&solver, &score));
            let fault = replay.illegal.as_ref().map(|error| Fault::new(&place, error));
            if args.json {
                writeln!(out, "{}", object(&score, &replay, fault.as_ref(), args.analyse))?;
            } else {
                text(out, &score, &replay)?;
            }
            out.flush()?;
            if let Some(fault) = fault {
                complain(format_args!("{fault}"));
                outcome = outcome.max(Outcome::NoSolution);
            }
            if replay.turns.iter().any(|turn| turn.remarks.unfinished) {
                outcome = outcome.max(Outcome::CutShort);
            }
        }
        Ok(outcome)
    })
}

fn plies(replay: &Replay) -> usize {
    replay.turns.iter().map(|turn| turn.line.uci().len()).sum()
}

fn object(score: &Score, replay: &Replay, fault: Option<&Fault>, is_analysed: bool) -> Value {
    let turn = |PlayedTurn { player, line, remarks, .. }: &PlayedTurn| {
        let mut turn = json::line(line);
        turn["player"] = json::player(*player).into();
        if is_analysed {
            for (name, line) in
                [("missed", &remarks.missed), ("allowed", &remarks.allowed), ("safe", &remarks.safe)]
            {
                turn[name] = line.as_ref().map(json::line).into();
            }
            turn["complete"] = (!remarks.unfinished).into();
        }
        turn
    };
    let mut object = json!({
        "id": score.id(), "rules": replay.rules, "legal": fault.is_none(), "plies": plies(replay),
        "fen": replay.fen, "series": replay.series.map(|series| series.get()),
        "result": replay.result.to_string(), "note": replay.note,
        "turns": Vec::from_iter(replay.turns.iter().map(turn)),
    });
    if let Some(fault) = fault {
        object["error"] = json::error(fault);
    }
    object
}

fn text(out: &mut impl Write, score: &Score, replay: &Replay) -> io::Result<()> {
    score.id().iter().try_for_each(|id| writeln!(out, "{}", printable(id)))?;
    let width = replay.turns.last().map_or(0, |turn| turn.name.len());
    for PlayedTurn { name, player, line, remarks, .. } in &replay.turns {
        writeln!(out, "  {name:width$}  {player}: {}", line.text())?;
        remark_lines(remarks).iter().try_for_each(|remark| writeln!(out, "  {:width$}    {remark}", ""))?;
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

fn remark_lines(remarks: &Remarks) -> Vec<String> {
    let Remarks { missed, allowed, safe, unfinished, .. } = remarks;
    let mut lines = Vec::from_iter(missed.iter().map(|win| format!("missed {}", win.text())));
    if let Some(win) = allowed {
        lines.push(if win.uci().is_empty() {
            "loses at once".into()
        } else {
            format!("allows {}", win.text())
        });
        match safe {
            Some(safe) if missed.is_none() => lines.push(format!("safe was {}", safe.text())),
            None if !unfinished => lines.push("so does everything else".into()),
            _ => {}
        }
    }
    lines.extend(unfinished.then(|| "unknown: a search ran out of time".into()));
    lines
}
