//! The men of the position from which pictures are drawn, each with a name that follows him.

use std::ops::{BitAnd, BitOr, Index, IndexMut, Sub};

use super::distances::Spot;
use crate::board::{ByColor, Color, Men, Role, Square};

/// Pictures are drawn only for positions with at most this many men.
pub const MAX_MEN: usize = 32;

/// One man, wherever he goes and whatever he becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ManId(u8);

/// A set of men.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ManSet(pub u32);

impl ManSet {
    #[inline]
    pub fn has(self, man: ManId) -> bool {
        self.0 >> man.0 & 1 != 0
    }

    #[inline]
    pub fn add(&mut self, man: ManId) {
        self.0 |= 1 << man.0;
    }

    #[inline]
    pub fn remove(&mut self, man: ManId) {
        self.0 &= !(1 << man.0);
    }

    #[inline]
    pub fn set(&mut self, man: ManId, is_in: bool) {
        self.0 = self.without(man).0 | u32::from(is_in) << man.0;
    }

    #[inline]
    pub fn without(mut self, man: ManId) -> ManSet {
        self.remove(man);
        self
    }

    #[inline]
    pub fn size(self) -> u8 {
        self.0.count_ones() as u8
    }

    #[inline]
    pub fn first(self) -> Option<ManId> {
        (self.0 != 0).then(|| ManId(self.0.trailing_zeros() as u8))
    }
}

impl Iterator for ManSet {
    type Item = ManId;

    #[inline]
    fn next(&mut self) -> Option<ManId> {
        let man = self.first()?;
        self.0 &= self.0 - 1;
        Some(man)
    }
}

impl BitAnd for ManSet {
    type Output = ManSet;

    #[inline]
    fn bitand(self, other: ManSet) -> ManSet {
        ManSet(self.0 & other.0)
    }
}

impl BitOr for ManSet {
    type Output = ManSet;

    #[inline]
    fn bitor(self, other: ManSet) -> ManSet {
        ManSet(self.0 | other.0)
    }
}

impl Sub for ManSet {
    type Output = ManSet;

    #[inline]
    fn sub(self, other: ManSet) -> ManSet {
        ManSet(self.0 & !other.0)
    }
}

/// A value for each man.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ByMan<T>([T; MAX_MEN]);

impl<T: Copy> ByMan<T> {
    pub const fn all(value: T) -> ByMan<T> {
        ByMan([value; MAX_MEN])
    }

    /// The men whose value passes a test.
    #[inline]
    pub fn select(&self, test: impl Fn(&T) -> bool) -> ManSet {
        ManSet(self.0.iter().enumerate().fold(0, |men, (man, value)| men | u32::from(test(value)) << man))
    }
}

impl<T> Index<ManId> for ByMan<T> {
    type Output = T;

    #[inline]
    fn index(&self, man: ManId) -> &T {
        &self.0[usize::from(man.0) % MAX_MEN]
    }
}

impl<T> IndexMut<ManId> for ByMan<T> {
    #[inline]
    fn index_mut(&mut self, man: ManId) -> &mut T {
        &mut self.0[usize::from(man.0) % MAX_MEN]
    }
}

/// Who starts where. A man's starting square is his *home*.
#[derive(Clone)]
pub struct PieceList {
    pub homes: ByMan<Spot>,
    pub sides: ByColor<ManSet>,
    pub kings: ManSet,
    /// The man whose home a square is. It means nothing for a square that starts empty.
    pub residents: [ManId; 64],
}

impl PieceList {
    /// There must be at most [`MAX_MEN`] men.
    pub fn new(men: &Men) -> PieceList {
        let mut pieces = PieceList {
            homes: ByMan::all(Spot::new(Role::King, Square::A1)),
            sides: ByColor::default(),
            kings: ManSet::default(),
            residents: [ManId::default(); 64],
        };
        for (man, (square, piece)) in ManSet(u32::MAX).zip(men.iter()) {
            pieces.homes[man] = Spot::new(piece.role, square);
            pieces.sides[piece.color].add(man);
            pieces.residents[square as usize] = man;
            if piece.role == Role::King {
                pieces.kings.add(man);
            }
        }
        pieces
    }

    #[inline]
    pub fn everyone(&self) -> ManSet {
        self.sides.white | self.sides.black
    }

    #[inline]
    pub fn color(&self, man: ManId) -> Color {
        Color::from_white(self.sides.white.has(man))
    }

    #[inline]
    pub fn resident(&self, square: Square) -> ManId {
        self.residents[square as usize]
    }

    #[inline]
    pub fn king(&self, color: Color) -> Option<ManId> {
        (self.kings & self.sides[color]).first()
    }

    /// The roles that the man may have at the end.
    #[inline]
    pub fn roles(&self, man: ManId) -> &'static [Role] {
        final_roles(self.homes[man].role)
    }
}

/// The roles that a man of this role may have later.
#[inline]
pub fn final_roles(role: Role) -> &'static [Role] {
    static ROLES: [Role; 6] = Role::ALL;
    if role == Role::Pawn { &ROLES[..5] } else { std::slice::from_ref(&ROLES[role as usize - 1]) }
}
