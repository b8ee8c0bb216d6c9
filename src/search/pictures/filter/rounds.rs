//! A bound for men that move in rounds.
//!
//! Each man has one ply at most in what is left of this round, and none if he has moved in it. A picture that
//! needs more must wait for a new round, which opens only when no unmoved man has a legal ply. So the plies
//! that it needs beyond this round must fit in what the round leaves over.

use arrayvec::ArrayVec;

use super::Fit;
use super::trail::Trail;
use crate::board::{
    Bitboard, Color, Plies, Position, Role, Square, attacks, attacks_of, forward, pawn_pushes,
};
use crate::rules::Laws;
use crate::search::pictures::distances::Steps;
use crate::search::pictures::piece_list::{MAX_MEN, ManId, ManSet};

/// With fewer plies left, only the pawns are counted: the search below costs less than a better bound would.
const SHORTEST_CAREFUL: Plies = Plies(6);

/// What is left of a round, at some ply of the series.
pub struct Round {
    us: Color,
    left: Steps,
    /// The men that have not moved in it.
    pub(in crate::search::pictures) unmoved: ManSet,
    /// The most plies that can come after it.
    pub(in crate::search::pictures) later: Steps,
}

impl Round {
    pub fn new(position: &Position, trail: &Trail, us: Color, laws: &Laws, left: Plies) -> Round {
        Round::of_men(position, |square| trail.occupant(square), us, laws, left)
    }

    pub(in crate::search::pictures) fn of_men(
        position: &Position,
        occupant: impl Fn(Square) -> ManId,
        us: Color,
        laws: &Laws,
        left: Plies,
    ) -> Round {
        let (men, mut unmoved) = (Unmoved::new(position, us, laws), ManSet::default());
        men.all.for_each(|square| unmoved.add(occupant(square)));
        let mut shortest = men.free_pawns();
        if left >= SHORTEST_CAREFUL && shortest < left.get() {
            shortest = shortest.max(men.fewest_plies(left.get()));
        }
        Round { us, left: left.0 as Steps, unmoved, later: left.get().saturating_sub(shortest) as Steps }
    }

    /// Whether the rounds leave time for the picture. Its men need all the plies left but its slack.
    #[inline]
    pub fn allows(&self, fit: &Fit) -> bool {
        self.left <= fit.slack[self.us] + (fit.owing & self.unmoved).size() + self.later
    }
}

/// The men that have yet to move in a round. Until it ends the enemy stands still and no man moves twice. It is too
/// late for en passant, so the square of an enemy stays occupied, and so does that of a man who has moved.
struct Unmoved<'a> {
    position: &'a Position,
    us: Color,
    all: Bitboard,
    /// Those that cannot come to be pinned, nor to uncover a forbidden check.
    sure: Bitboard,
    /// The squares that stay occupied.
    solid: Bitboard,
    /// A king that may not be checked.
    their_king: Option<Square>,
}

/// A sure man has no legal ply only if men of his own stand on all his `steps`, or any man ahead of a pawn.
struct SureMan {
    square: Square,
    steps: Bitboard,
}

