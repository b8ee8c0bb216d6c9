//! Standard output.

use std::io::{self, BufWriter, Stdout, Write};

/// Standard output, buffered. It is flushed only at the end of a whole answer.
pub struct Output {
    buffer: BufWriter<Counted>,
}

/// Standard output without its own buffer where that can be had, and how much has gone to it since the last flush.
struct Counted {
    file: Result<std::fs::File, Stdout>,
    unflushed: u64,
    is_abandoned: bool,
}

impl Output {
    pub fn new() -> Output {
        #[cfg(unix)]
        let file = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(Into::into);
        #[cfg(not(unix))]
        let file = Err(());
        let counted = Counted { file: file.map_err(|_| io::stdout()), unflushed: 0, is_abandoned: false };
        Output { buffer: BufWriter::with_capacity(1 << 16, counted) }
    }

    /// From now on nothing is printed.
    pub fn discard(&mut self) {
        self.buffer.get_mut().is_abandoned = true;
    }

    /// After a failure, cuts a file back to its last whole answer, unless another program has written after it.
    pub fn abandon(&mut self) {
        let counted = self.buffer.get_mut();
        if !std::mem::replace(&mut counted.is_abandoned, true)
            && let Ok(file) = &mut counted.file
            && let (Ok(place), Ok(data)) = (io::Seek::stream_position(file), file.metadata())
            && data.is_file()
            && data.len() == place
        {
            let _ = file.set_len(place.saturating_sub(counted.unflushed));
        }
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

impl Write for Counted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.file {
            _ if self.is_abandoned => bytes.len(),
            Ok(file) => file.write(bytes)?,
            Err(stdout) => stdout.write(bytes)?,
        };
        self.unflushed += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unflushed = 0;
        self.file.as_mut().err().map_or(Ok(()), Write::flush)
    }
}
