//! The `mend` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::api::Mended;
use seriatim::mend::{Mending, Setting};
use seriatim::{Count, Ending, Solver};

use super::convert::{self, EntryWriter, TargetFormat};
use crate::cli::atomic_file::AtomicFile;
use crate::cli::fault::Fault;
use crate::cli::flags::{Limit, ProblemFlags, SearchFlags, parse_limit};
use crate::cli::progress::with_bar;
use crate::cli::wording::{cause, counted, grouped, printable};
use crate::cli::{Exit, complain, json};

const HELP: &str = "\
Examples:
  seriatim mend --fen '6R1/7q/8/5k2/5B2/8/5Kb1/8' --stip 'h#3' --solution '1.Kf6 Ra8 2.Kg7 Bb8 3.Kh8 Be5#'
  seriatim mend collection.olv --changes 2 --time-limit 600
  seriatim mend collection.olv --max-solutions 1 --output mended.olv

Exit status, the first that applies: 2 bad input, 3 a search was cut short, 1 an unsound problem has
no sound setting, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct MendArgs {
    #[command(flatten)]
    problems: ProblemFlags,
    /// With --fen: the intended solution, or several
    #[arg(long, value_name = "PLIES", requires = "fen")]
    solution: Option<String>,
    /// With --fen: how many solutions are intended [default: as many as are written]
    #[arg(long, value_name = "N", requires = "fen")]
    solutions: Option<u64>,
    /// The most changes, 1 or 2. Each adds, removes, moves or replaces a man, or shifts the position
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=2))]
    changes: u8,
    /// Stop at the N most economical settings of each problem; `all` finds all
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_limit)]
    max_solutions: Limit,
    /// Print one JSON object a line, one for each problem
    #[arg(long)]
    json: bool,
    /// Write the settings as problems in this format, in place of the list [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<TargetFormat>,
    /// Write them to this file, and print the list too
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    means: SearchFlags,
}

pub fn run(out: &mut impl Write, args: &MendArgs) -> io::Result<Exit> {
    let (mut options, mut fields) = (args.means.options(), args.problems.fields());
    options.max_solutions = args.max_solutions.0;
    (fields.solution, fields.solutions) = (args.solution.clone(), args.solutions);
    let is_written = args.to.is_some() || args.output.is_some();
    let mut writer = match is_written.then(|| convert::format(args.to, args.output.as_deref())).transpose() {
        Ok(format) => format.map(EntryWriter::new),
        Err(fault) => return Ok(fault.complain()),
    };
    if args.json && is_written && args.output.is_none() {
        complain(format_args!("--json and --to would both write to standard output, so give --output"));
        return Ok(Exit::BadInput);
    }
    let sources = args.problems.sources();
    let mut file = args.output.as_ref().map(|path| AtomicFile::new(path)).transpose()?;
    let (solver, mut outcome) = (Solver::new(options), Exit::Success);
    with_bar(solver.progress(), |bar| {
        for (number, item) in (1..).zip(convert::entries(sources, fields)) {
            let mended = item.and_then(|(entry, place)| {
                let mending =
                    bar.during(entry.name().as_deref(), || Mending::of(&solver, &entry, args.changes.into()));
                Ok((mending.map_err(|error| Fault::new(&place, &error))?, place))
            });
            let (mending, place) = match mended {
                Ok(mended) => mended,
                Err(fault) => {
                    outcome = outcome.max(fault.report(out, args.json)?);
                    continue;
                }
            };
            let name = mending.id.as_deref().map_or_else(|| format!("Problem {number}"), printable);
            match (args.json, is_written && file.is_none()) {
                (true, _) => json::write(out, &Mended::new(&mending))?,
                (_, true) => complain(format_args!("{name}: {}", verdict(&mending))),
                _ => write_text(out, &name, &mending)?,
            }
            if let Some(writer) = &mut writer {
                for Setting { entry, .. } in &mending.settings {
                    let target: &mut dyn Write = if let Some(file) = &mut file { file } else { out };
                    outcome = outcome.max(writer.write(target, entry, &place)?);
                }
            }
            outcome = outcome.max(match mending.ending {
                Ending::Complete if mending.settings.is_empty() && !mending.is_sound => Exit::NoSolution,
                Ending::Complete | Ending::Stopped => Exit::Success,
                _ => Exit::CutShort,
            });
            out.flush()?;
        }
        Ok::<_, io::Error>(())
    })?;
    match (writer, file.zip(args.output.as_ref())) {
        (Some(writer), Some((mut file, path))) => match writer.finish(&mut file)? {
            true => file.finish()?,
            false => complain(format_args!("{}: not written, since no setting was found", path.display())),
        },
        (Some(writer), None) => _ = writer.finish(out)?,
        (None, _) => {}
    }
    Ok(outcome)
}

fn verdict(mending: &Mending) -> String {
    let settings = counted(&Count::from(mending.settings.len() as u64), "sound setting");
    let [tried, searched] = [mending.tried, mending.searched].map(|count| grouped(&count.into()));
    let found = match mending.ending {
        _ if mending.is_sound => return "It is sound as it stands.".into(),
        Ending::Complete if mending.settings.is_empty() => "No sound setting".into(),
        Ending::Complete => settings,
        Ending::Stopped => format!("Stopped at {settings}; raise --max-solutions for more"),
        ending => format!("Incomplete: {settings} when {}", cause(ending)),
    };
    format!("{found}. Of {tried} that were tried, {searched} needed a search.")
}

fn write_text(out: &mut impl Write, name: &str, mending: &Mending) -> io::Result<()> {
    writeln!(out, "{name}")?;
    let width = mending.settings.iter().map(|setting| setting.change.len()).max().unwrap_or(0);
    for Setting { change, fen, .. } in &mending.settings {
        writeln!(out, "  {change:width$}   {fen}")?;
    }
    writeln!(out, "{} ({:.3} s)\n", verdict(mending), mending.elapsed.as_secs_f64())
}
