//! What is printed under a diagram: the stipulation, the number of solutions, options, conditions and twins.
//! Every format but Popeye's may have these in a magazine's words, such as `h#2 duplex b) -bQa6`.

mod twins;

use super::popeye::Parser;
use super::text::typography::plain;
use crate::board::Square;
use crate::problem::caption::without_marks;
use crate::problem::composition::{Composition, Switch};
use crate::problem::intention;
use crate::rules::Stipulation;
pub use twins::FileLetters;

/// Parts of the names of common fairy conditions and men. They only tell a fairy remark from a harmless one: where a
/// condition is expected, every unknown word is refused.
const FAIRY_STEMS: [&str; 40] = [
    "circe",
    "circé",
    "madrasi",
    "andernach",
    "maximum",
    "minimum",
    "längstzüger",
    "kürzestzüger",
    "koeko",
    "köko",
    "patrol",
    "patrouille",
    "take&make",
    "take & make",
    "isardam",
    "sentinel",
    "einstein",
    "annan",
    "chameleon",
    "chamäleon",
    "beamte",
    "functionary",
    "koeniglich",
    "königlich",
    "kamikaze",
    "paralys",
    "transmut",
    "imitator",
    "neutral",
    "gridchess",
    "gitter",
    "cylinder",
    "zylinder",
    "monochrom",
    "hopper",
    "hüpfer",
    "nightrider",
    "nachtreiter",
    "schlagzwang",
    "promonly",
];

/// The words for the numbers from one to six, in English, German and French.
const NUMBERS: [&str; 6] =
    ["one eine une", "two zwei deux", "three drei trois", "four vier quatre", "five fünf cinq", "six sechs"];

const SOLUTIONS: [&str; 5] = ["sol", "lös", "loes", "реш", "opl"];

/// The options that a caption may name among other words.
const SWITCHES: [(&str, Switch); 6] = [
    ("duplex", Switch::Duplex),
    ("halfduplex", Switch::HalfDuplex),
    ("setplay", Switch::SetPlay),
    ("satzspiel", Switch::SetPlay),
    ("*", Switch::SetPlay),
    ("whitetoplay", Switch::WhiteToPlay),
];

/// Parts of the remarks that say who moves or what he may play, as in `Black to move`.
const RIGHTS_STEMS: [&str; 9] =
    ["to move", "to play", "begins", "am zug", "beginnt", "castl", "rochade", "rochier", "en passant"];

pub fn names_fairy_chess(text: &str) -> bool {
    let lower = text.to_lowercase();
    // Many conditions are one word such as `HauntedChess`, and Popeye lists the men of a kind as in `Royal a1 b2`.
    let is_game = |word: &str| {
        ["Chess", "Schach", "Echecs"].iter().any(|end| word.len() > end.len() && word.ends_with(end))
    };
    let words = Vec::from_iter(text.split([' ', ',']).filter(|word| !word.is_empty()));
    let lists_men = matches!(&words[..], [kind, squares @ ..] if kind.len() > 4 && !squares.is_empty()
        && squares.iter().all(|word| word.parse::<Square>().is_ok()));
    lists_men || words.into_iter().any(is_game) || FAIRY_STEMS.iter().any(|stem| lower.contains(stem))
}

/// The stipulation that opens a caption, without spaces, and the rest of the caption. If it opens with none that is
/// known, its first line is taken for one.
pub fn split_stipulation(caption: &str) -> (String, &str) {
    let caption = caption.trim();
    let row = caption.lines().next().unwrap_or_default();
    let joined = |end: usize| plain(&row[..end]).replace(char::is_whitespace, "");
    let is_known = |&end: &usize| without_marks(&joined(end)).0.parse::<Stipulation>().is_ok();
    let is_decimal = |&end: &usize| row[end..].starts_with(",5");
    let ends =
        row.match_indices([' ', '\t', ',', ';', '(']).map(|(end, _)| end).filter(|end| !is_decimal(end));
    match ends.take(4).chain([row.len()]).find(is_known) {
        Some(end) if without_marks(&row[end..]).0.is_empty() => (joined(row.len()), &caption[row.len()..]),
        Some(end) => (joined(end), &caption[end..]),
        None => (plain(row.trim()).into(), &caption[row.len()..]),
    }
}

/// The letter of a twin's mark such as `b)` or `+c)`, and whether it has the plus of a continued twin.
fn mark(word: &str) -> Option<TwinMark> {
    let letter = word.strip_suffix(')')?.trim_start_matches(['+', '(']);
    let is_letter = letter.starts_with(|it: char| it.is_ascii_alphabetic())
        && letter[1..].bytes().all(|it| it.is_ascii_digit());
    is_letter.then(|| (letter.to_lowercase(), word.starts_with('+')))
}

/// A twin's letter, and whether it continues from the twin before.
type TwinMark = (String, bool);

/// A row cut before each twin's mark: what stands before the first, and then each mark with its text.
fn cut_at_marks(row: &str) -> (String, Vec<(TwinMark, String)>) {
    let (mut head, mut twins) = (String::new(), Vec::<(_, String)>::new());
    for word in row.replace(')', ") ").replace(';', "; ").split_whitespace() {
        match mark(word) {
            Some(mark) => twins.push((mark, String::new())),
            None => twins.last_mut().map_or(&mut head, |(_, text)| text).extend([word, " "]),
        }
    }
    (head, twins)
}

