//! The solutions of a cooperative play as text.

use std::fmt::Write;

use super::notation::{color_prefix, write_move};
use crate::board::{Plies, Ply, Position};
use crate::problem::Problem;
use crate::rules::{Order, Schedule, Task};

/// Writes the solutions of one length in short algebraic notation, as their readers are used to them.
#[derive(Clone, Copy)]
pub struct SolutionWriter<'a> {
    pub start: &'a Position,
    pub schedule: &'a Schedule,
    /// The plies of a composed problem are numbered, and those of a game are not.
    pub is_composed: bool,
    /// The length of the play.
    pub length: Plies,
}

impl SolutionWriter<'_> {
    /// Appends the ply to the text of the line so far, and returns the position after it.
    pub(crate) fn write(&self, text: &mut String, position: &Position, left: Plies, ply: Ply) -> Position {
        let schedule = self.schedule;
        self.write_lead(text, left);
        let next = self.write_ply(text, position, left, ply);
        if schedule.forced_answer && left.0 == 2 {
            self.write_lead(text, Plies(1));
            schedule.last_plies(&next, |answer| {
                self.write_ply(text, &next, Plies(1), answer);
                text.push('/');
            });
            text.pop();
        }
        next
    }

    /// What goes before a ply: a move number in a composed problem, and the man's colour in a game
    /// whose series move both.
    fn write_lead(&self, text: &mut String, left: Plies) {
        let schedule = self.schedule;
        let (us, played) = (schedule.mover(left), self.length.0 - left.0);
        if played > 0 {
            text.push(' ');
        }
        let _ = match (self.is_composed, schedule.order) {
            (false, Order::Alternate) => text.write_str(color_prefix(us)),
            (false, _) => Ok(()),
            (_, Order::Alternate) if us != schedule.attacker => write!(text, "{}.", played.div_ceil(2) + 1),
            (_, Order::Alternate) if played == 0 => text.write_str("1..."),
            (_, Order::Alternate) => Ok(()),
            (_, Order::Answered) if left.0 == 1 => Ok(()),
            (_, Order::Series | Order::Answered) => write!(text, "{}.", played + 1),
        };
    }

    fn write_ply(&self, text: &mut String, position: &Position, left: Plies, ply: Ply) -> Position {
        let schedule = self.schedule;
        let us = schedule.mover(left);
        write_move(text, &schedule.laws, position, us, ply);
        let next = schedule.play(position, left, ply);
        if left.0 == 1 {
            text.push(schedule.goal.sign());
        } else if schedule.laws.has_checks() && schedule.may_check(left) && next.in_check(!us) {
            text.push('+');
        }
        next
    }
}

impl Problem {
    /// The writer of solutions of so many plies, if the problem is cooperative.
    pub(crate) fn writer(&self, written: usize) -> Option<SolutionWriter<'_>> {
        let Task::Lines(schedule) = &self.task else { return None };
        Some(SolutionWriter {
            start: &self.start.position,
            schedule,
            is_composed: self.is_composed(),
            length: schedule.played(written),
        })
    }
}
