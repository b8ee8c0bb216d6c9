//! How far each man gets from home, in a flat table: drawing asks this more than anything else.

use super::partial::PartialPicture;
use crate::board::{Bitboard, ByColor, Role, Square};
use crate::search::pictures::distances::{Distances, LONGEST_TRIP, Steps};
use crate::search::pictures::piece_list::{ByMan, ManId, ManSet, PieceList};

/// For each number of plies and each man, the squares that he can reach in each role, and then in any.
pub struct ReachTable {
    rows: Vec<ByMan<[Bitboard; 7]>>,
    /// For each of the squares `asked`, and each number of plies, the men that can reach it.
    visitors: [[ManSet; RADII]; 64],
    asked: Bitboard,
}

const RADII: usize = LONGEST_TRIP as usize + 1;

const ANY_ROLE: usize = 6;

impl ReachTable {
    pub fn new(budget: ByColor<Steps>) -> ReachTable {
        let radii = usize::from(budget.white.max(budget.black).min(LONGEST_TRIP)) + 1;
        let rows = vec![ByMan::all(Default::default()); radii];
        ReachTable { rows, visitors: [Default::default(); 64], asked: Bitboard::EMPTY }
    }

    /// Fills the table for partial pictures with the same castlings as this one.
    pub fn measure(&mut self, distances: &Distances, pieces: &PieceList, partial: &PartialPicture) {
        self.asked = Bitboard::EMPTY;
        for (plies, reach) in (0_u8..).zip(&mut self.rows) {
            for man in pieces.everyone() {
                let (start, castling) = partial.assignments[man].start(pieces.homes[man]);
                let within =
                    |role| distances.within(pieces.color(man), start, role, plies.saturating_sub(castling));
                pieces.roles(man).iter().for_each(|&role| reach[man][role as usize - 1] = within(Some(role)));
                reach[man][ANY_ROLE] = within(None);
            }
        }
    }

    /// The squares within `plies` for each role, and then for any.
    #[inline]
    pub fn row(&self, man: ManId, plies: Steps) -> &[Bitboard; 7] {
        &self.rows[usize::from(plies).min(self.rows.len() - 1)][man]
    }

    /// The squares on which the man might stand, in `role` or else in any, after at most `plies`.
    #[inline]
    pub fn within(&self, man: ManId, role: Option<Role>, plies: Steps) -> Bitboard {
        self.row(man, plies)[role.map_or(ANY_ROLE, |role| role as usize - 1)]
    }

    /// The men that might stand on a square after at most `plies`.
    #[inline]
    pub fn visitors(&mut self, square: Square, plies: Steps) -> ManSet {
        let visitors = &mut self.visitors[square as usize];
        if self.asked.insert(square) {
            for (visitors, row) in visitors.iter_mut().zip(&self.rows) {
                *visitors = row.select(|reach| reach[ANY_ROLE].contains(square));
            }
        }
        visitors[usize::from(plies).min(self.rows.len() - 1)]
    }

    /// Whether he might stand, in some role, on one of that role's squares.
    #[inline]
    pub fn meets(&self, man: ManId, plies: Steps, squares: &[Bitboard; 6]) -> bool {
        self.row(man, plies)
            .iter()
            .zip(squares)
            .fold(Bitboard::EMPTY, |all, (&range, &squares)| all | range & squares)
            .any()
    }
}
