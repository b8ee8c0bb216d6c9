//! Arguments, progress, printing and exit status.

mod batch;
mod commands;
mod fault;
mod flags;
mod input;
mod json;
mod ledger;
mod listing;
mod outcome;
mod output;
mod page;
mod play;
mod progress;
mod save;
mod signal;
mod text;

use std::io::{ErrorKind, Write};

use clap::{CommandFactory, FromArgMatches};

use commands::{Cli, popeye};
use fault::complain;
use ledger::Origin;
use outcome::Outcome;
use output::Output;

pub fn run() -> Outcome {
    let (mut out, args) = (Output::new(), Vec::from_iter(std::env::args_os()));
    let words = args.get(1..).unwrap_or_default();
    signal::listen();
    let result = if popeye::is_meant(words) {
        popeye::run(&mut out, words)
    } else {
        let matches = Cli::command().get_matches_from(&args);
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        cli.run(&mut out, Origin::of(&matches))
    };
    match result.and_then(|outcome| out.flush().map(|()| outcome)) {
        Ok(outcome) if signal::since().is_some() => {
            complain(format_args!("interrupted: the answer is incomplete"));
            outcome.max(Outcome::CutShort)
        }
        Ok(outcome) => outcome,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Outcome::Success,
        Err(error) => {
            out.abandon();
            complain(format_args!("cannot write the output: {error}"));
            Outcome::BadInput
        }
    }
}
