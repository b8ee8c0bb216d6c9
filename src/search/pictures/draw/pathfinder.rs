//! Shortest ways for one man across a board with obstacles.

use crate::board::fills::piece_attacks;
use crate::board::{
    Bitboard, Color, Role, Square, attacks, attacks_of, forward, pawn_attacks, pawn_push_origins, pawn_pushes,
};
use crate::search::pictures::assignment::{Assignment, End, Finale, Tour, ordered_stops, roles_on_the_way};
use crate::search::pictures::distances::{Distances, Spot, Steps};

/// One man's view of the board.
#[derive(Clone, Copy)]
pub struct Pathfinder<'a> {
    pub distances: &'a Distances,
    pub color: Color,
    /// He neither lands on these squares nor passes over them.
    pub blocked: Bitboard,
    /// As a pawn he can capture only here.
    pub prey: Bitboard,
    /// A king that he may not check on his way. He keeps off the squares where nothing could shield it.
    pub quiet_for: Option<Square>,
    /// If he makes the last ply: the squares from which he can, as a pawn and as a piece.
    pub approaches: (Bitboard, Bitboard),
}

/// A way across the board.
#[derive(Clone, Copy, Default)]
pub struct Way {
    pub plies: Steps,
    /// The squares that he lands on or passes over.
    pub squares: Bitboard,
    /// The squares on which he captures as a pawn.
    pub captures: Bitboard,
}

impl Way {
    #[inline]
    fn then(self, next: Way) -> Way {
        Way {
            plies: self.plies + next.plies,
            squares: self.squares | next.squares,
            captures: self.captures | next.captures,
        }
    }
}

/// What is known of the ply that ends a leg.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    /// There need be none, if he is there already.
    Any,
    Moving,
    Taking,
    /// It is the last ply of the play.
    Last {
        takes: bool,
    },
}

/// A leg is the way from one stop to the next. One that is longer than this is taken to have this length, and to meet
/// nobody.
const LONGEST_LEG: usize = 15;

/// The shortest of the ways that `way` finds, each within the limit that it is given.
#[inline]
fn shortest<T>(
    choices: impl IntoIterator<Item = T>,
    mut limit: Steps,
    mut way: impl FnMut(T, Steps) -> Option<Way>,
) -> Option<Way> {
    let mut best = None;
    for choice in choices {
        if let Some(found) = way(choice, limit) {
            best = Some(found);
            let Some(less) = found.plies.checked_sub(1) else { break };
            limit = less;
        }
    }
    best
}

