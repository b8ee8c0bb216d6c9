//! The words of a solution: its plies and move numbers, and what the talk around them makes of them.

use crate::formats::score;
use crate::formats::text::typography::plain;
use crate::problem::Letters;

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
    /// It stands in talk, among the cooks or in another twin's text, so it is not even proofread.
    pub is_mention: bool,
    pub is_set_play: bool,
    /// The move number and the first ply of a threat that stands in brackets after it.
    pub threat: Option<(usize, Vec<Alternative>)>,
}

impl WrittenPly {
    pub fn has_sign(&self, sign: char) -> bool {
        self.choices.iter().any(|choice| choice.signs.contains(sign))
    }

    /// Whether it is marked as a mate or a stalemate.
    pub fn ends_play(&self) -> bool {
        self.has_sign('#') || self.has_sign('=')
    }

    fn disown(&mut self) {
        (self.claim, self.is_mention) = (Assertion::Disowned, true);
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
    SetPlay,
    Threat,
    But,
    Cook,
    Dual,
    Or,
    And,
    /// The man before it goes anywhere.
    Anywhere,
}

/// In the languages of the larger magazines.
const LABELS: [(Label, &str); 11] = [
    (
        Label::Nothing,
        "zz zugzwang waiting wait block tempo blocus blocco bloqueo цугцванг цц ep e.p mate matt mat matto matti мат \
         stalemate patt pat пат check ch model ideal diagram diagramm diagramme etc usw enz play jeu gioco игра",
    ),
    (
        Label::Solution,
        "solution solutions key intention intended lösung lösungen loesung schlüssel clé soluzione решение oplossing \
         sleutel řešení riešenie rozwiązanie solución clave megoldás lösning løsning ratkaisu",
    ),
    (
        Label::Other,
        "try tries not verführung verführungen probespiel nicht essai essais tentativo tentativi ложный ложные \
         попытка попытки verleiding svůdnost zvodnosť złuda ensayo ensayos csábítás förförelse viettelys",
    ),
    (
        Label::SetPlay,
        "set setplay satz satzspiel apparent apparente aparente иллюзорная schijnspel zdánlivá zdanlivé",
    ),
    (
        Label::Threat,
        "threat threats threatens threatening thr droht drohung dr menace minaccia угроза грозит dreigt dreiging \
         hrozí hrozba grozi groźba amenaza fenyeget hot truer uhka uhkaa",
    ),
    (Label::But, "but aber mais ma но maar ale pero mutta"),
    (
        Label::Cook,
        "cook cooks cooked nl nebenlösung nebenlösungen démolition démoli demolizione побочное nevenoplossing \
         vedlejší uboczne demolición mellékmegoldás bilösning sivuratkaisu",
    ),
    (Label::Dual, "dual duals duale дуаль duál duaali"),
    (Label::Or, "or oder ou или nebo lub vagy eller tai"),
    (Label::And, "and und et и"),
    (Label::Anywhere, "any other else moves random bel beliebig"),
];

/// What opens a choice that stood in brackets. No text that is read has it.
const ASIDE: char = '\0';

/// What opens a threat that stood in brackets. No text that is read has this either.
const THREAT: char = '\x01';

const SIGNS: [char; 6] = ['+', '#', '=', '!', '?', '†'];

/// The Cyrillic letters that stand for `#`.
const MATES: [char; 2] = ['х', 'Х'];

/// Whether some language has this letter.
pub fn is_man(letter: char) -> bool {
    Letters::ALL.iter().any(|language| language.role(letter).is_some())
}

fn is_ply(word: &str, in_talk: bool) -> bool {
    score::is_ply(&Letters::transcribed(word), in_talk)
}

/// The first move of the threat that a comment gives, with its number, as one word: `(~ 2.Qa7+ Kb5 3.Sd4#)`.
fn threat(comment: &str) -> Option<String> {
    let is_lead = |word: &&str| label(word) == Some(Label::Threat) || !word.contains(char::is_alphanumeric);
    let mut words = comment.trim_start_matches(['>', '~']).split([' ', ',', '\n']).skip_while(is_lead);
    let (number, first) = split_number(words.next()?).filter(|(number, _)| !number.is_second)?;
    let mut words = [first].into_iter().chain(words).filter(|word| word.contains(char::is_alphanumeric));
    let mut threat = format!(" {THREAT}{}.{}", number.count, words.next().filter(|it| is_ply(it, true))?);
    // After a mate there is no reply, so the plies that follow are further threats.
    for word in words.filter(|_| number.count > 1 && comment.ends_with('#')) {
        let word = split_number(word).filter(|(other, _)| *other == number).map_or(word, |(_, ply)| ply);
        if threat.ends_with('#') && word.ends_with('#') && is_ply(word, true) && !word.contains('.') {
            threat.extend(["/", word]);
        }
    }
    (!comment.contains('?')).then(|| threat + " ")
}

fn label(word: &str) -> Option<Label> {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    LABELS.iter().find(|(_, words)| words.split(' ').any(|known| known == word)).map(|&(label, _)| label)
}

/// What is left of a comment: a doubt, a twin's letter, other choices, a threat, or the word that calls a line a cook.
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
        _ => threat(comment).unwrap_or_default(),
    }
}

