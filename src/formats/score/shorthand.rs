//! Ways to write less: men in lower case, and one man's plies in a chain.

use super::language::{Letters, is_man};
use super::written::{bare, is_special, resolve};
use crate::board::{Ply, Role, Square};
use crate::rules::{Game, State};

/// The text with a capital, if its first letter may be a man's.
fn capitalised(text: &str) -> Option<String> {
    let first = text
        .chars()
        .next()
        .filter(|first| first.is_ascii_lowercase() && is_man(first.to_ascii_uppercase()))?;
    let is_square = ('a'..='h').contains(&first) && text[1..].starts_with(|next: char| next.is_ascii_digit());
    (!is_square && !is_special(text)).then(|| format!("{}{}", first.to_ascii_uppercase(), &text[1..]))
}

/// The same, if that letter can be no file.
pub fn with_capital(text: &str) -> Option<String> {
    capitalised(text).filter(|_| !text.starts_with(|first| ('a'..='h').contains(&first)))
}

/// As [`resolve`], but a man may be in lower case. Where his letter is a file's too, the pawn goes first, unless the
/// score `is_lower` throughout: then only one of the two may be legal.
pub fn resolve_any_case(
    game: &Game,
    state: &State,
    text: &str,
    language: &Letters,
    is_lower: bool,
) -> Result<Ply, String> {
    if let Some(text) = with_capital(text) {
        return resolve(game, state, &text, language);
    }
    let may_be_man = is_lower || text.starts_with('b') && language.role('B') == Some(Role::Bishop);
    let as_man = || {
        capitalised(text)
            .filter(|_| may_be_man)
            .and_then(|it| Some((resolve(game, state, &it, language).ok()?, it)))
    };
    match resolve(game, state, text, language) {
        Ok(ply) => match is_lower.then(as_man).flatten().filter(|(other, _)| *other != ply) {
            Some((_, other)) => Err(format!("is ambiguous: it can be a pawn's ply or {other}")),
            None => Ok(ply),
        },
        Err(why) => as_man().map(|(ply, _)| ply).ok_or(why),
    }
}

/// The plies of a chain such as `Qg4xc8xd8+`, or else the text alone. Its first square is where the man starts, if he
/// stands there. Two squares are a chain only if the turn `has_room`, since they may be a misprint of one ply.
pub fn links(state: &State, text: &str, language: &Letters, has_room: bool) -> Vec<String> {
    let chain = bare(text);
    let mut pieces = Vec::<&str>::new();
    let mut start = 0;
    for (place, _) in chain.match_indices(['x', ':', '-', '×']) {
        if last_square(&chain[start..place]).is_some() {
            pieces.push(&chain[start..place]);
            start = place;
        }
    }
    pieces.push(&chain[start..]);
    let squares = pieces.iter().map(|piece| last_square(piece)).collect::<Option<Vec<_>>>();
    let Some(squares) = squares.filter(|squares| squares.len() > 1) else { return vec![text.into()] };
    let letter = pieces[0].strip_suffix(&squares[0].to_string()).filter(|letter| letter.chars().count() < 2);
    let role = letter.and_then(|letter| language.role(letter.chars().next()?.to_ascii_uppercase()));
    let man = state.position.men().piece_at(squares[0]).filter(|man| man.color == state.mover);
    let starts_there = letter.is_some() && man.is_some_and(|man| role.is_none_or(|role| role == man.role));
    if squares.len() == 2 && (starts_there || letter.is_some() && !has_room) {
        return vec![text.into()];
    }
    let steps = squares.iter().zip(&pieces[1..]).map(|(from, piece)| format!("{from}{piece}"));
    (!starts_there).then(|| pieces[0].into()).into_iter().chain(steps).collect()
}

/// The square in which a piece of a chain ends, but for a promotion.
fn last_square(piece: &str) -> Option<Square> {
    let piece = piece.trim_end_matches(|letter| is_man(letter) || letter == '=');
    piece.get(piece.len().checked_sub(2)?..)?.parse().ok()
}
