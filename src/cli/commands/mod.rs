//! The commands, a file for each.

mod advise;
mod board;
mod book;
mod check;
mod convert;
mod defend;
mod draw;
mod endings;
mod manual;
mod mend;
mod merge;
mod openings;
pub mod popeye;
mod puzzles;
mod replay;
mod rules;
mod solve;
mod taylor;
mod verify;

use std::io;

use clap::{CommandFactory, Parser, Subcommand};

use super::Exit;
use super::checkpoint::Origin;
use super::output::Output;
pub use board::Serve;

const HELP: &str = "\
Examples:
  seriatim solve --example
  seriatim verify collection.olv
  seriatim -maxmem 1024M problems.inp

With Popeye's flags, or with a file or standard input and no command, it stands in for Popeye.";

/// Finds every mate inside one series of chess moves, or proves that there is none.
#[derive(Parser)]
#[command(name = "seriatim", version, after_help = HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

// A run builds the flags of its own command only, which saves a tenth of the time of a small problem.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find the mates of a series, a forced win, or the solutions of a composed problem
    Solve(solve::SolveArgs),
    /// Say whether each composed problem is sound, and if not, why
    Verify(verify::VerifyArgs),
    /// Find the settings of an unsound problem in which its intended solution is the only one
    Mend(mend::MendArgs),
    /// Rank the best series in a game, and say what the opponent threatens
    Advise(advise::AdviseArgs),
    /// List the opening book's lines, or deepen them into a book of your own
    Book(book::BookArgs),
    /// Find the series after which the opponent has no mate, or test one
    Defend(defend::DefendArgs),
    /// Check a game score, and find the turn that lost it
    Replay(replay::ReplayArgs),
    /// Write the mates in games as graded puzzles
    Puzzles(puzzles::PuzzlesArgs),
    /// Play, analyse and compose at a board in the browser
    Board(board::BoardArgs),
    /// Write problems as EPD, JSON Lines, CSV, Popeye input, an Olive collection or LaTeX
    Convert(convert::ConvertArgs),
    /// Draw a problem, or one of its solutions, as SVG
    Draw(draw::DrawArgs),
    /// Derive Taylor's table for P.O.C., and test it on a census of positions
    Taylor(taylor::TaylorArgs),
    /// Say for each first turn of a game whether it is a proved loss, a proved win or open
    Openings(openings::OpeningsArgs),
    /// Say how much of each ending of few men is won, and show the longest win
    Endings(endings::EndingsArgs),
    /// Join the files that `--shard` writes into the whole answer
    Merge(merge::MergeArgs),
    /// Check the proofs that `--proof` writes, with the rules alone
    Check(check::CheckArgs),
    /// List the rule words, or explain some
    Rules(rules::RulesArgs),
    /// Write the completions for a shell
    Completions(manual::CompletionsArgs),
    /// Write the man pages
    Man(manual::ManArgs),
}

impl Cli {
    /// The program with the flags of every command, for help and for whatever lists them.
    pub fn in_full() -> clap::Command {
        Cli::command().mut_subcommands(|mut command| {
            // Building it lets the comments on its groups of flags replace its description.
            let about = command.get_about().cloned().unwrap_or_default();
            command.build();
            command.about(about).long_about(None)
        })
    }

    pub fn run(&self, out: &mut Output, origin: Origin, serve: Serve) -> io::Result<Exit> {
        match &self.command {
            Command::Solve(args) => solve::run(out, args, origin),
            Command::Verify(args) => verify::run(out, args, origin),
            Command::Mend(args) => mend::run(out, args),
            Command::Advise(args) => advise::run(out, args),
            Command::Book(args) => book::run(out, args),
            Command::Defend(args) => defend::run(out, args),
            Command::Replay(args) => replay::run(out, args),
            Command::Puzzles(args) => puzzles::run(out, args),
            Command::Board(args) => board::run(out, args, serve),
            Command::Convert(args) => convert::run(out, args),
            Command::Draw(args) => draw::run(out, args),
            Command::Taylor(args) => taylor::run(out, args, origin),
            Command::Openings(args) => openings::run(out, args),
            Command::Endings(args) => endings::run(out, args),
            Command::Merge(args) => merge::run(out, args, serve),
            Command::Check(args) => check::run(out, args),
            Command::Rules(args) => rules::run(out, args),
            Command::Completions(args) => manual::completions(out, args),
            Command::Man(args) => manual::man(out, args),
        }
    }
}