/// The text without what stands in brackets of any kind. A round one that is left open ends at a blank row.
/// The tries that stand in brackets are put at the end, a row for each.
fn without_comments(text: &str) -> String {
    let (mut kept, mut comment, mut open) = (String::new(), String::new(), Vec::new());
    let mut tries = String::new();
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
                    let is_promotion = letter == ')' && comment.chars().count() == 1 && is_pawn_home(&kept);
                    if is_promotion && comment.starts_with(is_man) {
                        kept += &std::mem::take(&mut comment);
                    } else if open.is_empty() {
                        let first = comment.split_whitespace().take(2).find(|word| word.contains('?'));
                        let number = split_number(comment.trim_start()).map(|(number, _)| number);
                        if first.is_some() && number == Some(MoveNumber { count: 1, is_second: false }) {
                            tries += &format!("\n\n{comment}");
                        }
                        kept += &gist(&std::mem::take(&mut comment), &kept, &row[place + 1..]);
                    }
                }
                _ if open.is_empty() => kept.push(letter),
                _ => comment.push(letter),
            }
        }
    }
    kept + &tries
}

/// Whether the text ends in a pawn's ply to his last rank, with no promotion yet.
fn is_pawn_home(text: &str) -> bool {
    let word = text.rsplit([' ', '.', '\n', '/']).next().unwrap_or_default();
    word.trim_end_matches('=').ends_with(['1', '8']) && !word.contains(char::is_uppercase)
}

/// The move number that opens a word, and the rest. Of `1-5.` or `1.-5.` it is the last.
fn split_number(word: &str) -> Option<(MoveNumber, &str)> {
    let (digits, rest) = word.split_once('.')?;
    let count = digits.rsplit('-').next()?.parse().ok()?;
    let ply = rest.trim_start_matches(['.', '-']);
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let number = is_number.then_some(MoveNumber { count, is_second: ply.len() < rest.len() })?;
    let (digits, _) = ply.split_once('.').unwrap_or_default();
    let is_range = digits.parse().is_ok_and(|last: usize| last > count);
    if is_range { ply.split_once('.').and(split_number(ply)) } else { Some((number, ply)) }
}

/// One man's run of plies in a series, as a word for each: `1-3.Kb1-c2-d3` or `1.-3.Ka1-b1-c2-d3`. If only its ends are
/// given, as in `1-5.a7-a1=Q`, it becomes its last ply.
fn run(word: &str) -> Option<Vec<String>> {
    let (MoveNumber { count: last, .. }, route) = split_number(word)?;
    let first: usize = word.split(['.', '-']).next()?.parse().ok().filter(|&first| first < last)?;
    let man = &route[..route.find(|letter: char| !is_man(letter) && !"pр".contains(letter))?];
    let squares =
        Vec::from_iter(route[man.len()..].split(['-', '*', ':', 'x', '×']).filter(|it| !it.is_empty()));
    let known = if squares.len() > last - first { squares.len().min(last - first + 1) } else { 1 };
    let ply = |(square, count)| format!("{count}.{man}{square}");
    let is_chain = squares.len() > 1 && squares.iter().all(|square| square.chars().count() > 1);
    is_chain.then(|| squares[squares.len() - known..].iter().zip(last + 1 - known..).map(ply).collect())
}

