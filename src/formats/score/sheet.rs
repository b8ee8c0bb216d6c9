//! The words of a game score: which are numbers, which plies, and which only talk.
//!
//! Among plies, a word that has the shape of one is always taken for one, so a misprint is reported and not skipped.

use std::collections::VecDeque;

use super::language::is_man;
use super::tags::{Variant, tag, variant};
use super::talk::{Sense, is_player, senses};
use super::written::{bare, is_special};
use crate::formats::text::lines::lines;
use crate::formats::text::typography::{plain, requoted};
use crate::problem::fen::is_board;
use crate::problem::{Fields, InputError, SourceLine};

/// One game as it was written.
#[derive(Default)]
pub struct Sheet {
    pub fields: Fields,
    /// PGN's tag, which may or may not be rule words.
    variant: Option<String>,
    /// The tag that makes it a composed problem.
    pub stipulation: Option<String>,
    pub notices: Vec<InputError>,
    pub plies: Vec<ScoreWord>,
    pub first_line: Option<usize>,
    /// The lines that hold its tags and plies.
    pub lines: Vec<SourceLine>,
    players: Vec<String>,
    /// The names of its tags, in lower case.
    tags: Vec<String>,
    has_result: bool,
    /// Its moves have ended, even if there were none.
    is_over: bool,
    /// Its move numbers have colours, as in `W1:`.
    has_colors: bool,
    last_number: Option<usize>,
    /// The last move number, if no ply has followed it yet.
    number: Option<usize>,
}

/// The text of a ply.
pub struct ScoreWord {
    pub text: String,
    pub line: Option<usize>,
    /// The move number that stands just before it.
    pub number: Option<usize>,
}

/// The most plies in one game, the most letters in one, and the deepest nesting of variations.
const LONGEST_GAME: usize = 100_000;
const LONGEST_PLY: usize = 200;
const DEEPEST: usize = 1000;

const RESULTS: [&str; 9] = ["1-0", "0-1", "1:0", "0:1", "1/2-1/2", "1/2:1/2", "1/2", "½-½", "½:½"];

/// No game has one of these tags twice.
const OWN_TAGS: [&str; 5] = ["event", "white", "black", "fen", "stipulation"];

/// Whether a line starts as a score does. A title that opens with a number does too.
pub fn opens_score(line: &str) -> bool {
    let words = split_words(line, &mut false);
    let first = words.first().map_or("", String::as_str);
    !line.split_whitespace().next().is_some_and(is_board)
        && !line.starts_with('{')
        && (split_number(first).0.is_some() || is_ply(first, false))
}

pub fn is_tagged(line: &str) -> bool {
    tag(&plain(line)).is_some()
}

/// The move number that a word starts with, and the rest of it.
pub fn split_number(word: &str) -> (Option<usize>, &str) {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let after = rest.trim_start_matches(['.', ':']);
    match word[..word.len() - rest.len()].parse() {
        Ok(number) if (rest.is_empty() || after.len() < rest.len()) && !is_special(word) => {
            (Some(number), after)
        }
        _ => (None, word.trim_start_matches('.')),
    }
}

/// In the midst of talk, only a word with a square in it is taken for a ply.
pub fn is_ply(word: &str, in_talk: bool) -> bool {
    let letters: Vec<char> = bare(word).chars().collect();
    let is_file = |letter: &char| ('a'..='h').contains(letter);
    let has_square = letters.windows(2).any(|pair| is_file(&pair[0]) && pair[1].is_ascii_digit());
    let is_short = match letters[..] {
        [first, 'x' | ':', _, ..] if letters.len() <= 5 => is_file(&first) || is_man(first),
        [first, last] if is_file(&first) && is_file(&last) => (first as u8).abs_diff(last as u8) == 1,
        [first, last] if is_man(first) && is_file(&last) => true,
        [.., letter, digit] => letters.len() <= 7 && letter.is_alphabetic() && digit.is_ascii_digit(),
        _ => false,
    };
    has_square || is_special(word) && !(in_talk && word == "--") || is_short && !in_talk
}

