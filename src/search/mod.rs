//! The cooperative search: every line of a schedule that reaches its goal.

mod chart;
mod control;
mod count;
mod cuts;
mod deepen;
mod graph;
mod memory;
mod pad;
mod pictures;
mod scout;
mod slab;
mod survey;
mod table;
mod walk;
mod walker;

pub use control::{Control, Halt, Progress};
pub use count::Count;
pub use cuts::Cuts;
pub use deepen::{Ending, Extent, Findings, search};
pub use graph::{Graph, NodeId};
