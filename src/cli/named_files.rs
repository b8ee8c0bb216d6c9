//! The check, made before any command runs, that it will not write over a file that it reads or also writes.

use std::io;
use std::path::{Path, PathBuf};

use clap::{ArgAction, ArgMatches, Command};
use same_file::Handle;

use super::atomic_file::{is_stdout, named, real};

/// What makes two names one file. A file that is not there yet has only its path.
fn is_same(one: &Path, other: &Path) -> bool {
    match one.is_file() && other.is_file() {
        true => same_file::is_same_file(one, other).unwrap_or(false),
        false => !one.exists() && real(one) == real(other),
    }
}

/// Whether a standard stream is redirected from or to this file.
fn is_stream(stream: io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

/// A flag that takes one FILE names a file that may be written. Any other FILE or SHARD is read. It says
/// whether a file to be written is standard output, which then holds nothing else.
pub fn check(program: &Command, matches: &ArgMatches) -> io::Result<bool> {
    let Some((name, matches)) = matches.subcommand() else { return Ok(false) };
    let (mut read, mut written) = (Vec::new(), Vec::new());
    for argument in program.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
        if argument.get_value_names().is_some_and(|names| names == ["FILE"] || names == ["SHARD"]) {
            let is_written = !argument.is_positional() && matches!(argument.get_action(), ArgAction::Set);
            let paths = matches.get_raw(argument.get_id().as_str()).into_iter().flatten().map(Path::new);
            if is_written { &mut written } else { &mut read }.extend(paths);
        }
    }
    let refuse = |path: &Path, why: &str| Err(named(path, io::Error::other(why)));
    for (place, path) in written.iter().enumerate() {
        let is_read = read.iter().any(|other| is_same(path, other)) || is_stream(Handle::stdin(), path);
        if is_read && !is_stdout(path) {
            return refuse(path, "it names a file of the input");
        }
        if written[..place].iter().any(|other| is_same(path, other)) {
            return refuse(path, "it cannot hold both of the things asked for");
        }
    }
    let uses_stdout = written.iter().any(|path| is_stdout(path));
    if uses_stdout && matches!(matches.try_get_one("json"), Ok(Some(true))) {
        return refuse(
            Path::new("-"),
            "standard output cannot hold both this file and the answers of --json",
        );
    }
    for name in ["checkpoint", "book"] {
        if matches.try_get_one::<PathBuf>(name).is_ok_and(|path| path.is_some_and(|path| is_stdout(path))) {
            return refuse(Path::new("-"), &format!("a {name} is read again, so it must be a file"));
        }
    }
    match read.iter().find(|path| is_stream(Handle::stdout(), path)) {
        Some(path) => refuse(path, "standard output goes to this file of the input"),
        None => Ok(uses_stdout),
    }
}