impl<'a> Unmoved<'a> {
    fn new(position: &'a Position, us: Color, laws: &Laws) -> Unmoved<'a> {
        let men = position.men();
        let (all, solid) = (men.side(us) & !position.marks(), men.side(!us) | position.marks());
        let mut sure = all;
        if let Some(king) = men.king(us) {
            let castles = if position.castling(us).any() { us.backrank().into() } else { Bitboard::EMPTY };
            let steps =
                if all.contains(king) { attacks::king_attacks(king) | castles } else { Bitboard::EMPTY };
            for square in steps.with(king) {
                for slider in men.sliders(square, !us, solid) {
                    sure &= !attacks::between(square, slider).without(king);
                }
            }
        }
        let their_king = men.king(!us).filter(|_| laws.quiet);
        sure &= !their_king.map_or(Bitboard::EMPTY, |king| attacks::queen_attacks(king, solid));
        Unmoved { position, us, all, sure, solid, their_king }
    }

    /// The squares on which a man might give a forbidden check.
    fn checks(&self, role: Role) -> Bitboard {
        let promotions = if role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
        self.their_king
            .map_or(Bitboard::EMPTY, |king| attacks_of(king, role.of(!self.us), self.solid) | promotions)
    }

    /// A sure pawn with an empty square ahead has a legal ply until he moves or a piece lands there, and one ply
    /// serves one such pawn at most.
    fn free_pawns(&self) -> usize {
        let men = self.position.men();
        (forward(self.us, self.sure & men.role(Role::Pawn)) & !men.occupied() & !self.checks(Role::Pawn))
            .count()
    }

    fn sure_man(&self, square: Square, role: Role) -> SureMan {
        let (men, us) = (self.position.men(), self.us);
        let near = attacks_of(square, role.of(us), Bitboard::FULL);
        let steps = match role {
            Role::Pawn => near & men.side(!us) | forward(us, square.into()) & !men.side(!us),
            Role::King => {
                near.into_iter().filter(|&to| men.attackers(to, !us, self.solid).is_empty()).collect()
            }
            _ => near,
        };
        SureMan { square, steps: steps & !self.checks(role) & !men.of(!us, Role::King) }
    }

    /// The fewest plies that end the round, or `enough`. It tries every choice of the sure men that stay.
    fn fewest_plies(&self, enough: usize) -> usize {
        let (men, us) = (self.position.men(), self.us);
        let roles = |squares: Bitboard| squares.into_iter().filter_map(|it| Some((it, men.role_at(it)?)));
        let sure = ArrayVec::<_, MAX_MEN>::from_iter(
            roles(self.sure).map(|(square, role)| self.sure_man(square, role)),
        );
        let may_castle = self.position.castling(us).any();
        let ranges = ArrayVec::<_, MAX_MEN>::from_iter(roles(self.all).map(|(square, role)| {
            let range = attacks_of(square, role.of(us), self.solid);
            match role {
                Role::Pawn => (square, range & men.side(!us) | pawn_pushes(us, square.into(), self.solid)),
                Role::King | Role::Rook if may_castle => (square, range | us.backrank()),
                _ => (square, range),
            }
        }));
        // Castling moves two men in one ply.
        let mut fewest = enough + usize::from(may_castle);
        self.try_stayers(&sure, &ranges, (Bitboard::EMPTY, Bitboard::EMPTY), &mut fewest);
        fewest.saturating_sub(may_castle.into())
    }

    /// Lowers `fewest` to the fewest men that move, if the `stayers` do not and the other sure men before `undecided`
    /// do. Each of the stayers' `steps` that no man stays on takes a mover of its own, who must have it in range.
    fn try_stayers(
        &self,
        undecided: &[SureMan],
        ranges: &[(Square, Bitboard)],
        (stayers, steps): (Bitboard, Bitboard),
        fewest: &mut usize,
    ) {
        let movers = self.sure & !stayers & !Bitboard::from_iter(undecided.iter().map(|man| man.square));
        let gaps = steps & !(self.position.men().side(self.us) & !movers);
        let least = movers.count().max(gaps.count());
        let fills =
            ranges.iter().filter(|(square, _)| !stayers.contains(*square)).map(|(_, range)| *range & gaps);
        if least >= *fewest
            || fills.clone().filter(|fills| fills.any()).count() < gaps.count()
            || fills.fold(Bitboard::EMPTY, |all, fills| all | fills) != gaps
        {
            return;
        }
        let Some((man, rest)) = undecided.split_first() else { return *fewest = least };
        self.try_stayers(rest, ranges, (stayers, steps), fewest);
        self.try_stayers(rest, ranges, (stayers.with(man.square), steps | man.steps), fewest);
    }
}
