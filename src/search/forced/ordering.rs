//! Guesses at how good a ply or a series is. They only order the search.

use crate::board::{Checks, Color, Men, Mover, Ply, Square, attacks, worth};
use crate::rules::{Game, Goal, State};

/// The squares to which a colour's king could step.
#[inline]
pub fn flights(men: &Men, color: Color) -> i32 {
    men.king(color).map_or(0, |king| {
        let occupied = men.occupied().without(king);
        let steps = (attacks::king_attacks(king) & !men.side(color)).into_iter();
        steps.filter(|&to| men.attackers(to, !color, occupied).is_empty()).count() as i32
    })
}

/// A single ply for the colour that makes it, without playing it.
#[inline]
pub fn score_ply(state: &State, checks: &Checks, ply: Ply) -> i32 {
    let victim = state.position.victim(state.mover, ply).map_or(0, worth);
    let checks = ply != Ply::SKIP && checks.given_by(ply);
    20 * i32::from(checks) + victim + worth(ply.becomes) - worth(ply.role)
}

/// A single ply for the colour that makes it. The fewer the replies, the less there is to search.
#[inline]
pub fn score_reply(game: &Game, player: Color, state: &State, ply: Ply, next: &State) -> i32 {
    let (us, men) = (state.mover, next.position.men());
    let victim = state.position.victim(us, ply).map_or(0, worth);
    let target = !game.striker(player);
    let freedom = flights(men, target) * if us == target { 1 } else { -1 };
    let greed = if us == player { 3 } else { 5 };
    greed * victim + 4 * freedom - Mover::new(&next.position, !us).mobility() as i32
}

/// A state within a series or at its end, for the player whose series it is.
pub fn score_state(game: &Game, state: &State, us: Color, is_attacker: bool) -> i32 {
    let men = state.position.men();
    let (ours, theirs) = (men.material(us), men.material(!us));
    if game.goal == Goal::Stuck {
        return theirs - ours;
    }
    // A man who attacks an enemy can take him at the next ply.
    let moves_next = !state.starts_turn() && state.mover == us;
    let is_prey = |&square: &Square| moves_next && men.attackers(square, us, men.occupied()).any();
    let prey = men.side(!us).into_iter().filter(is_prey).filter_map(|square| men.role_at(square));
    let gain = 6 * prey.map(worth).max().unwrap_or(0) - 8 * theirs;
    let Some(king) = men.king(us).filter(|_| game.laws.has_checks()) else { return gain + 8 * ours };
    let room = (attacks::king_attacks(king) & !men.side(us)).count() as i32;
    let check = i32::from(state.starts_turn() && state.position.in_check(state.mover));
    let net = if is_attacker { 6 * flights(men, !us) } else { 0 };
    // A king is safest in the open, unless the opponent can walk him into a mate.
    let safety = if game.mixes_colors() {
        let mobility = Mover::new(&state.position, !us).mobility() as i32;
        2 * ours + 20 * check - 2 * room - 20 * us.relative_rank(king.rank()) as i32 - mobility
    } else {
        8 * ours + 30 * check + 6 * room + 6 * flights(men, us)
    };
    gain + safety - net
}
