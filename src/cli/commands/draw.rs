//! The `draw` command.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::Args;
use seriatim::{Problem, Solver};

use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{ProblemFlags, SearchFlags};
use crate::cli::progress::with_bar;
use crate::cli::signal::CANCEL;
use crate::cli::{Exit, complain, input, text};

const HELP: &str = "\
Examples:
  seriatim draw --example --id helpmate > diagram.svg
  seriatim draw --fen '8/8/q7/8/1R4K1/k2N4/8/8' --stip 'h#2' --solution 1 > solution.svg

Exit status, the first that applies: 2 bad input, 3 the search was cut short, 1 there is no such
solution, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct DrawArgs {
    #[command(flatten)]
    problems: ProblemFlags,
    /// The problem to draw [default: the first]
    #[arg(long)]
    id: Option<String>,
    /// Solve it, and draw the plies of this solution as arrows. The first is 1
    #[arg(long, value_name = "N")]
    solution: Option<NonZeroUsize>,
    #[command(flatten)]
    means: SearchFlags,
}

fn chosen(args: &DrawArgs) -> Result<Problem, Fault> {
    let is_it = |id: Option<&str>| args.id.as_deref().is_none_or(|wanted| id == Some(wanted));
    let found = input::problems(args.problems.sources(), args.problems.fields()).find(|item| match item {
        Ok((problem, _)) => is_it(problem.id()),
        Err(fault) => fault.line.is_none() || is_it(fault.id.as_deref()),
    });
    Ok(found.ok_or_else(|| Place::Flag("--id").fault("no problem has it"))??.0)
}

pub fn run(out: &mut impl Write, args: &DrawArgs) -> io::Result<Exit> {
    let problem = match chosen(args) {
        Ok(problem) => problem,
        Err(_) if CANCEL.is_cancelled() => return Ok(Exit::CutShort),
        Err(fault) => return Ok(fault.complain()),
    };
    let Some(number) = args.solution else {
        return writeln!(out, "{}", problem.svg()).map(|()| Exit::Success);
    };
    let mut options = args.means.options();
    options.max_solutions = Some(number.get() as u64);
    let solver = Solver::new(options);
    let report = with_bar(solver.progress(), |bar| bar.during(problem.id(), || solver.solve(&problem)));
    if let Some(solution) = report.solutions().nth(number.get() - 1) {
        return writeln!(out, "{}", solution.svg(&problem)).map(|()| Exit::Success);
    }
    complain(format_args!("solution {number} cannot be drawn. {}", text::verdict(&report)));
    Ok(if report.is_complete() && report.is_fully_listed() { Exit::NoSolution } else { Exit::CutShort })
}
