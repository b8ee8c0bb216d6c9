//! The `convert` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use seriatim::{Entry, Fields, Format, Problem, read_entries};

use crate::cli::Exit;
use crate::cli::atomic_file::AtomicFile;
use crate::cli::fault::{Fault, Place};
use crate::cli::flags::ProblemFlags;
use crate::cli::input::{self, Items};
use crate::cli::signal::CANCEL;

const HELP: &str = "\
Examples:
  seriatim convert --example --to olive
  seriatim convert collection.olv --output collection.inp

What the format cannot hold is named on standard error. Exit status: 2 if a whole problem was left
out, and otherwise 0.";

#[derive(Clone, Copy, ValueEnum)]
enum TargetFormat {
    Epd,
    #[value(alias = "json", alias = "json-lines")]
    Jsonl,
    Csv,
    #[value(alias = "inp")]
    Popeye,
    #[value(alias = "olv")]
    Olive,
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
}

pub fn run(out: &mut impl Write, args: &ConvertArgs) -> io::Result<Exit> {
    let by_extension = || TargetFormat::from_str(args.output.as_ref()?.extension()?.to_str()?, true).ok();
    let format = match args.to.or_else(by_extension) {
        Some(TargetFormat::Epd) => Format::Epd,
        Some(TargetFormat::Jsonl) => Format::JsonLines,
        Some(TargetFormat::Csv) => Format::Csv,
        Some(TargetFormat::Popeye) => Format::Popeye,
        Some(TargetFormat::Olive) => Format::Olive,
        None => {
            return Ok(Place::Flag("--output")
                .fault("its extension names no format, so give --to")
                .complain());
        }
    };
    let (sources, fields) = (args.problems.sources(), args.problems.fields());
    let Some(path) = &args.output else { return Ok(write(out, entries(sources, fields), format)?.0) };
    let mut draft = AtomicFile::apart_from(&sources, path)?;
    let (outcome, has_any) = write(&mut draft, entries(sources, fields), format)?;
    if has_any && !CANCEL.is_cancelled() {
        draft.finish()?;
    }
    Ok(outcome)
}

fn entries(sources: Vec<input::Source>, fields: Fields) -> Items<Entry> {
    if input::is_given(&fields) {
        return input::of_flags(fields, |fields| Problem::from_fields(fields).map(Into::into));
    }
    input::read(sources, "problem", move |input| read_entries(input, fields.clone()))
}

/// Also says whether any problem was written.
fn write(out: &mut impl Write, entries: Items<Entry>, format: Format) -> io::Result<(Exit, bool)> {
    let ([opening, between, closing], mut outcome, mut count) = (format.frame(), Exit::Success, 0);
    for item in entries {
        match item.and_then(|(entry, place)| {
            Ok((entry.write(format, count + 1).map_err(|error| Fault::new(&place, &error))?, place))
        }) {
            Ok((written, place)) => {
                write!(out, "{}{}", if count > 0 { &between } else { &opening }, written.text)?;
                count += 1;
                written.losses.iter().for_each(|loss| _ = Fault::new(&place, loss).complain());
            }
            Err(fault) => outcome = fault.complain(),
        }
        out.flush()?;
    }
    write!(out, "{}", if count > 0 { &closing } else { "" })?;
    Ok((outcome, count > 0))
}
