//! The budget that keeps a search within its memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Stop;

/// The bytes that a search may still take. Whatever grows with the search claims its bytes here first.
#[derive(Clone)]
pub struct Memory {
    total: usize,
    free: Arc<AtomicUsize>,
}

/// Bytes that go back to the budget when this is dropped.
pub struct Claim {
    bytes: usize,
    free: Arc<AtomicUsize>,
}

impl Memory {
    pub fn new(total: usize) -> Memory {
        Memory { total, free: Arc::new(AtomicUsize::new(total)) }
    }

    pub fn total(&self) -> usize {
        self.total
    }

    pub fn claim(&self, bytes: usize) -> Option<Claim> {
        let mut claim = self.open();
        claim.grow_to(bytes).then_some(claim)
    }

    /// An empty claim, which can grow.
    pub fn open(&self) -> Claim {
        Claim { bytes: 0, free: Arc::clone(&self.free) }
    }
}

impl Claim {
    /// Grows the claim to at least `bytes`, and returns whether the budget allowed it.
    #[inline]
    pub fn grow_to(&mut self, bytes: usize) -> bool {
        if bytes > self.bytes {
            if self.free.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes - self.bytes)).is_err()
            {
                return false;
            }
            self.bytes = bytes;
        }
        true
    }

    /// As `grow_to`, for a search that has to stop without the bytes.
    #[inline]
    pub fn require(&mut self, bytes: usize) -> Result<(), Stop> {
        if self.grow_to(bytes) { Ok(()) } else { Err(Stop::OutOfMemory) }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.free.fetch_add(self.bytes, Relaxed);
    }
}
