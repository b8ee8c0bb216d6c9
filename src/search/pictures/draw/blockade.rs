//! A bound for series helpstalemates: every defender must end without a ply, except one that the answer may take.
//!
//! In a stalemate each piece is pinned across his lines, or has men of his own on all his *steps*: the squares that he
//! attacks next door or by a leap. Each pawn is pinned or has a man ahead of him. So the men that are placed *need* some
//! squares filled, and the free men can end only on spots where they could be *stuck* themselves. Each needed square
//! takes a man of its own, so the cheapest matching of the free men to these is a lower bound on the plies.
//!
//! Every set of squares here is generous: the attacker may pin, block, guard and take wherever one of his men can stand.

use super::matching::{Costs, cheapest_matching};
use super::partial::PartialPicture;
use super::plan::SquarePlan;
use super::refine::Refiner;
use crate::board::{Bitboard, File, Role, Square, attacks, attacks_of, forward};
use crate::search::pictures::assignment::End;
use crate::search::pictures::distances::{FAR, LONGEST_TRIP};
use crate::search::pictures::piece_list::MAX_MEN;

/// Squares for each role, from pawn to king.
pub type ByRole = [Bitboard; 6];

pub const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

pub fn union(squares: &ByRole) -> Bitboard {
    squares.iter().fold(Bitboard::EMPTY, |all, &squares| all | squares)
}

/// Calls `each` once for each direction of a piece's steps, with the squares from which that step lands on `targets`.
#[inline(always)]
fn each_step(role: Role, targets: Bitboard, mut each: impl FnMut(Bitboard)) {
    let (left, right) = (targets.without(File::A).shift(-1), targets.without(File::H).shift(1));
    if role == Role::Knight {
        let (far_left, far_right) = (left.without(File::A).shift(-1), right.without(File::H).shift(1));
        for (squares, ranks) in [(left, 2), (right, 2), (far_left, 1), (far_right, 1)] {
            each(squares.shift(8 * ranks));
            each(squares.shift(-8 * ranks));
        }
    }
    if matches!(role, Role::Bishop | Role::Queen) {
        [left.shift(8), left.shift(-8), right.shift(8), right.shift(-8)].into_iter().for_each(&mut each);
    }
    if matches!(role, Role::Rook | Role::Queen) {
        [left, right, targets.shift(8), targets.shift(-8)].into_iter().for_each(each);
    }
}

/// What a partial picture leaves for the defender's free men.
pub struct Blockade {
    /// The squares on which one of them must end.
    pub needed: Bitboard,
    /// Where one may end without a ply.
    pub stuck: ByRole,
    /// Where the answer may take one.
    pub captures: Bitboard,
}

/// What the attacker's men may do at the end.
#[derive(Default)]
struct Help {
    stands: Bitboard,
    guards: Bitboard,
    captures: Bitboard,
    /// Where a pin may leave a defender without a ply. A piece that can move along the pin can take the pinner.
    pins: ByRole,
}

