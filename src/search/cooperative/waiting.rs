//! One solution of a play that must have its full length, made from a shorter one.
//!
//! With plies to spare there are too many pictures to draw, but a short mate is quickly found, and
//! waiting plies nearly always fit into it. This only ever finds a solution: failure proves nothing.

use super::search::LineSearch;
use super::searcher::{LineNode, Searcher};
use crate::board::{Plies, Ply, Position};
use crate::search::Stop;

/// A line is lengthened by replacing at most this many of its last plies.
const LONGEST_TAIL: usize = 4;

/// With fewer plies to spare, the probe of the full length's pictures finds a solution as soon.
const LEAST_PADDING: usize = 3;

/// A solution of the schedule's longest length, if padding makes one. `search` must stop at a first solution.
pub fn padded_solution(search: &LineSearch, start: &Position) -> Result<Option<Vec<Ply>>, Stop> {
    let length = search.schedule.longest.get();
    let mut lines: Vec<Option<Vec<Ply>>> = vec![None; length + 1];
    for shortest in 1..=length.saturating_sub(LEAST_PADDING) {
        if lines[shortest].is_none() {
            lines[shortest] =
                Searcher::new(search, None).any_solution(&LineNode::bare(start, Plies(shortest as u16)))?;
        }
        // Two more plies can be a step and its return, and one more a waiting ply or a detour.
        let mut stack = vec![shortest];
        while let Some(plies) = stack.pop() {
            let Some(line) = lines[plies].clone() else { continue };
            if plies == length {
                return Ok(Some(line));
            }
            for (more, longer) in (1..=2).zip(&mut lines[plies + 1..]) {
                if longer.is_none() {
                    *longer = lengthen(search, start, &line, more)?;
                    stack.push(plies + more);
                }
            }
        }
    }
    Ok(None)
}

fn lengthen(
    search: &LineSearch,
    start: &Position,
    line: &[Ply],
    more: usize,
) -> Result<Option<Vec<Ply>>, Stop> {
    for tail in 1..=line.len().min(LONGEST_TAIL) {
        let head = &line[..line.len() - tail];
        let lefts = (1..=line.len() as u16).rev().map(Plies);
        let position = head
            .iter()
            .zip(lefts)
            .fold(*start, |position, (&ply, left)| search.schedule.play(&position, left, ply));
        let node = LineNode::bare(&position, Plies((tail + more) as u16));
        if let Some(tail) = Searcher::new(search, None).any_solution(&node)? {
            return Ok(Some([head, &tail].concat()));
        }
    }
    Ok(None)
}
