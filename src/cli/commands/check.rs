//! The `check` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::api::Checked;
use seriatim::{Check, Finding, Solver};

use crate::cli::flags::SearchFlags;
use crate::cli::wording::{cause, printable};
use crate::cli::{Exit, input, json, wording};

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
    for item in
        input::read(input::Source::all(&args.files), "proof", move |input| Check::each(&solver, input))
    {
        let check = match item {
            Ok((check, _)) => check,
            Err(fault) => {
                outcome = fault.report(out, args.json)?;
                continue;
            }
        };
        let (exit, finding) = match &check.finding {
            Finding::Confirmed(turns) => (Exit::Success, format!("confirmed, in {}", wording::turns(*turns))),
            Finding::Flawed(flaw) => (Exit::NoSolution, format!("NOT confirmed: {}", printable(flaw))),
            Finding::CutShort(ending) => {
                (Exit::CutShort, format!("not checked to the end: {}", cause(*ending)))
            }
        };
        outcome = outcome.max(exit);
        if args.json {
            json::write(out, &Checked::new(&check))?;
        } else {
            check.problem.id().iter().try_for_each(|id| write!(out, "{}: ", printable(id)))?;
            writeln!(out, "{}: {finding}.", check.problem)?;
        }
        out.flush()?;
    }
    Ok(outcome)
}
