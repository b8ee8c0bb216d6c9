//! What is wrong with some input, and where.

/// What is wrong with some input.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    id: Option<String>,
    line: Option<usize>,
}

impl InputError {
    pub(crate) fn new(message: impl Into<String>) -> InputError {
        InputError { message: message.into(), id: None, line: None }
    }

    pub(crate) fn at(self, line: Option<usize>) -> InputError {
        InputError { line, ..self }
    }

    pub(crate) fn of(self, id: Option<String>) -> InputError {
        InputError { id, ..self }
    }

    /// The problem's name, if it had one that could be read.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The line of the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}
