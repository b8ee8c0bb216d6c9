//! The words of a solution: its plies and move numbers, and what the talk around them makes of them.

use crate::formats::score::{is_man, is_ply};
use crate::formats::text::typography::plain;

/// So many plies of a text are read, and so many choices for one.
const LONGEST: usize = 5000;
const MOST_CHOICES: usize = 40;

/// What the composer claims for a ply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assertion {
    /// It works.
    #[default]
    Play,
    /// It stands in talk. It is his if it works, and no fault if it does not.
    Aside,
    /// It is a try or a cook.
    Disowned,
}

/// Such as `2.` or `2...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber {
    pub count: usize,
    pub is_second: bool,
}

/// One of the plies in `Bc7/Bd6`.
pub struct Alternative {
    pub text: String,
    pub signs: String,
    /// It stood in brackets, as in `Sd4(g5)`, so it may be no more than a comment.
    pub is_aside: bool,
}

/// A ply as it was written, or several that stand in one place.
#[derive(Default)]
pub struct WrittenPly {
    pub choices: Vec<Alternative>,
    pub number: Option<MoveNumber>,
    pub claim: Assertion,
    /// It is the first on its row of the text.
    pub opens_row: bool,
    pub follows_comma: bool,
}

impl WrittenPly {
    pub fn has_sign(&self, sign: char) -> bool {
        self.choices.iter().any(|choice| choice.signs.contains(sign))
    }

    /// Whether it is marked as a mate or a stalemate.
    pub fn ends_play(&self) -> bool {
        self.has_sign('#') || self.has_sign('=')
    }

    pub fn add(&mut self, choices: Vec<Alternative>) {
        self.choices.extend(choices);
        self.choices.truncate(MOST_CHOICES);
    }
}

/// What a word of talk does to the plies around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Nothing,
    Solution,
    /// What follows is not the solution's own play.
    Other,
    Threat,
    But,
    Cook,
    Dual,
    Or,
    And,
    /// The man before it goes anywhere.
    Anywhere,
}

/// In English, German, French, Italian and Russian.
const LABELS: [(Label, &str); 10] = [
    (
        Label::Nothing,
        "zz zugzwang waiting wait block tempo blocus blocco цугцванг ep e.p mate matt mat matto stalemate patt pat \
         check ch model ideal diagram diagramm diagramme etc usw",
    ),
    (
        Label::Solution,
        "solution solutions key intention intended lösung lösungen loesung schlüssel clé soluzione решение",
    ),
    (
        Label::Other,
        "try tries set setplay not verführung verführungen probespiel satz satzspiel nicht essai essais apparent \
         tentativo tentativi ложный ложные иллюзорная",
    ),
    (Label::Threat, "threat threats threatens threatening thr droht drohung dr menace minaccia угроза"),
    (Label::But, "but aber mais ma но"),
    (Label::Cook, "cook cooks cooked nl nebenlösung nebenlösungen démolition démoli demolizione побочное"),
    (Label::Dual, "dual duals duale дуаль"),
    (Label::Or, "or oder ou или"),
    (Label::And, "and und et и"),
    (Label::Anywhere, "any other else moves random bel beliebig"),
];

/// What opens a choice that stood in brackets. No text that is read has it.
const ASIDE: char = '\0';

const SIGNS: [char; 6] = ['+', '#', '=', '!', '?', '†'];

fn label(word: &str) -> Option<Label> {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    LABELS.iter().find(|(_, words)| words.split(' ').any(|known| known == word)).map(|&(label, _)| label)
}

