//! Running the user's own Popeye, for the fairy problems that we refuse.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use web_time::Instant;

use crate::solve::Options;

/// A Popeye program on this machine.
#[derive(Clone, Debug)]
pub struct Popeye(pub PathBuf);

/// Popeye counts its time in whole seconds. It gets so much more to stop by itself, and is then killed.
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(50);

/// So many of its complaints are quoted.
const MOST_COMPLAINTS: usize = 2;

enum Printed {
    Row(String),
    Complaint(String),
}

/// A process that ends when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn forward(stream: impl Read + Send + 'static, wrap: fn(String) -> Printed, sender: SyncSender<Printed>) {
    let mut rows = BufReader::new(stream).split(b'\n').map_while(Result::ok);
    let text = |row: Vec<u8>| String::from_utf8_lossy(&row).trim_end_matches('\r').to_string();
    std::thread::spawn(move || rows.try_for_each(|row| sender.send(wrap(text(row)))));
}

impl Popeye {
    /// The environment variable that names it.
    pub const VARIABLE: &str = "POPEYE";

    /// Gives it `input`, with the memory and the time limit of `options`, and hands `each` the rows that it prints. The
    /// inner error says why its answer is worthless: Popeye goes on without a word that it does not know, and so
    /// solves another problem.
    pub(super) fn run(
        &self,
        input: &str,
        options: &Options,
        mut each: impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<Result<(), String>> {
        let mut command = Command::new(&self.0);
        command.args(["-maxmem", &format!("{}M", options.memory.max(Options::LEAST_MEMORY) >> 20)]);
        if let Some(limit) = options.time_limit {
            command.args(["-maxtime", &(limit.as_secs_f64().ceil() as u32).max(1).to_string()]);
        }
        // If the program is this one after all, it must not hand the problem on without end.
        command
            .env_remove(Popeye::VARIABLE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut running = match command.spawn() {
            Ok(child) => Running(child),
            Err(error) => {
                return Ok(Err(format!("Popeye cannot be started as `{}`: {error}", self.0.display())));
            }
        };
        let ((sender, printed), input) = (mpsc::sync_channel(256), input.to_string());
        running.0.stdin.take().map(|mut pipe| std::thread::spawn(move || pipe.write_all(input.as_bytes())));
        running.0.stdout.take().into_iter().for_each(|pipe| forward(pipe, Printed::Row, sender.clone()));
        running
            .0
            .stderr
            .take()
            .into_iter()
            .for_each(|pipe| forward(pipe, Printed::Complaint, sender.clone()));
        drop(sender);
        let (started, mut complaints) = (Instant::now(), Vec::new());
        let is_late =
            || options.time_limit.is_some_and(|limit| started.elapsed().saturating_sub(GRACE) > limit);
        let mut status = None;
        while status.is_none()
            && !options.cancel.is_cancelled()
            && !is_late()
            && complaints.len() < MOST_COMPLAINTS
        {
            match printed.recv_timeout(POLL) {
                Ok(Printed::Row(row)) => each(&row)?,
                Ok(Printed::Complaint(row)) => {
                    complaints.extend(Some(row).filter(|row| !row.trim().is_empty()))
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    status = running.0.try_wait()?;
                    std::thread::sleep(if status.is_none() { POLL / 10 } else { Duration::ZERO });
                }
            }
        }
        Ok(match status.filter(|status| !status.success() && !options.cancel.is_cancelled()) {
            _ if !complaints.is_empty() => Err(format!("Popeye refuses it too: {}", complaints.join("; "))),
            Some(status) => Err(format!("Popeye failed with {status}")),
            None => Ok(()),
        })
    }
}
