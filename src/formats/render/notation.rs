//! Plies and turns as text.

use crate::board::{Bitboard, Color, Ply, PlyKind, Position, Role, Square, attacks};
use crate::problem::uci::square_letters;
use crate::rules::{Game, Laws, Outcome, State};

/// What says whose man moves, in a game whose players move both colours.
pub fn color_prefix(color: Color) -> &'static str {
    color.fold_wb("W:", "B:")
}

/// A legal line of a game in short algebraic notation.
pub fn write_turn(game: &Game, start: &State, line: &[Ply]) -> String {
    let (mut text, mut state) = (String::new(), *start);
    for (index, &ply) in line.iter().enumerate() {
        let us = state.mover;
        text.extend((index > 0).then_some(' '));
        text.extend(game.mixes_colors().then(|| color_prefix(us)));
        write_move(&mut text, &game.laws, &state.position, us, ply);
        state = game.after(&state, ply);
        let checks = game.laws.has_checks() && state.position.in_check(!us);
        text.extend(match (game.goal_reached(&state), game.outcome(&state)) {
            (Some(goal), _) => goal.sign().or(checks.then_some("+")),
            (_, None) => checks.then_some("+"),
            (_, Some(Outcome::Win(_))) if !game.laws.has_checks() => Some("#"),
            (_, Some(_)) => Some(if checks { "#" } else { "=" }),
        });
    }
    text
}

/// Plies of a problem that has stretches, with their move numbers. `turn` counts the turns before them.
pub fn write_stretch(game: &Game, start: &State, line: &[Ply], turn: usize) -> String {
    let (mut words, mut state) = (Vec::new(), *start);
    for (turn, &ply) in (turn..).zip(line) {
        if ply != Ply::SKIP {
            let lead = match turn.checked_sub(game.introduction()) {
                None => format!("{}.", words.len() + 1),
                Some(turn) if turn % 2 == 0 => format!("{}.", turn / 2 + 1),
                Some(turn) if words.is_empty() => format!("{}...", turn / 2 + 1),
                Some(_) => String::new(),
            };
            words.push(lead + &write_turn(game, &state, &[ply]));
        }
        state = game.after(&state, ply);
    }
    words.join(" ")
}

/// One ply in short algebraic notation, without a sign of check.
pub fn write_move(text: &mut String, laws: &Laws, position: &Position, us: Color, ply: Ply) {
    if ply == Ply::SKIP {
        return text.push_str("--");
    }
    if ply.kind == PlyKind::Castling {
        return text.push_str(if ply.to > ply.from { "O-O" } else { "O-O-O" });
    }
    let men = position.men();
    let takes = men.side(!us).contains(ply.victim_square());
    let [file, rank] = square_letters(ply.from);
    if ply.role == Role::Pawn {
        text.extend(takes.then_some(file));
    } else {
        text.push(ply.role.upper_char());
        let others = attacks::attacks(ply.to, ply.role.of(us), men.occupied())
            & men.of(us, ply.role).without(ply.from);
        let can_go = |&from: &Square| {
            laws.mover_out_of_rounds(position, us).targets(ply.role, from, ply.to.into()).any()
        };
        let rivals: Bitboard = others.into_iter().filter(can_go).collect();
        let (same_file, same_rank) = (rivals.intersects(ply.from.file()), rivals.intersects(ply.from.rank()));
        text.extend((rivals.any() && (!same_file || same_rank)).then_some(file));
        text.extend(same_file.then_some(rank));
    }
    text.extend(takes.then_some('x'));
    text.extend(square_letters(ply.to));
    if let Some(role) = ply.promotion() {
        text.extend(['=', role.upper_char()]);
    }
    if ply.kind == PlyKind::EnPassant {
        text.push_str("ep");
    }
}
