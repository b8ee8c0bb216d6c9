//! The solutions of a cooperative play as text.

use std::fmt::Write;

use super::notation::{color_prefix, write_move};
use crate::board::{Plies, Ply, Position};
use crate::problem::{Letters, Problem};
use crate::rules::{Order, Schedule, Task};

/// Writes the solutions of one length in short algebraic notation, as their readers are used to them.
#[derive(Clone, Copy)]
pub struct SolutionWriter<'a> {
    pub start: &'a Position,
    pub schedule: Schedule,
    /// The plies of a composed problem are numbered, and those of a game are not.
    pub is_composed: bool,
    /// The length of the play.
    pub length: Plies,
    pub letters: Letters,
}

impl SolutionWriter<'_> {
    /// Appends the ply to the text of the line so far, which has `played` plies, and returns the position after it.
    pub(crate) fn write(
        &self,
        text: &mut String,
        position: &Position,
        left: Plies,
        played: usize,
        ply: Ply,
    ) -> Position {
        let (schedule, before) = (&self.schedule, text.len());
        if ply == Ply::SKIP {
            return schedule.play(position, left, ply);
        }
        self.write_lead(text, left, played);
        if let Some(own) = schedule.own_finish().filter(|_| left.0 == 2) {
            write_finishes(text, &own, position);
            text.push_str(" &");
            self.write_lead(text, left, played);
        }
        let next = write_ply(text, schedule, position, left, ply);
        if schedule.forced_answer && left.0 == 2 {
            self.write_lead(text, Plies(1), played + 1);
            write_finishes(text, schedule, &next);
        }
        if self.letters != Letters::ENGLISH {
            let english = text.split_off(before);
            *text += &self.letters.translate(&english);
        }
        next
    }

    /// What goes before a ply: a move number in a composed problem, and the man's colour in a game
    /// whose series move both.
    fn write_lead(&self, text: &mut String, left: Plies, played: usize) {
        let schedule = &self.schedule;
        let (us, main) = (schedule.mover(left), Plies(self.length.0 - schedule.introduction().0));
        if !text.is_empty() {
            text.push(' ');
        }
        // In help play the side that suffers the goal has the numbers, and in a series the side that plays it.
        let numbered = if schedule.is_help_play() { !schedule.attacker } else { schedule.mover(main) };
        let _ = match (self.is_composed, schedule.order) {
            (false, Order::Alternate) => text.write_str(color_prefix(us)),
            (false, _) => Ok(()),
            _ if left > main => write!(text, "{}.", played + 1),
            _ if us == numbered => {
                let before = schedule.budget(us, main).0 - schedule.budget(us, left).0;
                write!(text, "{}.", before + 1 + u16::from(schedule.mover(main) != us))
            }
            _ if left == main => text.write_str("1..."),
            _ => Ok(()),
        };
    }
}

/// Every ply that reaches the goal at once.
fn write_finishes(text: &mut String, schedule: &Schedule, position: &Position) {
    schedule.last_plies(position, |ply| {
        write_ply(text, schedule, position, Plies(1), ply);
        text.push('/');
    });
    text.pop();
}

fn write_ply(text: &mut String, schedule: &Schedule, position: &Position, left: Plies, ply: Ply) -> Position {
    let us = schedule.mover(left);
    write_move(text, &schedule.laws, position, us, ply);
    let next = schedule.play(position, left, ply);
    let check =
        || (schedule.laws.has_checks() && schedule.may_check(left) && next.in_check(!us)).then_some("+");
    text.extend(schedule.goal.sign().filter(|_| left.0 == 1).or_else(check));
    next
}

impl Problem {
    /// The writer of solutions of so many plies, if the problem is cooperative.
    pub(crate) fn writer(&self, written: usize) -> Option<SolutionWriter<'_>> {
        let Task::Lines(schedule) = &self.task else { return None };
        let length = schedule.played(written);
        Some(SolutionWriter {
            start: &self.start.position,
            schedule: schedule.of_length(length),
            is_composed: self.is_composed(),
            length,
            letters: Letters::ENGLISH,
        })
    }
}
