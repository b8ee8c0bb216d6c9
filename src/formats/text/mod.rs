//! Bytes to text, and text as word processors leave it.

pub mod encoding;
pub mod lines;
pub mod typography;
