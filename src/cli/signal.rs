//! Ctrl-C and SIGTERM: the search stops, and what it has found is still written.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use seriatim::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::complain;

/// The switch of every solver in the program.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);

/// The main thread is in a read, and has written all that it has found.
static AWAITS_INPUT: AtomicBool = AtomicBool::new(false);

static CAUGHT: OnceLock<Instant> = OnceLock::new();

/// If the program is still running this long after the signal, it is stuck on its output, and is ended.
const PATIENCE: Duration = Duration::from_secs(5);

const POLL: Duration = Duration::from_millis(20);

pub fn listen() {
    // A write past the limit on a file's size then fails like any other, and its temporary file is removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    let is_caught = Arc::new(AtomicBool::new(false));
    let flag = is_caught.clone();
    let watch = move || {
        while !flag.load(Relaxed) {
            thread::sleep(POLL);
        }
        CAUGHT.get_or_init(Instant::now);
        CANCEL.cancel();
        while since()
            .is_some_and(|since| since < if AWAITS_INPUT.load(Relaxed) { 10 * POLL } else { PATIENCE })
        {
            thread::sleep(POLL);
        }
        complain(format_args!("interrupted while waiting for input or output"));
        std::process::exit(3);
    };
    // With no thread to watch for them, the signals end the program as usual.
    if thread::Builder::new().stack_size(64 << 10).spawn(watch).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register(signal, is_caught.clone());
        }
    }
}

/// Does some work, and stops it as a signal would if it takes longer than the limit.
pub fn within<T>(limit: Option<Duration>, work: impl FnOnce() -> T) -> T {
    let Some(limit) = limit else { return work() };
    let (_working, ended) = mpsc::channel::<()>();
    thread::spawn(move || {
        if ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
            CANCEL.cancel();
        }
    });
    work()
}

/// How long ago the signal came, if one has.
pub fn since() -> Option<Duration> {
    CAUGHT.get().map(Instant::elapsed)
}

/// Input for which the main thread may have to wait. A signal then ends the program at once.
pub struct Awaited<R>(pub R);

impl<R: Read> Read for Awaited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if thread::current().name() != Some("main") {
            return self.0.read(buffer);
        }
        AWAITS_INPUT.store(true, Relaxed);
        let read = self.0.read(buffer);
        AWAITS_INPUT.store(false, Relaxed);
        read
    }
}
