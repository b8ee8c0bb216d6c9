//! A picture in the making.

use super::atlas::{Spot, Steps};
use super::roster::{ByMan, Cast, Man, Roster};
use super::task::{End, Task};
use crate::board::{Bitboard, ByColor, Men, Square};

/// Facts about a solution, and the final position that they suggest.
///
/// Every man's history is one of three: he is a *wall*, who never moves and is never taken; he moves;
/// or he is taken at home without moving. A man is *open* until the sketch says which.
#[derive(Clone)]
pub struct Sketch {
    pub tasks: ByMan<Task>,
    /// The plies of each colour that no task uses.
    pub slack: ByColor<Steps>,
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
    pub open: Cast,
    /// Men known not to be walls, whose history is yet to be chosen.
    pub evicted: Cast,
    /// Men whose final role and square are known.
    pub placed: Cast,
    /// Men that are taken.
    pub gone: Cast,
    /// Men that never move: walls, and those taken at home.
    pub still: Cast,
    /// Men whose tasks have changed since their routes were checked.
    pub unrouted: Cast,
}

impl Sketch {
    /// The sketch that says nothing.
    pub fn blank(men: &Men, roster: &Roster, budget: ByColor<Steps>) -> Sketch {
        Sketch {
            tasks: ByMan::default(),
            slack: budget,
            board: *men,
            fixed: Bitboard::EMPTY,
            empty: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            open_homes: men.occupied(),
            barriers: ByColor::default(),
            open: roster.everyone(),
            evicted: Cast::default(),
            placed: Cast::default(),
            gone: Cast::default(),
            still: Cast::default(),
            unrouted: Cast::default(),
        }
    }

    /// Those of `men` that may yet be given a final square.
    #[inline]
    pub fn free(&self, men: Cast) -> Cast {
        men - self.placed - self.gone
    }

    /// Whether the man's history is yet to be chosen.
    #[inline]
    pub fn is_undecided(&self, man: Man) -> bool {
        (self.open | self.evicted).has(man)
    }

    /// The open man on a square of the suggested position, if the man there is open.
    #[inline]
    pub fn open_man(&self, roster: &Roster, square: Square) -> Option<Man> {
        self.open_homes.contains(square).then(|| roster.resident(square))
    }

    /// Makes a wall of an open man.
    pub fn wall(&mut self, roster: &Roster, man: Man) {
        let home = roster.homes[man];
        self.open.remove(man);
        self.open_homes.discard(home.square);
        self.placed.add(man);
        self.still.add(man);
        self.fixed.add(home.square);
        self.barriers.white.add(home.square);
        self.barriers.black.add(home.square);
        self.tasks[man].end = End::Stands(home);
    }

    /// Notes that the man's history is chosen, and that he is no wall.
    #[inline]
    pub fn lift(&mut self, roster: &Roster, man: Man) {
        if self.open.has(man) {
            let home = roster.homes[man];
            self.open.remove(man);
            self.open_homes.discard(home.square);
            self.board.toggle(home.role.of(roster.color(man)), home.square);
        }
        self.evicted.remove(man);
    }

    /// Notes that the open men on these squares are no walls.
    #[inline]
    pub fn evict(&mut self, roster: &Roster, squares: Bitboard) {
        for square in squares & self.open_homes {
            let man = roster.resident(square);
            self.lift(roster, man);
            self.evicted.add(man);
        }
    }

    /// Notes that these squares, none of them fixed, end empty.
    #[inline]
    pub fn clear(&mut self, roster: &Roster, squares: Bitboard) {
        debug_assert!(squares.is_disjoint(self.fixed));
        self.empty |= squares;
        self.evict(roster, squares);
    }

    /// Puts a man who moves on his final spot.
    #[inline]
    pub fn settle(&mut self, roster: &Roster, man: Man, spot: Spot) {
        debug_assert!(!(self.fixed | self.empty).contains(spot.square));
        self.evict(roster, spot.square.into());
        self.placed.add(man);
        self.fixed.add(spot.square);
        self.board.toggle(spot.role.of(roster.color(man)), spot.square);
    }
}
