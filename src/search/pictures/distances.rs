//! Distances on an empty board. No man gets anywhere sooner on a real one, castling aside.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::board::{Bitboard, ByColor, Color, Men, PROMOTIONS, Role, Square, attacks};
use crate::board::{pawn_attacks, pawn_pushes};
use crate::rules::Laws;

/// A number of plies of one man or one colour, small enough for tables.
pub type Steps = u8;

/// Out of reach. It exceeds every budget for which pictures are drawn, and twice it fits in [`Steps`].
pub const FAR: Steps = 120;

const _: () = assert!(FAR < Steps::MAX / 2);

/// A role on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub role: Role,
    pub square: Square,
}

impl Spot {
    #[inline]
    pub fn new(role: Role, square: Square) -> Spot {
        Spot { role, square }
    }
}

/// No piece needs more plies than this to reach a square that he can reach at all.
const WIDEST: usize = 7;

/// For each role from knight to king and each square, the squares within 0, 1, 2, … plies.
static DISCS: [[[Bitboard; WIDEST + 1]; 64]; 5] = {
    let mut discs = [[[Bitboard::EMPTY; WIDEST + 1]; 64]; 5];
    let mut role = 0;
    while role < 5 {
        let mut radius = 0;
        while radius <= WIDEST {
            let mut square = 0;
            while square < 64 {
                let from = Square::ALL[square];
                let mut disc = 1 << square;
                if radius > 0 {
                    let mut next =
                        attacks::attacks(from, Role::ALL[role + 1].of(Color::White), Bitboard::EMPTY).0;
                    while next != 0 {
                        disc |= discs[role][next.trailing_zeros() as usize][radius - 1].0;
                        next &= next - 1;
                    }
                }
                discs[role][square][radius] = Bitboard(disc);
                square += 1;
            }
            radius += 1;
        }
        role += 1;
    }
    discs
};

/// For each role from knight to king, the distance from each square to each.
static DISTANCES: [[[Steps; 64]; 64]; 5] = {
    let mut distances = [[[FAR; 64]; 64]; 5];
    let mut i = 0;
    while i < 5 * 64 * 64 {
        let (role, from, to) = (i / 4096, i / 64 % 64, i % 64);
        let mut radius = 0;
        while radius <= WIDEST && DISCS[role][from][radius].0 >> to & 1 == 0 {
            radius += 1;
        }
        if radius <= WIDEST {
            distances[role][from][to] = radius as Steps;
        }
        i += 1;
    }
    distances
};

/// The squares that a piece, not a pawn, reaches in at most `radius` plies.
#[inline]
fn disc(piece: Spot, radius: Steps) -> Bitboard {
    DISCS[piece.role as usize - 2][piece.square as usize][usize::from(radius).min(WIDEST)]
}

/// The plies that a man needs to leave a square and come back in the same role.
#[inline]
pub fn round_trip(role: Role) -> Steps {
    if role == Role::Pawn { FAR } else { 2 }
}

/// No man needs more plies to reach a spot that he can reach at all: five to promote, six as a knight.
pub const LONGEST_TRIP: Steps = 11;
const PAWN_RADII: usize = LONGEST_TRIP as usize + 1;

/// What a pawn on one square can become, and where. Rows 0 to 4 are the roles from pawn to queen.
struct PawnMap {
    distances: [[Steps; 64]; 6],
    /// The plies to a capture on each square, after which he is still a pawn.
    captures: [Steps; 64],
    discs: [[Bitboard; PAWN_RADII]; 6],
}

/// The row of a [`PawnMap`] that holds the best of all roles.
const ANY_ROLE: usize = 5;

impl PawnMap {
    fn new(color: Color, square: Square, prey: Bitboard) -> PawnMap {
        let mut discs = [[Bitboard::EMPTY; PAWN_RADII]; 6];
        let (mut frontier, mut seen) = (Bitboard::from(square), Bitboard::EMPTY);
        for radius in 0..PAWN_RADII {
            seen |= frontier;
            discs[0][radius] = seen & !Bitboard::BACKRANKS;
            for square in frontier & Bitboard::BACKRANKS {
                for role in PROMOTIONS {
                    for (more, squares) in (0..).zip(&mut discs[role as usize - 1][radius..]) {
                        *squares |= disc(Spot::new(role, square), more);
                    }
                }
            }
            discs[ANY_ROLE][radius] = discs.iter().fold(Bitboard::EMPTY, |all, row| all | row[radius]);
            frontier = (pawn_pushes(color, frontier, Bitboard::EMPTY) | pawn_attacks(color, frontier) & prey)
                & !seen;
        }
        let distances = discs.map(|row| {
            let (mut distances, mut nearer) = ([FAR; 64], Bitboard::EMPTY);
            for (radius, squares) in (0..).zip(row) {
                (squares & !nearer).for_each(|square| distances[square as usize] = radius);
                nearer = squares;
            }
            distances
        });
        let mut captures = [FAR; 64];
        for from in discs[0][PAWN_RADII - 1] {
            for to in attacks::pawn_attacks(color, from) & prey & !Bitboard::BACKRANKS {
                captures[to as usize] = captures[to as usize].min(distances[0][from as usize] + 1);
            }
        }
        PawnMap { distances, captures, discs }
    }
}

