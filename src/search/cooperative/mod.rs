//! The search for plays in which one player chooses every ply. Start at `deepen`.

mod buffers;
mod deepen;
mod each_length;
mod forcing;
mod frontier;
mod goal_bounds;
mod goal_distances;
mod helping;
mod losing_bounds;
mod mate_kinds;
mod probe;
mod recent;
mod search;
mod searcher;
mod shard_by_finish;
mod shard_by_start;
mod shard_deal;
mod solution_graph;
mod starts;
mod state_graph;
mod strategy;
mod waiting;

pub use deepen::{Findings, any_solution, search, search_share};
pub use forcing::has_harmless_step;
pub use frontier::{Pass, with_solvable};
pub use helping::helping_targets;
pub use mate_kinds::{count_of_kind, sample_kinds};
pub use recent::{RecentLines, looks_like_mate};
pub use search::Sought;
pub use solution_graph::{NodeId, SolutionGraph};
pub use starts::each_start;