impl Refiner<'_> {
    /// `None` if the free men cannot all be stuck or taken in time.
    pub fn blockade(&self, partial: &PartialPicture) -> Option<Blockade> {
        let (us, board, help) = (self.defender, &partial.board, self.help(partial));
        let (men, ours) = (partial.free(self.pieces.sides[us]), board.side(us) & partial.fixed);
        let vacant = !(partial.fixed | partial.empty);
        let steps = |role: Role, square| attacks_of(square, role.of(us), Bitboard::FULL);

        // 1. The squares that the placed men need.
        let SquarePlan { filled, roles } = self.plan;
        let unpinned =
            |role: Role| (ours & board.role(role) | roles[role as usize - 1]) & !help.pins[role as usize - 1];
        if Role::ALL
            .into_iter()
            .zip(roles)
            .any(|(role, squares)| (squares & ours).intersects(!board.role(role)))
        {
            return None;
        }
        let mut needed =
            forward(us, unpinned(Role::Pawn)) & !help.stands | steps(Role::King, self.king) & !help.guards;
        for role in PIECES {
            unpinned(role).for_each(|square| needed |= steps(role, square));
        }
        needed = (needed | filled) & !ours;
        let spare =
            usize::from(men.size()).checked_sub(needed.count()).filter(|_| needed.is_subset(vacant))?;

        // 2. A piece is stuck only if the men that are not yet needed suffice for his other steps.
        let mut stuck = ByRole::default();
        for man in men {
            let row = self.reach.row(man, self.allowance(partial, man));
            stuck.iter_mut().zip(row).for_each(|(stuck, &reach)| *stuck |= reach & vacant);
        }
        let known = union(&roles);
        stuck = std::array::from_fn(|role| stuck[role] & (!known | roles[role]));
        if spare == 0 {
            stuck = stuck.map(|squares| squares & needed);
        }
        let further = !(ours | needed);
        for role in PIECES {
            // For each number, the squares on which he would need more further men than that, himself included.
            let mut more_than = [Bitboard::EMPTY; 9];
            more_than[0] = further;
            each_step(role, further, |squares| {
                (1..more_than.len()).rev().for_each(|men| more_than[men] |= more_than[men - 1] & squares);
                more_than[0] |= squares;
            });
            let crowded = more_than.get(spare).copied().unwrap_or_default();
            stuck[role as usize - 1] &= help.pins[role as usize - 1] | !crowded;
        }

        // 3. And only if stuck men can stand on all of them.
        loop {
            let (before, filled) = (stuck, ours | union(&stuck));
            stuck[0] &= help.pins[0] | forward(!us, filled | help.stands);
            for role in PIECES {
                let index = role as usize - 1;
                each_step(role, !filled, |squares| stuck[index] &= help.pins[index] | !squares);
            }
            if stuck == before {
                break;
            }
        }
        let blockade =
            Blockade { needed, stuck, captures: if spare > 0 { help.captures } else { Bitboard::EMPTY } };
        (self.fewest_plies(partial, &blockade) <= partial.slack[us].into()).then_some(blockade)
    }

    fn help(&self, partial: &PartialPicture) -> Help {
        let (mut help, mut ends) = (Help::default(), ByRole::default());
        for man in self.pieces.sides[self.attacker] - partial.gone {
            let plies = self.allowance(partial, man);
            let mut own = ByRole::default();
            match partial.assignments[man].end {
                End::Stands(spot) => own[spot.role as usize - 1].add(spot.square),
                _ => {
                    own = std::array::from_fn(|role| {
                        self.reach.row(man, plies)[role] & !(partial.fixed | partial.empty | self.plan.filled)
                    })
                }
            }
            for (all, own) in ends.iter_mut().zip(own) {
                *all |= own;
                help.stands |= own;
                help.captures |= if plies > 0 { own } else { Bitboard::EMPTY };
            }
        }
        if (partial.gone & self.pieces.sides[self.defender]).first().is_some() {
            help.captures = Bitboard::EMPTY;
        }
        let blockers = (partial.fixed | self.plan.filled).without(self.king);
        if partial.slack[self.attacker] > 0 {
            help.guards = Bitboard::FULL;
        } else {
            for (role, squares) in Role::ALL.into_iter().zip(ends) {
                squares
                    .for_each(|square| help.guards |= attacks_of(square, role.of(self.attacker), blockers));
            }
        }
        let pins = |role: Role| {
            let line = attacks_of(self.king, role.of(self.attacker), Bitboard::EMPTY);
            let pinners = line & (ends[role as usize - 1] | ends[Role::Queen as usize - 1]);
            pinners.into_iter().map(|pinner| attacks::between(self.king, pinner)).fold(
                Bitboard::EMPTY,
                |all, line| {
                    let placed = line & blockers;
                    all | if placed.is_empty() { line } else { Bitboard::from_iter(placed.single_square()) }
                },
            )
        };
        let (diagonal, straight) = (pins(Role::Bishop), pins(Role::Rook));
        help.pins[..4].copy_from_slice(&[diagonal | straight, diagonal | straight, straight, diagonal]);
        help
    }

    /// A lower bound on the plies that the free men must add to those that they owe, or `FAR` if it is above the slack.
    fn fewest_plies(&self, partial: &PartialPicture, blockade: &Blockade) -> i16 {
        let Blockade { needed, stuck, captures } = *blockade;
        let men = partial.free(self.pieces.sides[self.defender]);
        let row = |square: Square| (needed.0 & ((1 << square as u32) - 1)).count_ones() as usize;
        let mut costs = Costs::from_iter(needed.into_iter().map(|_| [FAR.into(); MAX_MEN]));
        let (mut least, mut falls) = (0, [0; MAX_MEN]);
        // Each man is charged for his nearest spot, and the matching for what a needed square or a fall changes in that.
        for (column, man) in men.enumerate() {
            let (owed, allowance) = (partial.assignments[man].plies, self.allowance(partial, man));
            let (mut nearest, mut fall, mut unseen) = (None, None, needed);
            for plies in owed..=allowance.min(LONGEST_TRIP).max(owed) {
                let (reach, cost) = (self.reach.row(man, plies), i16::from(plies - owed));
                let squares =
                    reach.iter().zip(stuck).fold(Bitboard::EMPTY, |all, (&reach, stuck)| all | reach & stuck);
                fall = fall.or(reach[6].intersects(captures).then_some(cost));
                if squares.any() {
                    let nearest = *nearest.get_or_insert(cost);
                    (squares & unseen).for_each(|square| costs[row(square)][column] = cost - nearest);
                    unseen &= !squares;
                    if unseen.is_empty() {
                        break;
                    }
                }
            }
            let nearest = nearest.unwrap_or(FAR.into());
            least += nearest;
            falls[column] = fall.map_or(0, |fall| (fall - nearest).min(0));
        }
        if least + falls.iter().min().unwrap_or(&0) > partial.slack[self.defender].into() {
            return FAR.into();
        }
        if captures.any() {
            costs.push(falls);
        }
        least + cheapest_matching(&costs, men.size().into())
    }
}
