//! The lines that a problem was read from, in which an error is shown.

use std::ops::Range;

/// A line of a file.
#[derive(Clone, Debug)]
pub struct SourceLine {
    /// Counted from 1.
    pub number: usize,
    /// The text without the line end. No-break spaces and the like have become plain spaces.
    pub whole: String,
}

impl SourceLine {
    /// The line without the space around it.
    pub fn text(&self) -> &str {
        self.whole.trim()
    }

    /// Where [`SourceLine::text`] stands in the whole line.
    pub fn span(&self) -> Range<usize> {
        let end = self.whole.trim_end().len();
        end - self.text().len()..end
    }

    /// Where `text` first stands from byte `start` on. With `as_word` it must not be part of a longer word.
    pub fn find(&self, text: &str, start: usize, as_word: bool) -> Option<Range<usize>> {
        let stands_alone = |span: &Range<usize>| {
            !self.whole[..span.start].ends_with(char::is_alphanumeric)
                && !self.whole[span.end..].starts_with(char::is_alphanumeric)
        };
        let mut spans =
            self.whole[start..].match_indices(text).map(|(at, _)| start + at..start + at + text.len());
        spans.find(|span| !span.is_empty() && (!as_word || stands_alone(span)))
    }

    /// Whether it is empty or a comment.
    pub fn is_blank(&self) -> bool {
        self.text().is_empty() || self.text().starts_with('#')
    }
}
