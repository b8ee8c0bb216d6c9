//! An estimate of how many moves it takes to build a mating net round the attacker's own king in a selfmate.
//!
//! It steers the hunt for a key, and no proof rests on it. It supposes that the king stays where he is, and that of the
//! defender's men only the king and the mating man move.

use arrayvec::ArrayVec;

use crate::board::{Bitboard, Color, Men, Piece, Role, Square, attacks, attacks_of, pawn_pushes, slides};

/// Nets that take the defender more moves than this are left out.
const FARTHEST: u8 = 5;

/// The estimate where there is no net.
const NO_NET: u8 = 6;

/// Some of the squares around a king, as bits of the 3 by 3 block that has him in the middle.
#[derive(Clone, Copy, Default)]
struct KingField(u16);

impl KingField {
    #[inline(always)]
    fn of(squares: Bitboard, king: Square) -> KingField {
        let rows = (squares & attacks::king_attacks(king)).0.rotate_left(9).rotate_right(king as u32);
        KingField((rows & 7 | rows >> 5 & 7 << 3 | rows >> 10 & 7 << 6) as u16)
    }

    #[inline(always)]
    fn count(self) -> u8 {
        // Without a `popcnt` instruction, a table is several times as fast.
        static COUNTS: [u8; 512] = {
            let (mut counts, mut bits) = ([0; 512], 0);
            while bits < 512 {
                counts[bits] = bits.count_ones() as u8;
                bits += 1;
            }
            counts
        };
        COUNTS[usize::from(self.0) % 512]
    }
}

/// One way for the defender to mate.
#[derive(Clone, Copy)]
struct Net {
    /// Where the attacker needs men: to block a flight, or to be taken by the mating pawn.
    blocks: KingField,
    /// How many men the pawn must take before that.
    baits: u8,
    /// The defender's moves, with the mate.
    moves: u8,
}

impl Net {
    fn outdoes(self, other: Net) -> bool {
        self.blocks.0 & !other.blocks.0 == 0 && self.baits <= other.baits && self.moves <= other.moves
    }
}

/// The most promising nets, none of which outdoes another.
#[derive(Clone, Default)]
struct NetList(ArrayVec<Net, 13>);

impl NetList {
    fn add(&mut self, net: Net) {
        if net.moves > FARTHEST || self.0.iter().any(|other| other.outdoes(net)) {
            return;
        }
        self.0.retain(|other| !net.outdoes(*other));
        let cost = |net: &Net| net.blocks.count() + net.baits + net.moves;
        if self.0.try_push(net).is_err()
            && let Some(worst) = self.0.iter_mut().max_by_key(|other| cost(other))
            && cost(worst) > cost(&net)
        {
            *worst = net;
        }
    }
}

/// How many men the attacker has still to bring up.
#[derive(Clone, Copy)]
pub struct Gaps {
    /// For the best net that the defender can reach in time.
    pub least: u8,
    /// The same if a queen is no block, since she can nearly always parry the mate.
    pub without_queen: u8,
    /// For the best net that needs only the mating move.
    pub at_once: u8,
}

/// The nets of recent positions. They depend only on the defender's men and the attacker's king, which change seldom.
pub struct Nets(Vec<(u64, NetList)>);

impl Nets {
    pub const ENTRY_BYTES: usize = size_of::<(u64, NetList)>();

    /// `entries` must be a power of two.
    pub fn new(entries: usize) -> Nets {
        Nets(vec![Default::default(); entries])
    }

    /// The gaps in the net round the king of `us`, if the other side has `moves` moves left.
    #[inline]
    pub fn gaps(&mut self, men: &Men, us: Color, moves: u8) -> Gaps {
        let mut gaps = Gaps { least: NO_NET, without_queen: NO_NET, at_once: NO_NET };
        let Some(king) = men.king(us) else { return gaps };
        let mix =
            |key: u64, role| (key.rotate_left(29) ^ men.of(!us, role).0).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let key = Role::ALL.into_iter().fold((king as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15), mix);
        let index = (key >> 44) as usize & (self.0.len() - 1);
        let entry = &mut self.0[index];
        if entry.0 != key {
            *entry = (key, nets(men, king, !us));
        }
        let (ours, queens) =
            (KingField::of(men.side(us), king), KingField::of(men.of(us, Role::Queen), king));
        for net in &entry.1.0 {
            let late = if net.moves > moves { NO_NET } else { 0 };
            let missing = KingField(net.blocks.0 & !ours.0).count() + net.baits + late;
            gaps.least = gaps.least.min(missing);
            gaps.without_queen = gaps.without_queen.min(missing + u8::from(net.blocks.0 & queens.0 != 0));
            gaps.at_once = gaps.at_once.min(if net.moves == 1 { missing } else { NO_NET });
        }
        gaps
    }
}

