//! A line of play as it was written, before its plies are known to be legal.

use super::tokens::ScoreNumber;
use crate::game::GameResult;
use crate::game::record::{Comment, Mark};

/// The main line of a score, or what stands in a pair of brackets, or a conditional series.
#[derive(Clone, Debug, Default)]
pub struct WrittenLine {
    /// What stands before the first ply.
    pub notes: PlyNotes,
    pub words: Vec<ScoreWord>,
    /// It says what will be played if the opponent goes on in some way.
    pub is_conditional: bool,
}

/// What is written after a ply.
#[derive(Clone, Debug, Default)]
pub struct PlyNotes {
    pub marks: Vec<Mark>,
    pub comment: Comment,
    pub variations: Vec<WrittenLine>,
}

/// The text of a ply.
#[derive(Clone, Debug, Default)]
pub struct ScoreWord {
    pub text: String,
    pub line: Option<usize>,
    /// The move number that stands just before it.
    pub number: Option<ScoreNumber>,
    /// It opens a run of so many plies that may be only talk.
    pub doubt: Option<(Doubt, usize)>,
    pub notes: PlyNotes,
}

/// Why the words alone do not show whether some plies were played. The state of the game then decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// They follow a word such as `and`. They are played if a series is under way.
    Linked,
    /// They follow other talk. They are played if they just complete the series that is under way.
    AfterTalk,
    /// Talk follows them. They are played if they make a whole series, or complete one.
    BeforeTalk,
    /// They follow talk, but have the number that is due, or a label. They are played if the score goes on from them.
    Numbered,
}

/// The parts of which a score is made, in the order in which they are written.
#[derive(Clone, Debug)]
pub enum ScorePart {
    Ply(ScoreWord),
    Mark(Mark),
    /// In braces, or after a semicolon.
    Comment(String),
    /// Text that stands among the plies with nothing to set it off.
    Talk(String),
    /// Plies in such text, which are not played.
    Mention(String),
    Variation(WrittenLine),
    /// A part of the conditional series that was opened last.
    Conditional(Box<ScorePart>),
    Result(GameResult),
}

impl WrittenLine {
    pub fn push(&mut self, part: ScorePart) {
        let notes = self.words.last_mut().map_or(&mut self.notes, |word| &mut word.notes);
        match part {
            ScorePart::Ply(word) => self.words.push(word),
            ScorePart::Mark(mark) => notes.marks.push(mark),
            ScorePart::Comment(text) | ScorePart::Talk(text) | ScorePart::Mention(text) => {
                notes.comment.add(&text)
            }
            ScorePart::Result(result) => notes.comment.add(&result.to_string()),
            ScorePart::Variation(line) => notes.variations.push(line),
            ScorePart::Conditional(part) => {
                match notes.variations.iter_mut().rfind(|line| line.is_conditional) {
                    Some(line) => line.push(*part),
                    None => notes.comment.add(&WrittenLine::of([*part]).text()),
                }
            }
        }
    }

    pub fn of(parts: impl IntoIterator<Item = ScorePart>) -> WrittenLine {
        let mut line = WrittenLine::default();
        parts.into_iter().for_each(|part| line.push(part));
        line
    }

    /// All of it as plain text. What cannot be played is kept so, as a comment.
    pub fn text(&self) -> String {
        format!("{} {}", self.notes.text(), text_of(&self.words)).trim().into()
    }
}

/// Words with their numbers and notes, as plain text.
pub fn text_of(words: &[ScoreWord]) -> String {
    let text = |word: &ScoreWord| {
        let number = word.number.map(|it| format!("{}{}", it.value, if it.continues { "..." } else { "." }));
        [number.unwrap_or_default(), word.text.clone(), word.notes.text()]
    };
    Vec::from_iter(words.iter().flat_map(text).filter(|piece| !piece.is_empty())).join(" ")
}

impl PlyNotes {
    pub fn text(&self) -> String {
        let marks = self.marks.iter().map(|mark| format!("{mark} "));
        let variations = self.variations.iter().map(|line| format!(" ({})", line.text()));
        marks.chain([self.comment.text().into()]).chain(variations).collect()
    }
}
