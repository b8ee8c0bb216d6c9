//! `StartMoveNumber` and `UpToMoveNumber`, by which a long search of Popeye's is resumed or shared out.

use std::ops::ControlFlow;

use crate::board::{Bitboard, Color, Mover, Plies, Ply, PlyKind, Position, Role};
use crate::formats::popeye::printer::sort;
use crate::problem::{Composition, Switch};
use crate::rules::Schedule;

/// The numbers of the first and the last ply that are asked for, at each depth: `2:3` is the third reply to the second
/// first ply.
pub struct MoveNumbers([Vec<u64>; 2]);

/// A ply's place in Popeye's order, from 1. Popeye counts the plies that leave the king in check too.
fn number(position: &Position, us: Color, ply: Ply) -> u64 {
    let mut plies = Vec::new();
    for (mover, is_castling) in [(Mover::commoners(position, us), false), (Mover::new(position, us), true)] {
        let each = |ply: Ply| {
            let is_counted =
                (ply.kind == PlyKind::Castling) == is_castling && ply.promotion() != Some(Role::King);
            plies.extend(is_counted.then_some(ply));
            ControlFlow::<()>::Continue(())
        };
        let _ = mover.visit(|_, _| Bitboard::FULL, each);
    }
    sort(&mut plies, false);
    plies.iter().take_while(|&&other| other != ply).count() as u64 + 1
}

impl MoveNumbers {
    /// In Popeye's intelligent mode the numbers mean lengths, and we solve all.
    pub fn of(composition: &Composition) -> MoveNumbers {
        let numbers = |(switch, deeper): (Switch, &Vec<u64>)| {
            let first = composition.value(switch).filter(|_| !composition.has(Switch::Intelligent));
            first.map(|first| [&[first], &deeper[..]].concat()).unwrap_or_default()
        };
        let [start, end] = &composition.deeper_move_numbers;
        MoveNumbers([(Switch::StartMoveNumber, start), (Switch::UpToMoveNumber, end)].map(numbers))
    }

    /// Whether plies with these numbers are asked for. Once one is strictly between the bounds, all that follows is.
    fn allow(&self, numbers: impl Iterator<Item = u64>) -> bool {
        let MoveNumbers([start, end]) = self;
        for (depth, number) in numbers.take(start.len().max(end.len())).enumerate() {
            let (least, most) =
                (start.get(depth).map_or(0, |&it| it), end.get(depth).map_or(u64::MAX, |&it| it));
            if number != least && number != most || least > most {
                return least < number && number < most;
            }
        }
        true
    }

    pub fn allow_key(&self, start: &Position, us: Color, key: Ply) -> bool {
        self.allow(std::iter::once_with(|| number(start, us, key)))
    }

    /// With any number Popeye seeks only lines of the full length. It numbers a last ply after the first in an order
    /// that depends on the goal, so we allow each of those.
    pub fn allow_line(&self, start: &Position, schedule: &Schedule, line: &[Ply]) -> bool {
        let length = schedule.played(line.len());
        if length < schedule.longest {
            return self.0.iter().all(Vec::is_empty);
        }
        let (schedule, mut position) = (schedule.of_length(length), *start);
        let places =
            (1..=length.0).rev().map(Plies).zip(line).filter(|&(left, _)| left.0 > 1 || left == length);
        self.allow(places.filter_map(|(left, &ply)| {
            let before = position;
            position = schedule.play(&before, left, ply);
            (ply != Ply::SKIP).then(|| number(&before, schedule.mover(left), ply))
        }))
    }
}
