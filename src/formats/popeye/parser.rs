//! The commands of one Popeye problem. Olive's twins and options are in the same words.

use std::collections::VecDeque;

use super::words::{
    COLORS, COMMANDS, Command, MIRRORS, OPTIONS, ROTATIONS, Switch, TWINNINGS, Table, Transform, Twinning,
};
use super::{Language, Word, split};
use crate::board::{Bitboard, Color, Piece, Rank, Role, Square};
use crate::formats::composition::{Change, Composition, Twin};
use crate::formats::fen::{initial_array, is_number, parse_men};
use crate::rules::{Game, Laws};

pub struct Parser {
    language: Language,
    words: VecDeque<Word>,
}

/// The squares of a list such as `a2b2`.
fn squares(text: &str) -> Option<Vec<Square>> {
    let square = |letters: &[u8]| Square::from_ascii(&letters.to_ascii_lowercase()).ok();
    text.as_bytes().chunks(2).map(square).collect::<Option<Vec<_>>>().filter(|squares| !squares.is_empty())
}

fn fairy(kind: &str, name: &str) -> String {
    format!("the {kind} `{name}` is not supported")
}

impl Parser {
    pub(super) fn new(language: Language, words: VecDeque<Word>) -> Parser {
        Parser { language, words }
    }

    /// A parser of one line in English.
    pub fn of_text(text: &str) -> Parser {
        Parser::new(Language::English, split(text).map(|word| Word { text: word.into(), line: 0 }).collect())
    }

    /// Whether the word is a twin's command, given the words before it.
    pub(super) fn is_twinning(language: Language, word: &str, before: &VecDeque<Word>) -> bool {
        let opens_twin =
            |word: &Word| matches!(language.find(COMMANDS, &word.text), Some(Command::Twin | Command::Zero));
        language.find(TWINNINGS, word).is_some() && before.iter().rev().any(opens_twin)
    }

    fn peek(&self) -> Option<&str> {
        self.words.front().map(|word| word.text.as_str())
    }

    fn word(&mut self, what: &str) -> Result<String, String> {
        self.words.pop_front().map(|word| word.text).ok_or_else(|| format!("{what} is missing"))
    }

