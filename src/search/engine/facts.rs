//! What the nets see in a position: a list of facts, each of which is a number.
//!
//! The board is turned so that the player who has the coming series plays up it. `docs/engine.md` describes the facts.

use arrayvec::ArrayVec;

use super::reach::{Attacks, Reach, runs};
use crate::board::fills::king_steps;
use crate::board::{Bitboard, Color, File, Men, Piece, Role, Square};
use crate::rules::{Game, Laws, State, Turn};

/// Later series count as this one.
pub const LAST_SERIES: usize = 12;

/// The first facts, which are all that the small net sees: each man on each square, the series, the rule for checks, and a check.
pub const SERIES: usize = 12 * 64;
const QUIET: usize = SERIES + LAST_SERIES;
pub const IN_CHECK: usize = QUIET + 1;
pub const SIMPLE_FACTS: usize = IN_CHECK + 1;

/// All the facts.
pub const FACTS: usize = SIMPLE_FACTS + 8 * 15 + 2 * FACTS_OF_A_SIDE;
const FACTS_OF_A_SIDE: usize = OF_PIECES + OF_PAWNS + OF_A_KING;
const OF_PIECES: usize = 5 * (9 + 4 * 4) + 2 * 16 + 13;
const OF_PAWNS: usize = 2 * 6 * 3 + 12 + 64;
const OF_A_KING: usize = 12 * 25 + 3 * 25 + 9 + 9 + 5 + 3;

/// The numbers of the facts that hold.
pub type Facts = ArrayVec<u16, 384>;

/// A position as it is when a series begins, or as it would be if the series before stopped here.
#[derive(Clone, Copy)]
pub struct View {
    pub men: Men,
    /// The player who has that series.
    pub next: Color,
    pub series: Turn,
    /// The board is mirrored from left to right.
    pub is_mirrored: bool,
}

impl View {
    /// The view of a state whose turn, if it is in progress, belongs to the opponent of `next`.
    #[inline]
    pub fn of(state: &State, next: Color) -> View {
        let series = Turn(state.turn.0 + u16::from(!state.starts_turn()));
        View { men: *state.position.men(), next, series, is_mirrored: false }
    }

    /// From 0, with the later series as one.
    #[inline]
    pub fn stage(&self) -> usize {
        self.series.get().min(LAST_SERIES) - 1
    }

    #[inline(always)]
    fn turned(&self, square: Square) -> usize {
        square as usize ^ self.next.fold_wb(0, 56) ^ if self.is_mirrored { 7 } else { 0 }
    }

    #[inline(always)]
    fn kind(&self, piece: Piece) -> usize {
        2 * (piece.role as usize - 1) + usize::from(piece.color != self.next)
    }

    /// The fact that this man stands here.
    #[inline(always)]
    pub fn man(&self, piece: Piece, square: Square) -> usize {
        64 * self.kind(piece) + self.turned(square)
    }

    #[inline(always)]
    fn each_man(&self, among: Bitboard, mut each: impl FnMut(Piece, Square)) {
        for role in Role::ALL {
            for square in self.men.role(role) & among {
                each(role.of(Color::from_white(self.men.side(Color::White).contains(square))), square);
            }
        }
    }

    /// The simple facts, but for a check.
    #[inline(always)]
    pub fn placement(&self, game: &Game) -> Facts {
        let mut facts = Facts::new();
        self.each_man(Bitboard::FULL, |piece, square| facts.push(self.man(piece, square) as u16));
        facts.push((SERIES + self.stage()) as u16);
        facts.extend(game.laws.quiet.then_some(QUIET as u16));
        facts
    }