/// The nets in which the men of `them` mate a king on this square.
#[inline(never)]
fn nets(men: &Men, king: Square, them: Color) -> NetList {
    let (field, theirs) = (attacks::king_attacks(king), men.side(them) & !men.role(Role::King));
    let pieces = || theirs.into_iter().filter_map(|from| Some((from, men.piece_at(from)?)));
    let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for (from, piece) in pieces() {
        let guards = attacks_of(from, piece, theirs);
        (twice, once) = (twice | once & guards, once | guards);
    }

    // What their king guards from each square near the other, and in how many steps he is there.
    let mut stands = ArrayVec::<(KingField, u8), 17>::from_iter([(KingField(0), 0)]);
    if let Some(from) = men.king(them) {
        let ring =
            field.into_iter().fold(Bitboard::EMPTY, |ring, square| ring | attacks::king_attacks(square));
        let stand = |to: Square| (KingField::of(attacks::king_attacks(to), king), to.distance(from) as u8);
        let stands_near = (ring & !field.with(king) & !theirs).into_iter().map(stand);
        stands.extend(stands_near.filter(|&(_, steps)| steps < FARTHEST));
    }

    let mut nets = NetList::default();
    for (from, piece) in pieces() {
        let (others, rest) = (twice | once & !attacks_of(from, piece, theirs), theirs.without(from));
        let mut add = |NetCheck { square, guards, baits, moves }| {
            let (open, mater) =
                (KingField::of(!others & !guards, king).0, KingField::of(square.into(), king).0);
            let (near, far) = (KingField::of(baits, king).0, (baits & !field).count() as u8);
            // The mating man must be guarded if he stands beside the king.
            for &(cover, steps) in stands.iter().filter(|(cover, _)| open & !cover.0 & mater == 0) {
                nets.add(Net { blocks: KingField(open & !cover.0 | near), baits: far, moves: moves + steps });
            }
        };
        if piece.role == Role::Pawn {
            pawn_checks(from, them, (king, rest), Bitboard::EMPTY, 1, &mut add);
            continue;
        }
        let lines = attacks_of(from, piece, Bitboard::EMPTY);
        let screens = attacks::between(from, king) & men.side(them);
        if slides(piece.role) && lines.contains(king) && screens.single_square().is_some() {
            add(NetCheck { square: from, guards: lines, baits: Bitboard::EMPTY, moves: 1 });
        }
        piece_checks(from, piece, (king, rest), &mut add);
    }
    nets
}

/// A check that one man can give.
struct NetCheck {
    square: Square,
    /// What he guards from there.
    guards: Bitboard,
    /// Where a pawn takes on his way.
    baits: Bitboard,
    moves: u8,
}

/// The checks within three moves. `rest` is the other men of the piece's side.
fn piece_checks(
    from: Square,
    piece: Piece,
    (king, rest): (Square, Bitboard),
    add: &mut impl FnMut(NetCheck),
) {
    let (mut front, mut unseen) = (Bitboard::from(from), !rest.with(king));
    for moves in 1..=3 {
        let reach = |all, square| all | attacks_of(square, piece, rest.with(king));
        front = front.into_iter().fold(Bitboard::EMPTY, reach) & unseen;
        unseen &= !front;
        for square in front & attacks_of(king, piece, rest) {
            add(NetCheck { square, guards: attacks_of(square, piece, rest), baits: Bitboard::EMPTY, moves });
        }
    }
}

/// The checks of a pawn who has taken on `baits`, and whose next move has the number `moves`.
fn pawn_checks(
    from: Square,
    color: Color,
    (king, rest): (Square, Bitboard),
    baits: Bitboard,
    moves: u8,
    add: &mut impl FnMut(NetCheck),
) {
    let takes = if baits.more_than_one() { Bitboard::EMPTY } else { attacks::pawn_attacks(color, from) };
    for square in (pawn_pushes(color, from.into(), Bitboard::EMPTY) | takes).without(king) {
        let baits = baits | takes & square;
        let promotes = Bitboard::BACKRANKS.contains(square);
        for &role in if promotes { &[Role::Queen, Role::Knight][..] } else { &[Role::Pawn] } {
            let guards = attacks_of(square, role.of(color), rest);
            if guards.contains(king) {
                add(NetCheck { square, guards, baits, moves });
            }
        }
        if !promotes && moves < FARTHEST {
            pawn_checks(square, color, (king, rest), baits, moves + 1, add);
        }
    }
}
