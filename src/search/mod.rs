//! The cooperative search, for every line of a schedule that reaches its goal; and in `forced`, the
//! adversarial search that is built on it.

mod chart;
mod commoners;
mod control;
mod count;
mod cuts;
mod deepen;
mod facts;
mod forced;
mod frontier;
mod graph;
mod memory;
mod pad;
mod pictures;
mod scout;
mod share;
mod slab;
mod starts;
mod survey;
mod table;
mod walk;
mod walker;

pub use control::{Cancel, Control, Halt, Listener, Progress};
pub use count::Count;
pub use cuts::Cuts;
pub use deepen::{Ending, Extent, Findings, search, shortest_solutions};
pub use facts::{Fact, Facts};
pub use forced::{Branch, Part, Prover, Step, Unfinished};
pub use frontier::{Pass, with_solvable};
pub use graph::{Graph, NodeId};
pub use share::{Share, search_share};
pub use starts::{KeySet, each_start};
