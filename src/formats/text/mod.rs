//! Bytes to text, and text as word processors leave it.

pub mod lines;
pub mod typography;
