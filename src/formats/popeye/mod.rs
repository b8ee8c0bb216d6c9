//! Popeye's input: free-form words in English, German or French.

mod parser;
mod words;

use std::collections::VecDeque;

pub use parser::Parser;
pub use words::Language;
use words::{COMMANDS, Command};

use super::InputError;
use super::composition::Composition;
use super::lines::Line;

/// The most words in one problem.
const LONGEST: usize = 100_000;

/// The words of a line. Popeye takes commas and semicolons for spaces.
fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'))
        .filter(|word| !word.is_empty())
}

/// The language of a file that opens with this line, if it is Popeye's.
pub fn opens_popeye(line: &str) -> Option<Language> {
    Language::opened_by(split(line).next()?)
}

/// Cuts a file into problems.
pub struct Reader {
    language: Language,
    /// What is left of the line in hand, with its number.
    rest: Option<Line>,
    /// A problem has been opened, and not yet ended.
    is_open: bool,
}

/// A word, or the whole text that follows a command such as `Author`.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub line: usize,
}

impl Reader {
    pub fn new(language: Language) -> Reader {
        Reader { language, rest: None, is_open: false }
    }

    /// The next problem, with the line on which it starts. A bad one is refused, and reading goes on after it.
    pub fn next(
        &mut self,
        lines: &mut impl Iterator<Item = Result<Line, InputError>>,
    ) -> Option<Result<(Composition, usize), InputError>> {
        let mut words = VecDeque::<Word>::new();
        while let Some(line) = self.rest.take().map(Ok).or_else(|| lines.next()) {
            let line = match line {
                Ok(line) if words.len() <= LONGEST => line,
                Ok(line) => {
                    lines.for_each(drop);
                    return Some(Err(InputError::new(format!("the problem has over {LONGEST} words"))
                        .at(Some(line.number))));
                }
                Err(error) => return Some(Err(error)),
            };
            if self.read_line(line, &mut words) && !words.is_empty() {
                break;
            }
        }
        let line = words.front()?.line;
        Some(Ok((Parser::new(self.language, words).composition(), line)))
    }

    /// Takes the line's words up to the end of the problem, and says whether that came.
    fn read_line(&mut self, line: Line, words: &mut VecDeque<Word>) -> bool {
        let mut text = line.text.as_str();
        while let Some(word) = split(text).next() {
            text = text[text.find(word).unwrap_or(0) + word.len()..].trim_start();
            if let Some(language) = Language::opened_by(word).filter(|_| !self.is_open) {
                (self.language, self.is_open) = (language, true);
                continue;
            }
            // Single letters name men, and `rem` in a twin removes one.
            let is_argument = word.len() < 2 || Parser::is_twinning(self.language, word, words);
            let mut push = |text: &str| words.push_back(Word { text: text.into(), line: line.number });
            match self.language.find(COMMANDS, word).filter(|_| !is_argument) {
                Some(command @ (Command::Next | Command::End)) => {
                    self.is_open = command == Command::Next;
                    self.rest = Some(Line { text: text.into(), ..line });
                    return true;
                }
                Some(Command::Author | Command::Source | Command::Remark) => {
                    push(word);
                    push(std::mem::take(&mut text));
                }
                _ => push(word),
            }
        }
        false
    }
}
