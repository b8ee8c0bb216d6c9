//! Direct mates with few men, solved backwards from the mates.
//!
//! A *setting* places every man but the defender's king. One bitboard holds all his squares in a setting, so a ply is
//! worked out once for 64 positions. Castling and en passant are left to the forward search.

use arrayvec::ArrayVec;

use crate::board::{Bitboard, Color, Men, PROMOTIONS, Piece, Position, Role, Square};
use crate::board::{attacks, attacks_of, pawn_pushes};
use crate::rules::Turns;
use crate::search::runtime::Claim;
use crate::search::{Control, Stop};

/// The men beside the defender's king.
const MOST_MEN: usize = 3;

/// For each position with the attacker to move, the moves that he needs.
pub struct Tablebase {
    index: Index,
    /// By setting and the king's square. Zero if he needs more than the table was made for.
    moves: Vec<[u8; 64]>,
    _claim: Claim,
}

/// Numbers the settings. Each man is a digit: 0 if he is taken, and else 1 more than his square, with 64 more for each
/// role that comes before his own among a pawn's promotions.
struct Index {
    attacker: Color,
    /// Each man as he starts, with the worth of his digit. Pawns come last.
    men: ArrayVec<(Piece, usize), MOST_MEN>,
    settings: usize,
}

/// A man in one setting.
#[derive(Clone, Copy)]
struct Placed {
    piece: Piece,
    square: Square,
    worth: usize,
    /// What he adds to the setting's number.
    share: usize,
}

fn digits(role: Role) -> usize {
    1 + 64 * if role == Role::Pawn { 1 + PROMOTIONS.len() } else { 1 }
}

impl Index {
    fn new(men: &Men, attacker: Color) -> Option<Index> {
        let others = men.occupied().without(men.king(!attacker)?);
        let may_pass = Color::ALL.iter().all(|&color| men.of(color, Role::Pawn).any());
        if others.count() > MOST_MEN || may_pass {
            return None;
        }
        let mut index = Index { attacker, men: ArrayVec::new(), settings: 1 };
        for square in (others & !men.role(Role::Pawn)).into_iter().chain(men.role(Role::Pawn)) {
            let piece = men.piece_at(square)?;
            index.men.push((piece, index.settings));
            index.settings *= digits(piece.role);
        }
        Some(index)
    }

    /// The men of a setting, unless they cannot stand so.
    #[inline]
    fn place(&self, mut setting: usize) -> Option<ArrayVec<Placed, MOST_MEN>> {
        let (mut placed, mut occupied) = (ArrayVec::new(), Bitboard::EMPTY);
        for &(first, worth) in &self.men {
            let digit;
            (setting, digit) = match first.role {
                Role::Pawn => (setting / digits(Role::Pawn), setting % digits(Role::Pawn)),
                _ => (setting / digits(Role::King), setting % digits(Role::King)),
            };
            let Some(code) = digit.checked_sub(1) else { continue };
            let (square, role) =
                (Square::ALL[code % 64], (code / 64).checked_sub(1).map_or(first.role, |i| PROMOTIONS[i]));
            if occupied.contains(square) || role == Role::Pawn && Bitboard::BACKRANKS.contains(square) {
                return None;
            }
            occupied.add(square);
            placed.push(Placed { piece: role.of(first.color), square, worth, share: digit * worth });
        }
        Some(placed)
    }

    /// The setting of men that have come from the first ones.
    #[inline]
    fn setting(&self, men: &Men, king: Square) -> usize {
        let (mut left, mut setting) = (men.occupied().without(king), 0);
        for &(first, worth) in &self.men {
            let kin = if first.role == Role::Pawn {
                men.side(first.color)
            } else {
                men.of(first.color, first.role)
            };
            let Some(square) = (left & kin).first() else { continue };
            left.discard(square);
            let promoted =
                PROMOTIONS.iter().position(|&role| role != first.role && men.role(role).contains(square));
            setting += worth * (1 + square as usize + promoted.map_or(0, |i| 64 * (i + 1)));
        }
        setting
    }
}

/// Hands `each` the setting after each ply of a colour's placed men, and the squares on which the king would not be in its way.
#[inline(always)]
fn each_ply(setting: usize, placed: &[Placed], color: Color, mut each: impl FnMut(usize, Bitboard)) {
    let occupied = Bitboard::from_iter(placed.iter().map(|man| man.square));
    let prey = placed.iter().filter(|man| man.piece.color != color && man.piece.role != Role::King);
    let prey = Bitboard::from_iter(prey.map(|man| man.square));
    for man in placed.iter().filter(|man| man.piece.color == color) {
        let (reach, is_pawn) = (attacks_of(man.square, man.piece, occupied), man.piece.role == Role::Pawn);
        let quiet = if is_pawn { pawn_pushes(color, man.square.into(), occupied) } else { reach & !occupied };
        let origin = setting - man.worth * man.square as usize;
        let mut go = |to: Square, taken: usize| {
            let (next, clear) = (origin + man.worth * to as usize - taken, !attacks::between(man.square, to));
            if is_pawn && Bitboard::BACKRANKS.contains(to) {
                (1..=PROMOTIONS.len()).for_each(|role| each(next + 64 * role * man.worth, clear));
            } else {
                each(next, clear);
            }
        };
        quiet.into_iter().for_each(|to| go(to, 0));
        if reach.intersects(prey) {
            placed
                .iter()
                .filter(|victim| (reach & prey).contains(victim.square))
                .for_each(|victim| go(victim.square, victim.share));
        }
    }
}

