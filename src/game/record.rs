//! The record of a game: its tags, plies and result, with marks, comments and variations.

use std::collections::BTreeMap;
use std::{fmt, str::FromStr};

use super::{GameResult, Position};
use crate::board::Ply;
use crate::problem::{InputError, Uci};

/// The deepest nesting of variations. It bounds the recursion of all that walks a record.
pub const DEEPEST_VARIATION: usize = 100;

/// A game with all that was written about it. Every ply in it is legal.
///
/// ```
/// let file = "[White \"Ann\"]\n\n1. e4! 2. e5 d5 (2. d5 dxe4) 1-0";
/// let record = seriatim::read_scores(file.as_bytes(), Default::default()).next().unwrap()?.record;
/// assert_eq!((record.tag("White"), record.plies().count()), (Some("Ann"), 3));
/// assert!(record.to_pgn().ends_with("1. e4 $1 2. e5 d5 (2. d5 dxe4) 1-0\n\n"));
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameRecord {
    pub(crate) start: Position,
    /// PGN's tags, except those that give the rules, the first position and the result.
    pub(crate) tags: BTreeMap<String, String>,
    pub(crate) main: RecordedLine,
    /// What the players say. It is all that shows a resignation or an agreed draw.
    pub(crate) stated_result: GameResult,
}

/// The main line of a game, or a variation.
#[derive(Clone, Debug, Default)]
pub struct RecordedLine {
    /// It stands before the first ply.
    pub comment: Comment,
    pub plies: Vec<RecordedPly>,
}

#[derive(Clone, Debug)]
pub struct RecordedPly {
    pub ply: Ply,
    pub marks: Vec<Mark>,
    pub comment: Comment,
    /// Lines that could have been played instead. Each starts where this ply does, and has a ply at least.
    pub variations: Vec<RecordedLine>,
}

/// Free text, which may be empty. Its words are parted by single spaces, so that it can be wrapped at any of them.
#[derive(Clone, Debug, Default)]
pub struct Comment(String);

/// A judgement of a ply or of the position after it, by its number among PGN's annotation glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub u8);

impl GameRecord {
    /// The game in which these plies are played, or the rule that one of them breaks.
    pub fn played(start: Position, plies: &[Uci]) -> Result<GameRecord, InputError> {
        let mut position = start.clone();
        let legal = |&ply: &Uci| position.legal_ply(ply).inspect(|&ply| position = position.after(ply));
        Ok(GameRecord::of_plies(start, plies.iter().map(legal).collect::<Result<Vec<_>, _>>()?))
    }

    /// The plies must be legal.
    pub(crate) fn of_plies(start: Position, plies: impl IntoIterator<Item = Ply>) -> GameRecord {
        let main = RecordedLine::from_iter(plies);
        GameRecord { start, tags: BTreeMap::new(), main, stated_result: GameResult::Open }
    }

    /// The value of a PGN tag, such as `White` or `Date`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name).map(String::as_str)
    }

    /// The players, or else the event.
    pub fn name(&self) -> Option<String> {
        name_in(&self.tags)
    }

    /// The position before the first ply.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The plies of the main line.
    pub fn plies(&self) -> impl Iterator<Item = Uci> {
        self.main.plies.iter().map(|it| Uci::new(it.ply))
    }

    pub(crate) fn line(&self) -> Vec<Ply> {
        self.main.plies.iter().map(|it| it.ply).collect()
    }

    /// The position after the main line.
    pub fn end(&self) -> Position {
        self.start.after_line(&self.line())
    }

    /// Forgets the result that the score states.
    pub fn drop_result(&mut self) {
        self.stated_result = GameResult::Open;
    }

    /// The result that the score states, or else that of its last position.
    pub fn result(&self) -> GameResult {
        if self.stated_result == GameResult::Open { self.end().result() } else { self.stated_result }
    }
}

/// The name of a game that has these tags.
pub fn name_in(tags: &BTreeMap<String, String>) -> Option<String> {
    let players = Vec::from_iter(["White", "Black"].into_iter().filter_map(|tag| tags.get(tag).cloned()));
    if players.is_empty() { tags.get("Event").cloned() } else { Some(players.join(" - ")) }
}

impl RecordedLine {
    pub fn starts_with(&self, other: &RecordedLine) -> bool {
        self.plies.iter().take(other.plies.len()).map(|it| it.ply).eq(other.plies.iter().map(|it| it.ply))
    }

    /// The comment at the end of the line.
    pub fn last_comment(&mut self) -> &mut Comment {
        self.plies.last_mut().map_or(&mut self.comment, |last| &mut last.comment)
    }
}

impl From<Ply> for RecordedPly {
    fn from(ply: Ply) -> RecordedPly {
        RecordedPly { ply, marks: Vec::new(), comment: Comment::default(), variations: Vec::new() }
    }
}

impl FromIterator<Ply> for RecordedLine {
    fn from_iter<T: IntoIterator<Item = Ply>>(plies: T) -> RecordedLine {
        RecordedLine { comment: Comment::default(), plies: plies.into_iter().map(Into::into).collect() }
    }
}

impl Comment {
    pub fn add(&mut self, text: &str) {
        let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
        for word in words.filter(|word| !word.is_empty()) {
            self.0.extend((!self.0.is_empty()).then_some(' '));
            self.0.push_str(word);
        }
    }

    /// Adds a remark of its own, unless the comment has it already.
    pub fn add_once(&mut self, remark: &str) {
        if !self.0.contains(remark) {
            self.0.extend(self.0.ends_with(char::is_alphanumeric).then_some(';'));
            self.add(remark);
        }
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

/// The signs that people type for marks. The first of each mark is the one that is shown.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 22] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13),
    ("⩲", 14), ("+=", 14), ("+/=", 14), ("⩱", 15), ("=+", 15), ("=/+", 15), ("±", 16), ("+/-", 16),
    ("∓", 17), ("-/+", 17), ("+-", 18), ("-+", 19), ("!!!", 3),
];

impl Mark {
    pub const MISTAKE: Mark = Mark(2);
    pub const BLUNDER: Mark = Mark(4);

    /// Whether it is one of `!`, `?` and their pairs, of which a ply has one at most.
    pub fn judges_ply(self) -> bool {
        (1..=6).contains(&self.0)
    }
}

/// From a sign such as `!?`, or a glyph such as `$5`.
impl FromStr for Mark {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Mark, InputError> {
        let of_sign = SIGNS.iter().find(|(sign, _)| *sign == text).map(|&(_, number)| number);
        let number = of_sign.or_else(|| text.strip_prefix('$')?.parse().ok());
        number.map(Mark).ok_or_else(|| InputError::new(format!("`{text}` is no mark, such as ! or $1")))
    }
}

/// Its sign, or else its glyph.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match SIGNS.iter().find(|&&(_, number)| number == self.0) {
            Some((sign, _)) => f.write_str(sign),
            None => write!(f, "${}", self.0),
        }
    }
}
