//! WebAssembly's stand-in for an anonymous mapping. Its memory can grow by pages of zeros, which the browser touches
//! only when they are used, but it cannot shrink. So a table's pages are wiped and kept for the next table.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE: usize = 1 << 16;

/// The address and the length of each run of pages that is all zeros and not in use.
static SPARE: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

/// Zeroed bytes that nothing else refers to.
pub struct Pages {
    run: (usize, usize),
    length: usize,
    /// No byte after the first `used` has been written.
    used: AtomicUsize,
}

impl Pages {
    pub fn new(length: usize) -> Option<Pages> {
        let mut spare = SPARE.lock().expect("no holder panics");
        let fitting = (0..spare.len()).filter(|&it| spare[it].1 >= length).min_by_key(|&it| spare[it].1);
        let run = match fitting {
            Some(place) => spare.swap_remove(place),
            // A failure gives the greatest number, which is no address.
            None => (core::arch::wasm32::memory_grow(0, length.div_ceil(PAGE)).checked_mul(PAGE)?, length),
        };
        Some(Pages { run, length, used: AtomicUsize::new(0) })
    }

    pub fn as_mut_ptr(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.run.0)
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn will_use(&self, length: usize) {
        self.used.fetch_max(length.min(self.length), Relaxed);
    }
}

impl Drop for Pages {
    #[allow(
        unsafe_code,
        reason = "wiping only what was used spares a small search the touching of all its memory"
    )]
    fn drop(&mut self) {
        // SAFETY: the bytes are within the run, which this value alone owns.
        unsafe { self.as_mut_ptr().write_bytes(0, self.used.load(Relaxed)) };
        SPARE.lock().expect("no holder panics").push(self.run);
    }
}