/// The words of a line, with a man's letter that stands apart joined to his move, as in `N f3`. Otherwise the
/// letter would pass for talk, and the move for a pawn's.
fn join_men(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_letter = |last: &&mut String| {
            let mut letters = split_number(last.rsplit([',', ';', '/']).next().unwrap_or(last)).1.chars();
            letters.next().is_some_and(is_man) && letters.next().is_none()
        };
        let is_move =
            !word.starts_with(char::is_uppercase) && is_ply(word, true) && split_number(word).0.is_none();
        match words.last_mut().filter(is_letter).filter(|_| is_move) {
            Some(letter) => letter.push_str(word),
            None => words.push(word.into()),
        }
    }
    words
}

/// The words of a line, with a plain move number for `W1:` or `Black 2:`, and without glyphs such as `$1`.
fn split_words(text: &str, has_colors: &mut bool) -> Vec<String> {
    let mut words = Vec::<String>::new();
    for whole in join_men(text) {
        if RESULTS.contains(&whole.as_str()) {
            words.push(whole);
            continue;
        }
        for word in whole.split([',', ';', '/']).filter_map(|word| word.split('$').next()) {
            // `B2:e5` may be a bishop's capture.
            let colored = word.strip_prefix(['W', 'B']).map(split_number).filter(|&(number, rest)| {
                number.is_some()
                    && (*has_colors || word.starts_with('W') || rest.is_empty() && word.ends_with([':', '.']))
            });
            *has_colors |= colored.is_some();
            let (number, rest) = colored.unwrap_or_else(|| split_number(word));
            let has_player =
                number.is_some() && word.ends_with([':', '.']) && words.pop_if(|it| is_player(it)).is_some();
            words.push(match number {
                Some(number) if has_player || colored.is_some() => format!("{number}.{rest}"),
                _ => word.into(),
            });
        }
    }
    words
}

/// Reads sheets from lines.
#[derive(Default)]
pub struct Sheets {
    open: Sheet,
    whole: VecDeque<Sheet>,
    /// The line on which a comment in braces opened, and those of the variations in brackets.
    comment: Option<usize>,
    variations: Vec<usize>,
    /// The line before held no ply.
    after_gap: bool,
    /// The first line of talk since the last ply: the title, if a game starts next.
    title: Option<String>,
    /// A limit was passed, so nothing more is read.
    is_ended: bool,
}

impl Sheets {
    pub fn next(
        &mut self,
        lines: &mut impl Iterator<Item = Result<SourceLine, InputError>>,
    ) -> Option<Result<Sheet, InputError>> {
        while self.whole.is_empty() && !self.is_ended {
            let fault = match lines.next() {
                Some(Ok(line)) => {
                    self.read_line(&line);
                    let why = match (self.open.plies.len() > LONGEST_GAME, self.variations.len() > DEEPEST) {
                        (true, _) => format!("the game has over {LONGEST_GAME} plies"),
                        (_, true) => format!("the variations are nested over {DEEPEST} deep"),
                        _ => continue,
                    };
                    *self = Sheets { is_ended: true, ..Sheets::default() };
                    return Some(Err(InputError::new(why).at(Some(line.number))));
                }
                Some(Err(error)) => error,
                None => match self.comment.or(self.variations.first().copied()) {
                    Some(line) => {
                        InputError::new("a comment or variation opens here and is not closed").at(Some(line))
                    }
                    None => {
                        self.close();
                        break;
                    }
                },
            };
            *self = Sheets::default();
            return Some(Err(fault));
        }
        self.whole.pop_front().map(Ok)
    }

    fn close(&mut self) {
        let mut sheet = std::mem::take(&mut self.open);
        // Our own output puts W: or B: before a ply, and elsewhere B: is a bishop's capture.
        if sheet.plies.iter().any(|ply| ply.text.starts_with("W:")) {
            for ply in
                sheet.plies.iter_mut().filter(|ply| ply.text.starts_with("W:") || ply.text.starts_with("B:"))
            {
                ply.text.drain(..2);
            }
        }
        if !sheet.players.is_empty() {
            sheet.fields.id = Some(sheet.players.join(" - "));
        }
        self.whole.extend(sheet.first_line.is_some().then_some(sheet));
    }

