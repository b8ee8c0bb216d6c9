//! Lines that have served lately. A neighbouring position often has the same answer.

use crate::board::{Color, Men, Ply, PlyKind, attacks};
use crate::rules::{Game, Goal, State};
use crate::search::Stop;

/// As much of a line, which may come from any state, as wins here. It may overlook a win, and never reports a false one.
#[inline]
pub fn winning_part<'l>(game: &Game, state: &State, line: &'l [Ply]) -> Option<&'l [Ply]> {
    let player = game.chooser(state);
    if game.goal == Goal::Mate && !looks_like_mate(state.position.men(), !player, line) {
        return None;
    }
    let (end, plies) = game.play_turn(state, line)?;
    game.has_won(&end, player).then(|| &line[..plies])
}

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
    /// What `test` gives for the first line for which it gives anything. That line moves to the front.
    #[inline]
    pub fn find<T>(
        &mut self,
        mut test: impl FnMut(&[Ply]) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        for index in 0..self.0.len() {
            if let Some(found) = test(&self.0[index])? {
                self.0[..=index].rotate_right(1);
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Puts a line in front, and keeps so many at most.
    pub fn add(&mut self, line: Vec<Ply>, most: usize) {
        self.0.truncate(most - 1);
        self.0.insert(0, line);
    }
}
