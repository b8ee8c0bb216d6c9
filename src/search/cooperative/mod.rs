//! The search for plays in which one player chooses every ply. Start at `deepen`.

mod buffers;
mod deepen;
mod each_length;
mod frontier;
mod goal_distances;
mod losing_bounds;
mod recent;
mod search;
mod searcher;
mod shard;
mod solution_graph;
mod starts;
mod state_graph;
mod strategy;
mod waiting;

pub use deepen::{Findings, any_solution, search, shortest_solutions};
pub use frontier::{Pass, with_solvable};
pub use recent::RecentLines;
pub use shard::search_share;
pub use solution_graph::{NodeId, SolutionGraph};
pub use starts::each_start;