    fn read_line(&mut self, line: &SourceLine) {
        let mended = requoted(line.text()).filter(|text| tag(text).is_some());
        let mut text = mended.as_deref().unwrap_or(line.text());
        if self.comment.is_none() && text.starts_with(['#', '%']) {
            return;
        }
        while let Some((name, value, rest)) = tag(text).filter(|_| self.comment.is_none()) {
            self.read_tag(name, value, line.number);
            text = rest;
        }
        let plies = self.open.plies.len();
        let mut in_talk = false;
        let words = split_words(&self.without_comments(&plain(text), line.number), &mut self.open.has_colors);
        let last_number = self.open.last_number.filter(|_| !self.open.has_result);
        for (word, sense) in words.iter().zip(senses(&words, last_number)) {
            if RESULTS.contains(&word.as_str()) {
                self.open.has_result |= !self.open.plies.is_empty();
            } else {
                self.read_word(word, sense, line.number, &mut in_talk);
            }
        }
        self.open.is_over |= !self.open.tags.is_empty() && (text == "*" || RESULTS.contains(&text));
        self.after_gap = self.open.plies.len() == plies;
        if !self.after_gap || line.text().starts_with('[') && self.open.lines.len() < LONGEST_GAME {
            self.open.lines.push(line.clone());
        }
        if !self.after_gap {
            self.title = None;
        } else if in_talk {
            self.title.get_or_insert_with(|| text.into());
        }
    }

    fn read_tag(&mut self, name: &str, value: String, line: usize) {
        let (lower, open) = (name.to_ascii_lowercase(), &self.open);
        let is_repeated = OWN_TAGS.contains(&lower.as_str()) && open.tags.contains(&lower);
        if !open.plies.is_empty() || open.is_over || is_repeated {
            self.close();
        }
        let sheet = &mut self.open;
        sheet.tags.extend((sheet.tags.len() < DEEPEST).then(|| lower.clone()));
        sheet.first_line.get_or_insert(line);
        match lower.as_str() {
            "white" | "black" if value != "?" => sheet.players.push(value),
            "event" if value != "?" => sheet.fields.source = Some(value),
            "variant" => sheet.variant = Some(value),
            "stipulation" | "stip" if !matches!(value.as_str(), "" | "?") => sheet.stipulation = Some(value),
            "rules" => {
                sheet.fields.rules =
                    Some(if let Variant::Rules(words) = variant(&value) { words } else { value });
            }
            name @ ("fen" | "series" | "language") => {
                sheet.fields.named(name).into_iter().for_each(|field| *field = Some(value.clone()));
            }
            _ if value.contains(char::is_alphanumeric) && sheet.fields.ignored.len() < DEEPEST => {
                sheet.fields.ignored.push(name.into())
            }
            _ => {}
        }
    }

    /// The line with a space for each comment and variation. A letter in brackets is a promotion.
    fn without_comments(&mut self, mut text: &str, line: usize) -> String {
        let mut kept = String::new();
        while let Some(letter) = text.chars().next() {
            text = &text[letter.len_utf8()..];
            let mut ahead = text.chars();
            let is_outside = self.variations.is_empty();
            match (letter, ahead.next(), ahead.next()) {
                ('}', ..) => self.comment = None,
                _ if self.comment.is_some() => {}
                ('{', ..) => self.comment = Some(line),
                (';', ..) if !self.open.tags.is_empty() => break,
                ('(', Some(man), Some(')'))
                    if is_outside && is_man(man) && kept.trim_end().ends_with(['1', '8', '=']) =>
                {
                    kept.truncate(kept.trim_end().len());
                    kept.push(man);
                    text = ahead.as_str();
                    continue;
                }
                // A sad face opens nothing.
                ('(', ..) if kept.ends_with(" :") || kept.ends_with(":-") => {}
                ('(' | '[', ..) => self.variations.push(line),
                (')' | ']', ..) => drop(self.variations.pop()),
                _ if is_outside && letter != '*' => {
                    kept.push(letter);
                    continue;
                }
                _ => {}
            }
            kept.push(' ');
        }
        kept
    }

