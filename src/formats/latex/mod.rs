//! The `diagram` environment of LaTeX's `chess-problem-diagrams` package, in which magazines are set and the PDB
//! exports its problems.

mod men;
mod reader;
mod text;
mod writer;

pub use reader::{compositions, opens_latex};
pub use writer::{FRAME, write};
