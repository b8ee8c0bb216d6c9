//! The review of a problem whose solutions are whole lines.

use super::{Kind, Line, Review};
use crate::board::{Key, Mover, Plies, Ply, Position, Square};
use crate::compose::verdict::MOST_LINES;
use crate::rules::Schedule;
use crate::solve::mates::parts_of_mate;
use crate::solve::{Report, Solution};

/// Two solutions are duals of each other if they have one of these in common: the mate, or the squares of their
/// plies, which another order or promotion leaves as they are.
struct Likeness(Key, Vec<(Square, Square)>);

pub fn review(report: &Report, schedule: &Schedule, written: &[Vec<Ply>]) -> Review {
    let (problem, start) = (&report.problem, &report.problem.start.position);
    let (mut review, mut lines, intended) = (Review::default(), written.to_vec(), written.len());
    lines.extend(report.listed_lines(MOST_LINES).into_iter().filter(|line| !written.contains(line)));
    let mut heads: Vec<(usize, Likeness)> = Vec::new();
    for (place, plies) in lines.iter().enumerate() {
        let end = schedule.finish(start, plies).expect("it is a solution");
        let mut squares = Vec::from_iter(plies.iter().map(|ply| (ply.from, ply.to)));
        squares.sort_unstable();
        let likeness = Likeness(parts_of_mate(schedule, end.men()), squares);
        let is_alike = |other: &Likeness| other.0 == likeness.0 || other.1 == likeness.1;
        let is_dual = place >= intended && heads.iter().any(|(_, other)| is_alike(other));
        let kind = if place < intended {
            Kind::Intended
        } else if is_dual {
            Kind::Dual
        } else {
            Kind::Solution
        };
        let rivals = heads
            .iter()
            .filter(|(head, other)| if is_dual { is_alike(other) } else { *head < intended.max(1) });
        let shared = |head: usize| lines[head].iter().zip(plies).take_while(|(a, b)| a == b).count();
        let nearest = rivals
            .map(|&(head, _)| head)
            .rev()
            .max_by_key(|&head| shared(head))
            .filter(|_| place >= intended);
        let parts_at = |head| plies[..shared(head)].iter().filter(|&&ply| ply != Ply::SKIP).count() + 1;
        let parting = nearest.map(|head| (head, Plies(parts_at(head) as u16)));
        let line = Line { parting, ..Line::new(Solution::of(problem, plies), kind) };
        review.lines.push(if is_orthodox(schedule, &end) {
            line.ending_in(&end, !schedule.attacker)
        } else {
            line
        });
        heads.extend((!is_dual).then_some((place, likeness)));
    }
    review
}

/// A mate that rests on a parry's being forbidden has no purity in the problemists' sense.
fn is_orthodox(schedule: &Schedule, end: &Position) -> bool {
    schedule.laws.has_checks() && !Mover::new(end, !schedule.attacker).any(|_| true)
}
