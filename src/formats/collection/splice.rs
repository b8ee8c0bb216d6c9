//! Changing a text in places, with the line ends that it had.

use std::ops::Range;

/// A span of the text, and the new text that replaces it, whose lines end in LF.
pub type Splice = (Range<usize>, String);

/// Where each line is, with its end.
pub fn line_spans(text: &str) -> Vec<Range<usize>> {
    let ends = text.match_indices(['\r', '\n']).filter(|&(place, _)| !text[place..].starts_with("\r\n"));
    let mut start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let spans = ends.map(|(place, _)| place + 1).chain([text.len()]);
    spans.map(|end| std::mem::replace(&mut start, end)..end).filter(|span| !span.is_empty()).collect()
}

/// Inserts whole lines at `place`. If that is inside a line, the line is broken there.
pub fn insertion(text: &str, place: usize, lines: &str) -> Splice {
    let is_in_line =
        !lines.is_empty() && text[..place].ends_with(|last| !matches!(last, '\r' | '\n' | '\u{feff}'));
    (place..place, format!("{}{lines}", if is_in_line { "\n" } else { "" }))
}

/// The text with the splices made. Those at one place keep their order.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut changed, mut done) = (String::new(), 0);
    for (span, new) in splices {
        changed.extend([&text[done..span.start.max(done)], &new.replace('\n', line_end)]);
        done = span.end.max(done);
    }
    changed + &text[done..]
}