const TOURS: usize = 2048;

/// The distances of one problem. They hold in every position that its play reaches.
pub struct Distances {
    /// Where each colour's pawns might find something to take.
    prey: ByColor<Bitboard>,
    pawns: ByColor<[OnceLock<Box<PawnMap>>; 64]>,
    /// A cache of tours. Each word holds a whole question and its answer, so a hit is never false.
    tours: Box<[AtomicU64; TOURS]>,
}

impl Distances {
    /// `moves_first` says whether a colour has any ply before the other's last.
    pub fn new(men: &Men, moves_first: ByColor<bool>, laws: &Laws) -> Distances {
        // A pawn changes file only by taking. Men that have had no ply can be taken only at home, or
        // en passant as the very first ply, which the search plays without pictures.
        let prey = ByColor::new_with(|color| {
            let royal = if laws.has_checks() { men.role(Role::King) } else { Bitboard::EMPTY };
            let homes = men.side(!color) & !royal;
            if moves_first[!color] && homes.any() { Bitboard::FULL } else { homes }
        });
        Distances {
            prey,
            pawns: ByColor::new_with(|_| std::array::from_fn(|_| Default::default())),
            tours: Box::new([const { AtomicU64::new(0) }; TOURS]),
        }
    }

    /// The answer to a question about a tour, whose code is not zero and has at most 56 bits.
    #[inline]
    pub fn remembered(&self, code: u64, answer: impl FnOnce() -> Steps) -> Steps {
        let word = &self.tours[(code.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % TOURS];
        Steps::try_from(word.load(Relaxed) ^ code << 8).unwrap_or_else(|_| {
            let steps = answer();
            word.store(code << 8 | u64::from(steps), Relaxed);
            steps
        })
    }

    #[inline]
    pub fn prey(&self, color: Color) -> Bitboard {
        self.prey[color]
    }

    #[inline(always)]
    fn pawn(&self, color: Color, square: Square) -> &PawnMap {
        self.pawns[color][square as usize]
            .get_or_init(|| Box::new(PawnMap::new(color, square, self.prey[color])))
    }

    /// The plies that a man needs to get from one spot to another.
    #[inline(always)]
    pub fn distance(&self, color: Color, from: Spot, to: Spot) -> Steps {
        match from.role {
            Role::Pawn if to.role != Role::King => {
                self.pawn(color, from.square).distances[to.role as usize - 1][to.square as usize]
            }
            role if role == to.role => self.distance_as_any(color, from, to.square),
            _ => FAR,
        }
    }

    /// The plies that a man needs to make a capture that leaves him on `to`.
    #[inline(always)]
    pub fn capture_distance(&self, color: Color, from: Spot, to: Spot) -> Steps {
        match to.role {
            Role::Pawn if from.role == Role::Pawn => {
                self.pawn(color, from.square).captures[to.square as usize]
            }
            _ if from == to => round_trip(from.role),
            _ => self.distance(color, from, to),
        }
    }

    /// The plies that a man needs to get to a square in whatever role.
    #[inline(always)]
    pub fn distance_as_any(&self, color: Color, from: Spot, to: Square) -> Steps {
        match from.role {
            Role::Pawn => self.pawn(color, from.square).distances[ANY_ROLE][to as usize],
            role => DISTANCES[role as usize - 2][from.square as usize][to as usize],
        }
    }

    /// The squares on which a man can stand after at most `radius` plies: in `role`, which must be
    /// one that he can have, or else in any.
    #[inline]
    pub fn within(&self, color: Color, from: Spot, role: Option<Role>, radius: Steps) -> Bitboard {
        if from.role != Role::Pawn {
            return disc(from, radius);
        }
        let row = role.map_or(ANY_ROLE, |role| role as usize - 1);
        self.pawn(color, from.square).discs[row][usize::from(radius).min(PAWN_RADII - 1)]
    }
}
