//! The `verify` command.

mod summary;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::{Ending, Extent, Popeye, Verdict, remarks};

use crate::cli::batch::{Printer, ProblemAnswer, ProblemBatch};
use crate::cli::checkpoint::{Done, Origin, Tee};
use crate::cli::fault::Fault;
use crate::cli::flags::{BatchFlags, ProblemFlags};
use crate::cli::page::Page;
use crate::cli::{Exit, json};
use summary::Summary;

const HELP: &str = "\
Examples:
  seriatim verify --example
  seriatim verify collection.olv --first-cook --time-limit 60 --html collection.html
  seriatim verify --fen '8/8/q7/8/1R4K1/k2N4/8/8' --stip 'h#2' --solution '1.Qf6 Sc5 2.Qb2 Ra4#'

Exit status, the first that applies: 2 bad input or a problem that was refused, 3 a search was cut
short, 1 a problem is unsound or its written solution does not work, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct VerifyArgs {
    #[command(flatten)]
    problems: ProblemFlags,
    /// With --fen: the intended solution, to tell it from the cooks
    #[arg(long, value_name = "PLIES", requires = "fen")]
    solution: Option<String>,
    /// With --fen: how many solutions are intended [default: as many as --solution has, or 1]
    #[arg(long, value_name = "N", requires = "fen")]
    solutions: Option<u64>,
    /// Stop each problem at its first cook or short solution
    #[arg(long)]
    first_cook: bool,
    /// Hand fairy problems to this Popeye program, and mark its answers [default: the POPEYE variable]
    #[arg(long, value_name = "PROGRAM")]
    popeye: Option<PathBuf>,
    #[command(flatten)]
    running: BatchFlags,
}

struct Verifying {
    is_json: bool,
    popeye: Option<Popeye>,
    summary: Summary,
}

pub fn run(out: &mut impl Write, args: &VerifyArgs, origin: Origin) -> io::Result<Exit> {
    let (mut options, mut fields) = (args.running.means.options(), args.problems.fields());
    (options.max_solutions, options.review) = (args.running.listing.max_solutions.0, true);
    options.extent = if args.first_cook { Extent::UntilUnsound } else { Extent::All };
    (fields.solution, fields.solutions) = (args.solution.clone(), args.solutions);
    // A merge takes its flags from the shards, and a file must never choose a program to run.
    let popeye = super::popeye::named(args.popeye.clone().filter(|_| !matches!(origin, Origin::Merged(_))));
    let mut verifying = Verifying { is_json: args.running.listing.json, popeye, summary: Summary::default() };
    ProblemBatch { sources: args.problems.sources(), fields, options, flags: &args.running }.solve(
        out,
        origin,
        &mut verifying,
    )
}

impl Printer for Verifying {
    fn report(
        &mut self,
        out: &mut impl Write,
        page: Option<&mut Tee>,
        turn: &ProblemAnswer,
    ) -> io::Result<Exit> {
        let ProblemAnswer { number, name, report, .. } = turn;
        let shortfall = if self.is_json {
            json::report(out, report)?
        } else {
            remarks::text(out, name, report).map(|()| None)?
        };
        page.map(|page| remarks::card(*number, name, report).write(page)).transpose()?;
        Ok(match (report.ending(), report.verdict()) {
            (Ending::Complete | Ending::Stopped, _) if shortfall.is_some_and(|it| it != Ending::Stopped) => {
                Exit::CutShort
            }
            (Ending::Complete | Ending::Stopped, Verdict::Sound) => Exit::Success,
            (Ending::Complete | Ending::Stopped, _) => Exit::NoSolution,
            _ => Exit::CutShort,
        })
    }

    fn popeye(&self) -> Option<&Popeye> {
        self.popeye.as_ref()
    }

    fn tally(&mut self, number: u64, problem: Result<(&str, &Done), &Fault>) {
        self.summary.add(number, problem);
    }

    fn finish(&mut self, out: &mut impl Write, page: Option<&mut Page>) -> io::Result<()> {
        page.map(|page| self.summary.html(page)).transpose()?;
        if self.is_json { Ok(()) } else { self.summary.text(out) }
    }
}
