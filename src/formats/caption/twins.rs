//! Twins as magazines and databases print them: `-bQa6`, `+wPh2`, `Kb8→g8`, `sBf6 nach f5`, `a1↔h8`.

use super::{names_fairy_chess, split_stipulation};
use crate::board::{Color, Men, Piece, Role, Square};
use crate::formats::popeye::{Language, Parser};
use crate::formats::text::typography::plain;
use crate::problem::InputError;
use crate::problem::composition::{Composition, MOST_TWINS};
use crate::problem::twin::{Change, Diagram, Twin};
use crate::rules::Stipulation;

/// The letters that a file has for the men. They settle what `B` and `N` are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileLetters {
    /// `B` is the bishop, and `N` the nightrider.
    Popeye,
    /// `B` is the bishop, and `N` the knight.
    Fen,
    /// `B` is the pawn.
    German,
}

// In each list, a sign comes before any that it begins with.
const EXCHANGES: [&str; 5] = ["<-->", "<->", "↔", "tauschen mit", "<>"];
const MOVES: [&str; 12] = ["-->", "->", "→", "==>", "=>", "⇒", "=", ">", "nach", "to", "wird", "en "];
const REMOVALS: [&str; 6] = ["--", "-", "ohne", "without", "sans", "remove"];
const CONTINUATIONS: [&str; 5] = ["continued", "further", "ferner", "weiter", "&"];
const DIAGRAMS: [&str; 4] = ["", "diagram", "diagramm", "diagramme"];

impl Composition {
    /// Adds a twin in Popeye's words or in a magazine's. The twin `a` makes the diagram a zero position, unless it
    /// only says `Diagram`.
    pub(in crate::formats) fn add_twin(
        &mut self,
        letter: Option<String>,
        goes_on: bool,
        text: &str,
        lettering: FileLetters,
    ) {
        let (text, is_first) =
            (plain(text.trim_matches([' ', '\t', '\n', ';', ','])), letter.as_deref() == Some("a"));
        if DIAGRAMS.contains(&&*text.to_lowercase()) && (is_first || letter.is_none()) {
            return;
        }
        self.is_zero |= is_first;
        let fresh = Twin { letter, is_continued: goes_on, ..Twin::default() };
        let (mut twin, mut parser) = (fresh.clone(), Parser::of_text(&text));
        if let Err(as_popeye) = parser.twin(&mut twin).and_then(|()| parser.finish()) {
            let mut printed = fresh;
            match self.read_printed(&mut printed, &text, lettering) {
                Ok(()) if !as_popeye.is_fairy() || lettering != FileLetters::Popeye => twin = printed,
                _ if as_popeye.is_fairy() && parser.finish().is_ok() => {
                    twin.changes.push(Change::Refusal(as_popeye))
                }
                Ok(()) => twin.changes.push(Change::Refusal(as_popeye.insisted_on())),
                Err(why) => {
                    // A text that opens with a word is more likely to be Popeye's, misspelt.
                    let is_words = text.chars().take(4).filter(|it| it.is_alphabetic()).count() == 4;
                    // The text is kept whole, with any word in it that continues the twin before.
                    twin.is_continued = goes_on;
                    twin.words = Some(printed.words.unwrap_or(text.to_string()));
                    twin.changes = vec![Change::Refusal(if is_words && !why.is_fairy() {
                        as_popeye.insisted_on()
                    } else {
                        why
                    })];
                }
            }
        }
        self.notices.extend(parser.notices);
        self.twins.push(twin);
    }

    fn read_printed(&self, twin: &mut Twin, text: &str, lettering: FileLetters) -> Result<(), InputError> {
        let mut signs = Signs { rest: text, lettering };
        twin.is_continued |= signs.eat(&CONTINUATIONS);
        // Past the limit the whole problem is refused, so no time is spent on its twins.
        let earlier =
            (twin.is_continued && self.twins.len() < MOST_TWINS).then(|| self.settings().last()).flatten();
        let mut setting = earlier.unwrap_or_else(|| self.diagram.clone());
        for part in signs.rest.split([',', ';']).flat_map(|part| part.split(" & ")).map(str::trim) {
            let changes = match in_words(part) {
                Some(changes) => changes,
                None if names_fairy_chess(part)
                    && text.starts_with(part)
                    && !part.ends_with(|it: char| it.is_ascii_digit()) =>
                {
                    twin.words = Some(format!("Condition {text}"));
                    return Err(InputError::fairy("fairy condition", text));
                }
                None => {
                    Signs { rest: part, lettering }.changes(setting.clone()).map_err(|why| why.about(part))?
                }
            };
            changes.iter().for_each(|change| _ = setting.change(change));
            twin.changes.extend(changes);
        }
        Ok(())
    }
}

