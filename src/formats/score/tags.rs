//! PGN's tags.

use crate::rules::{Game, RULE_WORDS};

/// A tag's name and value, and the rest of the line.
pub fn tag(line: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = line.strip_prefix('[')?.split_once('"')?;
    let closes = |&(end, _): &(usize, _)| rest[end + 1..].trim_start().starts_with(']');
    let is_escaped = |end: usize| (end - rest[..end].trim_end_matches('\\').len()) % 2 == 1;
    let mut ends = rest.match_indices('"').filter(closes).map(|(end, _)| end);
    let end = ends.clone().find(|&end| !is_escaped(end)).or(ends.next())?;
    let value = rest[..end].trim().replace("\\\"", "\"").replace("\\\\", "\\");
    Some((name.trim(), value, rest[end + 1..].trim_start()[1..].trim_start()))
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