/// What is left of a comment: a doubt, a twin's letter, other choices, or the word that calls a line a cook.
fn gist(comment: &str, before: &str, after: &str) -> String {
    let comment = comment.trim();
    let listed =
        comment.split([' ', ',', '/']).filter(|word| !word.is_empty() && label(word) != Some(Label::Or));
    let is_choice = |word: &str| is_ply(word, true) && !word.contains(['.', '?']) && word.len() < 10;
    let follows_ply = before.split_whitespace().last().is_some_and(|word| is_ply(word, true))
        && (!before.ends_with([' ', '\n']) || comment.starts_with("or "))
        && (!comment.contains('#') || before.trim_end().ends_with('#'));
    let is_inside = after.starts_with(|next: char| next.is_alphanumeric() || "-*:".contains(next));
    if follows_ply && !is_inside && listed.clone().all(is_choice) {
        return listed.map(|word| format!("/{ASIDE}{word}")).collect();
    }
    let is_letter = comment.chars().count() == 1 && comment.starts_with(char::is_alphabetic);
    match label(comment) {
        Some(Label::Cook | Label::Dual) => format!(" {comment} "),
        _ if comment == "?" => comment.into(),
        _ if is_letter && before.rsplit('\n').next().is_some_and(|row| row.trim().is_empty()) => {
            format!("{comment}) ")
        }
        _ => String::new(),
    }
}

/// The text without what stands in brackets of any kind. A round one that is left open ends at a blank row.
fn without_comments(text: &str) -> String {
    let (mut kept, mut comment, mut open) = (String::new(), String::new(), Vec::new());
    for row in text.lines() {
        if row.trim().is_empty() && !open.contains(&'{') {
            open.clear();
            comment.clear();
        }
        for (place, letter) in row.char_indices().chain([(row.len(), '\n')]) {
            match letter {
                '(' | '[' if open.contains(&'{') => {}
                '(' | '[' | '{' => open.push(letter),
                ')' | ']' if open.last() == Some(&'{') => {}
                ')' | ']' | '}' if !open.is_empty() => {
                    open.pop();
                    let is_promotion = letter == ')' && comment.len() == 1 && is_pawn_home(&kept);
                    if is_promotion && comment.starts_with(is_man) {
                        kept += &std::mem::take(&mut comment);
                    } else if open.is_empty() {
                        kept += &gist(&std::mem::take(&mut comment), &kept, &row[place + 1..]);
                    }
                }
                _ if open.is_empty() => kept.push(letter),
                _ => comment.push(letter),
            }
        }
    }
    kept
}

/// Whether the text ends in a pawn's ply to his last rank, with no promotion yet.
fn is_pawn_home(text: &str) -> bool {
    let word = text.rsplit([' ', '.', '\n', '/']).next().unwrap_or_default();
    word.trim_end_matches('=').ends_with(['1', '8']) && !word.contains(char::is_uppercase)
}

/// The move number that opens a word, and the rest. Of `1-5.` it is the last.
fn split_number(word: &str) -> Option<(MoveNumber, &str)> {
    let (digits, rest) = word.split_once('.')?;
    let count = digits.rsplit('-').next()?.parse().ok()?;
    let ply = rest.trim_start_matches(['.', '-']);
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    is_number.then_some((MoveNumber { count, is_second: ply.len() < rest.len() }, ply))
}

/// The plies of a word such as `Bc7/Bd6`, `b8/S#` or `b8=Q/R`.
fn choices(word: &str) -> Vec<Alternative> {
    let mut choices = Vec::<Alternative>::new();
    for piece in word.split('/').filter(|piece| !piece.is_empty()) {
        let (is_aside, piece) = (piece.starts_with(ASIDE), piece.trim_start_matches(ASIDE));
        let text = piece.trim_end_matches(SIGNS);
        let mut choice = Alternative { text: text.into(), signs: piece[text.len()..].into(), is_aside };
        if let Some(last) = choices.last().filter(|_| text.len() == 1 && text.starts_with(is_man)) {
            choice.text = format!("{}{text}", last.text.trim_end_matches(is_man));
            choices.pop_if(|last| is_pawn_home(&last.text));
        }
        choices.push(choice);
    }
    choices.truncate(MOST_CHOICES);
    choices
}

/// The plies of a text, in their order.
pub fn plies(text: &str) -> Vec<WrittenPly> {
    let text = plain(text).replace(['‡', '≠'], "#").replace(['"', '\'', '\\', ASIDE], " ");
    let text = without_comments(&text).replace([',', ';'], " , ");
    let is_numbered = text.split_whitespace().any(|word| split_number(word).is_some());
    let mut scanner = Scanner { is_numbered, ..Scanner::default() };
    text.lines().for_each(|row| scanner.row(row));
    scanner.plies
}

