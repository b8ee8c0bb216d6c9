//! Lines that have served lately. A neighbouring position often has the same answer.

use crate::board::{Color, Men, Ply, PlyKind, attacks};

/// Whether a line from another position is worth playing by the rules, in the hope that its last ply mates: its men are
/// there, their ways are clear, and it ends with a check that leaves no flight.
#[inline]
pub fn looks_like_mate(men: &Men, defender: Color, line: &[Ply]) -> bool {
    let mut men = *men;
    for ply in line {
        if ply.kind != PlyKind::Plain {
            return true;
        }
        let us = Color::from_white(men.side(Color::White).contains(ply.from));
        let is_blocked = attacks::between(ply.from, ply.to).intersects(men.occupied());
        if !men.role(ply.role).contains(ply.from) || is_blocked || men.side(us).contains(ply.to) {
            return false;
        }
        if men.occupied().contains(ply.to) {
            men.piece_at(ply.to).inspect(|&victim| men.toggle(victim, ply.to));
        }
        men.toggle(ply.role.of(us), ply.from);
        men.toggle(ply.becomes.of(us), ply.to);
    }
    men.checkers(defender).any() && !men.can_step(defender)
}

/// The line that served last comes first.
#[derive(Default)]
pub struct RecentLines(Vec<Vec<Ply>>);

impl RecentLines {
    pub fn iter(&self) -> impl Iterator<Item = &[Ply]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// The first result that `test` gives for a line. That line moves to the front.
    #[inline]
    pub fn find<T>(&mut self, mut test: impl FnMut(&[Ply]) -> Option<T>) -> Option<T> {
        let (index, found) = self.iter().enumerate().find_map(|(index, line)| Some((index, test(line)?)))?;
        self.0[..=index].rotate_right(1);
        Some(found)
    }

    /// Puts a line in front, and keeps at most `most` lines.
    pub fn add(&mut self, line: Vec<Ply>, most: usize) {
        self.0.truncate(most - 1);
        self.0.insert(0, line);
    }
}
