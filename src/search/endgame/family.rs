//! An ending with all those that it can turn into, and where each of their positions is kept.
//!
//! During a series only the *mover's* men move, and the *waiter's* stand still. Positions are grouped to suit that. The
//! 64 bits of a word are the squares of the mover's king. The eight lanes are eight squares of the waiter's king. A
//! *cell* is a placement of the mover's other men. A *batch* is all the cells for one placement of the waiter's other men
//! and one *group* of eight squares of his king: no ply leaves it but a capture or a promotion.
//!
//! A position and its mirror image have the same value, so the waiter's king is kept on the queen's wing, and where there
//! are no pawns on White's half of it.

use std::ops::Range;

use super::lanes::{LANES, Lanes, Mirror};
use super::material::{Army, Material, Placement, digit, mirrored, with_digit, without_digit};
use crate::board::{
    Bitboard, ByColor, Color, PROMOTIONS, Passing, Piece, Position, Rank, Role, Square, attacks, forward,
};
use crate::rules::Laws;

pub struct Family {
    pub laws: Laws,
    pub sides: ByColor<Side>,
    pub mirrors: &'static [Mirror],
    /// Whether a pawn can ever be taken en passant. One that is liable to it is numbered as if it stood on its own first
    /// rank, where no pawn can be.
    pub has_passing: bool,
    /// For each group.
    pub kings: Vec<KingLines>,
}

/// The armies that one side can have, each after all that it can become.
pub struct Side {
    pub armies: Vec<Lineage>,
    /// The cells of all of them together.
    pub cells: usize,
}

/// An army, and what it can become in one ply. Armies are named by their places in their [`Side`].
pub struct Lineage {
    pub army: Army,
    /// Its cells among those of its side.
    pub cells: Range<usize>,
    /// For each man, the army that is left when he is taken.
    pub after_loss: Vec<usize>,
    pub promotions: Vec<Promotion>,
    /// The cells that a promotion can lead to: those with a piece on the last rank.
    pub entries: Vec<u32>,
}

/// The promotion of one pawn to one role.
pub struct Promotion {
    pub army: usize,
    /// Each cell with the pawn on the last rank, and which of the new army's entries it is.
    pub cells: Vec<(u32, u32)>,
}

/// How the squares of the board lie to the waiter's king in each lane of a group.
pub struct KingLines {
    pub king: Lanes,
    /// The squares between a square and the king.
    pub between: [Lanes; 64],
    /// The squares that the king hides from a line piece on a square.
    pub hidden: [Lanes; 64],
    /// By colour, role and square: where the mover's king does not screen the check of that man. Empty in the lanes
    /// where the man would give no check on an empty board.
    pub checks: Vec<[Lanes; 64]>,
}

/// Where a position is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub army: ByColor<usize>,
    pub placement: ByColor<Placement>,
    pub king: ByColor<usize>,
}

/// The square of the waiter's king with this number, which counts the queen's wing rank by rank.
#[inline(always)]
pub fn king_square(number: usize) -> usize {
    number / 4 * 8 + number % 4
}

/// The reverse of [`king_square`].
#[inline(always)]
pub fn king_number(square: usize) -> usize {
    square / 8 * 4 + square % 8
}

/// The square on which a man stands who is numbered so.
#[inline(always)]
pub fn true_square(piece: Piece, digit: usize) -> usize {
    let is_liable = piece.role == Role::Pawn && digit / 8 == piece.color.backrank() as usize;
    if is_liable { digit ^ 24 } else { digit }
}

impl Family {
    pub fn new(material: &Material, laws: Laws) -> Family {
        let has_pawns = material.0.clone().map(|army| army.pawns() > 0);
        let mirrors: &[Mirror] = if has_pawns.white || has_pawns.black { &[0, 7] } else { &[0, 7, 56, 63] };
        Family {
            laws,
            sides: ByColor::new_with(|color| Side::new(&material.0[color], color)),
            mirrors,
            has_passing: has_pawns.white
                && has_pawns.black
                && laws.double_step
                && laws.passing != Passing::Never,
            kings: (0..64 / LANES / mirrors.len()).map(KingLines::new).collect(),
        }
    }

    /// How many [`Lanes`] hold one bit for each position of the family that a material would have.
    pub fn size(material: &Material) -> usize {
        let cells = |army: &Army| army.descendants().iter().map(Army::placements).sum::<usize>();
        let groups = if material.0.iter().any(|army| army.pawns() > 0) { 4 } else { 2 };
        groups * cells(&material.0.white) * cells(&material.0.black)
    }

    #[inline]
    pub fn groups(&self) -> usize {
        self.kings.len()
    }

    #[inline]
    pub fn army(&self, color: Color, army: usize) -> &Army {
        &self.sides[color].armies[army].army
    }

    /// The mirror that takes a square to where the waiter's king is kept, as its place in `mirrors`.
    #[inline(always)]
    pub fn mirror_of(&self, square: usize) -> usize {
        (square >> 2 & 1 | square >> 4 & 2) & (self.mirrors.len() - 1)
    }

    /// The ranks on which a pawn's number means no pawn that stands on the board.
    #[inline]
    pub fn void_ranks(&self, color: Color) -> u64 {
        if self.has_passing { Bitboard::from((!color).backrank()).0 } else { Bitboard::BACKRANKS.0 }
    }

