//! The `completions` and `man` commands, which are made from the definitions of the others.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use crate::cli::{Exit, atomic_file};

#[derive(Args)]
#[command(after_help = "Example:\n  seriatim completions bash > seriatim.bash")]
pub struct CompletionsArgs {
    /// The shell that is to read them
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Examples:\n  seriatim man > seriatim.1\n  seriatim man --dir man1")]
pub struct ManArgs {
    /// Write a page for each command to this folder, and not the main one to standard output
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

pub fn completions(out: &mut impl Write, args: &CompletionsArgs) -> io::Result<Exit> {
    // The generator panics at a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::in_full(), "seriatim", &mut script);
    out.write_all(&script).map(|()| Exit::Success)
}

pub fn man(out: &mut impl Write, args: &ManArgs) -> io::Result<Exit> {
    match &args.dir {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::in_full(), folder))
            .map_err(|error| atomic_file::named(folder, error)),
        None => Man::new(Cli::in_full().disable_help_subcommand(true)).render(out),
    }?;
    Ok(Exit::Success)
}
