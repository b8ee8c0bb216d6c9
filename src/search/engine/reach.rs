//! What one colour's men can get at in a few plies: a quick estimate, which ignores pins and checks.

use crate::board::fills::{king_steps, knight_jumps, slide};
use crate::board::{Bitboard, Color, Men, Rank, Role, attacks_of, forward, pawn_attacks, worth};
use crate::rules::Laws;

/// No pawn is further than this from promotion, unless he is stopped.
const LONGEST_RUN: usize = 6;

/// A king's walk is followed for at most this many steps.
const LONGEST_WALK: usize = 9;

/// One colour, and what it can do in its coming turn.
pub struct Side<'a> {
    pub us: Color,
    /// The plies of its own men in that turn.
    pub plies: usize,
    pub attacks: Attacks,
    pub reach: Reach<'a>,
}

impl<'a> Side<'a> {
    /// That of `first` and then the other, with so many plies each.
    #[inline(always)]
    pub fn both(men: &'a Men, laws: &Laws, first: Color, plies: [usize; 2]) -> [Side<'a>; 2] {
        let (ours, theirs) = (Attacks::new(men, first, laws), Attacks::new(men, !first, laws));
        let our_reach = Reach::new(men, first, laws, plies[0], &ours, theirs.all);
        let their_reach = Reach::new(men, !first, laws, plies[1], &theirs, ours.all);
        [
            Side { us: first, plies: plies[0], attacks: ours, reach: our_reach },
            Side { us: !first, plies: plies[1], attacks: theirs, reach: their_reach },
        ]
    }
}

/// The squares that one colour attacks.
pub struct Attacks {
    pub all: Bitboard,
    pub by_pawns: Bitboard,
    by_knights: Bitboard,
    /// By bishops, by rooks and by queens.
    by_sliders: [Bitboard; 3],
}

impl Attacks {
    #[inline(always)]
    fn new(men: &Men, us: Color, laws: &Laws) -> Attacks {
        let their_king = if laws.has_checks() { men.of(!us, Role::King) } else { Bitboard::EMPTY };
        let occupied = men.occupied() & !their_king;
        let of = |role: Role| {
            let men = men.of(us, role).into_iter();
            men.fold(Bitboard::EMPTY, |all, from| all | attacks_of(from, role.of(us), occupied))
        };
        let (by_pawns, by_knights) = (pawn_attacks(us, men.of(us, Role::Pawn)), of(Role::Knight));
        let by_sliders = [of(Role::Bishop), of(Role::Rook), of(Role::Queen)];
        let all = by_pawns | by_knights | by_sliders[0] | by_sliders[1] | by_sliders[2] | of(Role::King);
        Attacks { all, by_pawns, by_knights, by_sliders }
    }

    pub fn by_pieces(&self) -> Bitboard {
        self.by_knights | self.by_sliders[0] | self.by_sliders[1] | self.by_sliders[2]
    }
}

/// How far one colour is from each enemy man, and from a new queen.
pub struct Reach<'a> {
    men: &'a Men,
    victims: Bitboard,
    /// The squares on which it can take in one ply, in two, and in about three.
    pub within: [Bitboard; 3],
    /// Where its king can walk in its coming turn.
    pub king_range: Bitboard,
    /// The plies that its nearest pawn needs to promote, if the way is open.
    pub promotion: Option<usize>,
    /// The pawns that can promote in its coming turn.
    pub runners: Bitboard,
    /// Its pawns' [`runs`].
    pub runs: [Bitboard; LONGEST_RUN],
}

