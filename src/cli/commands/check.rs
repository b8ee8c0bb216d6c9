//! The `check` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use seriatim::{Check, check_proofs};

use crate::cli::wording::printable;
use crate::cli::{Exit, input, wording};

const HELP: &str = "\
Example:
  seriatim solve --fen '8/1P6/8/8/2P5/7K/2P5/3k4 w' --series 3 --within 3 --proof win.jsonl
  seriatim check win.jsonl

Exit status, the first that applies: 2 bad input, 1 a proof has a flaw, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct CheckArgs {
    /// Files of proofs; `-` is standard input, which is also the default
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a line, one for each proof
    #[arg(long)]
    json: bool,
}

pub fn run(out: &mut impl Write, args: &CheckArgs) -> io::Result<Exit> {
    let mut outcome = Exit::Success;
    for item in input::read(input::Source::all(&args.files), "proof", check_proofs) {
        let Check { problem, turns, .. } = match item {
            Ok((check, _)) => check,
            Err(fault) => {
                outcome = fault.report(out, args.json)?;
                continue;
            }
        };
        outcome = outcome.max(if turns.is_ok() { Exit::Success } else { Exit::NoSolution });
        if args.json {
            let (depth, flaw) = (turns.as_ref().ok().map(|turns| turns.get()), turns.as_ref().err());
            writeln!(
                out,
                "{}",
                json!({"id": problem.id(), "confirmed": flaw.is_none(), "depth": depth, "flaw": flaw})
            )?;
        } else {
            problem.id().iter().try_for_each(|id| write!(out, "{}: ", printable(id)))?;
            match turns {
                Ok(turns) => writeln!(out, "{problem}: confirmed, in {}.", wording::turns(turns)),
                Err(flaw) => writeln!(out, "{problem}: NOT confirmed: {}.", printable(&flaw)),
            }?;
        }
        out.flush()?;
    }
    Ok(outcome)
}
