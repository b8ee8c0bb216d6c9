//! Iterative deepening: one length after another, shortest first.

use super::pictures::{Gallery, Guide, Steps, Trail};
use super::walk::{Node, Walk};
use super::{Control, Count, Graph};
use crate::board::{ByColor, Plies, Position};
use crate::rules::Schedule;

/// Which solutions to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Every solution.
    #[default]
    All,
    /// Every solution of the least length.
    Shortest,
    /// Any one solution.
    First,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It ran to its end, so its counts are exact, and a count of zero is a proof.
    Complete,
    /// It found the one solution that was asked for.
    FoundOne,
    /// The time ran out. There may be more solutions than were counted.
    OutOfTime,
}

/// The result of a search.
#[derive(Debug)]
pub struct Findings {
    pub ending: Ending,
    /// For each written length that has solutions, their number.
    pub counts: Vec<(Plies, Count)>,
    /// The solutions to list, shortest first.
    pub graphs: Vec<Graph>,
    /// The graphs hold all the lines that were wanted: neither time nor memory ran out in tracing them.
    pub fully_traced: bool,
}

/// Counts the solutions, and traces the first `wanted` of them. `u64::MAX` stands for all.
pub fn search(
    start: &Position,
    schedule: &Schedule,
    extent: Extent,
    mut wanted: u64,
    control: &Control,
) -> Findings {
    let walk = Walk::new(start, schedule, control, extent == Extent::First);
    let mut findings =
        Findings { ending: Ending::Complete, counts: Vec::new(), graphs: Vec::new(), fully_traced: true };
    let mut claims = Vec::new();
    let mut drawing: Option<(Gallery, Plies)> = None;
    for length in schedule.lengths() {
        control.progress.begin_length(schedule.written(length));
        if drawing.as_ref().is_none_or(|(_, drawn)| *drawn < length) {
            drop(drawing.take());
            let draw = |length| Some((walk.draw(start, length, control.threads)?, length));
            // One drawing for the longest play serves every length.
            let ahead = extent == Extent::All && length.0 > 3;
            drawing = ahead.then(|| draw(schedule.longest)).flatten().or_else(|| draw(length));
        }
        let prepared = drawing.as_ref().map(|(gallery, drawn)| {
            let fewer = ByColor::new_with(|color| {
                (schedule.budget(color, *drawn).0 - schedule.budget(color, length).0) as Steps
            });
            (gallery, Trail::new(gallery), gallery.fits(fewer))
        });
        let guide = prepared.as_ref().map(|(gallery, trail, fits)| Guide { gallery, trail, fits });
        let root = Node { position: start, left: length, guide };

        let counted = walk.walker().count(&root);
        let witness = walk.take_witness();
        let Ok(count) = counted else {
            let found = extent == Extent::First && witness.is_some();
            findings.ending = if found { Ending::FoundOne } else { Ending::OutOfTime };
            if let Some(line) = witness {
                findings.counts.push((schedule.written(length), 1.into()));
                findings.graphs.extend((wanted > 0 && findings.fully_traced).then(|| Graph::of_line(&line)));
            }
            break;
        };
        if count.is_zero() {
            continue;
        }
        findings.counts.push((schedule.written(length), count));
        if wanted > 0 && findings.fully_traced {
            let mut claim = control.memory.open();
            let (graph, whole) = Graph::trace(&walk, &root, wanted, &mut claim);
            wanted -= if wanted == u64::MAX { 0 } else { graph.lines };
            findings.fully_traced = whole;
            findings.graphs.push(graph);
            claims.push(claim);
        }
        if extent == Extent::Shortest {
            break;
        }
    }
    findings
}