impl<'a> Reach<'a> {
    /// `plies` is how many its coming turn has, and `guarded` is what the other colour attacks.
    #[inline(always)]
    fn new(men: &'a Men, us: Color, laws: &Laws, plies: usize, ours: &Attacks, guarded: Bitboard) -> Self {
        let (own, empty, pawns) = (men.side(us), !men.occupied(), men.of(us, Role::Pawn));
        let (victims, barred) = match laws.has_checks() {
            true => (men.side(!us) & !men.role(Role::King), guarded),
            false => (men.side(!us), Bitboard::EMPTY),
        };
        let walk = |range: Bitboard| range | king_steps(range) & !own & !barred;
        let one_step = walk(men.of(us, Role::King));
        let two_steps = walk(one_step);
        let mut king_range = two_steps;
        for _ in 2..plies.min(LONGEST_WALK) {
            let wider = walk(king_range);
            if wider == king_range {
                break;
            }
            king_range = wider;
        }

        let first = ours.by_pawns | ours.by_pieces() | one_step;
        let [bishops, rooks, queens] = ours.by_sliders.map(|squares| squares & !own);
        let second = slide(bishops | queens, empty, [7, 9])
            | slide(rooks | queens, empty, [1, 8])
            | knight_jumps(ours.by_knights & !own)
            | pawn_attacks(us, forward(us, pawns) & empty | ours.by_pawns & victims)
            | two_steps;
        let mut third = king_range;
        for colour in [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES] {
            third |= if men.of(us, Role::Bishop).intersects(colour) { colour } else { Bitboard::EMPTY };
        }
        if (own & (men.role(Role::Knight) | men.role(Role::Rook) | men.role(Role::Queen))).any() {
            third = Bitboard::FULL;
        }

        let runs = runs(us, laws, empty, victims);
        let promotion = runs.iter().position(|squares| squares.intersects(pawns)).map(|place| place + 1);
        let runners = runs.iter().take(plies).fold(Bitboard::EMPTY, |all, &squares| all | squares & pawns);
        let within = [first, first | second, first | second | third];
        Reach { men, victims, within, king_range, promotion, runners, runs }
    }

    /// What the rest of a series may gain, in pawns. A pawn on his way has to look better with each step, or a narrow beam
    /// would drop him.
    #[inline(always)]
    pub fn prospects(&self, plies: usize) -> f32 {
        let run = self.promotion.filter(|&run| run <= plies);
        self.gain(plies) + run.map_or(0.0, |run| 2.0 - 0.4 * run as f32)
    }

    /// The worth of the men that `plies` plies can take, the most valuable first.
    #[inline(always)]
    pub fn prey(&self, plies: usize) -> f32 {
        self.take(plies, self.within)
    }

    /// The most that `plies` plies can gain, by captures alone or with a promotion.
    #[inline(always)]
    pub fn gain(&self, plies: usize) -> f32 {
        let with_queen = self.promotion.and_then(|run| plies.checked_sub(run)).map_or(0.0, |left| {
            let queen = worth(Role::Queen) - worth(Role::Pawn);
            queen as f32 + self.take(left, [self.within[0], Bitboard::FULL, Bitboard::FULL])
        });
        self.prey(plies).max(with_queen)
    }

    #[inline(always)]
    fn take(&self, mut plies: usize, mut within: [Bitboard; 3]) -> f32 {
        let mut total = 0;
        for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::King, Role::Pawn] {
            let mut victims = self.victims & self.men.role(role) & within[2];
            while victims.any() {
                let distance = within.iter().position(|squares| squares.intersects(victims)).unwrap_or(2);
                let Some(left) = plies.checked_sub(distance + 1) else { break };
                victims ^= (victims & within[distance]).isolate_first();
                (plies, total) = (left, total + worth(role));
                // A man who has taken stands among the enemy.
                within[1] = within[2];
            }
        }
        total as f32
    }
}

/// The squares from which a pawn promotes in one ply, in two, and so on.
#[inline(always)]
pub fn runs(us: Color, laws: &Laws, empty: Bitboard, victims: Bitboard) -> [Bitboard; LONGEST_RUN] {
    let (mut runs, mut goals) = ([Bitboard::EMPTY; LONGEST_RUN], Bitboard::from((!us).backrank()));
    for squares in &mut runs {
        let steps = forward(!us, goals & empty);
        let double_steps = forward(!us, steps & empty) & us.relative_rank(Rank::Second);
        goals = steps | pawn_attacks(!us, goals & victims);
        goals |= if laws.double_step { double_steps } else { Bitboard::EMPTY };
        *squares = goals;
    }
    runs
}
