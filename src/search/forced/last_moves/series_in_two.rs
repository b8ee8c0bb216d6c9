//! Which plies could be the first of two in a row that mate.

use arrayvec::ArrayVec;

use super::candidates::{Candidates, ManPlies, pin_line};
use crate::board::{
    Bitboard, Color, Men, Role, Square, attacks, attacks_of, checking_squares, forward, pawn_attacks,
    pawn_push_origins, pawn_pushes, slides,
};

/// For each colour, role and square, the attacks on an empty board.
static REACH: [[[Bitboard; 64]; 6]; 2] = {
    let mut table = [[[Bitboard::EMPTY; 64]; 6]; 2];
    let mut i = 0;
    while i < 2 * 6 * 64 {
        let piece = Role::ALL[i / 64 % 6].of(if i < 6 * 64 { Color::Black } else { Color::White });
        table[i / (6 * 64)][i / 64 % 6][i % 64] =
            attacks::attacks(Square::ALL[i % 64], piece, Bitboard::EMPTY);
        i += 1;
    }
    table
};

/// So many parries of a check are set against the first plies. Few plies stop two.
const PARRIES: usize = 2;

/// The position after the defender's reply, with the attacker to play twice.
///
/// The first ply is plain and takes nothing, and the second is no castling or en passant. So the defender's men stand
/// still until the second, and only they are taken to cut a line: the attacker's may have left it.
pub struct SeriesInTwo<'a> {
    men: &'a Men,
    us: Color,
    king: Square,
    /// The defender's men but for his king.
    walls: Bitboard,
    /// The king's steps that his own men leave him.
    steps: Bitboard,
    /// The squares around the king that one, two and three attackers guard, through each other.
    guarded: [Bitboard; 3],
    /// Each attacker with all that he reaches, through the others.
    pieces: ArrayVec<(Role, Square, Bitboard), 64>,
    /// Where the second ply must land, unless it is the king's, to meet the reply's check.
    landings: Bitboard,
}