#[derive(Default)]
struct Scanner {
    plies: Vec<WrittenPly>,
    is_numbered: bool,
    /// What a heading makes of the plies up to the next blank row, and how many came before it.
    heading: (Assertion, usize),
    /// The text has gone on to a twin that the problem does not have.
    is_past_twin: bool,
    row: RowState,
}

/// What holds to the end of a row.
#[derive(Default)]
struct RowState {
    /// How many plies came before it.
    start: usize,
    claim: Assertion,
    number: Option<MoveNumber>,
    /// There has been talk since the last move number.
    is_in_talk: bool,
    follows_comma: bool,
    /// The next ply is another choice for the last.
    is_choice: bool,
    is_refutation: bool,
}

impl Scanner {
    fn row(&mut self, row: &str) {
        if row.trim().is_empty() && self.plies.len() > self.heading.1 {
            self.heading = Default::default();
        }
        let is_refutation = self.row.is_refutation;
        self.row = RowState { start: self.plies.len(), is_refutation, ..RowState::default() };
        let words = Vec::from_iter(row.split_whitespace());
        let mut rest = &words[..];
        while let [word, later @ ..] = rest {
            rest = &later[usize::from(self.word(word, later))..];
        }
    }

    /// Says whether it has taken the next word too.
    fn word(&mut self, word: &str, later: &[&str]) -> bool {
        let mut word = word.strip_prefix('*').inspect(|_| self.doubt(Assertion::Aside)).unwrap_or(word);
        if let Some((number, rest)) = split_number(word) {
            (self.row.number, self.row.is_in_talk, word) = (Some(number), false, rest);
        } else if word.starts_with("..") || word.chars().all(|letter| matches!(letter, '-' | '.')) {
            let last = self.plies.iter().rev().find_map(|ply| ply.number).filter(|_| word.starts_with(".."));
            self.row.number = self.row.number.or(last).map(|number| MoveNumber { is_second: true, ..number });
            word = word.trim_start_matches(['.', '-']);
        }
        if let Some(more) = word.strip_prefix('/').filter(|more| !more.is_empty()) {
            (self.row.is_choice, word) = (true, more);
        }
        let next = later.first().copied().unwrap_or_default();
        let is_lone_man = word.chars().count() == 1 && word.starts_with(is_man);
        if is_lone_man && (next.starts_with('~') || label(next) == Some(Label::Anywhere)) {
            self.ply(&format!("{word}~"));
            return true;
        }
        if is_lone_man
            && self.row.number.is_some()
            && next.starts_with(char::is_lowercase)
            && is_ply(next, true)
        {
            self.ply(&format!("{word}{next}"));
            return true;
        }
        let is_plain_word = word.chars().filter(|letter| letter.is_alphabetic()).count() > 3
            && !word.contains(|letter: char| letter.is_ascii_digit());
        match label(word) {
            _ if word == "," => self.row.follows_comma = true,
            _ if word == "/" => self.row.is_choice = true,
            _ if word.ends_with(')') => self.mark(word),
            _ if word.contains('>') && !word.contains(char::is_alphanumeric) => self.doubt(Assertion::Aside),
            Some(Label::Anywhere) if !self.row.is_in_talk => self.ply("~"),
            Some(label) => self.label(label, word, later),
            None if word.contains('~')
                || is_ply(word.split('/').next().unwrap_or(word), self.row.is_in_talk) =>
            {
                self.ply(word)
            }
            None if !word.contains(char::is_alphabetic) => self.signs(word),
            None if self.row.number.is_some() && !is_plain_word => self.ply(word),
            // The letter of a theme, or the number of a solution.
            None if word.trim_end_matches(['.', ':']).chars().all(|it| "IVX".contains(it))
                || word.len() == 1 => {}
            None => self.talk(),
        }
        false
    }

    fn last_in_row(&mut self) -> Option<&mut WrittenPly> {
        self.plies[self.row.start..].last_mut()
    }

    fn doubt(&mut self, claim: Assertion) {
        self.row.claim = self.row.claim.max(claim);
    }

