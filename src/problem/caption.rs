//! What stands under a diagram besides the stipulation itself.

use super::InputError;

/// The stipulation without the marks of set play and tries, as in `#2*vv`; and whether it has set play.
pub fn without_marks(caption: &str) -> (&str, bool) {
    let stipulation = caption.trim_end_matches(['*', 'v', 'V', '√', '✓', ' ']);
    (stipulation, caption[stipulation.len()..].contains('*'))
}

/// The notice for an endgame study, which asks for a win or a draw in any number of moves.
pub fn study(caption: &str) -> Option<InputError> {
    let lower = caption.trim().trim_start_matches('(').to_lowercase();
    let is_named = ["win", "draw", "study", "remis", "gain", "nulle"].iter().any(|word| lower.contains(word));
    let is_study = (is_named || lower.starts_with(['+', '=']) && !lower.starts_with("=="))
        && !lower.contains(|letter: char| letter.is_ascii_digit());
    is_study.then(|| {
        InputError::notice(format!("`{caption}` is an endgame study, so it is passed over")).about(caption)
    })
}
