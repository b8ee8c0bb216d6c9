//! The `board` command.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use seriatim::api::{LARGEST_FILE, NamedFile, Start};
use seriatim::{Options, Rules};

use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{MachineFlags, parse_seconds};
use crate::cli::input::Source;
use crate::cli::{Exit, complain};

const HELP: &str = "\
Examples:
  seriatim board
  seriatim board collection.olv
  seriatim board game.txt --rules poc --port 0 --no-open

The first line of output is the board's address. It listens on the loopback address only, until Ctrl-C.";

/// A browser keeps the page's work by its address, so the port is the same each time if it can be.
const USUAL_PORT: u16 = 7007;

/// A server for the board. It runs until the options' switch is thrown.
pub type Serve = fn(TcpListener, Options, Start) -> io::Result<()>;

#[derive(Args)]
#[command(after_help = HELP)]
pub struct BoardArgs {
    /// Games or problems to open, in any format that is read. The file is never changed
    file: Option<PathBuf>,
    /// The rules of the file's games, where it names none [default: whichever fit]
    #[arg(long, value_name = "WORDS")]
    rules: Option<Rules>,
    /// 0 takes any free port [default: 7007, or if that is taken, any]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    machine: MachineFlags,
    /// Give up each search after so long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = parse_seconds)]
    time_limit: Duration,
}

pub fn run(out: &mut impl Write, args: &BoardArgs, serve: Serve) -> io::Result<Exit> {
    let ready = args.file.as_ref().map(read).transpose().and_then(|file| Ok((file, listen(args.port)?)));
    let (file, listener) = match ready {
        Ok(ready) => ready,
        Err(fault) => return Ok(fault.complain()),
    };
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(out, "{address}")?;
    out.flush()?;
    complain(format_args!("the board is served until Ctrl-C"));
    if !args.no_open {
        // Some openers return only when the browser is closed.
        std::thread::spawn(move || {
            open::that(&address)
                .map_err(|_| complain(format_args!("no browser could be started: open {address}")))
        });
    }
    let mut options = args.machine.options();
    options.time_limit = Some(args.time_limit);
    serve(listener, options, Start::new(file, args.rules.as_ref()))?;
    // A signal is how the board is meant to end, and cuts no answer short.
    std::process::exit(Exit::Success.status().into())
}

fn read(path: &PathBuf) -> Result<NamedFile, Fault> {
    let (place, mut bytes) = (Place::of(path), Vec::new());
    let input = Source::all(std::slice::from_ref(path))[0].open()?;
    let read = input.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| place.fault(format!("cannot read it: {error}")))? > LARGEST_FILE {
        return Err(place.fault(format!("the board opens files of up to {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(NamedFile::new(path.file_name().unwrap_or_default().display().to_string(), bytes))
}

fn listen(port: Option<u16>) -> Result<TcpListener, Fault> {
    let wanted = port.unwrap_or(USUAL_PORT);
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let bound = match bind(wanted) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && port.is_none() => {
            complain(format_args!("port {wanted} is taken, so the board is on another"));
            bind(0)
        }
        bound => bound,
    };
    bound.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            Place::Flag("--port").fault(format!("port {wanted} is taken; 0 takes any free one"))
        }
        _ => Place::Flag("--port").fault(format!("cannot listen on port {wanted}: {error}")),
    })
}
