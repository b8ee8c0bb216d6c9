//! The keyword that a misspelt word may have been.

use std::cmp::Reverse;

/// The nearest of the keywords, if it is near enough to be what was meant.
pub fn nearest<'a>(word: &str, keywords: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (word, most) = (word.to_lowercase(), (word.len() / 3).clamp(1, 3));
    let distance = |keyword: &str| strsim::osa_distance(&word, &keyword.to_lowercase());
    let near = keywords.into_iter().filter(|keyword| keyword.len().abs_diff(word.len()) <= most);
    // A letter is left out more often than one is added.
    let (least, _, keyword) =
        near.map(|keyword| (distance(keyword), Reverse(keyword.len()), keyword)).min()?;
    (least <= most && least < word.len()).then_some(keyword)
}

/// A hint that names the nearest keyword, to follow the word in a message. It is empty if no keyword is near.
pub fn suggestion<'a>(word: &str, keywords: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, keywords).map(|keyword| format!(" (did you mean `{keyword}`?)")).unwrap_or_default()
}
