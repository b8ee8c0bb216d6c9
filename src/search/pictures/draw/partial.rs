//! A picture in the making.

use super::forcing::Compulsion;
use crate::board::{Bitboard, ByColor, Men, Square, attacks};
use crate::search::pictures::assignment::{Assignment, End};
use crate::search::pictures::distances::{Spot, Steps};
use crate::search::pictures::piece_list::{ByMan, ManId, ManSet, PieceList};

/// Facts about a solution, and the final position that they suggest.
///
/// Every man's history is one of three: he is a *wall*, who never moves and is never taken; he moves;
/// or he is taken at home without moving. A man is *open* until the partial picture says which.
#[derive(Clone)]
pub struct PartialPicture {
    pub assignments: ByMan<Assignment>,
    /// The plies of each colour that no assignment uses.
    pub slack: ByColor<Steps>,
    /// Where men move in rounds, the plies after this round that no assignment uses.
    pub later: Steps,
    /// The suggested final position: the placed men, and the open ones at home.
    pub board: Men,
    /// The final squares of the placed men.
    pub fixed: Bitboard,
    /// Squares that end empty.
    pub empty: Bitboard,
    /// The final squares of all the men that give check.
    pub checkers: Bitboard,
    /// The homes of the open men.
    pub open_homes: Bitboard,
    /// For each colour, squares that hold their resident during all of that colour's plies.
    pub barriers: ByColor<Bitboard>,
    pub open: ManSet,
    /// Men known not to be walls, whose history is yet to be chosen.
    pub evicted: ManSet,
    /// Men whose final role and square are known.
    pub placed: ManSet,
    /// Men that are taken.
    pub gone: ManSet,
    /// Men that never move: walls, and those taken at home.
    pub still: ManSet,
    /// Men whose assignments have changed since their routes were checked.
    pub unrouted: ManSet,
    /// In a selfmate, why the attacker has to mate.
    pub compulsion: Compulsion,
}

impl PartialPicture {
    /// The partial picture that says nothing.
    pub fn blank(men: &Men, pieces: &PieceList, budget: ByColor<Steps>, later: Steps) -> PartialPicture {
        PartialPicture {
            assignments: ByMan::default(),
            slack: budget,
            later,
            board: *men,
            fixed: Bitboard::EMPTY,
            empty: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            open_homes: men.occupied(),
            barriers: ByColor::default(),
            open: pieces.everyone(),
            evicted: ManSet::default(),
            placed: ManSet::default(),
            gone: ManSet::default(),
            still: ManSet::default(),
            unrouted: ManSet::default(),
            compulsion: Compulsion::Unknown,
        }
    }

    /// Those of `men` that may yet be given a final square.
    #[inline]
    pub fn free(&self, men: ManSet) -> ManSet {
        men - self.placed - self.gone
    }

    /// Whether the man's history is yet to be chosen.
    #[inline]
    pub fn is_undecided(&self, man: ManId) -> bool {
        (self.open | self.evicted).has(man)
    }

    /// The open man on a square of the suggested position, if the man there is open.
    #[inline]
    pub fn open_man(&self, pieces: &PieceList, square: Square) -> Option<ManId> {
        self.open_homes.contains(square).then(|| pieces.resident(square))
    }

    /// Makes a wall of an open man.
    pub fn wall(&mut self, pieces: &PieceList, man: ManId) {
        let home = pieces.homes[man];
        self.open.remove(man);
        self.open_homes.discard(home.square);
        self.placed.add(man);
        self.still.add(man);
        self.fixed.add(home.square);
        self.barriers.white.add(home.square);
        self.barriers.black.add(home.square);
        self.assignments[man].end = End::Stands(home);
    }

    /// Notes that the man's history is chosen, and that he is no wall.
    #[inline]
    pub fn lift(&mut self, pieces: &PieceList, man: ManId) {
        if self.open.has(man) {
            let home = pieces.homes[man];
            self.open.remove(man);
            self.open_homes.discard(home.square);
            self.board.toggle(home.role.of(pieces.color(man)), home.square);
        }
        self.evicted.remove(man);
    }

    /// Notes that the open men on these squares are no walls.
    #[inline]
    pub fn evict(&mut self, pieces: &PieceList, squares: Bitboard) {
        for square in squares & self.open_homes {
            let man = pieces.resident(square);
            self.lift(pieces, man);
            self.evicted.add(man);
        }
    }

    /// Notes that these squares, none of them fixed, end empty.
    #[inline]
    pub fn clear(&mut self, pieces: &PieceList, squares: Bitboard) {
        debug_assert!(squares.is_disjoint(self.fixed));
        self.empty |= squares;
        self.evict(pieces, squares);
    }

    /// Notes that the placed man on `square` checks the king.
    #[inline]
    pub fn add_checker(&mut self, pieces: &PieceList, square: Square, king: Square) {
        self.checkers.add(square);
        self.clear(pieces, attacks::between(square, king));
    }

    /// Puts a man who moves on his final spot.
    #[inline]
    pub fn settle(&mut self, pieces: &PieceList, man: ManId, spot: Spot) {
        debug_assert!(!(self.fixed | self.empty).contains(spot.square));
        self.evict(pieces, spot.square.into());
        self.placed.add(man);
        self.fixed.add(spot.square);
        self.board.toggle(spot.role.of(pieces.color(man)), spot.square);
    }
}