impl Pathfinder<'_> {
    /// A shortest way to do the assignment, if one has at most `limit` plies.
    #[inline]
    pub fn way(&self, from: Spot, assignment: &Assignment, limit: Steps) -> Option<Way> {
        let stops = ordered_stops(assignment.stops);
        let spot = match (assignment.finale, assignment.end) {
            (Finale::Leaves(spot), _) => spot,
            (Finale::Arrives, End::Stands(end)) => {
                // A capture on his last square needs no leg of its own. A pawn is there only once.
                let takes = end.role == Role::Pawn && stops.contains(end.square);
                return self.tour(
                    from,
                    stops.without(end.square),
                    assignment.end,
                    Arrival::Last { takes },
                    limit,
                );
            }
            (_, end) => {
                let arrival = if stops.is_empty() && assignment.castles.is_none() {
                    Arrival::Moving
                } else {
                    Arrival::Any
                };
                // Where a queen stands for a rook or bishop, her checks say nothing of his.
                let role_is_known = from.role != Role::Pawn || matches!(end, End::Stands(_));
                let pathfinder = Pathfinder { quiet_for: self.quiet_for.filter(|_| role_is_known), ..*self };
                return pathfinder.tour(from, stops, end, arrival, limit);
            }
        };
        let last = match assignment.end {
            End::Stands(end) => self.leg(spot, end, Arrival::Last { takes: false }, 1)?,
            _ => self.any_ply(spot)?,
        };
        // The last ply may make one of the captures.
        let landings = match assignment.end {
            End::Stands(end) => end.square.into(),
            _ => attacks_of(spot.square, spot.role.of(self.color), Bitboard::EMPTY),
        };
        let spared = (stops & landings).into_iter().map(Bitboard::from).chain([Bitboard::EMPTY]);
        let tour = |spared: Bitboard, limit| {
            self.tour(from, stops & !spared, End::Stands(spot), Arrival::Any, limit)
        };
        Some(shortest(spared, limit.checked_sub(1)?, tour)?.then(last))
    }

    fn tour(&self, from: Spot, stops: Bitboard, end: End, arrival: Arrival, limit: Steps) -> Option<Way> {
        let roles = || roles_on_the_way(from.role, end).iter().copied();
        if stops.any() {
            let relaxed = Tour { distances: self.distances, color: self.color, end };
            return shortest(stops, limit, |stop, limit| {
                shortest(roles(), limit, |role, limit| {
                    let (to, rest) = (Spot::new(role, stop), stops.without(stop));
                    let room = limit.checked_sub(self.distances.capture_distance(self.color, from, to))?;
                    if self.checks(role).contains(stop) && end != End::Stands(to) {
                        return None;
                    }
                    let after = Some(relaxed.length(to, rest)).filter(|&after| after <= room)?;
                    let leg = self.leg(from, to, Arrival::Taking, limit - after)?;
                    Some(leg.then(self.tour(to, rest, end, arrival, limit - leg.plies)?))
                })
            });
        }
        let must_move = arrival != Arrival::Any;
        let arrive = |to, limit| {
            if to == from && !must_move { Some(Way::default()) } else { self.leg(from, to, arrival, limit) }
        };
        match end {
            End::Stands(spot) => arrive(spot, limit),
            End::Falls(square) => {
                shortest(roles(), limit, |role, limit| arrive(Spot::new(role, square), limit))
            }
            End::Unknown | End::FallsAnywhere if must_move => self.any_ply(from).filter(|_| limit > 0),
            End::Unknown | End::FallsAnywhere => Some(Way::default()),
        }
    }

    /// The squares that he keeps off in this role.
    #[inline]
    fn checks(&self, role: Role) -> Bitboard {
        self.quiet_for.map_or(Bitboard::EMPTY, |king| attacks_of(king, role.of(!self.color), Bitboard::FULL))
    }

    /// Any one ply. A line piece that has a ply has one to a square next door.
    fn any_ply(&self, from: Spot) -> Option<Way> {
        let mut steps = attacks_of(from.square, from.role.of(self.color), Bitboard::FULL) & !self.blocked;
        if from.role == Role::Pawn {
            let push = forward(self.color, from.square.into()) & !self.blocked;
            steps = if push.any() { push } else { steps & self.prey };
        }
        Some(self.ply(from, steps.first()?))
    }

    #[inline]
    fn ply(&self, from: Spot, to: Square) -> Way {
        let captures = from.role == Role::Pawn && from.square.file() != to.file();
        let captures = if captures { to.into() } else { Bitboard::EMPTY };
        Way { plies: 1, squares: attacks::between(from.square, to).with(to), captures }
    }

    /// A shortest way of at least one ply, breadth first.
    #[inline]
    fn leg(&self, from: Spot, to: Spot, arrival: Arrival, limit: Steps) -> Option<Way> {
        if self.blocked.contains(to.square) || from.role != Role::Pawn && from.role != to.role {
            return None;
        }
        let piece = to.role.of(self.color);
        let promotes = Bitboard::BACKRANKS.contains(to.square);
        // Where he is after each number of plies: as a pawn, and as a piece.
        let mut layers = arrayvec::ArrayVec::<_, LONGEST_LEG>::new();
        let start = Bitboard::from(from.square);
        let (mut pawns, mut pieces) =
            if from.role == Role::Pawn { (start, Bitboard::EMPTY) } else { (Bitboard::EMPTY, start) };
        let (pawn_checks, mut seen) = (self.checks(Role::Pawn), pieces | self.checks(to.role));
        let mut last_pieces =
            if to.role == Role::Pawn { Bitboard::EMPTY } else { attacks_of(to.square, piece, self.blocked) };
        let mut last_pawns = if from.role == Role::Pawn && promotes != (to.role == Role::Pawn) {
            let (pushes, captures) = self.pawn_origins(to.square);
            if matches!(arrival, Arrival::Taking | Arrival::Last { takes: true }) {
                captures
            } else {
                pushes | captures
            }
        } else {
            Bitboard::EMPTY
        };
        if let Arrival::Last { .. } = arrival {
            last_pawns &= self.approaches.0;
            last_pieces &= self.approaches.1;
        }
        for depth in 0..usize::from(limit) {
            if depth == LONGEST_LEG {
                return Some(Way { plies: depth as Steps, ..Way::default() });
            }
            if pawns.intersects(last_pawns) || pieces.intersects(last_pieces) {
                if depth == 0 && from.role != Role::Pawn {
                    return Some(self.ply(from, to.square));
                }
                layers.push((pawns & last_pawns, pieces & last_pieces));
                return Some(self.trace(&layers, to));
            }
            layers.push((pawns, pieces));
            if depth + 1 == usize::from(limit) {
                break;
            }
            let steps = pawn_pushes(self.color, pawns, self.blocked)
                | pawn_attacks(self.color, pawns) & self.prey & !self.blocked;
            pawns = steps & !Bitboard::BACKRANKS & !pawn_checks;
            if to.role != Role::Pawn {
                pieces = (self.spread(pieces, to.role) | steps & Bitboard::BACKRANKS) & !self.blocked & !seen;
                seen |= pieces;
            }
            if (pawns | pieces).is_empty() {
                break;
            }
        }
        None
    }

    /// The squares that a piece attacks from any of these.
    #[inline(always)]
    fn spread(&self, squares: Bitboard, role: Role) -> Bitboard {
        match squares.single_square() {
            Some(square) => attacks_of(square, role.of(self.color), self.blocked),
            None if squares.is_empty() => squares,
            None => piece_attacks(role, squares, !self.blocked),
        }
    }

    /// The squares from which a pawn gets to `to` by a step, and by a capture.
    #[inline]
    fn pawn_origins(&self, to: Square) -> (Bitboard, Bitboard) {
        let captures =
            if self.prey.contains(to) { attacks::pawn_attacks(!self.color, to) } else { Bitboard::EMPTY };
        (pawn_push_origins(self.color, to, self.blocked), captures)
    }

    /// Follows the layers back from `to`, preferring a pawn's step to his capture.
    fn trace(&self, layers: &[(Bitboard, Bitboard)], mut to: Spot) -> Way {
        let mut way = Way::default();
        for &(pawns, pieces) in layers.iter().rev() {
            let as_piece = match to.role {
                Role::Pawn => None,
                role => (pieces & attacks_of(to.square, role.of(self.color), self.blocked)).first(),
            };
            let from = as_piece.map(|square| Spot::new(to.role, square)).or_else(|| {
                let (pushes, captures) = self.pawn_origins(to.square);
                (pawns & pushes)
                    .first()
                    .or((pawns & captures).first())
                    .map(|square| Spot::new(Role::Pawn, square))
            });
            let from = from.expect("each square of a layer was reached from the layer before");
            way = way.then(self.ply(from, to.square));
            to = from;
        }
        way
    }
}
