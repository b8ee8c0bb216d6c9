//! Writing a file so that it is always whole: either the old one or the new.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A new file beside a path, which takes its place when it is finished. Every error names the path.
pub struct AtomicFile {
    path: PathBuf,
    out: BufWriter<Box<dyn Write + Send>>,
    /// The new file, and its name until it is finished. Standard output, a device or a pipe is written as it is.
    temporary: Option<(File, TempPath)>,
}

/// As the name of a file to write, `-` is standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn named(path: &Path, error: io::Error) -> io::Error {
    let (name, cause) = (format!("{}: ", path.display()), error.to_string());
    io::Error::new(error.kind(), if cause.starts_with(&name) { cause } else { name + &cause })
}

impl AtomicFile {
    pub fn new(path: &Path) -> io::Result<AtomicFile> {
        let open = || -> io::Result<(Box<dyn Write + Send>, _)> {
            if is_stdout(path) {
                return Ok((Box::new(io::stdout()), None));
            }
            if path.exists() && !path.is_file() {
                return Ok((Box::new(File::options().write(true).open(path)?), None));
            }
            // It is made as any file is, and not for its owner alone, unless the one that it replaces was.
            let create = |path: &Path| File::create_new(path);
            let made = tempfile::Builder::new().prefix(".seriatim").make_in(folder(&real(path)), create)?;
            let (file, temporary) = made.into_parts();
            // A file system that keeps no permissions has none to lose.
            let _ = path.metadata().and_then(|old| file.set_permissions(old.permissions()));
            Ok((Box::new(file.try_clone()?), Some((file, temporary))))
        };
        let (file, temporary) = open().map_err(|error| named(path, error))?;
        Ok(AtomicFile { path: path.into(), out: BufWriter::new(file), temporary })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        let Some((file, temporary)) = self.temporary else { return Ok(()) };
        let replace = || {
            file.sync_all()?;
            let path = real(&self.path);
            temporary.persist(&path)?;
            // The new name lasts once its folder is written. Windows and some file systems cannot be asked to.
            let _ = File::open(folder(&path)).and_then(|folder| folder.sync_all());
            Ok(())
        };
        replace().map_err(|error| named(&self.path, error))
    }
}

/// What a link leads to, so that the link stays.
pub fn real(path: &Path) -> PathBuf {
    let in_folder = || Some(folder(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|error| named(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| named(&self.path, error))
    }
}

pub fn replace<T>(path: &Path, write: impl FnOnce(&mut AtomicFile) -> io::Result<T>) -> io::Result<T> {
    let mut draft = AtomicFile::new(path)?;
    let result = write(&mut draft)?;
    draft.finish().map(|()| result)
}

/// Fails now if the path could not be written at the end of a long run.
pub fn check(path: &Path) -> io::Result<()> {
    // To open a pipe would end its reader's wait.
    let is_special = path.exists() && !path.is_file() && !path.is_dir();
    if is_special { Ok(()) } else { AtomicFile::new(path).map(drop) }
}
