//! The commands of one Popeye problem. Olive's twins and options are in the same words.

use std::collections::VecDeque;

use super::Language;
use super::words::{COLORS, COMMANDS, Directive, Keywords, OPTIONS, TWINNINGS, Twinning, Word, split};
use super::writer::note_of;
use crate::board::{Bitboard, Color, Men, Piece, Rank, Role, Square};
use crate::formats::text::typography::plain;
use crate::problem::InputError;
use crate::problem::composition::{Composition, Credit, Switch};
use crate::problem::fen::{initial_array, is_number};
use crate::problem::twin::{Change, MIRRORS, ROTATIONS, Transform, Twin};
use crate::rules::{Game, Laws, RULE_WORDS, Restrictions, RuleWord, suggestion};

pub struct Parser {
    language: Language,
    words: VecDeque<Word>,
    /// What it has overruled in twins, as Popeye would.
    pub notices: Vec<InputError>,
}

/// The squares of a list such as `a2b2`.
fn squares(text: &str) -> Option<Vec<Square>> {
    let square = |letters: &[u8]| Square::from_ascii(&letters.to_ascii_lowercase()).ok();
    text.as_bytes().chunks(2).map(square).collect::<Option<Vec<_>>>().filter(|squares| !squares.is_empty())
}

fn fairy(kind: &str, name: &str, hint: &str) -> InputError {
    InputError::new(format!("the {kind} `{name}` is not supported{hint}")).about(name)
}

/// The error that `word` is something that it should not be.
fn wrong(word: &str, what: &str) -> InputError {
    InputError::new(format!("`{word}` {what}")).about(word)
}

impl Parser {
    pub(super) fn new(language: Language, words: VecDeque<Word>) -> Parser {
        Parser { language, words, notices: Vec::new() }
    }

    /// A parser of one line in English.
    pub fn of_text(text: &str) -> Parser {
        let word = |word: &str| Word { text: word.into(), line: None };
        Parser::new(Language::English, split(&plain(text)).map(word).collect())
    }

    fn peek(&self) -> Option<&str> {
        self.words.front().map(|word| word.text.as_str())
    }

    fn word(&mut self, what: &str) -> Result<String, InputError> {
        self.words.pop_front().map(|word| word.text).ok_or_else(|| format!("{what} is missing").into())
    }

