//! Cutting a file of Popeye's into problems, and those into words.

use std::collections::VecDeque;

use super::words::{COMMANDS, Directive, LATEX_MEN, TWINNINGS, Word, split};
use super::{Language, Parser};
use crate::formats::text::typography::plain;
use crate::problem::composition::Composition;
use crate::problem::{InputError, SourceLine};
use crate::rules::nearest;

pub const MUST_OPEN: &str = "Popeye's input must open with BeginProblem, AnfangProblem or DebutProbleme";

/// The most words in one problem, and the most bytes.
const MOST_WORDS: usize = 100_000;
const MOST_BYTES: usize = 4 << 20;

/// The language of a file that opens with this line, if it is Popeye's.
pub fn opens_popeye(line: &str) -> Option<Language> {
    Language::opened_by(split(line).next()?)
}

/// Whether a line opens with a command that sets up a problem, or with a misspelling of the first.
pub fn is_command(line: &str) -> bool {
    let word = split(line).next().unwrap_or_default();
    let sets_up = |command| {
        matches!(
            command,
            Directive::Pieces
                | Directive::Forsyth
                | Directive::Stipulation
                | Directive::Option
                | Directive::Condition
        )
    };
    let is_it = |language: Language| {
        language.find(COMMANDS, word).is_some_and(sets_up)
            || nearest(word, [language.word(COMMANDS, Directive::Begin)]).is_some()
    };
    word.len() > 3 && Language::ALL.into_iter().any(is_it)
}

pub struct PopeyeReader {
    pub language: Language,
    /// A problem has been opened, and no `EndProblem` has come since.
    pub is_open: bool,
    /// The line in hand, and how many of its bytes have been read.
    rest: Option<(SourceLine, usize)>,
    /// A limit was passed, so nothing more is read.
    is_ended: bool,
    /// The program stands in for Popeye, so a word that both know has Popeye's meaning.
    pub is_for_popeye: bool,
}

/// One problem's words so far.
#[derive(Default)]
struct Words {
    words: VecDeque<Word>,
    has_twins: bool,
    /// The rows in hand name men for LaTeX: each has a short name, and then free text.
    names_men: bool,
}

impl PopeyeReader {
    pub fn new(language: Language) -> PopeyeReader {
        PopeyeReader { language, is_open: false, rest: None, is_ended: false, is_for_popeye: false }
    }

    /// The next problem. A bad one is refused, and reading goes on after it.
    pub fn next(
        &mut self,
        input: &mut impl Iterator<Item = Result<SourceLine, InputError>>,
    ) -> Option<Result<Composition, InputError>> {
        let (mut words, mut lines, mut bytes) = (Words::default(), Vec::new(), 0);
        while !self.is_ended {
            let (line, start) =
                match self.rest.take().map(Ok).or_else(|| Some(input.next()?.map(|line| (line, 0)))) {
                    Some(Ok(next)) => next,
                    Some(Err(error)) => return Some(Err(error)),
                    None => break,
                };
            let before = words.words.len();
            let end = self.read_line(&line, start, &mut words);
            if words.words.len() > before {
                // A line of many problems is shown only as far as each goes.
                let whole = line.whole[start..end.unwrap_or(line.whole.len())].to_string();
                bytes += whole.len();
                lines.push(SourceLine { whole, ..line });
            }
            if words.words.len() > MOST_WORDS || bytes > MOST_BYTES {
                self.is_ended = true;
                let why = format!("the problem has over {MOST_WORDS} words or {MOST_BYTES} bytes");
                return Some(Err(InputError::new(why).at(Some(line.number))));
            }
            self.rest = end.map(|end| (line, end));
            if end.is_some() && !words.words.is_empty() {
                break;
            }
        }
        let mut parser = Parser::new(self.language, words.words);
        parser.is_ours = !self.is_for_popeye;
        let composition = (!lines.is_empty()).then(|| parser.composition())?;
        Some(Ok(Composition { lines, ..composition }))
    }

    /// Takes the line's words from `start` up to the end of the problem, and says where that came, if it did.
    fn read_line(
        &mut self,
        line: &SourceLine,
        start: usize,
        Words { words, has_twins, names_men }: &mut Words,
    ) -> Option<usize> {
        let mut text = &line.whole[start..];
        while let Some(word) = split(text).next() {
            text = text[text.find(word).unwrap_or(0) + word.len()..].trim_start();
            if let Some(language) = Language::opened_by(word).filter(|_| !self.is_open) {
                (self.language, self.is_open) = (language, true);
                continue;
            }
            let opens_names = word.eq_ignore_ascii_case(LATEX_MEN[self.language as usize]);
            *names_men = opens_names || *names_men && word.len() < 3;
            if *names_men {
                text = if opens_names { text } else { "" };
                continue;
            }
            // Single letters name men, and `rem` in a twin removes one.
            let is_argument = word.len() < 2 || *has_twins && self.language.find(TWINNINGS, word).is_some();
            let mut push = |text: &str| words.push_back(Word { text: text.into(), line: Some(line.number) });
            match self.language.find(COMMANDS, word).filter(|_| !is_argument) {
                Some(command @ (Directive::Next | Directive::End)) => {
                    self.is_open = command == Directive::Next;
                    return Some(line.whole.len() - text.len());
                }
                Some(Directive::Text(_) | Directive::File) => {
                    push(word);
                    push(std::mem::take(&mut text).trim_end());
                }
                command => {
                    *has_twins |= matches!(command, Some(Directive::Twin | Directive::Zero));
                    push(&plain(word));
                }
            }
        }
        None
    }
}
