//! The lines above a plain score, which name its players and its event.

use super::tags::{Variant, variant};
use super::tokens::is_ply;
use super::vocabulary::{player, spoken_result};
use crate::game::Player;

/// The words that may stand before a colon in a heading, besides the colours, and the tags that they mean.
const KEYS: [(&str, &str); 11] = [
    ("event", "Event"),
    ("tournament", "Event"),
    ("site", "Site"),
    ("place", "Site"),
    ("date", "Date"),
    ("round", "Round"),
    ("annotator", "Annotator"),
    ("fen", "FEN"),
    ("rules", "Rules"),
    ("variant", "Rules"),
    ("players", "Players"),
];

/// What stands between two players' names.
const VERSUS: [&str; 9] = [" - ", " – ", " — ", " -- ", " vs ", " vs. ", " v ", " v. ", " versus "];

pub type HeadingTags = Vec<(&'static str, String)>;

fn color_tag(player: Player) -> &'static str {
    if player == Player::White { "White" } else { "Black" }
}

/// The tags of a line such as `Date: 1998` or `White: Ann; Black: Ben`.
pub fn labelled(line: &str) -> Option<HeadingTags> {
    let tag_of = |word: &str| {
        let known = KEYS.iter().find(|(key, _)| key.eq_ignore_ascii_case(word)).map(|(_, tag)| *tag);
        let initial =
            [("W", "White"), ("B", "Black")].iter().find(|(key, _)| *key == word).map(|(_, tag)| *tag);
        known.or(initial).or(player(word).map(color_tag))
    };
    let (mut tags, line) = (HeadingTags::new(), with_colon(line).replace(" :", ":").replace(" player:", ":"));
    for word in line.split_whitespace() {
        match word.split_once(':').and_then(|(key, rest)| Some((tag_of(key)?, rest))) {
            Some((tag, rest)) => tags.push((tag, rest.into())),
            None => tags.last_mut()?.1.extend([" ", word]),
        }
    }
    let mut checked = HeadingTags::new();
    for (tag, value) in tags {
        let value = value.trim_end_matches([' ', ',', ';', '/', '-', '–', '|']).trim();
        match tag {
            "White" | "Black" if value.split([' ', ',']).any(is_played) => return None,
            "White" | "Black"
                if value.starts_with(char::is_lowercase) && is_ply(value, false) && value.len() < 4 =>
            {
                return None;
            }
            "White" | "Black" if spoken_result(&line, None, |_| None).is_some() => return None,
            "Rules" if !matches!(variant(value), Variant::Rules(_)) => return None,
            "Players" => checked.extend(versus(value)?),
            _ if value.is_empty() => return None,
            _ => checked.push((tag, value.into())),
        }
    }
    (!checked.is_empty()).then_some(checked)
}

/// The line with a colon after the colour, if it is such as `White - Ann` or `Black Ben Beta`.
fn with_colon(line: &str) -> String {
    let with_colon = |(color, rest): (&str, &str)| {
        let rest = rest.trim_start_matches([' ', '-', '–', '=']);
        let is_name = |word: &str| word.starts_with(char::is_uppercase) && player(word).is_none();
        let is_named =
            !color.ends_with(':') && player(color).is_some() && name(rest)?.0.split_whitespace().all(is_name);
        is_named.then(|| format!("{color}: {rest}"))
    };
    line.split_once([' ', '\t']).and_then(with_colon).unwrap_or(line.into())
}

/// A name such as `wade2000` has a square in it too, but no ply has two digits in a row.
fn is_played(word: &str) -> bool {
    is_ply(word, true) && !word.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit))
}

/// The tags of a line such as `Game 3: Ann - Ben`, `Ann vs Ben, Club 1998` or `Ben (Black) v Ann (White)`.
pub fn versus(line: &str) -> Option<HeadingTags> {
    let (first, rest) = VERSUS.iter().find_map(|sign| line.split_once(sign))?;
    let (title, first) = first.rsplit_once(": ").unwrap_or(("", first));
    // Where the first name has a comma, as in `Alpha, Ann`, the second has one too.
    let end = rest.match_indices(',').nth(first.matches(',').count()).map_or(rest.len(), |(end, _)| end);
    let ((first, color), (second, other)) = (name(first)?, name(&rest[..end])?);
    let color = color.or(other.map(Player::opponent)).unwrap_or(Player::White);
    let event = [title, rest[end..].trim_start_matches([',', ' '])].join(" ");
    let event = Some(event.trim()).filter(|event| !event.is_empty());
    let tags = [(color_tag(color), first), (color_tag(color.opponent()), second)].into_iter();
    Some(tags.chain(event.map(|event| ("Event", event))).map(|(tag, value)| (tag, value.into())).collect())
}

/// The text as a person's name, if it looks like one, with the colour that is given for him in brackets.
fn name(text: &str) -> Option<(&str, Option<Player>)> {
    let text = text.trim();
    let colored = text.rsplit_once('(').and_then(|(name, color)| Some((name.trim(), Some(player(color)?))));
    let (name, color) = colored.unwrap_or((text, None));
    let words = Vec::from_iter(name.split('(').next()?.split_whitespace());
    let is_name = (1..=4).contains(&words.len())
        && words.last()?.starts_with(|first: char| !first.is_lowercase() || words.len() == 1)
        && !words.iter().any(|word| word.contains(|it: char| it.is_ascii_digit() || it == ':'));
    is_name.then_some((name, color))
}
