//! One solution of a play that must have its full length, made from a shorter one.
//!
//! With plies to spare there are too many pictures to draw, but a short mate is quickly found, and
//! waiting plies nearly always fit into it. This only ever finds a solution: failure proves nothing.

use super::Halt;
use super::walk::Walk;
use super::walker::{Node, Walker};
use crate::board::{Plies, Ply, Position};

/// A line is lengthened by replacing at most so many of its last plies.
const LONGEST_TAIL: usize = 4;

/// A solution of the schedule's longest length, if padding makes one. `walk` must stop at a first solution.
pub fn padded_solution(walk: &Walk, start: &Position) -> Result<Option<Vec<Ply>>, Halt> {
    let length = walk.schedule.longest.get();
    let mut lines: Vec<Option<Vec<Ply>>> = vec![None; length + 1];
    for shortest in 1..length {
        if lines[shortest].is_none() {
            lines[shortest] = any_solution(walk, start, shortest)?;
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
                    *longer = lengthen(walk, start, &line, more)?;
                    stack.push(plies + more);
                }
            }
        }
    }
    Ok(None)
}

fn lengthen(walk: &Walk, start: &Position, line: &[Ply], more: usize) -> Result<Option<Vec<Ply>>, Halt> {
    for tail in 1..=line.len().min(LONGEST_TAIL) {
        let head = &line[..line.len() - tail];
        let lefts = (1..=line.len() as u16).rev().map(Plies);
        let position = head
            .iter()
            .zip(lefts)
            .fold(*start, |position, (&ply, left)| walk.schedule.play(&position, left, ply));
        if let Some(tail) = any_solution(walk, &position, tail + more)? {
            return Ok(Some([head, &tail].concat()));
        }
    }
    Ok(None)
}

fn any_solution(walk: &Walk, position: &Position, plies: usize) -> Result<Option<Vec<Ply>>, Halt> {
    let counted = Walker::new(walk, None).count(&Node { position, left: Plies(plies as u16), guide: None });
    match walk.take_witnesses().into_iter().next() {
        Some(line) => Ok(Some(line)),
        None => counted.map(|_| None),
    }
}
