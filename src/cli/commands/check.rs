//! The `check` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use seriatim::{Check, Ending, Solver};

use crate::cli::flags::SearchFlags;
use crate::cli::wording::{cause, printable};
use crate::cli::{Exit, input, wording};

const HELP: &str = "\
Example:
  seriatim solve --fen '8/1P6/8/8/2P5/7K/2P5/3k4 w' --series 3 --within 3 --proof win.jsonl
  seriatim check win.jsonl

Exit status, the first that applies: 2 bad input, 3 a check was cut short, 1 a proof has a flaw, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct CheckArgs {
    /// Files of proofs; `-` is standard input, which is also the default
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a line, one for each proof
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: SearchFlags,
}

pub fn run(out: &mut impl Write, args: &CheckArgs) -> io::Result<Exit> {
    let (solver, mut outcome) = (Solver::new(args.means.options()), Exit::Success);
    for item in input::read(input::Source::all(&args.files), "proof", move |input| solver.check_proofs(input))
    {
        let Check { problem, turns, ending, .. } = match item {
            Ok((check, _)) => check,
            Err(fault) => {
                outcome = fault.report(out, args.json)?;
                continue;
            }
        };
        let is_complete = ending == Ending::Complete;
        outcome = outcome.max(match turns {
            Ok(_) => Exit::Success,
            Err(_) if is_complete => Exit::NoSolution,
            Err(_) => Exit::CutShort,
        });
        if args.json {
            let (depth, flaw) =
                (turns.as_ref().ok().map(|turns| turns.get()), turns.as_ref().err().filter(|_| is_complete));
            writeln!(
                out,
                "{}",
                json!({"id": problem.id(), "confirmed": turns.is_ok(), "depth": depth, "flaw": flaw, "complete": is_complete})
            )?;
        } else {
            problem.id().iter().try_for_each(|id| write!(out, "{}: ", printable(id)))?;
            match turns {
                Ok(turns) => writeln!(out, "{problem}: confirmed, in {}.", wording::turns(turns)),
                Err(_) if !is_complete => {
                    writeln!(out, "{problem}: not checked to the end: {}.", cause(ending))
                }
                Err(flaw) => writeln!(out, "{problem}: NOT confirmed: {}.", printable(&flaw)),
            }?;
        }
        out.flush()?;
    }
    Ok(outcome)
}
