//! The program in Popeye's place: its flags, and its first line.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use seriatim::{Options, Solver, solve_as_popeye};

use super::Cli;
use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{parse_seconds, parse_size};
use crate::cli::input::Source;
use crate::cli::signal::CANCEL;
use crate::cli::{Exit, complain};

/// Popeye's flags. Only the first two bear on the work. The last two have no value, and `-heartbeat` needs none.
const FLAGS: [&str; 7] =
    ["-maxmem", "-maxtime", "-maxpos", "-maxtrace", "-heartbeat", "-regression", "-notraceptr"];

/// Whether the words after the program's name are for Popeye.
pub fn is_meant(words: &[OsString]) -> bool {
    let Some(first) = words.first() else { return !io::stdin().is_terminal() };
    let is_command = || first == "help" || Cli::command().find_subcommand(first).is_some();
    FLAGS.iter().any(|flag| first == flag) || Path::new(first).is_file() && !is_command()
}

fn parse(words: &[OsString]) -> Result<(Options, Source), Fault> {
    let (mut options, mut files, mut words) = (Options::default(), Vec::new(), words.iter().peekable());
    while let Some(word) = words.next() {
        let Some(flag) = FLAGS.into_iter().find(|flag| word == flag) else {
            files.push(PathBuf::from(word));
            continue;
        };
        let is_value = |word: &&OsString| match flag {
            "-heartbeat" => word.to_str().is_some_and(|word| word.parse::<u64>().is_ok()),
            _ => FLAGS[..4].contains(&flag),
        };
        let value = words.next_if(is_value).and_then(|value| value.to_str());
        let (value, fault) = (value.unwrap_or_default(), |why: String| Place::Flag(flag).fault(why));
        match flag {
            // A bare number is of kibibytes.
            "-maxmem" if value.parse::<u64>().is_ok() => {
                options.memory = parse_size(&format!("{value}k")).map_err(fault)?
            }
            "-maxmem" => options.memory = parse_size(value).map_err(fault)?,
            "-maxtime" => options.time_limit = Some(parse_seconds(value).map_err(|why| fault(why.into()))?),
            _ => {}
        }
    }
    match &files[..] {
        [] => Ok((options, Source::Stdin)),
        [_] => Ok((options, Source::all(&files).remove(0))),
        _ => Err(Place::Flag("in Popeye's place")
            .fault("the words are -maxmem SIZE, -maxtime SECONDS and one file")),
    }
}

pub fn run(out: &mut (impl Write + Send), words: &[OsString]) -> io::Result<Exit> {
    let opened =
        parse(words).and_then(|(options, source)| Ok((options, source.open()?, Place::File(source.name()))));
    let (mut options, input, place) = match opened {
        Ok(opened) => opened,
        Err(fault) => return Ok(fault.complain()),
    };
    options.cancel = CANCEL.clone();
    let megabytes = options.memory.max(Options::LEAST_MEMORY) >> 20;
    writeln!(out, "seriatim v{} in place of Popeye ({megabytes} MB)", env!("CARGO_PKG_VERSION"))?;
    out.flush()?;
    // Popeye's status is 0 whatever it finds, and scripts rely on that.
    let mut outcome = Exit::Success;
    solve_as_popeye(&Solver::new(options), input, out, |error| {
        // Olive decodes each chunk as it comes, so a character of several bytes could be cut in two.
        let message = Fault::new(&place, error).to_string().replace(|letter: char| !letter.is_ascii(), "?");
        complain(format_args!("{message}"));
        if !error.is_notice() {
            outcome = Exit::BadInput;
        }
    })?;
    Ok(outcome)
}
