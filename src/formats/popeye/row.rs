//! One row of Popeye's output where it writes a solution as a line, and not as a tree.

use std::fmt::Write;

use super::Language;
use super::printer::{order, order_of_mates, sort};
use crate::board::{Color, Plies, Ply, Position};
use crate::problem::{Problem, Question};
use crate::rules::{Contest, Goal, Reflex, Schedule, Task};

/// A row so far. It starts with a new line.
#[derive(Clone)]
pub struct PopeyeRow {
    language: Language,
    pub text: String,
    /// The colour whose plies have the numbers, once that is known, and the last number.
    numbered: Option<Color>,
    number: usize,
    /// The numbers begin again after an introduction.
    restarts: bool,
}

impl PopeyeRow {
    pub fn new(language: Language, problem: &Problem) -> PopeyeRow {
        let restarts = matches!(problem.question, Question::Composed(it) if it.has_several_moves());
        let row = PopeyeRow { language, text: "\n".into(), numbered: None, number: 0, restarts };
        // The set play of `h#n.5` leaves out the whole first move.
        match problem.task {
            Task::Lines(it) if problem.is_set_play && problem.start.mover != it.attacker => {
                PopeyeRow { text: "\n  1...  ...".into(), number: 1, ..row }
            }
            _ => row,
        }
    }

    fn end_introduction(&mut self) {
        if self.restarts {
            (self.numbered, self.number) = (None, 0);
        }
    }

    fn push(&mut self, before: &Position, us: Color, ply: Ply, checks: bool, goal: Option<Goal>) {
        if ply == Ply::SKIP {
            return;
        }
        self.text.extend((!self.text.ends_with(['\n', '.']) || self.text.ends_with("ep.")).then_some(' '));
        if *self.numbered.get_or_insert(us) == us {
            self.number += 1;
            let _ = write!(self.text, "{:3}.", self.number);
        }
        self.text += &self.language.ply(before, us, ply, checks, goal);
    }

    fn push_place(&mut self, schedule: &Schedule, position: &Position, left: Plies, ply: Ply) -> Position {
        let (us, next) = (schedule.mover(left), schedule.play(position, left, ply));
        let checks = schedule.laws.has_checks() && next.in_check(!us);
        self.push(position, us, ply, checks, (left.0 == 1).then_some(schedule.goal));
        next
    }

    /// A row for each ply that reaches the goal at once, with `tail` after it.
    pub fn finishes(&self, schedule: &Schedule, position: &Position, tail: &str) -> String {
        let mut plies = Vec::new();
        schedule.last_plies(position, |ply| plies.push(ply));
        // Popeye seeks a mate in an order of its own, unless it tries every ply as a defence.
        sort(
            &mut plies,
            schedule.goal == Goal::Mate && (!schedule.forced_answer || schedule.reflex != Reflex::No),
        );
        let finished = |ply| {
            let mut row = self.clone();
            row.push_place(schedule, position, Plies(1), ply);
            row.text + tail
        };
        plies.into_iter().map(finished).collect()
    }

    /// The rows of a solution of a cooperative play. In self play each forced answer has one. In reciprocal play so
    /// has each of the defender's own finishes, and they follow the last of the solutions that could lead to them.
    pub fn solution(mut self, start: &Position, schedule: &Schedule, line: &[Ply]) -> String {
        let length = schedule.played(line.len());
        let (schedule, mut position, mut own) = (&schedule.of_length(length), *start, String::new());
        // In help-self play the side that is mated has the numbers, as it has in a helpmate.
        if schedule.is_help_play()
            && schedule.introduction().0 == 0
            && schedule.mover(length) == schedule.attacker
        {
            (self.text, self.numbered, self.number) = (self.text + "  1...", Some(!schedule.attacker), 1);
        }
        for (place, (left, &ply)) in (1..=length.0).rev().map(Plies).zip(line).enumerate() {
            if place > 0 && place == schedule.introduction().get() {
                self.end_introduction();
            }
            if let Some(finish) = schedule.own_finish().filter(|_| left.0 == 2)
                && is_last_help(schedule, &position, &line[place..])
            {
                own = self.finishes(&finish, &position, "");
            }
            position = self.push_place(schedule, &position, left, ply);
        }
        if schedule.forced_answer { self.finishes(schedule, &position, "") } else { self.text + &own }
    }

    /// The row of a whole line of a problem that has stretches.
    pub fn play(mut self, contest: &Contest, line: &[Ply]) -> String {
        let (game, mut state) = (&contest.game, contest.start);
        for (place, &ply) in line.iter().enumerate() {
            if place > 0 && place == game.introduction() {
                self.end_introduction();
            }
            let next = game.after(&state, ply);
            let (checks, goal) = (next.position.in_check(next.mover), game.goal_reached(&next));
            self.push(&state.position, state.mover, ply, checks, goal);
            state = next;
        }
        self.text
    }
}

/// Whether no other two plies that end the play come after these, in Popeye's order.
fn is_last_help(schedule: &Schedule, position: &Position, ending: &[Ply]) -> bool {
    let mut endings = Vec::new();
    for help in schedule.all_plies(position, Plies(2)) {
        schedule.last_plies(&schedule.play(position, Plies(2), help), |last| endings.push([help, last]));
    }
    let last = endings.into_iter().max_by_key(|&[help, last]| (order(help), order_of_mates(last)));
    last.is_some_and(|last| last == ending)
}