    /// All the facts; and in pawns, what the player who has just moved could take with `spare` more plies of his own.
    #[inline(always)]
    pub fn facts(&self, game: &Game, spare: usize) -> (Facts, f32) {
        let (men, next) = (&self.men, self.next);
        let view = View { is_mirrored: men.king(!next).is_some_and(|king| king.file() < File::E), ..*self };
        let mut list = FactList { facts: view.placement(game), first: SIMPLE_FACTS };
        let attacks = [next, !next].map(|color| Attacks::new(men, color, &game.laws));
        let attacked = men.side(next) & attacks[1].all | men.side(!next) & attacks[0].all;
        list.facts.extend(attacked.intersects(men.role(Role::King)).then_some(IN_CHECK as u16));
        if let Some((ours, theirs)) = men.king(next).zip(men.king(!next)) {
            let [ours, theirs] = [ours, theirs].map(|king| view.turned(king));
            list.add(15 * (ours % 8).abs_diff(theirs % 8) + 7 + ours / 8 - theirs / 8);
        }
        list.first += 8 * 15;
        let side = |index: usize, us| {
            let plies = game.own_plies(self.series.get() + index);
            let reach = Reach::new(men, us, &game.laws, plies, &attacks[index], attacks[1 - index].all);
            Side { us, plies, attacks: &attacks[index], reach }
        };
        let sides = [side(0, next), side(1, !next)];
        for (ours, theirs) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            view.add_pieces(&mut list, ours);
            view.add_pawns(&mut list, ours, &game.laws);
            view.add_king(&mut list, ours, theirs);
        }
        debug_assert_eq!(list.first, FACTS);
        (list.facts, if spare > 0 { sides[1].reach.prospects(spare) } else { 0.0 })
    }

    /// How many men a side has, and what they can get at in its coming series.
    #[inline(always)]
    fn add_pieces(&self, list: &mut FactList, &Side { us, plies, attacks, ref reach }: &Side) {
        let men = &self.men;
        for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            list.one_of(9, men.of(us, role).count());
            let mut victims = men.of(!us, role);
            for within in [reach.within[0], reach.within[1], reach.within[2], Bitboard::FULL] {
                list.count(4, victims & within);
                victims &= !within;
            }
        }
        list.one_of(16, reach.prey(plies) as usize / 2);
        list.one_of(16, reach.gain(plies) as usize / 2);
        list.one_of(13, (attacks.by_pieces() & !men.side(us)).count() / 3);
    }

    /// How far its pawns are from promotion: as things stand, and if all the pieces were out of the way.
    #[inline(always)]
    fn add_pawns(&self, list: &mut FactList, &Side { us, plies, ref reach, .. }: &Side, laws: &Laws) {
        let pawns = self.men.role(Role::Pawn);
        for runs in [reach.runs, runs(us, laws, !pawns, pawns & self.men.side(!us))] {
            let mut ours = pawns & self.men.side(us);
            for squares in runs {
                list.count(3, ours & squares);
                ours &= !squares;
            }
        }
        list.one_of(12, reach.promotion.map_or(0, |run| 1 + (plies + 3).saturating_sub(run)));
        reach.runners.into_iter().for_each(|square| list.add(self.turned(square)));
        list.first += 64;
    }

    /// The men about its king, who attacks and defends the squares next to him, and how far he can walk.
    #[inline(always)]
    fn add_king(&self, list: &mut FactList, ours: &Side, theirs: &Side) {
        let (men, us) = (&self.men, ours.us);
        let king = men.of(us, Role::King).isolate_first();
        let (field, centre) = (king_steps(king), king.first().map_or(0, |king| self.turned(king)));
        let place = |square| {
            let square = self.turned(square);
            5 * (2 + square / 8 - centre / 8) + 2 + square % 8 - centre % 8
        };
        self.each_man(king_steps(field) ^ king, |piece, square| {
            list.add(25 * self.kind(piece) + place(square))
        });
        list.first += 12 * 25;
        let (guarded, defended) = (theirs.attacks.all, ours.attacks.by_pawns | ours.attacks.by_pieces());
        for squares in [guarded, theirs.reach.within[1] & !guarded, defended] {
            (field & squares).into_iter().for_each(|square| list.add(place(square)));
            list.first += 25;
        }
        list.one_of(9, (field & !men.side(us) & !guarded).count());
        list.one_of(9, ours.reach.king_range.count().isqrt());
        let victims = ours.reach.king_range & men.side(!us);
        list.count(5, victims & men.role(Role::Pawn));
        list.count(3, victims & !men.role(Role::Pawn));
    }
}

/// One colour, with the plies of its own men in its coming series.
struct Side<'a> {
    us: Color,
    plies: usize,
    attacks: &'a Attacks,
    reach: Reach<'a>,
}

/// Facts, which are numbered group by group.
struct FactList {
    facts: Facts,
    /// The number of the present group's first.
    first: usize,
}

impl FactList {
    #[inline(always)]
    fn add(&mut self, fact: usize) {
        self.facts.push((self.first + fact) as u16);
    }

    /// A group for a number from 0. The last of its facts stands for any that is greater too.
    #[inline(always)]
    fn one_of(&mut self, size: usize, number: usize) {
        self.add(number.min(size - 1));
        self.first += size;
    }

    /// A group for how many squares there are, if there are any.
    #[inline(always)]
    fn count(&mut self, size: usize, squares: Bitboard) {
        if squares.any() {
            self.add(squares.count().min(size) - 1);
        }
        self.first += size;
    }
}