    /// Takes the next word if `read` can make something of it.
    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let found = read(self.peek()?)?;
        self.words.pop_front();
        Some(found)
    }

    fn keyword<T: Copy + PartialEq>(&mut self, table: Keywords<T>) -> Option<T> {
        let language = self.language;
        self.take(|word| language.find(table, word))
    }

    /// Whether the arguments of a command have come to an end.
    fn is_at_keyword(&self) -> bool {
        self.peek().is_none_or(|word| {
            self.language.find(COMMANDS, word).is_some() || self.language.find(TWINNINGS, word).is_some()
        })
    }

    fn expect<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, InputError> {
        let word = self.word(what)?;
        read(&word).ok_or_else(|| wrong(&word, &format!("is not {what}")))
    }

    fn two_squares(&mut self) -> Result<(Square, Square), InputError> {
        let mut square = || self.expect("a square", |word| squares(word).filter(|all| all.len() == 1)?.pop());
        Ok((square()?, square()?))
    }

    /// The problem as far as it can be read. What cannot be refuses the diagram, or the twin in which it stands.
    pub fn composition(mut self) -> Composition {
        let mut composition = Composition::default();
        while let Some(line) = self.words.front().map(|word| word.line) {
            if let Err(why) = self.command(&mut composition) {
                let why = why.at(line);
                match composition.twins.last_mut() {
                    Some(twin) => twin.changes.push(Change::Refusal(why)),
                    None => _ = composition.diagram.refusal.get_or_insert(why),
                }
                while self.peek().is_some_and(|word| self.language.find(COMMANDS, word).is_none()) {
                    self.words.pop_front();
                }
            }
        }
        composition.notices.extend(self.notices);
        composition
    }

    fn command(&mut self, composition: &mut Composition) -> Result<(), InputError> {
        let (line, word) = (self.words.front().and_then(|word| word.line), self.word("a command")?);
        let command = self.language.find(COMMANDS, &word).ok_or_else(|| {
            wrong(
                &word,
                &format!("is no command that is known here{}", self.language.suggestion(COMMANDS, &word)),
            )
        })?;
        let diagram = &mut composition.diagram;
        match command {
            Directive::Text(kind) => {
                let text = self.word("the text")?;
                match note_of(&text, composition).filter(|_| kind == Credit::Remark) {
                    Some((Some(note), more)) => note.extend(["\n", more]),
                    Some((none, note)) => *none = Some(note.into()),
                    None => composition.credits.push((kind, text)),
                }
            }
            Directive::File => _ = self.words.pop_front(),
            Directive::Twin | Directive::Zero => {
                composition.is_zero |= command == Directive::Zero;
                composition.twins.push(Twin { line, ..Twin::default() });
                let index = composition.twins.len() - 1;
                self.twin(&mut composition.twins[index])?;
            }
            _ if !composition.twins.is_empty() => return Err(wrong(&word, "must come before the twins")),
            Directive::Pieces => {
                self.men()?.into_iter().for_each(|(man, square)| composition.put(man, square))
            }
            Directive::Forsyth => {
                self.forsyth()?.iter().for_each(|(square, man)| composition.put(man, square))
            }
            Directive::Array => diagram.men = *initial_array(&Laws::ORTHODOX).position.men(),
            Directive::Stipulation => diagram.stipulation = Some(self.stipulation()?),
            Directive::Condition => diagram.rules = Some(self.condition()?),
            Directive::Option => {
                while self.option(composition)? {}
                if let Some(word) = self.peek().filter(|_| !self.is_at_keyword()) {
                    return Err(fairy("option", word, &self.hint(OPTIONS, word)));
                }
            }
            _ => return Err(fairy("command", &word, "")),
        }
        Ok(())
    }

    /// The keyword that a misspelt argument may be: one of the table's, or the next command.
    fn hint<T>(&self, table: Keywords<T>, word: &str) -> String {
        let hint = self.language.suggestion(table, word);
        if hint.is_empty() { self.language.suggestion(COMMANDS, word) } else { hint }
    }

    /// Its number of moves may stand apart.
    fn stipulation(&mut self) -> Result<String, InputError> {
        let text = self.word("the stipulation")?;
        // The digit that ends `ser-zb8` is its square's.
        let has_length = text.ends_with(|c: char| c.is_ascii_digit())
            && !matches!(text.to_lowercase().as_bytes(), [.., b'z', b'a'..=b'h', _]);
        let is_length = |word: &str| !has_length && word.starts_with(|c: char| c.is_ascii_digit());
        let length = self.take(|word| is_length(word).then(|| word.to_string()));
        // The comma of `h#2,5` has parted it.
        let half = self.take(|word| (word.trim_end_matches('*') == "5").then(|| format!(".{word}")));
        Ok(text + &length.unwrap_or_default() + &half.unwrap_or_default())
    }

    /// A board in which one number may stand for several empty ranks, a sign may give a man's colour, and the empty
    /// squares at the end may be left out.
    fn forsyth(&mut self) -> Result<Men, InputError> {
        let (board, mut men, mut filled) = (self.word("the board")?, Men::default(), 0_usize);
        let rows = Vec::from_iter(board.split('/').filter(|row| !row.is_empty()));
        // With all its eight ranks each digit is a number, as in `11k11111`.
        let is_one_word = |a: &char, b: &char| match a {
            '+' | '-' | '=' | '.' => true,
            _ => rows.len() < 8 && a.is_ascii_digit() && b.is_ascii_digit(),
        };
        for (place, row) in (1..).zip(&rows) {
            let (letters, before) = (Vec::from_iter(row.chars()), filled);
            for text in letters.chunk_by(is_one_word).map(String::from_iter) {
                if is_number(&text) {
                    filled += text.parse::<u8>().map_or(usize::from(u8::MAX), usize::from);
                    continue;
                }
                let name = text.strip_prefix(['+', '-']).unwrap_or(&text);
                let role =
                    self.language.role(name).ok_or_else(|| fairy("fairy man", &text, "").about(&board))?;
                let color =
                    Color::from_white(text.starts_with(|first: char| first == '+' || first.is_uppercase()));
                if let Some(square) = Square::ALL.get(filled) {
                    men.toggle(role.of(color), square.flip_vertical());
                }
                filled += 1;
            }
            if filled % 8 != 0 && place < rows.len() {
                return Err(wrong(row, &format!("has {} squares, and a rank has 8", filled - before))
                    .under("bad Forsyth"));
            }
        }
        if filled <= 64 {
            Ok(men)
        } else {
            Err(wrong(&board, &format!("has {filled} squares, and not 64")).under("bad Forsyth"))
        }
    }

    /// Colours, each followed by its men.
    pub fn men(&mut self) -> Result<Vec<(Piece, Square)>, InputError> {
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
                        let role = self
                            .language
                            .role(name)
                            .ok_or_else(|| fairy("fairy man", name, "").about(word))?;
                        men.extend(squares.into_iter().map(|square| (role.of(color), square)));
                    }
                    None if self.is_at_keyword() => break,
                    None => {
                        return Err(wrong(
                            word,
                            &format!("is no orthodox man with his squares{}", self.hint(COLORS, word)),
                        ));
                    }
                }
                self.words.pop_front();
            }
        }
        match self.peek() {
            _ if !men.is_empty() => Ok(men),
            Some(word) => Err(wrong(
                word,
                &format!("is no colour, and the men must start with one{}", self.hint(COLORS, word)),
            )),
            None => Err("the men are missing".into()),
        }
    }

    /// Our rule words. Any other condition is refused by name.
    pub fn condition(&mut self) -> Result<String, InputError> {
        let mut words = vec![self.word("the condition")?];
        while !self.is_at_keyword() {
            words.push(self.word("the condition")?);
        }
        let Some(stranger) = words.iter().find(|word| word.parse::<Game>().is_err()) else {
            return Ok(words.join(","));
        };
        let hint = suggestion(stranger, RULE_WORDS.iter().map(RuleWord::name));
        let hint = if hint.is_empty() { self.language.suggestion(OPTIONS, stranger) } else { hint };
        Err(fairy("fairy condition", &words.join(" "), &hint))
    }

    /// Reads an option, if one is next.
    pub fn option(&mut self, composition: &mut Composition) -> Result<bool, InputError> {
        let Some(Word { text, line }) = self.words.front().cloned() else { return Ok(false) };
        let Some(option) = self.keyword(OPTIONS) else { return Ok(false) };
        let notice =
            |what: &str| InputError::notice(format!("the option `{text}` {what}")).about(&text).at(line);
        let mut listed = || {
            let mut all = Bitboard::from_iter(self.expect("a list of squares", squares)?);
            all.extend(std::iter::from_fn(|| self.take(squares)).flatten());
            Ok::<_, InputError>(all)
        };
        match option {
            Switch::NoCastling => {
                if std::mem::replace(&mut composition.no_castling, listed()?).any() {
                    composition.notices.push(notice("is given twice, and only the later counts"));
                }
            }
            Switch::Duplex | Switch::HalfDuplex
                if composition.has(Switch::Duplex) || composition.has(Switch::HalfDuplex) =>
            {
                composition.notices.extend(
                    (!composition.has(option)).then(|| notice("contradicts an earlier option, which counts")),
                );
            }
            Switch::Restriction(place) => {
                let numbers =
                    Vec::from_iter(std::iter::from_fn(|| self.take(|word| word.parse::<i64>().ok())));
                let name =
                    format!("{} {}", composition.restrictions, Restrictions::NAMES[usize::from(place)]);
                match numbers.iter().fold(name, |words, number| format!("{words} {number}")).parse() {
                    Ok(restrictions) => composition.restrictions = restrictions,
                    Err(_) => composition.notices.push(notice("is not followed with these numbers")),
                }
            }
            // The square passed over may stand alone, or between those of the double step.
            Switch::EnPassant => match listed()? & (Bitboard::from(Rank::Third) | Rank::Sixth) {
                Bitboard::EMPTY => return Err("EnPassant needs a square on rank 3 or 6".into()),
                passed => composition.passed |= passed,
            },
            Switch::StartMoveNumber | Switch::UpToMoveNumber => {
                let numbers =
                    |word: &str| word.split(':').map(|it| it.parse().ok()).collect::<Option<Vec<_>>>();
                let mut numbers = self.expect("a move number such as 2 or 2:3", numbers)?;
                composition.switches.retain(|&(other, _)| other != option);
                composition.switches.push((option, Some(numbers.remove(0))));
                composition.deeper_move_numbers[usize::from(option == Switch::UpToMoveNumber)] = numbers;
            }
            _ => {
                let value = self.take(|word| is_number(word).then(|| word.parse().unwrap_or(u64::MAX)));
                composition.switches.retain(|&(other, _)| other != option);
                composition.switches.push((option, value));
            }
        }
        Ok(true)
    }

    /// Reads the commands of a twin, of which there must be one.
    pub fn twin(&mut self, twin: &mut Twin) -> Result<(), InputError> {
        while let Some(twinning) = self.keyword(TWINNINGS) {
            let language = self.language;
            let mut named = |what, table: &[Transform]| {
                // Word processors make many things of the arrow in a mirror's name.
                let bare = |word: &str| word.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
                self.expect(what, |word| table.iter().copied().find(|(name, _)| bare(name) == bare(word)))
            };
            twin.changes.extend(match twinning {
                Twinning::Rotate => vec![Change::Rotate(named("90, 180 or 270", &ROTATIONS)?)],
                Twinning::Mirror => vec![Change::Mirror(named("an axis such as a1<-->h1", &MIRRORS)?)],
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
                Twinning::Stipulation => vec![Change::Stipulation(self.stipulation()?)],
                Twinning::Condition => vec![Change::Rules(self.condition()?)],
                Twinning::Continued if !twin.changes.is_empty() => {
                    let why = "`Continued` counts only as a twin's first word, so this twin starts from the diagram";
                    self.notices.push(InputError::notice(why).at(twin.line));
                    Vec::new()
                }
                Twinning::Continued => {
                    twin.is_continued = true;
                    Vec::new()
                }
            });
        }
        match self.peek().filter(|_| !self.is_at_keyword()) {
            Some(word) => Err(wrong(word, &format!("is no command of a twin{}", self.hint(TWINNINGS, word)))),
            None if twin.changes.is_empty() => Err("the twin changes nothing".into()),
            None => Ok(()),
        }
    }

    /// Fails if any word is left.
    pub fn finish(&self) -> Result<(), InputError> {
        self.peek().map_or(Ok(()), |word| Err(wrong(word, "is not understood here")))
    }
}
