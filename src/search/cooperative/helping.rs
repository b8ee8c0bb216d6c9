//! The defender's last ply before a mate: where it must land, if the attacker is then to mate at once.

use crate::board::{
    Bitboard, Color, Position, Rank, Role, attacks, attacks_of, checking_squares, pawn_attacks, pawn_pushes,
};

/// The targets of every plain ply, by a defender other than the king, after which the attacker has an orthodox mate in
/// one; and perhaps others.
///
/// Such a ply leaves the king where he is, and fills one square. If it takes an attacker, a man still stands there. So
/// lines are taken to be cut by the attacker's men alone, which can only add checks and guards. A check that would even so
/// leave two flights cannot mate, and one that would leave one flight needs the ply to block that.
pub fn helping_targets(position: &Position, attacker: Color) -> Bitboard {
    let (men, defender) = (position.men(), !attacker);
    let Some(king) = men.king(defender).filter(|_| position.castling(attacker).is_empty()) else {
        return Bitboard::FULL;
    };
    let (ours, pawns) = (men.side(attacker), men.of(attacker, Role::Pawn));
    let steps = attacks::king_attacks(king) & !men.side(defender);
    let checks = checking_squares(king, attacker, ours);

    // 1. What the attackers guard. A pawn is taken to go on guarding when he has moved.
    let (mut once, mut twice) = (pawn_attacks(attacker, pawns), pawn_attacks(attacker, pawns));
    let mut pieces = arrayvec::ArrayVec::<_, 64>::new();
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
        for from in men.of(attacker, role) {
            let reach = attacks_of(from, role.of(attacker), ours);
            (twice, once) = (twice | once & reach, once | reach);
            pieces.push((role, from, reach));
        }
    }
    let pawn_reach = |from| attacks::pawn_attacks(attacker, from) | pawn_pushes(attacker, from.into(), ours);
    pieces.extend(pawns.into_iter().map(|from| (Role::Pawn, from, pawn_reach(from))));

    // 2. The men that may uncover a check. A double step may be taken en passant, which opens lines of its own.
    let mut screens = Bitboard::EMPTY;
    for slider in men.sliders(king, attacker, Bitboard::EMPTY) {
        screens |= Bitboard::from_iter((attacks::between(king, slider) & ours).single_square());
    }
    let fifth = Bitboard::from(attacker.relative_rank(Rank::Fifth));
    let mut targets = ((pawns & fifth).shift(1) | (pawns & fifth).shift(-1)) & fifth;

    // 3. Each ply that may check. It may take back on the square of one of his own men.
    for (role, from, reach) in pieces {
        let promotions = if role == Role::Pawn { Bitboard::BACKRANKS } else { Bitboard::EMPTY };
        let direct = checks[role as usize - 1] | promotions;
        let ends = reach.without(king) & if screens.contains(from) { Bitboard::FULL } else { direct };
        if ends.is_empty() {
            continue;
        }
        let mut others = if role == Role::Pawn { once } else { twice | once & !reach };
        men.sliders(from, attacker, ours).for_each(|slider| others |= attacks::ray(slider, from));
        targets |= ends & ours;
        for to in ends & !ours {
            let guards = |role: Role| attacks_of(to, role.of(attacker), ours.without(from));
            let guards = if promotions.contains(to) {
                guards(Role::Queen) | guards(Role::Knight)
            } else {
                guards(role)
            };
            let flights = steps & !others & !guards;
            if flights.is_empty() {
                return Bitboard::FULL;
            } else if !flights.more_than_one() {
                targets |= flights;
            }
        }
    }
    targets
}
