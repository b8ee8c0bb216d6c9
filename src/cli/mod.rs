//! Arguments, progress, printing and exit status.

mod batch;
mod check;
mod defend;
mod flags;
mod input;
mod json;
mod openings;
mod outcome;
mod play;
mod progress;
mod replay;
mod rules;
mod save;
mod solve;
mod taylor;
mod text;
mod verify;

use std::io::{self, BufWriter, ErrorKind, Write};

use clap::{Parser, Subcommand};

use outcome::Outcome;

/// Finds every mate inside one series of chess moves, or proves that there is none.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the mates of a series, a forced win, or the solutions of a composed problem
    Solve(solve::SolveArgs),
    /// Say whether each composed problem is sound, and if not, why
    Verify(verify::VerifyArgs),
    /// Find the series after which the opponent has no mate, or test one
    Defend(defend::DefendArgs),
    /// Check a game score, and find the mates in it
    Replay(replay::ReplayArgs),
    /// Derive Taylor's table for P.O.C., and test it on a census of positions
    Taylor(taylor::TaylorArgs),
    /// Say for each first turn of a game whether it is a proved loss, a proved win or open
    Openings(openings::OpeningsArgs),
    /// Check the proofs that `--proof` writes, with the rules alone
    Check(check::CheckArgs),
    /// List the rule words, or explain some
    Rules(rules::RulesArgs),
}

pub fn run() -> Outcome {
    let command = Cli::parse().command;
    let out = &mut BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = match command {
        Command::Solve(args) => solve::run(out, &args),
        Command::Verify(args) => verify::run(out, &args),
        Command::Defend(args) => defend::run(out, &args),
        Command::Replay(args) => replay::run(out, &args),
        Command::Taylor(args) => taylor::run(out, &args),
        Command::Openings(args) => openings::run(out, &args),
        Command::Check(args) => check::run(out, &args),
        Command::Rules(args) => rules::run(out, &args),
    };
    let result = result.and_then(|outcome| out.flush().map(|()| outcome));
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
