//! Model and ideal mates.

use std::fmt;

use serde::Serialize;

use crate::board::{Bitboard, Color, Men, Mover, Position, Role, Square, attacks, forward};

/// How economical a mate or stalemate is. In both kinds, each square around the king is denied him for just one
/// reason. A man who blocks one may be attacked by his pinner if the pin is needed, and a check may be double if
/// each could be parried alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purity {
    /// Every man of the side that gives it takes part, except perhaps the king and pawns.
    Model,
    /// Every man on the board takes part.
    Ideal,
}

/// In lower case.
impl fmt::Display for Purity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Whether one of `movers` could move if the men on `gone` were not there, and those on `inert` were only in the
/// way. The king's steps do not count.
fn could_move(end: &Position, loser: Color, movers: Bitboard, gone: Bitboard, inert: Option<Square>) -> bool {
    let (men, mut rest) = (end.men(), Men::default());
    for (square, man) in men.iter().filter(|&(square, _)| !gone.contains(square)) {
        rest.toggle(if inert == Some(square) { loser.pawn() } else { man }, square);
    }
    let passed = end.passed(!loser) & forward(loser, rest.of(!loser, Role::Pawn));
    let position = Position::new(rest, Bitboard::EMPTY, passed);
    let movers = movers & !Bitboard::from_iter(inert) & !men.role(Role::King);
    Mover::new(&position, loser).only(movers).any(|ply| movers.contains(ply.from))
}

/// Whether `loser` is mated or stalemated in a model or an ideal way.
pub fn purity(end: &Position, loser: Color) -> Option<Purity> {
    let men = end.men();
    let king = men.king(loser).filter(|_| !Mover::new(end, loser).any(|_| true))?;
    let (occupied, checkers) = (men.occupied().without(king), men.checkers(loser));
    let can_parry_without = |checker| could_move(end, loser, Bitboard::FULL, Bitboard::EMPTY, Some(checker));
    if checkers.more_than_one() && !checkers.into_iter().all(can_parry_without) {
        return None;
    }
    let mut parts = checkers.with(king);
    // A pin is needed if its victim could otherwise move.
    let mut pinners = Bitboard::EMPTY;
    for pinner in men.sliders(king, !loser, Bitboard::EMPTY) {
        let between = attacks::between(king, pinner) & occupied;
        let is_pinned = between.count() == 1 && between.is_subset(men.side(loser));
        if is_pinned && could_move(end, loser, between, Bitboard::EMPTY, Some(pinner)) {
            pinners.add(pinner);
            parts |= between.with(pinner);
        }
    }
    for square in attacks::king_attacks(king) {
        let guards = men.attackers(square, !loser, occupied);
        if men.side(loser).contains(square) {
            let pins = |guard| pinners.contains(guard) && attacks::between(king, guard).contains(square);
            guards.into_iter().all(pins).then_some(())?;
            parts.add(square);
        } else {
            parts.add(guards.single_square()?);
        }
    }
    if checkers.is_empty() {
        // In a stalemate a man also takes part by standing in another's way.
        let blocks = |&square: &Square| could_move(end, loser, Bitboard::FULL, square.into(), None);
        parts |= (men.side(!loser) & !parts).into_iter().filter(blocks).collect::<Bitboard>();
    }
    let spare = men.occupied() & !parts;
    let officers = men.side(!loser) & !men.role(Role::Pawn) & !men.role(Role::King);
    spare.is_disjoint(officers).then_some(if spare.is_empty() { Purity::Ideal } else { Purity::Model })
}
