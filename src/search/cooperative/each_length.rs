//! A play whose first places differ from the others, as an introduction's do. Which those are depends on the length of
//! the line, so each length is a search of its own.

use super::{Findings, SolutionGraph, search};
use crate::board::Position;
use crate::rules::Schedule;
use crate::search::{Control, Ending, Extent};

/// As [`search`]. Saved entries are of positions with a number of plies left, which means something else at each length,
/// so only the longest has them.
pub fn search_each_length(
    start: &Position,
    schedule: &Schedule,
    extent: Extent,
    mut wanted: u64,
    control: &Control,
) -> Findings {
    let mut all =
        Findings { ending: Ending::Complete, counts: Vec::new(), graphs: Vec::new(), shortfall: None };
    for length in schedule.lengths() {
        let _held = control.memory.claim(all.graphs.iter().map(SolutionGraph::bytes).sum());
        let control = control.continued(length == schedule.longest);
        let Findings { ending, counts, graphs, shortfall } =
            search(start, &schedule.of_length(length), extent, wanted, &control);
        if shortfall.is_some() {
            wanted = 0;
        } else if wanted != u64::MAX {
            wanted -= graphs.iter().map(|graph| graph.lines).sum::<u64>();
        }
        all.counts.extend(counts);
        all.graphs.extend(graphs);
        (all.ending, all.shortfall) = (ending, all.shortfall.or(shortfall));
        if control.has_enough() && ending == Ending::Complete && length < schedule.longest {
            all.ending = Ending::Stopped;
        }
        if all.ending != Ending::Complete || extent == Extent::Shortest && !all.counts.is_empty() {
            break;
        }
    }
    all
}
