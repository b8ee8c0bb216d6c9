//! What a picture asks of one man, and the fewest plies in which he can do it.

use super::distances::{Distances, FAR, Spot, Steps, round_trip};
use crate::board::{Bitboard, Color, Rank, Role, Square, attacks_of, forward};

/// Where a man is at the end of the play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum End {
    #[default]
    Unknown,
    Stands(Spot),
    /// He is taken on this square, or en passant as he passes it.
    Falls(Square),
    /// He is taken somewhere.
    FallsAnywhere,
}

/// A man's part in the last ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Finale {
    #[default]
    Unknown,
    /// He makes it.
    Arrives,
    /// He makes it, from this spot.
    Leaves(Spot),
}

/// Facts about one man's play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Assignment {
    /// He captures on each of these squares.
    pub stops: Bitboard,
    pub end: End,
    pub finale: Finale,
    /// The fewest plies that he makes. Castling counts as the king's.
    pub plies: Steps,
    /// His play begins with castling, which puts him on this square.
    pub castles: Option<Square>,
}

/// What one man has done since the pictures were drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ManHistory {
    /// The squares on which he has captured.
    pub took: Bitboard,
    pub spot: Spot,
    pub plies: Steps,
    pub castled: Option<Square>,
}

impl ManHistory {
    pub fn at_home(spot: Spot) -> ManHistory {
        ManHistory { took: Bitboard::EMPTY, spot, plies: 0, castled: None }
    }

    /// The history after one more plain ply.
    #[inline]
    pub fn after(self, spot: Spot, takes: bool) -> ManHistory {
        let took = if takes { self.took.with(spot.square) } else { self.took };
        ManHistory { took, spot, plies: self.plies + 1, ..self }
    }
}

/// The best order is found for at most this many stops. Leaving out the others can only shorten a tour.
pub const ORDERED_STOPS: usize = 3;

/// The first [`ORDERED_STOPS`] of `stops`.
#[inline]
pub fn ordered_stops(stops: Bitboard) -> Bitboard {
    stops ^ (0..ORDERED_STOPS).fold(stops, |rest, _| rest.without_first())
}

/// The roles in which a man may pass a stop. A queen goes wherever a rook or bishop does, so when
/// his last role is free, the queen stands for all three.
#[inline]
pub fn roles_on_the_way(now: Role, end: End) -> &'static [Role] {
    use Role::*;
    static ONLY: [[Role; 2]; 6] =
        [[Pawn, Pawn], [Pawn, Knight], [Pawn, Bishop], [Pawn, Rook], [Pawn, Queen], [Pawn, King]];
    match end {
        End::Stands(Spot { role, .. }) if now == Pawn && role != Pawn => &ONLY[role as usize - 1],
        End::Unknown | End::Falls(_) | End::FallsAnywhere if now == Pawn => &[Pawn, Queen, Knight],
        _ => &ONLY[now as usize - 1][1..],
    }
}

impl Assignment {
    /// The same, with a capture on this square too.
    #[inline]
    pub fn with_stop(self, square: Square) -> Assignment {
        Assignment { stops: self.stops.with(square), ..self }
    }

    /// Where his play begins once any castling is done, and what the castling costs him.
    #[inline]
    pub fn start(&self, home: Spot) -> (Spot, Steps) {
        match self.castles {
            Some(square) => (Spot::new(home.role, square), Steps::from(home.role == Role::King)),
            None => (home, 0),
        }
    }

    /// A lower bound on the plies that he still has to make: [`FAR`] if he can no longer do the assignment.
    #[inline]
    pub fn need(&self, distances: &Distances, color: Color, done: &ManHistory) -> Steps {
        let (from, castling) = match self.castles {
            _ if self.castles == done.castled => (done.spot, 0),
            Some(_) if done.plies == 0 && done.castled.is_none() => self.start(done.spot),
            _ => return FAR,
        };
        let stops = self.stops & !done.took;
        let journey = match (self.finale, self.end) {
            (Finale::Leaves(spot), end) => {
                1 + Tour { distances, color, end: End::Stands(spot) }.before_leaving(from, stops, end)
            }
            (Finale::Arrives, End::Stands(spot)) if spot == from && stops.is_empty() => round_trip(from.role),
            (_, End::Falls(square))
                if done.plies == 1 && has_passed(color, from, square) && stops.is_empty() =>
            {
                0
            }
            (_, end) => Tour { distances, color, end }.length(from, stops),
        };
        (journey + castling).max(self.plies.saturating_sub(done.plies)).min(FAR)
    }
}

/// Whether a pawn on `spot` could be taken en passant on `square`.
#[inline]
fn has_passed(color: Color, spot: Spot, square: Square) -> bool {
    spot.role == Role::Pawn
        && square.rank() == color.relative_rank(Rank::Third)
        && forward(color, square.into()).contains(spot.square)
}

/// A way through some stops to an end.
pub struct Tour<'a> {
    pub distances: &'a Distances,
    pub color: Color,
    pub end: End,
}

impl Tour<'_> {
    #[inline]
    pub fn length(&self, from: Spot, stops: Bitboard) -> Steps {
        match stops.single_square() {
            _ if stops.is_empty() => self.last_leg(from),
            Some(stop) if from.role != Role::Pawn => {
                let stop = Spot::new(from.role, stop);
                (self.distances.capture_distance(self.color, from, stop) + self.last_leg(stop)).min(FAR)
            }
            _ => self.long_length(from, stops),
        }
    }

    fn long_length(&self, from: Spot, stops: Bitboard) -> Steps {
        let ordered = ordered_stops(stops);
        let spot = |spot: Spot| (spot.role as u64) << 6 | spot.square as u64;
        let end = match self.end {
            End::Stands(end) => spot(end),
            End::Falls(square) => 7 << 6 | square as u64,
            End::Unknown | End::FallsAnywhere => 0,
        };
        let head = (self.color as u64) << 18 | spot(from) << 9 | end;
        let code = ordered.into_iter().fold(head | 1 << 19, |code, stop| code << 6 | stop as u64);
        let length = self.distances.remembered(code, || self.through(from, ordered));
        if ordered == stops { length } else { length.max(stops.count() as Steps) }
    }

    /// The length when one more ply follows, to `last`, which may make one of the captures.
    fn before_leaving(&self, from: Spot, stops: Bitboard, last: End) -> Steps {
        let End::Stands(spot) = self.end else { return FAR };
        let landings = match last {
            End::Stands(last) if self.distances.distance(self.color, spot, last) != 1 => return FAR,
            End::Stands(last) => last.square.into(),
            _ => attacks_of(spot.square, spot.role.of(self.color), Bitboard::EMPTY),
        };
        let spared = (stops & landings).into_iter().map(|stop| self.length(from, stops.without(stop)));
        spared.min().unwrap_or_else(|| self.length(from, stops))
    }

    #[inline(always)]
    fn last_leg(&self, from: Spot) -> Steps {
        match self.end {
            End::Stands(spot) => self.distances.distance(self.color, from, spot),
            End::Falls(square) => self.distances.distance_as_any(self.color, from, square),
            End::Unknown | End::FallsAnywhere => 0,
        }
    }

    fn through(&self, from: Spot, stops: Bitboard) -> Steps {
        let mut best = FAR;
        for stop in stops {
            let rest = stops.without(stop);
            for &role in roles_on_the_way(from.role, self.end) {
                let to = Spot::new(role, stop);
                let leg = self.distances.capture_distance(self.color, from, to);
                if leg < best {
                    best = best.min(leg + self.length(to, rest));
                }
            }
        }
        best
    }
}
