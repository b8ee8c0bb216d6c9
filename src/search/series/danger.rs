//! A guess at how many mates the opponent has after a P.O.C. series, which learns as the series of one position are tried.
//!
//! The *danger* of a state is the logarithm of that number. It is a weighted sum of general features, and of a weight for each
//! man that the series has moved or taken. The latter start at zero.

use arrayvec::ArrayVec;
use oorandom::Rand32;

use crate::board::{Bitboard, Color, Men, Mover, Position, Rank, Role, Square, attacks, attacks_of, forward};
use crate::rules::{Game, State};

const GENERAL: usize = 26;

/// The general features' weights at the start: a ridge regression on the exact counts after 1,400 series 6 and 7
/// from the engine's games, rounded. They cannot change an answer.
const PRIOR: [f32; GENERAL] = [
    7.5, -0.1, 0.1, 0.5, 1.7, 1.6, 1.5, 1.0, 0.0, 1.2, 0.2, 1.6, 0.3, 2.3, 1.7, 1.7, -0.0, -1.5, -0.5, 0.3,
    -0.3, 1.9, 0.6, -3.3, 2.1, 0.6,
];

/// The weights of the men share this many places, by a hash.
const PLACES: usize = 1 << 14;

/// The share of an error by which one lesson changes the weight of a man, and that of a general feature.
const RATES: [f32; 2] = [0.05, 0.002];

/// The most that a man weighs after a fresh start.
const WHIM: f32 = 0.15;

/// A capture that the player can make next counts for this share of its worth.
const HOPE: f32 = 0.8;

/// What the guess sees of one state.
pub struct Signs {
    general: [f32; GENERAL],
    /// The places of the men that have come or gone: each alone, and with the square of the king.
    changes: ArrayVec<u16, 128>,
}

/// The guess for the series of one player from one state.
pub struct Danger<'a> {
    game: &'a Game,
    us: Color,
    start: Men,
    general: [f32; GENERAL],
    by_place: Vec<f32>,
}