    fn read_word(&mut self, word: &str, sense: Sense, line: usize, in_talk: &mut bool) {
        let (number, rest) = split_number(word);
        let is_title = *in_talk && self.open.plies.is_empty() && (sense != Sense::Play || number.is_some());
        match sense {
            Sense::Play | Sense::Misprint => {}
            Sense::Mention if !is_title && is_ply(rest, true) && self.open.notices.len() < DEEPEST => {
                let ply = rest.trim_end_matches(['?', '!', '.']);
                let notice = InputError::notice(format!("`{ply}` stands in talk, so it is not played"));
                return self.open.notices.push(notice.at(Some(line)));
            }
            _ => return *in_talk |= sense == Sense::Talk,
        }
        // In a title, a number is a move number only if it is the first.
        if let Some(number) =
            number.filter(|&number| !*in_talk || word.contains('.') && (number == 1 || !is_title))
        {
            let starts_again = number == 1 && self.after_gap && self.open.plies.len() > 1;
            if self.open.has_result || starts_again {
                self.close();
            }
            (self.open.number, self.open.last_number, *in_talk) = (Some(number), Some(number), false);
        } else if is_title {
            return;
        }
        if is_ply(rest, *in_talk) || sense == Sense::Misprint {
            if self.open.has_result {
                self.close();
            }
            let sheet = &mut self.open;
            sheet.first_line.get_or_insert(line);
            if sheet.plies.is_empty() {
                sheet.fields.id = self.title.take();
            }
            let text = rest.chars().take(LONGEST_PLY).collect();
            sheet.plies.push(ScoreWord { text, line: Some(line), number: sheet.number.take() });
        }
    }
}

impl Sheet {
    /// Whether a tag gives its position.
    pub fn has_diagram(&self) -> bool {
        self.tags.iter().any(|name| name == "fen")
    }

    /// Takes the rules from the tag `Variant`, unless it has its own. One that is not known is an error, unless the
    /// rules are given elsewhere.
    pub fn take_variant(&mut self, has_rules: bool, may_be_orthodox: bool) -> Result<(), String> {
        let Some(name) = self.variant.as_ref().filter(|_| self.fields.rules.is_none()) else { return Ok(()) };
        match variant(name) {
            Variant::Rules(words) => self.fields.rules = Some(words),
            _ if has_rules => {}
            Variant::Progressive if !may_be_orthodox => {}
            Variant::Orthodox if may_be_orthodox => self.variant = None,
            Variant::Orthodox => {
                return Err(format!(
                    "the variant `{name}` is orthodox chess, so give a stipulation, or --rules poc"
                ));
            }
            _ => return Err(format!("the variant `{name}` is no rule word, so the rules must be given")),
        }
        Ok(())
    }

    /// The sheet of the field `moves`.
    pub fn of_fields(fields: Fields) -> Result<Sheet, InputError> {
        let text = fields.moves.as_deref().unwrap_or_default();
        let (mut sheets, mut lines) = (Sheets::default(), lines(text.as_bytes()));
        let sheet = sheets.next(&mut lines).transpose()?;
        if sheets.next(&mut lines).is_some() {
            return Err(InputError::new("the moves hold more than one game"));
        }
        if sheet.is_none() && text.contains(char::is_alphabetic) {
            return Err(InputError::new(format!("there is no ply in the moves `{text}`")));
        }
        drop(lines);
        let mut sheet = sheet.unwrap_or_default();
        let mut tags = std::mem::replace(&mut sheet.fields, fields);
        for name in ["fen"].into_iter().chain(Fields::NAMES) {
            if let Some((field, tag)) = sheet.fields.named(name).zip(tags.named(name)) {
                *field = tag.take().or(field.take());
            }
        }
        Ok(sheet)
    }
}
