//! Positions and plies for people to look at.

pub mod diagram;
pub mod html;
pub mod notation;
pub mod solution_text;
pub mod svg;
