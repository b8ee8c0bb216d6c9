//! How many solutions a composer intends, and which part of his text is for which twin.

use super::InputError;

/// A composer's text, as far as it may be about one problem.
#[derive(Clone, Copy)]
pub struct SolutionText<'a> {
    pub text: &'a str,
    /// It has no mark to say where another twin's solution starts.
    pub is_shared: bool,
}

/// The number of lines in `2`, in a form such as `2.1.1.1`, which gives the branches at each ply, or in a sum of
/// such forms.
pub fn count(text: &str) -> Result<u64, InputError> {
    let lines = |form: &str| {
        let parts = form.split('.').map(str::trim).filter(|part| !part.is_empty());
        // A leading 0 stands for the move that is left out when White starts.
        let mut branches =
            parts.map(|part| Some(part.parse::<u64>().ok()?.max(u64::from(form.contains('.')))));
        branches.next()?.and_then(|first| branches.try_fold(first, |lines, more| lines.checked_mul(more?)))
    };
    // Beside other forms, one that leaves out the first move is the set play's.
    let is_set_play =
        |form: &&str| form.starts_with("0.") && !text.split('+').all(|it| it.trim().starts_with("0."));
    let mut forms = text.split('+').map(str::trim).filter(|form| !is_set_play(form));
    let why = || format!("the intended solutions must be a number or such as 2.1.1.1, not `{text}`");
    forms
        .try_fold(0_u64, |sum, form| sum.checked_add(lines(form)?))
        .ok_or_else(|| InputError::new(why()).about(text))
}

/// Where a twin's section starts: at `b)`, `+b)`, `(B)` or the like, or at `b:` if that opens a row.
fn mark(text: &str, letter: &str) -> Option<usize> {
    let lower = text.to_ascii_lowercase();
    let start = |(place, _): (usize, _)| {
        let before = lower[..place].trim_end_matches('+');
        let (lead, after) = (before.trim_end_matches(['(', '{']), &lower[place + letter.len()..]);
        let opens_row =
            lead.rsplit('\n').next().is_some_and(|row| row.trim_matches([' ', '\t', '"']).is_empty());
        // In the midst of a row, `(B)` is the letter of a theme.
        let stands_alone = opens_row || before.ends_with([' ', '\t']) && text[place..].starts_with(letter);
        (stands_alone && after.starts_with(')') || opens_row && after.starts_with(": ")).then_some(lead.len())
    };
    lower.match_indices(letter).find_map(start)
}

/// The text for the twin of each letter, and whether it is his own. A twin with no mark shares the text before.
pub fn sections<'a>(text: &'a str, letters: &[String]) -> Vec<(SolutionText<'a>, bool)> {
    let (mut starts, mut rest) = (vec![(0, 0)], 0);
    for (index, letter) in letters.iter().enumerate().skip(1) {
        if let Some(start) = mark(&text[rest..], letter) {
            rest += start;
            starts.push((index, rest));
        }
    }
    starts.push((letters.len(), text.len()));
    let share = |pair: &[(usize, usize)]| {
        let ((owner, start), (next, end)) = (pair[0], pair[1]);
        let section = SolutionText { text: &text[start..end], is_shared: next > owner + 1 };
        (owner..next).map(move |index| (section, index == owner))
    };
    starts.windows(2).flat_map(share).collect()
}
