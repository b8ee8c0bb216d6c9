//! The `merge` command.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches};

use super::{Cli, Serve};
use crate::cli::Exit;
use crate::cli::checkpoint::{self, Origin};
use crate::cli::fault::{Fault, Place};
use crate::cli::input::Source;
use crate::cli::output::Output;

const HELP: &str = "\
Example:
  seriatim solve --example --json --shard 1/2 > 1.shard
  seriatim solve --example --json --shard 2/2 > 2.shard
  seriatim merge 1.shard 2.shard

It prints what the command would have without --shard, and has its exit status. A shard that is
missing, repeated, foreign, damaged or cut short is refused with 2.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct MergeArgs {
    /// What each shard printed, in any order
    #[arg(value_name = "SHARD", required = true)]
    files: Vec<PathBuf>,
    /// Print JSON. The shards of a batch must have been run with --json, and then this may be left out
    #[arg(long)]
    json: bool,
    /// For a census: print every table
    #[arg(long, conflicts_with = "json")]
    full: bool,
    /// For a census or one problem: write the page
    #[arg(long, value_name = "FILE")]
    html: Option<OsString>,
    /// For a census: write every figure
    #[arg(long, value_name = "FILE")]
    csv: Option<OsString>,
    /// For a census: write the plot
    #[arg(long, value_name = "FILE")]
    plot: Option<OsString>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<OsString>,
    /// A bound on the whole process [default: 1G]
    #[arg(long, value_name = "SIZE")]
    memory: Option<OsString>,
}

pub fn run(out: &mut Output, args: &MergeArgs, serve: Serve) -> io::Result<Exit> {
    match command(args) {
        Ok((cli, origin)) => cli.run(out, origin, serve),
        Err(fault) => fault.report(out, args.json),
    }
}

/// The command that the shards are from, with the flags of the merge.
fn command(args: &MergeArgs) -> Result<(Cli, Origin), Fault> {
    let (checkpoint, words) = checkpoint::merge(&Source::all(&args.files))?;
    let fault = |why: &str| Place::Flag("merge").fault(why);
    let parse = |more: Vec<OsString>| {
        let all =
            ["seriatim"].into_iter().chain(words.iter().map(String::as_str)).map(OsString::from).chain(more);
        let first_line = |error: clap::Error| fault(error.to_string().lines().next().unwrap_or_default());
        Cli::command().try_get_matches_from(all).map_err(first_line)
    };
    // This drops any flag that names a file to write, so a shard cannot make the merge write to a file of its choice.
    if !matches!(Origin::of(&Cli::in_full(), &parse(vec!["--shard=1/1".into()])?), Origin::Words(again) if again == words)
    {
        return Err(fault("the shards hold a command that no shard is run with"));
    }
    let adds_json = args.json && !words.iter().any(|word| word == "--json");
    if (adds_json || args.html.is_some()) && !checkpoint.answers().is_empty() {
        return Err(fault(
            "the shards of a batch hold its printed answers, so --json goes with --shard, and there is no --html",
        ));
    }
    let MergeArgs { html, csv, plot, threads, memory, .. } = args;
    let flags =
        [("--html", html), ("--csv", csv), ("--plot", plot), ("--threads", threads), ("--memory", memory)];
    let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value.clone()?])).flatten();
    let switches = [adds_json.then_some("--json"), args.full.then_some("--full")];
    let matches = parse(flags.chain(switches.into_iter().flatten().map(OsString::from)).collect())?;
    let cli = Cli::from_arg_matches(&matches).map_err(|error| fault(&error.to_string()))?;
    Ok((cli, Origin::Merged(Box::new(checkpoint))))
}
