//! Ctrl-C and SIGTERM: the search stops, and what it has found is still written.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use seriatim::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::complain;

/// The switch of every solver in the program.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);

static CAUGHT: OnceLock<Instant> = OnceLock::new();

/// A program that is still running so long after the signal is stuck on a reader or a writer, and is ended.
const PATIENCE: Duration = Duration::from_secs(5);

const POLL: Duration = Duration::from_millis(20);

pub fn listen() {
    let is_caught = Arc::new(AtomicBool::new(false));
    let flag = is_caught.clone();
    let watch = move || {
        while !flag.load(Relaxed) {
            thread::sleep(POLL);
        }
        CAUGHT.get_or_init(Instant::now);
        CANCEL.cancel();
        thread::sleep(PATIENCE);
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

/// How long ago the signal came, if one has.
pub fn since() -> Option<Duration> {
    CAUGHT.get().map(Instant::elapsed)
}
