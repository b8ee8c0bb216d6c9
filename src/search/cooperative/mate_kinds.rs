//! The mates of one kind: with the king on one square, and one role giving check from one other.
//!
//! Positions that differ little have most of their mates in the same few kinds. Counting only those costs a small part of a
//! full count, and gives a lower bound on it.

use std::ops::ControlFlow;

use super::SolutionGraph;
use super::search::{LineSearch, Quota};
use super::searcher::{LineNode, Searcher};
use crate::board::{Key, Position};
use crate::rules::Schedule;
use crate::search::pictures::{Finish, Finishes, MateKind};
use crate::search::table::Table;
use crate::search::{Control, Count, Stop};

/// The number of solutions of the greatest length that end in this kind of mate. It is searched on this thread.
pub fn count_of_kind(
    start: &Position,
    schedule: &Schedule,
    kind: MateKind,
    control: &Control,
    table: &Table,
) -> Result<Count, Stop> {
    let (from, to) = (Finish::first_of(kind), Finish::first_of(MateKind(kind.0 + 1)));
    let search = LineSearch::new(start, schedule, control, table, Quota::Some(0)).alone();
    let search = search.within(Finishes { start: *start.men(), from, to });
    let start = start.salted(Key::salt(kind.0.into()));
    Searcher::new(&search, None).count(&LineNode::bare(&start, schedule.longest))
}

/// The kinds of about `wanted` of a graph's solutions, taken at even steps.
pub fn sample_kinds(
    start: &Position,
    schedule: &Schedule,
    graph: &SolutionGraph,
    wanted: u64,
) -> Vec<MateKind> {
    let (mut kinds, mut passed, step) = (Vec::new(), 0_u64, (graph.lines / wanted).max(1));
    graph.each_line(|line| {
        if passed.is_multiple_of(step) {
            let end = schedule.finish(start, line);
            kinds.extend(end.map(|end| Finish::of(start.men(), end.men(), !schedule.attacker).mate));
        }
        passed += 1;
        ControlFlow::Continue(())
    });
    kinds
}