impl<'a> SeriesInTwo<'a> {
    #[inline(always)]
    pub fn new(men: &'a Men, us: Color, king: Square) -> SeriesInTwo<'a> {
        let walls = men.side(!us).without(king);
        let (mut guarded, mut pieces) = ([Bitboard::EMPTY; 3], ArrayVec::new());
        for role in Role::ALL {
            for from in men.of(us, role) {
                let reach = attacks_of(from, role.of(us), walls);
                guarded =
                    [guarded[0] | reach, guarded[1] | guarded[0] & reach, guarded[2] | guarded[1] & reach];
                pieces.push((role, from, reach));
            }
        }
        let mut landings = Bitboard::FULL;
        if let Some((ours, checker)) = men.king(us).zip(men.checkers(us).first()) {
            landings = attacks::between(ours, checker).with(checker);
        }
        SeriesInTwo {
            men,
            us,
            king,
            walls,
            steps: attacks::king_attacks(king) & !walls,
            guarded,
            pieces,
            landings,
        }
    }

    /// Adds to `kept`, for each candidate, every plain ply after which there is a mate in one, and perhaps others.
    #[inline(always)]
    pub fn keep(&self, candidates: &Candidates, kept: &mut [Bitboard]) {
        let SeriesInTwo { men, us, king, walls, landings, .. } = *self;
        let (ours, occupied) = (men.side(us), men.occupied());
        let checks = checking_squares(king, us, walls);

        // 1. The men on a battery's line, which two plies may clear.
        let (mut screens, mut on_lines) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for slider in men.sliders(king, us, walls) {
            let between = attacks::between(king, slider) & ours;
            on_lines |= between;
            screens |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        let open = attacks::queen_attacks(king, occupied);

        // 2. The first ply captures, or meets the reply's check, or clears or makes a battery; or its man mates.
        let in_check = landings != Bitboard::FULL;
        for (man, kept) in candidates.0.iter().zip(&mut *kept).filter(|(man, _)| man.plain.any()) {
            let checks = checks[man.role as usize - 1];
            if on_lines.contains(man.from) || in_check && man.role == Role::King {
                *kept = Bitboard::FULL;
                continue;
            }
            *kept |= walls | if in_check { landings } else { Bitboard::EMPTY };
            *kept |= if slides(man.role) { checks & !open } else { Bitboard::EMPTY };
            *kept |= self.stopovers(man, checks);
        }

        // 3. Another man mates.
        for &(role, from, reach) in &self.pieces {
            let is_screen = screens.contains(from);
            let mut targets = if role == Role::King { reach } else { reach & landings };
            if role == Role::Pawn {
                targets = targets & walls | pawn_pushes(us, from.into(), men.side(!us)) & landings;
            }
            let promotions = if role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
            for to in
                targets & if is_screen { Bitboard::FULL } else { checks[role as usize - 1] | promotions }
            {
                let roles: &[Role] =
                    if promotions.contains(to) { &[Role::Queen, Role::Knight] } else { &[role] };
                for &becomes in
                    roles.iter().filter(|&&role| is_screen || checks[role as usize - 1].contains(to))
                {
                    self.keep_helpers(candidates, kept, (from, reach), (becomes, to), is_screen);
                }
            }
        }
    }

    /// What a man guards around the king as he stands.
    #[inline(always)]
    fn guards(&self, man: &ManPlies) -> Bitboard {
        attacks_of(man.from, man.role.of(self.us), self.walls)
    }

    /// The squares from which a man of this role could guard all the flights.
    #[inline(always)]
    fn posts(&self, role: Role, flights: Bitboard, mut among: Bitboard) -> Bitboard {
        for flight in flights {
            among &= REACH[!self.us as usize][role as usize - 1][flight as usize];
        }
        among
    }

    /// The squares by way of which a man could give mate himself.
    #[inline(always)]
    fn stopovers(&self, man: &ManPlies, checks: Bitboard) -> Bitboard {
        let SeriesInTwo { men, us, king, guarded, .. } = *self;
        if man.role == Role::Pawn {
            let goals = (checks | (!us).backrank()) & self.landings;
            return forward(!us, goals) | pawn_attacks(!us, goals & self.walls);
        }
        let others = guarded[1] | guarded[0] & !self.guards(man);
        let is_safe = !attacks::king_attacks(king) | others;
        let ends = self.posts(
            man.role,
            self.steps & !others,
            checks & self.landings & is_safe & !men.side(us).without(man.from),
        );
        let (occupied, mut stopovers) = (men.occupied().without(man.from), Bitboard::EMPTY);
        for end in ends {
            let ways = attacks_of(end, man.role.of(us), occupied) & man.plain & !stopovers;
            if ways.any()
                && attacks::between(end, king).is_disjoint(occupied)
                && self.parries(man.from, end, 1).is_empty()
            {
                stopovers |= ways;
            }
        }
        stopovers
    }

    /// Up to so many parries, by men other than the king, of a check from `to` by a man who has left `from`. Each is
    /// legal unless another attacker's ply stops it.
    #[inline(never)]
    fn parries(&self, from: Square, to: Square, most: usize) -> ArrayVec<(Square, Square), PARRIES> {
        let SeriesInTwo { men, us, king, walls, .. } = *self;
        let (occupied, pawns) = (men.occupied().without(from).with(to), men.role(Role::Pawn));
        let pinners = men.sliders(king, us, Bitboard::EMPTY).without(from);
        let is_pinned = |man: Square| {
            let behind = pinners & attacks::ray(king, man);
            behind.into_iter().any(|pinner| attacks::between(pinner, king) & occupied == man.into())
        };
        let mut parries = ArrayVec::new();
        for target in [to].into_iter().chain(attacks::between(to, king)) {
            let mut parriers = men.attackers(target, !us, occupied);
            if target != to {
                parriers = parriers & !pawns | pawn_push_origins(!us, target, occupied) & pawns;
            }
            for man in parriers & walls.without(to) {
                if !is_pinned(man) {
                    parries.push((man, target));
                    if parries.len() == most {
                        return parries;
                    }
                }
            }
        }
        parries
    }

    /// Keeps the plies of other men that could make a mate of the check by the man on `from`. He guards `reach`
    /// now, and checks as a role on a square, or else by discovery.
    #[inline(always)]
    fn keep_helpers(
        &self,
        candidates: &Candidates,
        kept: &mut [Bitboard],
        (from, reach): (Square, Bitboard),
        (role, to): (Role, Square),
        discovers: bool,
    ) {
        let SeriesInTwo { men, us, king, walls, guarded, .. } = *self;
        let line = if discovers { Bitboard::EMPTY } else { attacks::between(to, king) };
        let in_the_way = (attacks::between(from, to) | line).with(to) & men.side(us).without(from);
        if in_the_way.more_than_one() {
            return;
        }
        let flights = (self.steps | attacks::king_attacks(king) & to) & !attacks_of(to, role.of(us), walls);
        // What one other man guards as he stands, and what two do.
        let (once, twice) = (guarded[1] | guarded[0] & !reach, guarded[2] | guarded[1] & !reach);
        let mut parries = None;
        for (man, kept) in candidates.0.iter().zip(kept) {
            if man.from == from || !in_the_way.is_subset(man.from) {
                continue;
            }
            let mut targets = self.posts(man.role, flights & !once, man.plain & !*kept);
            if targets.is_empty() {
                continue;
            }
            targets = self.posts(man.role, flights & once & !twice & self.guards(man), targets);
            if targets.any() && !discovers {
                // A single check can be parried, unless the first ply cuts the parrier's line or pins him.
                for &(parrier, target) in &*parries.get_or_insert_with(|| self.parries(from, to, PARRIES)) {
                    let pin = pin_line(men, !us, parrier);
                    targets &= if pin.contains(man.from) {
                        Bitboard::FULL
                    } else {
                        pin | attacks::between(parrier, target)
                    };
                }
            }
            *kept |= targets;
        }
    }
}