    /// Takes the next word if `read` can make something of it.
    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let found = read(self.peek()?)?;
        self.words.pop_front();
        Some(found)
    }

    fn keyword<T: Copy>(&mut self, table: Table<T>) -> Option<T> {
        let language = self.language;
        self.take(|word| language.find(table, word))
    }

    /// Whether the arguments of a command have come to an end.
    fn is_at_keyword(&self) -> bool {
        self.peek().is_none_or(|word| {
            self.language.find(COMMANDS, word).is_some() || self.language.find(TWINNINGS, word).is_some()
        })
    }

    fn expect<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let word = self.word(what)?;
        read(&word).ok_or_else(|| format!("`{word}` is not {what}"))
    }

    fn two_squares(&mut self) -> Result<(Square, Square), String> {
        let mut square = || self.expect("a square", |word| squares(word).filter(|all| all.len() == 1)?.pop());
        Ok((square()?, square()?))
    }

    /// The problem as far as it can be read. What cannot be refuses the diagram, or the twin in which it stands.
    pub(super) fn composition(mut self) -> Composition {
        let mut composition = Composition::default();
        while let Some(line) = self.words.front().map(|word| word.line) {
            if let Err(why) = self.command(&mut composition) {
                let why = format!("{why} (line {line})");
                match composition.twins.last_mut() {
                    Some(twin) => twin.changes.push(Change::Refusal(why)),
                    None => _ = composition.diagram.refusal.get_or_insert(why),
                }
                while self.peek().is_some_and(|word| self.language.find(COMMANDS, word).is_none()) {
                    self.words.pop_front();
                }
            }
        }
        composition
    }

    fn command(&mut self, composition: &mut Composition) -> Result<(), String> {
        let word = self.word("a command")?;
        let command = self
            .language
            .find(COMMANDS, &word)
            .ok_or_else(|| format!("`{word}` is no command that is known here"))?;
        let diagram = &mut composition.diagram;
        match command {
            Command::Author => composition.authors.push(self.word("the author")?),
            Command::Source => composition.sources.push(self.word("the source")?),
            Command::Remark => _ = self.words.pop_front(),
            Command::Twin | Command::Zero => {
                composition.is_zero |= command == Command::Zero;
                composition.twins.push(Twin::default());
                let index = composition.twins.len() - 1;
                self.twin(&mut composition.twins[index])?;
            }
            _ if !composition.twins.is_empty() => return Err(format!("`{word}` must come before the twins")),
            Command::Pieces => self.men()?.into_iter().for_each(|(man, square)| diagram.put(man, square)),
            Command::Forsyth => {
                diagram.men = parse_men(&self.forsyth()?).map_err(|why| format!("bad Forsyth: {why}"))?
            }
            Command::Array => diagram.men = *initial_array(&Laws::ORTHODOX).position.men(),
            Command::Stipulation => diagram.stipulation = Some(self.word("the stipulation")?),
            Command::Condition => diagram.rules = Some(self.condition()?),
            Command::Option => {
                while self.option(composition)? {}
                if let Some(word) = self.peek().filter(|_| !self.is_at_keyword()) {
                    return Err(fairy("option", word));
                }
            }
            _ => return Err(fairy("command", &word)),
        }
        Ok(())
    }

    /// The board with English letters for the men.
    fn forsyth(&mut self) -> Result<String, String> {
        let english = |language: Language, letter: char| match language.role(&letter.to_string()) {
            Some(role) => Ok(role.of(Color::from_white(letter.is_uppercase())).char()),
            None if letter.is_ascii_digit() || letter == '/' => Ok(letter),
            None => Err(fairy("fairy man", &letter.to_string())),
        };
        self.word("the board")?.chars().map(|letter| english(self.language, letter)).collect()
    }

    /// Colours, each followed by its men.
    pub fn men(&mut self) -> Result<Vec<(Piece, Square)>, String> {
        let mut men = Vec::new();
        while let Some(color) = self.keyword(COLORS) {
            let color = color.ok_or("neutral men are not supported")?;
            while let Some(word) = self.peek().filter(|word| self.language.find(COLORS, word).is_none()) {
                // A name has one letter or two, and the squares an even number.
                match word
                    .split_at_checked(2 - word.len() % 2)
                    .and_then(|(name, rest)| Some((name, squares(rest)?)))
                {
                    Some((name, squares)) => {
                        let role = self.language.role(name).ok_or_else(|| fairy("fairy man", name))?;
                        men.extend(squares.into_iter().map(|square| (role.of(color), square)));
                    }
                    None if self.is_at_keyword() => break,
                    None => return Err(format!("`{word}` is no orthodox man with his squares")),
                }
                self.words.pop_front();
            }
        }
        if men.is_empty() { Err("the men must start with a colour".into()) } else { Ok(men) }
    }

    /// Our rule words. Any other condition is refused by name.
    pub fn condition(&mut self) -> Result<String, String> {
        let mut words = vec![self.word("the condition")?];
        while !self.is_at_keyword() {
            words.push(self.word("the condition")?);
        }
        let is_ours = words.iter().all(|word| word.parse::<Game>().is_ok());
        if is_ours { Ok(words.join(",")) } else { Err(fairy("fairy condition", &words.join(" "))) }
    }

    /// Reads an option, if one is next.
    pub fn option(&mut self, composition: &mut Composition) -> Result<bool, String> {
        let Some(option) = self.keyword(OPTIONS) else { return Ok(false) };
        let mut listed = || {
            let mut all = Bitboard::from_iter(self.expect("a list of squares", squares)?);
            all.extend(std::iter::from_fn(|| self.take(squares)).flatten());
            Ok::<_, String>(all)
        };
        match option {
            Switch::SetPlay => composition.set_play = true,
            Switch::Duplex => composition.duplex = true,
            Switch::HalfDuplex => composition.half_duplex = true,
            Switch::WhiteToPlay => composition.white_to_play = true,
            Switch::NoCastling => composition.no_castling |= listed()?,
            // The square passed over may stand alone, or between those of the double step.
            Switch::EnPassant => match listed()? & (Bitboard::from(Rank::Third) | Rank::Sixth) {
                Bitboard::EMPTY => return Err("EnPassant needs a square on rank 3 or 6".into()),
                passed => composition.passed |= passed,
            },
            Switch::Harmless => _ = self.take(|word| is_number(word).then_some(())),
        }
        Ok(true)
    }

    /// Reads the commands of a twin, of which there must be one.
    pub fn twin(&mut self, twin: &mut Twin) -> Result<(), String> {
        while let Some(twinning) = self.keyword(TWINNINGS) {
            let language = self.language;
            let mut named = |what, table: &[(&str, Transform)]| {
                let find = |word: &str| {
                    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|entry| entry.1)
                };
                self.expect(what, find).map(|image| vec![Change::Transform(image)])
            };
            twin.changes.extend(match twinning {
                Twinning::Rotate => named("90, 180 or 270", &ROTATIONS)?,
                Twinning::Mirror => named("an axis such as a1<-->h1", &MIRRORS)?,
                Twinning::Move => self.two_squares().map(|(from, to)| vec![Change::Move(from, to)])?,
                Twinning::Exchange => self.two_squares().map(|(a, b)| vec![Change::Exchange(a, b)])?,
                Twinning::Shift => self.two_squares().map(|(from, to)| vec![Change::Shift(from, to)])?,
                Twinning::Remove => {
                    self.expect("a list of squares", squares)?.into_iter().map(Change::Remove).collect()
                }
                Twinning::Add => {
                    self.men()?.into_iter().map(|(man, square)| Change::Add(man, square)).collect()
                }
                Twinning::Substitute => {
                    let mut role =
                        || -> Result<Role, _> { self.expect("an orthodox man", |name| language.role(name)) };
                    vec![Change::Substitute(role()?, role()?)]
                }
                Twinning::Polish => vec![Change::SwapColors],
                Twinning::Stipulation => vec![Change::Stipulation(self.word("the stipulation")?)],
                Twinning::Condition => vec![Change::Rules(self.condition()?)],
                Twinning::Continued => {
                    twin.is_continued = true;
                    Vec::new()
                }
            });
        }
        match self.peek().filter(|_| !self.is_at_keyword()) {
            Some(word) => Err(format!("`{word}` is no command of a twin")),
            None if twin.changes.is_empty() => Err("the twin changes nothing".into()),
            None => Ok(()),
        }
    }

    /// Fails if any word is left.
    pub fn finish(&self) -> Result<(), String> {
        self.peek().map_or(Ok(()), |word| Err(format!("`{word}` is not understood here")))
    }
}