/// The changes of a stipulation, of rule words, or of Popeye's commands with signs among them, as in `Shift a1 => b1`.
fn in_words(text: &str) -> Option<Vec<Change>> {
    let (stipulation, rest) = split_stipulation(text);
    if rest.is_empty() && stipulation.trim_end_matches('*').parse::<Stipulation>().is_ok() {
        return Some(vec![Change::Stipulation(stipulation)]);
    }
    let bare = text.replace(['-', '=', '<', '>', '→', '↔', '⇒', '°'], " ");
    let words = Vec::from_iter(bare.split_whitespace());
    // A mirror's axis is one word.
    let with_axis = format!("{} {}", words.first()?, words[1..].concat());
    let texts =
        [Language::English, Language::German].map(|language| [(language, &bare), (language, &with_axis)]);
    let rules = format!("Condition {text}");
    texts.into_iter().flatten().chain([(Language::English, &rules)]).find_map(|(language, text)| {
        let (mut twin, mut parser) = (Twin::default(), Parser::of_words(language, text));
        parser.twin(&mut twin).and_then(|()| parser.finish()).ok().map(|()| twin.changes)
    })
}

/// A man or a square, of which any part may be left out: `wKa1`, `Ka1`, `a1` or `wK`.
#[derive(Clone, Copy)]
struct Mention {
    color: Option<Color>,
    role: Option<Role>,
    square: Option<Square>,
}

/// The part of a twin that is still to be read.
struct Signs<'a> {
    rest: &'a str,
    lettering: FileLetters,
}