/// The squares a king's step from any of these.
#[inline]
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside = (squares.0 & 0x7f7f_7f7f_7f7f_7f7f) << 1 | (squares.0 & 0xfefe_fefe_fefe_fefe) >> 1;
    let row = squares.0 | beside;
    Bitboard(beside | row << 8 | row >> 8)
}

/// The king's squares from which the defender has a ply to one of the `havens`.
#[inline]
fn escapes(setting: usize, placed: &[Placed], defender: Color, havens: &[Bitboard]) -> Bitboard {
    let prey = placed.iter().filter(|man| man.piece.color != defender && man.piece.role != Role::King);
    let steps = prey.fold(havens[setting], |steps, man| steps | havens[setting - man.share] & man.square);
    let mut escapes = neighbours(steps);
    each_ply(setting, placed, defender, |next, clear| escapes |= havens[next] & clear);
    escapes
}

impl Tablebase {
    /// How many settings the table of these men has, if they can have one.
    pub fn settings(men: &Men, attacker: Color) -> Option<usize> {
        Index::new(men, attacker).map(|index| index.settings)
    }

    /// The table of these men for so many turns, if they can have one and it fits the memory.
    pub fn new(
        men: &Men,
        attacker: Color,
        within: Turns,
        control: &Control,
    ) -> Result<Option<Tablebase>, Stop> {
        let Some(index) = Index::new(men, attacker) else { return Ok(None) };
        let claims =
            [64, 3 * size_of::<Bitboard>()].map(|bytes| control.memory.claim(bytes * index.settings));
        let [Some(claim), Some(_working)] = claims else { return Ok(None) };
        let sweep = |each: &mut dyn FnMut(usize, &[Placed])| {
            for start in (0..index.settings).step_by(4096) {
                for setting in start..index.settings.min(start + 4096) {
                    index.place(setting).inspect(|placed| each(setting, placed));
                }
                control.tick(4096)?;
            }
            Ok::<_, Stop>(())
        };

        // With the attacker to move, the legal positions that are not yet won. With the defender to move, the legal
        // positions that are not stalemate; and those of them that are lost.
        let [mut havens, mut losable, mut lost] = [(); 3].map(|()| vec![Bitboard::EMPTY; index.settings]);
        sweep(&mut |setting, placed| {
            let occupied = Bitboard::from_iter(placed.iter().map(|man| man.square));
            let king = placed.iter().find(|man| man.piece == attacker.king()).map(|man| man.square);
            havens[setting] = !occupied;
            losable[setting] = !occupied & !king.map_or(Bitboard::EMPTY, attacks::king_attacks);
            for man in placed {
                let reach = attacks_of(man.square, man.piece, occupied);
                if man.piece.color == attacker {
                    havens[setting] &= !reach;
                } else if let Some(king) = king.filter(|&king| reach.contains(king)) {
                    losable[setting] &= attacks::between(man.square, king);
                }
            }
        })?;
        sweep(&mut |setting, placed| {
            losable[setting] &= !havens[setting] | escapes(setting, placed, !attacker, &havens)
        })?;

        let mut moves = vec![[0; 64]; index.settings];
        for round in 1..=within.0.div_ceil(2) {
            sweep(&mut |setting, placed| {
                if lost[setting] != losable[setting] {
                    lost[setting] = losable[setting] & !escapes(setting, placed, !attacker, &havens);
                }
            })?;
            let mut has_grown = false;
            sweep(&mut |setting, placed| {
                let mut won = Bitboard::EMPTY;
                if havens[setting].any() {
                    each_ply(setting, placed, attacker, |next, clear| won |= lost[next] & clear);
                }
                for king in won & havens[setting] {
                    (moves[setting][king as usize], has_grown) = (round, true);
                }
                havens[setting] &= !won;
            })?;
            if !has_grown {
                break;
            }
        }
        Ok(Some(Tablebase { index, moves, _claim: claim }))
    }

    /// Whether the attacker, who is to move, mates within so many turns; unless someone may castle.
    #[inline]
    pub fn wins(&self, position: &Position, turns: Turns) -> Option<bool> {
        let king = position.men().king(!self.index.attacker)?;
        let moves = self.moves[self.index.setting(position.men(), king)][king as usize];
        let may_castle = Color::ALL.iter().any(|&color| position.castling(color).any());
        (!may_castle).then(|| moves > 0 && 2 * moves - 1 <= turns.0)
    }
}
