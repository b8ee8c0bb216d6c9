//! The program in Popeye's place: its flags, and its first line.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use seriatim::{Options, Popeye, Solver, solve_as_popeye};

use super::Cli;
use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{parse_seconds, parse_size};
use crate::cli::input::Source;
use crate::cli::signal::CANCEL;
use crate::cli::{Exit, complain};

/// Popeye's flags, and our own `-popeye`. Only the first three bear on the work. The last two have no value, and
/// `-heartbeat` needs none.
const FLAGS: [&str; 8] =
    ["-maxmem", "-maxtime", "-popeye", "-maxpos", "-maxtrace", "-heartbeat", "-regression", "-notraceptr"];

/// The Popeye that a flag names, or else the environment.
pub fn named(flag: Option<PathBuf>) -> Option<Popeye> {
    let program = flag.or_else(|| std::env::var_os(Popeye::VARIABLE).map(PathBuf::from));
    program.filter(|program| !program.as_os_str().is_empty()).map(Popeye)
}

fn flag_of(word: &OsString) -> Option<&'static str> {
    FLAGS.into_iter().find(|flag| word == flag).or((word == "--popeye").then_some("-popeye"))
}

/// Whether the words after the program's name are for Popeye.
pub fn is_meant(words: &[OsString]) -> bool {
    let Some(first) = words.first() else { return !io::stdin().is_terminal() };
    let is_command = || first == "help" || Cli::command().find_subcommand(first).is_some();
    flag_of(first).is_some() || Path::new(first).is_file() && !is_command()
}

fn parse(words: &[OsString]) -> Result<(Options, Option<Popeye>, Source), Fault> {
    let mut popeye = None;
    let (mut options, mut files, mut words) = (Options::default(), Vec::new(), words.iter().peekable());
    while let Some(word) = words.next() {
        let Some(flag) = flag_of(word) else {
            files.push(PathBuf::from(word));
            continue;
        };
        let is_value = |word: &&OsString| match flag {
            "-heartbeat" => word.to_str().is_some_and(|word| word.parse::<u64>().is_ok()),
            _ => FLAGS[..5].contains(&flag),
        };
        let word = words.next_if(is_value);
        let value = word.and_then(|word| word.to_str()).unwrap_or_default();
        let fault = |why: String| Place::Flag(flag).fault(why);
        match flag {
            // A bare number is of kibibytes.
            "-maxmem" if value.parse::<u64>().is_ok() => {
                options.memory = parse_size(&format!("{value}k")).map_err(fault)?
            }
            "-maxmem" => options.memory = parse_size(value).map_err(fault)?,
            "-maxtime" => options.time_limit = Some(parse_seconds(value).map_err(|why| fault(why.into()))?),
            "-popeye" => popeye = Some(word.ok_or_else(|| fault("give the path of Popeye".into()))?.into()),
            _ => {}
        }
    }
    match &files[..] {
        [] => Ok((options, named(popeye), Source::Stdin)),
        [_] => Ok((options, named(popeye), Source::all(&files).remove(0))),
        _ => Err(Place::Flag("in Popeye's place")
            .fault("the words are -maxmem SIZE, -maxtime SECONDS, -popeye PROGRAM and one file")),
    }
}

pub fn run(out: &mut (impl Write + Send), words: &[OsString]) -> io::Result<Exit> {
    let opened = parse(words).and_then(|(options, popeye, source)| {
        Ok((options, popeye, source.open()?, Place::File(source.name())))
    });
    let (mut options, popeye, input, place) = match opened {
        Ok(opened) => opened,
        Err(fault) => return Ok(fault.complain()),
    };
    options.cancel = CANCEL.clone();
    let megabytes = options.memory.max(Options::LEAST_MEMORY) >> 20;
    writeln!(out, "seriatim v{} in place of Popeye ({megabytes} MB)", env!("CARGO_PKG_VERSION"))?;
    out.flush()?;
    // Popeye's status is 0 whatever it finds, and scripts rely on that.
    let mut outcome = Exit::Success;
    solve_as_popeye(&Solver::new(options), popeye.as_ref(), input, out, |error| {
        // Olive decodes each chunk as it comes, so a character of several bytes could be cut in two.
        let message = Fault::new(&place, error).to_string().replace(|letter: char| !letter.is_ascii(), "?");
        complain(format_args!("{message}"));
        if !error.is_notice() {
            outcome = Exit::BadInput;
        }
    })?;
    Ok(outcome)
}
