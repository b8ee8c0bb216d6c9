//! The `solve` command.

use std::io::{self, BufWriter, Write};

use seriatim::Solver;

use super::args::SolveArgs;
use super::progress::with_bar;
use super::{Outcome, complain, input, json, text};

pub fn run(args: &SolveArgs) -> io::Result<Outcome> {
    let solver = Solver::new(args.options());
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut outcome = Outcome::Success;
    with_bar(solver.progress(), |bar| {
        for batch in input::batches(args.files.clone(), args.fields(), solver.batch_size()) {
            let problems: Vec<_> = batch.iter().flatten().collect();
            let mut reports = solver.solve_each(&problems);
            for item in &batch {
                match item {
                    Ok(problem) => {
                        let report =
                            bar.during(problem, || reports.next()).expect("each problem has a report");
                        outcome = outcome.max(Outcome::of(&report, !text::is_grouped(&report, args)));
                        if args.json {
                            json::report(&mut out, &report)
                        } else {
                            text::report(&mut out, &report, args)
                        }?;
                    }
                    Err(fault) => {
                        outcome = Outcome::BadInput;
                        complain(format_args!("{fault}"));
                        if args.json {
                            json::fault(&mut out, fault)?;
                        }
                    }
                }
                out.flush()?;
            }
        }
        Ok(outcome)
    })
}
