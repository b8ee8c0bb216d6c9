//! The `verify` command.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::{Report, Solution, Solver, Verdict};

use super::flags::{Limit, Means, Setting, parse_limit};
use super::text::{counted, printable};
use super::{Outcome, batch, json};

const HELP: &str = "\
Examples:
  seriatim verify collection.olv --time-limit 60
  seriatim verify --fen '8/8/q7/8/1R4K1/k2N4/8/8' --stip 'h#2'

Exit status, the first that applies: 2 bad input or a problem that was refused, 3 a search was cut
short, 1 a problem is unsound, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct VerifyArgs {
    /// Popeye input, Olive collections, EPD, JSON Lines or CSV; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setting: Setting,
    /// The stipulation, for problems that have none
    #[arg(long, conflicts_with = "series")]
    stip: Option<String>,
    /// Look at N solutions at most, shortest first, or at `all`. The count and the verdict stay exact
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_limit)]
    max_solutions: Limit,
    /// Print one JSON object a line, one for each problem
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: Means,
}

/// So many different mates are shown for one problem.
const SHOWN: usize = 6;

pub fn run(out: &mut impl Write, args: &VerifyArgs) -> io::Result<Outcome> {
    let (mut options, mut fields) = (args.means.options(), args.setting.fields());
    (options.max_solutions, fields.stip) = (args.max_solutions.0, args.stip.clone());
    let (mut names, mut refused, mut number) = (BTreeMap::<Verdict, Vec<String>>::new(), 0, 0);
    let outcome =
        batch::solve_each(out, &Solver::new(options), &args.files, fields, args.json, |out, report, _| {
            number += 1;
            let Ok(report) = report else {
                refused += 1;
                return Ok(Outcome::BadInput);
            };
            let verdict = report.verdict();
            if args.json {
                json::report(out, report, Some(verdict))?;
            } else {
                let name = report.problem().id().map_or_else(|| format!("no. {number}"), printable);
                text(out, &name, report)?;
                names.entry(verdict).or_default().push(name);
            }
            Ok(match verdict {
                _ if !report.is_complete() => Outcome::CutShort,
                Verdict::Sound => Outcome::Success,
                _ => Outcome::NoSolution,
            })
        })?;
    if !args.json && number > 1 {
        writeln!(out, "Of {number} problems:")?;
        for (verdict, names) in &names {
            let listed =
                if *verdict == Verdict::Sound { String::new() } else { format!(": {}", names.join(", ")) };
            writeln!(out, "  {} {verdict}{listed}", names.len())?;
        }
        (refused > 0).then(|| writeln!(out, "  {refused} refused, as standard error says")).transpose()?;
    }
    Ok(outcome)
}

fn text(out: &mut impl Write, name: &str, report: &Report) -> io::Result<()> {
    let problem = report.problem();
    let credits = [problem.author(), problem.source()].into_iter().flatten().map(printable);
    writeln!(
        out,
        "{}",
        Vec::from_iter([name.into(), problem.to_string()].into_iter().chain(credits)).join("; ")
    )?;
    let at_least = if report.is_complete() { "" } else { "the time ran out at " };
    let (found, intended) = (counted(&report.count(), "solution"), problem.intended_solutions().unwrap_or(1));
    writeln!(out, "  {}: {at_least}{found}, {intended} intended", report.verdict())?;
    let mates = report.mates();
    let lines = if mates.is_empty() {
        Vec::from_iter(report.solutions())
    } else {
        mates.iter().map(|mate| mate.example().clone()).collect()
    };
    for (index, line) in lines.iter().take(SHOWN).enumerate() {
        writeln!(out, "    {}", line.text())?;
        if let Some(mate) = mates.get(index).filter(|mate| mate.lines().to_u64() != Some(1)) {
            writeln!(
                out,
                "      dual: {} end in this mate{}",
                counted(mate.lines(), "line"),
                mate.dual().map(|dual| parting(line, dual)).unwrap_or_default()
            )?;
        }
    }
    if lines.len() > SHOWN {
        writeln!(out, "    ... and other finishes")?;
    }
    writeln!(out)
}

/// Where a dual parts from its line.
fn parting(line: &Solution, dual: &Solution) -> String {
    let shared = line.uci().iter().zip(dual.uci()).take_while(|(a, b)| a == b).count();
    format!("; {} parts from it at ply {}", dual.text(), shared + 1)
}
