//! The languages that a game score is taken to be in, unless it names one.

pub use crate::problem::Letters;

/// Where a score can be read in several, the first is taken. With more of them, too many words of talk would look
/// like plies.
pub const LANGUAGES: [Letters; 4] = [Letters::ENGLISH, Letters::GERMAN, Letters::FRENCH, Letters::ITALIAN];

/// Whether one of them has this letter.
pub fn is_man(letter: char) -> bool {
    LANGUAGES.iter().any(|language| language.role(letter).is_some())
}

pub fn is_figurine(letter: char) -> bool {
    Letters::figurine(letter).is_some()
}