    fn signs(&mut self, word: &str) {
        let signs = match word {
            "$1" | "$3" => "!",
            "$2" | "$4" | "$5" | "$6" => "?",
            _ if word.chars().all(|letter| SIGNS.contains(&letter)) => word,
            _ => "",
        };
        if let Some(choice) = self.plies.last_mut().and_then(|ply| ply.choices.last_mut()) {
            choice.signs += signs;
        }
    }

    /// A twin's letter, or the number of a solution.
    fn mark(&mut self, word: &str) {
        let letter = word.trim_matches(['+', ')']).to_ascii_lowercase();
        self.is_past_twin |= !self.plies.is_empty() && letter.len() == 1 && ("b"..="h").contains(&&*letter);
        self.row.is_in_talk = self.is_numbered;
    }

    /// Plies that run on into talk, with no sign to close them, are part of the sentence.
    fn talk(&mut self) {
        let is_open = self.last_in_row().is_some_and(|last| !last.ends_play() && !last.has_sign('!'));
        if is_open && !self.row.is_in_talk {
            self.plies[self.row.start..]
                .iter_mut()
                .for_each(|ply| ply.claim = ply.claim.max(Assertion::Aside));
        }
        (self.row.number, self.row.is_in_talk) = (None, true);
        self.doubt(Assertion::Aside);
    }

    fn label(&mut self, label: Label, word: &str, later: &[&str]) {
        let is_heading =
            self.plies.len() == self.row.start && !later.iter().any(|it| split_number(it).is_some());
        let leads =
            word.ends_with(':') || later.first().is_some_and(|&it| it == "by" || split_number(it).is_some());
        match label {
            Label::Nothing => self.signs(&word[word.trim_end_matches(SIGNS).len()..]),
            Label::Solution => {
                self.heading = Default::default();
                self.row = RowState { start: self.plies.len(), ..RowState::default() };
            }
            Label::Other if is_heading => self.heading = (Assertion::Aside, self.plies.len()),
            Label::Other | Label::Threat => {
                self.row.is_in_talk = true;
                self.doubt(Assertion::Aside);
            }
            Label::But => self.row.is_refutation = true,
            // As in `no cook` and `dual avoidance`.
            Label::Cook | Label::Dual if !leads && (self.row.is_in_talk || !later.is_empty()) => self.talk(),
            Label::Dual if leads && !is_heading => self.doubt(Assertion::Disowned),
            Label::Cook | Label::Dual if leads || is_heading => {
                self.heading = (Assertion::Disowned, self.plies.len())
            }
            Label::Dual => self.last_in_row().into_iter().for_each(|ply| ply.claim = Assertion::Disowned),
            Label::Cook if word.eq_ignore_ascii_case("cooked") => {}
            Label::Cook => {
                self.plies[self.row.start..].iter_mut().for_each(|ply| ply.claim = Assertion::Disowned)
            }
            Label::Or => self.row.is_choice = true,
            Label::And
                if later.first().is_some_and(|next| next.ends_with(['#', '=']))
                    && self.last_in_row().is_some_and(|last| last.ends_play()) =>
            {
                self.row.is_choice = true
            }
            Label::And | Label::Anywhere => self.talk(),
        }
    }

    fn ply(&mut self, word: &str) {
        let (mut choices, number) = (choices(word), self.row.number.take());
        let [is_choice, follows_comma, is_refutation] =
            [&mut self.row.is_choice, &mut self.row.follows_comma, &mut self.row.is_refutation]
                .map(std::mem::take);
        let is_talk = number.is_none() && self.row.is_in_talk && self.is_numbered;
        if is_talk || choices.is_empty() || self.plies.len() == LONGEST {
            return;
        }
        self.row.is_choice = word.ends_with('/');
        if let Some(last) = self.last_in_row().filter(|_| is_choice && number.is_none()) {
            return last.add(choices);
        }
        if is_refutation {
            choices[0].signs.push('!');
            self.doubt(Assertion::Aside);
        }
        let claim = self.row.claim.max(self.heading.0).max(if self.is_past_twin {
            Assertion::Aside
        } else {
            Assertion::Play
        });
        let opens_row = self.plies.len() == self.row.start;
        self.plies.push(WrittenPly { choices, number, claim, opens_row, follows_comma });
    }
}
