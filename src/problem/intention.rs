//! How many solutions a composer intends, and which part of his text is for which twin.

use super::twin::letter;

/// The number of lines in `2`, or in a form such as `2.1.1.1`, which gives the branches at each ply.
pub fn count(text: &str) -> Result<u64, String> {
    let mut branches =
        text.split('.').map(str::trim).filter(|part| !part.is_empty()).map(|part| part.parse::<u64>().ok());
    // A leading 0 stands for the move that is left out when White starts.
    let lines = branches
        .try_fold(1_u64, |lines, branches| lines.checked_mul(branches?.max(u64::from(text.contains('.')))));
    lines.ok_or_else(|| format!("the intended solutions must be a number or such as 2.1.1.1, not `{text}`"))
}

/// The text for each of so many twins. It is cut before `b)`, `c)` and so on, and a twin with no such mark has none.
pub fn sections(text: &str, twins: usize) -> Vec<&str> {
    let (mut sections, mut rest, mut owner) = (vec![""; twins], text, 0);
    for index in 1..twins {
        let mark = letter(index) + ")";
        let opens_word = |start: &usize| *start == 0 || rest[..*start].ends_with([' ', '\n', '\t']);
        let starts =
            rest.match_indices(&mark).map(|(start, _)| start - usize::from(rest[..start].ends_with('+')));
        if let Some(start) = starts.into_iter().find(opens_word) {
            (sections[owner], rest) = rest.split_at(start);
            owner = index;
        }
    }
    sections
        .into_iter()
        .enumerate()
        .map(|(index, section)| if index == owner { rest } else { section })
        .collect()
}