/// The plies of a word such as `Bc7/Bd6`, `b8/S#` or `b8=Q/R`.
fn choices(word: &str) -> Vec<Alternative> {
    let mut choices = Vec::<Alternative>::new();
    for piece in word.split('/').filter(|piece| !piece.is_empty()) {
        let (is_aside, piece) = (piece.starts_with(ASIDE), piece.trim_start_matches(ASIDE));
        let text = piece.trim_end_matches(|letter| SIGNS.contains(&letter) || MATES.contains(&letter));
        let signs = piece[text.len()..].replace(MATES, "#");
        let mut choice = Alternative { text: text.into(), signs, is_aside };
        if let Some(last) = choices.last().filter(|_| text.chars().count() == 1 && text.starts_with(is_man)) {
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
    let text = plain(text).replace(['‡', '≠'], "#").replace(['"', '\'', '\\', ASIDE, THREAT], " ");
    let text = without_comments(&text).replace([',', ';'], " , ");
    let is_numbered = text.split_whitespace().any(|word| split_number(word).is_some());
    let mut scanner = Scanner { is_numbered, ..Scanner::default() };
    text.lines().for_each(|row| scanner.row(row));
    scanner.plies
}

/// How many solutions a text gives, where its plies cannot be played: as many as it has first moves that are no tries.
/// `is_late` says that they open with `1...`.
pub fn count_openings(text: &str, is_late: bool) -> u64 {
    let mut plies = plies(text);
    let first = Some(MoveNumber { count: 1, is_second: is_late });
    plies.retain(|ply| ply.number == first && ply.claim == Assertion::Play && !ply.has_sign('?'));
    plies.len() as u64
}

#[derive(Default)]
struct Scanner {
    plies: Vec<WrittenPly>,
    is_numbered: bool,
    /// What a heading makes of the plies up to the next blank row, and how many came before it.
    heading: (Assertion, usize),
    /// The text has gone on to a twin that the problem does not have.
    is_past_twin: bool,
    /// A label has announced the set play, and no first move has come since.
    is_set_play: bool,
    /// How many plies came before that label.
    set_start: usize,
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
    /// There has been talk anywhere in the row so far.
    has_talk: bool,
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
        self.is_set_play &= !row.trim().is_empty() || self.plies.len() == self.set_start;
        let is_refutation = self.row.is_refutation;
        self.row = RowState { start: self.plies.len(), is_refutation, ..RowState::default() };
        let words = row.split_whitespace().flat_map(|word| run(word).unwrap_or_else(|| vec![word.into()]));
        let words = Vec::from_iter(words);
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let mut rest = &words[..];
        while let [word, later @ ..] = rest {
            rest = &later[usize::from(self.word(word, later))..];
        }
    }

    /// Says whether it has taken the next word too.
    fn word(&mut self, word: &str, later: &[&str]) -> bool {
        if let Some(threat) = word.strip_prefix(THREAT) {
            let threat = split_number(threat).map(|(number, plies)| (number.count, choices(plies)));
            if let Some(ply) = self.plies.last_mut() {
                ply.threat = threat.filter(|(_, choices)| !choices.is_empty());
            }
            return false;
        }
        let mut word =
            word.strip_prefix('*').inspect(|_| self.label(Label::SetPlay, word, later)).unwrap_or(word);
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
        let is_lone_man =
            word.starts_with(is_man) && Letters::transcribed(&format!("{word}a1")).chars().count() == 3;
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
                || word.chars().count() == 1 => {}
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
                .for_each(|ply| (ply.claim, ply.is_mention) = (ply.claim.max(Assertion::Aside), true));
        }
        (self.row.number, self.row.is_in_talk, self.row.has_talk) = (None, true, true);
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
                (self.heading, self.is_set_play) = Default::default();
                self.row = RowState { start: self.plies.len(), ..RowState::default() };
            }
            Label::SetPlay
                if leads
                    || later.first().is_some_and(|next| next.ends_with(':'))
                    || self.plies.len() == self.row.start && !self.row.has_talk =>
            {
                (self.is_set_play, self.set_start) = (true, self.plies.len())
            }
            Label::Other if is_heading => self.heading = (Assertion::Aside, self.plies.len()),
            Label::Other | Label::SetPlay | Label::Threat => {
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
            Label::Dual => self.last_in_row().into_iter().for_each(WrittenPly::disown),
            Label::Cook if word.eq_ignore_ascii_case("cooked") => {}
            Label::Cook => self.plies[self.row.start..].iter_mut().for_each(WrittenPly::disown),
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
        self.is_set_play &= number != Some(MoveNumber { count: 1, is_second: false })
            || self.plies.len() == self.set_start && !word.contains('!');
        let (is_set_play, opens_row) = (self.is_set_play, self.plies.len() == self.row.start);
        let least = if self.is_past_twin || is_set_play { Assertion::Aside } else { Assertion::Play };
        let claim = self.row.claim.max(self.heading.0).max(least);
        let is_mention = self.row.has_talk || self.is_past_twin || claim == Assertion::Disowned;
        let threat = None;
        self.plies.push(WrittenPly {
            choices,
            number,
            claim,
            opens_row,
            follows_comma,
            is_mention,
            is_set_play,
            threat,
        });
    }
}
