//! Changing a file's list of men, in the order and the layout that it has.

use std::ops::Range;

use super::splice::Splice;
use crate::board::{Color, Men, Piece, Square};
use crate::formats::popeye::Language;

/// A man in the list. In `Pa2b2` the second has no letter of his own.
struct ListedMan {
    man: Piece,
    square: Square,
    span: Range<usize>,
}

/// The splices that turn the list of `old` men at `span` into one of `new`. There are none if it is no plain list, or
/// is too short to show how its men are parted.
pub fn splices(
    text: &str,
    span: Range<usize>,
    old: &Men,
    new: &Men,
    language: Language,
) -> Option<Vec<Splice>> {
    let lower = text[span.clone()].to_ascii_lowercase();
    let find = |(square, man): (Square, Piece)| {
        let [(at, _)] = Vec::from_iter(lower.match_indices(&square.to_string()))[..] else { return None };
        let has_letter = lower[..at].ends_with(&language.letter(man.role).to_string().to_lowercase());
        let is_run_on = lower[..at].ends_with(|last: char| last.is_ascii_digit());
        let span = span.start + at - usize::from(has_letter)..span.start + at + 2;
        (has_letter || is_run_on).then_some(ListedMan { man, square, span })
    };
    let mut listed = old.iter().map(find).collect::<Option<Vec<_>>>()?;
    listed.sort_by_key(|it| it.span.start);
    let sides = Vec::from_iter(listed.chunk_by(|one, other| one.man.color == other.man.color));
    (sides.len() == Color::ALL.len()).then_some(())?;
    sides.into_iter().map(|side| side_splice(text, side, old, new, language)).collect()
}

/// The men of one colour. One who has moved or changed keeps his place, and those who are added come last.
fn side_splice(text: &str, listed: &[ListedMan], old: &Men, new: &Men, language: Language) -> Option<Splice> {
    let is_added = |&(square, man): &(Square, Piece)| {
        man.color == listed[0].man.color && old.piece_at(square) != Some(man)
    };
    let mut added = Vec::from_iter(new.iter().filter(is_added));
    let gaps = Vec::from_iter(listed.windows(2).map(|pair| &text[pair[0].span.end..pair[1].span.start]));
    let mut men = Vec::new();
    for (it, gap) in listed.iter().zip([""].into_iter().chain(gaps.iter().copied())) {
        let heir = || {
            let place = added.iter().position(|&(square, man)| man == it.man || square == it.square)?;
            Some(added.remove(place))
        };
        let stays = new.piece_at(it.square) == Some(it.man);
        men.extend(stays.then_some((it.square, it.man)).or_else(heir).map(|man| (Some(gap), man)));
    }
    men.extend(added.into_iter().map(|man| (None, man)));
    let (usual_gap, mut written, mut last) = (gaps.iter().rfind(|gap| !gap.is_empty()), String::new(), None);
    for (gap, (square, man)) in men {
        let letter = language.letter(man.role);
        written += &match gap {
            _ if last.is_none() => format!("{letter}{square}"),
            Some("") if last == Some(man) => square.to_string(),
            Some("") | None => format!("{}{letter}{square}", usual_gap?),
            Some(gap) => format!("{gap}{letter}{square}"),
        };
        last = Some(man);
    }
    let span = listed[0].span.start..listed[listed.len() - 1].span.end;
    last.map(|_| (span, written.replace("\r\n", "\n")))
}