    /// Which armies a material has, if it belongs to the family.
    #[inline]
    pub fn find(&self, material: &Material) -> Option<ByColor<usize>> {
        let find = |color| self.sides[color].armies.iter().position(|it| it.army == material.0[color]);
        Some(ByColor { white: find(Color::White)?, black: find(Color::Black)? })
    }

    /// Where a position with these armies is kept, in the mirror that suits the king of `kept`.
    pub fn address(&self, position: &Position, army: ByColor<usize>, kept: Color) -> Address {
        let men = position.men();
        let king = ByColor::new_with(|color| men.king(color).expect("an ending has both kings") as usize);
        let mirror = self.mirrors[self.mirror_of(king[kept])];
        let placement = ByColor::new_with(|color| {
            let passed = if self.has_passing { position.passed(color) } else { Bitboard::EMPTY };
            let liable = forward(color, passed) & men.role(Role::Pawn);
            let squares = Role::ALL[..5].iter().flat_map(|&role| men.of(color, role));
            let digit = |square: Square| square as usize ^ if liable.contains(square) { 24 } else { 0 };
            squares.fold(0, |placement, square| placement << 6 | digit(square) ^ mirror)
        });
        Address { army, placement, king: king.map(|square| square ^ mirror) }
    }

    /// The same placement, with no pawn liable to be taken en passant.
    #[inline]
    pub fn settled(&self, color: Color, army: &Army, placement: Placement) -> Placement {
        let men = army.roles().iter().enumerate();
        men.map(|(man, role)| true_square(role.of(color), digit(placement, man)) << (6 * man)).sum()
    }

    /// The placements of so many men that stand for all their mirror images, in the order of [`Family::orbit`].
    pub fn orbits(&self, men: usize) -> usize {
        ((1 << (6 * men)) / self.mirrors.len()).max(1)
    }

    /// The number that a placement of so many men shares with its mirror images, and which of them it is.
    #[inline(always)]
    pub fn orbit(&self, placement: Placement, men: usize) -> (usize, usize) {
        let Some(last) = men.checked_sub(1) else { return (0, 0) };
        let image = self.mirror_of(digit(placement, last));
        let first = mirrored(placement, men, self.mirrors[image]);
        (with_digit(without_digit(first, last), last, king_number(digit(first, last))), image)
    }

    /// The first image of an orbit.
    #[inline(always)]
    pub fn first_image(orbit: usize, men: usize) -> Placement {
        men.checked_sub(1)
            .map_or(0, |last| with_digit(without_digit(orbit, last), last, king_square(digit(orbit, last))))
    }
}

impl Side {
    fn new(first: &Army, color: Color) -> Side {
        let armies = first.descendants();
        let place = |army: &Army| armies.iter().position(|other| other == army).expect("it is a descendant");
        let is_last_rank = |square: usize| square / 8 == color.relative_rank(Rank::Eighth) as usize;
        let mut side = Side { armies: Vec::new(), cells: 0 };
        for army in &armies {
            let men = || army.roles().iter().enumerate();
            let is_entry = |&cell: &usize| {
                men().any(|(man, &role)| role != Role::Pawn && is_last_rank(digit(cell, man)))
            };
            let cells = 0..if first.pawns() > army.pawns() { army.placements() } else { 0 };
            let entries = cells.filter(is_entry).map(|cell| cell as u32).collect();
            let promotion = |pawn: usize, role: Role| {
                let (new, piece) = army.promoted(pawn, role);
                let entries = &side.armies[place(&new)].entries;
                let pair = |cell: usize| {
                    let entry = with_digit(without_digit(cell, pawn), piece, digit(cell, pawn)) as u32;
                    (cell as u32, entries.binary_search(&entry).expect("it is an entry") as u32)
                };
                let cells = (0..army.placements()).filter(|&cell| is_last_rank(digit(cell, pawn)));
                Promotion { army: place(&new), cells: cells.map(pair).collect() }
            };
            let pawns = men().filter(|(_, role)| **role == Role::Pawn);
            let promotions =
                pawns.flat_map(|(pawn, _)| PROMOTIONS.map(|role| promotion(pawn, role))).collect();
            let after_loss = (0..army.len()).map(|man| place(&army.without(man))).collect();
            let cells = side.cells..side.cells + army.placements();
            side.cells = cells.end;
            side.armies.push(Lineage { army: army.clone(), cells, after_loss, promotions, entries });
        }
        side
    }
}

impl KingLines {
    fn new(group: usize) -> KingLines {
        let table = |word: &dyn Fn(Square, Square) -> Bitboard| {
            let king = |lane| Square::ALL[king_square(group * LANES + lane)];
            Square::ALL.map(|square| Lanes(std::array::from_fn(|lane| word(square, king(lane)).0)))
        };
        let checks = |piece: Piece| {
            table(&|square, king| match attacks::attacks(square, piece, Bitboard::EMPTY).contains(king) {
                true => !attacks::between(square, king),
                false => Bitboard::EMPTY,
            })
        };
        let queen = attacks::queen_attacks;
        KingLines {
            king: table(&|_, king| king.into())[0],
            between: table(&attacks::between),
            hidden: table(&|square, king| queen(square, Bitboard::EMPTY) ^ queen(square, king.into())),
            checks: Color::ALL
                .iter()
                .flat_map(|&color| Role::ALL.map(|role| checks(role.of(color))))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn checks_of(&self, piece: Piece) -> &[Lanes; 64] {
        &self.checks[piece.color.fold_wb(0, 6) + piece.role as usize - 1]
    }
}
