//! The lines that a problem was read from, in which an error is shown.

/// A line of a file.
#[derive(Clone, Debug)]
pub struct SourceLine {
    /// Counted from 1.
    pub number: usize,
    /// All but its end, with every kind of space but the tab made the plain one.
    pub whole: String,
}

impl SourceLine {
    /// The line without the space around it.
    pub fn text(&self) -> &str {
        self.whole.trim()
    }

    /// Whether it is empty or a comment.
    pub fn is_blank(&self) -> bool {
        self.text().is_empty() || self.text().starts_with('#')
    }
}
