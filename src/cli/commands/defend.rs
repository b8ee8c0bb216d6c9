//! The `defend` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::api::{Named, Tested};
use seriatim::{Closest, Count, Defence, Ending, Extent, Problem, Report, Solver, Status, Turns};

use crate::cli::fault::Fault;
use crate::cli::flags::{GameFlags, ListFlags, SearchFlags};
use crate::cli::input;
use crate::cli::progress::with_bar;
use crate::cli::text::heading;
use crate::cli::wording::{cause, counted};
use crate::cli::{Exit, json, wording};

const HELP: &str = "\
Examples:
  seriatim defend --moves '1. e4 2. d5 Nc6 3. Qg4 Qxc8 Qxd8+' --first
  seriatim defend --moves '1. e4 2. e5 d5' --propose 'exd5 Ke2 Kf3'
  seriatim defend game.txt --rules poc --first

Exit status, the first that applies: 2 bad input, 3 a search was cut short, 1 every series loses or
the proposed one does, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct DefendArgs {
    /// Game scores, EPD or JSON Lines; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setting: GameFlags,
    /// Be safe for so many turns, counting this one [default: until the opponent's next run ends]
    #[arg(long, value_name = "K")]
    within: Option<Turns>,
    /// Test this series: say that it is safe, or show how it loses
    #[arg(long, value_name = "PLIES", conflicts_with = "first", allow_hyphen_values = true)]
    propose: Option<String>,
    /// Stop at any one safe series. Without this every series is tested, which past 4 plies takes long
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    listing: ListFlags,
    #[command(flatten)]
    means: SearchFlags,
}

pub fn run(out: &mut impl Write, args: &DefendArgs) -> io::Result<Exit> {
    let (mut options, mut fields) = (args.means.options(), args.setting.fields());
    options.extent = if args.first { Extent::First } else { Extent::All };
    (options.max_solutions, fields.within) = (args.listing.max_solutions.0, args.within);
    let (solver, mut outcome) = (Solver::new(options), Exit::Success);
    with_bar(solver.progress(), |bar| {
        for item in input::problems(input::Source::all(&args.files), fields) {
            let printed = item.and_then(|(problem, place)| {
                let printed = match &args.propose {
                    Some(turn) => problem.after_turn(turn).map(|after| {
                        trial(out, &bar.during(problem.id(), || solver.solve(&after)), args.listing.json)
                    }),
                    None => bar
                        .during(problem.id(), || Defence::of(&solver, &problem))
                        .map(|defence| refuges(out, &problem, &defence, args.listing.json)),
                };
                printed.map_err(|error| Fault::new(&place, &error))
            });
            outcome = outcome.max(printed.unwrap_or_else(|fault| fault.report(out, args.listing.json))?);
            out.flush()?;
        }
        Ok(outcome)
    })
}

/// Prints what the opponent can do after a proposed turn.
fn trial(out: &mut impl Write, report: &Report, is_json: bool) -> io::Result<Exit> {
    let (safe, outcome) = match report.status() {
        Status::None => (Some(true), Exit::Success),
        Status::Solved => (Some(false), Exit::NoSolution),
        Status::Unknown => (None, Exit::CutShort),
    };
    let (win, seconds) = (report.solutions().next(), report.elapsed().as_secs_f64());
    if is_json {
        return json::write(out, &Tested::new(report)).map(|()| outcome);
    }
    heading(out, report.problem())?;
    let win = win.as_ref().map(|win| win.text()).filter(|text| !text.is_empty());
    let verdict = match (safe, report.depth(), win) {
        (Some(true), ..) => "Safe.".into(),
        (_, None, _) => format!("Unknown: {}.", cause(report.ending())),
        (_, Some(depth), _) if depth.get() == 0 => "Not safe: it loses the game at once.".into(),
        (_, Some(depth), Some(win)) if depth.get() == 1 => format!("Not safe: it loses to {win}"),
        (_, Some(depth), Some(win)) => format!("Not safe: it loses in {} to {win}", wording::turns(depth)),
        (_, Some(depth), None) => format!("Not safe: it loses in {}.", wording::turns(depth)),
    };
    writeln!(out, "{verdict} ({seconds:.3} s)\n").map(|()| outcome)
}

fn refuges(out: &mut impl Write, problem: &Problem, defence: &Defence, is_json: bool) -> io::Result<Exit> {
    if is_json {
        json::write(out, &Named::new(problem, defence))
    } else {
        refuges_text(out, problem, defence)
    }?;
    Ok(Exit::of_search(defence.status, defence.ending))
}

fn refuges_text(out: &mut impl Write, problem: &Problem, defence: &Defence) -> io::Result<()> {
    let Defence { setting, player, within, refuges, count, .. } = defence;
    heading(out, problem)?;
    let span = if defence.ends_with_run { "the opponent's next run".into() } else { wording::turns(*within) };
    writeln!(out, "{setting}, {player} to be safe for {span}\n")?;
    let width = refuges.iter().map(|refuge| refuge.example.text().len()).max().unwrap_or(0);
    for refuge in refuges {
        let lines = refuge.lines.as_ref().map(|lines| format!("   {}", counted(lines, "line")));
        writeln!(out, "  {:width$}{}", refuge.example.text(), lines.unwrap_or_default())?;
    }
    if !refuges.is_empty() {
        let more = if refuges.len() as u64 == *count {
            ""
        } else {
            "  ... and more: raise --max-solutions to see them\n"
        };
        writeln!(out, "{more}")?;
    }
    if let Some(Closest { series, mates, .. }) = &defence.closest {
        writeln!(
            out,
            "The closest to safety that was found allows {}: {}\n",
            counted(mates, "mate"),
            series.text()
        )?;
    }
    let positions = counted(&Count::from(*count), "safe final position");
    let verdict = match (defence.status, defence.ending) {
        (Status::None, _) => "No defence: whatever is played loses.".into(),
        (Status::Unknown, ending) => format!("Unknown: {} before a defence was found.", cause(ending)),
        (_, Ending::FoundOne) => "Stopped at the first defence.".into(),
        (_, Ending::Complete) => format!("{positions}."),
        (_, ending) => format!("Incomplete: at least {positions} when {}.", cause(ending)),
    };
    writeln!(out, "{verdict} ({:.3} s)\n", defence.elapsed.as_secs_f64())
}