/// How many solutions the words at the start of `words` ask for, and how many words those are.
fn count(words: &[&str]) -> Option<(String, usize)> {
    let is_form = |word: &&&str| {
        word.contains('.')
            && intention::count(word).is_ok()
            && word.starts_with(|it: char| it.is_ascii_digit())
            || **word == "+"
    };
    let (form, first) = (words.iter().take_while(is_form).count(), words.first()?.to_lowercase());
    let named = NUMBERS.iter().position(|names| names.split(' ').any(|name| name == first));
    let number = first.parse().ok().or(named.map(|place| place + 1));
    let has_noun =
        words.get(1).is_some_and(|noun| SOLUTIONS.iter().any(|stem| noun.to_lowercase().starts_with(stem)));
    match number.filter(|_| has_noun) {
        Some(number) => Some((number.to_string(), 2)),
        None => (form > 0 && first != "+").then(|| (words[..form].concat(), form)),
    }
}

impl Composition {
    /// Reads a stipulation and whatever follows it.
    pub(in crate::formats) fn add_caption(&mut self, caption: &str, lettering: FileLetters) {
        let (stipulation, rest) = split_stipulation(caption);
        self.diagram.stipulation = Some(stipulation).filter(|text| !text.is_empty());
        self.add_conditions(rest, lettering);
    }

    /// Reads conditions, options and the number of solutions, and any twins that have their marks. A word that is not
    /// known is a fairy condition.
    pub(in crate::formats) fn add_conditions(&mut self, text: &str, lettering: FileLetters) {
        for (head, twins) in text.lines().map(cut_at_marks) {
            for note in head.split(';') {
                let rest = self.follow(note);
                self.add_option(&rest);
            }
            twins
                .into_iter()
                .for_each(|((letter, goes_on), text)| self.add_twin(Some(letter), goes_on, &text, lettering));
        }
    }

    /// Reads twins. One without a mark takes the next letter. An option such as `Duplex` may stand among them.
    pub(in crate::formats) fn add_twins(&mut self, text: &str, lettering: FileLetters) {
        for (head, twins) in text.lines().map(cut_at_marks) {
            for twin in head.split(';') {
                if !self.follow_whole(twin) {
                    self.add_twin(None, false, twin, lettering);
                }
            }
            twins
                .into_iter()
                .for_each(|((letter, goes_on), text)| self.add_twin(Some(letter), goes_on, &text, lettering));
        }
    }

    /// Reads a row that may be part of the task, or may be a mere comment, and says whether it was part of the task.
    pub(in crate::formats) fn add_remark(&mut self, row: &str, lettering: FileLetters) -> bool {
        let (head, twins) = cut_at_marks(row);
        let is_task = names_fairy_chess(row)
            || RIGHTS_STEMS.iter().any(|stem| row.to_lowercase().contains(stem))
            || !twins.is_empty() && Composition::default().follow_whole(&head);
        if is_task {
            self.add_conditions(row, lettering);
        }
        is_task || self.follow_whole(row)
    }

    /// Reads an entry of Olive's `options`: Popeye's options, or else a condition.
    pub(in crate::formats) fn add_option(&mut self, text: &str) {
        if let Err(why) = Parser::of_text(text).options_or_condition(self) {
            self.diagram.refuse(why);
        }
    }

    /// Follows a note if every word of it is known.
    fn follow_whole(&mut self, note: &str) -> bool {
        let mut trial = Composition::default();
        let rest = trial.follow(note);
        trial.add_option(&rest);
        if trial.diagram.refusal.is_none() {
            let rest = self.follow(note);
            self.add_option(&rest);
        }
        trial.diagram.refusal.is_none()
    }

    /// Follows the words of a note that are a magazine's and not Popeye's, and gives back the others.
    fn follow(&mut self, note: &str) -> String {
        let note = plain(note).replace([',', '(', ')'], " ").to_string();
        let (all, mut others) = (Vec::from_iter(note.split_whitespace()), Vec::new());
        let mut words = &all[..];
        while let Some(word) = words.first() {
            let named = |length: usize| {
                let name = words.get(..length)?.concat().to_lowercase().replace('-', "");
                SWITCHES.iter().find(|(other, _)| *other == name).map(|&(_, switch)| (switch, length))
            };
            let counts_men = word.contains('+') && word.split('+').all(|part| part.parse::<u8>().is_ok());
            let length = if let Some((text, length)) = count(words) {
                self.intend(&text);
                length
            } else if let Some((switch, length)) = (1..=3).rev().find_map(named) {
                self.switch_on(switch);
                length
            } else if ["zeroposition", "nullstellung", "zero-position"].contains(&&*word.to_lowercase()) {
                self.is_zero = true;
                1
            } else {
                others.extend((!counts_men && *word != "C+").then_some(*word));
                1
            };
            words = &words[length..];
        }
        others.join(" ")
    }
}
