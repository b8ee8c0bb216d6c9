//! Plies and lines as text.

use std::fmt::{self, Write};

use arrayvec::ArrayString;

use super::Problem;
use crate::board::{Bitboard, Color, Kind, Mover, Plies, Ply, Position, Role, Square, attacks};
use crate::rules::{Order, Question};

/// A ply as UCI writes it: `g1f3`, `e1g1` for castling, `e7e8n` for a promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Uci(ArrayString<5>);

impl Uci {
    pub(crate) fn new(ply: Ply) -> Uci {
        let mut text = ArrayString::new();
        let letters = square_letters(ply.from).into_iter().chain(square_letters(ply.to));
        letters.chain(ply.promotion().map(Role::char)).for_each(|letter| text.push(letter));
        Uci(text)
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Uci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

fn square_letters(square: Square) -> [char; 2] {
    [square.file().char(), square.rank().char()]
}

/// Writes the solutions of one length in short algebraic notation, as their readers are used to them.
#[derive(Clone, Copy)]
pub struct Scribe<'a> {
    pub problem: &'a Problem,
    /// The length of the play.
    pub length: Plies,
}

impl Scribe<'_> {
    /// Appends the ply to the text of the line so far, and returns the position after it.
    pub(crate) fn write(&self, text: &mut String, position: &Position, left: Plies, ply: Ply) -> Position {
        let schedule = &self.problem.schedule;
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
        let schedule = &self.problem.schedule;
        let (us, played) = (schedule.mover(left), self.length.0 - left.0);
        if played > 0 {
            text.push(' ');
        }
        let _ = match (self.problem.question, schedule.order) {
            (Question::Series(..), Order::Alternate) => text.write_str(us.fold_wb("W:", "B:")),
            (Question::Series(..), _) => Ok(()),
            (_, Order::Alternate) if us != schedule.attacker => write!(text, "{}.", played.div_ceil(2) + 1),
            (_, Order::Alternate) if played == 0 => text.write_str("1..."),
            (_, Order::Alternate) => Ok(()),
            (_, Order::Answered) if left.0 == 1 => Ok(()),
            (_, Order::Series | Order::Answered) => write!(text, "{}.", played + 1),
        };
    }

    fn write_ply(&self, text: &mut String, position: &Position, left: Plies, ply: Ply) -> Position {
        let schedule = &self.problem.schedule;
        let us = schedule.mover(left);
        write_move(text, position, us, ply);
        let next = schedule.play(position, left, ply);
        if left.0 == 1 {
            text.push(schedule.goal.sign());
        } else if schedule.may_check(left) && next.in_check(!us) {
            text.push('+');
        }
        next
    }
}

fn write_move(text: &mut String, position: &Position, us: Color, ply: Ply) {
    if ply.kind == Kind::Castling {
        return text.push_str(if ply.to > ply.from { "O-O" } else { "O-O-O" });
    }
    let men = position.men();
    let takes = men.side(!us).contains(ply.victim_square());
    let [file, rank] = square_letters(ply.from);
    if ply.role == Role::Pawn {
        text.extend(takes.then_some(file));
    } else {
        text.push(ply.role.upper_char());
        let others = attacks::attacks(ply.to, ply.role.of(us), men.occupied())
            & men.of(us, ply.role).without(ply.from);
        let can_go = |&from: &Square| Mover::new(position, us).targets(ply.role, from, ply.to.into()).any();
        let rivals: Bitboard = others.into_iter().filter(can_go).collect();
        let (same_file, same_rank) = (rivals.intersects(ply.from.file()), rivals.intersects(ply.from.rank()));
        text.extend((rivals.any() && (!same_file || same_rank)).then_some(file));
        text.extend(same_file.then_some(rank));
    }
    text.extend(takes.then_some('x'));
    text.extend(square_letters(ply.to));
    if let Some(role) = ply.promotion() {
        text.extend(['=', role.upper_char()]);
    }
    if ply.kind == Kind::EnPassant {
        text.push_str("ep");
    }
}