impl Signs<'_> {
    fn eat(&mut self, signs: &[&str]) -> bool {
        let text = self.rest.trim_start();
        let found =
            signs.iter().find(|sign| text.get(..sign.len()).is_some_and(|it| it.eq_ignore_ascii_case(sign)));
        self.rest = &text[found.map_or(0, |sign| sign.len())..];
        found.is_some()
    }

    fn square(&mut self) -> Option<Square> {
        let square = self.rest.get(..2)?.parse().ok()?;
        self.rest = &self.rest[2..];
        Some(square)
    }

    fn mention(&mut self) -> Option<Mention> {
        let long = [(Color::White, "white "), (Color::Black, "black ")]
            .into_iter()
            .find(|(_, word)| self.eat(&[word]));
        let mut letters = self.rest.chars();
        let (first, second) = (letters.next()?, letters.next().filter(char::is_ascii_uppercase));
        let short = second.and("wWbBsS".find(first)).map(|place| (Color::from_white(place < 2), place >= 4));
        self.rest = &self.rest[usize::from(short.is_some())..];
        // A black man's `s` is German and his `b` English, whatever the file has elsewhere.
        let is_german = match short {
            Some((Color::Black, is_german)) => is_german,
            _ => self.lettering == FileLetters::German && long.is_none() || self.rest.contains(" nach "),
        };
        let role = match self.rest.get(..1).filter(|letter| letter.starts_with(char::is_uppercase)) {
            Some("N") if self.lettering != FileLetters::Popeye => Some(Role::Knight),
            Some("B") if is_german => Some(Role::Pawn),
            // Among Popeye's letters, `L` is the locust.
            Some(letter) if !is_german && self.lettering == FileLetters::Popeye => {
                Some(Language::English.role(letter)?)
            }
            Some(letter) => Some(Language::English.role(letter).or(Language::German.role(letter))?),
            None => None,
        };
        self.rest = self.rest[usize::from(role.is_some())..].trim_start();
        let (color, square) = (short.map(|(color, _)| color).or(long.map(|(color, _)| color)), self.square());
        (role.is_some() || square.is_some()).then_some(Mention { color, role, square })
    }

    /// The changes of the whole text, as they are made on `setting`.
    fn changes(mut self, mut setting: Diagram) -> Result<Vec<Change>, InputError> {
        let (text, mut changes) = (self.rest, Vec::new());
        while changes.is_empty() || !self.rest.trim().is_empty() {
            let mut named = Vec::new();
            let more = self.change(&setting.men, &mut named);
            let more = more.ok_or_else(|| {
                format!(
                    "the twin `{text}` is not understood: write it as -bQa6, +wPh2, Ka1->b1 or Move a1 b1"
                )
            })?;
            // Fairy men are not among the men, so a mention of one cannot be checked.
            named.iter().filter(|_| setting.fairy.is_empty()).try_for_each(|man| man.check(&setting.men))?;
            more.iter().for_each(|change| _ = setting.change(change));
            changes.extend(more);
            self.eat(&["and ", "und ", "et "]);
        }
        Ok(changes)
    }

    /// The next change. The men that it says are on the board go into `named`.
    fn change(&mut self, men: &Men, named: &mut Vec<Mention>) -> Option<Vec<Change>> {
        let is_removal = self.eat(&REMOVALS);
        if is_removal || self.eat(&["+", "add"]) {
            let man = self.mention()?;
            let squares =
                Vec::from_iter([man.square?].into_iter().chain(std::iter::from_fn(|| self.square())));
            named.extend(
                squares.iter().filter(|_| is_removal).map(|&square| Mention { square: Some(square), ..man }),
            );
            let change = |square| {
                Some(if is_removal {
                    Change::Remove(square)
                } else {
                    Change::Add(man.role?.of(man.color?), square)
                })
            };
            return squares.into_iter().map(change).collect();
        }
        self.eat(&["move"]);
        let man = self.mention()?;
        let is_joined =
            self.rest.starts_with('-') && self.rest[1..].starts_with(|it| ('a'..='h').contains(&it));
        if self.eat(&EXCHANGES) {
            let other = self.mention()?;
            named.extend([man, other]);
            return Some(vec![Change::Exchange(man.square?, other.square?)]);
        }
        if !(self.eat(&MOVES) || is_joined && self.eat(&["-"])) {
            return Some(vec![Change::Add(man.role?.of(man.color?), man.square?)]);
        }
        let other = self.mention()?;
        let Some(from) = man.square else {
            // Popeye's substitution is for both colours, and one that names a colour is for that colour's men alone.
            let (old, new) = (man.role?, other.role.filter(|_| other.square.is_none())?);
            let Some(color) = man.color.filter(|&color| men.of(!color, old).any()) else {
                return Some(vec![Change::Substitute(old, new)]);
            };
            return Some(
                men.of(color, old).into_iter().map(|square| Change::Add(new.of(color), square)).collect(),
            );
        };
        named.push(man);
        let (old, to) = (men.piece_at(from), other.square.unwrap_or(from));
        let new = old.map(|old| Piece {
            color: other.color.unwrap_or(old.color),
            role: other.role.unwrap_or(old.role),
        });
        Some(match new.filter(|_| new != old) {
            Some(new) => vec![Change::Remove(from), Change::Add(new, to)],
            None => vec![Change::Move(from, to)],
        })
    }
}

impl Mention {
    /// Fails if another man stands on its square.
    fn check(&self, men: &Men) -> Result<(), String> {
        let Some((square, man)) = self.square.and_then(|square| Some((square, men.piece_at(square)?))) else {
            return Ok(());
        };
        // In a twin of a few letters, `B` may be the bishop or the German pawn.
        let fits = |role| {
            role == man.role || [role, man.role].iter().all(|it| matches!(it, Role::Pawn | Role::Bishop))
        };
        if self.color.is_none_or(|color| color == man.color) && self.role.is_none_or(fits) {
            return Ok(());
        }
        let role = ["pawn", "knight", "bishop", "rook", "queen", "king"][man.role as usize - 1];
        Err(format!("the twin names another man on {square}, where a {} {role} stands", man.color))
    }
}
