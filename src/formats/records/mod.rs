//! Formats with one problem in each line or row: EPD, JSON Lines and CSV.

pub mod epd;
pub mod json;
pub mod table;
