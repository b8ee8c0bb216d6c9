//! Fibonacci chess: who chooses each ply, and what he may choose for the other colour.

use std::sync::Arc;

use super::choice::Choice;
use super::game::Turning;
use super::{Game, State};
use crate::board::{Bitboard, Color, Key, Mover, Ply, Position};

/// The moves on which the players do not simply choose their own plies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Switches {
    #[default]
    Fibonacci,
    Every(u16),
    Primes,
    /// In rising order.
    List(Arc<[u16]>),
}

impl Switches {
    /// How many switch moves come before this move, if it is one.
    fn index(&self, number: u16) -> Option<usize> {
        let is_prime = |&n: &u16| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        match self {
            Switches::Fibonacci => {
                let pairs = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
                let number = u32::from(number);
                pairs.take_while(|&(a, _)| a <= number).position(|(a, _)| a == number)
            }
            Switches::Every(step) => number.is_multiple_of(*step).then(|| usize::from(number / step - 1)),
            Switches::Primes => {
                (number > 1 && is_prime(&number)).then(|| (2..number).filter(is_prime).count())
            }
            Switches::List(numbers) => numbers.binary_search(&number).ok(),
        }
    }
}

/// What captures have to do with choosing a ply of the other colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Captures {
    #[default]
    Free,
    /// The man moved is shielded from the player who moved him.
    Shielded,
    /// The ply must capture. If none can, it is skipped.
    OrSkip,
    /// The ply must capture. If none can, its owner chooses.
    OrOwner,
}

/// One variant of Fibonacci chess.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fibonacci {
    pub switches: Switches,
    /// After the first switch move, the players take whole switch moves in turn, Black first.
    pub double_trouble: bool,
    pub captures: Captures,
}

impl Game {
    /// Whether a player who chooses a ply of the other colour is bound by a rule on captures.
    pub fn restricts_choices(&self) -> bool {
        matches!(&self.turning, Turning::Fibonacci(variant) if variant.captures != Captures::Free)
    }
}

impl Fibonacci {
    /// Who is due to choose a colour's ply on this move, whatever the position.
    pub fn due(&self, number: u16, color: Color) -> Color {
        match self.switches.index(number) {
            None => color,
            Some(index @ 1..) if self.double_trouble => Color::from_white(index % 2 == 0),
            Some(_) => !color,
        }
    }

    /// Whether it depends on the position who chooses a ply.
    pub fn has_forced_captures(&self) -> bool {
        matches!(self.captures, Captures::OrSkip | Captures::OrOwner)
    }

    /// Who chooses the next ply, and among which.
    pub fn choice(&self, state: &State) -> (Color, Choice) {
        let (position, us) = (&state.position, state.mover);
        let due = self.due(state.turn.move_number(), us);
        let has = |choice: Choice| Mover::new(position, us).any(|ply| choice.permits(position, us, ply));
        match self.captures {
            Captures::Shielded if due == us => {
                let men = state.shields.all() & position.men().side(!us);
                (us, if men.any() && has(Choice::Sparing(men)) { Choice::Sparing(men) } else { Choice::Any })
            }
            Captures::OrSkip | Captures::OrOwner if due != us => {
                if has(Choice::Capture) {
                    (due, Choice::Capture)
                } else if self.captures == Captures::OrSkip && !position.in_check(us) && has(Choice::Any) {
                    (due, Choice::Skip)
                } else {
                    (us, Choice::Any)
                }
            }
            _ => (due, Choice::Any),
        }
    }

    /// The shields after a ply, which leads to the position `next`.
    pub fn shields_after(&self, state: &State, ply: Ply, next: &Position) -> Shields {
        if self.captures != Captures::Shielded {
            return state.shields;
        }
        let us = state.mover;
        let mut shields = state.shields.following(ply);
        let theirs = next.men().side(!us);
        let Shields { young, lasting, ending } = shields;
        let (still_lasting, now_ending) =
            if next.in_check(!us) { (lasting | young, Bitboard::EMPTY) } else { (Bitboard::EMPTY, young) };
        shields = Shields {
            young: young & !theirs,
            lasting: lasting & !theirs | still_lasting & theirs,
            ending: ending & !theirs | now_ending & theirs,
        };
        if self.due(state.turn.move_number(), us) != us {
            // Black has a ply on this same move, and White has not.
            *us.fold_wb(&mut shields.young, &mut shields.lasting) |= ply.arrivals();
        }
        shields
    }
}

/// The shielded men, by how the next ply of the other colour ages their shields. A man who was moved
/// twice can have two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shields {
    /// The shield outlasts that ply.
    young: Bitboard,
    /// It outlasts that ply only if the ply gives check.
    lasting: Bitboard,
    /// It ends with that ply.
    ending: Bitboard,
}

impl Shields {
    #[inline]
    fn all(&self) -> Bitboard {
        self.young | self.lasting | self.ending
    }

    pub fn layers(&self) -> [Bitboard; 3] {
        [self.young, self.lasting, self.ending]
    }

    /// The shields once they have followed the man moved, and the man taken has lost his. A rook who
    /// may castle has never moved, so he has none.
    fn following(self, ply: Ply) -> Shields {
        let follow = |men: Bitboard| {
            let rest = men.without(ply.from).without(ply.victim_square());
            if men.contains(ply.from) { rest.with(ply.to) } else { rest }
        };
        Shields { young: follow(self.young), lasting: follow(self.lasting), ending: follow(self.ending) }
    }

    #[inline]
    pub fn mark(&self, key: Key) -> Key {
        if self.all().is_empty() {
            return key;
        }
        key.marked(1, self.young).marked(2, self.lasting).marked(3, self.ending)
    }
}
