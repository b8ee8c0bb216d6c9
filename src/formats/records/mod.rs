//! Formats with one problem in each line or row: EPD, JSON Lines and CSV.

pub mod cells;
mod compose;
pub mod csv;
pub mod epd;
pub mod json;
mod lichess;