impl<'a> Danger<'a> {
    pub fn new(game: &'a Game, start: &State) -> Danger<'a> {
        let (us, start) = (game.chooser(start), *start.position.men());
        Danger { game, us, start, general: PRIOR, by_place: vec![0.0; PLACES] }
    }

    /// Forgets what it has learnt, and takes a random liking to some men.
    pub fn start_over(&mut self, seed: u64) {
        let mut random = Rand32::new(seed);
        self.general = PRIOR;
        self.by_place.fill_with(|| WHIM * (2.0 * random.rand_float() - 1.0));
    }

    pub fn of_signs(&self, signs: &Signs) -> f32 {
        self.of_general(&signs.general)
            + signs.changes.iter().map(|&it| self.by_place[usize::from(it)]).sum::<f32>()
    }

    fn of_general(&self, features: &[f32; GENERAL]) -> f32 {
        features.iter().zip(&self.general).map(|(feature, weight)| feature * weight).sum()
    }

    /// The danger of a state within the series or at its end.
    pub fn of(&self, state: &State) -> f32 {
        let (men, us) = (state.position.men(), self.us);
        let danger = self.of_signs(&self.signs(state));
        if state.starts_turn() || state.mover != us {
            return danger;
        }
        let is_prey = |&square: &Square| men.attackers(square, us, men.occupied()).any();
        let pieces = men.side(!us) & !men.role(Role::Pawn) & !men.role(Role::King);
        let prey = pieces.into_iter().filter(is_prey).filter_map(|square| men.role_at(square));
        danger - HOPE * prey.map(|role| [0.0, 1.0, 1.0, 1.3, 2.5, 0.0][role as usize - 1]).fold(0.0, f32::max)
    }

    /// Moves the guess for a state toward a danger that was measured.
    pub fn learn(&mut self, signs: &Signs, measured: f32) {
        let error = measured - self.of_signs(signs);
        signs.changes.iter().for_each(|&it| self.by_place[usize::from(it)] += RATES[0] * error);
        for (weight, feature) in self.general.iter_mut().zip(signs.general) {
            *weight += RATES[1] * error * feature;
        }
    }

    /// After a series that ends with a check, the general features are those of the parry that looks worst.
    pub fn signs(&self, state: &State) -> Signs {
        let mut parries = ArrayVec::<_, 8>::new();
        if state.starts_turn() && state.position.in_check(state.mover) {
            self.game.each_ply(state, |ply| parries.extend((!parries.is_full()).then_some(ply)));
        }
        let after = |&ply| general(&self.game.after(state, ply).position, self.us, parries.len());
        let worst =
            parries.iter().map(after).max_by(|a, b| self.of_general(a).total_cmp(&self.of_general(b)));
        let general = worst.unwrap_or_else(|| general(&state.position, self.us, 0));

        let (men, mut changes) = (state.position.men(), ArrayVec::new());
        let king = men.king(self.us).map_or(0, |king| king as u32);
        for (has, lacks) in [(men, &self.start), (&self.start, men)] {
            for square in has.missing_from(lacks) {
                let code = has.piece_at(square).map_or(0, |man| 2 * man.role as u32 + man.color as u32) << 6
                    | square as u32;
                let code = code << 1 | u32::from(std::ptr::eq(has, men));
                let with_king = (code << 7 | 64 | king).wrapping_mul(0x9e37_79b9) >> 18;
                let _ = changes.try_extend_from_slice(&[code as u16, with_king as u16]);
            }
        }
        Signs { general, changes }
    }
}

/// `parries` is the number of parries if the position comes after one, and otherwise 0.
fn general(position: &Position, us: Color, parries: usize) -> [f32; GENERAL] {
    let (men, them) = (position.men(), !us);
    let (Some(king), occupied) = (men.king(us), men.occupied()) else { return [0.0; GENERAL] };
    let count = |squares: Bitboard| squares.count() as f32;
    let log = |number: f32| (1.0 + number).ln();
    let pieces = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
    let [knights, bishops, rooks, queens] = pieces.map(|role| count(men.of(them, role)));
    let ours = pieces.map(|role| count(men.of(us, role)));

    let ring = attacks::king_attacks(king);
    let (mut near, mut aiming) = (0.0, 0.0);
    for role in pieces {
        let checks = attacks_of(king, role.of(us), occupied);
        for from in men.of(them, role) {
            let reach = attacks_of(from, role.of(them), occupied);
            near += f32::from(reach.intersects(ring));
            aiming += f32::from(reach.intersects(checks & !men.side(them)));
        }
    }

    // Their pawns by the steps to promotion, and how many of those could walk there.
    let pawns = men.of(them, Role::Pawn);
    let ranks = [1, 2, 3].map(|steps| pawns & us.relative_rank(Rank::new(steps)));
    let free = (0..3).fold((ranks[0] | ranks[1] | ranks[2], 0.0), |(walking, free), _| {
        let ahead = forward(them, walking) & !occupied;
        (ahead & !Bitboard::BACKRANKS, free + count(ahead & Bitboard::BACKRANKS))
    });
    let close = pawns.into_iter().filter(|pawn| pawn.distance(king) <= 3).count() as f32;
    let rank = us.relative_rank(king.rank()) as u8;
    let mobility = |color| log(Mover::new(position, color).mobility() as f32);
    [
        1.0,
        knights,
        bishops,
        rooks,
        queens,
        log(knights + bishops + 1.5 * rooks + 4.0 * queens),
        count(ranks[0]).min(2.0),
        count(ranks[1]).min(2.0),
        count(ranks[2]).min(2.0),
        free.1,
        close / 2.0,
        log(near),
        log(aiming),
        mobility(them) - 3.0,
        mobility(us) - 3.0,
        f32::from(rank.min(3)),
        f32::from(rank == 0),
        count(ring & !occupied) / 2.0,
        f32::from(ring.count() < 8),
        ours[0] / 2.0,
        ours[1] / 2.0,
        ours[2] / 2.0,
        ours[3],
        f32::from(parries > 0),
        (parries.max(1) as f32).ln(),
        men.king(them).map_or(0.0, |other| f32::from(other.distance(king) <= 4)),
    ]
}
