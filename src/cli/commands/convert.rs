//! The `convert` command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use seriatim::{Entry, Fields, Format, Solver, read_entries};

use crate::cli::Exit;
use crate::cli::atomic_file::AtomicFile;
use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{MachineFlags, ProblemFlags, parse_seconds};
use crate::cli::input::{self, Items};
use crate::cli::signal::CANCEL;

const HELP: &str = "\
Examples:
  seriatim convert --example --to olive
  seriatim convert collection.olv --output collection.inp
  seriatim convert column.olv --output column.tex

LaTeX is made ready to print: each problem is solved, and marked C+ if it is proved sound.

What the format cannot hold is named on standard error. Exit status: 2 if a whole problem was left
out, and otherwise 0.";

#[derive(Clone, Copy, ValueEnum)]
pub enum TargetFormat {
    Epd,
    #[value(alias = "json", alias = "json-lines")]
    Jsonl,
    Csv,
    #[value(alias = "inp")]
    Popeye,
    #[value(alias = "olv")]
    Olive,
    #[value(alias = "tex")]
    Latex,
}

#[derive(Args)]
#[command(after_help = HELP)]
pub struct ConvertArgs {
    #[command(flatten)]
    problems: ProblemFlags,
    /// The format to write [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    to: Option<TargetFormat>,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the computed solution even where the composer has written one
    #[arg(long, help_heading = "LaTeX")]
    computed: bool,
    /// Solve nothing: print no C+, and only the solutions that the composers have written
    #[arg(long, conflicts_with = "computed", help_heading = "LaTeX")]
    no_solve: bool,
    /// Give up solving a twin after so long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds, help_heading = "LaTeX")]
    time_limit: Duration,
    #[command(flatten)]
    machine: MachineFlags,
}

/// The format that `--to` names, or else the extension of `--output`.
pub fn format(to: Option<TargetFormat>, output: Option<&Path>) -> Result<Format, Fault> {
    let by_extension = || TargetFormat::from_str(output?.extension()?.to_str()?, true).ok();
    Ok(match to.or_else(by_extension) {
        Some(TargetFormat::Epd) => Format::Epd,
        Some(TargetFormat::Jsonl) => Format::JsonLines,
        Some(TargetFormat::Csv) => Format::Csv,
        Some(TargetFormat::Popeye) => Format::Popeye,
        Some(TargetFormat::Olive) => Format::Olive,
        Some(TargetFormat::Latex) => Format::Latex,
        None => return Err(Place::Flag("--output").fault("its extension names no format, so give --to")),
    })
}

pub fn run(out: &mut impl Write, args: &ConvertArgs) -> io::Result<Exit> {
    let format = match format(args.to, args.output.as_deref()) {
        Ok(format) => format,
        Err(fault) => return Ok(fault.complain()),
    };
    let (sources, fields) = (args.problems.sources(), args.problems.fields());
    let Some(path) = &args.output else { return Ok(write(out, entries(sources, fields), format, args)?.0) };
    let mut draft = AtomicFile::new(path)?;
    let (outcome, has_any) = write(&mut draft, entries(sources, fields), format, args)?;
    if has_any && !CANCEL.is_cancelled() {
        draft.finish()?;
    }
    Ok(outcome)
}

pub fn entries(sources: Vec<input::Source>, fields: Fields) -> Items<Entry> {
    if input::is_given(&fields) {
        return input::of_flags(fields, Entry::from_fields);
    }
    input::read(sources, "problem", move |input| read_entries(input, fields.clone()))
}

/// Also says whether any problem was written.
fn write(
    out: &mut impl Write,
    entries: Items<Entry>,
    format: Format,
    args: &ConvertArgs,
) -> io::Result<(Exit, bool)> {
    let (mut writer, mut outcome) = (EntryWriter::new(format), Exit::Success);
    let mut options = args.machine.options();
    options.time_limit = Some(args.time_limit);
    let solver = (format == Format::Latex && !args.no_solve).then(|| Solver::new(options));
    for item in entries {
        outcome = outcome.max(match item {
            Ok((mut entry, place)) => {
                let doubts = solver.iter().flat_map(|solver| entry.solve_for_print(solver, args.computed));
                doubts.for_each(|doubt| _ = Fault::new(&place, &doubt).complain());
                writer.write(out, &entry, &place)?
            }
            Err(fault) => fault.complain(),
        });
        out.flush()?;
    }
    Ok((outcome, writer.finish(out)?))
}

/// Writes entries as one file, and names on standard error what that cannot hold.
pub struct EntryWriter {
    format: Format,
    count: usize,
}

impl EntryWriter {
    pub fn new(format: Format) -> EntryWriter {
        EntryWriter { format, count: 0 }
    }

    pub fn write(&mut self, out: &mut dyn Write, entry: &Entry, place: &Place) -> io::Result<Exit> {
        let written = match entry.write(self.format, self.count + 1) {
            Ok(written) => written,
            Err(error) => return Ok(Fault::new(place, &error).complain()),
        };
        let [opening, between, _] = self.format.frame();
        write!(out, "{}{}", if self.count > 0 { between } else { opening }, written.text)?;
        self.count += 1;
        written.losses.iter().for_each(|loss| _ = Fault::new(place, loss).complain());
        Ok(Exit::Success)
    }

    /// Ends the file, and says whether it has any entry.
    pub fn finish(self, out: &mut impl Write) -> io::Result<bool> {
        let [.., closing] = self.format.frame();
        write!(out, "{}", if self.count > 0 { &closing } else { "" }).map(|()| self.count > 0)
    }
}
