//! The `openings` command.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::api::OpeningLine;
use seriatim::{Ending, InputError, Opening, OpeningStudy, OpeningVerdict, Player, Problem, Solver, Turns};

use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{GameFlags, SearchFlags};
use crate::cli::progress::with_bar;
use crate::cli::{Exit, atomic_file, complain, json, wording};

const HELP: &str = "\
Examples:
  seriatim openings --rules poc --within 4
  seriatim openings --rules italian --within 6 --replies --checkpoint italian.json --time-limit 3600
  seriatim openings --moves '1. e4' --within 4 --proof wins.jsonl

--time-limit is for the whole search. With --checkpoint it can also be stopped at any moment, and the
same command then goes on from the last line that was settled.

Exit status, the first that applies: 2 bad input, 3 the time ran out, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct OpeningsArgs {
    #[command(flatten)]
    setting: GameFlags,
    /// Look so many turns ahead, counting the first. Both players' turns count
    #[arg(long, value_name = "K")]
    within: Turns,
    /// Look only for this player's wins: white or black
    #[arg(long, value_name = "COLOUR")]
    player: Option<Player>,
    /// Judge each reply to each first turn too
    #[arg(long)]
    replies: bool,
    /// Keep what is proved in this file, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Write the proof of each win and loss to this file, for `seriatim check`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Print one JSON object a line, one for each first turn or reply
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: SearchFlags,
}

fn open(args: &OpeningsArgs) -> Result<OpeningStudy, Fault> {
    let mut fields = args.setting.fields();
    (fields.within, fields.player) = (Some(args.within), args.player);
    fields.moves = fields.moves.or_else(|| fields.fen.is_none().then(String::new));
    let of_flags = |error: InputError| Fault::new(&Place::Flag("openings"), &error);
    let study = Problem::from_fields(fields)
        .and_then(|problem| OpeningStudy::new(&problem, args.replies))
        .map_err(of_flags)?;
    let Some(path) = &args.checkpoint else { return Ok(study) };
    let place = Place::of(path);
    let fault = |message: String| place.fault(message);
    match File::open(path) {
        Ok(file) => study.resume(BufReader::new(file)).map_err(|error| Fault::new(&place, &error)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(study),
        Err(error) => Err(fault(format!("cannot open it: {error}"))),
    }
}

pub fn run(out: &mut impl Write, args: &OpeningsArgs) -> io::Result<Exit> {
    let mut study = match open(args) {
        Ok(study) => study,
        Err(fault) => return fault.report(out, args.json),
    };
    args.checkpoint.iter().chain(&args.proof).try_for_each(|path| atomic_file::check(path))?;
    let solver = Solver::new(args.means.options());
    with_bar(solver.progress(), |bar| {
        let save = |study: &OpeningStudy| {
            args.checkpoint
                .iter()
                .try_for_each(|path| atomic_file::replace(path, |out| study.write_checkpoint(out)))
        };
        let mut is_whole = bar.during(Some("openings"), || study.deepen(&solver, save))? == Ending::Complete;
        let openings: Vec<_> = study.openings().collect();
        if args.json {
            openings.iter().try_for_each(|opening| json::write(out, &OpeningLine::from(opening)))?;
        } else {
            text(out, &openings, is_whole)?;
        }
        out.flush()?;
        if let Some(path) = &args.proof {
            let write = || atomic_file::replace(path, |out| study.write_proofs(&solver, out));
            if bar.during(Some("proofs"), write)? != Ending::Complete {
                complain(format_args!(
                    "{}: a proof was cut short by the time or memory limit",
                    path.display()
                ));
                is_whole = false;
            }
        }
        Ok(if is_whole { Exit::Success } else { Exit::CutShort })
    })
}

fn text(out: &mut impl Write, openings: &[Opening], is_whole: bool) -> io::Result<()> {
    let name = |opening: &Opening| {
        let last = opening.turns.last().map_or("", |turn| turn.text());
        format!("{:1$}{last}", "", 2 * opening.turns.len())
    };
    let width = openings.iter().map(|opening| name(opening).len()).max().unwrap_or(0);
    for opening in openings {
        let detail = match opening.winner {
            Some((winner, turns)) => format!("{winner} wins in {}", wording::turns(turns)),
            None => format!(
                "no win for {} within {}, nor for {} within {}",
                Player::White,
                wording::turns(opening.no_white_win),
                Player::Black,
                opening.no_black_win
            ),
        };
        writeln!(out, "{:width$}   {:4}   {detail}", name(opening), opening.verdict())?;
    }
    writeln!(out)?;
    for (turns, name) in [(1, "First turns"), (2, "Replies")] {
        let lines = Vec::from_iter(openings.iter().filter(|opening| opening.turns.len() == turns));
        let [wins, losses, open] = [OpeningVerdict::Win, OpeningVerdict::Loss, OpeningVerdict::Open]
            .map(|kind| lines.iter().filter(|line| line.verdict() == kind).count());
        if !lines.is_empty() {
            writeln!(out, "{name}: {wins} proved to win, {losses} proved to lose, {open} open.")?;
        }
    }
    if is_whole { Ok(()) } else { writeln!(out, "Incomplete: it was stopped before the depth asked for.") }
}
