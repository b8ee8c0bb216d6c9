//! Writing a file so that it is always whole: either the old one or the new.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// What is written goes to a new file beside the path, which then takes its place. An error names the path.
pub fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<NamedTempFile>) -> io::Result<T>,
) -> io::Result<T> {
    let replace = || {
        let mut out = BufWriter::new(beside(path)?);
        let result = write(&mut out)?;
        out.flush()?;
        out.get_ref().as_file().sync_all()?;
        out.into_inner()?.persist(path)?;
        Ok(result)
    };
    replace().map_err(|error| named(path, &error))
}

/// Fails now if the path could not be written at the end of a long run.
pub fn check(path: &Path) -> io::Result<()> {
    let opened = if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { beside(path).map(drop) };
    opened.map_err(|error| named(path, &error))
}

fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // It is made as any file is, and not for its owner alone.
    let create = |path: &Path| std::fs::File::create_new(path);
    tempfile::Builder::new().prefix(".seriatim").make_in(folder, create)
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}
