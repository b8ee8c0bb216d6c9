//! Arguments, progress, printing and exit status.

mod atomic_file;
mod batch;
mod checkpoint;
mod commands;
mod exit;
mod fault;
mod flags;
mod input;
mod json;
mod named_files;
mod output;
mod page;
mod play;
mod progress;
mod signal;
mod text;

use std::io::{ErrorKind, Write};

use clap::{CommandFactory, FromArgMatches};
use seriatim::wording;

use checkpoint::Origin;
use commands::{Cli, popeye};
use exit::Exit;
use fault::complain;
use output::Output;

/// Runs the command that the arguments name. `serve` is the server that `board` starts.
pub fn run(serve: commands::Serve) -> Exit {
    // On Windows it is for the program to expand wildcards.
    let (mut out, args) = (Output::new(), Vec::from_iter(wild::args_os()));
    let words = args.get(1..).unwrap_or_default();
    signal::listen();
    let result = if popeye::is_meant(words) {
        popeye::run(&mut out, words)
    } else {
        let mut program = Cli::command();
        let matches = program
            .try_get_matches_from_mut(&args)
            .unwrap_or_else(|_| Cli::in_full().get_matches_from(&args));
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        named_files::check(&program, &matches).and_then(|uses_stdout| {
            if uses_stdout {
                out.discard();
            }
            cli.run(&mut out, Origin::of(&program, &matches), serve)
        })
    };
    match result.and_then(|outcome| out.flush().map(|()| outcome)) {
        Ok(outcome) if signal::since().is_some() => {
            complain(format_args!("interrupted: the answer is incomplete"));
            outcome.max(Exit::CutShort)
        }
        Ok(outcome) => outcome,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Exit::Success,
        Err(error) => {
            out.abandon();
            complain(format_args!("cannot write the output: {error}"));
            Exit::BadInput
        }
    }
}
