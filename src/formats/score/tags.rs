//! PGN's tags.

use crate::rules::{Game, RULE_WORDS};

/// The seven tags that every game of PGN has, in their order, each with the value that says that it is unknown.
pub const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// A record holds what these say in its start and its result, so the writer makes them anew.
pub const DERIVED: [&str; 6] = ["Result", "Rules", "Language", "SetUp", "FEN", "Series"];

pub fn is_unknown(name: &str, value: &str) -> bool {
    ROSTER.iter().any(|&(tag, unknown)| tag == name && [unknown, "?", ""].contains(&value))
}

/// The name in the standard's letters, and for a tag that is read, in its usual case.
fn tag_name(name: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "");
    let name = if name.eq_ignore_ascii_case("stip") { "Stipulation" } else { &name };
    let mut known = ROSTER.iter().map(|(tag, _)| *tag).chain(DERIVED).chain(["Variant", "Stipulation"]);
    known.find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name).into()
}

/// A tag's name and value, and the rest of the line.
pub fn tag(line: &str) -> Option<(String, String, &str)> {
    let (name, rest) = line.strip_prefix('[')?.split_once('"')?;
    let closes = |&(end, _): &(usize, _)| rest[end + 1..].trim_start().starts_with(']');
    let is_escaped = |end: usize| (end - rest[..end].trim_end_matches('\\').len()) % 2 == 1;
    let mut ends = rest.match_indices('"').filter(closes).map(|(end, _)| end);
    let end = ends.clone().find(|&end| !is_escaped(end)).or(ends.next())?;
    let pieces = rest[..end].trim().split("\\\\").map(|piece| piece.replace("\\\"", "\""));
    let (name, value) = (tag_name(name), Vec::from_iter(pieces).join("\\"));
    (!name.is_empty()).then(|| (name, value, rest[end + 1..].trim_start()[1..].trim_start()))
}

/// What a variant's name says.
pub enum Variant {
    Rules(String),
    /// Progressive chess, of no stated kind.
    Progressive,
    Orthodox,
    Unknown,
}

/// The names of orthodox chess, with hyphens for spaces and without the word `chess`.
const ORTHODOX: [&str; 6] = ["", "standard", "normal", "orthodox", "classical", "from-position"];

/// Reads rule words, or the same in plain words, such as `Scottish Progressive Chess`.
pub fn variant(name: &str) -> Variant {
    if name.parse::<Game>().is_ok() {
        return Variant::Rules(name.into());
    }
    let lower =
        name.to_lowercase().replace('.', "").replace("progressive orthodox", "poc").replace("007", "poc");
    let words = lower.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !["", "chess", "rules", "variant", "with"].contains(word));
    let (kinds, words): (Vec<_>, Vec<_>) = words.partition(|&word| word == "progressive");
    let text = words.join("-");
    let (mut rest, mut found) = (text.as_str(), Vec::new());
    while let Some(word) = RULE_WORDS.iter().find(|word| rest.starts_with(word.name())) {
        found.push(word.name());
        rest = rest[word.name().len()..].trim_start_matches('-');
    }
    match (kinds.is_empty(), found.is_empty()) {
        (true, _) if ORTHODOX.contains(&text.as_str()) => Variant::Orthodox,
        _ if !rest.is_empty() => Variant::Unknown,
        (_, true) => Variant::Progressive,
        _ => Variant::Rules(found.join(",")),
    }
}
