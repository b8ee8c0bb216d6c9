//! What word processors and web pages make of spaces, dashes and quotes.

use std::borrow::Cow;

use crate::problem::Fields;

pub const DOUBLE_QUOTES: [char; 6] = ['“', '”', '„', '‟', '«', '»'];
const SINGLE_QUOTES: [char; 4] = ['‘', '’', '‚', '‛'];
pub const DASHES: [char; 7] = ['‐', '‑', '‒', '–', '—', '―', '−'];

/// With a plain space for each of the other widths, and nothing for those of none.
pub fn spaces(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    let seen =
        text.chars().filter(|letter| !matches!(letter, '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}'));
    seen.map(|letter| if letter.is_whitespace() && !letter.is_ascii() { ' ' } else { letter }).collect()
}

fn straight(letter: char) -> char {
    match letter {
        _ if DOUBLE_QUOTES.contains(&letter) => '"',
        _ if SINGLE_QUOTES.contains(&letter) => '\'',
        _ => letter,
    }
}

pub fn is_curly(letter: char) -> bool {
    straight(letter) != letter
}

/// With the keyboard's dashes, dots and quotes. It is for keywords and notation, and never for names.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.replace(DASHES, "-").replace('…', "...").chars().map(straight).collect()
}

/// The text with straight quotes, if it has lost them all to curly ones.
pub fn requoted(text: &str) -> Option<String> {
    let is_curled = !text.contains('"') && text.chars().any(is_curly);
    // An apostrophe in a name stays as it is.
    let is_quoted_singly = !text.contains(DOUBLE_QUOTES) || text.contains('‘');
    let mend =
        |letter| if is_quoted_singly || DOUBLE_QUOTES.contains(&letter) { straight(letter) } else { letter };
    is_curled.then(|| text.chars().map(mend).collect())
}

/// A name or a title on one line.
pub fn flat(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'));
    Vec::from_iter(words.map(str::trim).filter(|word| !word.is_empty())).join(" ")
}

impl Fields {
    /// Undoes a word processor's work on the fields that are not names.
    pub(crate) fn straighten(&mut self) {
        for text in [&mut self.fen, &mut self.rules, &mut self.stip, &mut self.language].into_iter().flatten()
        {
            *text = plain(&spaces(std::mem::take(text))).into();
        }
    }
}
