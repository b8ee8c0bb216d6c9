//! What a search remembers of the positions that it has met.

mod count;
mod key_set;
mod memory;
#[cfg(target_family = "wasm")]
mod pages;
mod saved;
mod transposition;

pub use count::Count;
pub use key_set::KeySet;
pub use saved::{ALWAYS_KEPT, SavedEntries, SavedEntry};
pub use transposition::{Slot, Table};
