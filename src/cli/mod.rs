//! Arguments, progress, printing and exit status.

mod args;
mod input;
mod json;
mod outcome;
mod progress;
mod solve;
mod text;

use std::io::{ErrorKind, Write};

use clap::Parser;

use args::{Cli, Command};
use outcome::Outcome;

pub fn run() -> Outcome {
    let result = match Cli::parse().command {
        Command::Solve(args) => solve::run(&args),
    };
    result.unwrap_or_else(|error| match error.kind() {
        ErrorKind::BrokenPipe => Outcome::Success,
        _ => {
            complain(format_args!("cannot write the output: {error}"));
            Outcome::BadInput
        }
    })
}

/// Writes to standard error, where a failure to write has nowhere to be reported.
fn complain(message: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "seriatim: {message}");
}
