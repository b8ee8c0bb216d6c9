//! What the nets see in a position, and in a trip from it: lists of facts, each of which is a number.
//!
//! The board is turned so that the chooser plays up it. `docs/engine.md` describes the facts.

use arrayvec::ArrayVec;

use super::reach::{Side, runs};
use crate::board::fills::king_steps;
use crate::board::{Bitboard, Color, File, Men, Piece, Role, Square};
use crate::rules::{Game, Laws, State};
use crate::search::series::{MOST_PLIES, Trip};

/// Later series count as this one, and more plies as this many.
pub const LONGEST: usize = 12;

/// The facts of a position.
pub const FACTS: usize = MEN + LONGEST + 2 + 8 * 15 + 2 * OF_A_SIDE + LONGEST;
const MEN: usize = 12 * 64;
const OF_A_SIDE: usize = OF_PIECES + OF_PAWNS + OF_A_KING;
const OF_PIECES: usize = 5 * (9 + 4 * 4) + 2 * 16 + 13;
const OF_PAWNS: usize = 2 * 6 * 3 + 12 + 64;
const OF_A_KING: usize = 12 * 25 + 3 * 25 + 9 + 9 + 5 + 3;

/// The first fact of each group about a trip.
const LEAVES: usize = FACTS;
const TAKES_NOTHING: usize = LEAVES + MEN;
const ARRIVES: usize = TAKES_NOTHING + 1;
const LENGTH: usize = ARRIVES + MEN;
const MARKS: usize = LENGTH + MOST_PLIES * LONGEST;

/// The facts of a position and of a trip.
pub const FACTS_WITH_TRIPS: usize = MARKS + 6 * 32;

/// The numbers of the facts that hold.
pub type Facts = ArrayVec<u16, 384>;
pub type TripFacts = [u16; 5];

/// A state as its chooser sees it.
pub struct View<'a> {
    game: &'a Game,
    state: &'a State,
    chooser: Color,
    /// What turns a square's number: for Black's view, and to put the other king on the right.
    turning: usize,
    pub facts: Facts,
    /// The pawns that can promote in their side's coming plies.
    runners: Bitboard,
    /// What the mover's opponent attacks, and the squares within two steps of the chooser's king.
    guarded: Bitboard,
    home: Bitboard,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(game: &'a Game, state: &'a State) -> View<'a> {
        let (men, chooser, left) = (state.position.men(), game.chooser(state), game.plies_left(state).get());
        let is_mirrored = men.king(!chooser).is_some_and(|king| king.file() < File::E);
        let plies = [
            game.own_plies(left - usize::from(state.mover != chooser)),
            game.own_plies(state.turn.get() + 1),
        ];
        let sides = Side::both(men, &game.laws, chooser, plies);
        let mut view = View {
            game,
            state,
            chooser,
            turning: chooser.fold_wb(0, 56) ^ if is_mirrored { 7 } else { 0 },
            facts: Facts::new(),
            runners: sides[0].reach.runners | sides[1].reach.runners,
            guarded: sides[usize::from(state.mover == chooser)].attacks.all,
            home: king_steps(king_steps(men.of(chooser, Role::King))),
        };
        let mut list = FactList { facts: Facts::new(), first: 0 };
        view.add_placement(&mut list, &sides);
        for (ours, theirs) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            view.add_pieces(&mut list, ours);
            view.add_pawns(&mut list, ours, &game.laws);
            view.add_king(&mut list, ours, theirs);
        }
        list.up_to(LONGEST, if state.starts_turn() { 0 } else { left });
        debug_assert_eq!(list.first, FACTS);
        view.facts = list.facts;
        view
    }

    /// The facts of a trip from the state, and the plies that are left after it.
    #[inline(always)]
    pub fn of_trip(&self, trip: Trip) -> (TripFacts, usize) {
        let (game, state, ply) = (self.game, self.state, trip.span);
        let (us, plies) = (state.mover, usize::from(trip.plies));
        let left = if trip.ends_turn(game, state) { 0 } else { game.plies_left(state).get() - plies };
        let left = left.min(LONGEST - 1);
        let victim = state.position.victim(us, ply);
        let marks = [
            self.runners.contains(ply.from),
            self.runners.contains(ply.to),
            self.guarded.contains(ply.to),
            self.home.contains(ply.to),
            trip.checks,
        ];
        let facts = [
            LEAVES + self.man(ply.role.of(us), ply.from),
            victim.map_or(TAKES_NOTHING, |victim| LEAVES + self.man(victim.of(!us), ply.victim_square())),
            ARRIVES + self.man(ply.becomes.of(us), ply.to),
            LENGTH + LONGEST * (plies - 1) + left,
            MARKS + marks.into_iter().fold(ply.role as usize - 1, |all, mark| 2 * all + usize::from(mark)),
        ];
        (facts.map(|fact| fact as u16), left)
    }

    #[inline(always)]
    fn men(&self) -> &Men {
        self.state.position.men()
    }

    #[inline(always)]
    fn turned(&self, square: Square) -> usize {
        square as usize ^ self.turning
    }

    #[inline(always)]
    fn kind(&self, piece: Piece) -> usize {
        2 * (piece.role as usize - 1) + usize::from(piece.color != self.chooser)
    }

    /// The number of this man on this square.
    #[inline(always)]
    fn man(&self, piece: Piece, square: Square) -> usize {
        64 * self.kind(piece) + self.turned(square)
    }

    #[inline(always)]
    fn each_man(&self, among: Bitboard, mut each: impl FnMut(Piece, Square)) {
        for role in Role::ALL {
            for square in self.men().role(role) & among {
                each(role.of(Color::from_white(self.men().side(Color::White).contains(square))), square);
            }
        }
    }

    /// Each man's square, the series, the rule for checks, a check, and how the kings stand to each other.
    #[inline(always)]
    fn add_placement(&self, list: &mut FactList, [ours, theirs]: &[Side; 2]) {
        let men = self.men();
        self.each_man(Bitboard::FULL, |piece, square| list.add(self.man(piece, square)));
        list.first += MEN;
        list.up_to(LONGEST, self.state.turn.get());
        list.up_to(1, self.game.laws.quiet.into());
        let attacked = men.side(ours.us) & theirs.attacks.all | men.side(theirs.us) & ours.attacks.all;
        list.up_to(1, attacked.intersects(men.role(Role::King)).into());
        if let Some((ours, theirs)) = men.king(ours.us).zip(men.king(theirs.us)) {
            let (ours, theirs) = (self.turned(ours), self.turned(theirs));
            list.add(15 * (ours % 8).abs_diff(theirs % 8) + 7 + ours / 8 - theirs / 8);
        }
        list.first += 8 * 15;
    }

    /// How many men a side has, and what they can get at in its coming series.
    #[inline(always)]
    fn add_pieces(&self, list: &mut FactList, &Side { us, plies, ref attacks, ref reach }: &Side) {
        let men = self.men();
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
        let pawns = self.men().role(Role::Pawn);
        for runs in [reach.runs, runs(us, laws, !pawns, pawns & self.men().side(!us))] {
            let mut ours = pawns & self.men().side(us);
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
        let (men, us) = (self.men(), ours.us);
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

    /// A group for a number from 1, which has no fact for 0.
    #[inline(always)]
    fn up_to(&mut self, size: usize, number: usize) {
        if number > 0 {
            self.add(number.min(size) - 1);
        }
        self.first += size;
    }

    /// A group for how many squares there are.
    #[inline(always)]
    fn count(&mut self, size: usize, squares: Bitboard) {
        self.up_to(size, squares.count());
    }
}
